//! Ordinary changes to a map or a call that must not throw the speed away. Each is timed beside the same work without it.

use super::upkeep;
use crate::Options;
use crate::maps::{boards, places};
use crate::race::{race, timed};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::{Cell, Edit, Goals, Grid, Link, LinkId, Map, Node, NodeId, Rules, Shape, Walker};
use std::hint::black_box;

type Cliff = fn(&Options, &str, &mut Report) -> Result<()>;

const CLIFFS: [(&str, Cliff); 9] = [
    ("road", upkeep::road),
    ("stairs", upkeep::stairs),
    ("mined out", upkeep::mined_out),
    ("large edits", upkeep::large_edits),
    ("open board", upkeep::open_board),
    ("hub", hub),
    ("float costs", float_costs),
    ("many goals", many_goals),
    ("descend", descend),
];

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    CLIFFS.iter().filter(|(name, _)| options.wants(name)).try_for_each(|(name, run)| run(options, name, report))
}

/// Times the work with the change, which is turn 0, beside that without. Both do `count` things and must agree on a sum.
pub fn compare(
    options: &Options,
    [name, without]: [&str; 2],
    count: usize,
    mut turn: impl FnMut(usize) -> Result<(f64, f64)>,
) -> Result<Row> {
    let mut sums = [0.0; 2];
    let times = race(options.rounds(), 2, |who| {
        let (sum, time) = turn(who)?;
        sums[who] = sum;
        Ok(time / count as f64)
    })?;
    ensure!((sums[0] - sums[1]).abs() <= 1e-6 * sums[0] && sums[0] > 0.0, "{name}: the results differ, {sums:?}");
    Ok(Row::new("cliffs", name, times[0]).beside(without, times[1]))
}

/// A spoke of a star: its link, and the nodes at its inner and outer end.
type Spoke = (LinkId, NodeId, NodeId);

/// Stars with this many spokes each and `count` in all, and those spokes in random order.
fn stars(options: &Options, count: usize, each: usize) -> Result<(Map, Vec<Spoke>)> {
    let side = count.isqrt();
    let pos = |at: usize| ((at % side) as f64, (at / side) as f64);
    let hubs = (0..count).step_by(each).map(|at| Node::new(format!("hub {}", at / each), pos(at)));
    let rims = (0..count).map(|at| Node::new(at.to_string(), pos(at)));
    let links = (0..count).map(|at| Link::new(format!("hub {}", at / each), at.to_string()).distance(1000));
    let map = Map::builder().nodes(hubs.chain(rims)).links(links).build()?;
    let mut spokes: Vec<Spoke> = map.links().map(|link| (link.id(), link.from(), link.to())).collect();
    options.rng().shuffle(&mut spokes);
    Ok((map, spokes))
}

/// Edits beside a node with 100,000 links, and the same beside nodes with 4.
fn hub(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    type Change = fn(&mut Edit, Spoke) -> downhill::Result<()>;
    let count = options.nodes(100_000);
    let maps = [stars(options, count, count)?, stars(options, count, 4)?];
    let lengthen: Change = |edit, (link, ..)| edit.set_distance(link, Some(2000.0));
    let replace: Change = |edit, (link, hub, rim)| {
        edit.remove_link(link)?;
        edit.add_link(Link::new(hub, rim).distance(3000)).map(drop)
    };
    let few = count.min(options.count(1000));
    let cases: [(&str, Change, usize, usize); 5] = [
        ("set_offset", |edit, (.., rim)| edit.set_offset(rim, 5), few, 1),
        ("a door", |edit, (.., rim)| edit.set_cell(rim, Cell::open().unless(["alarm"])), few, 1),
        ("set_distance", lengthen, few, 1),
        ("a link removed and added", replace, few, 1),
        ("set_distance, 2 in 5 as one edit", lengthen, count * 2 / 5, count),
    ];
    for (case, change, changes, batch) in cases {
        let turn = |who: usize| {
            let (mut map, spokes) = (maps[who].0.clone(), &maps[who].1[..changes]);
            let mut edit = |batch: &[Spoke]| map.edit(|edit| batch.iter().try_for_each(|&spoke| change(edit, spoke)));
            let (edited, time) = timed(|| spokes.chunks(batch).try_for_each(&mut edit));
            edited?;
            let costs = spokes.iter().take(20).map(|&(_, hub, rim)| Ok(map.route(hub, rim)?.cost()));
            Ok((costs.sum::<Result<f64>>()?, time))
        };
        report.add(compare(options, [&format!("{name}/{count} links, {case}"), "4 links"], changes, turn)?)?;
    }
    Ok(())
}

