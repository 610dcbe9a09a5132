//! The plugin on a headless `App`, in one crate so that there is one link step.

mod assets;
mod crowds;
mod drawing;
mod game;
mod guide;
mod searching;
mod taps;
mod transforms;
mod walking;
