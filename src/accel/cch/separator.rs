//! Finds a small set of nodes whose removal leaves a subgraph in parts of similar size.
//!
//! Straight cuts in four directions suit open ground. Cuts across one branch of a breadth-first
//! flood suit corridors, mazes and anything whose positions say little.

use super::min_cut::min_cut;
use super::subgraph::Subgraph;
use serde::{Deserialize, Serialize};

/// A subgraph of this many nodes is not cut further.
pub(super) const SMALLEST: usize = 5;
/// Below this many nodes, more floods cost more than their better separators save.
const WORTH_MORE_FLOODS: usize = 2000;
/// Below this many, one way of cutting is enough.
const WORTH_BOTH_WAYS: usize = 64;

/// A separator of fewer nodes has little to gain from being moved.
const WORTH_MIN_CUT: usize = 12;

/// Lower is better. A lopsided cut is taken only when there is no other.
#[inline]
fn score(separator: u32, one: u32, other: u32) -> f64 {
    let lopsided = 5 * one.min(other) < one + other;
    f64::from(separator) / (f64::from(one) * f64::from(other)) * if lopsided { 1e9 } else { 1.0 }
}

/// A separator and its [`score`].
type Choice = (f64, Vec<u32>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Attempt {
    Straight,
    /// Across the flood in whose order the subgraph is.
    FirstFlood,
    /// Across a flood from the far end of the last, with so many to follow.
    Flood(u8),
    MinCut,
}

/// The search for one subgraph's separator. It can pause between attempts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Separating {
    next: Option<Attempt>,
    best: Choice,
    far: u32,
    /// The longest way through the subgraph seen, in links.
    pub span: u32,
}

impl Separating {
    pub fn new(subgraph: &Subgraph) -> Self {
        let last = subgraph.len() - 1;
        let next = (subgraph.len() > SMALLEST).then_some(Attempt::Straight);
        Self { next, best: (f64::INFINITY, Vec::new()), far: last as u32, span: subgraph.levels[last] }
    }

    /// The best separator found; empty if the subgraph is not to be divided.
    pub fn into_best(self) -> Vec<u32> {
        self.best.1
    }

    /// Makes the next attempt. False if none was left.
    pub fn advance(&mut self, subgraph: &Subgraph, widest: usize) -> bool {
        let (Some(attempt), best) = (self.next, &mut self.best) else { return false };
        let is_small = subgraph.len() < WORTH_BOTH_WAYS;
        self.next = match attempt {
            Attempt::Straight => {
                if !is_small || !subgraph.is_sparse() {
                    straight(subgraph, best);
                }
                Some(Attempt::FirstFlood)
            }
            Attempt::FirstFlood => {
                if !is_small || best.0 >= 1.0 {
                    across_branch(subgraph, &(0..subgraph.len() as u32).collect::<Vec<_>>(), &subgraph.levels, best);
                }
                Some(if subgraph.len() >= WORTH_MORE_FLOODS { Attempt::Flood(1) } else { Attempt::MinCut })
            }
            Attempt::Flood(more) => {
                let (order, levels) = subgraph.flood(self.far);
                across_branch(subgraph, &order, &levels, best);
                self.far = order[order.len() - 1];
                self.span = levels[self.far as usize];
                Some(more.checked_sub(1).map_or(Attempt::MinCut, Attempt::Flood))
            }
            Attempt::MinCut => {
                if (WORTH_MIN_CUT..=widest).contains(&best.1.len())
                    && let Some(cut) = min_cut(subgraph, &best.1).filter(|cut| 20 * cut.len() < 19 * best.1.len())
                {
                    best.1 = cut;
                }
                None
            }
        };
        true
    }
}

