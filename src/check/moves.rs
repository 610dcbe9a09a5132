//! The moves of a play that a warning shows.

use super::wording::listed;
use crate::cost::Route;
use crate::error::quote;
use crate::graph::{Graph, LinkId, NodeId};
use crate::travel::Toll;

/// One thing that the player does, in a [`Warning`](crate::Warning)'s play. Each starts where the last one ended.
///
/// ```
/// use downhill::{Map, Move};
/// let map = Map::load("tests/cases/finishing/wrong_door.ron")?;
/// let Some(Move::Pay(toll)) = map.check()[0].moves.last().cloned() else { panic!() };
/// assert_eq!(toll.to, map.id("closet")?);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Move {
    /// Walks a route that has no toll.
    Walk(Route),
    /// Pays a toll, and takes its step.
    Pay(Toll),
    /// Clears the stage that it stands on.
    #[non_exhaustive]
    Clear {
        /// The stage.
        node: NodeId,
        /// The flags that this sets.
        flags: Vec<String>,
        /// What it adds to each count that the map asks for. A stage with no flags may be cleared many times for them.
        counts: Vec<(String, u32)>,
    },
    /// Leaves an uncleared stage the way that it came, which is free, and may be against a one-way link.
    #[non_exhaustive]
    Retreat {
        /// The link that it came by.
        link: LinkId,
        /// The node that it came from.
        to: NodeId,
    },
}

/// No route's cost is NaN.
impl Eq for Move {}

impl Move {
    pub(super) fn describe(&self, graph: &Graph) -> String {
        let name = |node: NodeId| quote(&graph.name(graph.at(node)));
        let amounts = |counts: &[(String, u32)]| -> Vec<String> {
            counts.iter().map(|(count, number)| format!("{number} {}", quote(count))).collect()
        };
        match self {
            Self::Walk(route) => match (route.links(), route.nodes()) {
                ([.., link], [.., from, to]) if graph.is_one_way(graph.link_at(*link)) => {
                    format!("go one way from {} to {}", name(*from), name(*to))
                }
                _ => format!("go to {}", name(route.goal())),
            },
            Self::Pay(toll) => format!("pay {} to enter {}", amounts(&toll.counts).join(" and "), name(toll.to)),
            Self::Clear { node, flags, counts } => {
                let mut gains = amounts(counts);
                gains.splice(..0, (!flags.is_empty()).then(|| listed(flags.iter(), "and")));
                format!("clear {}, for {}", name(*node), gains.join(" and "))
            }
            Self::Retreat { to, .. } => format!("go back to {}", name(*to)),
        }
    }
}
