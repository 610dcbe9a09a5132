//! The plugin, and when its systems run.

use crate::{agent, asset, map};
use bevy::asset::AssetTrackingSystems;
use bevy::prelude::*;

/// Loads maps and moves agents. Add it after Bevy's own plugins, of which it needs those for assets and time.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// App::new().add_plugins((MinimalPlugins, AssetPlugin::default(), DownhillPlugin)).update();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct DownhillPlugin;

/// The plugin's systems, to order your own against or to give a run condition.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// #[derive(Resource)]
/// struct Menu;
///
/// App::new().configure_sets(PostUpdate, DownhillSystems::Travel.run_if(not(resource_exists::<Menu>)));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DownhillSystems {
    /// In `PreUpdate`: loads, reloads and prepares maps.
    Maps,
    /// In `PreUpdate`, after `Maps`: triggers taps.
    Taps,
    /// In `PostUpdate`, before transforms are propagated: carries out orders, moves agents and triggers their events.
    Travel,
}

impl Plugin for DownhillPlugin {
    fn build(&self, app: &mut App) {
        app.configure_sets(
            PreUpdate,
            (DownhillSystems::Maps, DownhillSystems::Taps).chain().after(AssetTrackingSystems),
        )
        .configure_sets(PostUpdate, DownhillSystems::Travel.before(TransformSystems::Propagate))
        .add_plugins((asset::plugin, map::plugin, agent::plugin))
        .add_systems(PreUpdate, map::upkeep().in_set(DownhillSystems::Maps))
        .add_systems(
            PostUpdate,
            (map::locate_maps.before(DownhillSystems::Travel), agent::travel.in_set(DownhillSystems::Travel)),
        );

        #[cfg(feature = "taps")]
        app.add_plugins(crate::tap::plugin)
            .add_systems(PreUpdate, crate::tap::trigger_taps.in_set(DownhillSystems::Taps));

        // A headless app has nothing to draw with, even if another crate has turned the feature on.
        #[cfg(feature = "gizmos")]
        if app.is_plugin_added::<bevy::gizmos::GizmoPlugin>() {
            app.init_gizmo_group::<crate::MapGizmos>()
                .add_systems(PostUpdate, crate::gizmos::draw().after(DownhillSystems::Travel));
        }
    }
}
