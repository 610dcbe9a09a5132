//! What each inexact strategy saves in time and loses in cost, and what searching both ways wins back.

use crate::Options;
use crate::maps::Workload;
use crate::race::{race, time_each};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::{Query, Strategy};

const STRATEGIES: [(&str, Strategy); 5] = [
    ("weighted 1.2", Strategy::Weighted(1.2)),
    ("weighted 1.5", Strategy::Weighted(1.5)),
    ("weighted 3", Strategy::Weighted(3.0)),
    ("greedy", Strategy::Greedy),
    ("fewest steps", Strategy::FewestSteps),
];

pub fn run(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let (exact, trips) = (workload.map.query(&workload.rules), workload.trips(options, 200));
    let inexact = STRATEGIES.map(|(_, strategy)| [exact.strategy(strategy), exact.strategy(strategy).both_ways()]);
    let queries: Vec<Query> = [exact].into_iter().chain(inexact.into_iter().flatten()).collect();
    let costs = |query: &Query| trips.iter().map(|&(from, to)| query.cost(from, to)).collect::<Result<Vec<_>, _>>();
    let costs = queries.iter().map(costs).collect::<Result<Vec<_>, _>>()?;
    let each = |turn: usize| Ok(time_each(trips, |(from, to)| queries[turn].route(from, to)));
    let times = race(options.rounds(), queries.len(), each)?;
    let extra = |of: usize| 100.0 * (costs[of].iter().sum::<f64>() / costs[0].iter().sum::<f64>() - 1.0);
    for at in 1..queries.len() {
        let ((name, strategy), both_ways) = (STRATEGIES[(at - 1) / 2], at % 2 == 0);
        let ratios = costs[at].iter().zip(&costs[0]).map(|(cost, least)| cost / least);
        let (best, worst) = (ratios.clone().fold(1.0, f64::min), ratios.fold(1.0, f64::max));
        let promised = if let Strategy::Weighted(weight) = strategy { weight } else { f64::INFINITY };
        ensure!(best > 1.0 - 1e-5 && worst < promised + 1e-5, "{name} costs {best} to {worst} times the cheapest");
        let name = format!("{name}{}/{}", if both_ways { ", both ways" } else { "" }, workload.name);
        let won_back = (both_ways && extra(at - 1) > 1e-6).then(|| 100.0 * (1.0 - extra(at) / extra(at - 1)));
        let row = Row::new("strategies", name, times[at]).against("exact", times[0]);
        let row =
            row.with("time_saved_percent", 100.0 * (1.0 - times[at] / times[0])).with("extra_cost_percent", extra(at));
        report.add(row.with("worst_extra_percent", 100.0 * (worst - 1.0)).with("won_back_percent", won_back))?;
    }
    Ok(())
}
