//! What no step on a map costs less than, which is what keeps heuristics true.
//!
//! Scaling the straight line by the cheapest step would be right, but one pipe or shrine would
//! make it zero. So the few nodes with very cheap steps into them are listed and bounded apart, and so are the cells
//! of a few roads.

use super::metric::Metric;
use super::minima::{Minima, TerrainMinima};
use super::queue::WINDOW;
use super::roads::Roads;
use crate::cost::CostModel;
use crate::graph::{Graph, HUB_LINKS, Hop, StoredEdge, search_cost};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, BinaryHeap};

/// A node is listed only if that lifts the bound on the rest by this much.
const WORTH_LISTING: f64 = 0.9;
/// The most steps that can lead into listed nodes.
const MOST_LISTED: usize = 128;
/// The most cells that can be on roads when the bounds are made.
const MOST_PAVED: usize = 256;
/// A cell that costs less than this share of the usual is listed if it can be, or it would make all roads count as free.
const NEARLY_FREE: f64 = 0.2;
// So no hub is ever listed.
const _: () = assert!(MOST_LISTED <= HUB_LINKS);

/// A step into a node by a stored link.
#[derive(Clone, Copy)]
struct Arrival {
    link: u32,
    cost: f64,
    straight: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CostBounds {
    /// Of the steps that lead into unlisted nodes, but for those from a cell onto a road.
    minima: TerrainMinima,
    /// Of the steps onto roads.
    paved: TerrainMinima,
    pub(super) roads: Roads,
    /// Nodes with a step into them that the metric does not bound.
    pub(super) listed: Vec<u32>,
    /// Nodes with a link to another floor.
    pub(super) landings: BTreeSet<u32>,
    /// The metric in which every unit of distance costs 1.
    unit: Metric,
    /// The metric under the map's own costs.
    own: Metric,
    /// The least costs of a side step and of a diagonal under the map's own costs, off the roads and on them.
    least: [[f64; 2]; 2],
    /// Queue buckets to a unit of cost.
    pub scale: f64,
    /// No route has more distance, or pays more of the map's offsets.
    totals: [f64; 2],
    /// Nodes and stored steps looked at since the whole map was. Edits only ever lower the bounds, so they are redone now and then.
    noted: usize,
}

impl CostBounds {
    pub fn new(graph: &Graph) -> Self {
        let unit = Metric::new(graph, 1.0, search_cost(graph.slant(), 1.0, 0.0));
        let mut bounds = Self {
            minima: TerrainMinima::new(graph),
            paved: TerrainMinima::new(graph),
            roads: Roads::default(),
            listed: Vec::new(),
            landings: BTreeSet::new(),
            unit,
            own: unit,
            least: [[0.0; 2]; 2],
            scale: 1.0,
            totals: [0.0; 2],
            noted: 0,
        };
        let mut cheapest = bounds.absorb_all_but_cheapest(graph);
        bounds.find_roads(graph, &mut cheapest);
        bounds.listed = Self::worth_listing(graph, &cheapest);
        for (_, node) in cheapest {
            if bounds.listed.binary_search(&node).is_err() {
                bounds.absorb(graph, node, Self::arrivals(unit, graph, node));
            }
        }
        // A step raises a key by at most twice its cost. The ring spans that for nearly all, but not for a few huge offsets.
        let costs = graph.sample_costs(|hop| graph.base_cost(hop.link, hop.node));
        let dear = costs[costs.len() * 31 / 32].min(16.0 * costs[costs.len() / 2]);
        bounds.scale = (WINDOW as f64 / (2.5 * dear)).min(1e100);
        bounds.update_metric(graph);
        bounds
    }

    /// How many steps may lead into listed nodes. Each query pays for them, so a small map lists few.
    fn allowance(graph: &Graph) -> usize {
        (graph.step_bound().isqrt() / 2).min(MOST_LISTED)
    }

    fn degree(graph: &Graph, node: u32) -> usize {
        // What is cheap about a cell with links is mostly those, and its other steps are only glanced at.
        match graph.half_edges(node).len() {
            0 if graph.is_cell(node) => 8,
            links => links + 2 * usize::from(graph.is_cell(node)),
        }
    }

    /// Takes in every node but those with the cheapest steps into them, which it returns in order with their rates' bits.
    fn absorb_all_but_cheapest(&mut self, graph: &Graph) -> Vec<(u64, u32)> {
        let mut cheapest = BinaryHeap::new();
        let mut arrivals = Vec::new();
        for node in 0..graph.bound() as u32 {
            self.count(graph, node);
            arrivals.clear();
            Self::arrivals(self.unit, graph, node).for_each(|arrival| arrivals.push(arrival));
            let entry = (Self::rate_into(graph, node, arrivals.iter().copied()).to_bits(), node);
            if cheapest.len() <= MOST_PAVED {
                cheapest.push(entry);
            } else if let Some(mut dearest) = cheapest.peek_mut().filter(|dearest| entry < **dearest) {
                let (_, ousted) = std::mem::replace(&mut *dearest, entry);
                self.absorb(graph, ousted, Self::arrivals(self.unit, graph, ousted));
            } else {
                self.absorb(graph, node, arrivals.iter().copied());
            }
        }
        cheapest.into_sorted_vec()
    }

