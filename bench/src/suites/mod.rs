//! What is measured.

mod cliffs;
mod crowd;
mod features;
mod floors;
mod jumps;
mod live;
mod load;
mod local;
mod plain;
mod prepared;
mod routes;
mod snapshots;
mod spread;
mod states;
mod strategies;
mod travel;
mod upkeep;

use crate::maps::Workload;
use crate::report::Report;
use crate::{Options, maps};
use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Suite {
    /// Whole routes with no preparation.
    Plain,
    /// Jumping against A* cell by cell, on boards of squares with doors, pipes, floors, patches and others in the way.
    Jumps,
    /// Movement ranges.
    Range,
    /// The cost from every node to a goal.
    Field,
    /// The inexact strategies, one way and both ways, against the exact one.
    Strategies,
    /// Whole routes on prepared maps.
    Prepared,
    /// The time and memory that preparing takes, on one thread.
    Prepare,
    /// Prepared maps under wall edits, and under rules that block nodes.
    PreparedLive,
    /// Two threads that share a map, against one.
    Threads,
    /// Wall edits, goals out of reach and repaired fields, on large boards.
    Live,
    /// Routes through four floors with thin walls and twelve stairs, plain and prepared.
    Floors,
    /// Prepared maps to bytes and back.
    Snapshots,
    /// Loading from text.
    Load,
    /// Short trips on ever larger maps.
    Local,
    /// Walkers and picking.
    Travel,
    /// Routes that must be paid for with keys and coins.
    Tolls,
    /// Routes over turns, and with a cost for changing heading, on hex boards.
    Turns,
    /// Routes among rivers and roads, and edits to edges.
    Edges,
    /// Routes for a traveller of 2×2 cells.
    Sizes,
    /// Crowds with random goals.
    Crowd,
    /// Ordinary changes to a map or a call that must not throw the speed away.
    Cliffs,
    /// Every suite.
    All,
}

type OnEachMap = fn(&Options, &Workload, &mut Report) -> Result<()>;
type OnItsOwnMaps = fn(&Options, &mut Report) -> Result<()>;

const ON_EACH_MAP: [(&[Suite], OnEachMap); 9] = [
    (&[Suite::Plain], plain::run),
    (&[Suite::Jumps], jumps::run),
    (&[Suite::Range], spread::range),
    (&[Suite::Field], spread::field),
    (&[Suite::Turns], states::turns),
    (&[Suite::Sizes], features::sizes),
    (&[Suite::Snapshots], snapshots::run),
    (&[Suite::Strategies], strategies::run),
    (&[Suite::Prepared, Suite::Prepare, Suite::PreparedLive, Suite::Threads], prepared::run),
];

const ON_THEIR_OWN_MAPS: [(Suite, OnItsOwnMaps); 9] = [
    (Suite::Floors, floors::run),
    (Suite::Edges, features::edges),
    (Suite::Live, live::run),
    (Suite::Tolls, states::tolls),
    (Suite::Load, load::run),
    (Suite::Local, local::run),
    (Suite::Travel, travel::run),
    (Suite::Crowd, crowd::run),
    (Suite::Cliffs, cliffs::run),
];

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let wanted = ON_EACH_MAP.iter().filter(|(suites, _)| suites.iter().any(|&suite| options.runs(suite)));
    if wanted.clone().next().is_some() {
        maps::each(options, |workload| wanted.clone().try_for_each(|(_, run)| run(options, &workload, report)))?;
    }
    ON_THEIR_OWN_MAPS.iter().filter(|(suite, _)| options.runs(*suite)).try_for_each(|(_, run)| run(options, report))
}
