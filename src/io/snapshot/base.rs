//! Taking a snapshot and opening one, and what its cache holds.

use super::envelope::{self, damaged, decode};
use super::record::MapRecord;
use super::{read, write};
use crate::cost::Rules;
use crate::error::Result;
use crate::flat;
use crate::graph::{Moves, Uniformity};
use crate::map::Map;
use crate::plan::Indexes;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// What has been derived from a map, as its edits have left it. That can differ from what a fresh start would give, and
/// so sway a tie. Only a build of the same source reads it, so its form may change freely.
///
/// It must hold no hash, since those differ between platforms.
#[derive(Serialize, Deserialize)]
struct Cache<'a> {
    #[serde(with = "flat")]
    moves: Vec<Moves>,
    uniformity: Uniformity,
    indexes: Cow<'a, Indexes>,
}

impl Map {
    /// The map as bytes, with its ids and its preparation, for [`from_snapshot`](Self::from_snapshot).
    ///
    /// Its comments and [`files`](Self::files) are left out.
    #[must_use]
    pub fn to_snapshot(&self) -> Vec<u8> {
        let Self { graph, indexes, .. } = self;
        let cache = Cache {
            moves: graph.board.moves.clone(),
            uniformity: graph.kinds.uniformity(),
            indexes: Cow::Borrowed(indexes),
        };
        let size = 12 * graph.bound() + 48 * graph.free.len() + 16 * graph.links.len() + self.prepared_bytes();
        envelope::seal(&write::record(graph, &indexes.travellers), &cache, size)
    }

    /// Opens a snapshot, far sooner than the map could be loaded and prepared.
    ///
    /// Every id means in the copy what it meant in the original. After the same edits, the two have the same ids and give
    /// the very same routes, in any process.
    ///
    /// A snapshot from another release gives an equal map with the same ids, but that is prepared afresh. Among equally
    /// cheap routes it may then give another.
    ///
    /// ```
    /// # use downhill::Map;
    /// let mut map = Map::load("data/dungeon.ron")?;
    /// map.prepare();
    /// let (entrance, cistern) = (map.id("entrance")?, map.id("cistern")?);
    /// let copy = Map::from_snapshot(&map.to_snapshot())?;
    /// assert!(copy.is_prepared());
    /// assert_eq!(copy.route(entrance, cistern)?, map.route(entrance, cistern)?);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the bytes are damaged, cut short, or in the format of a later release.
    ///
    /// # Panics
    /// Rooms, estimates and the preparation are taken on trust. If someone has altered them and mended the checksum,
    /// the map can give wrong answers, panic, hang or run out of memory, though it breaks no memory safety. For bytes from
    /// strangers, use [`from_untrusted_snapshot`](Self::from_untrusted_snapshot).
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self> {
        let contents = envelope::open(bytes)?;
        Self::restore(decode(contents.map)?, contents.cache.map(decode).transpose()?)
    }

    /// Opens a snapshot as if it were from another release: it checks all of the map, and works out the rest afresh.
    ///
    /// No bytes can make it panic, or give a map that answers wrongly. It takes as long as preparing does.
    ///
    /// # Errors
    /// As for [`from_snapshot`](Self::from_snapshot).
    pub fn from_untrusted_snapshot(bytes: &[u8]) -> Result<Self> {
        Self::restore(decode(envelope::open(bytes)?.map)?, None)
    }

    fn restore(record: MapRecord, cache: Option<Cache>) -> Result<Self> {
        let travellers =
            record.travellers.iter().map(read::traveller).collect::<Result<Vec<Rules>>>().map_err(damaged)?;
        let Some(Cache { moves, uniformity, indexes }) = cache else {
            let mut map = Self::new(read::graph(record, None).map_err(damaged)?);
            for rules in &travellers {
                map.prepare_for(rules);
            }
            return Ok(map);
        };
        let mut graph = read::graph(record, Some(moves)).map_err(damaged)?;
        graph.kinds.set_uniformity(uniformity);
        let mut indexes = indexes.into_owned();
        indexes.resume(&graph, travellers);
        Ok(Self::with_indexes(graph, indexes))
    }
}
