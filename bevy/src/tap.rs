//! From a pointer in a window, through a camera, to a stage or a cell.

use crate::map::LiveMap;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::ecs::system::SystemParam;
use bevy::input::mouse::MouseButtonInput;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use downhill::NodeId;

/// Triggered on a map's entity when a mouse button or a finger comes down on one of its stages or cells.
///
/// It knows nothing of rules or of UI, so a locked stage or a wall can be tapped, and so can one under a button.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn mine(tap: On<Tap>, mut maps: Query<&mut LiveMap>) -> Result {
///     if tap.button == MouseButton::Right {
///         maps.get_mut(tap.entity)?.edit(|edit| edit.set_wall(tap.node, false))?;
///     }
///     Ok(())
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    /// The map.
    pub entity: Entity,
    /// The stage or cell.
    pub node: NodeId,
    /// The button. A finger counts as the left one.
    pub button: MouseButton,
    /// The ray from the camera, for [`LiveMap::ray_to_map`] and a pick of your own.
    pub ray: Ray3d,
}

/// How far from a stage a pointer may be, in logical pixels at any zoom. The default is 32. A cell has to be hit.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// App::new().insert_resource(TapRadius(48.0));
/// ```
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default, Debug)]
pub struct TapRadius(pub f32);

impl Default for TapRadius {
    fn default() -> Self {
        Self(32.0)
    }
}

/// Has taps and the [`MapPointer`] pass over this camera or map.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn spawn_overlay(mut commands: Commands) {
///     commands.spawn((Camera2d, Camera { order: 1, ..default() }, NoTaps));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Debug)]
pub struct NoTaps;

/// A stage or cell that the [`MapPointer`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapHit {
    /// The map's entity.
    pub map: Entity,
    /// The stage or cell.
    pub node: NodeId,
    /// The ray from the camera.
    pub ray: Ray3d,
}

/// Finds what is under a pointer: through the topmost camera there that shows a map, on the nearest map that it shows.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn show_name(pointer: MapPointer, maps: Query<&LiveMap>) -> Result {
///     if let Some(MapHit { map, node, .. }) = pointer.hovered() {
///         info!("{}", maps.get(map)?.node(node)?.name());
///     }
///     Ok(())
/// }
/// ```
#[derive(SystemParam)]
pub struct MapPointer<'w, 's> {
    windows: Query<'w, 's, (Entity, &'static Window)>,
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
    cameras: Query<'w, 's, (Entity, &'static Camera, &'static RenderTarget, &'static GlobalTransform), Without<NoTaps>>,
    maps: Query<'w, 's, (Entity, &'static LiveMap), Without<NoTaps>>,
    layers: Query<'w, 's, &'static RenderLayers>,
    radius: Res<'w, TapRadius>,
}

impl MapPointer<'_, '_> {
    /// What is under the mouse.
    #[must_use]
    pub fn hovered(&self) -> Option<MapHit> {
        self.windows.iter().find_map(|(entity, window)| self.at(entity, window.cursor_position()?))
    }

    /// What is at a position in a window, in logical pixels from its top left corner.
    #[must_use]
    pub fn at(&self, window: Entity, position: Vec2) -> Option<MapHit> {
        let primary = self.primary.single().ok();
        let hits = self.cameras.iter().filter_map(|(entity, camera, target, transform)| {
            let NormalizedRenderTarget::Window(shown_in) = target.normalize(primary)? else { return None };
            let is_under = shown_in.entity() == window && camera.logical_viewport_rect()?.contains(position);
            if !camera.is_active || !is_under {
                return None;
            }
            let sight = Sight {
                ray: camera.viewport_to_world(transform, position).ok()?,
                rim: camera.viewport_to_world(transform, position + Vec2::X * self.radius.0).ok()?,
            };
            Some((camera.order, self.nearest(entity, sight)?))
        });
        hits.max_by_key(|&(order, _)| order).map(|(_, hit)| hit)
    }

    fn nearest(&self, camera: Entity, sight: Sight) -> Option<MapHit> {
        let layers = |entity| self.layers.get(entity).unwrap_or_default();
        let shown = self.maps.iter().filter(|&(entity, _)| layers(entity).intersects(layers(camera)));
        let hits = shown.filter_map(|(entity, map)| {
            let node = sight.pick(map)?;
            let depth = (map.to_world(map.pos(node).ok()?) - sight.ray.origin).dot(*sight.ray.direction);
            Some((depth, MapHit { map: entity, node, ray: sight.ray }))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
    }
}

/// The ray through a pointer, and that through the rim of its radius.
#[derive(Clone, Copy)]
struct Sight {
    ray: Ray3d,
    rim: Ray3d,
}

impl Sight {
    /// An open cell on any floor, or else a wall of the lowest, or else a stage that is no cell.
    fn pick(self, map: &LiveMap) -> Option<NodeId> {
        let [origin, direction] = map.ray_to_map(self.ray);
        let wall = || map.floor(map.layout()?.first_floor()).ok()?.cell_on_ray(origin, direction);
        let is_off_board = |&stage: &NodeId| map.node(stage).is_ok_and(|node| node.cell().is_none());
        let stage = || map.stages_on_ray(origin, direction, self.radius_on(map)).find(is_off_board);
        map.cell_on_ray(origin, direction).or_else(wall).or_else(stage)
    }

    /// The radius in the map's units where the ray meets its ground, or above the horizon as far away as its origin.
    fn radius_on(self, map: &LiveMap) -> f64 {
        let ground = map.world_from_local();
        let origin = Vec3::from(ground.translation);
        let plane = Dir3::new(ground.transform_vector3(map.up())).map(|normal| InfinitePlane3d { normal });
        let depth = plane.ok().and_then(|plane| self.ray.intersect_plane(origin, plane));
        let depth = depth.unwrap_or_else(|| self.ray.origin.distance(origin));
        map.to_map(self.ray.get_point(depth)).distance(map.to_map(self.rim.get_point(depth)))
    }
}

pub(crate) fn plugin(app: &mut App) {
    // A headless app has no plugin for input.
    app.init_resource::<TapRadius>().add_message::<MouseButtonInput>().add_message::<TouchInput>();
}

pub(crate) fn trigger_taps(
    mut commands: Commands,
    mut clicks: MessageReader<MouseButtonInput>,
    mut touches: MessageReader<TouchInput>,
    pointer: MapPointer,
) {
    let clicks = clicks.read().filter(|click| click.state.is_pressed()).filter_map(|click| {
        let (_, window) = pointer.windows.get(click.window).ok()?;
        Some((pointer.at(click.window, window.cursor_position()?)?, click.button))
    });
    let touches = touches.read().filter(|touch| touch.phase == TouchPhase::Started);
    let touches = touches.filter_map(|touch| Some((pointer.at(touch.window, touch.position)?, MouseButton::Left)));
    for (MapHit { map, node, ray }, button) in clicks.chain(touches) {
        commands.trigger(Tap { entity: map, node, button, ray });
    }
}
