//! A second, plain implementation of maps and their cost model, to hold the library to.
//!
//! It shares no logic with the library: plain structs, a list of steps, and Dijkstra.

mod borders;
mod checks;
mod contents;
mod edits;
mod generate;
mod growth;
mod judge;
mod sizes;
mod traveller;
mod world;

pub use generate::{SHAPES, Style};
pub use judge::{Crowds, Judge};
pub use traveller::Traveller;
pub use world::{STAGGERED, Twin};

use downhill::Map;
use fastrand::Rng;

/// What is done to each map once it is built, such as preparing it.
pub type Setup = fn(&mut Map);

pub const AS_BUILT: Setup = |_| ();

/// Runs a test under `count` seeds, and names the one that fails.
///
/// `DOWNHILL_SOAK=N` runs N times as many, and `DOWNHILL_SEED=N` runs that one alone.
pub fn for_seeds(count: u64, mut test: impl FnMut(&mut Rng)) {
    struct Blame(u64);
    impl Drop for Blame {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("to repeat this: DOWNHILL_SEED={}", self.0);
            }
        }
    }
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let all = 0..count * setting("DOWNHILL_SOAK").unwrap_or(1);
    for seed in setting("DOWNHILL_SEED").map_or(all, |seed| seed..seed + 1) {
        let _blame = Blame(seed);
        test(&mut Rng::with_seed(seed).fork());
    }
}
