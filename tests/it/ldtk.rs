//! Importing projects that are written here as LDtk would write them.

use downhill::{Error, Import, Imported, Map, Result, Rules};
use serde_json::{Value, json};

/// An `IntGrid` layer of definition 1, from rows of digits with spaces between them.
fn grid(name: &str, side: u32, rows: &str) -> Value {
    let values: Vec<u32> = rows.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let height = rows.split(' ').count();
    json!({"__identifier": name, "__type": "IntGrid", "layerDefUid": 1, "__gridSize": side,
           "__cWid": values.len() / height, "__cHei": height, "intGridCsv": values})
}

fn entities(entities: &[Value]) -> Value {
    json!({"__identifier": "Things", "__type": "Entities", "__gridSize": 16, "entityInstances": entities})
}

/// An entity of one cell, whose `iid` is its name.
fn entity(name: &str, (column, row): (i32, i32), fields: &[(&str, &str, Value)]) -> Value {
    let fields: Vec<Value> = fields
        .iter()
        .map(|(name, kind, value)| json!({"__identifier": name, "__type": kind, "__value": value}))
        .collect();
    json!({"__identifier": name, "iid": name, "px": [16 * column + 8, 16 * row + 16], "__pivot": [0.5, 1],
           "width": 16, "height": 16, "fieldInstances": fields})
}

fn to(iid: &str) -> Value {
    json!({"entityIid": iid})
}

/// A level of four cells by one.
fn level(name: &str, layers: &[Value]) -> Value {
    json!({"identifier": name, "worldX": 0, "worldY": 0, "pxWid": 64, "pxHei": 16, "layerInstances": layers})
}

fn project(values: &[&str], levels: &[Value]) -> Value {
    let values: Vec<Value> =
        values.iter().zip(1..).map(|(name, value)| json!({"value": value, "identifier": name})).collect();
    json!({"jsonVersion": "1.5.3", "worldLayout": "Free", "defaultGridSize": 16, "levels": levels,
           "defs": {"layers": [{"identifier": "Grid", "uid": 1, "intGridValues": values}]}})
}

fn import_with(import: &Import, project: &Value) -> Result<Imported> {
    let imported = import.load_with("game.json", |_| Ok(format!("{project:#}").into()))?;
    assert_eq!(Map::from_ron(&imported.map.to_ron()).unwrap(), imported.map);
    Ok(imported)
}

fn import(project: &Value) -> Map {
    import_with(&Import::new(), project).unwrap().map
}

/// One level with a wall in its second cell.
fn with_entities(all: &[Value]) -> Value {
    project(&["wall"], &[level("Hall", &[entities(all), grid("Grid", 16, "0100")])])
}

fn walls(map: &Map) -> String {
    map.nodes().map(|node| if node.is_wall() { '#' } else { '.' }).collect()
}

fn cost(map: &Map, rules: &Rules, [from, to]: [&str; 2]) -> Result<f64> {
    map.query(rules).cost(map.id(from)?, map.id(to)?)
}

fn links(map: &Map) -> Vec<String> {
    map.to_ron()
        .lines()
        .filter(|line| line.contains("(from: "))
        .map(|line| line.trim().trim_end_matches(',').into())
        .collect()
}

#[test]
fn the_sample_is_played_across_its_levels_and_depths_as_its_page_shows() {
    let map = Import::new().terrain("water", 3).load("data/ldtk/keep.ldtk").unwrap().map;
    assert_eq!([map.to_ron()], crate::manual::blocks(include_str!("../../docs/ldtk.md"), "ron")[..]);
    let mut rules = Rules::new();
    assert_eq!(cost(&map, &rules, ["Player", "Throne"]), Err(Error::Unreachable));
    assert_eq!(cost(&map, &rules, ["Player", "Chest"]), Ok(8.0));
    map.node(map.id("Chest").unwrap()).unwrap().give_to(&mut rules);
    assert_eq!(cost(&map, &rules, ["Player", "Throne"]), Ok(10.0));
}

#[test]
fn values_are_walls_by_their_own_name_or_their_layers_and_otherwise_terrains() {
    let board = |layer, values| project(values, &[level("Hall", &[grid(layer, 16, "0123")])]);
    assert_eq!(walls(&import(&board("Ground", &["Walls", "mud", ""]))), ".#..");
    assert!(import(&board("Ground", &["Walls", "mud", ""])).terrains().map(|(name, _)| name).eq(["Grid-3", "mud"]));
    assert_eq!(walls(&import(&board("Collisions", &["dirt", "ladder", "water"]))), ".#.#");
    assert_eq!(walls(&import(&board("Ground", &["floor", "wall", "mud"]))), "#.#.");
    let swum = import_with(&Import::new().terrain("water", 4), &board("Collisions", &["dirt", "ladder", "water"]));
    assert_eq!(cost(&swum.unwrap().map, &Rules::new(), ["2,0", "3,0"]), Ok(4.0));
    let chosen = import_with(&Import::new().walls("ground"), &board("Ground", &["a", "b", "c"]));
    assert_eq!(walls(&chosen.unwrap().map), ".###");

    let mut grouped = board("Ground", &["brick", "mud", "sand"]);
    grouped["defs"]["layers"][0]["intGridValuesGroups"] = json!([{"uid": 7, "identifier": "Solids"}]);
    grouped["defs"]["layers"][0]["intGridValues"][0]["groupUid"] = json!(7);
    assert_eq!(walls(&import(&grouped)), ".#..");
}

