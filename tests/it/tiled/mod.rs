//! Importing maps that are written here as Tiled would write them.

mod boards;
mod cases;
#[cfg(feature = "cli")]
mod command;
mod damage;
mod formats;
mod overworlds;
mod projections;
mod properties;
mod walls;
mod worlds;

use downhill::{Import, Imported, Map, NodeRef, Result};
use std::io::ErrorKind;
use std::path::Path;

/// A map of 32-pixel squares, unless `attributes` says otherwise.
fn tmx_with(attributes: &str, body: &str) -> String {
    let defaults =
        [("orientation", "orthogonal"), ("width", "4"), ("height", "1"), ("tilewidth", "32"), ("tileheight", "32")];
    let is_missing = |key: &str| !format!(" {attributes}").contains(&format!(" {key}="));
    let rest: Vec<String> =
        defaults.iter().filter(|(key, _)| is_missing(key)).map(|(key, value)| format!("{key}='{value}'")).collect();
    format!("<?xml version='1.0'?>\n<map version='1.10' {attributes} {}>\n{body}\n</map>", rest.join(" "))
}

fn tmx(body: &str) -> String {
    tmx_with("", body)
}

/// Imports the first of some named files.
fn import_files(import: &Import, files: &[(&str, &str)]) -> Result<Imported> {
    let imported = import.load_with(files[0].0, |path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| text.as_bytes().into()).ok_or(ErrorKind::NotFound.into())
    })?;
    assert_eq!(Map::from_ron(&imported.map.to_ron()).unwrap(), imported.map);
    Ok(imported)
}

#[track_caller]
fn import_with(import: &Import, text: &str) -> Imported {
    import_files(import, &[("map.tmx", text)]).unwrap()
}

#[track_caller]
fn import(text: &str) -> Imported {
    import_with(&Import::new(), text)
}

#[track_caller]
fn assert_refused(import: &Import, text: &str, says: &str) {
    let message = import_files(import, &[("map.tmx", text)]).unwrap_err().to_string();
    assert!(message.lines().next().unwrap().contains(says), "{message}\nshould say: {says}");
}

#[track_caller]
fn assert_noted(imported: &Imported, says: &str) {
    assert!(imported.notes.iter().any(|note| note.contains(says)), "{:#?}", imported.notes);
}

#[track_caller]
fn assert_warned(imported: &Imported, says: &str) {
    assert!(imported.warnings.iter().any(|warning| warning.contains(says)), "{:#?}", imported.warnings);
}

/// Properties from `name=value` or `name:type=value`, with semicolons between them.
fn props(list: &str) -> String {
    let tags = list.split(';').filter_map(|entry| entry.trim().split_once('=')).map(|(name, value)| {
        let (name, kind) = name.split_once(':').unwrap_or((name, "string"));
        format!("<property name='{name}' type='{kind}' value='{value}'/>")
    });
    format!("<properties>{}</properties>", tags.collect::<String>())
}

fn objects(name: &str, objects: &[String]) -> String {
    format!("<objectgroup name='{name}'>\n{}\n</objectgroup>\n", objects.join("\n"))
}

fn point(name: &str, (x, y): (i32, i32), properties: &str) -> String {
    format!("<object name='{name}' x='{x}' y='{y}'>{}<point/></object>", props(properties))
}

fn square(name: &str, (x, y): (i32, i32)) -> String {
    format!("<object name='{name}' x='{x}' y='{y}' width='32' height='32'/>")
}

fn line(points: &str, properties: &str) -> String {
    format!("<object x='0' y='0'>{}<polyline points='{points}'/></object>", props(properties))
}

/// A tileset whose tiles, numbered from 1, have these properties.
fn tileset(tiles: &[&str]) -> String {
    let tiles: Vec<String> =
        tiles.iter().zip(0..).map(|(list, id)| format!("<tile id='{id}'>{}</tile>", props(list))).collect();
    format!("<tileset firstgid='1' name='set' tilewidth='32' tileheight='32'>{}</tileset>\n", tiles.concat())
}

/// A layer of one row.
fn row(name: &str, tiles: &str) -> String {
    let width = tiles.split(',').count();
    format!("<layer name='{name}' width='{width}' height='1'><data encoding='csv'>{tiles}</data></layer>\n")
}

fn node<'a>(map: &'a Map, name: &str) -> NodeRef<'a> {
    map.node(map.id(name).unwrap()).unwrap()
}

fn names(map: &Map) -> Vec<String> {
    map.nodes().map(|node| node.name().into()).collect()
}

/// The lines of the map's file that start an entry with this field.
fn entries(map: &Map, field: &str) -> Vec<String> {
    let start = format!("({field}: ");
    map.to_ron()
        .lines()
        .map(|line| line.trim().trim_end_matches(',').to_owned())
        .filter(|line| line.starts_with(&start))
        .collect()
}

/// The cells row by row, as `#` and `.`.
fn walls(map: &Map) -> String {
    map.nodes().map(|node| if node.is_wall() { '#' } else { '.' }).collect()
}
