//! From a walker to its saved form, and back.

use super::path::{Path, name_of, node_named};
use super::record::{Leg, SavedPatrol, SavedPlan, SavedStretch, SavedTrail, SavedWake, SavedWalker};
use crate::cost::CostModel;
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::{Graph, NodeId};
use crate::plan::Strategy;
use crate::query::Query;
use crate::travel::course::Course;
use crate::travel::event::{Event, Pending};
use crate::travel::footing::{Footing, NO_LINK};
use crate::travel::patrol::Patrol;
use crate::travel::push::Run;
use crate::travel::slope::Descent;
use crate::travel::toll::TollState;
use crate::travel::trace::Trace;
use crate::travel::track::{CENTRE, Track, direction};
use crate::travel::trail::{Basis, Trail};
use crate::travel::wake::{Stretch, Wake};
use crate::travel::walker::{Order, Plan, Walker};

const fn pos([x, y, z]: [f64; 3]) -> Pos {
    Pos::new(x, y, z)
}

impl SavedWalker {
    pub fn new(walker: &Walker, order: &Order) -> Self {
        let (graph, footing) = (order.model.graph, &order.footing);
        let name = |node| name_of(graph, node);
        let path = |trace: Trace| Path::new(graph, footing.node, trace.link, trace.from);
        let trip = match walker.plan {
            Plan::Idle => SavedPlan::Standing,
            Plan::Rest { blocked } => SavedPlan::Stopping { blocked },
            Plan::Run(Run { mark, steps, moved }) => {
                SavedPlan::Running { mark: mark.map(|ends| ends.map(name)), steps, moved }
            }
            Plan::Course { ref trail, at, halting } => {
                SavedPlan::Along(SavedTrail::new(order.query, trail, at, halting))
            }
            Plan::Field(Some(Event::Arrived(node))) => SavedPlan::Descended { node: name(node), blocked: false },
            Plan::Field(Some(Event::Blocked(node))) => SavedPlan::Descended { node: name(node), blocked: true },
            Plan::Field(_) => walker.descent.as_deref().map_or(SavedPlan::Descending, |descent| SavedPlan::Gliding {
                trail: SavedTrail::new(order.query, &descent.trail, descent.at, false),
                top: name(descent.top),
                fall: descent.fall,
            }),
        };
        Self {
            node: graph.name(graph.at(footing.node)).into(),
            pos: footing.pos.into(),
            heading: footing.heading.into(),
            speed: walker.speed,
            pace: walker.pace.as_deref().cloned().unwrap_or_default(),
            smoothing: walker.smoothing,
            came_by: footing.came_by.map(path),
            last_left: name(footing.last_left),
            found: footing.found,
            refuges: footing.refuges.map(name),
            leg: footing.leg.map(|leg| Leg::new(graph, &leg)),
            announced: footing.leg.is_some() && footing.announced,
            halted: footing.leg.is_some() && footing.halted,
            asked: footing.toll.asked.map(path),
            declined: footing.toll.declined,
            ticket: footing.toll.ticket.map(path),
            trip,
            patrol: walker.patrol.as_ref().map(|patrol| SavedPatrol {
                stops: patrol.stops.iter().copied().map(name).collect(),
                next: patrol.next,
            }),
            wake: walker.wake.as_ref().map(|wake| SavedWake::new(graph, wake)),
            push: walker.push,
            owed: walker.owed,
            displaced: order.pending.displaced.and_then(name),
            rerouted: order.pending.rerouted,
            stranded: footing.stranded,
        }
    }

    /// The footing as it was saved. What the map lacks is as if an edit had just removed it.
    pub fn footing(&self, model: &CostModel) -> Footing {
        let graph = model.graph;
        let node = node_named(graph, Some(&self.node));
        // Scaling a unit vector again could change its last digit.
        let is_unit = (pos(self.heading).distance(Pos::default()) - 1.0).abs() < 1e-12;
        let heading = if is_unit { Some(pos(self.heading)) } else { direction(Pos::default(), pos(self.heading)) };
        let trace = |path: &Option<Path>| {
            path.as_ref().map(|path| path.find(model, node)).map(|(link, from)| Trace { link, from })
        };
        let mut footing = Footing {
            toll: TollState { asked: trace(&self.asked), declined: self.declined, ticket: trace(&self.ticket) },
            came_by: trace(&self.came_by),
            last_left: node_named(graph, self.last_left.as_deref()),
            found: self.found,
            refuges: self.refuges.each_ref().map(|name| node_named(graph, name.as_deref())),
            stranded: self.stranded,
            ..Footing::on(node, pos(self.pos), heading.unwrap_or(Pos::new(1.0, 0.0, 0.0)))
        };
        let Some(leg) = &self.leg else { return footing };
        footing.leg = leg.track(model, node);
        if footing.leg.is_some() {
            footing.announced = self.announced;
            footing.halted = self.halted;
        } else if !leg.back {
            footing.refuges[1] = node_named(graph, leg.path.to.as_deref());
        }
        footing
    }

