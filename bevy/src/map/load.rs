//! Keeps an entity's map true to its asset.

use super::live::{LiveMap, MapPlane};
use crate::asset::MapAsset;
use bevy::prelude::*;
use downhill::Reloaded;

/// The asset that this entity's [`LiveMap`] is copied from once it has loaded, and reloaded from whenever it changes.
///
/// A reload keeps ids and agents' places, and undoes edits. Another handle gives a new map, on which agents start afresh.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((MapHandle(assets.load("island.ron")), Transform::from_scale(Vec3::splat(32.0))));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, Deref)]
#[reflect(Component, Default, Debug)]
#[require(Transform, MapPlane)]
pub struct MapHandle(pub Handle<MapAsset>);

/// Triggered on a map's entity when its [`LiveMap`] has been loaded or reloaded: the time to spawn its scenery.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn mark_stages(loaded: On<MapLoaded>, maps: Query<&LiveMap>, mut commands: Commands) -> Result {
///     let map = maps.get(loaded.entity)?;
///     commands.entity(loaded.entity).despawn_children();
///     for node in map.nodes() {
///         commands.spawn((Transform::from_translation(map.to_local(node.pos())), ChildOf(loaded.entity)));
///     }
///     Ok(())
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct MapLoaded {
    /// The map.
    pub entity: Entity,
    /// What has changed, if this was a reload.
    pub reloaded: Option<Reloaded>,
}

pub(super) fn load_maps(
    mut commands: Commands,
    mut maps: Query<(Entity, &MapHandle, Option<&mut LiveMap>)>,
    assets: Res<Assets<MapAsset>>,
    mut events: MessageReader<AssetEvent<MapAsset>>,
) {
    let events: Vec<_> = events.read().collect();
    for (entity, handle, live) in &mut maps {
        let Some(MapAsset(map)) = assets.get(&handle.0) else { continue };
        match live.filter(|live| live.origin == Some(handle.id())) {
            None => {
                let mut live = LiveMap::new(map.clone());
                live.origin = Some(handle.id());
                commands.entity(entity).try_insert(live);
                commands.trigger(MapLoaded { entity, reloaded: None });
            }
            Some(mut live) if events.iter().any(|event| event.is_modified(&handle.0)) => {
                commands.trigger(MapLoaded { entity, reloaded: Some(live.reload_from(map.clone())) });
            }
            Some(_) => {}
        }
    }
}
