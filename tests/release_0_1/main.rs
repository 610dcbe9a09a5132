//! Code and files that were written for release 0.1.0 still work.
//!
//! `snippets.rs` and `data` are frozen copies. If a test here fails, mend the library, not them.

#[rustfmt::skip]
#[allow(clippy::all, clippy::pedantic, deprecated, reason = "frozen code cannot follow new lints")]
mod snippets;

use downhill::{Map, Result};
use std::process::{ExitCode, Termination};

/// Runs a program in this folder, so that it loads the release's own `data`.
fn run<T: Termination>(program: impl FnOnce() -> T) {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release_0_1")).unwrap();
    assert_eq!(program().report(), ExitCode::SUCCESS);
}

#[test]
fn its_maps_open_and_survive_saving() {
    run(|| -> Result<()> {
        for name in ["dungeon", "graveyard", "island", "lake"] {
            let map = Map::load(format!("data/{name}.ron"))?;
            assert_eq!(Map::from_ron(&map.to_ron())?, map, "{name}");
        }
        Ok(())
    });
}

#[cfg(feature = "tiled")]
#[test]
fn its_tiled_maps_import() {
    run(|| -> Result<()> {
        downhill::Import::new().load("data/tiled/cellar.tmx")?;
        downhill::Import::new().terrain("mud", 3).load("data/tiled/marsh.tmx")?;
        Ok(())
    });
}
