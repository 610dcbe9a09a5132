//! A field as a flow field: a heading at any point, blended from the next steps of the cells around it.

use super::field::GoalField;
use crate::cost::CostModel;
use crate::error::Result;
use crate::geometry::{Pos, Xy, dot, minus, plus, unit};
use crate::graph::{Board, Hop, NodeId};

/// The unit vector on the ground that a field gives at a position on or near a node; `None` on a goal.
pub(crate) fn flow_at(field: &GoalField, mut model: CostModel, node: NodeId, pos: Pos) -> Result<Option<Pos>> {
    let graph = model.graph;
    let node = field.read(&mut model, node)?;
    let Some(hop) = field.next_hop(&model, node)? else { return Ok(None) };
    let layout = &graph.board.layout;
    let target = match graph.stored(hop.link) {
        None => layout.pos_at(plus(layout.spot_at(pos), blend(field, &model, node, pos)?)),
        // Pipes and stairs are taken from the node itself.
        Some(link) => graph.pos(if link.jump || graph.is_cell(node) { node } else { hop.node }),
    };
    let ground = unit(minus(graph.axes.ground(target), graph.axes.ground(pos))).unwrap_or_default();
    Ok(Some(graph.axes.raise(ground, 0.0)))
}

/// The heading at a point in a cell that is no goal, as a difference of spots.
///
/// Each cell within a step of the point proposes the way to the centre of its own next cell, and counts for more the
/// nearer it is. Aiming at centres keeps the heading off walls.
fn blend(field: &GoalField, model: &CostModel, cell: u32, pos: Pos) -> Result<Xy> {
    let board = &model.graph.board;
    let layout = &board.layout;
    let here = minus(layout.spot_at(pos), layout.shape.spot(layout.cell_at(pos)));
    let offset = |from: u32, hop: Hop| layout.step(from, Board::bearing(hop.link, from));
    let proposal = |node: u32, centre: Xy| -> Result<Xy> {
        let onward = field.next_hop(model, node)?.filter(|hop| Board::is_implied(hop.link));
        let target = onward.map_or(centre, |hop| plus(centre, offset(node, hop)));
        Ok(unit(minus(target, here)).unwrap_or_default())
    };
    let own = proposal(cell, [0.0; 2])?;
    let nearness = |centre: Xy| (1.0 - layout.shape.cells_apart(minus(centre, here))).max(0.0);
    let mut sum = own.map(|part| part * nearness([0.0; 2]));
    for hop in board.hops(cell) {
        let centre = offset(cell, hop);
        // Only a cell on the same stream counts: beyond a ridge or a hazard, another is no guide.
        let is_near = nearness(centre) > 0.0 && field.has_value(hop.node);
        let leads_to =
            |from: u32, to: u32| field.next_hop(model, from).map(|hop| hop.is_some_and(|hop| hop.node == to));
        if is_near && (leads_to(cell, hop.node)? || leads_to(hop.node, cell)?) {
            sum = plus(sum, proposal(hop.node, centre)?.map(|part| part * nearness(centre)));
        }
    }
    Ok(if dot(sum, own) > 0.0 { sum } else { own })
}
