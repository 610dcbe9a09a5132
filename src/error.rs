//! The one error type, and the limits that input is held to.

/// The most nodes in a map, walls included.
pub(crate) const MAX_NODES: usize = 1 << 24;
/// The most steps in a map, counting each link as two.
pub(crate) const MAX_STEPS: usize = 1 << 28;
/// The largest size of any number.
pub(crate) const MAX_NUMBER: f64 = 1e9;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No route exists for this traveller.
    #[error("there is no route")]
    Unreachable,
    /// The query's cap on expansions was spent first. A route may still exist.
    #[error("the search spent its cap on expansions before it finished")]
    Unfinished,
    /// The map or the rules have changed since this range or field was computed.
    #[error("the map or the rules have changed since this was computed")]
    Stale,
    /// The node was removed, or its id is from another map.
    #[error("the node was removed, or belongs to another map")]
    NoSuchNode,
    /// The link was removed, or its id is from another map.
    #[error("the link was removed, or belongs to another map")]
    NoSuchLink,
    /// A name that the map does not have.
    #[error("unknown {what} {}{}", quote(name), hint(nearest.as_deref()))]
    Unknown {
        /// What was looked for, such as `"node"`, `"terrain"` or `"flag"`.
        what: &'static str,
        /// The name that was given.
        name: Box<str>,
        /// The known name that is most like it.
        nearest: Option<Box<str>>,
    },
    /// Input that breaks a rule of the map format.
    #[error("{0}")]
    Invalid(String),
    /// Input past one of the stated limits.
    #[error("{0}")]
    Limit(String),
}

/// Names longer than this are cut short in messages and in comparisons for a suggestion.
const NAME_SHOWN: usize = 60;

fn shorten(name: &str) -> &str {
    name.char_indices().nth(NAME_SHOWN).map_or(name, |(end, _)| &name[..end])
}

/// A user's text in quotes, short and free of control characters.
pub(crate) fn quote(name: &str) -> String {
    let shown = shorten(name);
    let more = if shown.len() < name.len() { "…" } else { "" };
    format!("{shown:?}{more}")
}

fn hint(nearest: Option<&str>) -> String {
    nearest.map_or_else(String::new, |name| format!("; did you mean {}?", quote(name)))
}

impl Error {
    pub(crate) fn unknown<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let wanted = shorten(name).to_lowercase();
        let nearest =
            known.into_iter().min_by_key(|other| strsim::osa_distance(&wanted, &shorten(other).to_lowercase()));
        Self::Unknown { what, name: name.into(), nearest: nearest.map(Into::into) }
    }

    pub(crate) fn duplicate(what: &str, name: &str) -> Self {
        Self::Invalid(format!("duplicate {what} {}", quote(name)))
    }
}

/// Passes a finite number within the limit. Negative zero becomes zero.
pub(crate) fn number(what: &str, value: f64) -> Result<f64> {
    if value.abs() <= MAX_NUMBER {
        Ok(value + 0.0)
    } else if value.is_finite() {
        Err(Error::Limit(format!("{what} is {value:e}, past the limit of 1e9 on numbers")))
    } else {
        Err(Error::Invalid(format!("{what} must be a finite number, not {value}")))
    }
}

/// Passes a [`number`] that is zero or more.
pub(crate) fn amount(what: &str, value: f64) -> Result<f64> {
    if number(what, value)? < 0.0 {
        return Err(Error::Invalid(format!("{what} cannot be negative, but is {value}")));
    }
    Ok(value + 0.0)
}

/// Passes a map of this size.
pub(crate) fn size(nodes: usize, steps: usize) -> Result<()> {
    if nodes > MAX_NODES {
        Err(Error::Limit(format!("the map is past the limit of {MAX_NODES} (2^24) nodes, walls included")))
    } else if steps > MAX_STEPS {
        Err(Error::Limit(format!("the map is past the limit of {MAX_STEPS} (2^28) steps")))
    } else {
        Ok(())
    }
}
