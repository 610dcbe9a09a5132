//! Objects become nodes, and lines become links.

use super::*;
use approx::assert_abs_diff_eq;
use downhill::Pos;

fn world(nodes: &[String], lines: &[String]) -> String {
    tmx(&(objects("Nodes", nodes) + &objects("Paths", lines)))
}

fn three_points() -> [String; 3] {
    [point("a", (0, 0), ""), point("b", (100, 0), ""), point("c", (100, 100), "")]
}

#[test]
fn a_node_is_at_the_centre_of_its_object_however_that_is_turned() {
    let shapes = [
        ("x='10.1' y='20.2'><point/>", (10.1, 20.2)),
        ("x='10' y='20' width='40' height='20'>", (30.0, 30.0)),
        ("x='10' y='20' width='40' height='20' rotation='90'><ellipse/>", (0.0, 40.0)),
        ("x='10' y='20' width='40' height='20' rotation='-180'><capsule/>", (-10.0, 10.0)),
        ("x='0' y='0' width='40' height='0' rotation='390'>", (17.321, 10.0)),
        // Tile objects hang from their bottom left corner, and old files give them no size.
        ("x='64' y='64' gid='1'>", (80.0, 48.0)),
        ("x='64' y='64' gid='3221225473' width='64' height='16'>", (96.0, 56.0)),
        ("x='64' y='64' gid='1' rotation='90'>", (80.0, 80.0)),
        // This tile has its own size, is held at the top, and is drawn with an offset that scales with it.
        ("x='64' y='64' gid='9'>", (66.0, 70.0)),
        ("x='64' y='64' gid='9' width='20' height='40'>", (68.0, 76.0)),
    ];
    let held_at_top = "<tileset firstgid='9' tilewidth='99' tileheight='99' objectalignment='top'>\
        <tileoffset x='2' y='-4'/><tile id='0'><image source='gone.png' width='10' height='20'/></tile></tileset>";
    for (shape, (x, y)) in shapes {
        let layer = objects("Things", &[format!("<object name='it' {shape}</object>")]);
        let map = import(&tmx(&(tileset(&[]) + held_at_top + &layer))).map;
        assert_eq!(node(&map, "it").pos(), Pos::new(x, y, 0.0), "{shape}");
    }
}

#[test]
fn lines_turn_about_their_first_point_at_any_angle() {
    for degrees in (-400..400).step_by(37) {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let ends = [point("a", (0, 0), ""), point("b", ((200.0 * cos) as i32, (200.0 * sin) as i32), "")];
        let turned = format!("<object rotation='{degrees}'><polyline points='0,0 0,100 200,0'/></object>");
        let map = import(&world(&ends, &[turned])).map;
        let bend = map.links().next().unwrap().points().nth(1).unwrap();
        assert_abs_diff_eq!(bend, Pos::new(-100.0 * sin, 100.0 * cos, 0.0), epsilon = 1e-3);
    }
}

