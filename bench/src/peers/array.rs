//! The A* that a game would write for itself with care: flat arrays, reset by a stamp, and a binary heap of packed keys.

use super::{Flat, Router};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Default)]
struct Visit {
    search: u32,
    cost: u32,
    parent: u32,
    is_settled: bool,
}

pub fn a_star(flat: &Flat) -> Router<'_> {
    let mut visits = vec![Visit::default(); flat.ids.len()];
    let mut open = BinaryHeap::new();
    let mut search = 0;
    let find = move |from: u32, to: u32| {
        // Of equal totals, the one with the least estimate comes first. Its leading bits are enough for that.
        let entry = |node: u32, cost: u32| {
            let estimate = flat.estimate(node, to);
            let nearness = u64::from((estimate as f32).to_bits() >> 20 & 0xFF);
            Reverse(u64::from(cost + estimate) << 32 | nearness << 24 | u64::from(node))
        };
        search += 1;
        open.clear();
        open.push(entry(from, 0));
        visits[from as usize] = Visit { search, cost: 0, parent: from, is_settled: false };
        loop {
            let node = open.pop()?.0 as u32 & 0xFF_FFFF;
            if node == to {
                break;
            }
            let visit = &mut visits[node as usize];
            if std::mem::replace(&mut visit.is_settled, true) {
                continue;
            }
            let so_far = visit.cost;
            for (next, step) in flat.steps(node) {
                let (visit, cost) = (&mut visits[next as usize], so_far + step);
                if visit.search != search || cost < visit.cost {
                    *visit = Visit { search, cost, parent: node, is_settled: false };
                    open.push(entry(next, cost));
                }
            }
        }
        let back = |&node: &u32| (node != from).then(|| visits[node as usize].parent);
        let mut path: Vec<u32> = std::iter::successors(Some(to), back).collect();
        path.reverse();
        Some(path)
    };
    Router::numbered("array A*", flat, find, |path| path)
}
