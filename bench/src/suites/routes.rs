//! A contest of whole routes: first checked, then timed.

use crate::Options;
use crate::maps::Trip;
use crate::peers::{Promise, Router};
use crate::race::race;
use crate::report::{Report, Row};
use anyhow::{Context, Result, ensure};
use downhill::{NodeId, Query};

/// The trips that every contestant makes, and who prices their routes.
pub struct Contest<'a> {
    pub suite: &'static str,
    pub workload: &'a str,
    pub judge: Query<'a>,
    pub trips: &'a [Trip],
    /// How far a peer's integer cost for one step may be from the true one.
    pub rounding: f64,
}

impl Contest<'_> {
    /// Reports each of the other routers against the first, which is ours.
    pub fn hold(&self, options: &Options, routers: &mut [Router], report: &mut Report) -> Result<()> {
        let extra_costs = self.check(routers)?;
        let times = race(options.rounds(), routers.len(), self.trips.len(), |turn| routers[turn].run(self.trips));
        let row = || Row::new(self.suite, self.workload, times[0]);
        if routers.len() == 1 {
            return report.add(row());
        }
        for ((router, &time), extra_cost) in routers.iter().zip(&times).zip(extra_costs).skip(1) {
            report.add(match router.promise {
                Promise::Cheapest => row().against(router.name, time),
                Promise::Other => row().beside(router.name, time).with("peer_extra_cost_percent", extra_cost),
            })?;
        }
        Ok(())
    }

    /// Holds each router to its promise, and gives how many percent dearer its routes are than the first one's.
    pub fn check(&self, routers: &mut [Router]) -> Result<Vec<f64>> {
        let mut totals = vec![0.0; routers.len()];
        for &trip in self.trips {
            let mut ours = None;
            for (router, total) in routers.iter_mut().zip(&mut totals) {
                let fault = format!("{} on {}, {trip:?}", router.name, self.workload);
                let nodes = router.nodes(trip).with_context(|| format!("{fault}: no route"))?;
                ensure!(nodes.first() == Some(&trip.0) && nodes.last() == Some(&trip.1), "{fault}: wrong ends");
                let steps = nodes.len();
                let cost = match self.judge.route_through(nodes.iter().copied()) {
                    Ok(route) => route.cost(),
                    Err(_) if router.promise == Promise::Other => self.price_freely(&nodes)?,
                    Err(error) => return Err(error).context(fault),
                };
                let (our_cost, our_steps) = *ours.get_or_insert((cost, steps));
                let allowed = -1e-5 * our_cost..=1e-5 * our_cost + self.rounding * (steps + our_steps) as f64;
                let agrees = router.promise == Promise::Other || allowed.contains(&(cost - our_cost));
                ensure!(agrees, "{fault}: its route costs {cost} and ours {our_cost}");
                *total += cost;
            }
        }
        Ok(totals.iter().map(|total| 100.0 * (total / totals[0] - 1.0)).collect())
    }

    /// The cost of a path that may visit a node twice, or cut a corner at the cost of its length.
    fn price_freely(&self, nodes: &[NodeId]) -> Result<f64> {
        let map = self.judge.map();
        let price = |pair: &[NodeId]| match self.judge.steps(pair[0])?.find(|step| step.to == pair[1]) {
            Some(step) => Ok(step.cost),
            None => Ok(map.pos(pair[0])?.distance(map.pos(pair[1])?)),
        };
        nodes.windows(2).map(price).sum()
    }
}
