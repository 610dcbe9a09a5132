//! Where walls, doors and edges come from.

use super::*;
use downhill::Rules;

/// A tileset whose tiles, numbered from 1, have these contents.
fn set_of(tiles: &[&str]) -> String {
    let tiles: Vec<String> = tiles.iter().zip(0..).map(|(tile, id)| format!("<tile id='{id}' {tile}</tile>")).collect();
    format!("<tileset firstgid='1' tilewidth='32' tileheight='32'>{}</tileset>", tiles.concat())
}

fn shaped(shape: &str) -> String {
    format!("><objectgroup><object {shape}</object></objectgroup>")
}

/// Three by three cells, with this tile in the middle and tile 1 around it.
fn around(set: &str, middle: u32, more: &str) -> Imported {
    let layer = format!("<layer width='3' height='3'><data encoding='csv'>1,1,1,1,{middle},1,1,1,1</data></layer>");
    import(&tmx_with("width='3' height='3'", &format!("{set}{layer}{more}")))
}

#[test]
fn a_class_or_a_wang_colour_can_be_a_wall_or_a_listed_terrain() {
    let wang = "<wangsets><wangset><wangcolor name='Grass'/><wangcolor name='Stone wall'/>\
        <wangtile tileid='2' wangid='0,2,0,2,0,2,0,1'/><wangtile tileid='3' wangid='0,1,0,1,0,1,0,2'/></wangset></wangsets></tileset>";
    let set = set_of(&["type='floor'>", "class='Solid'>"]).replace("</tileset>", wang);
    let text = tmx(&(set + &row("Ground", "1,2,3,4")));
    assert_eq!(walls(&import(&text).map), ".##.");
    let map = import_with(&Import::new().terrain("Grass", 2).terrain("Solid", 5), &text).map;
    assert_eq!((&walls(&map)[..], map.terrains().len()), ("..#.", 2));
}

#[test]
fn only_a_bridge_or_wall_false_opens_what_is_under_it() {
    let set = tileset(&["", "collides=1", "walkable=1", "bridge=1", "wall=0", "terrain=sea; cost=blocked"]);
    let text = tmx(&(set.clone() + &row("Ground", "2,2,2,1") + &row("Above", "3,4,5,3")));
    assert_eq!(walls(&import(&text).map), "#...");
    assert_noted(&import(&text), "unless it has `bridge` or `wall=false`: 1");
    let map = import(&tmx(&(set + &row("Ground", "1,6,2,1") + &row("Bridges", "0,1,1,0")))).map;
    assert_eq!(map.route(map.id("0,0").unwrap(), map.id("3,0").unwrap()).unwrap().cost(), 3.0);
}

#[test]
fn a_tiles_own_word_outweighs_its_layers_in_any_spelling() {
    let layer = row("Rocks", "1,2,0,1").replace("<data", &(props("collides:bool=true") + "<data"));
    assert_eq!(
        walls(&import(&tmx(&(tileset(&["", "isWalkable=true"]) + &row("Ground", "2,2,2,2") + &layer))).map),
        "#..#"
    );
}

