//! The maps that the suites run on, and the trips to make on each.

pub mod boards;
pub mod files;
pub mod graphs;

use crate::Options;
use anyhow::Result;
use downhill::{Map, NodeId, Rules, Shape};
use fastrand::Rng;

/// Enough trips that no branch predictor learns them, even on a small map.
const MOST_TRIPS: usize = 20_000;

pub type Trip = (NodeId, NodeId);

pub struct Workload {
    pub name: String,
    pub map: Map,
    /// The flags that clear every stage, since no peer knows of a node that can be entered but not left.
    pub rules: Rules,
    /// In random order, each with a route.
    trips: Vec<Trip>,
    /// The same map without its pipe and favoured node.
    pub without_shortcuts: Option<Map>,
}

impl Workload {
    /// A workload of trips between random nodes.
    pub fn new(name: &str, map: Map, rng: &mut Rng) -> Self {
        let (places, mut rules) = (places(&map), Rules::new());
        for flag in map.nodes().flat_map(|node| node.blocks_until()) {
            rules.set_flag(flag);
        }
        let pairs = (0..4 * MOST_TRIPS).filter_map(|_| Some((*rng.choice(&places)?, *rng.choice(&places)?)));
        let has_route = |&(from, to): &Trip| from != to && map.query(&rules).reachable(from, to) == Ok(true);
        let trips = pairs.filter(has_route).take(MOST_TRIPS).collect();
        Self { name: name.into(), map, rules, trips, without_shortcuts: None }
    }

    pub fn all_trips(&self) -> &[Trip] {
        &self.trips
    }

    /// The first trips: `least` on a large map, and more on a small one.
    pub fn trips(&self, options: &Options, least: usize) -> &[Trip] {
        let count = options.count((2_000_000 / self.map.node_count()).max(least).min(MOST_TRIPS));
        &self.trips[..count.min(self.trips.len())]
    }
}

/// Every node that is not a wall.
pub fn places(map: &Map) -> Vec<NodeId> {
    map.nodes().filter(|node| !node.is_wall()).map(|node| node.id()).collect()
}

/// Makes each wanted workload in turn, so that only one is in memory at a time.
pub fn each(options: &Options, mut visit: impl FnMut(Workload) -> Result<()>) -> Result<()> {
    type Make<'a> = &'a dyn Fn(&mut Rng) -> downhill::Result<Map>;
    let (few, many, side) = (options.nodes(60), options.nodes(100_000), options.side(256));
    let volume = |rng: &mut Rng| graphs::volume(many, rng).build();
    let generated: [(String, Make); 10] = [
        (format!("graphs/overworld-{few}"), &|rng| graphs::overworld(few, rng).build()),
        (format!("graphs/hills-{many}"), &|rng| graphs::hills(many, rng).build()),
        (format!("graphs/volume-{many}"), &volume),
        (format!("graphs/volume-{many}-pipe"), &|rng| graphs::volume(many, rng).with_shortcuts(rng).build()),
        (format!("boards/hex-{side}"), &|rng| boards::weighted(Shape::HexOddRows, side, rng)),
        (format!("boards/weighted4-{side}"), &|rng| boards::weighted(Shape::Square4, side, rng)),
        (format!("boards/scatter-{side}"), &|rng| boards::scatter(Shape::Square8, side, 0.1, rng)),
        (format!("boards/caves-{side}"), &|rng| boards::caves(Shape::Square8, side, rng)),
        (format!("boards/rooms-{side}"), &|rng| boards::rooms(Shape::Square8, side, None, rng)),
        (format!("boards/maze-{side}"), &|rng| boards::maze(Shape::Square8, side, 3, rng)),
    ];
    for (name, make) in generated.iter().filter(|(name, _)| options.wants(name)) {
        // The trips have a generator of their own, so that maps of one size get the same trips.
        let mut workload = Workload::new(name, make(&mut options.rng())?, &mut options.rng().fork());
        workload.without_shortcuts = name.ends_with("-pipe").then(|| volume(&mut options.rng())).transpose()?;
        visit(workload)?;
    }
    for (name, path) in files::list(options)? {
        match files::read(&name, &path, &mut options.rng()) {
            Ok(workload) if workload.trips.is_empty() => eprintln!("{name} is left out: it has no routes"),
            Ok(workload) => visit(workload)?,
            Err(error) => eprintln!("{name} is left out: {error}"),
        }
    }
    Ok(())
}
