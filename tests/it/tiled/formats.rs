//! JSON gives what XML gives, and any of the files can be opened as a map.

use super::*;

const XML: &str = r#"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16" infinite="1">
<properties><property name="music" value="a&amp;b"/><property name="terrains" type="class"><properties>
  <property name="mud" type="float" value="2.5"/></properties></property></properties>
<tileset firstgid="1" name="set" tilewidth="16" tileheight="16"><tileoffset x="0" y="1"/>
  <tile id="1" type="Wall"/>
  <tile id="2"><objectgroup><object x="0" y="0"><polyline points="16,0 16,14"/></object></objectgroup></tile>
  <wangsets><wangset><wangcolor name="mud"/><wangtile tileid="3" wangid="0,1,0,1,0,1,0,0"/></wangset></wangsets>
</tileset>
<group name="All" offsetx="3"><layer name="Ground"><data encoding="csv">
  <chunk x="-4" y="0" width="4" height="2">1,2,3,1,4,2147483651,1,1</chunk></data></layer>
<objectgroup name="Places">
  <object id="1" name="well" x="-56" y="8"><point/><properties>
    <property name="next" type="object" value="2"/><property name="depth" type="float" value="3"/>
    <property name="loot" type="list"><item type="int" value="1"/><item value="rope"/></property></properties></object>
  <object id="2" template="hut.any" x="-16" y="16"/>
  <object id="3" x="0" y="0"><text>label</text></object>
</objectgroup></group></map>"#;
const XML_TEMPLATE: &str =
    r#"<template><object name="hut" type="shop" width="16" height="16"><ellipse/></object></template>"#;

pub const JSON: &str = r#"{"type": "map", "orientation": "orthogonal", "width": 4, "height": 2, "tilewidth": 16,
"tileheight": 16, "infinite": true,
"properties": [{"name": "music", "type": "string", "value": "a\u0026b"}, {"name": "terrains", "type": "class", "value": {"mud": 2.5}}],
"tilesets": [{"firstgid": 1, "name": "set", "tilewidth": 16, "tileheight": 16, "tileoffset": {"x": 0, "y": 1},
  "tiles": [{"id": 1, "type": "Wall"},
    {"id": 2, "objectgroup": {"objects": [{"x": 0, "y": 0, "polyline": [{"x": 16, "y": 0}, {"x": 16, "y": 14}]}]}}],
  "wangsets": [{"colors": [{"name": "mud"}], "wangtiles": [{"tileid": 3, "wangid": [0, 1, 0, 1, 0, 1, 0, 0]}]}]}],
"layers": [{"type": "imagelayer"}, {"type": "group", "name": "All", "offsetx": 3, "layers": [
  {"type": "tilelayer", "name": "Ground",
   "chunks": [{"x": -4, "y": 0, "width": 4, "height": 2, "data": [1, 2, 3, 1, 4, 2147483651, 1, 1]}]},
  {"type": "objectgroup", "name": "Places", "objects": [
    {"id": 1, "name": "well", "type": "", "x": -56, "y": 8, "point": true, "properties": [
      {"name": "next", "type": "object", "value": 2}, {"name": "depth", "type": "float", "value": 3},
      {"name": "loot", "type": "list", "value": [{"type": "int", "value": 1}, {"type": "string", "value": "rope"}]}]},
    {"id": 2, "template": "hut.any", "x": -16, "y": 16},
    {"id": 3, "x": 0, "y": 0, "text": {"text": "label"}}]}]}]}"#;
const JSON_TEMPLATE: &str =
    r#"{"type": "template", "object": {"name": "hut", "type": "shop", "width": 16, "height": 16, "ellipse": true}}"#;

