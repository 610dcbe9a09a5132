//! petgraph both ways: its algorithms run on a [`Map`] or a [`Query`], and its graphs become maps.

use super::{Map, MapBuilder, NO_RULES, Query};
use crate::model::{Flow, Hop, Link, LinkId, Node, NodeId, Pricing, Step};
use petgraph::visit::{
    Data, EdgeRef, GraphBase, GraphProp, GraphRef, IntoEdgeReferences, IntoEdges, IntoEdgesDirected, IntoNeighbors,
    IntoNeighborsDirected, IntoNodeIdentifiers, IntoNodeReferences, NodeCount, NodeIndexable, NodeRef, Visitable,
};
use petgraph::{Directed, Direction};
use std::collections::HashSet;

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
type Edge = fn(&Pricing, u32, u32, u32) -> Option<Step>;

const GATES_OPEN: Edge = |pricing, from, to, link| {
    let exists = pricing.graph.base_cost(link, to).is_finite();
    exists.then(|| pricing.describe(from, to, link, pricing.graph.cost(link, to)))
};

const WALKABLE: Edge = |pricing, from, to, link| pricing.pass(from).and_then(|_| pricing.step(from, to, link)).ok();

fn edges(query: Query<'_>, edge: Edge, node: NodeId, direction: Direction) -> impl Iterator<Item = Step> {
    let (graph, flow) = (&query.map.graph, if direction == Direction::Outgoing { Flow::Out } else { Flow::In });
    query.pricing().ok().zip(graph.index(node).ok()).into_iter().flat_map(move |(pricing, node)| {
        graph.hops(node).filter_map(move |Hop { node: other, link }| {
            let (from, to) = flow.ends(node, other);
            edge(&pricing, from, to, link)
        })
    })
}

fn nodes(map: &Map) -> impl Iterator<Item = NodeId> {
    map.nodes().map(super::NodeRef::id)
}

/// The two views differ only in how they come by a query and in which steps are edges.
macro_rules! view {
    ($(#[$doc:meta])* $graph:ty, $reference:ty, |$this:ident| $query:expr, $edge:expr) => {
        $(#[$doc])*
        impl GraphBase for $graph {
            type NodeId = NodeId;
            type EdgeId = (LinkId, NodeId);
        }

        impl Data for $graph {
            type NodeWeight = ();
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
                $query.map.node_bound()
            }

            fn to_index(&self, node: NodeId) -> usize {
                node.index()
            }

            /// Where no node has the index, the id is one that the map refuses.
            fn from_index(&$this, index: usize) -> NodeId {
                $query.map.graph.id(u32::try_from(index).unwrap_or(u32::MAX))
            }
        }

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
                Box::new(nodes($query.map))
            }
        }

        impl<'a> IntoNodeReferences for $reference {
            type NodeRef = (NodeId, ());
            type NodeReferences = Items<'a, (NodeId, ())>;

            fn node_references($this) -> Self::NodeReferences {
                Box::new(nodes($query.map).map(|node| (node, ())))
            }
        }

        impl<'a> IntoEdgeReferences for $reference {
            type EdgeRef = Step;
            type EdgeReferences = Items<'a, Step>;

            fn edge_references($this) -> Self::EdgeReferences {
                Box::new(nodes($query.map).flat_map(move |node| edges($query, $edge, node, Direction::Outgoing)))
            }
        }

        impl<'a> IntoEdges for $reference {
            type Edges = Items<'a, Step>;

            fn edges(self, node: NodeId) -> Self::Edges {
                self.edges_directed(node, Direction::Outgoing)
            }
        }

        impl<'a> IntoEdgesDirected for $reference {
            type EdgesDirected = Items<'a, Step>;

            fn edges_directed($this, node: NodeId, direction: Direction) -> Self::EdgesDirected {
                Box::new(edges($query, $edge, node, direction))
            }
        }

        impl<'a> IntoNeighbors for $reference {
            type Neighbors = Items<'a, NodeId>;

            fn neighbors(self, node: NodeId) -> Self::Neighbors {
                self.neighbors_directed(node, Direction::Outgoing)
            }
        }

        impl<'a> IntoNeighborsDirected for $reference {
            type NeighborsDirected = Items<'a, NodeId>;

            fn neighbors_directed($this, node: NodeId, direction: Direction) -> Self::NeighborsDirected {
                let far_end = move |step: Step| if step.from == node { step.to } else { step.from };
                Box::new(edges($query, $edge, node, direction).map(far_end))
            }
        }
    };
}

view! {
    /// `&Map` is a directed petgraph graph of the whole world, **with every gate open and every stage cleared**.
    ///
    /// Its nodes are [`Map::nodes`], and a wall is one with no edges. Its edges are [`Step`]s at the
    /// map's own costs: two for a link, one if it is one-way, and none into blocked terrain. For what
    /// one traveller can walk, use a [`Query`] in its place.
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
    ///
    /// ```
    /// # use downhill::{Link, Map, Node, Rules};
    /// # let map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (3, 4))]).link(Link::new("a", "b")).build()?;
    /// # let (start, goal, rules) = (map.id("a")?, map.id("b")?, Rules::new());
    /// let query = map.query(&rules);
    /// let (cost, path) = petgraph::algo::astar(query, start, |node| node == goal, |step| step.cost, |_| 0.0).unwrap();
    /// assert_eq!(query.route_through(path)?.cost(), cost);
    /// # Ok::<(), downhill::Error>(())
    /// ```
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