/// A board with a terrain for each of 100,000 cells, and one with the same costs as offsets.
fn float_costs(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    let (side, mut rng) = (options.side(317), options.rng());
    let costs: Vec<f64> = (0..side * side).map(|_| 1.0 + rng.f64()).collect();
    let as_offset = |(column, row)| Cell::open().offset(costs[row as usize * side + column as usize] - 1.0);
    let grids = [
        Grid::from_arrays(Shape::Square4, side, &vec![true; costs.len()], &costs)?,
        Grid::from_fn(Shape::Square4, (side, side), as_offset)?,
    ];
    let maps = grids.map(|grid| Map::builder().terrain("mud", 3).grid(grid).build());
    let maps = maps.into_iter().collect::<Result<Vec<Map>, _>>()?;
    let mut coordinate = || rng.i32(1..side as i32);
    let cells: Vec<_> = (0..options.count(2000)).map(|_| (coordinate(), coordinate())).collect();
    let mut wader = Rules::new();
    wader.set_multiplier("mud", 2)?;
    let steps = |map: &Map, rules: &Rules| -> Result<f64> {
        let step = |&(column, row): &(i32, i32)| {
            Ok(map.query(rules).cost(map.cell((column - 1, row))?, map.cell((column, row))?)?)
        };
        cells.iter().map(step).sum()
    };
    let edits = |who: usize| {
        let mut map = maps[who].clone();
        let mut edit = |&cell: &(i32, i32)| {
            let cell = map.cell(cell)?;
            [true, false].into_iter().try_for_each(|wall| map.edit(|edit| edit.set_wall(cell, wall)))
        };
        let (edited, time) = timed(|| cells.iter().try_for_each(&mut edit));
        edited?;
        Ok((steps(&map, &Rules::new())?, time))
    };
    let label = |case: &str| format!("{name}/{} cells, {case}", costs.len());
    report.add(compare(options, [&label("set_wall"), "offsets"], 2 * cells.len(), edits)?)?;
    for (case, rules) in [("one step", &Rules::new()), ("one step, own multiplier", &wader)] {
        let routes = |who: usize| summed(|| steps(&maps[who], rules));
        report.add(compare(options, [&label(case), "offsets"], cells.len(), routes)?)?;
    }
    Ok(())
}

/// The sum that the work gives, and the microseconds that it took.
pub fn summed(work: impl FnOnce() -> Result<f64>) -> Result<(f64, f64)> {
    let (sum, time) = timed(work);
    Ok((sum?, time))
}

/// The nearest of 20,000 goals in a set, and of the same goals in the game's own array.
fn many_goals(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    let (mut rng, rules) = (options.rng(), Rules::new());
    let map = boards::scatter(Shape::Square8, options.side(500), 0.1, &mut rng)?;
    let mut nodes = places(&map);
    rng.shuffle(&mut nodes);
    let (goals, starts) = nodes.split_at(options.nodes(20_000).min(nodes.len() / 2));
    let starts = &starts[..starts.len().min(options.count(20_000))];
    let set = map.goal_set(goals.iter().copied())?;
    let mut is_goal = vec![false; map.node_bound()];
    goals.iter().for_each(|goal| is_goal[goal.index()] = true);
    let test = |node: NodeId| is_goal[node.index()];
    let turn = |who: usize| {
        let goals = [Goals::Set(&set), Goals::Where(&test)][who];
        let cost = |&start: &NodeId| map.query(&rules).nearest(start, goals, None).map_or(0.0, |route| route.cost());
        summed(|| Ok(starts.iter().map(cost).sum()))
    };
    report.add(compare(options, [&format!("{name}/{} in a set", goals.len()), "Goals::Where"], starts.len(), turn)?)
}

/// One frame for 2,000 walkers that pass four cells a second, down a field and along its routes.
fn descend(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    const FRAMES: usize = 120;
    let (mut rng, rules) = (options.rng(), Rules::new());
    let map = boards::scatter(Shape::Square8, options.side(256), 0.1, &mut rng)?;
    let (query, nodes) = (map.query(&rules), places(&map));
    let field = query.field(nodes[nodes.len() / 2])?;
    let routes = std::iter::repeat_with(|| field.route(query, nodes[rng.usize(..nodes.len())]));
    let routes: Vec<_> = routes.flatten().take(options.nodes(2000)).collect();
    let turn = |who: usize| {
        let pass = |walker: &mut Walker, seconds: f64| match who {
            0 => walker.descend(query, &field, seconds),
            _ => walker.advance(query, seconds),
        };
        let mut walkers = Vec::new();
        for route in &routes {
            let mut walker = Walker::new(&map, route.start(), 4)?;
            walker.follow(query, route.clone())?;
            pass(&mut walker, 0.0)?.for_each(drop);
            walkers.push(walker);
        }
        let (_, time) = summed(|| {
            for _ in 0..FRAMES {
                for walker in &mut walkers {
                    black_box((pass(walker, 1.0 / 60.0)?.count(), walker.pos()));
                }
            }
            Ok(0.0)
        })?;
        // Of equally cheap steps the two may take different ones, but all must arrive at the same time.
        let mut frames = 0.0;
        for walker in &mut walkers {
            while walker.is_moving() {
                pass(walker, 1.0 / 3.0)?.for_each(drop);
                frames += 1.0;
            }
        }
        Ok((frames, time))
    };
    report.add(compare(options, [&format!("{name}/{} walkers", routes.len()), "advance"], FRAMES, turn)?)
}
