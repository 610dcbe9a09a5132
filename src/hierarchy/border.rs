//! Finds a small set of nodes whose removal leaves a piece in parts of similar size.
//!
//! Straight cuts in four directions suit open ground. Cuts across one branch of a breadth-first
//! flood suit corridors, mazes and anything whose positions say little.

use super::piece::Piece;
use super::tighten::tighten;

/// Below this many nodes, more floods cost more than their better borders save.
const WORTH_MORE_FLOODS: usize = 2000;
/// Below this many, one way of cutting is enough.
const WORTH_BOTH_WAYS: usize = 64;

/// A border of fewer nodes has little to gain from being moved.
const WORTH_TIGHTENING: usize = 12;

/// Lower is better. A lopsided cut is taken only when there is no other.
#[inline]
fn score(border: u32, one: u32, other: u32) -> f64 {
    let lopsided = 5 * one.min(other) < one + other;
    f64::from(border) / (f64::from(one) * f64::from(other)) * if lopsided { 1e9 } else { 1.0 }
}

/// A border and its [`score`].
type Choice = (f64, Vec<u32>);

/// The best border found; empty if the piece cannot be divided. Also the longest way through the piece seen, in links.
pub(super) fn find(piece: &Piece, widest: usize) -> (Vec<u32>, u32) {
    let mut best = (f64::INFINITY, Vec::new());
    let is_small = piece.len() < WORTH_BOTH_WAYS;
    if !is_small || !piece.is_sparse() {
        straight(piece, &mut best);
    }
    if !is_small || best.0 >= 1.0 {
        across_branch(piece, &(0..piece.len() as u32).collect::<Vec<_>>(), &piece.levels, &mut best);
    }
    let (mut far, mut span) = (piece.len() as u32 - 1, piece.levels[piece.len() - 1]);
    if piece.len() >= WORTH_MORE_FLOODS {
        for _ in 0..2 {
            let (order, levels) = piece.flood(far);
            across_branch(piece, &order, &levels, &mut best);
            far = order[order.len() - 1];
            span = levels[far as usize];
        }
    }
    if (WORTH_TIGHTENING..=widest).contains(&best.1.len())
        && let Some(tight) = tighten(piece, &best.1).filter(|tight| 20 * tight.len() < 19 * best.1.len())
    {
        best.1 = tight;
    }
    (best.1, span)
}

/// Tries every cut across each direction, taking the border from either side of it.
fn straight(piece: &Piece, best: &mut Choice) {
    let bins = piece.len().min(4 * piece.len().isqrt()).min(4096);
    let (low, high) = piece.keys.iter().fold(([f32::MAX; 4], [f32::MIN; 4]), |(low, high), key| {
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
    let places: Vec<[i16; 8]> = piece.keys.iter().map(bin).collect();
    let reach = |node: usize| {
        let around = piece.around(node as u32).iter().map(|&other| places[other as usize]);
        around.fold(places[node], |most, other| std::array::from_fn(|lane| most[lane].max(other[lane])))
    };
    // For each bin: the nodes in it, and the nodes whose links reach no further.
    let mut counts = vec![[[0u32; 8]; 2]; bins];
    for (node, place) in places.iter().enumerate() {
        let reach = reach(node);
        for lane in 0..8 {
            counts[reach[lane] as usize][1][lane] += 1;
        }
        for lane in 0..4 {
            counts[place[lane] as usize][0][lane] += 1;
        }
    }
    let mut found = None;
    for lane in 0..8 {
        let (mut before, mut inside) = (0, 0);
        for cut in 0..bins {
            let here = if lane < 4 { counts[cut][0][lane] } else { counts[bins - 1 - cut][0][lane - 4] };
            (before, inside) = (before + here, inside + counts[cut][1][lane]);
            if here > 0 {
                let score = score(before - inside, inside, piece.len() as u32 - before);
                if score < best.0 {
                    (best.0, found) = (score, Some((lane, cut as i16)));
                }
            }
        }
    }
    if let Some((lane, cut)) = found {
        let crosses = |&node: &u32| places[node as usize][lane] <= cut && reach(node as usize)[lane] > cut;
        best.1 = (0..piece.len() as u32).filter(crosses).collect();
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
        (branches[node as usize].parent, node) = (above, above);
    }
    node
}

/// Undoes a flood level by level, and tries cutting off each branch at each level.
fn across_branch(piece: &Piece, order: &[u32], levels: &[u32], best: &mut Choice) {
    let mut branches: Vec<Branch> =
        (0..piece.len() as u32).map(|parent| Branch { parent, size: 1, neck: 0, rim: 0 }).collect();
    let (mut found, mut marks) = (None, Vec::new());
    for ring in order.chunk_by(|&a, &b| levels[a as usize] == levels[b as usize]).rev() {
        let level = levels[ring[0] as usize];
        marks.clear();
        for &node in ring {
            let (mut own, mut further) = (root(&mut branches, node), false);
            for &other in piece.around(node) {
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
                        (branches[small as usize].parent, own) = (large, large);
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
                let score = score(branch.neck, beyond, piece.len() as u32 - beyond - branch.neck);
                if score < best.0 {
                    best.0 = score;
                    found = Some((level, own));
                }
                (branch.neck, branch.rim) = (0, 0);
            }
        }
        if let Some((_, own)) = found.filter(|&(at, _)| at == level) {
            best.1.clear();
            best.1.extend(ring.iter().zip(&marks).filter(|&(_, &mark)| mark == (own, true)).map(|(&node, _)| node));
        }
    }
}
