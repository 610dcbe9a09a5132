//! Portals: the goals of a search, and the ways into its few very cheap steps, each with a bound on the rest of the way.

use super::metric::{Metric, least};
use super::pass::Pass;
use super::roads::RoadBox;
use crate::geometry::Spot;
use crate::graph::Direction;
use std::array::from_fn;

/// A spot from which the rest of the way costs at least `onward`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    pub spot: Spot,
    pub onward: f64,
    /// For a stretch of road, the same holds of all within this much of the spot.
    radius: f64,
}

impl Portal {
    const fn goal(spot: Spot) -> Self {
        Self { spot, onward: 0.0, radius: 0.0 }
    }

    /// The least cost by way of it from anywhere within `radius` of a spot.
    #[inline(always)]
    fn cost_from(&self, metric: &Metric, spot: Spot, radius: f64) -> f64 {
        let gap = metric.between(spot, self.spot) - (self.radius + radius);
        self.onward + if gap > 0.0 { gap } else { 0.0 }
    }
}

/// Four portals side by side, so that they are priced as vectors.
#[derive(Clone, Copy, Debug)]
pub(super) struct PortalGroup {
    spots: [[f64; 4]; 3],
    onward: [f64; 4],
    radius: [f64; 4],
}

impl PortalGroup {
    /// Groups portals that are in order of what is left to pay from them.
    pub fn of(portals: &[Portal]) -> impl Iterator<Item = Self> {
        portals.chunks(4).map(|some| {
            let four: [Portal; 4] = from_fn(|at| some[at.min(some.len() - 1)]);
            Self {
                spots: from_fn(|axis| four.map(|portal| portal.spot[axis])),
                onward: four.map(|portal| portal.onward),
                radius: four.map(|portal| portal.radius),
            }
        })
    }

    /// The least cost from a spot by way of any of their portals, if that is below `best`.
    #[inline(always)]
    pub fn lower(groups: &[Self], metric: &Metric, spot: Spot, best: f64) -> f64 {
        // Each arm is compiled for its own metric.
        match *metric {
            _ if groups.is_empty() => best,
            Metric::Straight(rate) => Self::lower_in(groups, &Metric::Straight(rate), spot, best),
            Metric::Cells(weights) => Self::lower_in(groups, &Metric::Cells(weights), spot, best),
            Metric::Wrapped(..) | Metric::Floors(..) => Self::lower_in(groups, metric, spot, best),
        }
    }

    #[inline(always)]
    fn lower_in(groups: &[Self], metric: &Metric, spot: Spot, best: f64) -> f64 {
        let mut lowest = [best; 4];
        for Self { spots: [x, y, z], onward, radius } in groups.iter().take_while(|group| group.onward[0] < best) {
            for at in 0..4 {
                let portal = Portal { spot: [x[at], y[at], z[at]], onward: onward[at], radius: radius[at] };
                lowest[at] = least(portal.cost_from(metric, spot, 0.0), lowest[at]);
            }
        }
        least(least(lowest[0], lowest[2]), least(lowest[1], lowest[3]))
    }
}

/// A step that is cheaper than the metric allows, and the bounds known so far at its two ends.
#[derive(Clone, Copy, Debug)]
struct CheapStep {
    cost: f64,
    near: Portal,
    far: Portal,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PortalFinder {
    /// Those of the last search, in order of what is left to pay from them. Its first goal is left out.
    pub portals: Vec<Portal>,
    steps: Vec<CheapStep>,
}

impl PortalFinder {
    /// Finds the bound at each cheap step and each of `roads`, by Dijkstra's algorithm among those alone.
    ///
    /// Cheap steps lead into listed and favoured nodes, and if the metric holds floors apart, to another floor.
    pub fn find(&mut self, pass: &Pass, metric: &Metric, goals: &[u32], roads: &[RoadBox]) {
        let Self { portals, steps } = self;
        let Pass { model, direction, bounds, .. } = *pass;
        let graph = model.graph;
        let favoured = model.rules.favoured.iter().filter_map(|&id| graph.index(id).ok());
        let landings = bounds.landings.iter().copied().take_while(|_| matches!(metric, Metric::Floors(..)));
        portals.clear();
        portals.extend(goals.iter().map(|&goal| Portal::goal(graph.spot(goal))));
        let direct = |spot: Spot, radius: f64| {
            let costs = portals.iter().map(|goal| goal.cost_from(metric, spot, radius));
            Portal { spot, radius, onward: costs.fold(f64::INFINITY, least) }
        };
        steps.clear();
        for node in bounds.listed.iter().copied().chain(favoured).chain(landings) {
            graph.each_hop(node, Direction::Backward, |hop, base| {
                let cost = model.adjust(hop.node, node, hop.link, base);
                let (near, far) = direction.ends(hop.node, node);
                let [near, far] = [graph.spot(near), graph.spot(far)];
                if cost < metric.between(near, far) {
                    steps.push(CheapStep { cost, near: direct(near, 0.0), far: direct(far, 0.0) });
                }
            });
        }
        for road in roads {
            let far = direct(road.centre(), metric.between(road.centre(), road.corner()));
            steps.push(CheapStep { cost: 0.0, near: Portal { onward: f64::INFINITY, ..far }, far });
        }
        portals.remove(0);
        let through = |step: &CheapStep| step.cost + step.far.onward;
        while let Some(step) = steps
            .iter_mut()
            .filter(|step| through(step) < step.near.onward)
            .min_by(|a, b| through(a).total_cmp(&through(b)))
        {
            step.near.onward = through(step);
            let best = step.near;
            for CheapStep { near, far, .. } in steps.iter_mut() {
                far.onward = least(far.onward, best.cost_from(metric, far.spot, far.radius));
                // A road has to be a portal of its own, however cheap the way on from some part of it is.
                if near.radius == 0.0 {
                    near.onward = least(near.onward, best.cost_from(metric, near.spot, 0.0));
                }
            }
            portals.push(best);
        }
    }

    /// Whether there is a bound at the far end of every cheap step.
    pub fn all_lead_on(&self) -> bool {
        self.steps.iter().all(|step| step.far.onward.is_finite())
    }
}
