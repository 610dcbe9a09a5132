//! Moves a border to the narrowest place near it, such as between walls or across bridges.
//!
//! The fewest nodes that separate the two edges of a band are as many as the most paths across it
//! that share no node. Those paths are found by augmenting, many in each pass.

use super::piece::Piece;
use crate::model::NONE;

/// The band reaches this many links from the border, or fewer if it would hold over a third of a side.
const REACH: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Outside,
    Band,
    /// In the band, on its edge towards the largest part.
    Source,
    /// In the band, on its other edge.
    Sink,
}

/// A border of as few nodes as possible that parts the same two sides.
pub(super) fn tighten(piece: &Piece, border: &[u32]) -> Option<Vec<u32>> {
    let (roles, band) = lay_band(piece, border)?;
    let mut paths = Paths {
        piece,
        roles,
        before: vec![NONE; piece.len()],
        visits: vec![[Visit::default(); 2]; piece.len()],
        pass: 0,
    };
    let sources: Vec<u32> = band.iter().copied().filter(|&node| paths.roles[node as usize] == Role::Source).collect();
    while paths.augment(&sources) {}
    // The last pass got into these and not out of them. A source is always got into.
    let is_cut = |&node: &u32| {
        let [inside, beyond] = paths.visits[node as usize].map(|visit| visit.pass == paths.pass);
        !beyond && (inside || paths.roles[node as usize] == Role::Source)
    };
    Some(band.into_iter().filter(is_cut).collect())
}

fn lay_band(piece: &Piece, border: &[u32]) -> Option<(Vec<Role>, Vec<u32>)> {
    let (in_largest, size) = piece.largest_part(border);
    let mut roles = vec![Role::Outside; piece.len()];
    let mut band = border.to_vec();
    for &node in border {
        roles[node as usize] = Role::Band;
    }
    for (side, size, edge) in [(true, size, Role::Source), (false, piece.len() - size - border.len(), Role::Sink)] {
        let (start, mut ring) = (band.len(), 0..border.len());
        for _ in 0..REACH {
            let end = band.len();
            for at in ring.clone() {
                for &other in piece.around(band[at]) {
                    if roles[other as usize] == Role::Outside && in_largest[other as usize] == side {
                        roles[other as usize] = Role::Band;
                        band.push(other);
                    }
                }
            }
            ring = end..band.len();
            if band.len() - start > size / 3 {
                break;
            }
        }
        (!ring.is_empty()).then_some(())?;
        band[ring].iter().for_each(|&node| roles[node as usize] = edge);
    }
    Some((roles, band))
}

/// How a pass reached one half of a node: its way in, or its way out.
#[derive(Clone, Copy, Default)]
struct Visit {
    pass: u32,
    /// The node whose other half it was reached from.
    from: u32,
    /// The source that this branch of the pass grew from.
    root: u32,
}

struct Paths<'a> {
    piece: &'a Piece,
    roles: Vec<Role>,
    /// The node before each on its path: itself where a path starts, `NONE` off the paths.
    before: Vec<u32>,
    visits: Vec<[Visit; 2]>,
    pass: u32,
}

impl Paths<'_> {
    /// Grows a tree from each unused source, and adds a path for each tree that gets across. Says whether any did.
    fn augment(&mut self, sources: &[u32]) -> bool {
        self.pass += 1;
        let (mut queue, mut ends, mut is_done) = (Vec::new(), Vec::new(), vec![false; sources.len()]);
        for (root, &source) in (0..).zip(sources) {
            if self.before[source as usize] != source {
                self.enter(source, NONE, root, &mut queue);
            }
        }
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            next += 1;
            let root = self.visits[node as usize][1].root;
            if is_done[root as usize] {
                continue;
            }
            // A path ends on the first sink that it meets, so a sink that can be left is free.
            if self.roles[node as usize] == Role::Sink {
                is_done[root as usize] = true;
                ends.push(node);
                continue;
            }
            for &other in self.piece.around(node) {
                if self.roles[other as usize] != Role::Outside {
                    self.enter(other, node, root, &mut queue);
                }
            }
            if self.before[node as usize] != NONE {
                self.enter(node, node, root, &mut queue);
            }
        }
        for &end in &ends {
            let mut left = end;
            while left != NONE {
                let entered = self.visits[left as usize][1].from;
                left = self.visits[entered as usize][0].from;
                self.before[entered as usize] = match left {
                    NONE => entered,
                    _ if left == entered => NONE,
                    _ => left,
                };
            }
        }
        !ends.is_empty()
    }

    /// From the way into a node, a free one leads on through itself, and a used one back along its path.
    #[inline]
    fn enter(&mut self, node: u32, from: u32, root: u32, queue: &mut Vec<u32>) {
        let pass = self.pass;
        if self.visits[node as usize][0].pass == pass {
            return;
        }
        self.visits[node as usize][0] = Visit { pass, from, root };
        let onward = match self.before[node as usize] {
            NONE => node,
            before if before == node => return,
            before => before,
        };
        if self.visits[onward as usize][1].pass != pass {
            self.visits[onward as usize][1] = Visit { pass, from: node, root };
            queue.push(onward);
        }
    }
}
