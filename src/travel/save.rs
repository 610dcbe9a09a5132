//! A walker and its flags as data that outlives the map's ids.

use super::course::Course;
use super::footing::{Footing, Trace, refuge};
use super::joypad::Run;
use super::track::{Track, direction};
use super::walker::{Plan, Walker};
use crate::error::{Error, Result, amount};
use crate::map::{Map, Query};
use crate::model::{Graph, Hop, NodeId, Pricing, Rules};
use crate::space::Pos;
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// No position or distance is larger. Those of cells and of winding links can pass the limit on a map's own numbers.
const VAST: f64 = 1e18;

/// A walker and the flags that it holds, for any serde format, on its own or inside a game's save.
///
/// It goes by names, so it opens after the map has been reordered or extended. Reading one refuses
/// a later version, and numbers that no walker could have had.
///
/// ```
/// # use downhill::{Link, Map, Node, Rules, Save, Walker};
/// # let map = Map::builder().nodes([Node::new("gate", (0, 0)), Node::new("crypt", (6, 0))]).link(Link::new("gate", "crypt")).build()?;
/// # let (mut rules, mut hero) = (Rules::new(), Walker::new(&map, map.id("gate")?, 3)?);
/// rules.set_flag("lantern");
/// hero.travel_to(map.query(&rules), map.id("crypt")?)?;
/// hero.advance(map.query(&rules), 1)?;
/// let text = serde_json::to_string(&hero.save(map.query(&rules))?)?;
///
/// let save: Save = serde_json::from_str(&text)?;
/// let mut rules = Rules::new();
/// let restored = save.restore(&map, &mut rules)?;
/// assert!(rules.has_flag("lantern") && restored.lost.is_none());
/// assert_eq!(restored.walker.pos(), hero.pos());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Save(Fields);

/// The version comes first, so that a later one is refused before any field that it has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Save")]
struct Fields {
    version: Version,
    map: Option<String>,
    flags: Vec<String>,
    node: String,
    pos: [f64; 3],
    heading: [f64; 3],
    speed: f64,
    smoothing: bool,
    came_by: Option<Path>,
    leg: Option<Leg>,
    trip: Trip,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
struct Version;

/// A link at the walker's node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Path {
    /// The node at its other end.
    other: String,
    id: Option<String>,
    /// The rest tells it from unnamed links between the same nodes, of which there were `among` in all.
    among: usize,
    middle: [f64; 3],
    distance: f64,
    /// Whether the walker's node is its first end.
    outward: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Leg {
    path: Path,
    share: f64,
    back: bool,
    /// Between cells, the ends of the line that it is on: columns and rows from its cell, and the share of the other's height.
    line: Option<[[f64; 3]; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Trip {
    Standing,
    Stopping,
    Running,
    To(String),
}

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        let refusal = || format!("the save is version {version}, and this release reads only version {VERSION}");
        (version == VERSION).then_some(Self).ok_or_else(refusal)
    }
}

impl From<Version> for u64 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl From<Save> for Fields {
    fn from(save: Save) -> Self {
        save.0
    }
}

fn within(what: &str, values: impl IntoIterator<Item = f64>, [low, high]: [f64; 2]) -> Result<()> {
    let refusal = |value| Err(Error::Invalid(format!("{what} must be from {low:?} to {high:?}, but is {value:?}")));
    values.into_iter().find(|value| !(low..=high).contains(value)).map_or(Ok(()), refusal)
}

impl TryFrom<Fields> for Save {
    type Error = Error;

