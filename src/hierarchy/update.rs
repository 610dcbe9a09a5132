//! Brings entries up to date after steps have changed, touching only those that the change reaches.

use super::eliminate::straying;
use super::pairs::{Pairs, Place};
use super::piece::ground;
use super::tree::Tree;
use super::weights::{FAR, Halves, Leg, NO_HALVES, Scales, Way, Weights};
use crate::model::{Graph, NONE};
use std::collections::BTreeMap;

/// An entry of some row that has changed or may have, and what it was before.
#[derive(Clone, Copy, Debug)]
struct Note {
    way: usize,
    column: usize,
    cost: u32,
    handle: Leg,
    /// Whether it has to be worked out again, as opposed to already being right.
    suspect: bool,
}

struct Update<'a> {
    graph: &'a Graph,
    tree: &'a Tree,
    scales: Scales<'a>,
    ways: &'a mut [Way],
    /// By height, region and row, so that a row is taken only after all that it is made from.
    agenda: BTreeMap<(u32, u32, usize), Vec<Note>>,
    pairs: Pairs,
    surveyed: u32,
    stack: Vec<(u32, usize, usize)>,
    hits: Vec<usize>,
}

/// `rows` are the regions and rows of every node at which a step may have changed.
pub(super) fn update(graph: &Graph, tree: &Tree, weights: &mut Weights, rows: &[(u32, usize)]) {
    let scales = Weights::scales(graph, &weights.rules, weights.scale);
    let ways = &mut weights.ways[..];
    let mut update = Update {
        graph,
        tree,
        scales,
        ways,
        agenda: BTreeMap::new(),
        pairs: Pairs::default(),
        surveyed: NONE,
        stack: Vec::new(),
        hits: Vec::new(),
    };
    for &(region, row) in rows {
        update.examine(region, row);
    }
    while let Some(((_, region, row), notes)) = update.agenda.pop_first() {
        update.settle(region, row, notes);
    }
}

