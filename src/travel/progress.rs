//! What a traveller can reach, and what a change has added to that.

use super::walker::Walker;
use crate::cost::CostModel;
use crate::error::Result;
use crate::graph::{Hop, LinkId, NodeId};
use crate::hash::{HashMap, HashSet};
use crate::plan::affordable_ways;
use crate::query::Query;
use std::ops::Range;

/// The nodes and links that a traveller could reach at one moment: the part of a world to show. It borrows nothing.
///
/// ```
/// use downhill::{Link, Map, Node, Rules};
/// let crypt = Node::new("crypt", (4, 0)).blocks_until(["won"]);
/// let map = Map::builder()
///     .nodes([Node::new("gate", (0, 0)), crypt, Node::new("vault", (8, 0))])
///     .links([Link::new("gate", "crypt"), Link::new("crypt", "vault")])
///     .build()?;
/// let (mut rules, gate, vault) = (Rules::new(), map.id("gate")?, map.id("vault")?);
/// let before = map.query(&rules).progress(gate)?;
/// assert!(!before.contains(vault));
/// rules.set_flag("won");
/// let opened = map.query(&rules).progress(gate)?.since(&before);
/// assert!(opened.iter().map(|path| path.to).eq([vault]));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// Outwards from the start, each with the steps that lead out of it.
    nodes: Vec<(NodeId, Range<usize>)>,
    /// How many of the nodes are starts. A walker between nodes has two.
    starts: usize,
    places: HashMap<NodeId, usize>,
    /// A link, and the place in `nodes` of the node that it enters.
    steps: Vec<(LinkId, usize)>,
    links: HashSet<LinkId>,
}

/// A link that has come within reach, from [`Progress::since`].
///
/// [`Map::point_along`](crate::Map::point_along) gives the points that draw it in from `from`.
///
/// ```
/// # use downhill::{Map, Rules};
/// # let (map, mut rules) = (Map::load("data/graveyard.ron")?, Rules::new());
/// let before = map.query(&rules).known(map.id("gate")?)?;
/// rules.set_flag("lodge-cleared");
/// let path = map.query(&rules).known(map.id("gate")?)?.since(&before)[0];
/// assert_eq!((path.from, path.to, path.wave), (map.id("lodge")?, map.id("lane")?, 0));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opened {
    /// The link.
    pub link: LinkId,
    /// The end that is reached first.
    pub from: NodeId,
    /// The other end.
    pub to: NodeId,
    /// How many opened links lie between it and what was in reach before. Links of one wave can appear together.
    pub wave: usize,
    /// Whether it is the first link to reach `to`, which was out of reach before.
    pub reveals: bool,
}

impl Query<'_> {
    /// All that can be reached from a node, such as a world's entrance. It takes time and memory in proportion to that.
    ///
    /// As in any query the start is not tested, so for a walker on an uncleared stage ask [`Walker::progress`].
    pub fn progress(self, from: NodeId) -> Result<Progress> {
        let model = self.cost_model()?;
        let mut progress = Progress::default();
        if !model.graph.is_wall(model.graph.index(from)?) {
            progress.place(from);
            progress.flood(self, &model, &[from])?;
        }
        Ok(progress)
    }

    /// The same with nobody in the way, so that a roaming enemy does not hide the map behind it.
    pub fn known(self, from: NodeId) -> Result<Progress> {
        let mut alone = self.rules.clone();
        alone.clear_presences();
        let mut query = self;
        query.rules = &alone;
        query.progress(from)
    }
}

impl Walker {
    /// All that it can reach from where it is, as for [`Query::progress`].
    pub fn progress(&self, query: Query) -> Result<Progress> {
        let order = self.order(query)?;
        let mut progress = Progress::default();
        let mut free = Vec::new();
        for way in order.footing.ways(&order.model) {
            progress.place(way.footing.target());
            progress.links.extend(way.footing.leg.map(|leg| leg.link));
            free.extend(way.onward.then_some(way.footing.target()));
        }
        progress.flood(query, &order.model, &free)?;
        Ok(progress)
    }
}

impl Progress {
    fn place(&mut self, node: NodeId) -> usize {
        *self.places.entry(node).or_insert_with(|| {
            self.nodes.push((node, 0..0));
            self.nodes.len() - 1
        })
    }

    /// Spreads from the nodes placed so far. Those that are `free` can be left even if they cannot be walked through.
    fn flood(&mut self, query: Query, model: &CostModel, free: &[NodeId]) -> Result<()> {
        let graph = model.graph;
        let mut next = 0;
        self.starts = self.nodes.len();
        let sources: Vec<u32> = free.iter().map(|&node| graph.at(node)).collect();
        let ways = affordable_ways(&query.map.indexes, model, &sources)?;
        let is_open = |from: u32, hop: Hop| {
            model.cost(from, hop.node, hop.link).is_ok()
                && ways.as_ref().is_none_or(|ways| ways.can_pay(model, from, hop))
        };
        while let Some(&(node, _)) = self.nodes.get(next) {
            let (first, from) = (self.steps.len(), graph.at(node));
            if free.contains(&node) || model.walk_through(from).is_ok() {
                for hop in graph.hops(from).filter(|&hop| is_open(from, hop)) {
                    let step = (graph.link_id(hop.link), self.place(graph.id(hop.node)));
                    self.links.insert(step.0);
                    self.steps.push(step);
                }
            }
            self.nodes[next].1 = first..self.steps.len();
            next += 1;
        }
        Ok(())
    }

    /// Whether the node could be reached.
    #[must_use]
    pub fn contains(&self, node: NodeId) -> bool {
        self.places.contains_key(&node)
    }

    /// Whether the link could be reached and walked, one way or the other.
    #[must_use]
    pub fn contains_link(&self, link: LinkId) -> bool {
        self.links.contains(&link)
    }

    /// The nodes that could be reached, fewest links away first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + Clone {
        self.nodes.iter().map(|(node, _)| *node)
    }

    /// The links that this has and an earlier one lacked, in outward order. The other way round, it gives what has closed.
    #[must_use]
    pub fn since(&self, before: &Self) -> Vec<Opened> {
        let all = 0..self.nodes.len();
        let mut reached: Vec<_> = all.clone().map(|at| at < self.starts || before.contains(self.nodes[at].0)).collect();
        let mut waiting: Vec<_> = all.filter(|&at| reached[at]).map(|at| (at, 0)).collect();
        let mut opened = Vec::new();
        let mut told = HashSet::default();
        let mut next = 0;
        while let Some(&(at, wave)) = waiting.get(next) {
            for &(link, to) in &self.steps[self.nodes[at].1.clone()] {
                let reveals = !std::mem::replace(&mut reached[to], true);
                if reveals {
                    waiting.push((to, wave + 1));
                }
                if !before.contains_link(link) && told.insert(link) {
                    opened.push(Opened { link, from: self.nodes[at].0, to: self.nodes[to].0, wave, reveals });
                }
            }
            next += 1;
        }
        opened
    }
}
