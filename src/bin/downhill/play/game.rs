//! The hero on the map, and what the player can do with it.

use crate::barrier::describe;
use downhill::{EdgeRef, Error, Event, Gate, LinkRef, Map, NodeId, NodeRef, Pace, Result, Rules, Stick, Toll, Walker};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// How many cells the hero walks in a second, and how many typical links.
const CELLS_A_SECOND: f64 = 8.0;
const LINKS_A_SECOND: f64 = 2.5;

pub struct Game {
    /// The painter shares it while it draws.
    pub map: Arc<Map>,
    pub rules: Rules,
    pub hero: Walker,
    pub names: Names,
    /// The node that the hero passed last before its own.
    came_from: Option<NodeId>,
    /// What happened last, for the player to read.
    pub message: String,
}

/// The flags and counts that a map names.
#[derive(Default)]
pub struct Names {
    pub flags: BTreeSet<String>,
    pub counts: BTreeSet<String>,
    /// The flags that a node gives or a toll sets.
    given: BTreeSet<String>,
}

impl Names {
    fn new(map: &Map, rules: &Rules) -> Self {
        let gates = map.nodes().map(NodeRef::gate).chain(map.links().map(LinkRef::gate));
        let gates = gates.chain(map.board_edges().map(EdgeRef::gate)).filter(|gate| !gate.is_empty());
        let given: BTreeSet<&str> =
            map.nodes().flat_map(NodeRef::gives).chain(gates.clone().filter_map(Gate::paid)).collect();
        let asked = gates.clone().flat_map(|gate| gate.needs().chain(gate.needs_any()).chain(gate.unless()));
        let flags = asked.chain(map.nodes().flat_map(NodeRef::blocks_until)).chain(given.iter().copied());
        let counts = gates.flat_map(|gate| gate.at_least().chain(gate.toll()));
        let counts = counts.chain(map.nodes().flat_map(NodeRef::gives_counts)).chain(rules.counts());
        let owned = |names: BTreeSet<&str>| names.into_iter().map(String::from).collect();
        Self {
            flags: owned(flags.chain(rules.flags()).collect()),
            counts: owned(counts.map(|(count, _)| count).collect()),
            given: owned(given),
        }
    }
}

/// The map's start, or else the first open node of its largest room, on floor 0 if it can be.
fn first_node(map: &Map, rules: &Rules) -> Result<NodeId> {
    let query = map.query(rules);
    if let Some(start) = map.start().filter(|&start| map.node(start).is_ok_and(|node| !node.is_wall())) {
        return Ok(start);
    }
    let mut sizes = HashMap::new();
    let rooms = map.nodes().filter_map(|node| Some((node, map.room(node.id()).ok()??)));
    rooms.clone().for_each(|(_, room)| *sizes.entry(room).or_insert(0) += 1);
    let best = rooms.min_by_key(|&(node, room)| {
        (!query.is_walkable(node.id()), Reverse(sizes[&room]), node.floor().unwrap_or(0) != 0)
    });
    best.map(|(node, _)| node.id())
        .ok_or_else(|| Error::Invalid("the map is all walls, so there is nowhere to stand".into()))
}

fn speed(map: &Map) -> f64 {
    let mut distances: Vec<f64> = map.links().map(LinkRef::distance).filter(|&distance| distance > 0.0).collect();
    distances.sort_by(f64::total_cmp);
    match distances.get(distances.len() / 2) {
        Some(typical) if map.layout().is_none() => (LINKS_A_SECOND * typical).min(1e9),
        _ => CELLS_A_SECOND,
    }
}

impl Game {
    pub fn new(map: Arc<Map>, rules: Rules, start: Option<&str>) -> Result<Self> {
        let start = start.map_or_else(|| first_node(&map, &rules), |name| map.id(name))?;
        let mut hero = Walker::new(&map, start, speed(&map))?;
        hero.set_pace(Pace::by_multiplier());
        let names = Names::new(&map, &rules);
        let mut game = Self { map, rules, hero, names, came_from: None, message: String::new() };
        game.tell_of(start);
        Ok(game)
    }

    /// Takes the map's new contents. The hero keeps its place, its trip and what it holds.
    pub fn reload(&mut self, map: Map) -> Result<()> {
        let reloaded = Arc::make_mut(&mut self.map).reload_from(map);
        self.names = Names::new(&self.map, &self.rules);
        self.message = if reloaded.is_empty() { "Reloaded: nothing has changed." } else { "Reloaded." }.into();
        self.hero.set_speed(speed(&self.map))?;
        self.advance(0.0)
    }

    pub fn name(&self, node: NodeId) -> String {
        self.map.node(node).map_or_default(|node| format!("{:?}", node.name()))
    }

    /// The floor that the hero is on, unless it is off the board.
    pub fn floor(&self) -> Option<i32> {
        self.map.node(self.hero.node()).ok()?.floor()
    }

