//! Writes a play down as moves, from node to node.

use super::patches::Door;
use super::player::Position;
use super::replay::Play;
use super::state::Act;
use super::world::{Passing, World, passing};
use crate::check::moves::Move;
use crate::cost::{Route, Step};
use crate::graph::Hop;

impl Play<'_> {
    /// Its acts with the routes between them, from node to node.
    pub fn moves(&self) -> Option<Vec<Move>> {
        let world = self.world;
        let graph = self.world.graph;
        let position = Position::new(world, world.first_state());
        let mut script = Script { world, position, from: world.start, hops: Vec::new(), moves: Vec::new() };
        let mut times = self.times.iter();
        for &act in &self.position.acts {
            match act {
                Act::Take(gift) | Act::TakePlenty(gift) => script.clear(gift, *times.next()?)?,
                Act::Pass(door) => script.pass(door)?,
                Act::Retreat => {
                    let back = script.position.way_back(world)?;
                    script.end_walk();
                    script.moves.push(Move::Retreat { link: graph.link_id(back.link), to: graph.id(back.to) });
                    script.position.retreat(world, back);
                    script.from = back.to;
                }
                Act::Reach(node) => script.cross_patch(node)?,
            }
        }
        script.end_walk();
        Some(script.moves)
    }
}

/// Moves as they are written down.
struct Script<'a> {
    world: &'a World<'a>,
    position: Position,
    /// The start and the steps of the walk that is under way.
    from: u32,
    hops: Vec<Hop>,
    moves: Vec<Move>,
}

impl Script<'_> {
    fn node(&self) -> u32 {
        self.hops.last().map_or(self.from, |hop| hop.node)
    }

    /// Walks to a node of the patch that it is in.
    fn cross_patch(&mut self, to: u32) -> Option<()> {
        let graph = self.world.graph;
        let patches = &self.world.patches;
        if self.node() != to {
            let stays = |step: &Step| {
                let is_inner = patches.of(graph.at(step.to)) == patches.of(to);
                (is_inner && graph.link_gate(graph.link_at(step.link)).is_none()).then_some(0.0)
            };
            let query = self.world.map.query(&self.position.rules).surcharge(&stays);
            self.hops.extend(query.route(graph.id(self.node()), graph.id(to)).ok()?.hops(graph));
        }
        Some(())
    }

    fn end_walk(&mut self) {
        if !self.hops.is_empty() {
            self.moves.push(Move::Walk(Route::new(&self.world.model(&self.position.rules), self.from, &self.hops)));
            self.from = self.node();
            self.hops.clear();
        }
    }

    fn pass(&mut self, door: Door) -> Option<()> {
        self.cross_patch(door.from)?;
        if let Passing::Toll(toll) = passing(&self.world.model(&self.position.rules), door) {
            self.end_walk();
            self.moves.push(Move::Pay(toll));
            self.from = door.to;
        } else {
            self.hops.push(door.hop());
            if !door.is_lasting {
                self.end_walk();
            }
        }
        self.position.pay(self.world, door);
        self.position.land(self.world, door);
        Some(())
    }

    fn clear(&mut self, index: usize, times: u32) -> Option<()> {
        let world = self.world;
        let gift = &self.world.gifts.all[index];
        self.cross_patch(gift.node)?;
        self.end_walk();
        self.position.take(world, index, times, true);
        let node = world.graph.id(gift.node);
        let flags = gift.flags.iter().map(|&flag| world.gifts.flags[flag].into()).collect();
        let gain = |&(count, each): &(usize, u32)| (world.gifts.counts[count].to_owned(), each.saturating_mul(times));
        let gains = gift.counts.iter().map(gain);
        match self.moves.last_mut() {
            Some(Move::Clear { node: last, flags, counts })
                if *last == node && flags.is_empty() && gift.is_endless() =>
            {
                counts.iter_mut().zip(gains).for_each(|((_, sum), (_, gain))| *sum = sum.saturating_add(gain));
            }
            _ => self.moves.push(Move::Clear { node, flags, counts: gains.collect() }),
        }
        Some(())
    }
}
