//! Nested dissection (George, "Nested Dissection of a Regular Finite Element Mesh", 1973): cuts a map at a small separator, then each part in the same way.

use super::separator::{SMALLEST, Separating};
use super::subgraph::Subgraph;
use crate::accel::parallel;
use crate::accel::progress::Phase;
use crate::accel::slice::{PER_NODE, Slice};
use serde::{Deserialize, Serialize};

/// Balanced cuts never go this deep.
const DEEPEST: usize = 120;

/// Separators, each after those of the parts that it divides.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Dissection {
    pub nodes: Vec<u32>,
    /// For each separator, how many nodes it has and how many parts it divides.
    pub separators: Vec<(u32, u32)>,
    /// The longest way through a subgraph that was seen, in links.
    pub span: u32,
}

impl Dissection {
    /// The units of work that dissecting reports for so many nodes.
    pub fn work(nodes: usize) -> u64 {
        nodes as u64 * u64::from((nodes / SMALLEST + 2).ilog2() + 1)
    }

    fn cut_all(&mut self, subgraphs: Vec<Subgraph>, widest: usize, depth: usize, phase: &Phase) -> Option<()> {
        if subgraphs.iter().filter(|subgraph| subgraph.len() > 1000).count() < 2 {
            return subgraphs.into_iter().try_for_each(|subgraph| self.cut(subgraph, widest, depth, phase));
        }
        for part in parallel::map(subgraphs, true, |subgraph| {
            let mut part = Self::default();
            part.cut(subgraph, widest, depth, phase).map(|()| part)
        }) {
            let part = part?;
            self.nodes.extend(part.nodes);
            self.separators.extend(part.separators);
            self.span = self.span.max(part.span);
        }
        Some(())
    }

    fn cut(&mut self, subgraph: Subgraph, widest: usize, depth: usize, phase: &Phase) -> Option<()> {
        let mut separating = Separating::new(&subgraph);
        while separating.advance(&subgraph, widest) {}
        let (separator, parts) = self.divide(subgraph, separating, widest, depth, phase)?;
        let count = parts.len() as u32;
        self.cut_all(parts, widest, depth + 1, phase)?;
        self.close(separator, count);
        Some(())
    }

    /// A separator and the parts that it leaves. That of a subgraph which is not cut is all of it.
    fn divide(
        &mut self,
        subgraph: Subgraph,
        separating: Separating,
        widest: usize,
        depth: usize,
        phase: &Phase,
    ) -> Option<(Vec<u32>, Vec<Subgraph>)> {
        phase.add(subgraph.len() as u64);
        self.span = self.span.max(separating.span);
        let separator = separating.into_best();
        if (if separator.is_empty() { subgraph.len() } else { separator.len() }) > widest || depth > DEEPEST {
            return None;
        }
        if separator.is_empty() {
            return Some((subgraph.nodes, Vec::new()));
        }
        let parts = subgraph.split(&separator);
        Some((separator.into_iter().map(|node| subgraph.nodes[node as usize]).collect(), parts))
    }

    fn close(&mut self, separator: Vec<u32>, parts: u32) {
        self.separators.push((separator.len() as u32, parts));
        self.nodes.extend(separator);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Cutting {
    /// Subgraphs, at some depth.
    Cut(Vec<Subgraph>, usize),
    /// One subgraph, at some depth.
    Separate(Subgraph, Separating, usize),
    /// A separator, and how many parts it divides.
    Close(Vec<u32>, u32),
}

/// A dissection under way. What is too large for one slice is taken off the call stack and put on one of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Dissecting {
    pub dissection: Dissection,
    widest: usize,
    stack: Vec<Cutting>,
}

impl Dissecting {
    pub fn new(whole: &Subgraph) -> Self {
        // On flat ground a separator is about the square root of what it divides, or twice that when wrapped.
        let widest = (12 * whole.len() + 10_000).isqrt();
        Self { dissection: Dissection::default(), widest, stack: vec![Cutting::Cut(whole.split(&[]), 0)] }
    }

    /// Returns whether it is done. `None` as soon as a separator is too large for the map to be prepared this way.
    pub fn advance(&mut self, slice: &mut Slice, phase: &Phase) -> Option<bool> {
        let Self { dissection, widest, stack } = self;
        while let Some(task) = stack.pop() {
            let work = match &task {
                Cutting::Cut(subgraphs, _) if slice.holds(total(subgraphs)) => total(subgraphs) as u64 * PER_NODE / 2,
                Cutting::Separate(subgraph, ..) => subgraph.len() as u64 * PER_NODE / 40,
                Cutting::Cut(..) | Cutting::Close(..) => 0,
            };
            if !slice.admits(work) {
                stack.push(task);
                return Some(false);
            }
            match task {
                Cutting::Cut(subgraphs, depth) if slice.holds(total(&subgraphs)) => {
                    dissection.cut_all(subgraphs, *widest, depth, phase)?;
                }
                Cutting::Cut(mut subgraphs, depth) if subgraphs.len() > 1 => {
                    let later = subgraphs.split_off(subgraphs.len() / 2);
                    stack.extend([Cutting::Cut(later, depth), Cutting::Cut(subgraphs, depth)]);
                }
                Cutting::Cut(mut subgraphs, depth) => {
                    let subgraph = subgraphs.pop()?;
                    let separating = Separating::new(&subgraph);
                    stack.push(Cutting::Separate(subgraph, separating, depth));
                }
                Cutting::Separate(subgraph, mut separating, depth) => {
                    if separating.advance(&subgraph, *widest) {
                        stack.push(Cutting::Separate(subgraph, separating, depth));
                    } else {
                        let (separator, parts) = dissection.divide(subgraph, separating, *widest, depth, phase)?;
                        stack.extend([Cutting::Close(separator, parts.len() as u32), Cutting::Cut(parts, depth + 1)]);
                    }
                }
                Cutting::Close(separator, parts) => dissection.close(separator, parts),
            }
        }
        Some(true)
    }
}

fn total(subgraphs: &[Subgraph]) -> usize {
    subgraphs.iter().map(Subgraph::len).sum()
}
