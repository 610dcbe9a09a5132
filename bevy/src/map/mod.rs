//! A map as an entity: where it lies, where it comes from, and its preparation.

mod live;
mod load;
mod place;
mod prepare;

pub(crate) use live::locate_maps;
pub use live::{LiveMap, MapPlane};
pub use load::{MapHandle, MapLoaded};
pub use place::Place;
pub use prepare::PrepareMap;

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(live::locate_new_map);
}

pub(crate) fn upkeep() -> ScheduleConfigs<ScheduleSystem> {
    (prepare::prepare_maps, load::load_maps.run_if(any_with_component::<MapHandle>)).chain()
}
