//! Unpacks a tile layer's data, never to more than the size that it states.

use super::element::Element;
use crate::error::{Error, Result, harmless};
use crate::io::import::Patch;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use std::fmt::Display;
use std::io::Read;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Packing {
    /// Tiles with a tag each are gathered in this form too.
    Csv,
    Base64,
    Zlib,
    Gzip,
    Zstd,
}

impl Packing {
    fn new(encoding: Option<&str>, compression: Option<&str>) -> Result<Self> {
        Ok(match (encoding.unwrap_or("csv"), compression.unwrap_or_default()) {
            ("csv", _) => Self::Csv,
            ("base64", "") => Self::Base64,
            ("base64", "zlib") => Self::Zlib,
            ("base64", "gzip") => Self::Gzip,
            ("base64", "zstd") => Self::Zstd,
            ("base64", other) => return Err(Error::unknown("compression", other, ["zlib", "gzip", "zstd"])),
            (other, _) => return Err(Error::unknown("encoding", other, ["csv", "base64"])),
        })
    }

    fn unpack(self, text: &str, most: usize) -> Result<Vec<u32>> {
        if self == Self::Csv {
            return Patch::listed(text, most);
        }
        let packed = BASE64_STANDARD.decode(text.split_ascii_whitespace().collect::<String>()).map_err(damaged)?;
        let reader: Box<dyn Read> = match self {
            Self::Zlib => Box::new(ZlibDecoder::new(&packed[..])),
            Self::Gzip => Box::new(GzDecoder::new(&packed[..])),
            Self::Zstd => Box::new(StreamingDecoder::new(&packed[..]).map_err(damaged)?),
            Self::Csv | Self::Base64 => Box::new(&packed[..]),
        };
        let mut bytes = Vec::new();
        reader.take(4 * most as u64).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}

/// The tiles of a layer, in one patch or in chunks. They are taken out of the element, and unpacked on demand.
pub(super) fn patches(layer: &mut Element) -> Result<Vec<Patch>> {
    let size = layer.pair(["width", "height"])?;
    // JSON has on the layer itself what XML has in <data>.
    let data = match layer.children.iter().position(|child| child.tag == "data") {
        Some(index) => &mut layer.children[index],
        None => layer,
    };
    let packing =
        Packing::new(data.get("encoding"), data.get("compression")).map_err(|cause| data.place.blame(cause))?;
    let patch = |element: &mut Element, corner, size| {
        let text = std::mem::take(&mut element.text);
        let is_empty = text.trim_ascii().is_empty();
        let unpack = Box::new(move |most| packing.unpack(text.trim_ascii(), most));
        (!is_empty).then(|| Patch { place: element.place.clone(), corner, size, unpack })
    };
    let mut patches = Vec::from_iter(patch(data, [0, 0], size));
    for chunk in data.children.iter_mut().filter(|child| child.tag == "chunk") {
        let corner = chunk.pair(["x", "y"])?;
        let size = chunk.pair(["width", "height"])?;
        patches.extend(patch(chunk, corner, size));
    }
    Ok(patches)
}

fn damaged(error: impl Display) -> Error {
    Error::Invalid(format!("the tile data is damaged: {}", harmless(&error.to_string())))
}
