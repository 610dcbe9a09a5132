//! Connectivity that stays true as joins come and go.
//!
//! Each level groups the pieces of the one below that are firmly joined within a larger sector.
//! A change searches only the smaller side of a split, within one sector, and passes at most one
//! change up. The pieces of the last level are the components.

use crate::model::NONE;
use smallvec::SmallVec;

/// The label of a join that makes its ends one component. Others only record that they are next to each other.
pub(super) const FIRM: u32 = NONE;
/// A sector holds 2⁴ of those one level down.
const FAN_BITS: usize = 4;

/// A piece's joins in order: the other piece and the label, and how many such joins there are.
#[derive(Clone, Debug, Default)]
pub(super) struct Joins(SmallVec<[((u32, u32), u32); 3]>);

impl Joins {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = &(u32, u32)> {
        self.0.iter().map(|(join, _)| join)
    }

    pub fn contains(&self, join: (u32, u32)) -> bool {
        self.0.binary_search_by_key(&join, |entry| entry.0).is_ok()
    }

    fn count(&mut self, join: (u32, u32), change: i32) {
        match self.0.binary_search_by_key(&join, |entry| entry.0) {
            Err(at) => self.0.insert(at, (join, change as u32)),
            Ok(at) if self.0[at].1.wrapping_add_signed(change) == 0 => drop(self.0.remove(at)),
            Ok(at) => self.0[at].1 = self.0[at].1.wrapping_add_signed(change),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Piece {
    pub joins: Joins,
    /// Only pieces of one class are firmly joined.
    pub class: u32,
    up: u32,
    sector: u64,
    seen: u64,
}

#[derive(Clone, Debug, Default)]
struct Level {
    pieces: Vec<Piece>,
    free: Vec<u32>,
}

impl Level {
    fn add(&mut self, sector: u64, class: u32, up: u32) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.pieces.push(Piece::default());
            self.pieces.len() as u32 - 1
        });
        let piece = &mut self.pieces[index as usize];
        (piece.sector, piece.class, piece.up) = (sector, class, up);
        index
    }

    fn count(&mut self, (a, b): (u32, u32), label: u32, change: i32) {
        for (piece, other) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
            self.pieces[piece as usize].joins.count((other, label), change);
        }
    }

    fn binds(&self, (a, b): (u32, u32), label: u32) -> bool {
        label == FIRM && self.pieces[a as usize].sector == self.pieces[b as usize].sector
    }

    fn ups(&self, (a, b): (u32, u32)) -> (u32, u32) {
        (self.pieces[a as usize].up, self.pieces[b as usize].up)
    }

    fn join_count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.joins.len()).sum()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Levels {
    all: Vec<Level>,
    /// The level whose pieces all share one sector.
    top: usize,
    clock: u64,
    sides: [Vec<u32>; 2],
}

impl Levels {
    /// One level, to be filled by [`Self::add`] and [`Self::join`] and then [`Self::stack`]ed.
    pub fn new() -> Self {
        Self { all: vec![Level::default()], top: usize::MAX, clock: 0, sides: Default::default() }
    }

    /// Builds the levels above the first. `joins_below` is how many joins the first level stands for.
    pub fn stack(&mut self, mut joins_below: usize) {
        while self.top == usize::MAX {
            let depth = self.all.len() - 1;
            let level = &mut self.all[depth];
            let joins = level.join_count();
            // Where links ignore distance, sectors hide few of them and more levels would only repeat them.
            if level.pieces.len() <= 32 || 3 * joins >= 2 * joins_below {
                self.top = depth;
                level.pieces.iter_mut().for_each(|piece| piece.sector = 0);
            }
            joins_below = joins;
            let mut above = Level::default();
            let mut stack = Vec::new();
            for first in 0..level.pieces.len() as u32 {
                let Piece { sector, class, up: NONE, .. } = level.pieces[first as usize] else { continue };
                let up = above.add(sector >> FAN_BITS, class, NONE);
                stack.push(first);
                while let Some(piece) = stack.pop() {
                    if std::mem::replace(&mut level.pieces[piece as usize].up, up) == NONE {
                        let joins = level.pieces[piece as usize].joins.keys();
                        stack.extend(
                            joins.filter(|&&(other, label)| level.binds((piece, other), label)).map(|join| join.0),
                        );
                    }
                }
            }
            for (index, piece) in (0..).zip(&level.pieces) {
                for &((other, label), count) in piece.joins.0.iter().filter(|(join, _)| join.0 > index) {
                    above.count(level.ups((index, other)), label, count as i32);
                }
            }
            self.all.push(above);
        }
        self.all[self.top + 1].pieces.iter_mut().for_each(|piece| piece.sector = 0);
    }

    /// A piece of the first level.
    #[inline]
    pub fn piece(&self, index: u32) -> &Piece {
        &self.all[0].pieces[index as usize]
    }

