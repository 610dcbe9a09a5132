//! The finishing check against brute force, on small random worlds.

use super::brute::Game;
use crate::plain::for_seeds;
use downhill::{Concern, Map, NodeId, NodeRef, Rules};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::fmt::Write;

/// How likely each feature is in one world, so that some worlds are simple and some are not.
struct Mix {
    gate: f64,
    unless: f64,
    toll: f64,
    one_way: f64,
    oddity: f64,
    /// How many flags there are. Flag `n` belongs to node `n`.
    flags: usize,
}

impl Mix {
    fn new(rng: &mut Rng, flags: usize) -> Self {
        let mut share = |most: f64| if rng.u8(..3) == 0 { 0.0 } else { most * rng.f64() };
        Self { gate: share(0.5), unless: share(0.15), toll: share(0.4), one_way: share(0.6), oddity: share(0.5), flags }
    }

    fn flag(&self, rng: &mut Rng) -> String {
        let is_paid = rng.f64() < self.oddity / 4.0;
        format!("\"{}\"", if is_paid { format!("p{}", rng.u8(..3)) } else { format!("f{}", rng.usize(..self.flags)) })
    }

    fn gate(&self, rng: &mut Rng, share: f64) -> String {
        let mut gate = String::new();
        if rng.f64() < self.gate * share {
            gate = match rng.u8(..5) {
                0 | 1 => format!("needs: {}, ", self.flag(rng)),
                2 => format!("needs_any: [{}, {}], ", self.flag(rng), self.flag(rng)),
                _ => format!(
                    "at_least: {{{:?}: {}}}, ",
                    if rng.f64() < self.oddity { "key" } else { "star" },
                    rng.u8(1..4)
                ),
            };
        }
        if rng.f64() < self.unless * share {
            write!(gate, "unless: {}, ", self.flag(rng)).unwrap();
        }
        if rng.f64() < self.toll * share {
            gate += r#"toll: {"key": 1}, "#;
            if rng.f64() >= self.oddity {
                write!(gate, "paid: \"p{}\", ", rng.u8(..8)).unwrap();
            }
        }
        gate
    }

