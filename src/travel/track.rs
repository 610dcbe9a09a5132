//! The line that is walked between two nodes, and places along it.

use crate::cost::CostModel;
use crate::error::{Error, Result, number};
use crate::geometry::{Layout, Pos, minus, unit};
use crate::graph::{Board, Graph, Hop, LinkId, NodeId, step_cost};
use crate::map::Map;
use crate::spatial::Drift;

pub(super) const CENTRE: Drift = [0.0; 2];

/// Places this near each other, as a share of a link, are the same. Frame times kept as `f32` are off by less.
pub(super) const THERE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    /// A link's own line, through its bends.
    Line,
    /// The same as a curve. Its chords serve only to draw it.
    Curve,
    Jump,
    /// A straight line between touching cells, which needs no link and can leave their centres.
    ///
    /// `step` leads from centre to centre. The `ends` are columns and rows from the first centre,
    /// and the share of the second cell's height.
    Glide {
        step: Drift,
        ends: [Pos; 2],
    },
}

/// One straight part of a track.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Chord {
    index: usize,
    ends: [Pos; 2],
    length: f64,
    /// The length of the chords before it.
    before: f64,
}

/// A place on the way along a link from one of its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Track {
    pub from: NodeId,
    pub to: NodeId,
    pub link: LinkId,
    /// How much of the way lies between `from` and the place.
    pub share: f64,
    /// Whether it is being walked back to `from`.
    pub back: bool,
    /// What the whole way counts as.
    pub distance: f64,
    motion: Motion,
    /// How long the whole way is in the world, and in how many chords.
    length: f64,
    chords: usize,
    /// The chord that the place was last found on. On a curve its `ends` are those of the tangent there.
    chord: Chord,
}

/// The unit vector from one position to another, if they differ.
pub(super) fn direction(from: Pos, to: Pos) -> Option<Pos> {
    unit(minus(to.coordinates(), from.coordinates())).map(|[x, y, z]| Pos::new(x, y, z))
}

impl Track {
    /// The start of the way from a node by one of its hops.
    pub fn new(graph: &Graph, from: u32, hop: Hop) -> Self {
        let motion = if Board::is_implied(hop.link) {
            let step = graph.board.layout.step(from, Board::bearing(hop.link, from));
            Motion::Glide { step, ends: [Pos::default(), Pos::new(step[0], step[1], 1.0)] }
        } else {
            Motion::Line
        };
        let mut track = Self {
            from: graph.id(from),
            to: graph.id(hop.node),
            link: graph.link_id(hop.link),
            share: 0.0,
            back: false,
            distance: 0.0,
            motion,
            length: 0.0,
            chords: 1,
            chord: Chord::default(),
        };
        track.measure(graph);
        track
    }

    /// The same way, at another place.
    pub const fn at(mut self, share: f64) -> Self {
        self.share = share;
        self
    }

    /// The same place on the map as it is now, if the way is still there.
    pub fn on(mut self, graph: &Graph) -> Option<Self> {
        let is_there =
            if self.is_glide() { self.has_ground(graph) } else { graph.joins(self.link, self.from, self.to) };
        is_there.then(|| {
            self.measure(graph);
            self
        })
    }

    /// Whether it is a glide whose cells still touch as they did, walls or not. A board can change size and shape.
    pub fn has_ground(&self, graph: &Graph) -> bool {
        let (Motion::Glide { step, .. }, Ok(from)) = (self.motion, graph.index(self.from)) else { return false };
        let mut hops = graph.board.touching(from);
        hops.any(|hop| graph.link_id(hop.link) == self.link && graph.id(hop.node) == self.to)
            && graph.board.layout.step(from, Board::bearing(graph.link_at(self.link), from)) == step
    }

    /// Takes the lengths from the map as it is now. Unless it is a glide, the link must still join its ends.
    fn measure(&mut self, graph: &Graph) {
        if let Motion::Glide { ends: [start, end], .. } = self.motion {
            self.distance = graph.board.layout.shape.cells_apart([end.x - start.x, end.y - start.y]);
        } else if let Some(link) = graph.stored(graph.link_at(self.link)) {
            self.motion = if link.jump { Motion::Jump } else { Motion::Line };
            self.distance = link.distance;
            self.chords = link.pieces();
            if let Some(curve) = link.curve() {
                self.motion = Motion::Curve;
                self.length = curve.length();
                self.seek(graph);
                return;
            }
        }
        self.chord = self.load(graph, 0);
        self.length = self.chord.length + (1..self.chords).map(|index| self.load(graph, index).length).sum::<f64>();
    }

