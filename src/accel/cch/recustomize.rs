//! Partial customization: brings arcs up to date after steps have changed, touching only those that the change reaches.

use super::agenda::{Agenda, Note};
use super::arc_ref::{ArcRef, Halves, NO_HALVES};
use super::customize::straying;
use super::pairs::{ArcFinder, ArcPlace};
use super::subgraph::ground;
use super::tree::EliminationTree;
use super::weights::{Arcs, FAR, Quantizer, Weights};
use crate::accel::slice::Slice;
use crate::graph::{Graph, NONE};

pub(super) struct Update<'a> {
    graph: &'a Graph,
    tree: &'a EliminationTree,
    quantizer: Quantizer<'a>,
    directions: &'a mut [Arcs],
    agenda: &'a mut Agenda,
    /// Whether the map has changed since the rows were listed.
    has_changed_since: bool,
    finder: ArcFinder,
    located_region: u32,
    stack: Vec<(u32, usize, usize)>,
    hits: Vec<usize>,
    /// What has been done that no slice has counted yet.
    work: usize,
}

impl<'a> Update<'a> {
    pub fn new(graph: &'a Graph, tree: &'a EliminationTree, weights: &'a mut Weights, has_changed_since: bool) -> Self {
        Self {
            graph,
            tree,
            quantizer: weights.scale.quantizer(graph),
            directions: &mut weights.directions,
            agenda: &mut weights.agenda,
            has_changed_since,
            finder: ArcFinder::default(),
            located_region: NONE,
            stack: Vec::new(),
            hits: Vec::new(),
            work: 0,
        }
    }

    /// Works through the agenda, once every row at which a step may have changed is examined. Returns whether it is done.
    pub fn advance(&mut self, slice: &mut Slice) -> bool {
        while !slice.is_spent()
            && let Some(((_, region, row), notes)) = self.agenda.rows.pop_first()
        {
            self.recustomize_row(region, row, notes);
            slice.spend(std::mem::take(&mut self.work) as u64);
        }
        self.agenda.has_gains &= !self.agenda.rows.is_empty();
        self.agenda.rows.is_empty()
    }

    fn back(&self, direction: usize) -> usize {
        (1 - direction) & (self.directions.len() - 1)
    }

    fn note(&mut self, place: ArcPlace, direction: usize, suspect: bool) {
        let region = self.tree.region(place.region);
        let arc = region.arc(place.row, place.column);
        let note = Note {
            direction,
            column: place.column,
            cost: self.directions[direction].costs[arc],
            handle: self.directions[direction].handle(arc),
            suspect,
        };
        self.work += 50;
        self.agenda.rows.entry((region.height, place.region, place.row)).or_default().push(note);
    }

    /// The cheapest single step that an arc could be.
    fn step(&self, place: ArcPlace, direction: usize) -> (u32, Halves) {
        let members = self.tree.members(place.region);
        let (node, other) = (members[place.row], members[place.column]);
        let hops = (node != NONE).then(|| self.graph.hops(node)).into_iter().flatten().filter(|hop| hop.node == other);
        let steps = hops.map(|hop| {
            (self.quantizer.weigh(node, hop, direction), [ArcRef::of_step(self.graph, node, hop), ArcRef::NONE])
        });
        steps.filter(|step| step.0 < FAR).min_by_key(|step| step.0).unwrap_or((FAR, NO_HALVES))
    }

    /// Notes the arcs of a row that were a step which has changed, or that a step now beats. Returns its work.
    pub fn examine(&mut self, region: u32, row: usize) -> u64 {
        let members = self.tree.members(region);
        let layout = self.tree.region(region);
        let mut linked: Vec<u32> = (members[row] != NONE)
            .then(|| self.graph.hops(members[row]))
            .into_iter()
            .flatten()
            .map(|hop| hop.node)
            .collect();
        linked.sort_unstable();
        for (column, member) in members.iter().enumerate().skip(row + 1) {
            let (place, arc) = (ArcPlace { region, row, column }, layout.arc(row, column));
            let is_linked = linked.binary_search(member).is_ok();
            for direction in 0..self.directions.len() {
                let cost = self.directions[direction].costs[arc];
                let halves = self.directions[direction].halves[arc];
                let was_step = cost < FAR && halves[1] == ArcRef::NONE;
                if (was_step || is_linked) && {
                    let step = self.step(place, direction);
                    self.agenda.has_gains |= step.0 < cost;
                    step.0 < cost || was_step && step != (cost, halves)
                } {
                    self.note(place, direction, true);
                }
            }
        }
        (300 + 6 * (members.len() - row) * self.directions.len()) as u64
    }

