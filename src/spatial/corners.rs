//! The nodes at which a route turns.

use super::smooth::{Drift, SAME};
use crate::error::{Error, Result};
use crate::geometry::{dot, minus};
use crate::graph::{Board, Graph, Hop, LinkId, NodeId};

/// The heading of a step; `None` for a jump or a link with bends.
fn step_vector(graph: &Graph, from: u32, hop: Hop, [start, end]: [Drift; 2]) -> Option<[f64; 3]> {
    let layout = &graph.board.layout;
    match graph.stored(hop.link) {
        Some(link) if link.jump || !link.details().via.is_empty() => None,
        None => {
            let step = layout.step(from, Board::bearing(hop.link, from));
            let ground = graph.axes.flip(layout.stretch([0, 1].map(|i| step[i] + end[i] - start[i])));
            Some(graph.axes.raise(ground, 0.0).coordinates())
        }
        Some(_) => Some(minus(graph.pos(hop.node).coordinates(), graph.pos(from).coordinates())),
    }
}

fn is_straight(a: [f64; 3], b: [f64; 3]) -> bool {
    let along = dot(a, b);
    along > 0.0 && [(0, 1), (1, 2), (2, 0)].iter().all(|&(i, j)| (a[i] * b[j] - a[j] * b[i]).abs() <= along * SAME)
}

/// The corners of a route that passes its nodes at these drifts, or with none at their centres.
pub(crate) fn corners(
    graph: &Graph,
    start: NodeId,
    steps: impl Iterator<Item = (LinkId, NodeId)>,
    drifts: &[Drift],
) -> Result<Vec<NodeId>> {
    let mut from = start;
    let mut corners = Vec::new();
    let mut last = None;
    let drift = |node: usize| node.checked_sub(1).and_then(|hop| drifts.get(hop)).copied().unwrap_or_default();
    graph.index(start)?;
    for (at, (link, to)) in steps.enumerate() {
        let hop = Hop { node: graph.index(to)?, link: graph.link_at(link) };
        graph.ends(link)?;
        if !graph.joins(link, from, to) {
            return Err(Error::Stale);
        }
        let heading = step_vector(graph, graph.at(from), hop, [drift(at), drift(at + 1)]);
        if !last.zip(heading).is_some_and(|(a, b)| is_straight(a, b)) && drift(at) == [0.0; 2] {
            corners.push(from);
        }
        from = to;
        last = heading;
    }
    corners.push(from);
    Ok(corners)
}
