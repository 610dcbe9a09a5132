//! The graveyard in 3D: `cargo run --example graveyard --features window`.
//!
//! Click a stage to walk there, or use the arrow keys. Click the hero's own stage to clear it. A and D turn the whole
//! map. Save `data/graveyard.ron` while it runs, and the map is reloaded.

use bevy::color::palettes::tailwind::{AMBER_300, CYAN_200, EMERALD_400, SLATE_500, STONE_400};
use bevy::prelude::*;
use bevy_downhill::prelude::*;

const ARROWS: [(KeyCode, Dir); 4] = [
    (KeyCode::ArrowUp, Dir::Up),
    (KeyCode::ArrowDown, Dir::Down),
    (KeyCode::ArrowLeft, Dir::Left),
    (KeyCode::ArrowRight, Dir::Right),
];

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(AssetPlugin { file_path: "../data".into(), ..default() }), DownhillPlugin))
        .insert_resource(ClearColor(Color::srgb(0.02, 0.02, 0.05)))
        .add_systems(Startup, setup)
        .add_systems(Update, (steer, turn_table, show_progress))
        .add_observer(build_scenery)
        .add_observer(travel_or_clear)
        .run();
}

#[derive(Component)]
struct Hero;

/// The map's parent, which turns about the map's middle.
#[derive(Component)]
struct Table;

#[derive(Component)]
struct Stone(NodeId);

#[derive(Component)]
struct Path(LinkId);

#[derive(Resource)]
struct Art {
    cube: Handle<Mesh>,
    path: Handle<StandardMaterial>,
    shut: Handle<StandardMaterial>,
    open: Handle<StandardMaterial>,
    cleared: Handle<StandardMaterial>,
}

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut gizmos: ResMut<GizmoConfigStore>,
) {
    let mut paint = |colour: Srgba| materials.add(Color::from(colour));
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 13.0, 13.0).looking_at(Vec3::Z, Vec3::Y)));
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, ..default() },
        Transform::from_xyz(-2.0, 5.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let (config, _) = gizmos.config_mut::<MapGizmos>();
    config.line.width = 5.0;
    config.depth_bias = -0.1;

    let lawn = Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::new(9.5, 5.2))));
    let table = commands.spawn((Table, lawn, MeshMaterial3d(paint(Srgba::rgb(0.1, 0.17, 0.14))))).id();
    // The file is flat, with y down the screen. `MapPlane::XZ` lays it on the ground.
    let place = Transform::from_xyz(-8.5, 0.0, -4.5).with_scale(Vec3::splat(0.5));
    let map = (MapHandle(assets.load("graveyard.ron")), MapPlane::XZ, place, Visibility::default(), ChildOf(table));
    let map = commands.spawn(map).id();

    let body = Mesh3d(meshes.add(Capsule3d::new(0.2, 0.5)));
    let nose = (Mesh3d(meshes.add(Sphere::new(0.1))), Transform::from_xyz(0.0, 0.25, -0.2));
    let agent = Agent { lift: 0.45, pace: Pace::by_multiplier(), ..Agent::new(5.0) };
    commands
        .spawn((Hero, agent, OnMap(map), TravelRules::default(), FaceHeading, ShowRouteGizmo))
        .insert((body.clone(), MeshMaterial3d(paint(Srgba::WHITE))))
        .with_child((nose, MeshMaterial3d(paint(Srgba::RED))))
        .observe(tell_event)
        .observe(|failed: On<OrderFailed>| info!("{}", failed.error));

    let mut ghostly = TravelRules::default();
    ghostly.set_flag("lodge-cleared");
    commands
        .spawn((Agent { lift: 0.8, ..Agent::new(2.0).at("yews") }, OnMap(map), ghostly))
        .insert((body, MeshMaterial3d(paint(CYAN_200))))
        .queue(Order::Patrol(vec!["paupers".into(), "yews".into()]));

    commands.insert_resource(Art {
        cube: meshes.add(Cuboid::default()),
        path: paint(STONE_400),
        shut: paint(SLATE_500),
        open: paint(AMBER_300),
        cleared: paint(EMERALD_400),
    });
}

