//! A saved map loads as an equal one, from a file or from a game's own serde data.

use crate::loading::{BOARD, GRAPH};
use downhill::{Axes, Cell, Dir, Error, Grid, Link, Map, Multiplier, Node, Shape};
use fastrand::Rng;
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct World {
    first: Map,
    second: Option<Map>,
    lives: u8,
}

fn assert_survives(map: &Map) {
    let text = map.to_ron();
    let loaded = Map::from_ron(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(&loaded, map, "{text}");
    assert_eq!(&Map::from_ron(&loaded.to_ron()).unwrap(), map);
    let world = World { first: map.clone(), second: Some(map.clone()), lives: 3 };
    assert_eq!(serde_json::from_str::<World>(&serde_json::to_string(&world).unwrap()).unwrap(), world);
    assert_eq!(postcard::from_bytes::<World>(&postcard::to_vec(&world).unwrap()).unwrap(), world);
    assert_eq!(ron::from_str::<World>(&ron::to_string(&world).unwrap()).unwrap(), world);
    let style = ron::ser::PrettyConfig::new().struct_names(true).extensions(Extensions::all());
    assert_eq!(ron::from_str::<World>(&ron::ser::to_string_pretty(&world, style).unwrap()).unwrap(), world);
}

#[test]
fn every_field_survives() {
    assert_survives(&Map::from_ron(GRAPH).unwrap());
    assert_survives(&Map::from_ron(BOARD).unwrap());
}

#[test]
fn a_saved_map_reads_as_a_person_would_write_it() {
    let text = r#"Map(
    version: 1,
    terrains: {
        "forest": 2.5,
    },
    grid: (
        shape: HexOddRows,
        cell_size: (28, 32),
        legend: {
            '_': (),
            'T': (terrain: "forest"),
            '?': (offset: 4),
        },
        rows: [
            "_ T T",
            " _ _ T",
        ],
    ),
    nodes: [
        (id: "hut", cell: (2, 1), tags: "inn", data: (keeper: "Ann", beds: [1, 2])),
        (id: "moon", pos: (0.5, -9, 3)),
    ],
    links: [
        (from: "0,0", to: "moon", jump: true),
    ],
)
"#;
    assert_eq!(Map::from_ron(text).unwrap().to_ron(), text);
}

#[test]
fn json_is_structured_and_its_errors_name_their_place() {
    let json = r#"{"version":1,"nodes":[{"id":"a","pos":[0,1.5],"data":"Boss(3)"}]}"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Map>(json).unwrap()).unwrap(), json);
    let said = serde_json::from_str::<Map>(&json.replace("(3)", "(3")).unwrap_err().to_string();
    assert!(said.starts_with("map.nodes[0].data: "), "{said}");
    let said = ron::from_str::<World>("(first: (nodes: [(id: \"a\", pso: (0, 0))]))").unwrap_err().to_string();
    assert!(said.contains("did you mean \"pos\""), "{said}");
}

fn with_data(value: &(impl Serialize + ?Sized)) -> Result<Map, Error> {
    let grid = Grid::from_rows(Shape::Square4, [('.', Cell::open()), ('d', Cell::open().data(value))], &[".dd"])?;
    let link = Link::new("a", "0,0").jump().data(value);
    Map::builder().grid(grid).node(Node::new("a", (0, 0)).data(value)).link(link).build()
}

#[test]
fn data_set_in_code_survives() -> Result<(), Error> {
    for value in [None, Some(None), Some(Some(7))] {
        let map = Map::from_ron(&with_data(&value)?.to_ron())?;
        assert_eq!(map.node(map.id("a")?)?.data::<Option<Option<u8>>>()?, Some(value));
        assert_survives(&map);
    }
    for raw in ["/* a */ A(1) // b\n", "r#\"\"// )\"#", "(b'(', 1..2, ')', b\"]\")", "()", "{ 1 : [ ] , }"] {
        assert_survives(&with_data(RawValue::from_ron(raw).unwrap())?);
    }
    Ok(())
}

#[test]
fn data_is_refused_if_a_file_could_not_hold_it() -> Result<(), Error> {
    let nested = |depth| (0..depth).fold(serde_json::json!(1), |inner, _| serde_json::json!([inner]));
    let deepest = with_data(&nested(61))?;
    assert_eq!(Map::from_ron(&deepest.to_ron())?, deepest);
    for depth in [62, 300] {
        assert!(matches!(with_data(&nested(depth)), Err(Error::Limit(_))));
    }
    assert!(matches!(with_data(&Some(nested(60))), Err(Error::Limit(_))));
    Ok(())
}

const NAMES: [&str; 9] = ["a", "", "it's", "say \"hi\"", "back\\slash", "two\r\nlines", "城", "\x1B[0m", "// )"];

