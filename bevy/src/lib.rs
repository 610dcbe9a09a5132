//! [`downhill`] in Bevy: maps as assets, and agents that walk over them.
//!
//! Add the [`DownhillPlugin`], spawn a [`MapHandle`] and an [`Agent`] that is [`OnMap`], and give it an [`Order`].
//! `docs/engines.md` in the repository is the guide.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_downhill::prelude::*;
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     let map = commands.spawn(MapHandle(assets.load("graveyard.ron"))).id();
//!     commands.spawn((Agent::new(4.0), OnMap(map))).queue(Order::travel_to("lodge"));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, DownhillPlugin)).add_systems(Startup, setup).run();
//! ```

mod agent;
mod asset;
#[cfg(feature = "gizmos")]
mod gizmos;
mod map;
mod plugin;
#[cfg(feature = "taps")]
mod tap;

pub use agent::{
    Agent, AgentEvent, AgentMember, AgentState, AgentWalker, FaceHeading, MapAgents, MapCrowd, OnMap, Order,
    OrderFailed, SearchBudget, SharedRules, TravelRules,
};
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub use asset::ImportSettings;
pub use asset::MapAsset;
pub use downhill;
#[cfg(feature = "gizmos")]
pub use gizmos::{MapGizmos, ShowMapGizmo, ShowRangeGizmo, ShowRouteGizmo};
pub use map::{LiveMap, MapHandle, MapLoaded, MapPlane, Place, PrepareMap};
pub use plugin::{DownhillPlugin, DownhillSystems};
#[cfg(feature = "taps")]
pub use tap::{MapHit, MapPointer, NoTaps, Tap, TapRadius};

/// All of this crate, and the library's most used types. No name clashes with Bevy's prelude.
///
/// The library's `Event`, `Node` and `Query` would, so here they are `WalkerEvent`, `MapNode` and `MapQuery`.
pub mod prelude {
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    pub use crate::ImportSettings;
    pub use crate::{
        Agent, AgentEvent, AgentMember, AgentState, AgentWalker, DownhillPlugin, DownhillSystems, FaceHeading, LiveMap,
        MapAgents, MapAsset, MapCrowd, MapHandle, MapLoaded, MapPlane, OnMap, Order, OrderFailed, Place, PrepareMap,
        SearchBudget, SharedRules, TravelRules, downhill,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{MapGizmos, ShowMapGizmo, ShowRangeGizmo, ShowRouteGizmo};
    #[cfg(feature = "taps")]
    pub use crate::{MapHit, MapPointer, NoTaps, Tap, TapRadius};
    pub use downhill::{
        Dir, Event as WalkerEvent, LinkId, Map, Node as MapNode, NodeId, Pace, Query as MapQuery, Rules, Stick,
    };
}

/// The guide, so that its snippets run as doctests.
#[cfg(all(doctest, feature = "gizmos", feature = "taps", feature = "tiled"))]
#[doc = include_str!("../../docs/engines.md")]
struct Guide;
