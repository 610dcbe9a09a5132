//! Links that do not do what they seem to.

use super::warning::{Concern, Warning};
use crate::error::quote;
use crate::geometry::Point;
use crate::graph::{Board, Graph, StoredLink};

pub(super) fn links_to_walls(graph: &Graph) -> impl Iterator<Item = Warning> {
    graph.stored_links().filter_map(|(_, link)| {
        let wall = [link.from, link.to].into_iter().find(|&end| graph.is_wall(end))?;
        let [from, to, wall] = [link.from, link.to, wall].map(|node| quote(&graph.name(node)));
        let message = format!("the link from {from} to {to} cannot be walked while {wall} is a wall");
        Some(Warning::new(graph, Concern::LinkToWall, &[link.from, link.to], message))
    })
}

pub(super) fn bends_on_ground(graph: &Graph) -> impl Iterator<Item = Warning> {
    let dips = |link: &StoredLink| {
        let has_no_height = link.details().via.iter().any(|bend| matches!(bend, Point::Ground(_)));
        has_no_height && !link.jump && !link.takes_height() && graph.height(link.from) * graph.height(link.to) > 0.0
    };
    graph.stored_links().filter(move |(_, link)| dips(link)).map(|(_, link)| {
        let [from, to] = [link.from, link.to].map(|node| quote(&graph.name(node)));
        let message =
            format!("the link from {from} to {to} goes to height 0 at a bend of two numbers; give it a third");
        Warning::new(graph, Concern::BendOnGround, &[link.from, link.to], message)
    })
}

/// Links beside an open step that are no cheaper than it, or that look like a ledge, a door or a road.
pub(super) fn links_meant_as_edges(graph: &Graph) -> impl Iterator<Item = Warning> {
    graph.stored_links().filter(|(_, link)| !link.jump).filter_map(|(index, link)| {
        let side = graph.board.sides(link.from).find(|side| side.beyond == link.to)?;
        let step = Board::link(side.cell, side.beyond, side.bearing);
        let is_open = graph.board.ends(step).is_some() && graph.base_cost(step, link.to).is_finite();
        let is_like_edge = link.one_way || link.gated || link.terrain != 0;
        let is_idle = graph.base_cost(index, link.to) >= graph.base_cost(step, link.to);
        (is_open && graph.board.edge(step).is_none() && (is_like_edge || is_idle)).then_some(())?;
        let [from, to] = [link.from, link.to].map(|node| quote(&graph.name(node)));
        let message = format!(
            "the link from {from} to {to} is one more way between cells that touch; to change the step itself, list it under `edges`"
        );
        Some(Warning::new(graph, Concern::LinkMeantAsEdge, &[link.from, link.to], message))
    })
}
