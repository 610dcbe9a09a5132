//! The small inputs in `tests/cases/tiled`, each imported with no options.

use super::*;
use downhill::{Error, Pos, Rules};
use serde::Deserialize;

fn case(name: &str) -> Imported {
    let path = format!("tests/cases/tiled/{name}.tmx");
    let imported = Import::new().load(&path).unwrap();
    assert_eq!(Map::load(path).unwrap(), imported.map);
    imported
}

fn cost(map: &Map, rules: &Rules) -> Result<f64> {
    map.query(rules).cost(map.id("0,0")?, map.id("2,0")?)
}

#[test]
fn no_wall_is_lost() {
    for name in ["tile_shape", "layer_order", "collision_layer_name", "tileobj_wall", "patrol"] {
        let imported = case(name);
        assert_eq!((&walls(&imported.map)[..], imported.warnings), (".#.", vec![]), "{name}");
    }
}

#[test]
fn an_object_among_walls_is_a_door() {
    let map = case("wall_object_props").map;
    assert_eq!(cost(&map, &Rules::new()), Err(Error::Unreachable));
    assert_eq!(cost(&map, Rules::new().set_flag("key")), Ok(2.0));
}

#[test]
fn a_wang_colour_has_a_cost() {
    let map = case("wang_props").map;
    assert_eq!(cost(&map, &Rules::new()), Ok(4.0));
    assert_eq!(cost(&map, Rules::new().set_multiplier("mud", 1).unwrap()), Ok(2.0));
}

#[test]
fn a_misspelt_field_is_a_warning_and_the_maps_own_property_is_data() {
    #[derive(Deserialize)]
    struct World {
        music: String,
    }
    let imported = case("misspelt");
    assert_eq!(imported.warnings.len(), 2);
    assert_warned(&imported, r#""need" sets nothing; did you mean "needs"?"#);
    assert_warned(&imported, r#""one_wya" sets nothing; did you mean "one_way"?"#);
    assert_eq!(imported.map.data::<World>().unwrap().unwrap().music, "grass.ogg");
}

#[test]
fn an_enum_reads_as_a_variant_or_as_text() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Kind {
        Shop,
        Boss,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Stage<T> {
        kind: T,
        k2: u8,
    }
    let imported = case("enum").map;
    for map in [&Map::from_ron(&imported.to_ron()).unwrap(), &imported] {
        assert_eq!(node(map, "a").data(), Ok(Some(Stage { kind: Kind::Boss, k2: 1 })));
        assert_eq!(node(map, "a").data(), Ok(Some(Stage { kind: "Boss".to_owned(), k2: 1 })));
    }
}

#[test]
fn a_property_with_no_value_has_its_types_default() {
    assert_eq!(entries(&case("no_value").map, "id")[0], r#"(id: "a", pos: (0, 0), data: (b: false, n: 0, s: ""))"#);
}

#[test]
fn an_xml_map_can_have_a_json_tileset() {
    let imported = case("json_tileset");
    assert_eq!(walls(&imported.map), "...");
    assert!(imported.map.files()[1].ends_with("t.tsj"));
    assert_warned(&imported, "the board has no walls; call a layer");
}

#[test]
fn isometric_cells_and_objects_lie_where_tiled_draws_them() {
    let board = case("isometric").map;
    assert_eq!(cost(&board, &Rules::new()), Ok(4.0));
    let places = ["0,0", "2,0", "0,1"].map(|name| node(&board, name).pos());
    assert_eq!(places, [(64.0, 16.0), (128.0, 48.0), (32.0, 32.0)].map(|(x, y)| Pos::new(x, y, 0.0)));

    let overworld = case("iso_overworld").map;
    assert_eq!(entries(&overworld, "id"), [r#"(id: "a", pos: (8, 0))"#, r#"(id: "b", pos: (32, 24))"#]);
    assert_eq!(entries(&overworld, "from"), [r#"(from: "a", to: "b")"#]);
}
