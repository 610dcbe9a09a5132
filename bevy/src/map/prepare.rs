//! Prepares maps on the task pool, and keeps prepared ones up to date.

use super::live::LiveMap;
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use bevy::tasks::futures::check_ready;
use downhill::Map;

/// Has this entity's map [prepared](Map::prepare) on the task pool. It can be walked and edited meanwhile.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((MapHandle(assets.load("continent.ron")), PrepareMap));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Debug)]
pub struct PrepareMap;

pub(super) fn prepare_maps(mut maps: Query<(&mut LiveMap, Has<PrepareMap>)>) {
    for (mut map, is_wanted) in &mut maps {
        // None of this changes what the map holds.
        let map = map.bypass_change_detection();
        if map.is_prepared() {
            map.preparing = None;
            map.catch_up();
        } else if let Some(task) = &mut map.preparing {
            let Some(preparation) = check_ready(task) else { continue };
            map.preparing = None;
            if let Err(error) = map.adopt(preparation) {
                debug!("preparing the map again: {error}");
            }
        } else if is_wanted {
            let copy = Map::clone(map);
            map.preparing = Some(AsyncComputeTaskPool::get().spawn(async move { copy.preparation(|_| {}) }));
        }
    }
}
