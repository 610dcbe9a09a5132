//! The ways out of a node, and the direction to press for each.

use super::track::Track;
use crate::error::Result;
use crate::geometry::{Dir, Pos, Xy, dot, minus, unit};
use crate::graph::{Graph, Hop, LinkId, NodeId};
use crate::map::Map;
use smallvec::SmallVec;

/// A way out of a node, from [`Map::exits`].
///
/// ```
/// # let map = downhill::Map::load("data/graveyard.ron")?;
/// let exit = map.exits(map.id("gate")?)?.next().expect("a path leads out");
/// assert_eq!((exit.to, exit.dir), (map.id("lodge")?, Some(downhill::Dir::Right)));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exit {
    /// The link to take.
    pub link: LinkId,
    /// The node at its far end.
    pub to: NodeId,
    /// The direction to press. A stair has none, nor has a jump or a link with no length unless the map gives it one.
    pub dir: Option<Dir>,
    /// Which way to draw an arrow or to push a stick: a unit vector on the ground, if there is a `dir`.
    pub heading: Option<Pos>,
}

pub(super) type Exits = SmallVec<Exit, 8>;

/// A unit vector, rightwards and downwards on screen. On an isometric board it is unsquashed, to give each side its own direction.
pub(super) type Aim = Xy;

/// As seen on screen.
const CLOCKWISE: [Dir; 4] = [Dir::Up, Dir::Right, Dir::Down, Dir::Left];

/// Cosines that differ by less than this are the same angle.
pub(super) const SAME_ANGLE: f64 = 1e-9;

pub(super) const fn aim_of(dir: Dir) -> Aim {
    match dir {
        Dir::Up => [0.0, -1.0],
        Dir::Right => [1.0, 0.0],
        Dir::Down => [0.0, 1.0],
        Dir::Left => [-1.0, 0.0],
    }
}

/// The direction nearest an aim, twice; or for a diagonal both, in clockwise order.
pub(super) fn nearest_dirs(aim: Aim) -> [Dir; 2] {
    let is_near = |at: usize| dot(aim, aim_of(CLOCKWISE[at % 4])) > std::f64::consts::FRAC_1_SQRT_2 - SAME_ANGLE;
    let first = (0..4).find(|&at| is_near(at) && !is_near(at + 3)).unwrap_or(0);
    [CLOCKWISE[first], CLOCKWISE[(first + usize::from(is_near(first + 1))) % 4]]
}

/// The direction that the map gives a link at one of its ends.
pub(super) fn given_dir(graph: &Graph, link: u32, end: u32) -> Option<Dir> {
    graph.stored(link).and_then(|link| if link.from == end { link.details().from_dir } else { link.details().to_dir })
}

/// How a motion looks on screen. One that only climbs or falls is up or down.
pub(super) fn aim_between(graph: &Graph, from: Pos, to: Pos) -> Option<Aim> {
    let axes = graph.axes;
    let [here, there] = [from, to].map(|pos| graph.axes.screen(pos));
    unit(minus(there, here))
        .map(|way| graph.board.layout.unsquashed(way))
        .or_else(|| unit([0.0, axes.height(from) - axes.height(to)]))
}

/// The direction on screen that is nearest a heading.
pub(super) fn facing(graph: &Graph, heading: Pos) -> Dir {
    aim_between(graph, Pos::default(), heading).map_or(Dir::Down, |aim| nearest_dirs(aim)[0])
}

fn aim(graph: &Graph, node: u32, hop: Hop) -> Option<Aim> {
    given_dir(graph, hop.link, node).map(aim_of).or_else(|| {
        let track = Some(Track::new(graph, node, hop)).filter(|track| !track.is_jump() && !graph.is_stair(hop.link))?;
        track.chords(graph).find_map(|[from, to]| aim_between(graph, from, to))
    })
}

/// The links that lead out of a node, and `also` this one even if it leads only in.
pub(super) fn exits(graph: &Graph, node: u32, also: Option<LinkId>) -> Exits {
    let leads = |hop: &Hop| graph.leads(hop.link, hop.node) || also == Some(graph.link_id(hop.link));
    let aims: SmallVec<_, 8> = graph.hops(node).filter(leads).map(|hop| (hop, aim(graph, node, hop))).collect();
    let plain = aims.iter().filter_map(|(_, aim)| aim.map(nearest_dirs)).filter(|[one, other]| one == other);
    let taken = plain.fold(0, |taken, [dir, _]| taken | 1 << dir as u8);
    let is_taken = |dir: Dir| taken >> dir as u8 & 1 == 1;
    let exit = |&(hop, aim): &(Hop, Option<Aim>)| Exit {
        link: graph.link_id(hop.link),
        to: graph.id(hop.node),
        dir: aim.map(nearest_dirs).map(|[one, other]| if is_taken(one) && !is_taken(other) { other } else { one }),
        heading: aim.map(|aim| graph.axes.raise(graph.axes.flip(graph.board.layout.squashed(aim)), 0.0)),
    };
    aims.iter().map(exit).collect()
}

impl Map {
    /// The links that lead out of a node, whatever their gates, with the direction to press for each.
    ///
    /// That is the link's `from_dir` or `to_dir`, or else the nearest to its first segment as seen on
    /// screen. A diagonal takes whichever of its two directions no other exit has.
    ///
    /// ```
    /// # use downhill::{Dir, Link, Map, Node};
    /// let map = Map::builder()
    ///     .nodes([Node::new("a", (0, 0)), Node::new("b", (9, 2))])
    ///     .link(Link::new("a", "b").via([(0, 2)]))
    ///     .build()?;
    /// assert!(map.exits(map.id("a")?)?.map(|exit| exit.dir).eq([Some(Dir::Down)]));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn exits(&self, node: NodeId) -> Result<impl ExactSizeIterator<Item = Exit> + Clone + use<>> {
        Ok(exits(&self.graph, self.graph.index(node)?, None).into_iter())
    }
}
