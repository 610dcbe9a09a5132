//! Links as a map stores them.

use super::gate::{Gate, Names};
use crate::error::Result;
use crate::geometry::{Curve, Dir, Point, Pos};
use smol_str::SmolStr;
use std::sync::Arc;

/// A game's own data: one RON value in a tidy form, or why it cannot be kept.
pub(crate) type Data = Result<SmolStr>;

/// What a link's line is, where its bends as given do not say. It follows from the other fields, so all are equal.
#[derive(Clone, Debug, Default)]
pub(crate) enum Derived {
    #[default]
    Nothing,
    /// The bends, each with a height.
    Bends(Arc<[Pos]>),
    Curve(Arc<Curve>),
}

impl PartialEq for Derived {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The fields that few links have.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LinkDetails {
    pub id: Option<SmolStr>,
    pub via: Vec<Point>,
    pub curve: bool,
    pub derived: Derived,
    pub gate: Gate,
    pub from_dir: Option<Dir>,
    pub to_dir: Option<Dir>,
    pub tags: Names,
    pub data: Option<Data>,
}

/// A checked link, with its ends and terrain as indices.
#[derive(Clone, Debug)]
pub(crate) struct StoredLink {
    pub from: u32,
    pub to: u32,
    pub distance: f64,
    pub terrain: u32,
    /// 0 in an empty slot.
    pub stamp: u32,
    /// Whether the distance was given, and so stays when an end moves.
    pub stated: bool,
    pub one_way: bool,
    pub jump: bool,
    pub gated: bool,
    /// Whether the board keeps it, for the `up` of its first end.
    pub stair: bool,
    pub details: Option<Box<LinkDetails>>,
}

impl StoredLink {
    /// What an empty slot holds.
    pub const EMPTY: Self = Self {
        from: 0,
        to: 0,
        distance: 0.0,
        terrain: 0,
        stamp: 0,
        stated: false,
        one_way: false,
        jump: false,
        gated: false,
        stair: false,
        details: None,
    };

    pub fn details(&self) -> &LinkDetails {
        static NONE: LinkDetails = LinkDetails {
            id: None,
            via: Vec::new(),
            curve: false,
            derived: Derived::Nothing,
            gate: Gate::NONE,
            from_dir: None,
            to_dir: None,
            tags: Vec::new(),
            data: None,
        };
        self.details.as_deref().unwrap_or(&NONE)
    }

    #[inline]
    pub fn curve(&self) -> Option<&Curve> {
        if let Derived::Curve(curve) = &self.details.as_ref()?.derived { Some(curve) } else { None }
    }

    /// How many straight pieces its line is drawn in.
    #[inline]
    pub fn pieces(&self) -> usize {
        self.curve().map_or(self.details().via.len() + 1, Curve::pieces)
    }

    /// Whether a bend of two numbers takes its height from the ends. Otherwise that would change what the link costs.
    pub fn takes_height(&self) -> bool {
        self.stated || self.details().curve
    }

    pub const fn exists(&self) -> bool {
        self.stamp != 0
    }
}
