//! A large traveller, as so many travellers of size 1 that step together.

use super::traveller::{Move, Traveller};
use super::world::{STAGGERED, World};
use downhill::{Presence, Shape};
use std::collections::HashMap;

impl Traveller {
    /// The places under it, with `None` for those off the board. Their order is the same wherever it is.
    fn body(&self, world: &World, place: usize) -> Vec<Option<usize>> {
        let Some(board) = world.board.filter(|_| self.extra > 0 && place < world.cells()) else {
            return vec![Some(place)];
        };
        let [column, row] = board.cell(place);
        let here = board.staggered([column, row]);
        let reach = self.extra as i64;
        let span = if STAGGERED.contains(&board.shape) { 2 * reach } else { reach };
        let is_diamond = |along: f64, across: f64| along >= across.abs() && along + across.abs() <= reach as f64;
        let mut body = Vec::new();
        for cell in (-span..=span).flat_map(|x| (-span..=span).map(move |y| [column + x, row + y])) {
            let [x, y] = [0, 1].map(|i| board.staggered(cell)[i] - here[i]);
            let is_under = match board.shape {
                Shape::Square4 | Shape::Square8 => x.min(y) >= 0.0,
                Shape::HexOddRows | Shape::HexEvenRows => x.abs() + y.abs() / 2.0 <= reach as f64,
                Shape::StaggeredOddRows | Shape::StaggeredEvenRows => is_diamond(y / 2.0, x),
                Shape::StaggeredOddColumns | Shape::StaggeredEvenColumns => is_diamond(y, x / 2.0),
                _ => y.abs() + x.abs() / 2.0 <= reach as f64,
            };
            body.extend(is_under.then(|| ([x, y].map(|part| (2.0 * part) as i64), board.place(place, cell))));
        }
        body.sort_unstable();
        body.into_iter().map(|(_, place)| place).collect()
    }

    pub fn covers(&self, world: &World, place: usize) -> impl Iterator<Item = usize> + use<> {
        self.body(world, place).into_iter().flatten()
    }

    /// Whether someone is on a place that it covers.
    pub fn meets(&self, world: &World, presence: Presence, place: usize) -> bool {
        !self.presences.is_empty() && self.covers(world, place).any(|place| self.finds(presence, place))
    }

    /// Whether, starting here, it would take presences for its own that it would otherwise meet later.
    pub fn would_own(&self, world: &World, start: usize) -> bool {
        self.extra > 0 && self.covers(world, start).any(|place| self.presences.contains_key(&place))
    }

    /// Leaves a start that can be asked about.
    pub fn make_room(&mut self, world: &World) {
        if self.extra > 0 {
            self.covers(world, 0).for_each(|place| _ = self.presences.remove(&place));
        }
    }

    fn is_on_ground(&self, world: &World, place: usize) -> bool {
        self.body(world, place).into_iter().all(|place| place.is_some_and(|place| !world.places[place].wall))
    }

    /// Whether it is on open ground, and no edge under it is a wall or, with `flags`, a closed door.
    pub fn fits(&self, world: &World, place: usize, flags: Option<u8>) -> bool {
        let body: Vec<usize> = self.covers(world, place).collect();
        let mut inner = body.iter().flat_map(|&a| body.iter().filter_map(move |&b| world.border(a, b)));
        self.is_on_ground(world, place) && inner.all(|it| !it.wall && flags.is_none_or(|flags| it.lock.opens(flags)))
    }

    /// Its steps, given those of size 1. `among_cells` are the first of them.
    pub(super) fn large_moves(&self, world: &World, moves: &[Move], among_cells: usize) -> Vec<Move> {
        let singles: HashMap<_, _> = moves[..among_cells].iter().map(|step| ((step.from, step.to), step)).collect();
        let large = |(at, step): (usize, &Move)| {
            (self.is_on_ground(world, step.from) && self.fits(world, step.to, Some(self.flags))).then_some(())?;
            if at >= among_cells {
                let mut others = self.covers(world, step.to).filter(|&place| place != step.to);
                return others.all(|place| self.can_walk_alone(world, place)).then_some(*step);
            }
            let parts = self.covers(world, step.from).zip(self.covers(world, step.to));
            let parts: Vec<&Move> = parts.map(|ends| singles.get(&ends).copied()).collect::<Option<_>>()?;
            let dearest =
                parts.into_iter().max_by(|a, b| a.cost.total_cmp(&b.cost).then(a.travel.total_cmp(&b.travel)))?;
            Some(Move { cost: dearest.cost, travel: dearest.travel, ..*step })
        };
        moves.iter().enumerate().filter_map(large).collect()
    }
}
