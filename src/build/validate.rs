//! Checks described nodes and links against a graph, and turns them into their stored forms.

use super::fault::{Checked, field, position, refuse};
use super::link::{End, EndKey, Link};
use super::node::Cell;
use crate::error::{Error, Result, amount, number, quote};
use crate::graph::{Counts, Gate, Graph, Kind, KindDetails, LinkDetails, Names, Number, StoredLink, name_key};
use crate::hash::HashSet;
use smol_str::SmolStr;
use std::sync::Arc;

/// The first of each name.
fn distinct(names: impl Iterator<Item = SmolStr>) -> Names {
    let mut seen = HashSet::default();
    names.filter(|name| seen.insert(name.clone())).collect()
}

pub(super) fn check_counts(name: &'static str, counts: &Counts) -> Checked<()> {
    if let Some(pair) = counts.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err((name, Error::duplicate("count", &pair[0].0)));
    }
    field(name, counts.iter().try_for_each(|&(_, count)| number("a count", count.into()).map(drop)))
}

impl Graph {
    /// Refuses a flag that is missing from the map's list, if it has one.
    pub fn check_flag(&self, flag: &str) -> Result<()> {
        match &self.flags {
            Some((list, set)) if !set.contains(flag) => {
                Err(Error::unknown("flag", flag, list.iter().map(SmolStr::as_str)))
            }
            _ => Ok(()),
        }
    }

    fn check_flags(&self, name: &'static str, flags: &Names) -> Checked<()> {
        field(name, flags.iter().try_for_each(|flag| self.check_flag(flag)))
    }

    pub fn check_gate(&self, gate: &Gate) -> Checked<()> {
        self.check_flags("needs", &gate.needs)?;
        self.check_flags("needs_any", &gate.needs_any)?;
        self.check_flags("unless", &gate.unless)?;
        check_counts("at_least", &gate.at_least)?;
        check_counts("toll", &gate.toll)?;
        match &gate.paid {
            Some(_) if gate.toll.is_empty() => {
                refuse("paid", "paid names the flag that waives a toll, but there is no toll".into())
            }
            paid => field("paid", paid.iter().try_for_each(|flag| self.check_flag(flag))),
        }
    }

    /// `kind` with the fields that `cell` gives laid over it.
    #[inline]
    pub fn overlay(&self, mut kind: Kind, cell: Cell, on_board: bool) -> Checked<Kind> {
        for (name, given) in [("wall", cell.wall == Some(true)), ("height", cell.height.is_some())] {
            if given && !on_board {
                return refuse(name, format!("{name} is only for the cells of a grid"));
            }
        }
        kind.wall = cell.wall.unwrap_or(kind.wall);
        kind.junction = cell.junction.unwrap_or(kind.junction);
        kind.height = Number(field("height", number("height", cell.height.unwrap_or(kind.height).0))?);
        kind.offset = Number(field("offset", number("offset", cell.offset.unwrap_or(kind.offset).0))?);
        if let Some(terrain) = &cell.terrain {
            kind.terrain = field("terrain", self.terrains.index(terrain))?;
        }
        let Some(given) = cell.details else { return Ok(kind) };
        if let Some(up) = given.up {
            if !on_board {
                return refuse("up", "up is only for the cells of a grid".into());
            }
            field("up", amount("up", up.0))?;
        }
        let old = kind.details().clone();
        let details = KindDetails {
            gate: Gate {
                needs: given.needs.unwrap_or(old.gate.needs),
                needs_any: given.needs_any.unwrap_or(old.gate.needs_any),
                unless: given.unless.unwrap_or(old.gate.unless),
                at_least: given.at_least.unwrap_or(old.gate.at_least),
                paid: given.paid.or(old.gate.paid.filter(|_| given.toll.is_none())),
                toll: given.toll.unwrap_or(old.gate.toll),
            },
            blocks_until: given.blocks_until.unwrap_or(old.blocks_until),
            gives: given.gives.unwrap_or(old.gives),
            gives_counts: given.gives_counts.unwrap_or(old.gives_counts),
            up: given.up.or(old.up),
            tags: distinct(old.tags.into_iter().chain(given.tags)),
            data: field("data", given.data.transpose())?.or(old.data),
        };
        check_counts("gives_counts", &details.gives_counts)?;
        self.check_gate(&details.gate)?;
        self.check_flags("blocks_until", &details.blocks_until)?;
        self.check_flags("gives", &details.gives)?;
        kind.locked = !details.gate.is_empty();
        kind.clearing = details.blocks_until.first().map_or(0, |flag| name_key(flag));
        kind.gated = kind.locked || kind.clearing != 0;
        kind.details = (details != KindDetails::default()).then(|| Arc::new(details));
        Ok(kind)
    }

    /// Refuses a name that a node other than `node` has.
    pub fn check_name(&self, name: &str, node: u32) -> Checked<()> {
        match self.find(name) {
            Some(other) if other != node => Err(("id", Error::duplicate("node id", name))),
            _ => Ok(()),
        }
    }

    /// Checks a link that is to take the slot `index`.
    #[inline]
    pub(super) fn check_link(&self, link: Link, index: u32, stamp: u32) -> Checked<StoredLink> {
        let stored = StoredLink {
            from: field("from", self.end(&link.from))?,
            to: field("to", self.end(&link.to))?,
            distance: field("distance", amount("distance", link.distance.unwrap_or(0.0)))?,
            terrain: field("terrain", link.terrain.map_or(Ok(0), |name| self.terrains.index(&name)))?,
            stamp,
            stated: link.distance.is_some(),
            one_way: link.one_way,
            jump: link.jump,
            gated: false,
            stair: false,
            details: link.details,
        };
        self.check_details(stored, index)
    }

    /// The same for a link whose ends, distance and terrain have been checked.
    #[inline]
    pub fn check_details(&self, mut stored: StoredLink, index: u32) -> Checked<StoredLink> {
        stored.details.take_if(|details| **details == LinkDetails::default());
        if let Some(details) = &mut stored.details {
            for &bend in &details.via {
                field("via", position(self.axes, bend))?;
            }
            if details.curve && stored.jump {
                return refuse("curve", "a jump has no line, so it cannot be a curve".into());
            }
            details.tags = distinct(details.tags.drain(..));
            self.check_gate(&details.gate)?;
            stored.gated = !details.gate.is_empty();
            if let Some(Err(error)) = &details.data {
                return Err(("data", error.clone()));
            }
            if let Some(id) =
                details.id.as_ref().filter(|&id| self.names.links.get(id).is_some_and(|&other| other != index))
            {
                return Err(("id", Error::duplicate("link id", id)));
            }
        }
        self.measure(stored)
    }

    /// Checks a link's ends, and takes its distance from its line unless it states one.
    #[inline]
    pub(super) fn measure(&self, mut link: StoredLink) -> Checked<StoredLink> {
        if link.from == link.to {
            return refuse("to", format!("a link cannot join {} to itself", quote(&self.name(link.from))));
        }
        self.derive_line(&mut link);
        if link.jump && !link.stated {
            link.distance = 0.0;
        } else if !link.stated {
            if link.from.min(link.to) < self.cells {
                return refuse("", "a link to a cell must state its distance, in cells, or be a jump".into());
            }
            link.distance = self.line_length(&link);
        }
        Ok(link)
    }

    #[inline]
    pub fn end(&self, end: &End) -> Result<u32> {
        match &end.0 {
            EndKey::Name(name) => self.named(name),
            EndKey::Id(id) => self.index(*id),
        }
    }
}
