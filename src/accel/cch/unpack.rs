//! Path unpacking: expands shortcut arcs into single steps.

use super::arc_ref::ArcRef;
use super::weights::Weights;
use crate::graph::{Board, Graph, Hop};

/// A way as a linked list of stretches, which are split where they stand.
#[derive(Clone, Debug, Default)]
pub(super) struct Unpacker {
    /// Each stretch, and the index of the next.
    list: Vec<(ArcRef, u32)>,
    /// The stretches to split now, and those to split next.
    levels: [Vec<u32>; 2],
}

impl Unpacker {
    /// Splits the whole way a level at a time, so that the loads, which nearly all miss the cache, overlap.
    pub fn unpack(&mut self, graph: &Graph, weights: &Weights, refs: &[ArcRef], hops: &mut Vec<Hop>) {
        let Self { list, levels: [now, next] } = self;
        let halves = [&weights.direction(0).halves[..], &weights.direction(1).halves[..]];
        let grow = |vector: &mut Vec<u32>, len: usize| vector.resize(vector.len().max(len), 0);
        list.resize(list.len().max(refs.len()), (ArcRef::NONE, 0));
        grow(now, refs.len());
        let mut len = refs.len();
        let mut count = 0;
        for (at, &half) in refs.iter().enumerate() {
            list[at] = (half, at as u32 + 1);
            now[count] = at as u32;
            count += usize::from(!half.is_step());
        }
        while count > 0 {
            list.resize(list.len().max(len + count), (ArcRef::NONE, 0));
            grow(next, 2 * count);
            let (old, new) = list.split_at_mut(len);
            for (&at, (second, index)) in now[..count].iter().zip(new.iter_mut().zip(len as u32..)) {
                let first = &mut old[at as usize];
                let direction = first.0.direction();
                let pair = &halves[direction][first.0.arc()];
                *second = (pair[1 - direction].turned(direction), first.1);
                *first = (pair[direction].turned(direction), index);
            }
            let mut found = 0;
            for (&at, (second, index)) in now[..count].iter().zip(new.iter().zip(len as u32..)) {
                next[found] = at;
                found += usize::from(!old[at as usize].0.is_step());
                next[found] = index;
                found += usize::from(!second.0.is_step());
            }
            len += count;
            count = found;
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
fn hop_of(graph: &Graph, step: ArcRef) -> Hop {
    let link = step.link();
    let ends = match graph.stored(link) {
        Some(link) => [link.to, link.from],
        None => [graph.board.second_end(link), Board::first_end(link)],
    };
    Hop { node: std::hint::select_unpredictable(step.direction() == 0, ends[0], ends[1]), link }
}