    pub fn travel_to(&mut self, goal: NodeId) -> Result<()> {
        let query = self.map.query(&self.rules);
        self.message = match self.hero.travel_to(query, goal) {
            Err(Error::Unreachable) => match self.hero.barrier(query, goal) {
                Ok(Some(barrier)) => format!("No way to {}: {}.", self.name(goal), describe(&self.map, barrier)),
                _ if self.map.node(goal)?.is_wall() => format!("{} is a wall.", self.name(goal)),
                _ => format!("Nothing leads to {} from here.", self.name(goal)),
            },
            other => other.map(|()| format!("Walking to {}.", self.name(goal)))?,
        };
        Ok(())
    }

    pub fn place(&mut self, node: NodeId) -> Result<()> {
        self.hero.place(&self.map, node)?;
        self.tell_of(node);
        Ok(())
    }

    pub fn steer(&mut self, stick: Stick) -> Result<bool> {
        self.hero.steer(self.map.query(&self.rules), stick)
    }

    /// Takes a stair or a pipe from the hero's node: one that does not lead straight back, if there is a choice.
    pub fn take_stair(&mut self) -> Result<()> {
        let query = self.map.query(&self.rules);
        let is_stair = |link| self.map.link(link).is_ok_and(|link| link.is_stair() || link.is_jump());
        let exits = self.hero.exits(query)?.filter(|exit| exit.dir.is_none() || is_stair(exit.link));
        let Some(exit) = exits.min_by_key(|exit| Some(exit.to) == self.came_from) else {
            self.message = "There is no open stair or pipe here.".into();
            return Ok(());
        };
        self.hero.take(query, exit.link)
    }

    /// Pays the toll that the hero waits at, or else clears the stage that it stands on.
    pub fn act(&mut self) -> Result<()> {
        if let Some(toll) = self.hero.toll(self.map.query(&self.rules))? {
            self.hero.pay(&self.map, &mut self.rules)?;
            self.message = format!("Paid {}.", amounts(&toll));
        } else if !self.hero.is_moving() {
            self.clear()?;
        }
        Ok(())
    }

    /// The flag that the next clearing of a stage sets, though its `gives` does not list it: its usual exit, or a secret one.
    fn next_exit<'a>(&self, node: NodeRef<'a>) -> Option<&'a str> {
        node.blocks_until().find(|&flag| !self.names.given.contains(flag) && !self.rules.has_flag(flag))
    }

    /// The rules after clearing a node once more.
    fn cleared(&self, node: NodeRef) -> Rules {
        let mut rules = self.rules.clone();
        let lists_flags = node.gives().len() > 0;
        let is_first_time = lists_flags || !node.blocks_until().any(|flag| rules.has_flag(flag));
        let has_given = is_first_time && node.give_to(&mut rules);
        self.next_exit(node).filter(|_| !(has_given && lists_flags)).into_iter().fold(&mut rules, Rules::set_flag);
        rules
    }

    fn clear(&mut self) -> Result<()> {
        let node = self.map.node(self.hero.node())?;
        let rules = self.cleared(node);
        let flags = rules.flags().filter(|flag| !self.rules.has_flag(flag)).map(|flag| format!("{flag:?}"));
        let counts = rules.counts().map(|(count, number)| (count, number - self.rules.count(count)));
        let counts = counts.filter(|&(_, gain)| gain > 0).map(|(count, gain)| format!("{gain} {count:?}"));
        let gains: Vec<String> = flags.chain(counts).collect();
        let name = self.name(node.id());
        self.message = if gains.is_empty() {
            format!("{name} has nothing more to give.")
        } else {
            format!("Cleared {name}, for {}.", gains.join(" and "))
        };
        self.rules = rules;
        Ok(())
    }

    fn tell_of(&mut self, node: NodeId) {
        let can_clear = self.map.node(node).is_ok_and(|node| self.cleared(node) != self.rules);
        self.message = format!("At {}.{}", self.name(node), if can_clear { " Enter clears it." } else { "" });
    }

    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        for event in self.hero.advance(self.map.query(&self.rules), seconds)? {
            match event {
                Event::Entered { from, .. } | Event::Jumped { from, .. } => self.came_from = Some(from),
                Event::Arrived(node) => self.tell_of(node),
                Event::Blocked(node) => self.message = format!("Stopped at {}.", self.name(node)),
                Event::Displaced(node) => {
                    self.message = format!("Its place is gone, so the hero is at {}.", self.name(node));
                }
                Event::Stranded(node) => self.message = format!("Stranded on {}, with no way back.", self.name(node)),
                Event::Toll { to, .. } => {
                    let price = self.hero.toll(self.map.query(&self.rules))?.as_ref().map_or_default(amounts);
                    self.message = format!("Entering {} costs {price}. Enter pays, Backspace declines.", self.name(to));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn amounts(toll: &Toll) -> String {
    toll.counts.iter().map(|(count, number)| format!("{number} {count:?}")).collect::<Vec<_>>().join(" and ")
}
