//! Has serde move an array of plain numbers as one run of bytes, in this machine's byte order: `#[serde(with = "flat")]`.

use bytemuck::Pod;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<T: Pod, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(items))
}

pub(crate) fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let bytes = <&[u8]>::deserialize(deserializer)?;
    if !bytes.len().is_multiple_of(size_of::<T>()) {
        return Err(D::Error::invalid_length(bytes.len(), &"a whole number of items"));
    }
    Ok(bytemuck::pod_collect_to_vec(bytes))
}

/// The same for items that only wrap plain numbers, as ids do.
pub(crate) mod wrapped {
    use bytemuck::{Pod, TransparentWrapper};
    use serde::{Deserializer, Serializer};

    pub fn serialize<T: Pod, W: TransparentWrapper<T>, S: Serializer>(
        items: &[W],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        super::serialize(W::peel_slice(items), serializer)
    }

    pub fn deserialize<'de, T: Pod, W: TransparentWrapper<T>, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<W>, D::Error> {
        Ok(super::deserialize(deserializer)?.into_iter().map(W::wrap).collect())
    }
}
