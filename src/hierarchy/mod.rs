//! Prepared maps: a coarse map of regions and their borders, from which exact routes are refined.
//!
//! This is a customizable contraction hierarchy, stored border by border as dense blocks. Its
//! weights are whole numbers that never exceed the true costs. So a coarse route whose true cost is
//! close enough to its weight is proved cheapest, and otherwise the weights are still a true estimate.

mod arena;
mod border;
mod crew;
mod dissect;
mod eliminate;
mod ladder;
mod landmarks;
mod meet;
mod pairs;
mod piece;
mod potentials;
mod refine;
mod reshape;
mod signposts;
mod tighten;
mod tree;
mod unpack;
mod update;
mod weights;

pub(crate) use crew::Gauge;
pub(crate) use refine::{Climb, Coarse};

use crate::model::{Graph, NONE, Rules};
use crate::search::Floor;
use crew::Stage;
use dissect::Dissection;
use landmarks::Landmarks;
use piece::Piece;
pub(crate) use signposts::Signposts;
use tree::{ROOT, Tree};
use weights::Weights;

/// On a map with fewer nodes, plain search is as fast as regions.
const FEWEST_NODES: usize = 200;
/// With more, the regions would take gigabytes.
const MOST_NODES: usize = 1 << 22;

/// The tree of regions, and its weights for each kind of traveller.
#[derive(Clone, Debug)]
pub(crate) struct Regions {
    tree: Tree,
    weights: Vec<Weights>,
    /// The longest way through the map, in links, when it was cut.
    span: u32,
    /// How many nodes it has been given, without walls.
    nodes: usize,
    /// On a board, what a step to the side cost at most on most cells, when it was cut.
    usual_rate: f64,
    /// Whether the blocks still lie as they were planted, with a node in every column, which filling them all needs.
    as_planted: bool,
}

/// What speeds up routes on a prepared map.
#[derive(Clone, Debug)]
pub(crate) enum Aid {
    /// A board that is too small to need any.
    Nothing,
    Signposts(Signposts),
    Regions(Box<Regions>),
    Landmarks(Landmarks),
}

#[derive(Clone, Debug)]
pub(crate) struct Hierarchy {
    pub aid: Aid,
    /// The terrain costs that it is prepared for, the map's own first.
    travellers: Vec<Rules>,
}

impl Regions {
    fn new(graph: &Graph, nodes: Vec<u32>, gauge: Option<&Gauge>) -> Option<Self> {
        let stage = Stage::new(gauge, [0.0, 0.5], Dissection::work(nodes.len()));
        let mut numbers = vec![NONE; graph.bound()];
        nodes.iter().zip(0..).for_each(|(&node, number)| numbers[node as usize] = number);
        let whole = Piece::new(graph, nodes, |node| Some(numbers[node as usize]).filter(|&number| number != NONE));
        let dissection = Dissection::new(&whole, &stage)?;
        let mut tree = Tree::new(graph.bound());
        tree.plant(graph, &dissection, ROOT)?;
        tree.shrink();
        let rates = graph.sample_costs(|hop| if hop.node < graph.cells { graph.cell_cost(hop.node, 1) } else { 0.0 });
        let (span, nodes, usual_rate) = (dissection.span, dissection.nodes.len(), rates[rates.len() * 3 / 4]);
        Some(Self { tree, weights: Vec::new(), span, nodes, usual_rate, as_planted: true })
    }

    /// Adds weights for the travellers that have none yet.
    fn weigh(&mut self, graph: &Graph, travellers: &[Rules], gauge: Option<&Gauge>) {
        let (new, tops) = (&travellers[self.weights.len()..], self.tree.children(ROOT).collect::<Vec<_>>());
        let stage = Stage::new(
            gauge,
            [0.5, 1.0],
            self.tree.regions.iter().map(tree::Region::work).sum::<u64>() * new.len() as u64,
        );
        for rules in new {
            let mut weights = Weights::new(graph, rules.clone(), self.span);
            eliminate::fill(graph, &self.tree, &mut weights, &tops, &stage);
            self.weights.push(weights);
        }
    }

