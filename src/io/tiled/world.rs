//! A `.world` file: maps that lie beside each other.

use super::map::Reader;
use super::parse;
use crate::error::{Error, Result, harmless};
use crate::geometry::Xy;
use crate::io::import::{Document, Files, Import, Members, Place, Scene};
use crate::io::storage::Storage;
use regex_lite::RegexBuilder;
use smol_str::SmolStr;
use std::path::Path;

/// The most bytes that a pattern may compile to, which bounds the time to match one.
const PATTERN_SIZE: usize = 1 << 16;

struct Entry {
    place: Place,
    file: SmolStr,
    corner: Xy,
}

pub(super) fn is_world(root: &Members) -> bool {
    root.string("type").is_ok_and(|kind| kind == "world")
}

pub(super) fn read(files: &mut Files, document: &Document, options: &Import) -> Result<Scene> {
    let world = document.json()?;
    let mut entries = Vec::new();
    for map in world.objects("maps")? {
        let corner = [map.whole("x")?, map.whole("y")?].map(f64::from);
        entries.push(Entry { place: map.place(), file: map.require("fileName")?.string()?, corner });
    }
    for pattern in world.objects("patterns")? {
        entries.extend(matches(files, &pattern).map_err(|cause| pattern.place().blame(cause))?);
    }
    if entries.is_empty() {
        return Err(world.place().refuse("the world has no maps"));
    }
    let stem = |entry: &Entry| Path::new(&entry.file).file_stem().unwrap_or_default().to_string_lossy().into();
    let wanted = options.choose_levels(&entries.iter().map(stem).collect::<Vec<SmolStr>>())?;
    let mut reader = Reader::new(files, world.place());
    for (entry, _) in entries.iter().zip(wanted).filter(|(_, is_wanted)| *is_wanted) {
        let map = reader.files.copy(&entry.place, &entry.file)?;
        reader.add_map(parse::root(&map, "map")?, Some(entry.corner))?;
    }
    Ok(reader.scene)
}

/// The files beside the world whose names match. The pattern's two groups say where each lies.
fn matches(files: &Files, pattern: &Members) -> Result<Vec<Entry>> {
    let place = pattern.place();
    if !matches!(files.storage, Storage::Disk) {
        return Err(Error::Invalid("a pattern needs a folder to look in; list the world's maps under \"maps\"".into()));
    }
    let regex = RegexBuilder::new(&pattern.require("regexp")?.string()?).size_limit(PATTERN_SIZE).build();
    let regex =
        regex.map_err(|error| Error::Invalid(format!("the pattern is not valid: {}", harmless(&error.to_string()))))?;
    let multiplier = |key| if pattern.has(key) { pattern.whole(key) } else { Ok(1) };
    let scale = [multiplier("multiplierX")?, multiplier("multiplierY")?].map(f64::from);
    let offset = [pattern.whole("offsetX")?, pattern.whole("offsetY")?].map(f64::from);
    let folder = Path::new(".").join(place.document.path.parent().unwrap_or(Path::new("")));
    let listing = folder.read_dir().map_err(|error| Error::io("list", &folder, &error))?;
    let mut names: Vec<SmolStr> = listing.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();
    files.budget.spend(names.len() * PATTERN_SIZE / 64)?;
    names.sort();
    let entry = |file: SmolStr| {
        // Backups such as `map.tmx~` would match too.
        Path::new(&file).extension().filter(|kind| ["tmx", "tmj", "json", "xml"].iter().any(|known| kind == known))?;
        let groups = regex.captures(&file)?;
        let along = |i: usize| Some(f64::from(groups.get(i + 1)?.as_str().parse::<i32>().ok()?) * scale[i] + offset[i]);
        Some(Entry { place: place.clone(), corner: [along(0)?, along(1)?], file: file.clone() })
    };
    Ok(names.into_iter().filter_map(entry).collect())
}
