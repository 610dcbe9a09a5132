//! What a map says of itself as a whole.

use super::id::NodeId;
use smol_str::SmolStr;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Facts {
    /// It may since have been removed.
    pub start: Option<NodeId>,
    /// Whether a walker on an uncleared stage may not go back up the one-way link that it came by.
    pub no_retreat: bool,
    pub data: Option<SmolStr>,
}
