//! Which exit a push of the joypad means, and the run that it starts.

use super::exit::{Aim, Exit, SAME_ANGLE, aim_between, aim_of, given_dir, nearest_dirs};
use super::footing::Footing;
use super::trace::Trace;
use super::track::Track;
use crate::cost::CostModel;
use crate::geometry::{Pos, dot};
use crate::graph::{Graph, Hop, LinkId, NodeId};
use serde::{Deserialize, Serialize};

/// A stick that is out of its dead zone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Push {
    pub aim: Aim,
    /// The cosine of the tolerance.
    pub least: f64,
}

impl Push {
    fn matches(self, aim: Aim) -> bool {
        dot(self.aim, aim) >= self.least
    }

    /// The exit nearest the push. Of equally near ones: that listed under its direction, the clockwise one, the first by name.
    pub fn choose<'a>(self, graph: &Graph, exits: impl Iterator<Item = &'a Exit> + Clone) -> Option<&'a Exit> {
        let aims =
            exits.filter_map(|exit| Some((exit, graph.board.layout.unsquashed(graph.axes.screen(exit.heading?)))));
        let aims = aims.filter(|&(_, aim)| self.matches(aim));
        let best = aims.clone().map(|(_, aim)| dot(self.aim, aim)).fold(f64::MIN, f64::max);
        let rank = |&(exit, aim): &(&Exit, Aim)| {
            let is_listed = exit.dir.is_some_and(|dir| nearest_dirs(self.aim).contains(&dir));
            (!is_listed, self.aim[0] * aim[1] - self.aim[1] * aim[0] < -SAME_ANGLE)
        };
        let name = |exit: &Exit| graph.name(graph.at(exit.to));
        let nearest = aims.filter(|&(_, aim)| dot(self.aim, aim) > best - SAME_ANGLE);
        nearest.min_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| name(a.0).cmp(&name(b.0)))).map(|(exit, _)| exit)
    }

    /// The exit that it newly asks of a walker who has halted on a node, in place of the one that it was to take.
    pub fn leaves_halt(self, model: &CostModel, footing: &Footing, held: Option<Self>) -> Option<Exit> {
        let leg = footing.leg.filter(|_| footing.is_standing())?;
        let exits = footing.exits(model);
        let choose = |push: Self| push.choose(model.graph, exits.iter()).copied();
        choose(self).filter(|&exit| exit.link != leg.link && held.and_then(choose) != Some(exit))
    }

    /// Whether it asks a walker on a leg to turn round.
    pub fn opposes(self, graph: &Graph, leg: &Track) -> bool {
        let (behind, ahead) = if leg.back { (leg.to, leg.from) } else { (leg.from, leg.to) };
        let given = |end: NodeId| given_dir(graph, graph.link_at(leg.link), graph.at(end)).map(aim_of);
        let backwards = leg.heading().and_then(|heading| aim_between(graph, heading, Pos::default()));
        !given(behind).is_some_and(|aim| self.matches(aim))
            && [given(ahead), backwards].into_iter().flatten().any(|aim| self.matches(aim))
    }
}

/// A run from one stage or fork to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    /// The step taken after 1, 2, 4… others. To come to it again is to be on a ring with no way off.
    pub mark: Option<[NodeId; 2]>,
    pub steps: u32,
    /// Whether it has taken any time. If not, a held push could go round a ring for ever.
    pub moved: bool,
}

impl Run {
    pub const NEW: Self = Self { mark: None, steps: 0, moved: false };

    /// The step to take from the node that the walker has just reached by a link, unless it stops there.
    pub fn next(&mut self, model: &CostModel, footing: &Footing, link: LinkId, push: Option<Push>) -> Option<Hop> {
        let (graph, node) = (model.graph, model.graph.at(footing.node));
        let came_by = Trace { link, from: footing.last_left };
        let is_junction = graph.kind(node).junction;
        let may_stop = model.may_stop(node);
        self.moved |= graph.distance(graph.link_at(came_by.link)) > 0.0;
        if model.walk_through(node).is_err() || may_stop && !is_junction && push.is_none() {
            return None;
        }
        let exits = footing.exits(model);
        let held = push.filter(|_| self.moved).and_then(|push| push.choose(graph, exits.iter()));
        if let Some(exit) = held.filter(|exit| exit.to != came_by.from) {
            *self = Self::NEW;
            return Some(model.graph.hop(exit.link, exit.to));
        }
        // Two one-way links that make a two-way path offer no more choice than one link does.
        let came_one_way = graph.is_one_way(graph.link_at(came_by.link));
        let onward =
            exits.iter().filter(|exit| exit.link != came_by.link && !(came_one_way && exit.to == came_by.from));
        let only = onward.clone().next().filter(|_| onward.clone().count() == 1);
        let exit = if may_stop {
            only.filter(|_| is_junction)?
        } else {
            let ahead = aim_between(graph, Pos::default(), footing.heading).map(|aim| Push { aim, least: -2.0 });
            ahead.and_then(|push| push.choose(graph, onward)).or(only).or(exits.first())?
        };
        let step = Some([footing.node, exit.to]);
        if self.mark == step {
            return None;
        }
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_power_of_two() {
            self.mark = step;
        }
        Some(model.graph.hop(exit.link, exit.to))
    }
}
