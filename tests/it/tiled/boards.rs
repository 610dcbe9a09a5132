//! Tile layers become boards.

use super::*;
use approx::assert_abs_diff_eq;
use downhill::{Cell, Pos, Rules, Shape};

fn chunk((x, y): (i32, i32), side: usize) -> String {
    format!("<chunk x='{x}' y='{y}' width='{side}' height='{side}'>{}</chunk>", vec!["1"; side * side].join(","))
}

fn infinite(attributes: &str, chunks: &str) -> String {
    let layer = format!("<layer name='Ground' width='4' height='1'><data encoding='csv'>\n{chunks}\n</data></layer>");
    tmx_with(&format!("infinite='1' {attributes}"), &layer)
}

#[test]
fn hexes_of_every_layout_and_side_length_lie_on_tileds_pixels_and_touch_their_neighbours() {
    // A tile's size along and across its line, its side length, and how far apart Tiled puts the lines.
    for (along, across, side, pitch) in [(28, 32, 16, 24), (32, 28, 10, 19), (14, 12, 7, 9), (16, 16, 16, 16)] {
        for (axis, index) in [("y", "odd"), ("y", "even"), ("x", "odd"), ("x", "even")] {
            for first in [(0, 0), (-16, -3), (5, -2), (-1, 1001)] {
                let turn = |(a, b): (i32, i32)| if axis == "x" { (b, a) } else { (a, b) };
                let (width, height) = turn((along, across));
                let attributes = format!(
                    "orientation='hexagonal' tilewidth='{width}' tileheight='{height}' hexsidelength='{side}' \
                     staggeraxis='{axis}' staggerindex='{index}'"
                );
                let map = import(&infinite(&attributes, &chunk(first, 4))).map;
                // In half pixels, along and across the lines.
                let centre = |cell: NodeRef| {
                    let (column, row) = cell.cell().unwrap();
                    let (place, line) = turn((column + first.0, row + first.1));
                    let is_shifted = (line % 2 != 0) == (index == "odd");
                    ((2 * place + 1 + i32::from(is_shifted)) * along, 2 * line * pitch + 2 * pitch - side)
                };
                for cell in map.nodes() {
                    let ((x, y), own) = (turn(centre(cell)), centre(cell));
                    let expected = Pos::new(f64::from(x) / 2.0, f64::from(y) / 2.0, 0.0);
                    assert_abs_diff_eq!(cell.pos(), expected, epsilon = 2e-3);
                    let touches = |other: &NodeRef| {
                        let gap = ((centre(*other).0 - own.0).abs(), (centre(*other).1 - own.1).abs());
                        gap == (2 * along, 0) || gap == (along, 2 * pitch)
                    };
                    let mut steps: Vec<_> =
                        map.query(&Rules::new()).steps(cell.id()).unwrap().map(|step| step.to).collect();
                    steps.sort();
                    assert_eq!(steps, map.nodes().filter(touches).map(NodeRef::id).collect::<Vec<_>>(), "{attributes}");
                }
            }
        }
    }
}

#[test]
fn every_format_of_layer_gives_the_same_board() {
    // Tiles 1, 0, 2 and 1. The last two are flipped, and turned as a hex can be.
    for data in [
        "<data encoding='csv'>\r\n1,0,\r\n2147483650,268435457\r\n</data>",
        "<data><tile gid='1'/><tile/><tile gid='2147483650'/><tile gid='268435457'/></data>",
        "<data encoding='base64'>\n AQAAAAAAAAACAACAAQAAEA==\n</data>",
        "<data encoding='base64' compression='zlib'>eJxjZIAAJgaGBkYGBgEAAsQAlQ==</data>",
        "<data encoding='base64' compression='gzip'><![CDATA[H4sIAAAAAAACA2NkgAAmBoYGRgYGAQAqGhsUEAAAAA==]]></data>",
        "<data encoding='base64' compression='zstd'>KLUv/SAQgQAAAQAAAAAAAAACAACAAQAAEA==</data>",
    ] {
        let layer = format!("<layer width='2' height='2'>{data}</layer>");
        let map = import(&tmx_with("width='2' height='2'", &(tileset(&["offset=1", "offset=2"]) + &layer))).map;
        assert_eq!(walls(&map), ".#..", "{data}");
        assert_eq!(map.nodes().map(NodeRef::offset).collect::<Vec<_>>(), [1.0, 0.0, 2.0, 1.0]);
        assert_eq!(node(&map, "1,1").pos(), Pos::new(48.0, 48.0, 0.0));
    }
}

