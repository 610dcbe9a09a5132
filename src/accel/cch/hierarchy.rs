//! The hierarchy as a whole: its elimination tree, and weights for each kind of traveller.

use super::customize;
use super::dissect::Dissection;
use super::subgraph::Subgraph;
use super::tree::{EliminationTree, ROOT, Region};
use super::weights::Weights;
use crate::accel::progress::{Meter, Phase};
use crate::cost::Rules;
use crate::graph::{Graph, NONE};

#[derive(Clone, Debug)]
pub(crate) struct Cch {
    pub(super) tree: EliminationTree,
    pub(super) weights: Vec<Weights>,
    /// The longest way through the map, in links, when it was cut.
    span: u32,
    /// How many nodes it has been given, without walls.
    pub(super) nodes: usize,
    /// On a board, what a step to the side cost at most on most cells, when it was cut.
    pub(super) usual_rate: f64,
    /// Whether the blocks still lie as they were planted, with a node in every column, which filling them all needs.
    pub(super) as_planted: bool,
}

impl Cch {
    /// `None` if the map has no small separators.
    pub fn new(graph: &Graph, nodes: Vec<u32>, travellers: &[Rules], meter: Option<&Meter>) -> Option<Self> {
        let phase = Phase::new(meter, [0.0, 0.5], Dissection::work(nodes.len()));
        let mut numbers = vec![NONE; graph.bound()];
        nodes.iter().zip(0..).for_each(|(&node, number)| numbers[node as usize] = number);
        let number = |node| Some(numbers[node as usize]).filter(|&number| number != NONE);
        let dissection = Dissection::new(&Subgraph::new(graph, nodes, number), &phase)?;
        let mut tree = EliminationTree::new(graph.bound());
        tree.plant(graph, &dissection, ROOT)?;
        tree.shrink();
        let rates =
            graph.sample_costs(|hop| if graph.is_cell(hop.node) { graph.base_cell_cost(hop.node, 1) } else { 0.0 });
        let usual_rate = rates[rates.len() * 3 / 4];
        let Dissection { span, nodes, .. } = dissection;
        let mut cch = Self { tree, weights: Vec::new(), span, nodes: nodes.len(), usual_rate, as_planted: true };
        cch.customize(graph, travellers, meter).map(|()| cch)
    }

    /// Adds weights for the travellers that have none yet. `None` if edits have moved the blocks.
    pub fn customize(&mut self, graph: &Graph, travellers: &[Rules], meter: Option<&Meter>) -> Option<()> {
        self.as_planted.then_some(())?;
        let new = &travellers[self.weights.len()..];
        let tops: Vec<u32> = self.tree.children(ROOT).collect();
        let work: u64 = self.tree.regions.iter().map(Region::work).sum();
        let phase = Phase::new(meter, [0.5, 1.0], work * new.len() as u64);
        for rules in new {
            let mut weights = Weights::new(graph, rules.clone(), self.span);
            customize::fill(graph, &self.tree, &mut weights, &tops, &phase);
            self.weights.push(weights);
        }
        Some(())
    }

    /// The size of the largest traveller that it has weights for.
    pub fn largest_size(&self) -> u32 {
        self.weights.iter().map(|weights| weights.rules.size).max().unwrap_or(1)
    }

    /// Whether plain search is nearly as quick.
    pub const fn is_small(&self) -> bool {
        self.nodes < 2500
    }

    pub fn bytes(&self) -> usize {
        self.tree.bytes() + self.weights.iter().map(Weights::bytes).sum::<usize>()
    }
}