    /// The ends and bends in order from `from`. A glide's are not wrapped onto the board.
    fn point(&self, graph: &Graph, index: usize) -> Pos {
        let layout = &graph.board.layout;
        match self.motion {
            Motion::Glide { ends, .. } => {
                let [x, y] = layout.shape.spot(layout.cell(graph.at(self.from)));
                let end = ends[index];
                let low = graph.height(graph.at(self.from));
                let high = graph.height(graph.at(self.to));
                graph.axes.raise(graph.axes.ground(layout.pos_at([x + end.x, y + end.y])), low + (high - low) * end.z)
            }
            _ if index == 0 => graph.pos(graph.at(self.from)),
            _ if index == self.chords => graph.pos(graph.at(self.to)),
            _ => {
                let link = &graph.links[graph.link_at(self.link) as usize];
                let bend = if link.from == graph.at(self.from) { index } else { self.chords - index };
                graph.line_point(link, bend)
            }
        }
    }

    fn load(&self, graph: &Graph, index: usize) -> Chord {
        let ends = [self.point(graph, index), self.point(graph, index + 1)];
        Chord { index, ends, length: ends[0].distance(ends[1]), before: 0.0 }
    }

    /// The chords in order from `from`, a jump's included.
    pub fn chords(self, graph: &Graph) -> impl Iterator<Item = [Pos; 2]> {
        (0..self.chords).map(move |index| self.load(graph, index).ends)
    }

    /// Moves on to the chord that holds the place, and gives the place unwrapped. At a bend it is the chord ahead.
    #[inline]
    fn seek(&mut self, graph: &Graph) -> Pos {
        if matches!(self.motion, Motion::Curve)
            && let Some(pos) = self.seek_on_curve(graph)
        {
            return pos;
        }
        let at = self.share * self.length;
        let ahead = (self.share + if self.back { -THERE } else { THERE }).clamp(THERE, 1.0 - THERE) * self.length;
        while let Chord { index, before, length, .. } = self.chord
            && index + 1 < self.chords
            && ahead > before + length
        {
            self.chord = Chord { before: before + length, ..self.load(graph, index + 1) };
        }
        while let Chord { index, before, .. } = self.chord
            && index > 0
            && ahead < before
        {
            self.chord = self.load(graph, index - 1);
            self.chord.before = before - self.chord.length;
        }
        let Chord { ends, length, before, .. } = self.chord;
        if length > 0.0 { ends[0].lerp(ends[1], ((at - before) / length).clamp(0.0, 1.0)) } else { ends[0] }
    }

    fn seek_on_curve(&mut self, graph: &Graph) -> Option<Pos> {
        let link = graph.stored(graph.link_at(self.link))?;
        let is_forward = link.from == graph.at(self.from);
        let curve = link.curve()?;
        let share = if is_forward { self.share } else { 1.0 - self.share };
        let point = curve.at(share);
        // On a cusp, rounding would choose between the way in and the way out.
        let ahead = share + if is_forward == self.back { -2.0 * THERE } else { 2.0 * THERE };
        let facing = if curve.is_at_bend(share, point.piece, THERE) { curve.at(ahead.clamp(0.0, 1.0)) } else { point };
        self.chord.ends = [Pos::default(), facing.tangent];
        self.chord.index = point.piece;
        if !is_forward {
            self.chord.ends.reverse();
            self.chord.index = self.chords - 1 - point.piece;
        }
        Some(point.pos)
    }