impl Update<'_> {
    fn back(&self, way: usize) -> usize {
        (1 - way) & (self.ways.len() - 1)
    }

    fn note(&mut self, place: Place, way: usize, suspect: bool) {
        let region = self.tree.region(place.region);
        let entry = region.entry(place.row, place.column);
        let note = Note {
            way,
            column: place.column,
            cost: self.ways[way].costs[entry],
            handle: self.ways[way].handle(entry),
            suspect,
        };
        self.agenda.entry((region.height, place.region, place.row)).or_default().push(note);
    }

    /// The cheapest single step that an entry could be.
    fn step(&self, place: Place, way: usize) -> (u32, Halves) {
        let members = self.tree.members(place.region);
        let (node, other) = (members[place.row], members[place.column]);
        let hops = (node != NONE).then(|| self.graph.hops(node)).into_iter().flatten().filter(|hop| hop.node == other);
        let steps =
            hops.map(|hop| (self.scales.weigh(node, hop, way), [Leg::of_step(self.graph, node, hop), Leg::NONE]));
        steps.filter(|step| step.0 < FAR).min_by_key(|step| step.0).unwrap_or((FAR, NO_HALVES))
    }

    /// Notes the entries of a row that were a step which has changed, or that a step now beats.
    fn examine(&mut self, region: u32, row: usize) {
        let (members, layout) = (self.tree.members(region), self.tree.region(region));
        let mut linked: Vec<u32> = (members[row] != NONE)
            .then(|| self.graph.hops(members[row]))
            .into_iter()
            .flatten()
            .map(|hop| hop.node)
            .collect();
        linked.sort_unstable();
        for (column, member) in members.iter().enumerate().skip(row + 1) {
            let (place, entry) = (Place { region, row, column }, layout.entry(row, column));
            let is_linked = linked.binary_search(member).is_ok();
            for way in 0..self.ways.len() {
                let (cost, halves) = (self.ways[way].costs[entry], self.ways[way].halves[entry]);
                let was_step = cost < FAR && halves[1] == Leg::NONE;
                if (was_step || is_linked) && {
                    let step = self.step(place, way);
                    step.0 < cost || was_step && step != (cost, halves)
                } {
                    self.note(place, way, true);
                }
            }
        }
    }

    /// Works an entry out afresh: the best of its own step and the ways through each lower row that has both its nodes.
    fn rework(&mut self, place: Place, way: usize) -> (u32, Halves) {
        let (graph, tree, mut best) = (self.graph, self.tree, self.step(place, way));
        let ends = [place.row, place.column].map(|column| tree.members(place.region)[column]);
        if ends.iter().any(|&end| end == NONE || graph.is_wall(end)) {
            return (FAR, NO_HALVES);
        }
        let (back, forth, mut least_straying) = (&self.ways[self.back(way)], &self.ways[way], 0);
        let [from, to] = ends.map(|end| ground(graph, end));
        self.stack.push((place.region, place.row, place.column));
        while let Some((index, one, other)) = self.stack.pop() {
            let region = tree.region(index);
            for row in 0..one.min(region.rows.into()) {
                let (first, second) = (region.entry(row, one), region.entry(row, other));
                let cost = back.costs[first] + forth.costs[second];
                if cost <= best.0 && cost < FAR {
                    let straying = straying(from, ground(graph, tree.members(index)[row]), to);
                    if cost < best.0 || straying < least_straying {
                        (best, least_straying) =
                            ((cost, [back.handle(first).turned(1), forth.handle(second)]), straying);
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
    fn settle(&mut self, region: u32, row: usize, mut notes: Vec<Note>) {
        let layout = *self.tree.region(region);
        // The sort is stable, so the note that stays is the one with the oldest state.
        notes.sort_by_key(|note| (note.way, note.column));
        notes.dedup_by(|later, first| {
            let same = (later.way, later.column) == (first.way, first.column);
            first.suspect |= same && later.suspect;
            same
        });
        notes.retain(|note| {
            let entry = layout.entry(row, note.column);
            if note.suspect {
                let (cost, halves) = self.rework(Place { region, row, column: note.column }, note.way);
                (self.ways[note.way].costs[entry], self.ways[note.way].halves[entry]) = (cost, halves);
            }
            (self.ways[note.way].costs[entry], self.ways[note.way].handle(entry)) != (note.cost, note.handle)
        });
        if notes.is_empty() {
            return;
        }
        if std::mem::replace(&mut self.surveyed, region) != region {
            self.pairs.survey(self.tree, region);
        }
        let entries = layout.row(row)..layout.entry(row, layout.width.into());
        let mut before: Vec<Vec<u32>> = self.ways.iter().map(|way| way.costs[entries.clone()].to_vec()).collect();
        for note in &notes {
            before[note.way][note.column - row - 1] = note.cost;
        }
        for note in notes {
            self.pass_on(region, row, note, &before[self.back(note.way)]);
        }
    }

    /// Tries a changed entry with each other of its row. `before` is what those cost before this update.
    fn pass_on(&mut self, region: u32, row: usize, note: Note, before: &[u32]) {
        let (layout, back) = (self.tree.region(region), self.back(note.way));
        let changed = layout.entry(row, note.column);
        let (own_cost, own) = (self.ways[note.way].costs[changed], self.ways[note.way].handle(changed));
        // Few pairs matter, and which cannot be predicted, so they are picked out first without a branch.
        let (mut count, partners) = (0, &self.ways[back].costs[layout.row(row)..][..before.len()]);
        let targets = [&self.ways[note.way].costs[..], &self.ways[back].costs[..]];
        self.hits.resize(self.hits.len().max(before.len()), 0);
        for (column, (&new, &old)) in (row + 1..).zip(partners.iter().zip(before)).filter(|&(at, _)| at != note.column)
        {
            let (target, changed_first) = self.pairs.entry(note.column, column);
            let current = targets[usize::from(changed_first)][target];
            self.hits[count] = column;
            count += usize::from((own_cost + new < current) | (note.cost + old == current));
        }
        for hit in 0..count {
            let column = self.hits[hit];
            let partner = layout.entry(row, column);
            let (cost, old_cost) = (own_cost + self.ways[back].costs[partner], note.cost + before[column - row - 1]);
            let (target, changed_first) = self.pairs.entry(note.column, column);
            let way = if changed_first { back } else { note.way };
            let current = self.ways[way].costs[target];
            let relied_on = || {
                self.ways[way].halves[target][usize::from(!changed_first)]
                    == note.handle.turned(usize::from(changed_first))
            };
            if cost >= current && !(old_cost == current && current < FAR && relied_on()) {
                continue;
            }
            if cost != current {
                self.note(self.pairs.place(note.column, column), way, cost > current);
            }
            if cost <= current {
                let other = self.ways[back].handle(partner);
                let halves = if changed_first { [own.turned(1), other] } else { [other.turned(1), own] };
                (self.ways[way].costs[target], self.ways[way].halves[target]) = (cost, halves);
            }
        }
    }
}
