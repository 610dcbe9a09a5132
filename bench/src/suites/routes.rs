//! A contest of whole routes: first checked, then timed.

use crate::Options;
use crate::maps::Trip;
use crate::peers::Router;
use crate::race::race;
use crate::report::{Report, Row};
use anyhow::{Context, Result, ensure};
use downhill::{NodeId, Query};

/// The trips that every contestant makes, and who prices their routes.
#[derive(Clone, Copy)]
pub struct Contest<'a> {
    pub suite: &'static str,
    pub workload: &'a str,
    pub judge: Query<'a>,
    pub trips: &'a [Trip],
    /// How far a peer's integer cost for one step may be from the true one.
    pub rounding: f64,
}

/// What a router's routes cost, and what ours cost on the same trips.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    theirs: f64,
    ours: f64,
    missed: usize,
}

impl Tally {
    pub fn note_on(self, row: Row) -> Row {
        let row = row.with("peer_extra_cost_percent", 100.0 * (self.theirs / self.ours - 1.0));
        row.with("peer_missed_routes", (self.missed > 0).then_some(self.missed as f64))
    }
}

impl Contest<'_> {
    /// Reports each of the other routers against the first, which is ours.
    pub fn hold(&self, options: &Options, routers: &mut [Router], report: &mut Report) -> Result<()> {
        let mut tallies = vec![Tally::default(); routers.len()];
        self.check(routers, &mut tallies)?;
        let each = |turn: usize| Ok(routers[turn].finder.time(self.trips)? / self.trips.len() as f64);
        let times = race(options.rounds(), tallies.len(), each)?;
        let row = || Row::new(self.suite, self.workload, times[0]);
        if routers.len() == 1 {
            return report.add(row());
        }
        for ((router, &time), tally) in routers.iter().zip(&times).zip(tallies).skip(1) {
            let (rival, other) = (row().against(router.name, time), row().beside(router.name, time));
            report.add(if router.is_rival { rival } else { tally.note_on(other) })?;
        }
        Ok(())
    }

    /// Checks that each rival's routes can be walked and cost what the first router's do, and tallies them all.
    pub fn check(&self, routers: &mut [Router], tallies: &mut [Tally]) -> Result<()> {
        for &trip in self.trips {
            let mut ours = None;
            for (router, tally) in routers.iter_mut().zip(&mut *tallies) {
                let fault = format!("{} on {}, {trip:?}", router.name, self.workload);
                let Some(nodes) = router.finder.nodes(trip)? else {
                    ensure!(!router.is_rival, "{fault}: no route");
                    tally.missed += 1;
                    continue;
                };
                ensure!(nodes.first() == Some(&trip.0) && nodes.last() == Some(&trip.1), "{fault}: wrong ends");
                let cost = match self.judge.route_through(nodes.iter().copied()) {
                    Ok(route) => route.cost(),
                    Err(_) if !router.is_rival => self.price_freely(&nodes)?,
                    Err(error) => return Err(error).context(fault),
                };
                let (our_cost, our_steps) = *ours.get_or_insert((cost, nodes.len()));
                let rounding = self.rounding * (nodes.len() + our_steps) as f64;
                let allowed = -1e-5 * our_cost..=(1e-5 + router.forgiven) * our_cost + rounding;
                let agrees = !router.is_rival || allowed.contains(&(cost - our_cost));
                ensure!(agrees, "{fault}: its route costs {cost} and ours {our_cost}");
                (tally.theirs, tally.ours) = (tally.theirs + cost, tally.ours + our_cost);
            }
        }
        Ok(())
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