    /// The layout, if the track can cross a wrapped edge.
    #[inline]
    fn wrapping<'a>(&self, graph: &'a Graph) -> Option<&'a Layout> {
        Some(&graph.board.layout).filter(|layout| self.is_glide() && layout.is_wrapped())
    }

    /// Where the place is.
    #[inline]
    pub fn locate(&mut self, graph: &Graph) -> Pos {
        if self.is_jump() {
            return graph.pos(if self.share < 1.0 { graph.at(self.from) } else { graph.at(self.to) });
        }
        let pos = self.seek(graph);
        self.wrapping(graph).map_or(pos, |layout| shift(layout, pos, laps(layout, pos, THERE)))
    }

    /// Where the middle of a traveller of this size is.
    #[inline]
    pub fn locate_body(&mut self, graph: &Graph, size: u32) -> Pos {
        let pos = self.locate(graph);
        if size == 1 { pos } else { self.body(graph, size, pos, self.share) }
    }

    /// The middle of a body whose anchor is at a place on it. On a link off the board, the two come together evenly.
    #[cold]
    fn body(&self, graph: &Graph, size: u32, anchor: Pos, share: f64) -> Pos {
        let [near, far] = [self.from, self.to].map(|end| f64::from(graph.is_cell(graph.at(end))));
        let share = if self.is_jump() { share.floor() } else { share };
        anchor.shifted(graph.board.layout.body_shift(size), near + (far - near) * share)
    }

    /// The [`Self::segments`] of the middle of a traveller of this size.
    pub fn body_segments(self, graph: &Graph, size: u32) -> impl Iterator<Item = [Pos; 2]> + Clone {
        self.segments(graph).scan(self.share, move |share, [start, end]| {
            if size == 1 {
                return Some([start, end]);
            }
            let before = *share;
            let part = start.distance(end) / self.length;
            *share = if self.back { before - part } else { before + part }.clamp(0.0, 1.0);
            Some([self.body(graph, size, start, before), self.body(graph, size, end, *share)])
        })
    }

    /// The way that it is being walked where it was last located, if that is any way at all.
    #[inline]
    pub fn heading(&self) -> Option<Pos> {
        let [behind, ahead] = self.chord.ends;
        if self.back { direction(ahead, behind) } else { direction(behind, ahead) }.filter(|_| !self.is_jump())
    }

    /// The straight part that it was last located on. A curve has none.
    #[inline]
    pub fn stretch(&self) -> Option<usize> {
        (!matches!(self.motion, Motion::Curve)).then_some(self.chord.index)
    }

    /// The lines to draw for what is left to walk: none for a jump, and two across a wrapped edge.
    pub fn segments(mut self, graph: &Graph) -> impl Iterator<Item = [Pos; 2]> + Clone {
        let (here, index) = (self.seek(graph), self.chord.index);
        let count = if self.back { index + 1 } else { self.chords - index };
        let ahead = move |k: usize| self.point(graph, if self.back { index - k } else { index + 1 + k });
        let lines = (0..if self.is_jump() { 0 } else { count })
            .map(move |k| [if k == 0 { here } else { ahead(k - 1) }, ahead(k)]);
        lines.flat_map(move |line| split(self.wrapping(graph), line)).flatten().filter(|[a, b]| a != b)
    }

    #[inline]
    pub fn is_jump(&self) -> bool {
        matches!(self.motion, Motion::Jump)
    }

    #[inline]
    pub fn is_glide(&self) -> bool {
        matches!(self.motion, Motion::Glide { .. })
    }

    /// The node that it is being walked to.
    #[inline]
    pub const fn target(&self) -> NodeId {
        if self.back { self.from } else { self.to }
    }

    pub fn hop(&self, graph: &Graph) -> Hop {
        graph.hop(self.link, self.to)
    }

    #[inline]
    pub fn share_left(&self) -> f64 {
        if self.back { self.share } else { 1.0 - self.share }
    }

    /// The distance still to walk.
    #[inline]
    pub fn left(&self) -> f64 {
        self.distance * self.share_left()
    }

    /// What is still to pay of a step with this cost and travel.
    ///
    /// The node's offset is still to pay in full. A closure's price shrinks as the usual cost does.
    pub fn cost_left(&self, model: &CostModel, cost: f64, travel: f64) -> f64 {
        // Off the centres of cells the share can pass 1.
        let share = if self.is_glide() {
            self.left() / model.graph.distance(model.graph.link_at(self.link))
        } else {
            self.share_left()
        };
        let offset = model.step_offset(model.graph.link_at(self.link), model.graph.at(self.target()));
        let usual = step_cost(travel, offset);
        cost * if usual > 0.0 { step_cost(travel * share, offset) / usual } else { share }
    }

    /// Whether the place is `from` itself.
    pub fn is_at_start(&self) -> bool {
        self.share == 0.0 && self.drifts()[0] == CENTRE
    }

    /// How far off the centres of `from` and of `to` it starts and ends.
    pub fn drifts(&self) -> [Drift; 2] {
        let Motion::Glide { step, ends: [start, end] } = self.motion else { return [CENTRE; 2] };
        [[start.x, start.y], [end.x - step[0], end.y - step[1]]]
    }

    /// How far off the centre of its [`target`](Self::target) it ends.
    pub fn target_drift(&self) -> Drift {
        self.drifts()[usize::from(!self.back)]
    }

    /// The ends of a glide.
    pub const fn line(&self) -> Option<[Pos; 2]> {
        if let Motion::Glide { ends, .. } = self.motion { Some(ends) } else { None }
    }

    /// Gives a glide other ends.
    pub fn along(mut self, graph: &Graph, line: [Pos; 2]) -> Self {
        if let Motion::Glide { ends, .. } = &mut self.motion
            && *ends != line
        {
            *ends = line;
            self.measure(graph);
        }
        self
    }

    /// Has a glide start and end off its cells' centres.
    pub fn drifting(self, graph: &Graph, [start, end]: [Drift; 2]) -> Self {
        let Motion::Glide { step, .. } = self.motion else { return self };
        self.along(graph, [Pos::new(start[0], start[1], 0.0), Pos::new(step[0] + end[0], step[1] + end[1], 1.0)])
    }

    /// Has it lead from the place straight to one of its nodes.
    pub fn head(&mut self, graph: &Graph, back: bool) {
        self.back = back;
        let Motion::Glide { step, ends } = self.motion else { return };
        let here = ends[0].lerp(ends[1], self.share);
        let centres = [Pos::default(), Pos::new(step[0], step[1], 1.0)];
        if ends[usize::from(!back)] != centres[usize::from(!back)] {
            *self = self.at(f64::from(back)).along(graph, if back { [centres[0], here] } else { [here, centres[1]] });
        }
    }

    /// Has a glide count from its other cell, with the same place and motion. It must then be put [`on`](Self::on) the map.
    pub fn swap_ends(&mut self) {
        if let Motion::Glide { step, ends } = &mut self.motion {
            *ends = [ends[1], ends[0]].map(|end| Pos::new(end.x - step[0], end.y - step[1], 1.0 - end.z));
            *step = step.map(|part| 0.0 - part);
            std::mem::swap(&mut self.from, &mut self.to);
            self.share = 1.0 - self.share;
            self.back = !self.back;
        }
    }
}

