//! The flags and counts that open a node or link.

use smol_str::SmolStr;
use std::hash::BuildHasher;

/// Flags or tags.
pub(crate) type Names = Vec<SmolStr>;

pub(crate) fn names(list: impl IntoIterator<Item = impl AsRef<str>>) -> Names {
    list.into_iter().map(SmolStr::new).collect()
}

/// A number of each of some counts, in order of name.
pub(crate) type Counts = Vec<(SmolStr, u32)>;

pub(crate) fn counts(list: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Counts {
    let mut counts: Counts = list.into_iter().map(|(name, number)| (SmolStr::new(name), number)).collect();
    counts.sort();
    counts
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
    pub(crate) at_least: Counts,
    pub(crate) toll: Counts,
    pub(crate) paid: Option<SmolStr>,
}

impl Gate {
    pub(crate) const NONE: Self = Self {
        needs: Vec::new(),
        needs_any: Vec::new(),
        unless: Vec::new(),
        at_least: Vec::new(),
        toll: Vec::new(),
        paid: None,
    };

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

    /// How many of each count must be left. None are spent.
    pub fn at_least(&self) -> impl ExactSizeIterator<Item = (&str, u32)> + Clone {
        self.at_least.iter().map(|(count, number)| (count.as_str(), *number))
    }

    /// How many of each count it takes to pass.
    pub fn toll(&self) -> impl ExactSizeIterator<Item = (&str, u32)> + Clone {
        self.toll.iter().map(|(count, number)| (count.as_str(), *number))
    }

    /// The flag that paying the toll sets, and that waives it.
    #[must_use]
    pub fn paid(&self) -> Option<&str> {
        self.paid.as_deref()
    }

    /// Whether it names no flag or count, and so is always open.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    /// The flags of the gate that are not satisfied.
    pub(crate) fn unmet(&self, holds: impl Fn(&str) -> bool + Copy) -> Self {
        Self {
            needs: names(self.needs().filter(|flag| !holds(flag))),
            needs_any: if self.needs_any().any(holds) { Vec::new() } else { self.needs_any.clone() },
            unless: names(self.unless().filter(|flag| holds(flag))),
            ..Self::NONE
        }
    }

    pub(crate) fn accepts_flags(&self, holds: impl Fn(&str) -> bool + Copy) -> bool {
        self.needs().all(holds)
            && (self.needs_any.is_empty() || self.needs_any().any(holds))
            && !self.unless().any(holds)
    }
}

/// A number for a flag or a terrain, never 0, that is quicker to look up than its name.
pub(crate) fn name_key(name: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(name) | 1
}