fn random_cell(rng: &mut Rng, on_board: bool, heights: u32) -> Cell {
    let mut cell = if on_board && rng.u8(..5) == 0 { Cell::wall() } else { Cell::open() };
    for _ in 0..rng.u8(..3) {
        let names = rng.choose_multiple(NAMES, 2);
        let names = &names[..rng.usize(..3)];
        cell = match rng.u8(..10) {
            0 => cell.offset(rng.f64() - 0.5),
            1 => cell.terrain(NAMES[rng.usize(..3)]),
            2 => cell.junction(),
            3 => cell.needs(names),
            4 => cell.needs_any(names).unless(names),
            5 => cell.blocks_until(names),
            6 => cell.tags(names),
            7 => cell.data(names),
            _ if on_board => cell.height(rng.u32(..heights)),
            _ => cell,
        };
    }
    cell
}

fn random_map(rng: &mut Rng) -> Result<Map, Error> {
    let axes = [Axes::YDown, Axes::YUp, Axes::XZ][rng.usize(..3)];
    let map = Map::builder().axes(axes).name(NAMES[rng.usize(..9)]).node(Node::new("first", (rng.f64(), 1e9, 1e-300)));
    let map = map.terrain(NAMES[0], 0.1).terrain(NAMES[1], 0).terrain(NAMES[2], Multiplier::Blocked);
    let shape =
        [Shape::Square4, Shape::Square8, Shape::HexOddRows, Shape::HexEvenRows, Shape::HexOddColumns][rng.usize(..5)];
    let grid = match rng.u8(..4) {
        0 => return map.flags(NAMES).build(),
        1 => {
            let legend = [' ', '.', '"', '\\', '\'', '\n'].map(|symbol| (symbol, random_cell(rng, true, 3)));
            Grid::from_rows(shape, legend, &[" .\"", "\\' ", "\n.."])?.cell_size(2, 2)
        }
        2 => Grid::from_fn(shape, (3, 2), |_| random_cell(rng, true, 2))?.origin((rng.f64(), 2, 3)),
        _ => Grid::from_fn(shape, (20, 20), |_| random_cell(rng, true, 1000))?.cell_size(rng.f64() + 0.1, 3),
    };
    map.grid(grid).build()
}

#[test]
fn any_map_survives_after_any_edits() -> Result<(), Error> {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let mut map = random_map(rng)?;
        for _ in 0..rng.u8(..60) {
            let nodes: Vec<_> = map.nodes().map(|node| (node.id(), node.cell())).collect();
            let ((a, cell), (b, _)) =
                (nodes[rng.usize(..nodes.len())], nodes[nodes.len() - 1 - rng.usize(..nodes.len().min(4))]);
            let (name, link) = (NAMES[rng.usize(..9)], map.links().nth(rng.usize(..4)).map(downhill::LinkRef::id));
            // Edits that are refused are part of the test.
            drop(map.edit(|edit| match (rng.u8(..10), cell, link) {
                (0, ..) => edit.add_node(Node::new(name, (rng.f64(), rng.i32(-9..9)))).map(drop),
                (1, Some(cell), _) => edit.add_node(Node::at_cell(name, cell).tags([name])).map(drop),
                (2, ..) => edit.remove_node(b),
                (3, ..) => edit.move_node(b, (1, 2, rng.f64())),
                (4, ..) => edit.set_wall(a, rng.bool()),
                (5, ..) => {
                    edit.add_link(Link::new(a, b).via([(1, 2, rng.u8(..2))]).name(name).from_dir(Dir::Up)).map(drop)
                }
                (6, ..) => edit.add_link(Link::new(b, a).distance(rng.f64()).one_way().unless([name])).map(drop),
                (7, _, Some(link)) => edit.remove_link(link),
                (8, ..) => edit.set_multiplier(name, rng.f64()),
                _ => edit.set_cell(a, random_cell(rng, cell.is_some(), 3)),
            }));
        }
        assert_survives(&map);
    }
    Ok(())
}

#[test]
fn a_board_with_more_kinds_than_characters_keeps_plain_rows() -> Result<(), Error> {
    let hills = Grid::from_fn(Shape::Square4, (30, 30), |(column, row)| Cell::open().height(1 + column * 30 + row))?;
    let map = Map::builder().grid(hills).build()?;
    assert!(map.to_ron().is_ascii() && map.to_ron().contains("(cell: (29, 29), height: 900),"));
    assert_survives(&map);
    Ok(())
}

#[test]
fn saving_replaces_a_file_whole_or_leaves_it_alone() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, graph, board) = (tempfile::tempdir()?, Map::from_ron(GRAPH)?, Map::from_ron(BOARD)?);
    let path = folder.path().join("world.ron");
    graph.save(&path)?;
    board.save(&path)?;
    let mut locked = std::fs::metadata(&path)?.permissions();
    locked.set_readonly(true);
    std::fs::set_permissions(&path, locked)?;
    for target in [&path, folder.path(), &folder.path().join("no/such/folder.ron"), &folder.path().join("slash/")] {
        assert!(matches!(graph.save(target), Err(Error::Io { .. })), "{target:?}");
    }
    assert_eq!((Map::load(&path)?, std::fs::read_dir(&folder)?.count()), (board, 1));
    Ok(())
}