    /// Takes the cells of roads out of the `cheapest` nodes, if they all fit in boxes.
    fn find_roads(&mut self, graph: &Graph, cheapest: &mut Vec<(u64, u32)>) {
        let Some(usual) = cheapest.get(MOST_PAVED).map(|&(rate, _)| f64::from_bits(rate)) else { return };
        let is_paved = |&(rate, node): &(u64, u32)| Self::is_paved(graph, node, f64::from_bits(rate), usual);
        let mut roads = Roads::default();
        if cheapest.iter().filter(|it| is_paved(it)).all(|&(_, node)| roads.add(graph, node)) {
            self.roads = roads;
            cheapest.extract_if(.., |it| is_paved(it)).for_each(|(_, node)| self.pave(graph, node));
        }
    }

    fn is_paved(graph: &Graph, node: u32, rate: f64, usual: f64) -> bool {
        (NEARLY_FREE * usual..WORTH_LISTING * usual).contains(&rate)
            && graph.is_cell(node)
            && graph.half_edges(node).is_empty()
    }

    fn pave(&mut self, graph: &Graph, cell: u32) {
        Self::absorb_cell(&mut self.paved, graph, cell);
    }

    fn worth_listing(graph: &Graph, cheapest: &[(u64, u32)]) -> Vec<u32> {
        let mut steps = 0;
        let mut beyond = cheapest.iter().skip_while(|&&(_, node)| {
            steps += Self::degree(graph, node);
            steps <= Self::allowance(graph)
        });
        let reachable = beyond.next().map(|&(rate, _)| f64::from_bits(rate)).filter(|rate| rate.is_finite());
        let worthwhile = |&&(rate, _): &&(u64, u32)| f64::from_bits(rate) < WORTH_LISTING * reachable.unwrap_or(0.0);
        let mut listed: Vec<u32> = cheapest.iter().take_while(worthwhile).map(|&(_, node)| node).collect();
        listed.sort_unstable();
        listed
    }

    /// The stored steps into a node that cover some ground.
    fn arrivals(unit: Metric, graph: &Graph, node: u32) -> impl Iterator<Item = Arrival> + '_ {
        graph.half_edges(node).iter().filter_map(move |&hop| Self::arrival(unit, graph, node, hop))
    }

    /// The step into a node from the far end of one of its hops, if there is one that covers some ground.
    #[inline]
    fn arrival(unit: Metric, graph: &Graph, node: u32, hop: Hop) -> Option<Arrival> {
        let straight = unit.between(graph.spot(node), graph.spot(hop.node));
        let arrival = || Arrival { link: hop.link, cost: graph.base_cost(hop.link, node), straight };
        (graph.leads(hop.link, node) && straight > 0.0).then(arrival)
    }

    /// The edges across which a step leads into a node, whether or not the cell beyond is a wall.
    fn edges_into(graph: &Graph, node: u32) -> impl Iterator<Item = &StoredEdge> {
        let edges = graph.board.edges_around(node, graph.board.moves(node));
        (0..if edges.is_empty() { 0 } else { 8 })
            .filter_map(move |d| edges.get(d))
            .filter(move |it| it.leads_into(node))
    }

    /// The least base cost, per unit of straight line, of a step into the node.
    fn rate_into(graph: &Graph, node: u32, arrivals: impl Iterator<Item = Arrival>) -> f64 {
        let implied = if graph.is_cell(node) && !graph.is_wall(node) {
            let open = graph.base_cell_cost(node, 1).min(graph.base_cell_cost(node, 0) / graph.slant());
            Self::edges_into(graph, node).fold(open, |rate, edge| rate.min(graph.crossing_cost(Some(edge), node, 1)))
        } else {
            f64::INFINITY
        };
        arrivals.fold(implied, |rate, arrival| rate.min(arrival.cost / arrival.straight))
    }

    /// Lowers the minima until they bound every step into the node.
    fn absorb(&mut self, graph: &Graph, node: u32, arrivals: impl Iterator<Item = Arrival>) {
        let kind = graph.kind(node);
        if node < graph.cells && !kind.wall {
            Self::absorb_cell(&mut self.minima, graph, node);
        }
        for Arrival { link, cost, straight } in arrivals {
            let [rate, stretch, relief] = [cost, graph.distance(link), kind.offset.0].map(|whole| whole / straight);
            self.minima.lower(graph.terrain(link, node), Minima { rate, stretch, relief, ..Minima::EMPTY });
        }
    }

    /// The same for the steps from other cells into one that is open.
    fn absorb_cell(minima: &mut TerrainMinima, graph: &Graph, cell: u32) {
        let kind = graph.kind(cell);
        minima.lower(kind.terrain, Minima { offset: kind.offset.0, ..Minima::EMPTY });
        for edge in Self::edges_into(graph, cell) {
            let crossing = kind.offset.0 + edge.kind.offset;
            minima.lower(edge.terrain_into(kind), Minima { crossing, ..Minima::EMPTY });
        }
    }