#[test]
fn a_thin_collision_shape_is_an_edge_however_its_tile_is_flipped() {
    let set = set_of(&[">", &shaped("width='32' height='5'>")]);
    let (horizontal, vertical, diagonal) = (1 << 31, 1 << 30, 1 << 29);
    for (flips, ends) in [
        (0, r#""1,0", to: "1,1""#),
        (horizontal, r#""1,0", to: "1,1""#),
        (vertical, r#""1,1", to: "1,2""#),
        (diagonal, r#""0,1", to: "1,1""#),
        (diagonal | horizontal, r#""1,1", to: "2,1""#),
    ] {
        let map = around(&set, 2 | flips, "").map;
        assert_eq!(
            (&walls(&map)[..], entries(&map, "from")),
            (".........", vec![format!("(from: {ends}, wall: true)")])
        );
    }
}

#[test]
fn a_collision_shape_lies_where_it_is_drawn() {
    let trunk = shaped("x='10' y='24' width='12' height='8'>");
    assert_eq!(walls(&around(&set_of(&[">", &trunk]), 2, "").map), "....#....");
    let tall = "><image width='64' height='64'/><objectgroup><object width='64' height='32'/></objectgroup>";
    assert_eq!(walls(&around(&set_of(&[">", tall]), 2, "").map), ".##......");
    let tree = objects("Props", &["<object gid='2' x='0' y='96' width='96' height='96'/>".into()]);
    assert_eq!(walls(&around(&set_of(&[">", &trunk]), 1, &tree).map), ".......#.");
}

#[test]
fn a_collision_shape_is_no_wall_if_it_its_tile_or_an_option_says_so() {
    let full = "width='32' height='32'>";
    for tile in [
        shaped(&(full.to_owned() + &props("wall=false"))),
        shaped(full) + &props("collides=false"),
        shaped("><point/>"),
    ] {
        assert_eq!(walls(&around(&set_of(&[">", &tile]), 2, "").map), ".........", "{tile}");
    }
    let text = tmx(&(set_of(&[&shaped(full)]) + &row("Ground", "1,1,1,1") + &row("Rocks", "0,1,0,0")));
    assert_warned(
        &import(&text),
        "every cell of the board is a wall, from collision shapes; choose one layer with --walls",
    );
    assert_eq!(walls(&import_with(&Import::new().walls("Rocks"), &text).map), ".#..");
}

#[test]
fn a_tiles_gate_goes_where_its_shape_is() {
    let door = shaped("width='32' height='4'>") + &props("needs=key; offset=2");
    let map = around(&set_of(&[">", &door]), 2, "").map;
    assert_eq!(entries(&map, "from"), [r#"(from: "1,0", to: "1,1", needs: "key")"#]);
    assert_eq!((node(&map, "1,1").gate().is_empty(), node(&map, "1,1").offset()), (true, 2.0));
}

#[test]
fn lines_on_borders_are_walls_doors_ledges_and_rivers() {
    let walls = [line("32,0 32,96", ""), line("32,32 32,64", "toll=key"), line("64,32 96,32", "one_way=Up")];
    let more = objects("Walls", &walls) + &objects("Rivers", &[line("64,64 64,96", "offset=2"), line("0,0 96,96", "")]);
    assert_eq!(
        entries(&around("", 1, &more).map, "from"),
        [
            r#"(from: "0,0", to: "1,0", wall: true)"#,
            r#"(from: "2,1", to: "2,0", one_way: true)"#,
            r#"(from: "0,1", to: "1,1", toll: {"key": 1})"#,
            r#"(from: "0,2", to: "1,2", wall: true)"#,
            r#"(from: "1,2", to: "2,2", offset: 2)"#,
        ]
    );
    let cell = objects("Ledges", &[point("ledge", (48, 48), "one_way=true")]);
    assert_warned(&around("", 1, &cell), "only an edge can be one-way");
}

#[test]
fn no_step_crosses_a_line_of_wall_on_any_board() {
    let boards = [
        "orientation='orthogonal'",
        "orientation='isometric' tilewidth='64'",
        "orientation='staggered' tilewidth='64'",
        "orientation='staggered' staggeraxis='x' staggerindex='even'",
        "orientation='hexagonal' hexsidelength='16'",
        "orientation='hexagonal' hexsidelength='12' staggeraxis='x'",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for board in boards.into_iter().cycle().take(120) {
        // It reaches well past the board. Whole steps of 8 pixels often meet centres and corners.
        let [x, y, dx, dy] = [4..16, 4..12, -3..4, 1..4].map(|range| 8 * rng.i32(range));
        let points = format!("{},{} {},{}", x - 99 * dx, y - 99 * dy, x + 99 * dx, y + 99 * dy);
        let attributes = format!("{board} width='6' height='6'");
        let plain = import(&tmx_with(
            &attributes,
            &objects("Nodes", &[point("a", (x, y), ""), point("b", (x + 9 * dx, y + 9 * dy), "")]),
        ));
        let [a, b] = ["a", "b"].map(|name| node(&plain.map, name).pos());
        let text = tmx_with(&attributes, &objects("Walls", &[line(&points, "")]));
        let map = import_with(&Import::new().diagonals(), &text).map;
        let side = |cell: NodeRef| (cell.pos().x - a.x) * (b.y - a.y) - (cell.pos().y - a.y) * (b.x - a.x);
        let rules = Rules::new();
        for cell in map.nodes() {
            assert_eq!(cell.is_wall(), side(cell).abs() < 0.1, "{text}");
            for step in map.query(&rules).steps(cell.id()).unwrap() {
                assert!(side(cell) * side(map.node(step.to).unwrap()) > 0.0, "{text}");
            }
        }
        assert!(
            map.board_edges()
                .all(|edge| side(map.node(edge.from()).unwrap()) * side(map.node(edge.to()).unwrap()) < 0.0)
        );
    }
}

#[test]
fn objects_on_any_layer_change_the_cells_that_they_cover() {
    let area = |more: &str| format!("<object x='32' width='64' height='32' {more}</object>");
    let with = |object: String| import(&tmx(&(row("Ground", "1,1,1,1") + &objects("Things", &[object]))));
    assert_eq!(walls(&with(area("type='Obstacle'>")).map), ".##.");
    let bog = with(area(&format!(">{}", props("multiplier=3; smell=foul")))).map;
    assert_eq!(bog.route(bog.id("0,0").unwrap(), bog.id("3,0").unwrap()).unwrap().cost(), 7.0);
    assert!(bog.to_ron().contains(r#"data: (smell: "foul")"#));
    let chest = with(area(&format!("name='chest'>{}", props("gives=key; needs=lamp")))).map;
    assert_eq!(entries(&chest, "id"), [r#"(id: "chest", cell: (2, 0), gives: "key")"#]);
    assert!(!node(&chest, "1,0").gate().is_empty() && !node(&chest, "chest").gate().is_empty());
    assert_noted(&with(area(&format!(">{}", props("cost=3")))), "`cost` counts only on tiles");
    assert_warned(&with(area(&format!(">{}", props("colides=true")))), r#"did you mean "collides"?"#);
}

#[test]
fn tiles_that_are_all_walls_leave_the_rest_open() {
    assert_eq!(walls(&import(&tmx(&(tileset(&["solid=1"]) + &row("Level", "0,1,0,0")))).map), ".#..");
}

#[test]
fn layers_with_a_floor_are_joined_by_stairs() {
    let on = |floor: i32, layer: String| format!("<group>{}{layer}</group>", props(&format!("floor:int={floor}")));
    let layers = row("Ground", "2,0,0,2") + &on(1, row("Attic", "1,1,1,1")) + &on(-1, row("Cellar", "0,0,0,2"));
    let map = import(&tmx(&(props("floor_height=32") + &tileset(&["", "up=2"]) + &layers))).map;
    let route = map.route(map.id("0,0").unwrap(), map.id("3,0,-1").unwrap()).unwrap();
    assert_eq!((route.cost(), node(&map, "3,0,-1").pos().z), (9.0, -32.0));
}

#[test]
fn an_unknown_flag_on_a_tile_or_an_edge_points_at_its_tile_or_line() {
    let flags = props("flags=key") + "\n";
    assert_refused(
        &Import::new(),
        &tmx(&(flags.clone() + &tileset(&["needs=kye"]) + &row("G", "1,1,1,1"))),
        "4:65: unknown flag",
    );
    assert_refused(
        &Import::new(),
        &tmx(&(flags + &objects("Walls", &[line("32,0 32,32", "needs=kye")]))),
        "5:1: unknown flag",
    );
}

#[test]
fn a_class_on_a_tile_can_hold_its_wall_or_its_cost() {
    let class = |members| {
        format!("><properties><property name='Biome' type='class'>{}</property></properties>", props(members))
    };
    let set = set_of(&[">", &class("move_cost:int=4; offset=north"), &class("solid:bool=true")]);
    let map = import(&tmx(&(set + &row("Ground", "1,2,1,3")))).map;
    assert_eq!(
        (&walls(&map)[..], map.route(map.id("0,0").unwrap(), map.id("2,0").unwrap()).unwrap().cost()),
        ("...#", 5.0)
    );
}

#[test]
fn a_bridge_keeps_its_railings_and_a_door_in_a_wall_must_open_it() {
    let bridge = shaped("width='32' height='3'>") + &props("bridge=true");
    assert_eq!(
        entries(&around(&set_of(&[">", &bridge]), 2, "").map, "from"),
        [r#"(from: "1,0", to: "1,1", wall: true)"#]
    );
    let door = |list| import(&tmx(&(row("Walls", "0,1,0,0") + &objects("Doors", &[point("door", (40, 9), list)]))));
    assert_warned(&door("needs=key"), "it lies only on walls");
    assert_eq!(walls(&door("needs=key; wall=false").map), "....");
}

/// Four open cells with these objects on them.
fn with_things(set: &str, things: &[String]) -> Imported {
    import(&tmx(&format!("{set}{}{}", row("Ground", "1,1,1,1"), objects("Things", things))))
}

#[test]
fn an_object_is_a_wall_by_a_plain_name_or_a_member_of_a_class() {
    let physics =
        format!("<properties><property name='physics' type='class'>{}</property></properties>", props("solid=1"));
    let things = [
        square("Wall 3", (0, 0)),
        square("Wall torch", (32, 0)),
        format!("<object x='64' y='0' width='32' height='32'>{physics}</object>"),
        point("", (100, 9), "blocking=true"),
    ];
    assert_eq!(walls(&with_things("", &things).map), "#.##");
}

#[test]
fn the_colours_of_a_wang_set_from_before_tiled_1_5_are_read() {
    let wang = "<wangsets><wangset><wangcornercolor name='Grass'/><wangcornercolor name='Wall'/>\
        <wangtile tileid='0' wangid='0x10101020'/><wangtile tileid='1' wangid='0x20202010'/></wangset></wangsets></tileset>";
    assert_eq!(
        walls(&import(&tmx(&(set_of(&[]).replace("</tileset>", wang) + &row("Ground", "1,2,1,1")))).map),
        ".#.."
    );
}

#[test]
fn a_hero_or_a_chest_is_not_walled_in_by_its_own_shape() {
    let sprite = |name: &str, x: i32, list: &str| {
        format!("<object name='{name}' gid='2' x='{x}' y='32'>{}</object>", props(list))
    };
    let set = set_of(&[">", &shaped("width='32' height='32'>")]);
    let things = [sprite("Player", 0, "solid=true"), sprite("chest", 32, "gives=key"), sprite("tree", 96, "")];
    assert_eq!(walls(&with_things(&set, &things).map), "...#");
}

#[test]
fn a_goal_on_any_layer_is_one_for_the_check() {
    for goal in [point("exit", (100, 9), "tags=goal"), "<object type='Goal' x='100' y='9'/>".into()] {
        let things = [point("start", (9, 9), ""), point("chest", (40, 9), "gives=key"), square("wall", (64, 0)), goal];
        let warnings = with_things("", &things).map.check();
        assert!(warnings.iter().any(|warning| warning.concern == downhill::Concern::Unfinishable), "{warnings:?}");
    }
}

#[test]
fn a_gate_or_a_gift_that_comes_to_nothing_is_a_warning() {
    let ferry = objects("Paths", &[line("9,9 100,9", "needs=boat")]);
    assert_warned(&import(&tmx(&(row("Walls", "0,1,0,0") + &ferry))), "what it gives or asks for is left out");
    assert_warned(&with_things("", &[line("32,0 32,32", "one_way=true")]), "no step leads Down across it");
    let stages = objects("Stages", &[point("a", (0, 0), ""), point("b", (64, 0), "")]);
    let road = objects("Paths", &[line("0,0 64,0", "blocksUntil=won")]);
    assert_warned(&import(&tmx(&(stages + &road))), r#""blocksUntil" sets nothing on a link"#);
}