    #[inline]
    pub fn component_of(&self, piece: u32) -> u32 {
        self.all[..=self.top].iter().fold(piece, |piece, level| level.pieces[piece as usize].up)
    }

    /// The components by index, with empty ones among them.
    pub fn components(&self) -> &[Piece] {
        &self.all[self.top + 1].pieces
    }

    /// Adds a piece that is joined to nothing.
    pub fn add(&mut self, sector: u64, class: u32) -> u32 {
        let levels = self.all.iter_mut().enumerate().rev();
        levels.fold(NONE, |up, (depth, level)| {
            level.add(
                if depth < self.top { sector.unbounded_shr((FAN_BITS * (depth + 1)) as u32) } else { 0 },
                class,
                up,
            )
        })
    }

    /// Removes a piece that is joined to nothing.
    pub fn remove(&mut self, mut piece: u32) {
        for level in &mut self.all {
            level.free.push(piece);
            piece = level.pieces[piece as usize].up;
        }
    }

    pub fn join(&mut self, ends: (u32, u32), label: u32) {
        self.join_at(0, ends, label);
    }

    pub fn part(&mut self, ends: (u32, u32), label: u32) {
        self.part_at(0, ends, label);
    }

    fn join_at(&mut self, depth: usize, ends: (u32, u32), label: u32) {
        if ends.0 != ends.1 && depth + 1 < self.all.len() {
            let ups = self.all[depth].ups(ends);
            if !self.all[depth].binds(ends, label) {
                self.join_at(depth + 1, ups, label);
            } else if ups.0 != ups.1 {
                self.join_at(depth + 1, ups, FIRM);
                if let Some(side) = self.smaller_side(depth, ends) {
                    let (gone, kept) = if side == 0 { ups } else { (ups.1, ups.0) };
                    self.adopt(depth, side, gone, kept);
                    self.all[depth + 1].count(ups, FIRM, -1);
                    self.all[depth + 1].free.push(gone);
                }
            }
        }
        self.all[depth].count(ends, label, 1);
    }

    fn part_at(&mut self, depth: usize, ends: (u32, u32), label: u32) {
        self.all[depth].count(ends, label, -1);
        if ends.0 == ends.1 || depth + 1 == self.all.len() {
            return;
        }
        let ups = self.all[depth].ups(ends);
        if !self.all[depth].binds(ends, label) {
            self.part_at(depth + 1, ups, label);
        } else if let Some(side) = self.smaller_side(depth, ends) {
            // The new piece starts out joined to the old one, so the levels above see one join go.
            let above = &mut self.all[depth + 1];
            let Piece { sector, class, up, .. } = above.pieces[ups.0 as usize];
            let new = above.add(sector, class, up);
            above.count((ups.0, new), FIRM, 1);
            self.adopt(depth, side, ups.0, new);
            self.part_at(depth + 1, (ups.0, new), FIRM);
        }
    }

    /// Searches from both ends in turn. Returns the side that runs out first, or `None` if they meet.
    fn smaller_side(&mut self, depth: usize, (a, b): (u32, u32)) -> Option<usize> {
        self.clock += 2;
        let level = &mut self.all[depth];
        for (side, start) in [a, b].into_iter().enumerate() {
            self.sides[side].clear();
            self.sides[side].push(start);
            level.pieces[start as usize].seen = self.clock + side as u64;
        }
        let (mut next, mut work) = ([0; 2], [0; 2]);
        loop {
            let cost = |side: usize| {
                work[side] + self.sides[side].get(next[side]).map_or(0, |&p| level.pieces[p as usize].joins.len())
            };
            let side = usize::from(cost(1) < cost(0));
            let Some(&piece) = self.sides[side].get(next[side]) else { return Some(side) };
            (work[side], next[side]) = (cost(side) + 1, next[side] + 1);
            for at in 0..level.pieces[piece as usize].joins.len() {
                let ((other, label), _) = level.pieces[piece as usize].joins.0[at];
                if !level.binds((piece, other), label) {
                    continue;
                }
                let seen = &mut level.pieces[other as usize].seen;
                if *seen < self.clock {
                    *seen = self.clock + side as u64;
                    self.sides[side].push(other);
                } else if *seen != self.clock + side as u64 {
                    return None;
                }
            }
        }
    }

    /// Moves the side just found from one piece of the level above to another, with its joins.
    fn adopt(&mut self, depth: usize, side: usize, from: u32, to: u32) {
        let [level, above, ..] = &mut self.all[depth..] else { return };
        for &member in &self.sides[side] {
            level.pieces[member as usize].up = to;
            for &((other, label), count) in &level.pieces[member as usize].joins.0 {
                let other = &level.pieces[other as usize];
                if other.seen != self.clock + side as u64 {
                    above.count((from, other.up), label, -(count as i32));
                    above.count((to, other.up), label, count as i32);
                }
            }
        }
    }
}