/// Scenery is made of the map's children, so it moves with the map. A reload builds it again.
fn build_scenery(loaded: On<MapLoaded>, map: Single<&LiveMap>, art: Res<Art>, mut commands: Commands) {
    commands.entity(loaded.entity).despawn_children();
    let block = |material: &Handle<StandardMaterial>| {
        (Mesh3d(art.cube.clone()), MeshMaterial3d(material.clone()), ChildOf(loaded.entity))
    };
    for stage in map.nodes().filter(|node| !node.is_junction()) {
        let top = map.to_local(stage.pos());
        let plinth = Transform::from_translation(top.with_y(top.y / 2.0)).with_scale(Vec3::new(1.4, top.y + 0.3, 1.4));
        let headstone =
            Transform::from_translation(top + Vec3::new(0.0, 0.6, -0.6)).with_scale(Vec3::new(0.9, 1.2, 0.2));
        for part in [plinth, headstone] {
            commands.spawn((Stone(stage.id()), block(&art.shut), part));
        }
    }
    for link in map.links().filter(|link| !link.is_jump()) {
        let points: Vec<Vec3> = link.points().map(|point| map.to_local(point)).collect();
        for &[from, to] in points.array_windows() {
            let slab = Transform::from_translation(from.midpoint(to)).looking_at(to, Vec3::Y);
            let size = Vec3::new(0.4, 0.1, from.distance(to) + 0.3);
            commands.spawn((Path(link.id()), block(&art.path), slab.with_scale(size)));
        }
    }
}

/// Shows the paths that the hero can reach, and colours the stages.
fn show_progress(
    map: Single<&LiveMap>,
    rules: Single<&TravelRules, With<Hero>>,
    art: Res<Art>,
    mut stones: Query<(&Stone, &mut MeshMaterial3d<StandardMaterial>)>,
    mut paths: Query<(&Path, &mut Visibility)>,
) -> Result {
    let query = map.query(&rules);
    let known = query.known(Place::Start.find(&map)?)?;
    for (&Stone(stage), mut material) in &mut stones {
        let once_known = if query.is_passable(stage) { &art.cleared } else { &art.open };
        material.set_if_neq(MeshMaterial3d(if known.contains(stage) { once_known } else { &art.shut }.clone()));
    }
    for (&Path(link), mut visibility) in &mut paths {
        visibility.set_if_neq(if known.contains_link(link) { Visibility::Inherited } else { Visibility::Hidden });
    }
    Ok(())
}

fn travel_or_clear(
    tap: On<Tap>,
    map: Single<&LiveMap>,
    hero: Single<(Entity, &AgentState, &mut TravelRules), With<Hero>>,
    mut commands: Commands,
) -> Result {
    let (hero, at, mut rules) = hero.into_inner();
    if at.is_moving || at.node != tap.node {
        commands.entity(hero).queue(Order::travel_to(tap.node));
        return Ok(());
    }
    // This stands in for playing a level. Playing one again finds its secret exit, if it has one.
    let stage = map.node(tap.node)?;
    if let Some((exit, flag)) = stage.blocks_until().enumerate().find(|(_, flag)| !rules.has_flag(flag)) {
        info!("{flag}");
        rules.set_flag(flag);
        if exit == 0 {
            stage.give_to(&mut rules);
        }
    }
    Ok(())
}

fn tell_event(event: On<AgentEvent>, map: Single<&LiveMap>, mut commands: Commands) -> Result {
    match event.kind {
        WalkerEvent::Arrived(stage) => info!("at {}", map.node(stage)?.name()),
        WalkerEvent::Toll { .. } => drop(commands.entity(event.entity).queue(Order::Pay)),
        _ => {}
    }
    Ok(())
}

fn steer(keys: Res<ButtonInput<KeyCode>>, hero: Single<Entity, With<Hero>>, mut commands: Commands) {
    let held = ARROWS.into_iter().find(|&(key, _)| keys.pressed(key)).map(|(_, dir)| dir);
    commands.entity(*hero).queue(Order::Steer(held.into()));
}

fn turn_table(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, mut table: Single<&mut Transform, With<Table>>) {
    let way = f32::from(keys.pressed(KeyCode::KeyD)) - f32::from(keys.pressed(KeyCode::KeyA));
    table.rotate_y(way * time.delta_secs());
}
