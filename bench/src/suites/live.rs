//! Large boards that change: wall edits, goals out of reach, many walkers, and repairing a field.

use super::travel::set_out;
use crate::Options;
use crate::heap::Mark;
use crate::maps::{boards, places};
use crate::peers::flood::Flood;
use crate::peers::{self, Flat, Router};
use crate::race::{median, race, timed};
use crate::report::{Report, Row};
use anyhow::{Context, Result, ensure};
use downhill::{Cell, Field, Map, NodeId, Rules, Shape};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

/// A board, and a traveller who can open its doors.
struct Stage<'a> {
    options: &'a Options,
    name: String,
    map: Map,
    rules: Rules,
    rng: Rng,
    /// The cells of its largest room.
    mainland: Vec<NodeId>,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let side = options.side(1000);
    for style in ["open", "rooms", "maze"] {
        let (name, mut rng, mut rules) = (format!("{style}-{side}"), options.rng(), Rules::new());
        if !options.wants(&name) {
            continue;
        }
        let map = match style {
            "open" => boards::scatter(Shape::Square8, side, 0.0, &mut rng),
            "rooms" => boards::rooms(Shape::Square8, side, Some("key"), &mut rng),
            _ => boards::maze(Shape::Square8, side, 1, &mut rng),
        }?;
        rules.set_flag("key");
        let mainland = rooms_by_size(&map)?.swap_remove(0);
        let mut stage = Stage { options, name, map, rules, rng, mainland };
        let (mut narrowed, gap) = if style == "maze" { stage.with_middle_corridor()? } else { stage.with_one_gap()? };
        stage.edits(report)?;
        stage.split(&mut narrowed, gap, report)?;
        stage.unreachable(report)?;
        stage.walkers(report)?;
        stage.repairs(&mut narrowed, gap, report)?;
    }
    Ok(())
}

fn rooms_by_size(map: &Map) -> Result<Vec<Vec<NodeId>>> {
    let mut rooms: BTreeMap<_, Vec<NodeId>> = BTreeMap::new();
    for node in places(map) {
        rooms.entry(map.room(node)?).or_default().push(node);
    }
    let mut rooms: Vec<_> = rooms.into_values().collect();
    rooms.sort_by_key(|room| std::cmp::Reverse(room.len()));
    Ok(rooms)
}

/// Walls an open cell or opens a wall, and gives the microseconds that took, rooms included.
fn toggle(map: &mut Map, cell: NodeId) -> Result<f64> {
    let wall = !map.node(cell)?.is_wall();
    let (room, time) = timed(|| map.edit(|edit| edit.set_wall(cell, wall)).and_then(|()| map.room(cell)));
    ensure!(room?.is_none() == wall, "the edit did not take");
    Ok(time)
}

/// The cells in the second largest room, as a percentage of those in the two largest.
fn balance(map: &Map) -> Result<f64> {
    let sizes: Vec<f64> = rooms_by_size(map)?.iter().map(|room| room.len() as f64).chain([0.0]).collect();
    Ok(100.0 * sizes[1] / (sizes[0] + sizes[1]))
}

