//! Tells clicks from drags.
//!
//! It takes the events in order. The pointer's place at the end of a frame would make a drag of a click after which
//! the mouse moved on.

use super::session::Input;
use macroquad::miniquad::{EventHandler, MouseButton};

/// How many pixels the mouse may move between press and release, and still click.
const SLOP: f64 = 5.0;

#[derive(Default)]
pub struct Mouse {
    /// What it has done since this was last emptied.
    pub inputs: Vec<Input>,
    /// The screen's pixels to one of the window's, which events count in.
    scale: f32,
    at: [f64; 2],
    /// While the left button is down: where it went down, or where it has dragged the map to.
    grip: Option<[f64; 2]>,
    is_dragging: bool,
}

impl Mouse {
    pub fn new(scale: f32) -> Self {
        Self { scale, ..Self::default() }
    }
}

impl EventHandler for Mouse {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.at = [x, y].map(|pixels| f64::from(pixels / self.scale));
        let Some(grip) = self.grip else { return };
        let by = [0, 1].map(|i| self.at[i] - grip[i]);
        self.is_dragging |= by.iter().any(|part| part.abs() > SLOP);
        if self.is_dragging {
            self.grip = Some(self.at);
            self.inputs.push(Input::Drag(by));
        }
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.grip = None;
        self.is_dragging = false;
        self.mouse_motion_event(x, y);
        match button {
            MouseButton::Left => self.grip = Some(self.at),
            MouseButton::Right => self.inputs.push(Input::Place(self.at)),
            _ => {}
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        if let Some(grip) = self.grip.take_if(|_| button == MouseButton::Left)
            && !self.is_dragging
        {
            self.inputs.push(Input::Click(grip));
        }
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // Systems differ in how far they say that a notch is, and a touchpad sends many events a frame.
        if y != 0.0 && !matches!(self.inputs.last(), Some(Input::Wheel { .. })) {
            self.inputs.push(Input::Wheel { at: self.at, notches: y.signum().into() });
        }
    }
}