    /// The walker on a footing that is true to the map.
    pub fn walker(&self, query: Query, footing: &Footing) -> Result<Walker> {
        let node = |name: &Option<String>| node_named(&query.map.graph, name.as_deref());
        let mut walker = Walker::standing(query.map, footing, self.speed);
        let model = query.cost_model()?;
        walker.set_pace(self.pace.clone());
        walker.patrol = (self.patrol.as_ref())
            .map(|patrol| Box::new(Patrol { stops: patrol.stops.iter().map(node).collect(), next: patrol.next }));
        walker.wake = self.wake.as_ref().map(|wake| Box::new(wake.wake(&model)));
        walker.smoothing = self.smoothing;
        walker.push = self.push;
        walker.owed = self.owed;
        walker.pending =
            Pending { displaced: self.displaced.is_some().then(|| node(&self.displaced)), rerouted: self.rerouted };
        walker.plan = match &self.trip {
            SavedPlan::Standing | SavedPlan::Descended { .. } if footing.leg.is_some() => Plan::Rest { blocked: false },
            SavedPlan::Standing => Plan::Idle,
            &SavedPlan::Stopping { blocked } => Plan::Rest { blocked },
            SavedPlan::Running { mark, steps, moved } => Plan::Run(Run {
                mark: mark.as_ref().map(|ends| ends.each_ref().map(node)),
                steps: *steps,
                moved: *moved,
            }),
            SavedPlan::Along(saved) => {
                let mut trail = saved.trail(query)?;
                trail.entry = footing.leg.map_or(CENTRE, |leg| leg.target_drift());
                Plan::Course { trail: Box::new(trail), at: 0, halting: saved.halting }
            }
            SavedPlan::To(goal) => {
                let goal = node_named(&query.map.graph, Some(goal));
                let planned = Course::plan(footing.view(query), footing, goal, self.smoothing);
                planned.map_or(Plan::Rest { blocked: true }, |(course, turned)| {
                    walker.footing = turned;
                    Plan::along(course, 0)
                })
            }
            SavedPlan::Descending => Plan::Field(None),
            &SavedPlan::Gliding { ref trail, ref top, fall } => {
                let trail = trail.trail(query)?;
                walker.descent = Some(Box::new(Descent { trail, at: 0, top: node(top), fall, checked: None }));
                Plan::Field(None)
            }
            SavedPlan::Descended { node: name, blocked: true } => Plan::Field(Some(Event::Blocked(node(name)))),
            SavedPlan::Descended { node: name, blocked: false } => Plan::Field(Some(Event::Arrived(node(name)))),
        };
        walker.note_pace(&model);
        Ok(walker)
    }
}

impl Leg {
    fn new(graph: &Graph, leg: &Track) -> Self {
        Self {
            path: Path::new(graph, leg.from, leg.link, leg.to),
            share: leg.share,
            back: leg.back,
            line: leg.line().map(|ends| ends.map(Into::into)),
        }
    }

    /// The place on this map, if that has the link.
    fn track(&self, model: &CostModel, from: NodeId) -> Option<Track> {
        let graph = model.graph;
        let (link, to) = Some(self.path.find(model, from)).filter(|&(link, _)| link != NO_LINK)?;
        let mut track = Track::new(graph, graph.at(from), graph.hop(link, to)).at(self.share);
        track.back = self.back;
        Some(self.line.map_or(track, |ends| track.along(graph, ends.map(pos))))
    }
}

impl SavedWake {
    fn new(graph: &Graph, wake: &Wake) -> Self {
        let saved = |Stretch { began, track }: &Stretch| SavedStretch {
            from: name_of(graph, track.from),
            began: *began,
            leg: Leg::new(graph, track),
        };
        Self { length: wake.length, stretches: wake.stretches.iter().map(saved).collect() }
    }

    /// The wake on this map, from the last link that the map lacks.
    fn wake(&self, model: &CostModel) -> Wake {
        let mut wake = Wake::new(self.length);
        for stretch in &self.stretches {
            match stretch.leg.track(model, node_named(model.graph, stretch.from.as_deref())) {
                Some(track) => wake.push(Stretch { began: stretch.began, track }),
                None => wake.clear(),
            }
        }
        wake
    }
}

impl SavedTrail {
    fn new(query: Query, trail: &Trail, at: usize, halting: bool) -> Self {
        let graph = &query.map.graph;
        let step = |(at, (link, to))| Path::new(graph, trail.node(at), link, to);
        let drifts = (at..).map_while(|at| trail.hop(graph, at)).map(|(_, drift)| drift);
        // An exact route is kept by any new search, so nothing needs to vouch for it on a map that may have changed.
        let is_needed = |basis: &Basis| trail.is_smoothed || basis.request.strategy != Strategy::Exact;
        Self {
            goal: name_of(graph, trail.wanted),
            start: name_of(graph, trail.node(at)),
            steps: (at..).zip(trail.steps(at)).map(step).collect(),
            drifts: trail.is_smoothed.then(|| drifts.collect()),
            halting,
            own: trail.own.and_then(|node| name_of(graph, node)),
            request: trail
                .basis
                .filter(|basis| basis.state == query.fingerprint() && is_needed(basis))
                .map(|it| it.request),
        }
    }

    /// The trail on this map. A step that the map lacks breaks it, as an edit would have.
    fn trail(&self, query: Query) -> Result<Trail> {
        let (graph, model) = (&query.map.graph, query.cost_model()?);
        let start = node_named(graph, self.start.as_deref());
        let find = |from: &mut NodeId, path: &Path| {
            let (link, to) = path.find(&model, *from);
            *from = to;
            Some((link, to))
        };
        let steps: Vec<_> = self.steps.iter().scan(start, find).collect();
        let mut trail =
            Trail::new(start, steps.into_iter(), self.drifts.clone(), node_named(graph, self.goal.as_deref()));
        trail.own = self.own.as_deref().map(|name| node_named(graph, Some(name)));
        trail.basis = self.request.map(|request| Basis { state: query.fingerprint(), request });
        Ok(trail)
    }
}