impl Stage<'_> {
    fn row(&self, what: &str, ours_us: f64) -> Row {
        Row::new("live", format!("{what}/{}", self.name), ours_us)
    }

    fn any_cell(&mut self) -> Result<NodeId> {
        let (columns, rows) = self.map.layout().context("no board")?.size();
        Ok(self.map.cell((self.rng.i32(0..columns), self.rng.i32(0..rows)))?)
    }

    fn crossing(&self) -> Result<Vec<NodeId>> {
        let (first, last) = (self.mainland[0], self.mainland[self.mainland.len() - 1]);
        Ok(self.map.query(&self.rules).route(first, last)?.nodes().to_vec())
    }

    /// The map with a wall down its middle, and the one gap in that wall.
    fn with_one_gap(&self) -> Result<(Map, NodeId)> {
        let (mut map, (columns, rows)) = (self.map.clone(), self.map.layout().context("no board")?.size());
        let column_of = |cell: NodeId| cell.index() as i32 % columns;
        let inside_rooms = self.crossing()?.into_iter().filter(|&cell| column_of(cell) % boards::ROOM as i32 == 5);
        let gap = inside_rooms.min_by_key(|&cell| column_of(cell).abs_diff(columns / 2)).context("no route crosses")?;
        let wall = (0..rows).map(|row| map.cell((column_of(gap), row))).collect::<Result<Vec<_>, _>>()?;
        map.edit(|edit| wall.iter().try_for_each(|&cell| edit.set_wall(cell, cell != gap)))?;
        Ok((map, gap))
    }

    /// The maze, and the cell on the way across it that divides it most evenly.
    fn with_middle_corridor(&self) -> Result<(Map, NodeId)> {
        let (mut map, route) = (self.map.clone(), self.crossing()?);
        let mut best = (0.0, route[0]);
        for &cell in route.iter().step_by(route.len().div_ceil(24)) {
            toggle(&mut map, cell)?;
            let balance = balance(&map)?;
            best = if balance > best.0 { (balance, cell) } else { best };
            toggle(&mut map, cell)?;
        }
        Ok((map, best.1))
    }

    /// The time of each flood fill on the map as it is, having checked that it finds our rooms.
    fn floods(&self, map: &Map) -> Result<Vec<f64>> {
        let mut flood = Flood::new(map);
        let fills = Flood::FILLS.iter().take(self.options.contestants(3) - 1);
        let time = |&(name, fill)| {
            flood.label(fill);
            let time = timed(|| flood.label(fill)).1;
            let mut pairs = BTreeSet::new();
            for node in map.nodes() {
                pairs.insert((map.room(node.id())?, node.cell().and_then(|cell| flood.room(cell))));
            }
            let (ours, theirs): (BTreeSet<_>, BTreeSet<_>) = pairs.iter().copied().unzip();
            ensure!(ours.len() == pairs.len() && theirs.len() == pairs.len(), "{name} finds other rooms");
            Ok(time)
        };
        fills.map(time).collect()
    }

    fn against_floods(row: &Row, floods: &[Vec<f64>], report: &mut Report) -> Result<()> {
        if floods[0].is_empty() {
            return report.add(row.clone());
        }
        let time = |fill: usize| median(floods.iter().map(|round| round[fill]).collect());
        (0..).zip(Flood::FILLS).try_for_each(|(fill, (name, _))| report.add(row.clone().against(name, time(fill))))
    }

    /// Random cells are walled or opened, one edit each.
    fn edits(&mut self, report: &mut Report) -> Result<()> {
        let count = self.options.count(5000).min(self.map.node_count() / 100);
        let cells = (0..count).map(|_| self.any_cell()).collect::<Result<Vec<_>>>()?;
        let (mut times, mut floods) = (vec![Vec::new(); count], Vec::new());
        for _ in 0..self.options.rounds() {
            for (&cell, times) in cells.iter().zip(&mut times) {
                times.push(toggle(&mut self.map, cell)?);
            }
            floods.push(self.floods(&self.map)?);
            cells.iter().try_for_each(|&cell| toggle(&mut self.map, cell).map(drop))?;
        }
        let times: Vec<f64> = times.into_iter().map(median).collect();
        let slowest = times.iter().copied().fold(0.0, f64::max);
        Self::against_floods(&self.row("median edit", median(times)), &floods, report)?;
        Self::against_floods(&self.row("slowest edit", slowest), &floods, report)
    }

    /// The edit that splits the map in two, and the one that joins it again.
    fn split(&self, map: &mut Map, gap: NodeId, report: &mut Report) -> Result<()> {
        let (mut splits, mut joins, mut floods, mut smaller_side) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
        for _ in 0..self.options.rounds() {
            splits.push(toggle(map, gap)?);
            smaller_side = balance(map)?;
            floods.push(self.floods(map)?);
            joins.push(toggle(map, gap)?);
            ensure!(balance(map)? < smaller_side, "the edit split nothing");
        }
        let split = self.row("splitting edit", median(splits)).with("smaller_side_percent", smaller_side);
        Self::against_floods(&split, &floods, report)?;
        Self::against_floods(&self.row("joining edit", median(joins)), &floods, report)
    }

    /// A goal ringed by walls, and one ringed by locked doors.
    fn unreachable(&mut self, report: &mut Report) -> Result<()> {
        let goal = self.mainland[self.mainland.len() - 1];
        let ring: Vec<NodeId> = self.map.query(&self.rules).steps(goal)?.map(|step| step.to).collect();
        for (what, cell) in [("walled goal", Cell::wall()), ("locked goal", Cell::open().needs(["lost key"]))] {
            let mut map = self.map.clone();
            map.edit(|edit| ring.iter().try_for_each(|&node| edit.set_cell(node, cell.clone())))?;
            let starts: Vec<_> = rooms_by_size(&map)?.swap_remove(0);
            let starts = (0..20_000).filter_map(|_| self.rng.choice(&starts)).copied();
            let trips: Vec<_> =
                starts.filter(|from| *from != goal && !ring.contains(from)).map(|at| (at, goal)).collect();
            let flat = Flat::new(&map, &self.rules);
            let mut routers = [Router::query("downhill", map.query(&self.rules)), peers::plain::pathfinding(&flat)];
            let (counts, contestants) = ([trips.len(), 2], self.options.contestants(2));
            for (router, count) in routers.iter_mut().zip(counts).take(contestants) {
                for &trip in &trips[..count] {
                    ensure!(router.finder.nodes(trip)?.is_none(), "{} got in", router.name);
                }
            }
            let each = |turn: usize| Ok(routers[turn].finder.time(&trips[..counts[turn]])? / counts[turn] as f64);
            let times = race(self.options.rounds(), contestants, each)?;
            report.add(self.row(what, times[0]).against_any("pathfinding", times.get(1)))?;
        }
        Ok(())
    }

    /// The time to send off each of 200 walkers, and the memory that they and the map's scratch then hold.
    fn walkers(&mut self, report: &mut Report) -> Result<()> {
        let trips: Vec<_> =
            (0..200).map(|_| [(); 2].map(|()| self.mainland[self.rng.usize(..self.mainland.len())])).collect();
        let map = self.map.clone();
        let (query, before) = (map.query(&self.rules), Mark::now());
        let (walkers, time) =
            timed(|| trips.iter().map(|&trip| set_out(query, trip.into(), 3.0)).collect::<Result<Vec<_>>>());
        let (walkers, megabytes) = (walkers?, before.megabytes_since());
        report.add(self.row("200 walkers", time / walkers.len() as f64).with("ours_mb", megabytes))
    }

    /// Makes and unmakes an edit at each cell, repairing the field each time. Gives both repairs' times for each.
    fn repair_after(&self, map: &mut Map, field: &mut Field, cells: &[NodeId]) -> Result<Vec<[f64; 2]>> {
        let mut repair = |cell, checked: bool| {
            toggle(map, cell)?;
            let query = map.query(&self.rules);
            let (written, time) = timed(|| field.repair(query));
            written?;
            if checked {
                let fresh = query.field(field.goals())?;
                let same = |node: &NodeId| field.cost(query, *node) == fresh.cost(query, *node);
                ensure!(self.mainland.iter().step_by(7).all(same), "a repaired field differs from a fresh one");
            }
            Ok(time)
        };
        (0..).zip(cells).map(|(at, &cell)| Ok([repair(cell, at == 0)?, repair(cell, at == 0)?])).collect()
    }

    /// Repairs after random edits, and after the worst: beside the goal, and across the whole map.
    fn repairs(&mut self, narrowed: &mut Map, gap: NodeId, report: &mut Report) -> Result<()> {
        let goal = self.crossing().map(|route| route[route.len() / 3])?;
        let mut map = self.map.clone();
        let beside: Vec<NodeId> = map.query(&self.rules).steps(goal)?.map(|step| step.to).collect();
        let (mut random, mut worst, mut rebuilds) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.options.rounds() {
            let cells = (0..self.options.count(60)).map(|_| self.any_cell()).collect::<Result<Vec<_>>>()?;
            let (field, time) = timed(|| map.query(&self.rules).field(goal));
            rebuilds.push(time);
            let mut field = field?;
            let mut times = self.repair_after(&mut map, &mut field, &cells)?;
            random.extend(times.iter().map(|time| time[0]));
            times.extend(self.repair_after(&mut map, &mut field, &beside)?);
            let mut field = narrowed.query(&self.rules).field(goal)?;
            times.extend(self.repair_after(narrowed, &mut field, &[gap])?);
            worst.push(times.into_iter().flatten().fold(0.0, f64::max));
        }
        let rebuild = median(rebuilds);
        report.add(self.row("median repair", median(random)).against("a new field", rebuild))?;
        report.add(self.row("worst repair", median(worst)).against("a new field", rebuild))
    }
}
