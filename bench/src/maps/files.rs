//! Maps under `--data`: RON files, and Moving AI maps with their scenarios.

use super::{Trip, Workload};
use crate::Options;
use anyhow::{Context, Result};
use downhill::{Grid, Map, Shape};
use fastrand::Rng;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The wanted files, each with its workload's name: its folder and its stem.
pub fn list(options: &Options) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in options.data.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()) {
        let path = entry?.into_path();
        let folder = path.parent().and_then(Path::file_name).unwrap_or("data".as_ref());
        let name = format!("{}/{}", folder.display(), path.file_stem().unwrap_or_default().display());
        if (is_ron(&path) || path.extension() == Some("map".as_ref())) && options.wants(&name) {
            files.push((name, path));
        }
    }
    Ok(files)
}

pub fn is_ron(path: &Path) -> bool {
    path.extension() == Some("ron".as_ref())
}

pub fn read(name: &str, path: &Path, rng: &mut Rng) -> Result<Workload> {
    if is_ron(path) {
        return Ok(Workload::new(name, Map::load(path)?, rng));
    }
    let mut workload = Workload::new(name, moving_ai(&fs::read_to_string(path)?)?, rng);
    let scenario = path.with_extension("map.scen");
    if scenario.exists() {
        let text = fs::read_to_string(scenario)?;
        let lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
        workload.trips = lines.map(|line| trip(&workload.map, line)).collect::<Result<_>>()?;
        rng.shuffle(&mut workload.trips);
    }
    Ok(workload)
}

fn moving_ai(text: &str) -> Result<Map> {
    let rows: Vec<&str> = text.lines().skip_while(|line| line.trim() != "map").skip(1).collect();
    let columns = rows.first().context("it is not a Moving AI map")?.len();
    let open: Vec<bool> = rows.iter().flat_map(|row| row.bytes()).map(|cell| b".GS".contains(&cell)).collect();
    Ok(Map::builder().grid(Grid::from_arrays(Shape::Square8, columns, &open, &[])?).build()?)
}

fn trip(map: &Map, line: &str) -> Result<Trip> {
    let numbers: Vec<i32> = line.split_whitespace().skip(4).take(4).map(str::parse).collect::<Result<_, _>>()?;
    let [x, y, to_x, to_y] = numbers[..].try_into().context("a scenario's line is too short")?;
    Ok((map.cell((x, y))?, map.cell((to_x, to_y))?))
}
