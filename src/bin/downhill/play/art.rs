//! The game's own pictures, and where they lie in the world.

use crate::output::Safe;
use downhill::{Map, View};
use macroquad::texture::Image;
use std::path::{Path, PathBuf};

/// The longest side of a picture, in pixels. Every graphics card takes a texture of this size.
const LONGEST: u32 = 8192;

/// Two opposite corners on the ground.
pub type Corners = [[f64; 2]; 2];

pub fn corners(text: &str) -> Result<Corners, &'static str> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(all @ &[left, top, right, bottom])
            if all.iter().all(|it| it.is_finite()) && left != right && top != bottom =>
        {
            Ok([[left, top], [right, bottom]])
        }
        _ => Err("expected two opposite corners, such as 0,0,40,30"),
    }
}

pub fn load(files: &[PathBuf]) -> Result<Vec<Image>, String> {
    let load =
        |file: &PathBuf| decode(file).map_err(|cause| format!("cannot read {}: {cause}", Safe(file.to_string_lossy())));
    files.iter().map(load).collect()
}

fn decode(file: &Path) -> Result<Image, String> {
    if file.exists() && !file.is_file() {
        return Err("it is no file".into());
    }
    let bytes = std::fs::read(file).map_err(|error| error.to_string())?;
    // The size is read from the header, before any memory is taken for it.
    let header = bytes.strip_prefix(b"\x89PNG\r\n\x1A\n").and_then(|rest| rest.get(8..16)).ok_or("it is no PNG")?;
    if header.as_chunks().0.iter().any(|&side| u32::from_be_bytes(side) > LONGEST) {
        return Err(format!("it is past the limit of {LONGEST} pixels a side"));
    }
    Image::from_file_with_format(&bytes, None).map_err(|_| "it is a damaged PNG".into())
}

/// The pixels of a picture's top left and bottom right corners in a view.
///
/// An editor's map is in the pixels of its art. A map file's board is in units of its own, so the art is fitted to it.
pub fn place(image: &Image, given: Option<Corners>, map: &Map, is_imported: bool, view: &View) -> Corners {
    let points: Vec<[f64; 2]> = match (given, map.layout().filter(|_| !is_imported)) {
        (Some(corners), _) => corners.map(|corner| view.pixel(corner)).into(),
        (None, Some(layout)) => {
            // The second row or column may be the one that is shifted.
            let [first, last] = [layout.first_cell(), layout.last_cell()].map(<[i32; 2]>::from);
            let [columns, rows] = [0, 1].map(|i| [first[i], last[i].min(first[i] + 1), last[i]]);
            let cells = columns.into_iter().flat_map(|column| rows.map(|row| (column, row)));
            cells.flat_map(|cell| layout.corners(cell)).map(|corner| view.pixel(corner)).collect()
        }
        (None, None) => vec![view.pixel([0, 0]), view.pixel([image.width, image.height])],
    };
    [f64::min, f64::max].map(|extreme| [0, 1].map(|i| points.iter().map(|point| point[i]).fold(points[0][i], extreme)))
}