#[test]
fn walls_come_from_a_layer_by_its_name_or_by_the_option() {
    let board = |name: &str| tmx(&(row(name, "0,1,0,0") + &row("Ground", "1,1,1,0")));
    for name in ["Collision", "WALLS", "walls 2", "collisionLayer", "Stone_walls", "Obstacles", "Ground collision"] {
        assert_eq!(walls(&import(&board(name)).map), ".#..", "{name}");
    }
    assert_eq!(walls(&import(&board("Back walls")).map), "...#");
    assert_eq!(walls(&import_with(&Import::new().walls("rocks"), &board("Rocks")).map), ".#..");
    assert_eq!(walls(&import_with(&Import::new().empty(Cell::wall()), &board("Walls")).map), ".#.#");
    assert_eq!(walls(&import_with(&Import::new().empty(Cell::open()), &board("Rocks")).map), "....");
    assert_noted(&import(&board("Back walls")), r#"unless --walls names them: "Back walls""#);
}

#[test]
fn walls_come_from_tile_properties_and_a_bridge_or_door_opens_them() {
    for wall in ["wall:bool=true", "collides:bool=true", "Solid=1", "walkable:bool=false"] {
        let set = tileset(&["", wall, "wall:bool=false; needs=key"]);
        let layers = row("Ground", "1,2,2,2") + &row("Above", "0,0,1,3");
        assert_eq!(walls(&import(&tmx(&(set.clone() + &layers))).map), ".##.", "{wall}");
        let map = import(&tmx(&(set + &row("Walls", "0,1,3,0")))).map;
        assert_eq!((&walls(&map)[..], node(&map, "2,0").gate().needs().collect()), (".#..", vec!["key"]));
    }
}

#[test]
fn shapes_wall_the_cells_whose_centres_they_hold() {
    let covered = |shape: &str| {
        let text =
            tmx_with("width='4' height='4'", &objects("Collisions", &[format!("<object id='3' {shape}</object>")]));
        import(&text)
    };
    for (shape, expected) in [
        ("x='32' y='-50' width='64' height='100'>", ".##. .##. .... ...."),
        ("width='128' height='128'><ellipse/>", ".##. #### #### .##."),
        ("x='32' width='96' height='32' rotation='90'>", "#... #... #... ...."),
        ("><polygon points='0,-1 129,128 0,128'/>", "#... ##.. ###. ####"),
        ("><polygon points='0,0 32,0 32,96 96,96 96,0 128,0 128,128 0,128'/>", "#..# #..# #..# ####"),
    ] {
        assert_eq!(walls(&covered(shape).map), expected.replace(' ', ""), "{shape}");
    }
    assert_eq!(walls(&covered("x='34' y='2' width='6' height='6'>").map), ".#..............");
    assert_noted(&covered("x='200' width='64' height='64'>"), "off the board: object 3");
}

#[test]
fn upper_tiles_replace_what_they_set_and_the_legend_stays_short() {
    let set =
        tileset(&["terrain=grass; tags=land; frame=1", "terrain=road; cost=0.5", "offset=4; tags=trap", "frame=2"]);
    let layers = row("Ground", "1,1,1,1,1,4") + &row("Above", "0,2,3,4,0,0") + &row("Walls", "0,0,0,0,4,4");
    let imported = import(&tmx_with("width='6'", &(set + &layers)));
    let text = imported.map.to_ron();
    let legend: Vec<&str> = text.lines().map(str::trim).filter(|line| line.starts_with('\'')).collect();
    let expected = [
        r#"'g': (terrain: "grass", tags: "land"),"#,
        "'#': (wall: true),",
        r#"'r': (terrain: "road", tags: "land"),"#,
        r#"'G': (terrain: "grass", offset: 4, tags: ["land", "trap"]),"#,
    ];
    assert!(
        legend.len() == 4 && expected.iter().all(|entry| legend.contains(entry)) && text.contains("\"grGg##\""),
        "{text}"
    );
    assert_noted(&imported, r#"set no field: "frame""#);
    let bad = tmx(&(tileset(&["", "cost=dear"]) + &row("Ground", "1,2,1,1")));
    assert_refused(&Import::new(), &bad, r#"3:110: tile 1 of tileset "set": property "cost" must be"#);
}

#[test]
fn cells_lie_on_the_walls_and_other_layers_count_where_they_are_drawn() {
    let layers = format!(
        "<group offsetx='37' offsety='-2'>{}</group><group offsetx='4' offsety='6'>{}</group>",
        row("Traps", "1,0,0,1"),
        row("Walls", "0,0,1,0")
    );
    let map = import(&tmx(&(tileset(&["offset=9"]) + &layers))).map;
    assert_eq!((node(&map, "0,0").pos(), &walls(&map)[..]), (Pos::new(20.0, 22.0, 0.0), "..#."));
    assert_eq!([0, 1, 3].map(|column| node(&map, &format!("{column},0")).offset()), [0.0, 9.0, 0.0]);
}

#[test]
fn an_infinite_map_is_cut_to_its_tiles() {
    let padded = "<chunk x='-4' y='-2' width='2' height='2'>0,0,0,1</chunk>";
    let imported = import(&infinite("", &(padded.to_owned() + &chunk((0, 0), 1))));
    assert_eq!(walls(&imported.map), ".######.");
    assert_eq!(node(&imported.map, "3,1").pos(), Pos::new(16.0, 16.0, 0.0));
    assert_noted(&imported, "tile -3,-1");
}

#[test]
fn a_board_past_the_limit_on_nodes_is_refused_before_it_is_made() {
    for far in [(4096, 4095), (2_000_000_000, 2_000_000_000), (i32::MAX, 0), (i32::MIN, i32::MIN)] {
        assert_refused(&Import::new(), &infinite("", &(chunk((0, 0), 1) + &chunk(far, 1))), "(2^24) nodes");
    }
    for size in ["width='4097' height='4096'", "width='4294967295' height='4294967295'"] {
        assert_refused(&Import::new(), &tmx_with(size, &row("Ground", "1")), "(2^24) nodes");
    }
    let vast = "<layer width='4096' height='4096'><data encoding='csv'>1</data></layer>";
    assert_refused(&Import::new(), &tmx(&vast.repeat(17)), "(2^28) tiles");
}

#[test]
fn squares_have_four_neighbours_unless_the_option_or_the_map_says_eight() {
    let shape = |import: Import, properties| {
        import_with(&import, &tmx(&(props(properties) + &row("Ground", "1,1,1,1")))).map.layout().unwrap().shape()
    };
    assert_eq!(shape(Import::new(), ""), Shape::Square4);
    assert_eq!(shape(Import::new().diagonals(), ""), Shape::Square8);
    assert_eq!(shape(Import::new(), "shape=Square8; cut_corners:bool=true"), Shape::Square8);
    let map = import(&tmx(&(props("wrap_x:bool=true") + &row("Ground", "1,1,1,1")))).map;
    assert_eq!(map.route(map.id("0,0").unwrap(), map.id("3,0").unwrap()).unwrap().cost(), 1.0);
}

#[test]
fn objects_name_cells_and_lines_link_them_on_request_or_as_jumps() {
    let places = [point("well", (5, 5), "offset=2"), square("hero", (0, 0)), point("ore", (40, 5), "")];
    let lines = [line("9,9 100,9", ""), line("70,9 9,9", "jump=true")];
    let text = tmx(&(row("Walls", "0,1,0,0") + &objects("Places", &places) + &objects("Enemy paths", &lines)));
    let imported = import(&text);
    assert_eq!(entries(&imported.map, "id")[0], r#"(id: "well", cell: (0, 0), offset: 2, tags: "hero")"#);
    assert_eq!(entries(&imported.map, "from"), [r#"(from: "2,0", to: "well", jump: true)"#]);
    assert_noted(&imported, r#"in a wall: "ore""#);
    assert_noted(&imported, r#"1 line on "Enemy paths""#);

    assert_eq!(
        walls(&import(&text.replace("name='offset' type='string' value='2'", "name='wall' value='1'")).map),
        "##.."
    );

    let linked = Import::new().board().links("Enemy paths");
    assert_eq!(
        entries(&import_with(&linked, &text).map, "from"),
        [r#"(from: "well", to: "3,0", distance: 3)"#, r#"(from: "2,0", to: "well", jump: true)"#]
    );
    assert_refused(&linked, &text.replace("100,9", "200,9"), "its end at (200, 9) is off the board");
    assert_refused(
        &linked,
        &text.replace("x='40'", "x='-40'"),
        r#"object "ore" on layer "Places": cell -2,0 is outside"#,
    );
}