    /// Takes in the step by one hop of a hub, whose other steps are as they were.
    fn absorb_into_hub(&mut self, graph: &Graph, hub: u32, hop: Hop) {
        self.absorb(graph, hub, Self::arrival(self.unit, graph, hub, hop).into_iter());
        self.totals[0] += graph.distance(hop.link);
        if graph.floor(hub) != graph.floor(hop.node) {
            self.landings.insert(hub);
        }
    }

    fn count(&mut self, graph: &Graph, node: u32) {
        let implied = if node < graph.cells { 2.0 } else { 0.0 };
        self.totals[0] += graph.half_edges(node).iter().fold(implied, |most, hop| graph.distance(hop.link).max(most));
        let crossing = Self::edges_into(graph, node).fold(0.0, |most, edge| edge.kind.offset.max(most));
        self.totals[1] += graph.kind(node).offset.0.max(0.0) + crossing;
        if graph.board.layout.floors > 1 {
            let is_landing = graph.half_edges(node).iter().any(|hop| graph.floor(hop.node) != graph.floor(node));
            _ = if is_landing { self.landings.insert(node) } else { self.landings.remove(&node) };
        }
    }

    fn update_metric(&mut self, graph: &Graph) {
        self.least = [&mut self.minima, &mut self.paved].map(|minima| minima.recompute(graph));
        self.own = Metric::new(graph, self.least[0][0], self.least[0][1]);
    }

    /// Keeps the bounds true after the steps at these nodes have changed. They are in order.
    pub fn update(&mut self, graph: &Graph, touched: &[u32]) {
        self.minima.add_terrains(graph);
        self.paved.add_terrains(graph);
        let mut nodes = smallvec::SmallVec::<u32, 16>::from(touched);
        for &node in touched {
            for &Hop { node: other, link } in graph.half_edges(node) {
                if !graph.is_hub(other) {
                    nodes.push(other);
                } else if touched.binary_search(&other).is_err() {
                    self.absorb_into_hub(graph, other, Hop { node, link });
                }
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        self.noted += nodes.iter().map(|&node| 1 + graph.half_edges(node).len()).sum::<usize>();
        let usual = self.least[0][0];
        for node in nodes {
            self.count(graph, node);
            self.listed.retain(|&other| other != node);
            let room = || {
                self.listed.iter().chain([&node]).map(|&n| Self::degree(graph, n)).sum::<usize>()
                    <= Self::allowance(graph)
            };
            let rate = Self::rate_into(graph, node, Self::arrivals(self.unit, graph, node));
            if Self::is_paved(graph, node, rate, usual) && self.roads.add(graph, node) {
                self.pave(graph, node);
            } else if rate < WORTH_LISTING * usual && room() {
                self.listed.push(node);
            } else {
                self.absorb(graph, node, Self::arrivals(self.unit, graph, node));
            }
        }
        self.update_metric(graph);
        if self.noted > graph.bound() / 2 + graph.links.len() {
            *self = Self::new(graph);
        }
    }

    /// The metric that bounds every step into a node that is not listed, favoured by the rules or on a road.
    #[inline]
    pub(super) fn metric(&self, model: &CostModel) -> Metric {
        if !model.class.is_repriced {
            return self.own;
        }
        let share = model.closure.map_or(1.0, |closure| closure.floor);
        let [side, slant] = self.minima.least(model);
        Metric::new(model.graph, side * share, slant * share)
    }

    /// The share of the metric that a step onto a road may save, from 0 to 1.
    pub(super) fn road_saving(&self, model: &CostModel) -> f64 {
        let [usual, paved] =
            if model.class.is_repriced { [&self.minima, &self.paved].map(|it| it.least(model)) } else { self.least };
        // With no metric there is nothing to save, and `max` passes over what is no number.
        (1.0 - paved[0] / usual[0]).max(1.0 - paved[1] / usual[1]).max(0.0)
    }

    /// The distance between two nodes if nothing is in the way: in cells on a board.
    pub fn straight(&self, graph: &Graph, from: u32, to: u32) -> f64 {
        self.unit.between(graph.spot(from), graph.spot(to))
    }

    /// A power of two above the cost of any route, so that paying it once less beats any saving.
    pub fn penalty(&self, model: &CostModel) -> f64 {
        let dearest = self.minima.dearest(model);
        let marked = model.rules.marks.iter().map(|(_, mark)| mark.offset).fold(0.0, f64::max)
            * model.rules.marks.iter().len() as f64;
        let mut most = self.totals[0] * dearest + self.totals[1] + marked;
        // A large traveller can pay a cell's offset once for each cell that it covers.
        most *= model.clearance.map_or(1.0, |clearance| f64::from(3 * clearance.size * clearance.size));
        if model.class.counts_steps {
            most = model.graph.bound() as f64;
        } else if model.closure.is_some() {
            // What a closure charges is not known, so leave it room.
            most *= 1024.0;
        }
        f64::from_bits(((most.max(1e-100).to_bits() >> 52) + 2) << 52)
    }
}
