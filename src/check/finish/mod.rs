//! Plays a map from its start, to find out whether it can be finished in every order.
//!
//! It is explicit-state model checking. `world` contracts the map, `player` gives a state's successors and `explore`
//! searches them. `unreached` and `stranding` ask the two questions, and `replay` and `script` turn an answer into moves.

mod base;
mod explore;
mod gifts;
mod harm;
mod never_given;
mod patches;
mod player;
mod replay;
mod script;
mod state;
mod stranding;
mod unreached;
mod world;

pub(super) use base::play;