#[test]
fn json_and_xml_give_one_map_in_any_mix() {
    let expected = r#"(
        data: (music: "a&b"), terrains: {"mud": 2.5},
        grid: (shape: Square4, cell_size: (16, 16), origin: (-61, 0), rows: [".#..", "m..."],
               legend: {'.': (), '#': (wall: true), 'm': (terrain: "mud")}),
        nodes: [(id: "well", cell: (0, 0), data: (depth: 3.0, loot: [1, "rope"], next: "hut")), (id: "hut", cell: (3, 1), tags: "shop")],
        edges: [(from: "2,0", to: "3,0", wall: true), (from: "0,1", to: "1,1", wall: true)],
    )"#;
    for (map, template) in [(XML, XML_TEMPLATE), (XML, JSON_TEMPLATE), (JSON, XML_TEMPLATE), (JSON, JSON_TEMPLATE)] {
        let imported = import_files(&Import::new(), &[("map.any", map), ("hut.any", template)]).unwrap();
        assert_eq!(imported.map.to_ron(), Map::from_ron(expected).unwrap().to_ron());
    }
}

#[test]
fn a_whole_number_may_be_written_as_a_float() {
    let text = r#"{"orientation": "orthogonal", "width": 2.0, "height": 1.0, "tilewidth": 8.0, "tileheight": 8.0,
        "layers": [{"type": "tilelayer", "name": "Walls", "width": 2.0, "height": 1.0, "data": [0.0, 1.0]}]}"#;
    assert_eq!(walls(&import(text).map), ".#");
    assert_refused(&Import::new(), &text.replace("2.0", "2.5"), r#""2.5" is no valid width"#);
}

#[test]
fn json_from_before_tiled_1_2_keeps_its_walls() {
    let text = r#"{"orientation": "orthogonal", "width": 4, "height": 1, "tilewidth": 8, "tileheight": 8,
        "properties": {"name": "Old"},
        "tilesets": [{"firstgid": 1, "tileproperties": {"1": {"collides": true}}, "terrains": [{"name": "wall"}],
                      "tiles": {"2": {"terrain": [0, 0, 0, -1]}, "3": {"terrain": [0, -1, -1, -1]}}}],
        "layers": [{"type": "tilelayer", "width": 4, "height": 1, "encoding": "base64", "data": "AQAAAAIAAAADAAAABAAAAA=="}]}"#;
    let map = import(text).map;
    assert_eq!((map.name(), &walls(&map)[..]), (Some("Old"), ".##."));
}

#[test]
fn a_map_is_loaded_through_a_closure_that_is_asked_once_for_each_file() {
    let uses: Vec<String> = (0..3).map(|x| format!("<object template='..\\art/./t.tx' x='{}'/>", 99 * x)).collect();
    let mut asked = Vec::new();
    let map = Map::load_with("maps/a.tmx", |path| {
        asked.push(path.to_owned());
        Ok(if asked.len() == 1 { tmx(&objects("Nodes", &uses)) } else { XML_TEMPLATE.into() })
    });
    assert_eq!(asked, ["maps/a.tmx", "art/t.tx"].map(Path::new));
    assert_eq!(map.unwrap().files(), asked);
}

#[test]
fn an_imported_map_reloads_in_place_and_is_never_saved_over_its_source() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["map.tmx", "map.json"] {
        let path = folder.path().join(name);
        std::fs::write(&path, tmx(&row("Walls", "0,0,1,0"))).unwrap();
        let mut map = Map::load(&path).unwrap();
        let corner = map.id("0,0").unwrap();
        let changed = tmx(&row("Walls", "0,1,0,0"));
        std::fs::write(&path, &changed).unwrap();
        map.reload_file(&path).unwrap();
        assert_eq!((map.id("0,0").unwrap(), &walls(&map)[..]), (corner, ".#.."));
        assert!(map.save(&path).unwrap_err().to_string().contains("for an editor to open"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), changed);
    }
}

#[test]
fn a_map_file_imports_as_itself_and_takes_no_options() {
    assert_eq!(Import::new().load("data/island.ron").unwrap().map, Map::load("data/island.ron").unwrap());
    assert!(Import::new().diagonals().load("data/island.ron").unwrap_err().to_string().contains("no options"));
}
