//! Reads stored nodes and links back as the values that build them, with every default left out.

use super::link::Link;
use super::node::{Cell, CellDetails, Location, Node};
use crate::geometry::{Point, Pos};
use crate::graph::{Derived, Graph, Kind, Names, StoredLink};

impl Graph {
    pub fn describe_node(&self, node: u32) -> Node {
        let place = match self.cell_of(node) {
            Some(cell) => Location::Cell(cell, self.floor_number(node)),
            None => Location::Point(self.shortest(self.pos(node))),
        };
        Node { id: self.names.given(node).cloned(), place, cell: overrides(self, &Kind::default(), self.kind(node)) }
    }

    pub fn describe_link(&self, link: &StoredLink) -> Link {
        let mut details = link.details.clone();
        if let Some(details) = &mut details {
            details.derived = Derived::Nothing;
        }
        Link {
            from: self.name(link.from).into(),
            to: self.name(link.to).into(),
            distance: link.stated.then_some(link.distance),
            terrain: self.terrains.name(link.terrain).map(Into::into),
            one_way: link.one_way,
            jump: link.jump,
            details,
        }
    }

    /// The position, without its height if it lies on the ground.
    fn shortest(&self, pos: Pos) -> Point {
        if self.axes.height(pos) == 0.0 { Point::Ground(self.axes.ground(pos)) } else { Point::Space(pos) }
    }
}

/// The fields that, laid over `base`, give `kind`.
pub(crate) fn overrides(graph: &Graph, base: &Kind, kind: &Kind) -> Cell {
    fn changed<T: PartialEq + Clone>(old: &T, new: &T) -> Option<T> {
        (old != new).then(|| new.clone())
    }
    let old = base.details();
    let new = kind.details();
    let is_other_toll = old.gate.toll != new.gate.toll || old.gate.paid != new.gate.paid;
    let details = || CellDetails {
        needs: changed(&old.gate.needs, &new.gate.needs),
        needs_any: changed(&old.gate.needs_any, &new.gate.needs_any),
        unless: changed(&old.gate.unless, &new.gate.unless),
        at_least: changed(&old.gate.at_least, &new.gate.at_least),
        toll: is_other_toll.then(|| new.gate.toll.clone()),
        paid: new.gate.paid.clone().filter(|_| is_other_toll),
        blocks_until: changed(&old.blocks_until, &new.blocks_until),
        gives: changed(&old.gives, &new.gives),
        gives_counts: changed(&old.gives_counts, &new.gives_counts),
        up: changed(&old.up, &new.up).flatten(),
        tags: Names::from(&new.tags[old.tags.len()..]),
        data: changed(&old.data, &new.data).flatten().map(Ok),
    };
    Cell {
        wall: changed(&base.wall, &kind.wall),
        junction: changed(&base.junction, &kind.junction),
        height: changed(&base.height, &kind.height),
        offset: changed(&base.offset, &kind.offset),
        terrain: changed(&base.terrain, &kind.terrain).and_then(|terrain| graph.terrains.name(terrain)).map(Into::into),
        details: (old != new).then(|| Box::new(details())),
    }
}
