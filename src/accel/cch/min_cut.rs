//! A minimum vertex cut by augmenting paths (Ford and Fulkerson, "Maximal Flow Through a Network", 1956). It moves a
//! separator to the narrowest place near it, such as between walls or across bridges.
//!
//! The fewest nodes that separate the two edges of a band are as many as the most paths across it
//! that share no node. Those paths are found by augmenting, many in each pass.

use super::subgraph::Subgraph;
use crate::graph::NONE;

/// The band reaches this many links from the separator, or fewer if it would hold over a third of a side.
const REACH: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    Outside,
    Band,
    /// In the band, on its edge towards the largest part.
    Source,
    /// In the band, on its other edge.
    Sink,
}

/// A separator of as few nodes as possible that parts the same two sides.
pub(super) fn min_cut(subgraph: &Subgraph, separator: &[u32]) -> Option<Vec<u32>> {
    let (zones, band) = lay_band(subgraph, separator)?;
    let mut paths = Paths {
        subgraph,
        zones,
        before: vec![NONE; subgraph.len()],
        visits: vec![[Visit::default(); 2]; subgraph.len()],
        pass: 0,
    };
    let sources: Vec<u32> = band.iter().copied().filter(|&node| paths.zones[node as usize] == Zone::Source).collect();
    while paths.augment(&sources) {}
    // The last pass got into these and not out of them. A source is always got into.
    let is_cut = |&node: &u32| {
        let [inside, beyond] = paths.visits[node as usize].map(|visit| visit.pass == paths.pass);
        !beyond && (inside || paths.zones[node as usize] == Zone::Source)
    };
    Some(band.into_iter().filter(is_cut).collect())
}

fn lay_band(subgraph: &Subgraph, separator: &[u32]) -> Option<(Vec<Zone>, Vec<u32>)> {
    let (in_largest, size) = subgraph.largest_part(separator);
    let mut zones = vec![Zone::Outside; subgraph.len()];
    let mut band = separator.to_vec();
    for &node in separator {
        zones[node as usize] = Zone::Band;
    }
    for (side, size, edge) in [(true, size, Zone::Source), (false, subgraph.len() - size - separator.len(), Zone::Sink)]
    {
        let start = band.len();
        let mut ring = 0..separator.len();
        for _ in 0..REACH {
            let end = band.len();
            for at in ring.clone() {
                for &other in subgraph.around(band[at]) {
                    if zones[other as usize] == Zone::Outside && in_largest[other as usize] == side {
                        zones[other as usize] = Zone::Band;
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
        band[ring].iter().for_each(|&node| zones[node as usize] = edge);
    }
    Some((zones, band))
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
    subgraph: &'a Subgraph,
    zones: Vec<Zone>,
    /// The node before each on its path: itself where a path starts, `NONE` off the paths.
    before: Vec<u32>,
    visits: Vec<[Visit; 2]>,
    pass: u32,
}

impl Paths<'_> {
    /// Grows a tree from each unused source, and adds a path for each tree that gets across. Says whether any did.
    fn augment(&mut self, sources: &[u32]) -> bool {
        self.pass += 1;
        let mut queue = Vec::new();
        let mut ends = Vec::new();
        let mut is_done = vec![false; sources.len()];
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
            if self.zones[node as usize] == Zone::Sink {
                is_done[root as usize] = true;
                ends.push(node);
                continue;
            }
            for &other in self.subgraph.around(node) {
                if self.zones[other as usize] != Zone::Outside {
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
