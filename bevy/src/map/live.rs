//! The map that agents walk on, and how its coordinates lie in the world.

use crate::asset::MapAsset;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::tasks::Task;
use downhill::{Axes, Map, Point, Pos, Preparation};

/// A map in the world, which its entity's `Transform` moves, turns and scales. It dereferences to [`Map`], to ask or edit.
///
/// A [`MapHandle`](crate::MapHandle) inserts one once its file has loaded. Inserting another starts its agents afresh.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// let map = Map::from_ron(r#"(nodes: [(id: "gate", pos: (3, 4))])"#)?;
/// # let mut app = App::new();
/// # let world = app.add_plugins((MinimalPlugins, AssetPlugin::default(), DownhillPlugin)).world_mut();
/// let entity = world.spawn((LiveMap::new(map), Transform::from_scale(Vec3::splat(10.0))));
/// let map = entity.get::<LiveMap>().unwrap();
/// assert_eq!(map.to_world(map.pos(map.id("gate")?)?), Vec3::new(30.0, -40.0, 0.0));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Component, Debug, Deref, DerefMut)]
#[require(Transform, MapPlane)]
pub struct LiveMap {
    #[deref]
    map: Map,
    plane: MapPlane,
    world_from_local: Affine3A,
    /// The asset that it is a copy of.
    pub(super) origin: Option<AssetId<MapAsset>>,
    pub(super) preparing: Option<Task<Preparation>>,
}

/// The plane of its entity on which a map's ground is laid. It then looks as in its drawings, whatever its file's `axes`.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn spawn_in_3d(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((MapHandle(assets.load("graveyard.ron")), MapPlane::XZ));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Debug)]
pub enum MapPlane {
    /// `XZ` if the file's `axes` are, and otherwise `XY`.
    #[default]
    Auto,
    /// For 2D: up the screen is +Y, and height is +Z.
    XY,
    /// For 3D: up the screen is −Z, and height is +Y.
    XZ,
}

impl LiveMap {
    /// A map that was made in code, or read from a save.
    #[must_use]
    pub fn new(map: Map) -> Self {
        Self { map, plane: MapPlane::Auto, world_from_local: Affine3A::IDENTITY, origin: None, preparing: None }
    }

    /// Where a point of the map is in the world. Like a `GlobalTransform`, this catches up with a move in `PostUpdate`.
    pub fn to_world(&self, point: impl Into<Point>) -> Vec3 {
        self.world_from_local.transform_point3(self.to_local(point))
    }

    /// The translation that puts a child of the map's entity on a point of the map.
    pub fn to_local(&self, point: impl Into<Point>) -> Vec3 {
        self.local_from_map() * Vec3::from_array(self.axes().pos(point).into())
    }

    /// The position on the map of a point in the world, for any of the library's calls.
    #[must_use]
    pub fn to_map(&self, point: Vec3) -> Pos {
        self.axes().pos(self.map_from_world().transform_point3(point).to_array())
    }

    /// The origin and direction on the map of a ray in the world, for the library's calls that take a ray.
    #[must_use]
    pub fn ray_to_map(&self, ray: Ray3d) -> [Pos; 2] {
        let direction = self.map_from_world().transform_vector3(*ray.direction);
        [self.to_map(ray.origin), self.axes().pos(direction.to_array())]
    }

    pub(crate) const fn world_from_local(&self) -> Affine3A {
        self.world_from_local
    }

    fn map_from_world(&self) -> Affine3A {
        (self.world_from_local * Affine3A::from_mat3(self.local_from_map())).inverse()
    }

    /// Whether the ground is the entity's XZ plane.
    pub(crate) fn is_level(&self) -> bool {
        self.plane == MapPlane::XZ || self.plane == MapPlane::Auto && self.axes() == Axes::XZ
    }

    /// The direction of height, in the entity's space.
    pub(crate) fn up(&self) -> Vec3 {
        if self.is_level() { Vec3::Y } else { Vec3::Z }
    }

    #[inline]
    fn local_from_map(&self) -> Mat3 {
        let down_the_screen = if self.is_level() { Vec3::Z } else { Vec3::NEG_Y };
        match self.axes() {
            Axes::YDown => Mat3::from_cols(Vec3::X, down_the_screen, self.up()),
            Axes::YUp => Mat3::from_cols(Vec3::X, -down_the_screen, self.up()),
            Axes::XZ => Mat3::from_cols(Vec3::X, self.up(), down_the_screen),
        }
    }
}

/// Propagation comes after agents have moved, so a `GlobalTransform` would leave them a frame behind a moving map.
fn locate(entity: Entity, map: &mut Mut<LiveMap>, plane: MapPlane, transforms: &TransformHelper) {
    let map = map.bypass_change_detection();
    map.plane = plane;
    if let Ok(global) = transforms.compute_global_transform(entity) {
        map.world_from_local = global.affine();
    }
}

pub(crate) fn locate_maps(mut maps: Query<(Entity, &mut LiveMap, &MapPlane)>, transforms: TransformHelper) {
    for (entity, mut map, &plane) in &mut maps {
        locate(entity, &mut map, plane, &transforms);
    }
}

pub(super) fn locate_new_map(
    new: On<Insert<LiveMap>>,
    mut maps: Query<(&mut LiveMap, &MapPlane)>,
    transforms: TransformHelper,
) {
    if let Ok((mut map, &plane)) = maps.get_mut(new.entity) {
        locate(new.entity, &mut map, plane, &transforms);
    }
}
