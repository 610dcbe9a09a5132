//! Prepared maps against the peers that prepare.

use super::{Bench, Change, time_changes, toggle};
use crate::heap::Mark;
use crate::peers::chunks::{self, Chunks};
use crate::peers::hierarchies::{ALL, CLOSED, UPDATABLE};
use crate::peers::remote::{Remote, Turn};
use crate::race::{race, timed};
use crate::report::{Report, Row};
use crate::suites::Suite;
use crate::suites::routes::{Contest, Tally};
use anyhow::{Context, Result};
use downhill::{Map, NodeId};

impl Bench<'_> {
    pub(super) fn against_rivals(&self, prepare: &Row, report: &mut Report) -> Result<()> {
        let (options, changes) = (self.options, self.changes()?);
        let needs_all = options.runs(Suite::Prepare) || options.runs(Suite::Prepared);
        if !needs_all && changes.is_none() {
            return Ok(());
        }
        let mut remotes = Vec::new();
        for (name, _) in ALL.into_iter().filter(|peer| needs_all || peer.0 == UPDATABLE) {
            match Remote::start(name, &self.flat, options)? {
                Some(remote) => remotes.push(remote),
                None => eprintln!("{name} is left out on {}", self.workload.name),
            }
        }
        let before = Mark::now();
        let (mut chunks, chunking) = timed(|| Chunks::new(&self.workload.map, &self.flat));
        if options.runs(Suite::Prepare) {
            let beside = prepare.clone().beside(chunks::NAME, chunking).with("peer_mb", before.megabytes_since());
            let rows = remotes.iter().map(|Remote { name, preparation, .. }| {
                prepare.clone().against(name, preparation.micros).with("peer_mb", preparation.megabytes)
            });
            let alone = remotes.is_empty().then(|| prepare.clone());
            rows.chain(alone).chain(chunks.is_some().then_some(beside)).try_for_each(|row| report.add(row))?;
        }
        if options.runs(Suite::Prepared) {
            let ours = || self.ours(&self.map);
            let rivals = remotes.iter_mut().map(|remote| remote.router(&self.flat));
            self.contest(1000).hold(options, &mut [ours()].into_iter().chain(rivals).collect::<Vec<_>>(), report)?;
            if let Some(chunks) = &chunks {
                self.contest(200).hold(options, &mut [ours(), chunks.router()], report)?;
            }
        }
        let updatable = remotes.iter_mut().find(|remote| remote.name == UPDATABLE);
        changes.map_or(Ok(()), |changes| self.live(&changes, updatable, chunks.as_mut(), report))
    }

    /// The weight that each arc out of the cell and its neighbours has on the map as it is.
    fn weights_around(&self, map: &Map, cell: NodeId) -> Result<Vec<(u32, u32)>> {
        let (flat, mut weights) = (&self.flat, Vec::new());
        let around = map.layout().zip(map.node(cell)?.cell()).map(|(layout, cell)| layout.neighbours(cell));
        let linked = self.workload.map.node(cell)?.links().flat_map(|link| [link.from(), link.to()]);
        for from in around.context("no cell")?.flat_map(|cell| map.cell(cell)).chain(linked).chain([cell]) {
            if self.workload.map.node(from)?.is_wall() {
                continue;
            }
            let steps = map.query(&self.workload.rules).steps(from)?;
            for (arc, (to, _)) in (flat.first_arc(flat.number(from))..).zip(flat.steps(flat.number(from))) {
                let open = steps.clone().filter(|step| step.to == flat.ids[to as usize]);
                weights.push((arc, open.map(|step| flat.weight(step.cost)).min().unwrap_or(CLOSED)));
            }
        }
        Ok(weights)
    }

    /// One cell walled or reopened, and then some routes.
    fn live(
        &self,
        changes: &[Change],
        mut remote: Option<&mut Remote>,
        mut chunks: Option<&mut Chunks>,
        report: &mut Report,
    ) -> Result<()> {
        let (mut map, mut updates, mut tallies) = (self.map.clone(), Vec::new(), [Tally::default(); 3]);
        for (cell, trips) in changes {
            let before = self.weights_around(&map, *cell)?;
            toggle(&mut map, *cell)?;
            let mut update = self.weights_around(&map, *cell)?;
            update.retain(|weight| !before.contains(weight));
            let mut routers = vec![self.ours(&map)];
            if let Some(chunks) = &mut chunks {
                chunks.toggle(*cell);
                routers.push(chunks.router());
            }
            if let Some(remote) = &mut remote {
                remote.ask(vec![Turn::new(&self.flat, update.clone(), &[])], false)?;
                routers.push(remote.router(&self.flat));
            }
            Contest { judge: map.query(&self.workload.rules), trips, ..self.contest(1) }
                .check(&mut routers, &mut tallies)?;
            updates.push(update);
        }
        let times = race(self.options.rounds(), 3, |turn| {
            let mut total = 0.0;
            match (turn, &mut remote, &mut chunks) {
                (0, ..) => return time_changes(&mut map, &self.workload.rules, changes),
                (1, Some(remote), _) => {
                    let turn = |(change, update): (&Change, &Vec<_>)| Turn::new(&self.flat, update.clone(), &change.1);
                    total = remote.ask(changes.iter().zip(&updates).map(turn).collect(), false)?.micros;
                }
                (2, _, Some(chunks)) => {
                    for (cell, trips) in changes {
                        total += timed(|| chunks.toggle(*cell)).1 + chunks.router().finder.time(trips)?;
                    }
                }
                _ => {}
            }
            Ok(total / changes.len() as f64)
        })?;
        let row = Row::new("prepared-live", &self.workload.name, times[0]);
        report.add(row.clone().against_any(UPDATABLE, remote.and(times.get(1))))?;
        chunks.map_or(Ok(()), |_| report.add(tallies[1].note_on(row.beside(chunks::NAME, times[2]))))
    }
}
