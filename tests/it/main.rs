//! Every integration test, in one crate so that there is one link step.

mod catching_up;
mod changes;
#[cfg(feature = "cli")]
mod cli;
mod comments;
mod crowd;
mod curves;
#[cfg(feature = "svg")]
mod drawing;
mod edges;
mod edits;
mod facts;
mod finishing;
mod floors;
mod flow;
mod geometry;
mod growing;
mod including;
mod isometric;
mod jumps;
mod large_walkers;
mod layers;
#[cfg(feature = "ldtk")]
mod ldtk;
mod loading;
mod manual;
mod messages;
mod petgraph;
mod plain;
mod prepared;
mod queries;
mod refusals;
mod release_0_2;
mod reloading;
mod roads;
mod samples;
mod saving;
mod sharing;
mod shortcuts;
mod sight;
mod sizes;
mod snapshots;
mod staleness;
mod states;
mod three_worlds;
mod ties;
#[cfg(feature = "tiled")]
mod tiled;
mod travel;
mod warnings;
