//! Long lists of numbers as runs of little-endian bytes, which are far quicker to move than one number at a time.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;

/// Written as a width of 1, 2 or 4, which is the least that holds them all, and then a run of bytes.
#[derive(Default)]
pub(super) struct Indices<'a>(pub Cow<'a, [u32]>);

/// Written as a run of bytes, eight to a number.
#[derive(Default)]
pub(super) struct Reals(pub Vec<f64>);

struct ByteRun(Vec<u8>);

impl Serialize for ByteRun {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

fn pack<T: Copy, const N: usize>(numbers: &[T], encode: impl Fn(T) -> [u8; N]) -> ByteRun {
    ByteRun(numbers.iter().map(|&number| encode(number)).collect::<Vec<_>>().into_flattened())
}

fn unpack<T, E: Error, const N: usize>(bytes: &[u8], decode: impl Fn([u8; N]) -> T) -> Result<Vec<T>, E> {
    let (numbers, []) = bytes.as_chunks() else { return Err(E::custom("a number is cut short")) };
    Ok(numbers.iter().map(|&number| decode(number)).collect())
}

impl Serialize for Indices<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.iter().fold(0, |bits, index| bits | index) {
            0..=0xFF => (1_u8, pack(&self.0, |index| [index as u8])),
            0x100..=0xFFFF => (2, pack(&self.0, |index| (index as u16).to_le_bytes())),
            _ => (4, pack(&self.0, u32::to_le_bytes)),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Indices<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let indices = match <(u8, &[u8])>::deserialize(deserializer)? {
            (1, bytes) => unpack(bytes, |[index]| index.into()),
            (2, bytes) => unpack(bytes, |index| u16::from_le_bytes(index).into()),
            (4, bytes) => unpack(bytes, u32::from_le_bytes),
            _ => Err(D::Error::custom("no such width")),
        };
        indices.map(|indices| Self(indices.into()))
    }
}

impl<'a> From<&'a [u32]> for Indices<'a> {
    fn from(indices: &'a [u32]) -> Self {
        Self(indices.into())
    }
}

impl FromIterator<u32> for Indices<'_> {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        Self(indices.into_iter().collect())
    }
}

impl Serialize for Reals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        pack(&self.0, f64::to_le_bytes).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Reals {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        unpack(<&[u8]>::deserialize(deserializer)?, f64::from_le_bytes).map(Self)
    }
}