    fn stage(&self, rng: &mut Rng, number: usize) -> String {
        let own = format!("\"f{number}\"");
        let counts = ["", r#"gives_counts: {"key": 1}, "#, r#"gives_counts: {"star": 1}, "#][rng.usize(..3)];
        let flags = match if rng.f64() < self.oddity { rng.u8(4..10) } else { rng.u8(..4) } {
            0 | 1 => format!("blocks_until: {own}, gives: {own}, "),
            2 => format!("gives: {own}, "),
            3 => format!("blocks_until: {own}, "),
            4 => format!("blocks_until: {}, gives: {own}, ", self.flag(rng)),
            5 => format!("blocks_until: [{own}, {}], ", self.flag(rng)),
            6 => format!("gives: [{own}, {}], ", self.flag(rng)),
            7 => String::new(),
            _ => return "junction: true, ".into(),
        };
        flags + counts
    }

    fn way(&self, rng: &mut Rng) -> String {
        self.gate(rng, 1.0) + if rng.f64() < self.one_way { "one_way: true" } else { "" }
    }
}

fn overworld(rng: &mut Rng) -> String {
    let size = rng.usize(3..8);
    let mix = Mix::new(rng, size);
    let has_goal = rng.bool();
    let mut text = format!("(start: \"0\", no_retreat: {}, nodes: [\n", rng.u8(..5) == 0);
    for node in 0..size {
        let stage = if node == 0 && rng.bool() { String::new() } else { mix.stage(rng, node) };
        let tag = if has_goal && (node == size - 1 || rng.u8(..12) == 0) { "tags: \"goal\"" } else { "" };
        writeln!(text, "(id: \"{node}\", pos: ({node}, 0), {stage}{}{tag}),", mix.gate(rng, 0.4)).unwrap();
    }
    text += "], links: [\n";
    for link in 1..size + rng.usize(..size) {
        let to = link % size;
        let from = if link < size { rng.usize(..link) } else { (to + rng.usize(1..size)) % size };
        writeln!(text, "(from: \"{from}\", to: \"{to}\", {}),", mix.way(rng)).unwrap();
    }
    text + "])"
}

fn board(rng: &mut Rng) -> String {
    let mix = Mix::new(rng, 4);
    let shape = ["Square4", "Square8"][rng.usize(..2)];
    let mut row = || (0..4).map(|_| char::from(*rng.choice(b"......ggh#~").unwrap())).collect::<String>();
    let rows = [row(), row(), row()];
    let [first, second] = [3.0, 2.0].map(|share| mix.gate(rng, share));
    let legend = format!("'.': (), '#': (wall: true), '~': (terrain: \"sea\"), 'g': ({first}), 'h': ({second})");
    let mut text = String::from(r#"(start: "0,0", terrains: {"sea": "blocked"}, "#);
    writeln!(text, "grid: (shape: {shape}, legend: {{{legend}}}, rows: {rows:?}), nodes: [").unwrap();
    for (number, cell) in rng.choose_multiple(0..12, 4).into_iter().enumerate() {
        let tag = if number == 3 && rng.bool() { "tags: \"goal\"" } else { "" };
        writeln!(text, "(cell: ({}, {}), wall: false, {}{tag}),", cell % 4, cell / 4, mix.stage(rng, number)).unwrap();
    }
    text += "], edges: [\n";
    let (column, count) = (rng.u8(..3), rng.usize(..4));
    for row in 0..count {
        let way = Some(mix.way(rng)).filter(|way| !way.is_empty()).unwrap_or_else(|| "one_way: true".into());
        writeln!(text, "(from: \"{column},{row}\", to: \"{},{row}\", {way}),", column + 1).unwrap();
    }
    text + "])"
}

/// Holds the check of one world to brute force, and gives the concerns of play that it raised.
fn compare(text: &str) -> Vec<Concern> {
    let map = Map::from_ron(text).unwrap_or_else(|error| panic!("{error}"));
    let start = map.node(map.start().unwrap()).unwrap();
    if start.is_wall() || map.nodes().all(|node| node.gives().len() + node.gives_counts().len() == 0) {
        return Vec::new();
    }
    let (game, warnings) = (Game::new(&map), map.check());
    let context = warnings.iter().fold(text.to_owned(), |text, warning| format!("{text}\n{warning:#}"));
    let of = |concern| warnings.iter().filter(move |warning| warning.concern == concern);
    let named = |concern| of(concern).flat_map(|warning| warning.nodes.clone()).collect::<BTreeSet<NodeId>>();
    let plays = game.plays(game.first());
    let is_reached = |node: &NodeId| plays.nodes.contains(node);

    let mut goals = map.tagged("goal");
    if goals.is_empty() && !map.allows_retreat() {
        let is_end = |node: &NodeRef| node.links().all(|link| link.is_one_way() && link.to() == node.id());
        goals = map.nodes().filter(is_end).map(NodeRef::id).collect();
    }
    let is_stage = |node: &NodeRef| {
        node.blocks_until().len() + node.gives().len() > 0
            || node.cell().is_none() && !node.is_junction()
            || goals.contains(&node.id())
    };
    let (reached, missed): (BTreeSet<_>, BTreeSet<_>) =
        map.nodes().filter(is_stage).map(NodeRef::id).partition(is_reached);
    let leads_to = |&stage: &NodeId| map.query(&Rules::new()).barrier(start.id(), stage).is_ok();
    assert!(named(Concern::NeverReached).is_subset(&missed), "{context}");
    let is_owed = |stage: &&NodeId| map.layout().is_none() && leads_to(stage);
    assert!(missed.iter().filter(is_owed).all(|stage| named(Concern::NeverReached).contains(stage)), "{context}");
    let can_finish = goals.is_empty() || goals.iter().any(is_reached);
    assert_eq!(of(Concern::Unfinishable).count(), usize::from(!can_finish), "{context}");
    assert_eq!(of(Concern::TooManyStates).count(), 0, "{context}");

    if goals.is_empty() {
        let losable: BTreeSet<NodeId> = reached.into_iter().filter(|&stage| plays.can_lose(&[stage])).collect();
        assert_eq!(named(Concern::Stranding), losable, "{context}");
    } else {
        assert_eq!(of(Concern::Stranding).count() > 0, can_finish && plays.can_lose(&goals), "{context}");
    }
    for warning in of(Concern::Stranding) {
        let (end, visited) = game.replay(&warning.moves);
        let later = game.plays(end).nodes;
        let lost = if goals.is_empty() { &warning.nodes } else { &goals };
        assert!(lost.iter().all(|node| !visited.contains(node) && !later.contains(node)), "{context}");
    }
    for warning in of(Concern::NeverReached) {
        let end = map.node(game.replay(&warning.moves).0.node).unwrap().name();
        assert!(warning.to_string().contains(&format!("the way from {end:?}")), "{context}");
    }
    warnings.iter().map(|warning| warning.concern).collect()
}

fn compare_many(count: u64, world: fn(&mut Rng) -> String) {
    let mut concerns = Vec::new();
    let mut worlds = 0;
    for_seeds(count, |rng| {
        concerns.extend(compare(&world(rng)));
        worlds += 1;
    });
    for concern in [Concern::Stranding, Concern::NeverReached, Concern::Unfinishable] {
        assert!(concerns.iter().filter(|&&it| it == concern).count() >= worlds / 40, "few of {concern:?}");
    }
}

#[test]
fn overworlds_agree_with_brute_force() {
    compare_many(1500, overworld);
}

#[test]
fn boards_agree_with_brute_force() {
    compare_many(400, board);
}
