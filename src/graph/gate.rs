//! The flags that open a node or link.

use smol_str::SmolStr;
use std::hash::BuildHasher;

/// Flags or tags.
pub(crate) type Names = Vec<SmolStr>;

pub(crate) fn names(list: impl IntoIterator<Item = impl AsRef<str>>) -> Names {
    list.into_iter().map(SmolStr::new).collect()
}

/// What a traveller must hold, and not hold, to enter a node or take a link.
///
/// ```
/// let map = downhill::Map::from_ron(r#"(nodes: [(id: "vault", pos: (0, 0), needs: "key")])"#)?;
/// assert!(map.node(map.id("vault")?)?.gate().needs().eq(["key"]));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gate {
    pub(crate) needs: Names,
    pub(crate) needs_any: Names,
    pub(crate) unless: Names,
}

impl Gate {
    pub(crate) const NONE: Self = Self { needs: Vec::new(), needs_any: Vec::new(), unless: Vec::new() };

    /// Flags that must all be held.
    pub fn needs(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.needs.iter().map(SmolStr::as_str)
    }

    /// Flags of which one must be held, if there are any.
    pub fn needs_any(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.needs_any.iter().map(SmolStr::as_str)
    }

    /// Flags of which none may be held.
    pub fn unless(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.unless.iter().map(SmolStr::as_str)
    }

    /// Whether it names no flag, and so is always open.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.needs.is_empty() && self.needs_any.is_empty() && self.unless.is_empty()
    }

    /// The part of the gate that is not satisfied.
    pub(crate) fn unmet(&self, holds: impl Fn(&str) -> bool + Copy) -> Self {
        Self {
            needs: names(self.needs().filter(|flag| !holds(flag))),
            needs_any: if self.needs_any().any(holds) { Vec::new() } else { self.needs_any.clone() },
            unless: names(self.unless().filter(|flag| holds(flag))),
        }
    }

    pub(crate) fn is_open(&self, holds: impl Fn(&str) -> bool + Copy) -> bool {
        self.needs().all(holds)
            && (self.needs_any.is_empty() || self.needs_any().any(holds))
            && !self.unless().any(holds)
    }
}

/// A number for a flag or a terrain, never 0, that is quicker to look up than its name.
pub(crate) fn name_key(name: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(name) | 1
}
