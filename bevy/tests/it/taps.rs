//! Clicks and touches, through cameras that are sized by hand as the renderer would.

use crate::game::{Game, LANE};
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{RenderTargetInfo, Viewport};
use bevy::input::ButtonState;
use bevy::input::mouse::MouseButtonInput;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_downhill::prelude::*;

#[derive(Resource, Default)]
struct Taps(Vec<Tap>);

#[derive(Deref, DerefMut)]
struct Screen {
    #[deref]
    game: Game,
    window: Entity,
}

impl Screen {
    fn new() -> Self {
        let mut game = Game::new();
        game.init_resource::<Taps>().add_observer(|tap: On<Tap>, mut taps: ResMut<Taps>| taps.0.push(*tap));
        let window = game.spawn((Window::default(), PrimaryWindow));
        Self { game, window }
    }

    fn camera(&mut self, mut projection: Projection, transform: Transform, viewport: Option<Viewport>) -> Entity {
        let physical_size = UVec2::new(1280, 720);
        let size = viewport.as_ref().map_or(physical_size, |viewport| viewport.physical_size).as_vec2();
        projection.update(size.x, size.y);
        let mut camera = Camera { viewport, ..default() };
        camera.computed.clip_from_view = projection.get_clip_from_view();
        camera.computed.target_info = Some(RenderTargetInfo { physical_size, scale_factor: 1.0 });
        let camera = self.spawn((camera, transform));
        self.frames(1);
        camera
    }

    fn flat_camera(&mut self, transform: Transform, viewport: Option<Viewport>) -> Entity {
        self.camera(OrthographicProjection::default_2d().into(), transform, viewport)
    }

    /// Clicks, and gives the name of what was tapped.
    fn click(&mut self, position: impl Into<Vec2>) -> Option<String> {
        let window = self.window;
        self.get_mut::<Window>(window).set_cursor_position(Some(position.into()));
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.world_mut().write_message(MouseButtonInput { button: MouseButton::Left, state, window });
        }
        self.tapped()
    }

    fn tapped(&mut self) -> Option<String> {
        self.frames(1);
        let taps = std::mem::take(&mut self.world_mut().resource_mut::<Taps>().0);
        assert!(taps.len() <= 1);
        taps.first().map(|tap| self.get::<LiveMap>(tap.entity).node(tap.node).unwrap().name().into())
    }

    fn lane(&mut self, scale: f32) -> Entity {
        let map = self.spawn_map(LANE);
        self.insert(map, Transform::from_scale(Vec3::splat(scale)));
        map
    }
}

#[test]
fn a_click_on_a_loaded_map_takes_the_hero_there() {
    let mut screen = Screen::new();
    screen.write("lane.ron", LANE);
    let handle = screen.handle("lane.ron");
    let map = screen.spawn((handle, Transform::from_xyz(-100.0, 50.0, 0.0).with_scale(Vec3::splat(40.0))));
    let hero = screen.spawn((Agent::new(2.0), OnMap(map)));
    screen.add_observer(move |tap: On<Tap>, mut commands: Commands| {
        commands.entity(hero).queue(Order::travel_to(tap.node));
    });
    screen.flat_camera(Transform::default(), None);
    screen.until(|game| game.has::<AgentState>(hero));

    assert_eq!(screen.click([700.0, 310.0]).as_deref(), Some("well"));
    screen.frames(20);
    assert_eq!(screen.arrivals(hero), 1);
    screen.assert_at(hero, [60.0, 50.0, 0.0]);
}

#[test]
fn the_radius_is_in_pixels_at_any_zoom() {
    for zoom in [0.5, 2.0] {
        let mut screen = Screen::new();
        screen.lane(50.0);
        screen.flat_camera(Transform::from_scale(Vec3::new(zoom, zoom, 1.0)), None);
        assert_eq!([screen.click([610.0, 360.0]), screen.click([606.0, 360.0])], [Some("gate".into()), None]);
    }
}

#[test]
fn a_finger_hits_a_raised_stage_of_a_turned_map_in_3d() {
    let mut screen = Screen::new();
    let map = screen.spawn_map(LANE);
    screen
        .insert(map, (MapPlane::XZ, Transform::from_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0))));
    let eye = Transform::from_xyz(3.0, 12.0, 20.0).looking_at(Vec3::ZERO, Vec3::Y);
    let camera = screen.camera(PerspectiveProjection::default().into(), eye, None);
    let crypt = Quat::from_rotation_y(1.0) * Vec3::new(8.0, 2.0, 6.0);
    let position = screen.get::<Camera>(camera).world_to_viewport(&eye.into(), crypt).unwrap();
    let window = screen.window;
    for phase in [TouchPhase::Started, TouchPhase::Ended] {
        screen.world_mut().write_message(TouchInput { phase, position, window, force: None, id: 0 });
    }
    assert_eq!(screen.tapped().as_deref(), Some("crypt"));
}

#[test]
fn a_cell_or_a_wall_has_to_be_hit() {
    let mut screen = Screen::new();
    screen.spawn_map(r#"(grid: (shape: Square4, cell_size: (20, 20), rows: [".#", ".."]))"#);
    screen.flat_camera(Transform::default(), None);
    let tapped = [[641.0, 399.0], [661.0, 361.0], [639.0, 361.0]].map(|position| screen.click(position));
    assert_eq!(tapped, [Some("0,1".into()), Some("1,0".into()), None]);
}

#[test]
fn the_topmost_camera_that_shows_a_map_there_decides() {
    let mut screen = Screen::new();
    screen.lane(100.0);
    screen.flat_camera(Transform::default(), None);
    let viewport = Viewport { physical_position: UVec2::new(540, 260), physical_size: UVec2::splat(200), ..default() };
    let inset = screen.flat_camera(Transform::from_xyz(400.0, -300.0, 0.0), Some(viewport));
    screen.get_mut::<Camera>(inset).order = 1;
    assert_eq!(screen.click([640.0, 360.0]).as_deref(), Some("crypt"));
    assert_eq!(screen.click([1040.0, 360.0]).as_deref(), Some("well"));

    screen.insert(inset, RenderLayers::layer(1));
    assert_eq!(screen.click([640.0, 360.0]).as_deref(), Some("gate"));
    screen.insert(inset, (RenderLayers::default(), NoTaps));
    assert_eq!(screen.click([640.0, 360.0]).as_deref(), Some("gate"));
}