#[test]
fn tagged_tiles_are_walls_and_plain_art_is_not() {
    let tiles = |name| {
        json!({"__identifier": name, "__type": "Tiles", "__tilesetDefUid": 5, "__gridSize": 16, "__cWid": 4, "__cHei": 1,
               "gridTiles": [{"px": [16, 0], "t": 0}, {"px": [16, 0], "t": 3}, {"px": [48, 0], "t": 3}]})
    };
    let mut tagged = project(&[], &[level("Hall", &[tiles("Art")])]);
    tagged["defs"]["tilesets"] = json!([{"uid": 5, "enumTags": [{"enumValueId": "Solid", "tileIds": [0]}]}]);
    assert_eq!(walls(&import(&tagged)), ".#..");
    assert_eq!(walls(&import(&project(&[], &[level("Hall", &[tiles("Walls")])]))), ".#.#");
}

#[test]
fn cells_have_the_size_of_the_finest_walls() {
    let layers = [grid("Walls", 8, "10000000 00000000"), grid("Obstacles", 32, "01"), grid("Mud", 4, "0000")];
    let map = import(&project(&["x"], &[level("Hall", &layers)]));
    assert_eq!(walls(&map), "#...####....####");
}

#[test]
fn levels_with_no_place_and_whole_worlds_lie_a_cell_apart() {
    let levels = ["A", "B"].map(|name| level(name, &[grid("Walls", 16, "0000")]));
    let mut listed = project(&["x"], &levels);
    listed["worldLayout"] = json!("LinearHorizontal");
    assert_eq!(walls(&import(&listed)), "....#....");
    assert_eq!(walls(&import_with(&Import::new().level("b"), &listed).unwrap().map), "....");
    let mut worlds = project(&["x"], &[]);
    worlds["worlds"] = levels.iter().map(|level| json!({"worldLayout": "Free", "levels": [level]})).collect();
    assert_eq!(walls(&import(&worlds)), "....####....");
}

#[test]
fn separate_level_files_are_read_and_blamed() {
    let mut listing = level("Hall", &[]);
    listing["layerInstances"] = Value::Null;
    listing["externalRelPath"] = json!("game/Hall.ldtkl");
    let load = |rows| {
        let files = [project(&["wall"], &[listing.clone()]), level("Hall", &[grid("Grid", 16, "0010")])];
        Map::load_with("art/game.ldtk", |path| {
            Ok(files[usize::from(path.ends_with("art/game/Hall.ldtkl"))].to_string().replace("0,0,1,0", rows))
        })
    };
    let map = load("0,0,1,0").unwrap();
    assert_eq!((&walls(&map)[..], map.files().len()), ("..#.", 2));
    let message = load("0,0,1").unwrap_err().to_string();
    assert!(message.contains("Hall.ldtkl:1:") && message.contains("4 by 1 tiles here, but there are 3"), "{message}");
}

#[test]
fn fields_are_ours_or_data_and_a_gate_covers_its_whole_entity() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    enum Item {
        Bow,
    }
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Chest {
        loot: Vec<Item>,
        weight: f32,
        trap: Option<Item>,
        opens: String,
    }
    let mut door =
        entity("Door", (2, 0), &[("needs", "LocalEnum.Item", json!("Key")), ("unless", "String", Value::Null)]);
    (door["width"], door["px"][0]) = (json!(32), json!(48));
    door["__tags"] = json!(["oak"]);
    let fields = [
        ("gives", "Array<LocalEnum.Item>", json!(["Key"])),
        ("loot", "Array<LocalEnum.Item>", json!(["Bow"])),
        ("weight", "Float", json!(2)),
        ("trap", "LocalEnum.Item", Value::Null),
        ("opens", "EntityRef", to("Door")),
    ];
    let map = import(&with_entities(&[door, entity("Chest", (0, 0), &fields)]));
    let node = |name| map.node(map.id(name).unwrap()).unwrap();
    let expected = Chest { loot: vec![Item::Bow], weight: 2.0, trap: None, opens: "Door".into() };
    assert_eq!(node("Chest").data(), Ok(Some(expected)));
    assert!(node("2,0").gate().needs().eq(["Key"]) && node("Door").gate().needs().eq(["Key"]));
    assert_eq!((map.tagged("oak"), map.links().count()), (vec![node("3,0").id()], 0));
}

