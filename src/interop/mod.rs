//! Conversions to and from other crates' types.

mod petgraph;