    fn try_from(fields: Fields) -> Result<Self> {
        let paths = || fields.came_by.iter().chain(fields.leg.iter().map(|leg| &leg.path));
        amount("the speed", fields.speed)?;
        within("a part of the heading", fields.heading, [-1.001, 1.001])?;
        within("a coordinate", paths().flat_map(|path| path.middle).chain(fields.pos), [-VAST, VAST])?;
        within("a link's distance", paths().map(|path| path.distance), [0.0, VAST])?;
        within("the share of the link", fields.leg.iter().map(|leg| leg.share), [0.0, 1.0])?;
        within("a part of the line", fields.leg.iter().filter_map(|leg| leg.line).flatten().flatten(), [-2.0, 2.0])?;
        Ok(Self(fields))
    }
}

/// A walker that was read from a [`Save`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The walker, which carries on with any trip that it was on.
    pub walker: Walker,
    /// What the map no longer has, if the walker had to be put on a node instead of where it was.
    pub lost: Option<Lost>,
}

/// The part of a saved walker's place that is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lost {
    /// The node with this name is gone or is a wall. The walker is on the node that it came from, or else the nearest.
    Node(String),
    /// The link that it was on, towards the node with this name, is gone. The walker is on the node that it had left.
    Link(String),
}

fn place_named(graph: &Graph, name: &str) -> Option<u32> {
    graph.find(name).filter(|&node| !graph.is_wall(node))
}

fn between(graph: &Graph, node: u32, other: u32) -> impl Iterator<Item = Hop> + Clone {
    graph.hops(node).filter(move |hop| hop.node == other)
}

const fn pos([x, y, z]: [f64; 3]) -> Pos {
    Pos::new(x, y, z)
}

impl Path {
    fn new(graph: &Graph, node: u32, hop: Hop, among: usize) -> Self {
        let stored = graph.stored(hop.link);
        Self {
            other: graph.name(hop.node).into(),
            id: stored.and_then(|link| link.details().id.as_deref()).map(Into::into),
            among,
            middle: Track::new(graph, node, hop).at(0.5).locate(graph).into(),
            distance: graph.distance(hop.link),
            outward: stored.is_none_or(|link| link.from == node),
        }
    }

    /// The link at a node that is most like this one, unless all are known to be others.
    fn find(&self, pricing: &Pricing, node: u32) -> Option<Hop> {
        let graph = pricing.graph;
        let hops = between(graph, node, place_named(graph, &self.other)?);
        let ranked = hops.clone().filter_map(|hop| {
            let path = Self::new(graph, node, hop, 0);
            let rank = (
                path.id != self.id,
                pos(path.middle).distance(pos(self.middle)),
                (path.distance - self.distance).abs(),
                path.outward != self.outward,
                pricing.cost_either_way(node, hop.node, hop.link).is_err(),
            );
            (!rank.0 || path.id.is_none() || self.id.is_none()).then_some((rank, hop))
        });
        let ((other_id, gap, ..), hop) = ranked.reduce(|held, new| if new.0 < held.0 { new } else { held })?;
        let is_same = !other_id && (self.id.is_some() || gap <= self.distance * 1e-9);
        (is_same || hops.count() >= self.among).then_some(hop)
    }
}

impl Walker {
    /// Its place, the way that it came, its goal and the query's flags, as data to save.
    ///
    /// # Errors
    /// If the query is on another map.
    pub fn save(&self, query: Query) -> Result<Save> {
        let (graph, footing) = (&query.map.graph, self.order(query)?.footing);
        let node = footing.node.index;
        let path = |link, other: NodeId| {
            let hop = graph.joins(link, footing.node, other).then_some(Hop { node: other.index, link: link.index })?;
            Some(Path::new(graph, node, hop, between(graph, node, hop.node).count()))
        };
        let leg = footing.leg.and_then(|leg| {
            Some(Leg {
                path: path(leg.link, leg.to)?,
                share: leg.share,
                back: leg.back,
                line: leg.line().map(|ends| ends.map(Into::into)),
            })
        });
        let trip = match (&self.plan, self.goal().map(|goal| graph.index(goal))) {
            (_, Some(Ok(goal))) => Trip::To(graph.name(goal).into()),
            (Plan::Run(_), _) => Trip::Running,
            _ if self.is_moving() => Trip::Stopping,
            _ => Trip::Standing,
        };
        Ok(Save(Fields {
            version: Version,
            map: query.map.name().map(Into::into),
            flags: query.rules.flags().map(Into::into).collect(),
            node: graph.name(node).into(),
            pos: footing.pos.into(),
            heading: footing.heading.into(),
            speed: self.speed,
            smoothing: self.smoothing,
            came_by: footing.came_by.and_then(|trace| path(trace.link, trace.from)),
            leg,
            trip,
        }))
    }
}

