//! A crowd on a hex island, in 2D: `cargo run --example hex_board --features window`.
//!
//! Click a cell to send the soldiers there. Click a unit to select it and see its range, and again to let it go.
//! Right-click to build or remove a wall. The boat has rules of its own.

use bevy::camera::ScalingMode;
use bevy::color::palettes::tailwind as colours;
use bevy::prelude::*;
use bevy_downhill::downhill::{Multiplier, NodeRef};
use bevy_downhill::prelude::*;

/// A hex's width in the world. In the file it is 1.
const HEX: f32 = 48.0;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(AssetPlugin { file_path: "../data".into(), ..default() }), DownhillPlugin))
        .insert_resource(ClearColor(colours::SKY_950.into()))
        .add_systems(Startup, setup)
        .add_systems(Update, (paint_cells, outline_hovered))
        .add_observer(spawn_cells)
        .add_observer(select_or_send)
        .add_observer(toggle_wall)
        .add_observer(|failed: On<OrderFailed>| info!("{}: {}", failed.entity, failed.error))
        .run();
}

#[derive(Component)]
struct Soldier;

#[derive(Component)]
struct Hex(NodeId);

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let scaling_mode = ScalingMode::AutoMin { min_width: 21.0 * HEX, min_height: 14.0 * HEX };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() }),
    ));
    let place = Transform::from_xyz(-10.25 * HEX, 6.6 * HEX, 0.0).with_scale(Vec3::new(HEX, HEX, 1.0));
    let map = commands.spawn((MapHandle(assets.load("island.ron")), place, Visibility::default(), PrepareMap)).id();

    let arrow = meshes.add(Triangle2d::new(Vec2::new(0.0, 17.0), Vec2::new(-12.0, -13.0), Vec2::new(12.0, -13.0)));
    let mut unit = |cell: IVec2, colour: Srgba| {
        let agent = Agent { in_crowd: true, lift: 5.0, pace: Pace::by_multiplier(), ..Agent::new(3.0).at(cell) };
        let look = (Mesh2d(arrow.clone()), MeshMaterial2d(materials.add(Color::from(colour))));
        (agent, OnMap(map), FaceHeading, ShowRouteGizmo, look)
    };
    for cell in [(1, 9), (2, 9), (3, 9), (2, 8), (3, 8), (4, 8), (3, 10), (2, 7)] {
        commands.spawn((Soldier, unit(cell.into(), colours::RED_600)));
    }

    let mut boat = TravelRules::default();
    for land in ["road", "sand", "forest", "hills", "swamp"] {
        boat.set_multiplier(land, Multiplier::Blocked)?;
    }
    boat.set_multiplier("sea", 1)?;
    commands.spawn((boat, unit(IVec2::new(0, 9), Srgba::WHITE)));
    Ok(())
}

fn spawn_cells(
    loaded: On<MapLoaded>,
    map: Single<&LiveMap>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    commands.entity(loaded.entity).despawn_children();
    let hexagon = meshes.add(RegularPolygon::new(0.55, 6));
    for cell in map.nodes() {
        let look = (Mesh2d(hexagon.clone()), MeshMaterial2d(materials.add(colour_of(cell))));
        commands.spawn((
            Hex(cell.id()),
            look,
            Transform::from_translation(map.to_local(cell.pos())),
            ChildOf(loaded.entity),
        ));
    }
}

fn colour_of(cell: NodeRef) -> Color {
    Color::from(match cell.terrain() {
        _ if cell.is_wall() => colours::STONE_800,
        Some("sea") => colours::SKY_800,
        Some("road") => colours::STONE_400,
        Some("sand") => colours::AMBER_200,
        Some("forest") => colours::GREEN_900,
        Some("hills") => colours::YELLOW_800,
        Some("swamp") => colours::TEAL_900,
        _ => colours::LIME_700,
    })
}

/// This runs only when the map has changed.
fn paint_cells(
    map: Single<&LiveMap, Changed<LiveMap>>,
    cells: Query<(&Hex, &MeshMaterial2d<ColorMaterial>)>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    for (&Hex(cell), material) in &cells {
        materials.insert(material, colour_of(map.node(cell)?).into())?;
    }
    Ok(())
}

fn outline_hovered(pointer: MapPointer, map: Single<&LiveMap>, mut gizmos: Gizmos) -> Result {
    if let Some(hit) = pointer.hovered()
        && let Some((layout, cell)) = map.layout().zip(map.node(hit.node)?.cell())
    {
        gizmos.lineloop(layout.corners(cell).map(|corner| map.to_world(corner)), Color::WHITE);
    }
    Ok(())
}

/// The unit that shows its range is the selected one.
fn select_or_send(
    tap: On<Tap>,
    map: Single<(&LiveMap, &MapCrowd)>,
    selected: Option<Single<Entity, With<ShowRangeGizmo>>>,
    soldiers: Query<Entity, With<Soldier>>,
    mut commands: Commands,
) {
    if tap.button != MouseButton::Left {
        return;
    }
    let (map, crowd) = *map;
    let selected = selected.map(|unit| *unit);
    if let Some(tapped) = crowd.member_on(map, tap.node).and_then(|member| crowd.entity(member)) {
        if let Some(unit) = selected {
            commands.entity(unit).remove::<ShowRangeGizmo>();
        }
        commands.entity(tapped).insert_if(ShowRangeGizmo(4.0), || selected != Some(tapped));
    } else {
        for unit in selected.map_or_else(|| soldiers.iter().collect(), |unit| vec![unit]) {
            commands.entity(unit).queue(Order::travel_to(tap.node));
        }
    }
}

fn toggle_wall(tap: On<Tap>, mut map: Single<&mut LiveMap>) -> Result {
    if tap.button == MouseButton::Right {
        map.edit(|edit| edit.set_wall(tap.node, !edit.node(tap.node)?.is_wall()))?;
    }
    Ok(())
}
