//! The header and the checksum around a snapshot's two parts. docs/file-format.md gives the layout.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt::Display;

const MAGIC: [u8; 8] = *b"downhill";

/// The latest format of the map's part.
const VERSION: u32 = 1;

/// The checksum of the library's source, from the build script.
const SOURCE: u32 = match u32::from_str_radix(env!("DOWNHILL_SOURCE"), 10) {
    Ok(source) => source,
    Err(_) => panic!("the build script gives a number"),
};

/// Whose cache this build can use. Its arrays are in the writer's byte order.
const BUILD: [u8; 4] = if cfg!(target_endian = "little") { SOURCE } else { !SOURCE }.to_le_bytes();

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::Invalid(format!("the snapshot is damaged: {cause}"))
}

/// The bytes of a snapshot, of which there will be about `size`.
pub(super) fn seal(map: &impl Serialize, cache: &impl Serialize, size: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size);
    bytes.extend(MAGIC);
    bytes.extend(VERSION.to_le_bytes());
    bytes.extend(BUILD);
    push_part(&mut bytes, map);
    push_part(&mut bytes, cache);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn push_part(bytes: &mut Vec<u8>, part: &impl Serialize) {
    bytes.extend([0; 8]);
    let start = bytes.len();
    postcard::to_extend(part, bytes).expect("a `Vec` takes any bytes, and every list knows its length");
    let length = (bytes.len() - start) as u64;
    bytes[start - 8..start].copy_from_slice(&length.to_le_bytes());
}

/// The parts of a snapshot whose checksum is right.
pub(super) struct Unsealed<'a> {
    pub map: &'a [u8],
    /// `None` if another build wrote it.
    pub cache: Option<&'a [u8]>,
}

pub(super) fn open(bytes: &[u8]) -> Result<Unsealed<'_>> {
    let mut rest = bytes;
    if take(&mut rest) != Ok(MAGIC) {
        return Err(Error::Invalid("this is not a snapshot of a map".into()));
    }
    let version = u32::from_le_bytes(take(&mut rest)?);
    if version > VERSION {
        return Err(Error::Invalid(format!(
            "the snapshot is in format {version}, from a later release; this one reads up to format {VERSION}"
        )));
    }
    let build = take(&mut rest)?;
    let map = take_part(&mut rest)?;
    let cache = take_part(&mut rest)?;
    let checksum = u32::from_le_bytes(take(&mut rest)?);
    if !rest.is_empty() {
        Err(damaged("there are more bytes after its end"))
    } else if checksum != crc32fast::hash(&bytes[..bytes.len() - 4]) {
        Err(damaged("its checksum is wrong"))
    } else if version == 0 {
        Err(damaged("there is no format 0"))
    } else {
        Ok(Unsealed { map, cache: (build == BUILD).then_some(cache) })
    }
}

fn cut_short() -> Error {
    damaged("it is cut short")
}

fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N]> {
    rest.split_off(..N).and_then(|bytes| bytes.try_into().ok()).ok_or_else(cut_short)
}

fn take_part<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = usize::try_from(u64::from_le_bytes(take(rest)?));
    length.ok().and_then(|length| rest.split_off(..length)).ok_or_else(cut_short)
}

pub(super) fn decode<'a, T: Deserialize<'a>>(part: &'a [u8]) -> Result<T> {
    match postcard::take_from_bytes(part) {
        Ok((value, [])) => Ok(value),
        _ => Err(damaged("a part is not in the form that its format has")),
    }
}