    /// Works an arc out afresh: the best of its own step and the ways through each lower row that has both its nodes.
    fn rework(&mut self, place: ArcPlace, direction: usize) -> (u32, Halves) {
        let graph = self.graph;
        let tree = self.tree;
        let mut best = self.step(place, direction);
        let ends = [place.row, place.column].map(|column| tree.members(place.region)[column]);
        if ends.iter().any(|&end| end == NONE || graph.is_wall(end) && !self.has_changed_since) {
            return (FAR, NO_HALVES);
        }
        let back = &self.directions[self.back(direction)];
        let forth = &self.directions[direction];
        let mut least_straying = 0;
        let [from, to] = ends.map(|end| ground(graph, end));
        self.stack.push((place.region, place.row, place.column));
        while let Some((index, one, other)) = self.stack.pop() {
            let region = tree.region(index);
            self.work += 80 + 4 * one.min(region.rows.into());
            for row in 0..one.min(region.rows.into()) {
                let (first, second) = (region.arc(row, one), region.arc(row, other));
                let cost = back.costs[first] + forth.costs[second];
                if cost <= best.0 && cost < FAR {
                    let straying = straying(from, ground(graph, tree.members(index)[row]), to);
                    if cost < best.0 || straying < least_straying {
                        best = (cost, [back.handle(first).turned(1), forth.handle(second)]);
                        least_straying = straying;
                    }
                }
            }
            let lower = |child: u32| {
                Some((child, tree.lower(tree.region(child), one)?, tree.lower(tree.region(child), other)?))
            };
            self.stack.extend(tree.children(index).filter_map(lower));
        }
        best
    }

    /// Makes a row right, and passes its changes on.
    fn recustomize_row(&mut self, region: u32, row: usize, mut notes: Vec<Note>) {
        let layout = *self.tree.region(region);
        // The sort is stable, so the note that stays is the one with the oldest state.
        notes.sort_by_key(|note| (note.direction, note.column));
        notes.dedup_by(|later, first| {
            let same = (later.direction, later.column) == (first.direction, first.column);
            first.suspect |= same && later.suspect;
            same
        });
        notes.retain(|note| {
            let arc = layout.arc(row, note.column);
            if note.suspect {
                let (cost, halves) = self.rework(ArcPlace { region, row, column: note.column }, note.direction);
                self.directions[note.direction].costs[arc] = cost;
                self.directions[note.direction].halves[arc] = halves;
            }
            (self.directions[note.direction].costs[arc], self.directions[note.direction].handle(arc))
                != (note.cost, note.handle)
        });
        if notes.is_empty() {
            return;
        }
        if std::mem::replace(&mut self.located_region, region) != region {
            self.work += 20 * usize::from(layout.width);
            self.finder.locate_columns(self.tree, region);
        }
        let arcs = layout.row(row)..layout.arc(row, layout.width.into());
        let mut before: Vec<Vec<u32>> =
            self.directions.iter().map(|direction| direction.costs[arcs.clone()].to_vec()).collect();
        for note in &notes {
            before[note.direction][note.column - row - 1] = note.cost;
        }
        for note in notes {
            self.pass_on(region, row, note, &before[self.back(note.direction)]);
        }
    }

    /// Tries a changed arc with each other of its row. `before` is what those cost before this update.
    fn pass_on(&mut self, region: u32, row: usize, note: Note, before: &[u32]) {
        let (layout, back) = (self.tree.region(region), self.back(note.direction));
        let changed = layout.arc(row, note.column);
        let own_cost = self.directions[note.direction].costs[changed];
        let own = self.directions[note.direction].handle(changed);
        // Few pairs matter, and which cannot be predicted, so they are picked out first without a branch.
        let mut count = 0;
        let partners = &self.directions[back].costs[layout.row(row)..][..before.len()];
        let targets = [&self.directions[note.direction].costs[..], &self.directions[back].costs[..]];
        self.hits.resize(self.hits.len().max(before.len()), 0);
        for (column, (&new, &old)) in (row + 1..).zip(partners.iter().zip(before)).filter(|&(at, _)| at != note.column)
        {
            let (target, changed_first) = self.finder.arc(note.column, column);
            let current = targets[usize::from(changed_first)][target];
            self.hits[count] = column;
            count += usize::from((own_cost + new < current) | (note.cost + old == current));
        }
        self.work += 4 * before.len() + 20 * count;
        for hit in 0..count {
            let column = self.hits[hit];
            let partner = layout.arc(row, column);
            let cost = own_cost + self.directions[back].costs[partner];
            let old_cost = note.cost + before[column - row - 1];
            let (target, changed_first) = self.finder.arc(note.column, column);
            let direction = if changed_first { back } else { note.direction };
            let current = self.directions[direction].costs[target];
            let relied_on = || {
                self.directions[direction].halves[target][usize::from(!changed_first)]
                    == note.handle.turned(usize::from(changed_first))
            };
            if cost >= current && !(old_cost == current && current < FAR && relied_on()) {
                continue;
            }
            if cost != current {
                self.note(self.finder.place(note.column, column), direction, cost > current);
            }
            if cost <= current {
                let other = self.directions[back].handle(partner);
                let halves = if changed_first { [own.turned(1), other] } else { [other.turned(1), own] };
                self.directions[direction].costs[target] = cost;
                self.directions[direction].halves[target] = halves;
            }
        }
    }
}