    /// `None` if the regions can no longer serve.
    fn update(&mut self, graph: &Graph, nodes: &[u32]) -> Option<()> {
        let aftermath = self.make_room(graph, nodes)?;
        let tree = &self.tree;
        let placed = nodes.iter().chain(&aftermath.moved).filter(|&&node| tree.homes[node as usize] != NONE);
        let rows: Vec<_> = placed
            .map(|&node| (tree.homes[node as usize], tree.rows[node as usize].into()))
            .chain(aftermath.emptied)
            .collect();
        for weights in &mut self.weights {
            weights.inspect(graph, nodes.iter().copied());
            update::update(graph, tree, weights, &rows);
        }
        aftermath.added.into_iter().try_for_each(|node| self.rebalance(graph, node))
    }
}

impl Default for Hierarchy {
    fn default() -> Self {
        Self { aid: Aid::Nothing, travellers: vec![Rules::new()] }
    }
}

impl Hierarchy {
    pub fn travellers(&self) -> &[Rules] {
        &self.travellers
    }

    pub fn rebuild(&mut self, graph: &Graph, floor: &Floor, gauge: Option<&Gauge>) {
        self.aid = Aid::Nothing;
        if graph.bound() < FEWEST_NODES {
            if graph.board.is_none() {
                self.aid = Aid::Signposts(Signposts::new(graph, floor.scale));
            }
            return;
        }
        let nodes: Vec<u32> = (0..graph.bound() as u32).filter(|&node| !graph.is_wall(node)).collect();
        self.aid = if let Some(mut regions) =
            (nodes.len() <= MOST_NODES).then(|| Regions::new(graph, nodes, gauge)).flatten()
        {
            regions.weigh(graph, &self.travellers, gauge);
            Aid::Regions(Box::new(regions))
        } else {
            Aid::Landmarks(Landmarks::new(
                graph,
                floor.scale,
                &Stage::new(gauge, [0.1, 1.0], Landmarks::count(graph) as u64),
            ))
        };
    }

    /// The same travellers, with nothing worked out for them.
    pub fn blank(&self) -> Self {
        Self { aid: Aid::Nothing, travellers: self.travellers.clone() }
    }

    /// Adds weights for the terrain costs of `rules`, unless there are some.
    pub fn add_traveller(&mut self, graph: &Graph, floor: &Floor, rules: &Rules) {
        let costs = rules.costs_only();
        if self.travellers.contains(&costs) {
            return;
        }
        self.travellers.push(costs);
        match &mut self.aid {
            Aid::Regions(regions) if regions.as_planted => regions.weigh(graph, &self.travellers, None),
            Aid::Regions(_) => self.rebuild(graph, floor, None),
            Aid::Nothing | Aid::Signposts(_) | Aid::Landmarks(_) => {}
        }
    }

    /// Catches up with an edit that touched these nodes, or with `None`, that may have changed any step.
    pub fn update(&mut self, graph: &Graph, floor: &Floor, touched: Option<&[u32]>) {
        // Past this, starting again is quicker than following each change.
        let few = touched.filter(|touched| touched.len() <= graph.bound() / 200 + 64);
        let nodes = few.map(|touched| graph.all_surroundings(touched.iter().copied()));
        let updated = match (&mut self.aid, nodes) {
            (Aid::Regions(regions), Some(nodes)) => regions.update(graph, &nodes).is_some(),
            (Aid::Landmarks(landmarks), Some(nodes)) => {
                landmarks.update(graph, floor.scale, &nodes);
                true
            }
            (Aid::Signposts(signposts), _) if graph.bound() < FEWEST_NODES => {
                *signposts = Signposts::blank(graph, floor.scale);
                true
            }
            _ => false,
        };
        if !updated {
            self.rebuild(graph, floor, None);
        }
    }

    pub fn bytes(&self) -> usize {
        match &self.aid {
            Aid::Nothing => 0,
            Aid::Signposts(signposts) => signposts.bytes(),
            Aid::Regions(regions) => regions.tree.bytes() + regions.weights.iter().map(Weights::bytes).sum::<usize>(),
            Aid::Landmarks(landmarks) => landmarks.bytes(),
        }
    }
}
