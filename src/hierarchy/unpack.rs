//! Expands a way over the coarse map into single steps.

use super::weights::{Leg, Weights};
use crate::model::{Board, Graph, Hop};

/// A way as a linked list of stretches, which are split where they stand.
#[derive(Clone, Debug, Default)]
pub(super) struct Unpacker {
    /// Each stretch, and the index of the next.
    list: Vec<(Leg, u32)>,
    /// The stretches to split now, and those to split next.
    levels: [Vec<u32>; 2],
}

impl Unpacker {
    /// Splits the whole way a level at a time, so that the loads, which nearly all miss the cache, overlap.
    pub fn unpack(&mut self, graph: &Graph, weights: &Weights, legs: &[Leg], hops: &mut Vec<Hop>) {
        let Self { list, levels: [now, next] } = self;
        let halves = [&weights.way(0).halves[..], &weights.way(1).halves[..]];
        let grow = |vector: &mut Vec<u32>, len: usize| vector.resize(vector.len().max(len), 0);
        list.resize(list.len().max(legs.len()), (Leg::NONE, 0));
        grow(now, legs.len());
        let (mut len, mut count) = (legs.len(), 0);
        for (at, &leg) in legs.iter().enumerate() {
            (list[at], now[count]) = ((leg, at as u32 + 1), at as u32);
            count += usize::from(!leg.is_step());
        }
        while count > 0 {
            list.resize(list.len().max(len + count), (Leg::NONE, 0));
            grow(next, 2 * count);
            let (old, new) = list.split_at_mut(len);
            for (&at, (second, index)) in now[..count].iter().zip(new.iter_mut().zip(len as u32..)) {
                let first = &mut old[at as usize];
                let way = first.0.way();
                let pair = &halves[way][first.0.entry()];
                *second = (pair[1 - way].turned(way), first.1);
                *first = (pair[way].turned(way), index);
            }
            let mut found = 0;
            for (&at, (second, index)) in now[..count].iter().zip(new.iter().zip(len as u32..)) {
                next[found] = at;
                found += usize::from(!old[at as usize].0.is_step());
                next[found] = index;
                found += usize::from(!second.0.is_step());
            }
            (len, count) = (len + count, found);
            std::mem::swap(now, next);
        }
        hops.clear();
        hops.resize(len, Hop::default());
        let mut at = 0;
        for hop in hops {
            let step;
            (step, at) = list[at as usize];
            *hop = hop_of(graph, step);
        }
    }
}

#[inline(always)]
fn hop_of(graph: &Graph, step: Leg) -> Hop {
    let link = step.link();
    let ends = match &graph.board {
        Some(board) if Board::is_implied(link) => [board.second_end(link), Board::first_end(link)],
        _ => [graph.links[link as usize].to, graph.links[link as usize].from],
    };
    Hop { node: std::hint::select_unpredictable(step.way() == 0, ends[0], ends[1]), link }
}