#[cfg(unix)]
#[test]
fn saving_keeps_permissions_and_symbolic_links() -> Result<(), Box<dyn std::error::Error>> {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, map) = (tempfile::tempdir()?, Map::from_ron(GRAPH)?);
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    std::fs::write(&file, "")?;
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640))?;
    symlink(&file, &link)?;
    map.save(&link)?;
    assert!(link.is_symlink() && std::fs::metadata(&file)?.permissions().mode() & 0o777 == 0o640);
    assert_eq!(Map::load(&file)?, map);
    Ok(())
}

#[cfg(unix)]
#[test]
fn saving_writes_through_a_dangling_link_and_keeps_the_owner() -> Result<(), Box<dyn std::error::Error>> {
    use std::os::unix::fs::{MetadataExt, chown, symlink};
    let folder = tempfile::tempdir()?;
    let map = Map::from_ron(GRAPH)?;
    let [file, link, circle] = ["file", "link", "circle"].map(|name| folder.path().join(name));
    symlink("file", &link)?;
    map.save(&link)?;
    assert!(link.is_symlink() && Map::load(&file)? == map);
    symlink("circle", &circle)?;
    assert!(map.save(&circle).is_err() && circle.is_symlink());

    // Only root can give a file away. For anyone else it stays their own.
    drop(chown(&file, Some(4321), Some(4322)));
    let owner = || std::fs::metadata(&file).map(|found| [found.uid(), found.gid()]);
    let before = owner()?;
    map.save(&link)?;
    assert_eq!(owner()?, before);
    Ok(())
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Level {
    map: Map,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flat<T> {
    #[serde(flatten)]
    inner: T,
    lives: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged<T> {
    Only(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Only(T),
}

/// Whether RON can hold the value. If so, and in JSON always, it must come back equal.
fn is_written<T: Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(value: &T) -> bool {
    assert_eq!(&serde_json::from_value::<T>(serde_json::to_value(value).unwrap()).unwrap(), value);
    let Ok(text) = ron::to_string(value) else { return false };
    assert_eq!(ron::from_str::<T>(&text).as_ref(), Ok(value), "{text}");
    true
}

#[test]
fn a_map_under_flatten_tag_or_untagged_comes_back_equal_or_is_not_written() -> Result<(), Error> {
    let plain = r#"(axes: XZ, terrains: {"z": 2, "a": "blocked"}, nodes: [(id: "a", pos: (0.1, 2))],
        grid: (shape: Square8, legend: {'z': (terrain: "z"), '.': ()}, rows: ["z."]),
        links: [(from: "a", to: "0,0", jump: true, via: [(1, 2)], from_dir: Up, terrain: "a")])"#;
    let plain = Map::from_ron(plain)?;
    assert!(is_written(&Flat { inner: plain.clone(), lives: 3 }) && is_written(&Tagged::Only(plain.clone())));
    let random = (0..20).map(|seed| random_map(&mut Rng::with_seed(seed)));
    for map in [Ok(plain), with_data("Boss\"#")].into_iter().chain([GRAPH, BOARD].map(Map::from_ron)).chain(random) {
        let map = map?;
        let level = || Level { map: map.clone() };
        assert!(is_written(&Flat { inner: level(), lives: 3 }) && is_written(&Tagged::Only(level())));
        assert!(is_written(&Untagged::Only(level())) && is_written(&Untagged::Only(map.clone())));
        is_written(&Flat { inner: map.clone(), lives: 3 });
        is_written(&Tagged::Only(map));
    }
    Ok(())
}

#[test]
fn the_order_of_terrains_and_of_the_legend_does_not_make_maps_differ() {
    let map = |terrains: &str, legend: &str, road: &str| {
        let links = format!("[(from: \"0,0\", to: \"1,0\", jump: true, terrain: {road:?})]");
        let grid = format!("(shape: Square4, legend: {{{legend}}}, rows: [\".m\"])");
        Map::from_ron(&format!("(terrains: {{{terrains}}}, grid: {grid}, links: {links})")).unwrap()
    };
    let [forth, back] = [r#""mud": 3, "road": 1"#, r#""road": 1, "mud": 3"#];
    let legend = r#"'.': (), 'm': (terrain: "mud")"#;
    assert_eq!(map(forth, legend, "road"), map(back, r#"'m': (terrain: "mud"), '.': ()"#, "road"));
    assert_ne!(map(forth, legend, "road"), map(back, legend, "mud"));
    assert_ne!(map(forth, legend, "road"), map(back, &legend.replace("mud", "road"), "road"));
    assert_ne!(map(forth, legend, "road"), map(&back.replace('3', "4"), legend, "road"));
}
