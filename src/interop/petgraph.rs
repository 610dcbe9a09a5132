//! petgraph both ways: its algorithms run on a [`Map`] or a [`Query`], and its graphs become maps.
//!
//! In this file an edge is petgraph's: a [`Step`].

use crate::build::{Link, Node};
use crate::cost::{CostModel, NO_RULES, Step};
use crate::graph::{Direction, LinkId, NodeId};
use crate::map::{Map, MapBuilder};
use crate::query::Query;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{
    Data, EdgeRef, GraphBase, GraphProp, GraphRef, IntoEdgeReferences, IntoEdges, IntoEdgesDirected, IntoNeighbors,
    IntoNeighborsDirected, IntoNodeIdentifiers, IntoNodeReferences, NodeCompactIndexable, NodeCount, NodeIndexable,
    NodeRef, Visitable,
};
use petgraph::{Directed, EdgeDirection};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::vec::IntoIter;

type Items<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// A step is an edge, weighted by its cost. Its id is its link and the node that it leaves.
impl EdgeRef for Step {
    type NodeId = NodeId;
    type EdgeId = (LinkId, NodeId);
    type Weight = f64;

    fn source(&self) -> NodeId {
        self.from
    }

    fn target(&self) -> NodeId {
        self.to
    }

    fn weight(&self) -> &f64 {
        &self.cost
    }

    fn id(&self) -> Self::EdgeId {
        (self.link, self.from)
    }
}

/// The edge that a link makes from one node to another, if it makes one.
type EdgeMaker = fn(&CostModel, u32, u32, u32) -> Option<Step>;

const GATES_OPEN: EdgeMaker = |model, from, to, link| {
    let exists = model.graph.base_cost(link, to).is_finite();
    exists.then(|| model.describe(from, to, link, model.graph.cost(link, to)))
};

const WALKABLE: EdgeMaker =
    |model, from, to, link| model.walk_through(from).and_then(|_| model.step(from, to, link)).ok();

/// The edges at a node, last first, as a `Graph` lists them. Algorithms so break ties as they do on the copy.
fn edges(query: Query<'_>, edge: EdgeMaker, node: NodeId, side: EdgeDirection) -> IntoIter<Step> {
    let (Ok(model), Ok(node)) = (query.cost_model(), query.map.graph.index(node)) else { return IntoIter::default() };
    let direction = if side == EdgeDirection::Outgoing { Direction::Forward } else { Direction::Backward };
    let steps = query.map.graph.hops(node).filter_map(|hop| {
        let (from, to) = direction.ends(node, hop.node);
        edge(&model, from, to, hop.link)
    });
    let mut steps: Vec<Step> = steps.collect();
    steps.sort_unstable_by_key(|step| Reverse((step.from, step.to, step.link)));
    steps.into_iter()
}

/// Every node and its name, in order of id. A node's place here is its index for petgraph.
///
/// [`NodeId::index`] will not do: removed nodes leave gaps, and some algorithms size their tables by the node count.
fn numbering(map: &Map) -> &[(NodeId, String)] {
    map.numbering.get_or_init(|| {
        let mut nodes: Vec<_> = map.nodes().map(|node| (node.id(), node.name().into_owned())).collect();
        nodes.sort_unstable_by_key(|&(id, _)| id);
        nodes
    })
}

/// The two views differ only in how they come by a query and in which steps are edges.
macro_rules! view {
    ($(#[$doc:meta])* $graph:ty, $reference:ty, |$this:ident| $query:expr, $edge:expr) => {
        $(#[$doc])*
        impl GraphBase for $graph {
            type NodeId = NodeId;
            type EdgeId = (LinkId, NodeId);
        }

        impl $graph {
            /// Copies this as a petgraph `Graph`, for flows and other algorithms that need more than a view.
            ///
            /// A node's weight is its id, and its index is [`NodeIndexable::to_index`]. The edges are those of
            /// [`IntoEdgeReferences::edge_references`], in order: for a map, with every gate open.
            pub fn to_petgraph<E>(&self, mut weight: impl FnMut(Step) -> E) -> DiGraph<NodeId, E> {
                let mut graph = DiGraph::default();
                for node in self.node_identifiers() {
                    graph.add_node(node);
                }
                for step in self.edge_references() {
                    let [from, to] = [step.from, step.to].map(|end| NodeIndex::new(self.to_index(end)));
                    graph.add_edge(from, to, weight(step));
                }
                graph
            }
        }

        impl Data for $graph {
            type NodeWeight = String;
            type EdgeWeight = f64;
        }

        impl GraphProp for $graph {
            type EdgeType = Directed;
        }

        impl NodeCount for $graph {
            fn node_count(&$this) -> usize {
                $query.map.node_count()
            }
        }

        impl NodeIndexable for $graph {
            fn node_bound(&$this) -> usize {
                $query.map.node_count()
            }

            /// This is [`NodeId::index`], less the gaps that removed nodes have left below it. As with a `Graph`'s
            /// stale `NodeIndex`, an id that [`Map::node`] refuses gives some other node's index.
            fn to_index(&$this, node: NodeId) -> usize {
                let map = $query.map;
                let rank = || numbering(map).partition_point(|&(id, _)| id < node);
                if map.node_count() == map.node_bound() { node.index() } else { rank() }.min(map.node_count() - 1)
            }

            /// Where no node has the index, the id is one that the map refuses.
            fn from_index(&$this, index: usize) -> NodeId {
                numbering($query.map).get(index).map_or($query.map.graph.id(u32::MAX), |&(id, _)| id)
            }
        }

        impl NodeCompactIndexable for $graph {}

        impl Visitable for $graph {
            type Map = HashSet<NodeId>;

            fn visit_map(&self) -> Self::Map {
                HashSet::new()
            }

            fn reset_map(&self, visited: &mut Self::Map) {
                visited.clear();
            }
        }

        impl<'a> IntoNodeIdentifiers for $reference {
            type NodeIdentifiers = Items<'a, NodeId>;

            fn node_identifiers($this) -> Self::NodeIdentifiers {
                Box::new(numbering($query.map).iter().map(|&(id, _)| id))
            }
        }

        impl<'a> IntoNodeReferences for $reference {
            type NodeRef = (NodeId, &'a String);
            type NodeReferences = Items<'a, Self::NodeRef>;

            // `articulation_points` needs the iterator's exact `size_hint`.
            fn node_references($this) -> Self::NodeReferences {
                Box::new(numbering($query.map).iter().map(|(id, name)| (*id, name)))
            }
        }

        impl<'a> IntoEdgeReferences for $reference {
            type EdgeRef = Step;
            type EdgeReferences = Items<'a, Step>;

            fn edge_references(self) -> Self::EdgeReferences {
                Box::new(self.node_identifiers().flat_map(move |node| self.edges(node).rev()))
            }
        }

        impl<'a> IntoEdges for $reference {
            type Edges = IntoIter<Step>;

            fn edges(self, node: NodeId) -> Self::Edges {
                self.edges_directed(node, EdgeDirection::Outgoing)
            }
        }

        impl<'a> IntoEdgesDirected for $reference {
            type EdgesDirected = IntoIter<Step>;

            fn edges_directed($this, node: NodeId, side: EdgeDirection) -> Self::EdgesDirected {
                edges($query, $edge, node, side)
            }
        }

        impl<'a> IntoNeighbors for $reference {
            type Neighbors = Items<'a, NodeId>;

            fn neighbors(self, node: NodeId) -> Self::Neighbors {
                self.neighbors_directed(node, EdgeDirection::Outgoing)
            }
        }

        impl<'a> IntoNeighborsDirected for $reference {
            type NeighborsDirected = Items<'a, NodeId>;

            fn neighbors_directed($this, node: NodeId, side: EdgeDirection) -> Self::NeighborsDirected {
                let far_end = move |step: Step| if step.from == node { step.to } else { step.from };
                Box::new(edges($query, $edge, node, side).map(far_end))
            }
        }
    };
}