/// How many times the board repeats, in columns and in rows, before the cell that holds a position.
///
/// The position is nudged in a direction that no border runs in, so that on a border rounding picks no side.
fn laps(layout: &Layout, pos: Pos, nudge: f64) -> [i32; 2] {
    let [x, y] = layout.spot_at(pos);
    let cell = <[i32; 2]>::from(layout.cell_at(layout.pos_at([x + nudge, y + 0.3 * nudge])));
    let size = <[i32; 2]>::from(layout.size());
    [0, 1].map(|i| if layout.wrap[i] { cell[i].saturating_sub(layout.first[i]).div_euclid(size[i]) } else { 0 })
}

fn shift(layout: &Layout, pos: Pos, laps: [i32; 2]) -> Pos {
    let axes = layout.axes;
    let size = <[i32; 2]>::from(layout.size());
    let pitch = layout.pitch();
    let screen = [0, 1].map(|i| axes.screen(pos)[i] - f64::from(laps[i] * size[i]) * pitch[i]);
    axes.raise(axes.flip(screen), axes.height(pos))
}

/// A line between touching cells, wrapped onto the board and cut where it leaves one side for the other.
fn split(layout: Option<&Layout>, [start, end]: [Pos; 2]) -> [Option<[Pos; 2]>; 2] {
    let Some(layout) = layout else { return [Some([start, end]), None] };
    let (first, last) = (laps(layout, start, THERE), laps(layout, end, THERE));
    if first == last {
        return [Some([start, end].map(|pos| shift(layout, pos, first))), None];
    }
    // Halving finds the border whatever the cells' shape.
    let mut near = start;
    let mut far = end;
    for _ in 0..40 {
        let middle = near.lerp(far, 0.5);
        *(if laps(layout, middle, 0.0) == first { &mut near } else { &mut far }) = middle;
    }
    [([start, near], first), ([far, end], last)].map(|(line, laps)| Some(line.map(|pos| shift(layout, pos, laps))))
}

impl Map {
    /// The point that lies `fraction` of the way along a link from one of its ends, through its bends or along its curve.
    ///
    /// The fraction is held to 0 and 1. Nothing lies along a jump, which gives its near end until 1.
    ///
    /// ```
    /// # use downhill::{Link, Map, Node, Pos};
    /// let map = Map::builder()
    ///     .nodes([Node::new("a", (0, 0)), Node::new("b", (4, 4))])
    ///     .link(Link::new("a", "b").via([(4, 0)]).name("lane"))
    ///     .build()?;
    /// assert_eq!(map.point_along(map.id("b")?, map.link_id("lane")?, 0.25)?, Pos::new(4.0, 2.0, 0.0));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// For a bad id, a node that is no end of the link, or a fraction that is not finite.
    pub fn point_along(&self, from: NodeId, link: LinkId, fraction: impl Into<f64>) -> Result<Pos> {
        let from = self.graph.index(from)?;
        let (first, second) = self.graph.ends_through_walls(link)?;
        if from != first && from != second {
            return Err(Error::StartsElsewhere);
        }
        let hop = Hop { node: if from == first { second } else { first }, link: self.graph.link_at(link) };
        let share = number("the fraction", fraction.into())?.clamp(0.0, 1.0);
        Ok(Track::new(&self.graph, from, hop).at(share).locate(&self.graph))
    }
}
