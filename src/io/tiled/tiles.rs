//! Unpacks a tile layer's data, never to more than the size that it states.

use crate::error::{self, Error, Result, harmless, quote};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use std::fmt::Display;
use std::io::Read;

/// The bits of a tile's number that do not say how it is flipped or turned.
pub(super) const GID: u32 = 0x0FFF_FFFF;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Packing {
    /// Tiles with a tag each are gathered in this form too.
    #[default]
    Csv,
    Base64,
    Zlib,
    Gzip,
    Zstd,
}

impl Packing {
    pub fn new(encoding: Option<&str>, compression: Option<&str>) -> Result<Self> {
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
}

/// A rectangle of tiles as the file has it: a whole layer, or a chunk of an infinite one.
pub(super) struct Patch {
    pub at: usize,
    pub corner: [i32; 2],
    pub size: [u32; 2],
    pub packing: Packing,
    pub is_chunk: bool,
    pub text: String,
}

fn damaged(error: impl Display) -> Error {
    Error::Invalid(format!("the tile data is damaged: {}", harmless(&error.to_string())))
}

impl Patch {
    /// How many tiles it says that it has.
    pub fn area(&self) -> usize {
        (self.size[0] as usize).saturating_mul(self.size[1] as usize)
    }

    /// The column, row and number of each tile that is not empty.
    pub fn tiles(&self) -> Result<impl Iterator<Item = ([i32; 2], u32)> + use<>> {
        let gids = if self.text.is_empty() { Vec::new() } else { self.unpack()? };
        let ([left, top], width) = (self.corner, self.size[0]);
        let place =
            move |index: u32| [left.saturating_add_unsigned(index % width), top.saturating_add_unsigned(index / width)];
        Ok((0..).zip(gids).filter(|(_, gid)| gid & GID != 0).map(move |(index, gid)| (place(index), gid & GID)))
    }

    fn unpack(&self) -> Result<Vec<u32>> {
        let area = self.area();
        error::size(area, 0)?;
        let gids = if self.packing == Packing::Csv { self.listed(area + 1) } else { self.packed(area + 1) }?;
        if gids.len() != area {
            let ([width, height], count) = (self.size, gids.len());
            let count = if count > area { "more".into() } else { count.to_string() };
            return Err(Error::Invalid(format!(
                "there should be {width} by {height} tiles here, but there are {count}"
            )));
        }
        Ok(gids)
    }

    fn listed(&self, most: usize) -> Result<Vec<u32>> {
        let numbers = self.text.split_terminator(',').take(most).map(str::trim_ascii);
        numbers.map(|text| text.parse().map_err(|_| damaged(format!("{} is no tile's number", quote(text))))).collect()
    }

    fn packed(&self, most: usize) -> Result<Vec<u32>> {
        let packed = BASE64_STANDARD.decode(self.text.split_ascii_whitespace().collect::<String>()).map_err(damaged)?;
        let reader: Box<dyn Read> = match self.packing {
            Packing::Zlib => Box::new(ZlibDecoder::new(&packed[..])),
            Packing::Gzip => Box::new(GzDecoder::new(&packed[..])),
            Packing::Zstd => Box::new(StreamingDecoder::new(&packed[..]).map_err(damaged)?),
            Packing::Csv | Packing::Base64 => Box::new(&packed[..]),
        };
        let mut bytes = Vec::new();
        reader.take(4 * most as u64).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}
