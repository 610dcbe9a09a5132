//! The window's loop, which turns the mouse and the keys into inputs.

use super::mouse::Mouse;
use super::screen::Screen;
use super::session::{Input, Session};
use crate::output::Failure;
use downhill::Stick;
use macroquad::input::{self, KeyCode};
use macroquad::window::{Conf, next_frame, screen_dpi_scale, screen_height, screen_width};
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

pub const SIZE: [f64; 2] = [1200.0, 800.0];
/// The shortest frame, where the display sets none.
const FRAME: Duration = Duration::from_millis(16);

const KEYS: [(KeyCode, Input); 16] = [
    (KeyCode::Enter, Input::Act),
    (KeyCode::KpEnter, Input::Act),
    (KeyCode::Space, Input::Act),
    (KeyCode::Backspace, Input::Decline),
    (KeyCode::E, Input::TakeStair),
    (KeyCode::PageUp, Input::Floor(1)),
    (KeyCode::PageDown, Input::Floor(-1)),
    (KeyCode::Equal, Input::Zoom(1.5)),
    (KeyCode::KpAdd, Input::Zoom(1.5)),
    (KeyCode::Minus, Input::Zoom(1.0 / 1.5)),
    (KeyCode::KpSubtract, Input::Zoom(1.0 / 1.5)),
    (KeyCode::F, Input::ShowAll),
    (KeyCode::H, Input::ShowHero),
    (KeyCode::A, Input::ToggleArt),
    (KeyCode::W, Input::ToggleWarnings),
    (KeyCode::R, Input::Restart),
];

/// Plays until the window is closed.
pub fn open(session: Session) -> Result<(), Failure> {
    let [window_width, window_height] = SIZE.map(|side| side as i32);
    let conf = Conf { window_title: session.title(), window_width, window_height, ..Conf::default() };
    // The window library panics if there is no display. Once the loop runs, a panic is ours again.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let play = async move {
        panic::set_hook(usual_hook);
        play(session).await;
    };
    panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, play)))
        .map_err(|_| Failure::Input("cannot show a window; it needs a display with OpenGL".into()))
}

async fn play(mut session: Session) {
    let mut screen = Screen::new();
    let mut mouse = Mouse::new(screen_dpi_scale());
    let events = input::utils::register_input_subscriber();
    let mut last_frame = Instant::now();
    while !input::is_key_pressed(KeyCode::Escape) {
        session.is_hurried = is_held(KeyCode::LeftShift) || is_held(KeyCode::RightShift);
        let keys = KEYS.into_iter().filter(|&(key, _)| input::is_key_pressed(key)).map(|(_, input)| input);
        let axis = |less, more| f64::from(is_held(more)) - f64::from(is_held(less));
        let stick = Stick::new(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Down, KeyCode::Up));
        input::utils::repeat_all_miniquad_input(&mut mouse, events);
        keys.chain([Input::Steer(stick)]).chain(mouse.inputs.drain(..)).for_each(|input| session.handle(input));

        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        session.advance(elapsed.as_secs_f64(), [screen_width(), screen_height()].map(f64::from));
        screen.draw(&mut session, pointer());
        next_frame().await;
        std::thread::sleep(FRAME.saturating_sub(last_frame.elapsed()));
    }
}

/// A key that went down and up within one frame counts as held for it.
fn is_held(key: KeyCode) -> bool {
    input::is_key_down(key) || input::is_key_pressed(key)
}

fn pointer() -> [f64; 2] {
    <[f32; 2]>::from(input::mouse_position()).map(f64::from)
}
