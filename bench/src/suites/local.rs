//! The same short trips in one corner of ever larger maps, whose time should not grow.

use crate::Options;
use crate::maps::{Trip, boards, graphs, places};
use crate::race::{race, time_each};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::{Map, Rules, Shape};

/// The side of the smallest map, in cells or nodes.
const CORNER: usize = 64;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    if options.wants("local board") {
        let sides = [256, 2048].map(|usual| options.side(usual).clamp(CORNER, 4096));
        let make = |side| boards::endless_scatter(Shape::Square8, side, options.seed);
        compare(options, "local board", 12.0, &[make(CORNER)?, make(sides[0])?, make(sides[1])?], report)?;
    }
    if options.wants("local graph") {
        let sides = [256, 1000].map(|usual| options.side(usual).max(CORNER));
        let whole = graphs::hills(sides[1] * sides[1], &mut options.rng());
        let maps = [whole.corner(CORNER).build()?, whole.corner(sides[0]).build()?, whole.build()?];
        compare(options, "local graph", 12.0 * graphs::SPACING, &maps, report)?;
    }
    Ok(())
}

/// Times trips that cost at most `reach`, and that start too far from the first map's cut edges to feel them.
fn compare(options: &Options, name: &str, reach: f64, maps: &[Map], report: &mut Report) -> Result<()> {
    let (mut rng, rules, smallest) = (options.rng(), Rules::new(), &maps[0]);
    let mut starts = places(smallest);
    starts.retain(|&node| smallest.pos(node).is_ok_and(|pos| pos.x.max(pos.y) < 4.0 * reach));
    let mut trips: Vec<Vec<Trip>> = vec![Vec::new(); maps.len()];
    for _ in 0..options.count(20_000) {
        let range = smallest.query(&rules).range(starts[rng.usize(..starts.len())], reach)?;
        let Some((goal, cost)) = range.iter().nth(rng.usize(..range.len())) else { continue };
        let names = [smallest.node(range.start())?.name(), smallest.node(goal)?.name()];
        for (map, trips) in maps.iter().zip(&mut trips) {
            let (from, to) = (map.id(&names[0])?, map.id(&names[1])?);
            ensure!((map.route(from, to)?.cost() - cost).abs() <= 1e-6 * cost, "{name}: the corners differ");
            trips.push((from, to));
        }
    }
    let each = |turn: usize| Ok(time_each(&trips[turn], |(from, to)| maps[turn].route(from, to)));
    let times = race(options.rounds(), maps.len(), each)?;
    for (map, &time) in maps.iter().zip(&times).skip(1) {
        let row = Row::new("local", format!("{name}/{} nodes", map.node_count()), time);
        report.add(row.against(&format!("downhill on {} nodes", smallest.node_count()), times[0]))?;
    }
    Ok(())
}