#[test]
fn hidden_layers_count_and_offsets_add_up_through_groups() {
    let text = tmx(&format!(
        "<group name='World' offsetx='100' visible='0'><group offsety='10.5'>\
         <objectgroup name='Nodes' offsetx='1'>{}{}</objectgroup></group></group>\
         <objectgroup name='Paths' offsetx='101' offsety='10.5' visible='0'>{}</objectgroup>",
        point("a", (0, 0), ""),
        point("b", (50, 50), ""),
        line("0,0 50,0 50,50", "")
    ));
    let map = import(&text).map;
    assert_eq!(entries(&map, "id"), [r#"(id: "a", pos: (101, 10.5))"#, r#"(id: "b", pos: (151, 60.5))"#]);
    assert_eq!(entries(&map, "from"), [r#"(from: "a", to: "b", via: [(151, 10.5)])"#]);
}

#[test]
fn a_polygon_from_corner_to_corner_is_an_open_line_between_centres() {
    // The end at (32, 0) is also a corner of the square beside its own.
    let nodes = [square("beside", (0, 0)), square("a", (32, 0)), square("b", (128, 64))];
    let imported = import(&world(&nodes, &["<object x='32'><polygon points='0,0 96,0 96,64'/></object>".into()]));
    assert_eq!(entries(&imported.map, "from"), [r#"(from: "a", to: "b", via: [(144, 16)])"#]);
    assert_noted(&imported, r#"no line ends on: "beside""#);
}

#[test]
fn an_end_joins_the_nearest_shape_and_not_the_nearest_centre() {
    let long = "<object name='long' x='0' y='0' width='400' height='20'/>".into();
    let nodes = [long, point("dot", (415, 10), ""), point("far", (400, 300), "")];
    let map = import(&world(&nodes, &[line("403,10 400,300", "")])).map;
    assert_eq!(entries(&map, "from"), [r#"(from: "long", to: "far")"#]);
}

#[test]
fn a_line_that_ends_on_no_node_is_named_with_its_line_and_the_gap() {
    let stray = "<object id='7' name='ferry'><polyline points='0,0 100,-20'/></object>".into();
    let text = world(&three_points(), &[stray]);
    let says = r#"map.tmx:9:1: line 7 "ferry" on layer "Paths": its end at (100, -20) is on no node; the nearest, "b", is 20 pixels"#;
    assert_refused(&Import::new(), &text, says);
    assert_refused(&Import::new().tolerance(19.9), &text, says);
    assert_refused(&Import::new().tolerance(-1), &text, "negative");
    assert!(import_with(&Import::new().tolerance(20), &text).map.link_id("ferry").is_ok());
    assert_refused(&Import::new(), &world(&[], &[line("0,0 9,9", "")]), "is on no node");
    for round in ["0,0 50,50 1,1", "0,0", ""] {
        assert_refused(&Import::new(), &world(&three_points(), &[line(round, "")]), r#"both of its ends are on "a""#);
    }
}

#[test]
fn a_line_is_cut_where_it_has_a_point_on_a_node() {
    let links = |points, properties| entries(&import(&world(&three_points(), &[line(points, properties)])).map, "from");
    assert_eq!(
        links("0,0 50,-40 100,0 100,100", "one_way=true"),
        [r#"(from: "a", to: "b", via: [(50, -40)], one_way: true)"#, r#"(from: "b", to: "c", one_way: true)"#]
    );
    assert_eq!(links("0,0 100,0 100,100 0,0", "").len(), 3);
    assert_eq!(links("0,0 5,0 95,0 100,0", ""), [r#"(from: "a", to: "b", via: [(5, 0), (95, 0)])"#]);
    assert_eq!(links("0,0 200,0 100,100", ""), [r#"(from: "a", to: "c", via: [(200, 0)])"#]);
    assert_eq!(links("0,0 100,0 100,100", "distance=5"), [r#"(from: "a", to: "c", via: [(100, 0)], distance: 5)"#]);
}

#[test]
fn without_telling_names_the_lines_show_which_objects_are_nodes() {
    let text = tmx(&[
        objects("Scenery", &[square("tree", (90, 0)), square("rock", (500, 500)), square("start", (-16, 84))]),
        objects("Spots", &[&three_points()[..], &[point("secret", (900, 0), "")]].concat()),
        objects("Lines", &[line("0,100 0,0", ""), line("0,0 100,0 100,100", ""), line("100,0 100,100", "")]),
        objects("Areas", &["<object><polygon points='0,0 100,0 100,100'/></object>".into()]),
        objects("Labels", &["<object width='40' height='9'><text>a</text></object>".into()]),
    ]
    .concat());
    let imported = import(&text);
    assert_eq!(names(&imported.map), ["start", "a", "b", "c", "secret"]);
    assert_eq!(imported.map.links().count(), 4);
    assert_noted(&imported, r#"2 objects on "Scenery", 1 line on "Areas""#);
}

#[test]
fn options_choose_layers_by_name_group_or_path() {
    let level = |name: &str, x| {
        let nodes = [point(&format!("{name}1"), (x, 0), ""), point(&format!("{name}2"), (x, 99), "")];
        format!(
            "<group name='{name}'>{}{}</group>",
            objects("Dots", &nodes),
            objects("Ways", &[line(&format!("{x},0 {x},99"), "")])
        )
    };
    let text = tmx(&(row("Ground", "1,1,1,1") + &level("East", 0) + &level("West", 500)));
    let chosen = |import: Import| {
        let map = import_with(&import, &text).map;
        (names(&map).concat(), map.links().count())
    };
    assert_eq!(chosen(Import::new().nodes("dots").links("WAYS")), ("East1East2West1West2".into(), 2));
    assert_eq!(chosen(Import::new().links("West/Ways")), ("West1West2".into(), 1));
    assert_eq!(chosen(Import::new().nodes("East").nodes("West").links("East")), ("East1East2West1West2".into(), 1));
    assert_refused(&Import::new().nodes("Dost"), &text, r#"unknown layer "Dost"; did you mean "Dots"?"#);
    assert_refused(&Import::new().links("Ground"), &text, "has tiles");
    assert_refused(&Import::new().links("Dots"), &text, "has no polylines or polygons");
}

#[test]
fn a_start_that_lies_on_a_stage_is_a_tag_of_it() {
    let nodes = [square("a", (0, 0)), square("b", (96, 0)), square("c", (0, 96)), point("start", (16, 20), "")];
    let imported = import(&world(&nodes, &[line("16,20 96,16", ""), line("0,0 0,96", "")]));
    let map = &imported.map;
    assert_eq!(map.tagged("start"), [map.id("a").unwrap()]);
    assert!(map.route(map.id("b").unwrap(), map.id("c").unwrap()).is_ok());
    assert_noted(&imported, r#"object "start" on "a""#);
}

#[test]
fn missing_and_shared_names_are_numbered_by_the_ids_that_tiled_keeps() {
    let given =
        ["id='4' name='Stage'", "id='9' name='Stage'", "id='5' type='fort'", "id='6'", "id='7' name='Stage-9'", ""];
    let nodes: Vec<String> =
        given.iter().zip(0..).map(|(given, x)| format!("<object {given} x='{}'/>", x * 99)).collect();
    let imported = import(&world(&[&nodes[..], &[point("name", (0, 99), "ID=own")]].concat(), &[]));
    assert_eq!(names(&imported.map), ["Stage-4", "Stage-9-2", "fort-5", "node-6", "Stage-9", "node-6-2", "own"]);
    assert_noted(&imported, r#"share a name: "Stage""#);
}

#[test]
fn a_template_gives_its_tile_size_and_properties() {
    let template = format!(
        "<template><tileset firstgid='1' source='set.tsx'></tileset>\
         <object type='fort' gid='1' width='20' height='20'>{}</object></template>",
        props("offset:int=3; boss=troll")
    );
    let set = format!("<tileset tilewidth='8' tileheight='8'><tile id='0'>{}</tile></tileset>", props("music=drums"));
    let uses = [
        "<object id='1' name='a' template='art/fort.tx' x='0' y='20'/>".into(),
        format!("<object id='2' class='keep' template='art/fort.tx' x='100' y='20'>{}</object>", props("boss=ogre")),
    ];
    let files = [("maps/map.tmx", &world(&uses, &[])[..]), ("maps/art/fort.tx", &template), ("maps/art/set.tsx", &set)];
    assert_eq!(
        entries(&import_files(&Import::new(), &files).unwrap().map, "id"),
        [
            r#"(id: "a", pos: (10, 10), offset: 3, tags: "fort", data: (boss: "troll", music: "drums"))"#,
            r#"(id: "keep-2", pos: (110, 10), offset: 3, tags: "keep", data: (boss: "ogre", music: "drums"))"#,
        ]
    );
}
