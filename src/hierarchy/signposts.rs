//! For a small graph, which regions would not speed up: the first step from every node towards every other.

use crate::model::{Graph, Hop, NONE, Pricing};
use crate::search::{Basin, Frontier, Lookup};
use std::sync::OnceLock;

/// For each goal, the step to take on each node with every gate open. It leads to `NONE` if there is no way.
#[derive(Clone, Debug)]
pub(crate) struct Signposts {
    /// An edit empties them, and each is written again when it is next asked for.
    towards: Vec<OnceLock<Box<[Hop]>>>,
    /// The frontier's scale.
    scale: f64,
}

impl Signposts {
    pub(super) fn blank(graph: &Graph, scale: f64) -> Self {
        Self { towards: vec![OnceLock::new(); graph.bound()], scale }
    }

    pub(super) fn new(graph: &Graph, scale: f64) -> Self {
        let (mut signposts, mut frontier) = (Self::blank(graph, scale), Box::<Frontier>::default());
        for goal in graph.nodes() {
            signposts.towards[goal as usize] = signposts.write(graph, goal, &mut frontier).into();
        }
        signposts
    }

    #[cold]
    fn write(&self, graph: &Graph, goal: u32, frontier: &mut Frontier) -> Box<[Hop]> {
        let (pricing, mut basin) = (Pricing::ungated(graph), Basin::new(vec![graph.id(goal)]));
        basin.fill(&pricing, frontier, self.scale);
        let step = |node: u32| basin.walk(&pricing, None).step(node, basin.values.get(node));
        (0..graph.bound() as u32)
            .map(|node| step(node).map_or(Hop { node: NONE, link: NONE }, |(hop, _)| hop))
            .collect()
    }

    /// Puts the cheapest way with every gate open in `hops`, if there is one.
    #[inline]
    pub fn way(&self, graph: &Graph, [mut node, goal]: [u32; 2], hops: &mut Vec<Hop>) -> Option<()> {
        let posts = self.towards[goal as usize].get_or_init(|| self.write(graph, goal, &mut Box::default()));
        hops.clear();
        while node != goal {
            let hop = *posts.get(node as usize)?;
            hops.push(hop);
            node = hop.node;
        }
        Some(())
    }

    pub(super) fn bytes(&self) -> usize {
        self.towards.iter().map(|posts| size_of_val(posts) + posts.get().map_or(0, |posts| size_of_val(&**posts))).sum()
    }
}
