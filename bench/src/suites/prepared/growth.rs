//! Edits that change a prepared map's shape. No peer can follow them without preparing again.

use super::{Bench, ROUTES_AN_EDIT, UNPREPARED};
use crate::race::{race, timed};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::{Edit, Link, NodeId, NodeRef};

impl Bench<'_> {
    /// A frame in which a wall is mined or a link is added, `catch_up` is called, and some routes are found.
    pub(super) fn growth(&self, report: &mut Report) -> Result<()> {
        let (map, mut rng) = (&self.workload.map, self.options.rng());
        let count = self.options.count(50);
        let is_exposed = |node: &NodeRef| {
            let around = map.layout().zip(node.cell()).into_iter().flat_map(|(layout, cell)| layout.neighbours(cell));
            node.is_wall() && around.flat_map(|cell| map.node(map.cell(cell)?)).any(|other| !other.is_wall())
        };
        let walls = rng.choose_multiple(map.nodes().filter(is_exposed).map(NodeRef::id), count);
        self.frames("mining", &walls, |edit, &wall| edit.set_wall(wall, false), report)?;

        // Each joins two nodes that are up to ten steps apart, as a bridge or a ladder would.
        let routes =
            self.workload.all_trips().iter().flat_map(|&(from, to)| map.query(&self.workload.rules).route(from, to));
        let links = routes.filter(|route| !route.links().is_empty()).take(count).map(|route| {
            let steps = route.links().len().min(10);
            ([route.start(), route.nodes()[steps]], 0.95 * route.costs()[steps])
        });
        let add = |edit: &mut Edit, &([from, to], distance): &([NodeId; 2], f64)| {
            edit.add_link(Link::new(from, to).distance(distance)).map(drop)
        };
        self.frames("new links", &links.collect::<Vec<_>>(), add, report)
    }

    fn frames<T>(
        &self,
        case: &str,
        changes: &[T],
        change: impl Fn(&mut Edit, &T) -> downhill::Result<()>,
        report: &mut Report,
    ) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let mut sums = [0.0; 2];
        let times = race(self.options.rounds(), 2, |turn| {
            let mut map = [&self.map, &self.workload.map][turn].clone();
            let mut trips = self.workload.all_trips().iter().cycle();
            let mut frame = |item: &T| -> Result<f64> {
                map.edit(|edit| change(edit, item))?;
                map.catch_up();
                let route =
                    |&(from, to): &(NodeId, NodeId)| Ok(map.query(&self.workload.rules).route(from, to)?.cost());
                trips.by_ref().take(ROUTES_AN_EDIT).map(route).sum()
            };
            let (sum, time) = timed(|| changes.iter().map(&mut frame).sum::<Result<f64>>());
            sums[turn] = sum?;
            Ok(time / changes.len() as f64)
        })?;
        ensure!((sums[0] - sums[1]).abs() <= 1e-5 * sums[1], "{case} on {}: {sums:?}", self.workload.name);
        report.add(
            Row::new("prepared-live", format!("{case}/{}", self.workload.name), times[0]).against(UNPREPARED, times[1]),
        )
    }
}
