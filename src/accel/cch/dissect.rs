//! Nested dissection (George, "Nested Dissection of a Regular Finite Element Mesh", 1973): cuts a map at a small separator, then each part in the same way.

use super::separator;
use super::subgraph::Subgraph;
use crate::accel::parallel;
use crate::accel::progress::Phase;

/// A subgraph of this many nodes is not cut further.
const SMALLEST: usize = 5;
/// Balanced cuts never go this deep.
const DEEPEST: usize = 120;

/// Separators, each after those of the parts that it divides.
#[derive(Debug, Default)]
pub(super) struct Dissection {
    pub nodes: Vec<u32>,
    /// For each separator, how many nodes it has and how many parts it divides.
    pub separators: Vec<(u32, u32)>,
    /// The longest way through a subgraph that was seen, in links.
    pub span: u32,
}

impl Dissection {
    /// `None` as soon as a separator is too large for the map to be worth preparing this way.
    pub fn new(whole: &Subgraph, phase: &Phase) -> Option<Self> {
        // On flat ground a separator is about the square root of what it divides, or twice that when wrapped.
        let widest = (12 * whole.len() + 10_000).isqrt();
        let mut dissection = Self::default();
        dissection.cut_all(whole.split(&[]), widest, 0, phase)?;
        Some(dissection)
    }

    /// The units of work that [`Self::new`] reports for so many nodes.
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
        phase.add(subgraph.len() as u64);
        let (separator, span) =
            if subgraph.len() > SMALLEST { separator::find(&subgraph, widest) } else { (Vec::new(), SMALLEST as u32) };
        self.span = self.span.max(span);
        if (if separator.is_empty() { subgraph.len() } else { separator.len() }) > widest || depth > DEEPEST {
            return None;
        }
        if separator.is_empty() {
            self.separators.push((subgraph.len() as u32, 0));
            self.nodes.extend(subgraph.nodes);
            return Some(());
        }
        let parts = subgraph.split(&separator);
        let (count, separator): (usize, Vec<u32>) =
            (parts.len(), separator.into_iter().map(|node| subgraph.nodes[node as usize]).collect());
        drop(subgraph);
        self.cut_all(parts, widest, depth + 1, phase)?;
        self.separators.push((separator.len() as u32, count as u32));
        self.nodes.extend(separator);
        Some(())
    }
}
