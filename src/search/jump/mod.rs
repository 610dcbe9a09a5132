//! Jump point search (Harabor and Grastien, "Improving Jump Point Search", 2014), for squares of mostly one cost.
//!
//! It is the one search loop with other successors. Cells of the usual cost are *uniform*. Every other cell, gate and
//! edge counts as a wall for jumping, and is crossed step by step from the *border* cells around it.

mod cache;
mod canonical;
mod grid;
mod jumps;
mod lanes;
mod overlay;
mod search;
mod straighten;
mod successors;
mod survey;

pub(crate) use grid::JumpGrid;
pub(crate) use search::{JumpScratch, JumpSearch};
