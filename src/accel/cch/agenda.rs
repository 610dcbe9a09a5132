//! The arcs that an edit may have changed, and that are still to be worked out again.

use super::arc_ref::ArcRef;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An arc of some row that has changed or may have, and what it was before.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Note {
    pub direction: usize,
    pub column: usize,
    pub cost: u32,
    pub handle: ArcRef,
    /// Whether it has to be worked out again, as opposed to already being right.
    pub suspect: bool,
}

/// What partial customization has still to do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Agenda {
    /// By height, region and row, so that a row is taken only after all that it is made from.
    pub rows: BTreeMap<(u32, u32, usize), Vec<Note>>,
    /// Whether a step has become cheaper. If none has, the weights are a consistent heuristic even meanwhile.
    pub has_gains: bool,
}