view! {
    /// `&Map` is a directed petgraph graph of the whole world, **with every gate open and every stage cleared**.
    ///
    /// Its nodes are [`Map::nodes`], weighted by their names, and a wall is one with no edges. Its edges are
    /// [`Step`]s at the map's own costs: two for a link, one if it is one-way, and none into blocked terrain.
    /// For what one traveller can walk, use a [`Query`] in its place.
    ///
    /// ```
    /// # use downhill::{Link, Map, Node};
    /// # let nodes = [Node::new("a", (0, 0)), Node::new("b", (1, 0)), Node::new("pit", (1, 1))];
    /// # let map = Map::builder().nodes(nodes).links([Link::new("a", "b").needs(["key"]), Link::new("b", "pit").one_way()]).build()?;
    /// let parts = petgraph::algo::kosaraju_scc(&map);
    /// assert_eq!(parts.len(), 2);
    /// assert_eq!(parts[0], [map.id("pit")?]);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    Map, &'a Map, |self| self.query(&NO_RULES), GATES_OPEN
}

view! {
    /// A query is a directed petgraph graph of the [`Step`]s that its traveller can take, at its costs.
    ///
    /// No edge leads along a closed link or into a closed or blocked node. A graph does not know
    /// where a path starts, so **no edge leads out of an uncleared stage** or a
    /// [`StopOnly`](crate::Presence::StopOnly) node, though a route may start on one. Other presences
    /// change nothing. If the query itself is in error, as with rules for another map, it has no edges.
    ///
    /// [`Query::route_through`] turns a path into a [`Route`](crate::Route).
    Query<'_>, Query<'a>, |self| self, WALKABLE
}

impl GraphRef for Query<'_> {}

impl MapBuilder {
    /// Adds the nodes and edges of any petgraph graph.
    ///
    /// `node` describes each node. `link` is handed a link between each edge's ends, one-way if the
    /// graph is directed, and returns it with whatever the edge adds. An edge from a node to itself
    /// is left out, since no route could use it.
    ///
    /// ```
    /// use downhill::{Map, Node};
    /// let mut towns = petgraph::Graph::new_undirected();
    /// let (port, fort) = (towns.add_node(("port", [0, 0])), towns.add_node(("fort", [3, 4])));
    /// towns.add_edge(port, fort, 8.0);
    /// let map = Map::builder()
    ///     .petgraph(&towns, |(_, &(name, pos))| Node::new(name, pos), |edge, link| link.distance(*edge.weight()))
    ///     .build()?;
    /// assert_eq!(map.route(map.id("fort")?, map.id("port")?)?.cost(), 8.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn petgraph<G>(
        self,
        graph: G,
        mut node: impl FnMut(G::NodeRef) -> Node,
        mut link: impl FnMut(G::EdgeRef, Link) -> Link,
    ) -> Self
    where
        G: IntoNodeReferences + IntoEdgeReferences + NodeIndexable + GraphProp,
    {
        let mut names = vec![smol_str::SmolStr::default(); graph.node_bound()];
        let builder = self.nodes(graph.node_references().map(|theirs| {
            let ours = node(theirs);
            names[graph.to_index(theirs.id())] = ours.id.clone().unwrap_or_default();
            ours
        }));
        builder.links(graph.edge_references().filter(|edge| edge.source() != edge.target()).map(|edge| {
            let plain = Link::new(&names[graph.to_index(edge.source())], &names[graph.to_index(edge.target())]);
            link(edge, if graph.is_directed() { plain.one_way() } else { plain })
        }))
    }
}