/// Tries every cut across each direction, taking the separator from either side of it.
fn straight(subgraph: &Subgraph, best: &mut Choice) {
    let bins = subgraph.len().min(4 * subgraph.len().isqrt()).min(4096);
    let (low, high) = subgraph.keys.iter().fold(([f32::MAX; 4], [f32::MIN; 4]), |(low, high), key| {
        (
            std::array::from_fn(|d| if key[d] < low[d] { key[d] } else { low[d] }),
            std::array::from_fn(|d| if key[d] > high[d] { key[d] } else { high[d] }),
        )
    });
    let scale: [f32; 4] = std::array::from_fn(|d| ((bins - 1) as f32 / (high[d] - low[d])).min(1e30));
    // The last four lanes run backwards, so that one maximum serves both sides.
    let last = bins as i16 - 1;
    let bin = |key: &[f32; 4]| {
        let bins: [i16; 4] = std::array::from_fn(|d| (((key[d] - low[d]) * scale[d]) as i16).min(last));
        std::array::from_fn(|lane| if lane < 4 { bins[lane] } else { last - bins[lane - 4] })
    };
    let places: Vec<[i16; 8]> = subgraph.keys.iter().map(bin).collect();
    let reach = |node: usize| {
        let around = subgraph.around(node as u32).iter().map(|&other| places[other as usize]);
        around.fold(places[node], |most, other| std::array::from_fn(|lane| most[lane].max(other[lane])))
    };
    // For each bin: the nodes in it, and the nodes whose links reach no further.
    let mut counts = vec![[[0u32; 8]; 2]; bins];
    for (node, place) in places.iter().enumerate() {
        let reach = reach(node);
        for (lane, bin) in reach.into_iter().enumerate() {
            counts[bin as usize][1][lane] += 1;
        }
        for (lane, &bin) in place[..4].iter().enumerate() {
            counts[bin as usize][0][lane] += 1;
        }
    }
    let mut found = None;
    for lane in 0..8 {
        let mut before = 0;
        let mut inside = 0;
        for cut in 0..bins {
            let here = if lane < 4 { counts[cut][0][lane] } else { counts[bins - 1 - cut][0][lane - 4] };
            before += here;
            inside += counts[cut][1][lane];
            if here > 0 {
                let score = score(before - inside, inside, subgraph.len() as u32 - before);
                if score < best.0 {
                    best.0 = score;
                    found = Some((lane, cut as i16));
                }
            }
        }
    }
    if let Some((lane, cut)) = found {
        let crosses = |&node: &u32| places[node as usize][lane] <= cut && reach(node as usize)[lane] > cut;
        best.1 = (0..subgraph.len() as u32).filter(crosses).collect();
    }
}

/// Nodes that are joined through levels at or beyond the current one.
#[derive(Clone, Copy)]
struct Branch {
    parent: u32,
    size: u32,
    /// Its nodes on the current level that lead further.
    neck: u32,
    /// Its nodes on the current level.
    rim: u32,
}

#[inline]
fn root(branches: &mut [Branch], mut node: u32) -> u32 {
    while branches[node as usize].parent != node {
        let above = branches[branches[node as usize].parent as usize].parent;
        branches[node as usize].parent = above;
        node = above;
    }
    node
}

/// Undoes a flood level by level, and tries cutting off each branch at each level.
fn across_branch(subgraph: &Subgraph, order: &[u32], levels: &[u32], best: &mut Choice) {
    let mut branches: Vec<Branch> =
        (0..subgraph.len() as u32).map(|parent| Branch { parent, size: 1, neck: 0, rim: 0 }).collect();
    let mut found = None;
    let mut marks = Vec::new();
    for ring in order.chunk_by(|&a, &b| levels[a as usize] == levels[b as usize]).rev() {
        let level = levels[ring[0] as usize];
        marks.clear();
        for &node in ring {
            let mut own = root(&mut branches, node);
            let mut further = false;
            for &other in subgraph.around(node) {
                further |= levels[other as usize] > level;
                if (levels[other as usize] >= level) & (branches[other as usize].parent != own) {
                    let theirs = root(&mut branches, other);
                    if theirs != own {
                        let (small, large) = if branches[own as usize].size <= branches[theirs as usize].size {
                            (own, theirs)
                        } else {
                            (theirs, own)
                        };
                        branches[large as usize].size += branches[small as usize].size;
                        branches[small as usize].parent = large;
                        own = large;
                    }
                }
            }
            marks.push((own, further));
        }
        for (own, further) in &mut marks {
            *own = root(&mut branches, *own);
            branches[*own as usize].neck += u32::from(*further);
            branches[*own as usize].rim += 1;
        }
        for &(own, _) in &marks {
            let branch = &mut branches[own as usize];
            if branch.rim > 0 {
                let beyond = branch.size - branch.rim;
                let score = score(branch.neck, beyond, subgraph.len() as u32 - beyond - branch.neck);
                if score < best.0 {
                    best.0 = score;
                    found = Some((level, own));
                }
                branch.neck = 0;
                branch.rim = 0;
            }
        }
        if let Some((_, own)) = found.filter(|&(at, _)| at == level) {
            best.1.clear();
            best.1.extend(ring.iter().zip(&marks).filter(|&(_, &mark)| mark == (own, true)).map(|(&node, _)| node));
        }
    }
}
