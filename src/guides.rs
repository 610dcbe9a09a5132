//! The guides in `docs`, so that their Rust snippets run as doctests.

#[doc = include_str!("../docs/file-format.md")]
struct FileFormat;

#[cfg(feature = "tiled")]
#[doc = include_str!("../docs/tiled.md")]
struct Tiled;

#[doc = include_str!("../docs/checking.md")]
struct Checking;

#[cfg(feature = "ldtk")]
#[doc = include_str!("../docs/ldtk.md")]
struct Ldtk;

#[doc = include_str!("../docs/costs.md")]
struct Costs;

#[doc = include_str!("../docs/prepared-maps.md")]
struct PreparedMaps;

#[doc = include_str!("../docs/overworlds.md")]
struct Overworlds;

#[doc = include_str!("../docs/boards.md")]
struct Boards;

#[doc = include_str!("../docs/crowds.md")]
struct Crowds;

#[doc = include_str!("../docs/changing-maps.md")]
struct ChangingMaps;

#[doc = include_str!("../docs/turns.md")]
struct Turns;