impl Save {
    /// The [`name`](Map::name) of the map that it was made on, which tells a game of several worlds which to load.
    #[must_use]
    pub fn map_name(&self) -> Option<&str> {
        self.0.map.as_deref()
    }

    /// The flags that it holds, in alphabetical order.
    pub fn flags(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.flags.iter().map(String::as_str)
    }

    /// Makes the walker again on a map, and replaces the flags in `rules` with its own. All else in the rules stays.
    ///
    /// If its place is gone it falls back to a node, and [`Restored::lost`] says so. It plans its trip
    /// afresh; if the goal is gone or out of reach, it stops and tells of [`Event::Blocked`](crate::Event::Blocked).
    ///
    /// # Errors
    /// If the rules mark another map's nodes, or the map is all walls. The rules are then as they were.
    pub fn restore(&self, map: &Map, rules: &mut Rules) -> Result<Restored> {
        let mut held = rules.clone();
        rules.flags().fold(&mut held, Rules::clear_flag);
        self.flags().fold(&mut held, Rules::set_flag);
        let (footing, lost) = self.footing(map, &map.query(&held).pricing()?)?;
        let mut walker = Walker::new(map, footing.node, self.0.speed)?;
        (walker.footing, walker.smoothing) = (footing, self.0.smoothing);
        walker.plan = match (&self.0.trip, footing.leg) {
            (Trip::To(goal), _) => {
                let planned = map
                    .id(goal)
                    .and_then(|goal| Course::plan(footing.view(map.query(&held)), &footing, goal, self.0.smoothing));
                planned.map_or(Plan::Rest { blocked: true }, |(course, footing)| {
                    walker.footing = footing;
                    Plan::along(course, 0)
                })
            }
            (Trip::Standing, None) => Plan::Idle,
            (Trip::Running, Some(_)) => Plan::Run(Run::NEW),
            _ => Plan::Rest { blocked: false },
        };
        *rules = held;
        Ok(Restored { walker, lost })
    }

    fn footing(&self, map: &Map, pricing: &Pricing) -> Result<(Footing, Option<Lost>)> {
        let (graph, saved) = (&map.graph, &self.0);
        let heading = direction(Pos::default(), pos(saved.heading)).unwrap_or(Pos::new(1.0, 0.0, 0.0));
        let Some(node) = place_named(graph, &saved.node) else {
            let paths = [saved.came_by.as_ref(), saved.leg.as_ref().map(|leg| &leg.path)];
            let known = paths.map(|path| place_named(graph, &path?.other).map(|node| graph.id(node)));
            let node = refuge(pricing, map, known, pos(saved.pos));
            let node = node.ok_or_else(|| Error::Invalid("the map is all walls".into()))?;
            return Ok((Footing::on(graph, node.index, heading), Some(Lost::Node(saved.node.clone()))));
        };
        let mut footing = Footing::on(graph, node, heading);
        let came_by = saved.came_by.as_ref().and_then(|path| path.find(pricing, node));
        footing.came_by = came_by.map(|hop| Trace { link: graph.link_id(hop.link), from: graph.id(hop.node) });
        footing.walked = footing.came_by;
        let Some(leg) = &saved.leg else { return Ok((footing, None)) };
        let Some(hop) = leg.path.find(pricing, node) else {
            return Ok((footing, Some(Lost::Link(leg.path.other.clone()))));
        };
        let track = Track::new(graph, node, hop).at(leg.share);
        footing.leg = Some(leg.line.map_or(track, |ends| track.along(graph, ends.map(pos))));
        footing.head(graph, leg.back);
        Ok((footing, None))
    }
}
