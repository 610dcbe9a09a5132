//! A world's maps join into one.

use super::*;

const WORLD: &str = r#"{"type": "world", "maps": [
    {"fileName": "west.tmx", "x": -128, "y": 0},
    {"fileName": "maps/east.tmx", "x": 0, "y": 0},
    {"fileName": "west.tmx", "x": 0, "y": 32}
]}"#;

fn room(map: &str, tiles: &str) -> String {
    let gate = "<object id='1' name='gate' x='8' y='8'/>".into();
    tmx(&(props(map) + &row("Walls", tiles) + &objects("Places", &[gate])))
}

#[test]
fn maps_lie_where_the_world_puts_them_and_the_space_between_is_wall() {
    let (west, east) = (room("music=low", "0,0,0,0"), room("terrains=mud=3", "0,0,1,0"));
    let files = [("all.world", WORLD), ("west.tmx", &west), ("maps/east.tmx", &east)];
    let map = import_files(&Import::new(), &files).unwrap().map;
    assert_eq!((&walls(&map)[..], map.files().len()), ("......#.####....", 3));
    assert_eq!(map.route(map.id("gate-west-1").unwrap(), map.id("gate-east-1").unwrap()).unwrap().cost(), 4.0);
    assert!(map.to_ron().contains(r#"data: {"west": (music: "low"), "west-2": (music: "low")},"#), "{}", map.to_ron());

    let alone = import_files(&Import::new().level("East"), &files).unwrap().map;
    assert_eq!((&walls(&alone)[..], alone.files().len()), ("..#.", 2));
    let unknown = import_files(&Import::new().level("Eats"), &files).unwrap_err();
    assert!(unknown.to_string().contains(r#"did you mean "east"?"#));
}

#[test]
fn maps_that_cannot_share_a_board_are_refused() {
    let (west, east) = (room("", "0,0,0,0"), tmx_with("tilewidth='16'", &row("Walls", "0,0,0,0")));
    let refusal = |files: &[(&str, &str)]| import_files(&Import::new(), files).unwrap_err().to_string();
    let files = [("all.world", WORLD), ("west.tmx", &west), ("maps/east.tmx", &east)];
    assert!(refusal(&files).contains(r#"east.tmx:2:1: the tiles of "east" differ"#));
    assert!(refusal(&files[..2]).starts_with("all.world:3:5: cannot read maps/east.tmx"));
}

#[test]
fn hexes_join_whichever_of_their_lines_are_shifted() {
    let hexes = |index| {
        tmx_with(
            &format!("orientation='hexagonal' hexsidelength='16' staggerindex='{index}'"),
            &row("Ground", "1,1,1,1"),
        )
    };
    let world = r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "y": 24}]}"#;
    let map = import_files(&Import::new(), &[("w.world", world), ("a.tmx", &hexes("odd")), ("b.tmx", &hexes("even"))]);
    let map = map.unwrap().map;
    assert_eq!((&walls(&map)[..], node(&map, "0,1").pos().x), ("........", 32.0));
}

#[test]
fn a_line_of_one_overworld_can_end_in_another() {
    let west = tmx(&(objects("Spots", &[point("a", (0, 0), "")]) + &objects("Lines", &[line("0,0 130,0", "")])));
    let east = tmx(&objects("Spots", &[point("b", (2, 0), ""), point("c", (99, 0), "")]));
    let world = r#"{"maps": [{"fileName": "w.tmx"}, {"fileName": "e.tmx", "x": 128}]}"#;
    let map = import_files(&Import::new(), &[("w.world", world), ("w.tmx", &west), ("e.tmx", &east)]).unwrap().map;
    assert_eq!((names(&map).concat(), entries(&map, "from")), ("abc".into(), vec![r#"(from: "a", to: "b")"#.into()]));
}

#[test]
fn a_pattern_finds_the_maps_beside_the_world() {
    let world = r#"{"patterns": [{"regexp": "room_(-?\\d+)_(\\d+)\\.tmx", "multiplierX": 128, "multiplierY": 32}]}"#;
    let folder = tempfile::tempdir().unwrap();
    let rooms = [("room_-1_0.tmx", room("", "0,1,0,0")), ("room_0_0.tmx", room("", "0,0,0,1"))];
    for (name, text) in rooms.into_iter().chain([("w.world", world.into()), ("room_5_5.tmx~", String::new())]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(walls(&Map::load(folder.path().join("w.world")).unwrap()), ".#.....#");
    assert!(import_files(&Import::new(), &[("w.world", world)]).unwrap_err().to_string().contains("needs a folder"));
}