#[test]
fn on_a_board_only_references_and_points_that_are_named_as_ways_are_links() {
    let pair = |class, fields: &[(&str, &str, Value)], back: &[(&str, &str, Value)]| {
        links(&import(&with_entities(&[entity(class, (0, 0), fields), entity("b", (3, 0), back)])))
    };
    let forth = |name| (name, "EntityRef", to("b"));
    assert_eq!(
        pair("a", &[forth("target"), ("patrol", "Array<Point>", json!([{"cx": 2, "cy": 0}]))], &[]),
        [] as [std::string::String; 0]
    );
    assert_eq!(pair("Portal", &[forth("target")], &[]), [r#"(from: "Portal", to: "b", one_way: true, jump: true)"#]);
    assert_eq!(
        pair("a", &[forth("road")], &[("road", "EntityRef", to("a"))]),
        [r#"(from: "a", to: "b", distance: 3)"#]
    );
    assert_eq!(
        pair("a", &[forth("road"), ("road_needs", "String", json!("boots")), ("oneWay", "Bool", json!(true))], &[]),
        [r#"(from: "a", to: "b", distance: 3, one_way: true, needs: "boots")"#]
    );
    assert_eq!(
        pair("a", &[("path", "Array<Point>", json!([{"cx": 0, "cy": 1}, {"cx": 2, "cy": 0}]))], &[]),
        [r#"(from: "a", to: "2,0", via: [(8, 24)], distance: 3.236)"#]
    );
    let switch = with_entities(&[entity("a", (0, 0), &[forth("target")]), entity("b", (3, 0), &[])]);
    assert_eq!(import_with(&Import::new().board().links("target"), &switch).unwrap().map.links().count(), 1);
}

#[test]
fn entities_with_no_grid_are_an_overworld_whose_depths_stay_apart() {
    let camp = entity("camp", (0, 0), &[("unlocks", "Array<EntityRef>", json!([to("hill"), to("cave"), to("gone")]))]);
    let mut below = level("Below", &[entities(&[entity("cave", (3, 0), &[])])]);
    below["worldDepth"] = json!(-2);
    let levels = [level("Above", &[entities(&[camp, entity("hill", (3, 0), &[])])]), below];
    let Imported { map, notes, .. } = import_with(&Import::new(), &project(&[], &levels)).unwrap();
    assert_eq!(links(&map), [r#"(from: "camp", to: "hill")"#, r#"(from: "camp", to: "cave")"#]);
    assert_eq!(map.pos(map.id("cave").unwrap()).unwrap().z, -2.0);
    assert!(notes.iter().any(|note| note.ends_with("and so no links: 1")), "{notes:?}");
}

#[test]
fn a_fault_is_refused_with_its_line_and_a_vast_world_before_it_is_made() {
    let layer = "/levels/0/layerInstances/1";
    for (pointer, value, says) in [
        (format!("{layer}/__gridSize"), json!(0), "must be above zero"),
        (format!("{layer}/__cWid"), json!("four"), r#"expected a whole number of 0 or more, not the text "four""#),
        (format!("{layer}/__cWid"), json!(4_000_000_000_u32), "(2^28) tiles"),
        (format!("{layer}/layerDefUid"), json!(9), "does not define this layer"),
        (format!("{layer}/intGridCsv/0"), json!(-1), "is no tile's number"),
        ("/levels/0/pxWid".into(), json!(2_000_000_000), "(2^24) nodes"),
        ("/levels/0/layerInstances/0/entityInstances/0/px".into(), json!([1e30, 0]), "past the limit of 1e9"),
        ("/levels".into(), json!([]), "the project has no levels"),
    ] {
        let mut damaged = with_entities(&[entity("a", (0, 0), &[])]);
        *damaged.pointer_mut(&pointer).unwrap() = value;
        let Err(Error::File(error)) = import_with(&Import::new(), &damaged) else { panic!("{pointer}") };
        assert!(error.cause.to_string().contains(says) && (error.line > 1 || pointer == "/levels"), "{error}");
    }
    let mut deep = with_entities(&[]);
    deep["levels"][0]["worldDepth"] = json!(i32::MIN);
    assert!(import_with(&Import::new(), &deep).unwrap_err().to_string().contains("(2^24) nodes"));
}

#[test]
fn no_cut_or_lost_byte_of_the_sample_causes_a_panic() {
    let sample = include_str!("../../data/ldtk/keep.ldtk").trim_end();
    let outcome = |text: &str| Map::load_with("keep.ldtk", |_| Ok(text));
    for at in (0..sample.len()).step_by(7) {
        assert!(matches!(outcome(&sample[..at]), Err(Error::File(_))), "{at}");
        assert!(matches!(outcome(&[&sample[..at], &sample[at + 1..]].concat()), Ok(_) | Err(Error::File(_))), "{at}");
    }
}
