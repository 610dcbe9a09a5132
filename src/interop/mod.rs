//! Conversions to and from other crates' types.

#[cfg(feature = "mint")]
mod mint;
mod petgraph;
