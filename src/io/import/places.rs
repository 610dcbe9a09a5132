//! The objects on a board that name cells, and the lines that link them.

use super::draft::{Draft, LinkLine, Pile};
use super::layers::Role;
use super::painter::cell_name;
use super::properties::{CELL, LINK, Traits};
use super::scene::{Content, Item};
use super::shapes::short;
use super::words;
use crate::build::Location;
use crate::error::{Error, Result};
use crate::geometry::{Layout, Xy, minus};
use crate::hash::HashMap;

/// Objects on layers of nodes name the cells under them. So do the start, a goal, and what gives something.
pub(super) fn name_cells(draft: &mut Draft, layout: &Layout) -> Result<()> {
    let context = draft.context;
    let mut piles: Vec<Pile> = Vec::new();
    let mut pile_at = HashMap::default();
    let mut strays = Vec::new();
    for item in context.scene.items().filter(|item| item.form.is_body()) {
        let is_listed = context.layers.is(item.layer, Role::Nodes);
        if !is_listed && !draft.is_start(item) && !context.peek(item, CELL, |it| it.gives() || is_goal(item, it))? {
            continue;
        }
        let cell = layout.cell_at(item.foot());
        let [floor, _] = context.scene.floors(item);
        let is_area = !is_listed || context.scene.layers[item.layer].content == Content::Entities;
        if is_area && layout.index_on(floor, cell).is_none() {
            strays.push(item);
            continue;
        }
        let index = *pile_at.entry((cell, floor)).or_insert(piles.len());
        match piles.get_mut(index) {
            Some(pile) => pile.markers.push(item),
            None => piles.push(Pile { item, markers: Vec::new(), place: Location::Cell(cell, floor) }),
        }
    }
    context.notes.add_all("off the board, and so no node", strays);
    draft.add_nodes(&piles).map(drop)
}

fn is_goal(item: &Item, traits: &Traits) -> bool {
    let tags = traits.names("tags").ok().flatten().unwrap_or_default();
    tags.iter().chain(item.class()).chain([&item.name]).any(|name| words::says_goal(name))
}

/// Lines join the cells under their ends, and are measured in cells.
///
/// On a board most lines are patrols or outlines, so one is a link only on request or if it is plainly meant as one.
pub(super) fn link_cells(draft: &mut Draft, layout: &Layout) -> Result<()> {
    let context = draft.context;
    let mut stretches = Vec::new();
    for item in context.scene.items().filter(|item| !item.form.is_body()) {
        let is_listed = context.layers.is(item.layer, Role::Links);
        let is_link = match context.scene.layers[item.layer].content {
            _ if !context.options.links.is_empty() => is_listed,
            Content::Links => true,
            Content::Objects => context.peek(item, LINK, is_marked)?,
            _ => false,
        };
        if is_link {
            stretches.extend(stretch(draft, layout, item).map_err(|cause| context.blame(item, cause))?);
        }
    }
    draft.add_links(stretches)
}

fn is_marked(traits: &Traits) -> bool {
    traits.switch("jump") == Ok(Some(true)) || traits.number("distance").is_ok_and(|distance| distance.is_some())
}

/// `None` if it ends where it starts.
fn stretch<'a>(draft: &Draft, layout: &Layout, item: &'a Item) -> Result<Option<LinkLine<'a>>> {
    let points = item.form.points();
    let floors = draft.context.scene.floors(item);
    let cells = item.form.ends().map(|end| layout.cell_at(end));
    if let Some(end) = (0..2).find(|&end| layout.index_on(floors[end], cells[end]).is_none()) {
        let [x, y] = item.form.ends()[end];
        return Err(Error::Invalid(format!("its end at ({x}, {y}) is off the board")));
    }
    let bends = points.get(1..points.len() - 1).unwrap_or_default().to_vec();
    let [first, last] = cells.map(|cell| layout.shape.spot(cell));
    let inner = bends.iter().map(|&bend| layout.spot_at(layout.axes.pos(bend)));
    let spots: Vec<Xy> = [first].into_iter().chain(inner).chain([last]).collect();
    let across: f64 = spots.windows(2).map(|pair| layout.shape.cells_apart(minus(pair[1], pair[0]))).sum();
    let measured = short(across + f64::from(floors[0].abs_diff(floors[1])));
    let ends = [0, 1].map(|end| cell_name(layout, cells[end], floors[end]));
    Ok((ends[0] != ends[1]).then_some(LinkLine { item, ends, bends, measured: Some(measured) }))
}
