//! The window of the two board games: a canvas of fixed size, with a title above and a bar below.

use downhill::{Layout, Map, NodeId, NodeRef, Pos};
use macroquad::prelude::*;

pub const CANVAS: Vec2 = vec2(1120.0, 780.0);
/// Where the bar below the board begins.
pub const BAR: f32 = 690.0;
const TITLE: f32 = 50.0;

pub const INK: Color = Color::from_hex(0x14_16_1f);
pub const PAPER: Color = Color::from_hex(0xf4_ee_dc);
pub const DIM: Color = Color::from_hex(0x9a_a0_b4);
pub const AMBER: Color = Color::from_hex(0xff_c8_4a);

pub fn window(title: &str) -> Conf {
    let size = CANVAS.as_ivec2();
    Conf { window_title: title.into(), window_width: size.x, window_height: size.y, sample_count: 4, ..Conf::default() }
}

/// Fits the canvas to the window, whatever its size.
fn camera() -> Camera2D {
    let window = vec2(screen_width(), screen_height());
    Camera2D { target: CANVAS / 2.0, zoom: 2.0 * (window / CANVAS).min_element() / window, ..Camera2D::default() }
}

/// The mouse, or a finger, on the canvas.
pub fn pointer() -> Vec2 {
    camera().screen_to_world(mouse_position().into())
}

/// Turns the map's positions into the canvas's, and back.
#[derive(Clone, Copy)]
pub struct Lens {
    layout: Layout,
    /// Pixels for each of the map's units.
    scale: f32,
    corner: Vec2,
}

impl Lens {
    /// Centres the map's board between the title and the bar.
    pub fn new(map: &Map, scale: f32) -> Self {
        let layout = *map.layout().expect("the map has a board");
        let (lens, (columns, rows)) = (Self { layout, scale, corner: Vec2::ZERO }, layout.size());
        let middle = lens.at(layout.centre((0, 0)).lerp(layout.centre((columns - 1, rows - 1)), 0.5));
        Self { corner: vec2(CANVAS.x, TITLE + BAR) / 2.0 - middle, ..lens }
    }

    pub fn at(self, pos: Pos) -> Vec2 {
        self.corner + Vec2::from_array(pos.into()) * self.scale
    }

    /// The cell under the pointer.
    pub fn hovered(self, map: &Map) -> Option<NodeId> {
        let pointer = Some(pointer()).filter(|at| (TITLE..BAR).contains(&at.y))?;
        map.cell_at(((pointer - self.corner) / self.scale).to_array())
    }

    /// Each side of a square or hex, as its two corners.
    fn sides(self, cell: NodeRef) -> impl Iterator<Item = (Vec2, Vec2)> {
        let corners = cell.cell().into_iter().flat_map(move |at| self.layout.corners(at)).map(move |pos| self.at(pos));
        corners.clone().zip(corners.cycle().skip(1))
    }

    pub fn fill(self, cell: NodeRef, colour: Color) {
        self.sides(cell).for_each(|(from, to)| draw_triangle(self.at(cell.pos()), from, to, colour));
    }

    pub fn outline(self, cell: NodeRef, width: f32, colour: Color) {
        self.sides(cell).for_each(|(from, to)| stroke(from, to, width, colour));
    }

    /// Draws the segments of a course, or of a walker's way ahead.
    pub fn trace(self, segments: impl Iterator<Item = [Pos; 2]>, width: f32, colour: Color) {
        for [from, to] in segments.map(|ends| ends.map(|end| self.at(end))) {
            stroke(from, to, width, colour);
            disc(to, width / 2.0, colour);
        }
    }
}

pub fn begin_frame() {
    clear_background(INK);
    set_camera(&camera());
}

/// Draws the title and the empty bar, over whatever of the board lies under them.
pub fn frame(title: &str, status: &str) {
    draw_rectangle(0.0, 0.0, CANVAS.x, TITLE, INK);
    draw_rectangle(0.0, BAR, CANVAS.x, CANVAS.y - BAR, INK);
    draw_text(title, 20.0, 34.0, 32.0, PAPER);
    draw_text(status, CANVAS.x - 20.0 - measure_text(status, None, 24, 1.0).width, 32.0, 24.0, AMBER);
}

pub fn is_clicked(area: Rect) -> bool {
    is_mouse_button_pressed(MouseButton::Left) && area.contains(pointer())
}

pub fn button(area: Rect, text: &str, is_on: bool) {
    let (fill, ink) = match (is_on, area.contains(pointer())) {
        (true, _) => (AMBER, INK),
        (false, hovered) => (DIM.with_alpha(if hovered { 0.4 } else { 0.2 }), PAPER),
    };
    draw_rectangle(area.x, area.y, area.w, area.h, fill);
    label(text, area.center(), 20, ink);
}

/// Text with its middle at a point.
pub fn label(text: &str, at: Vec2, size: u16, colour: Color) {
    let (width, height) = (measure_text(text, None, size, 1.0).width, f32::from(size));
    draw_text(text, (at.x - width / 2.0).round(), (at.y + height / 4.0).round(), height, colour);
}

pub fn disc(at: Vec2, radius: f32, colour: Color) {
    draw_poly(at.x, at.y, 24, radius, 0.0, colour);
}

pub fn stroke(from: Vec2, to: Vec2, width: f32, colour: Color) {
    draw_line(from.x, from.y, to.x, to.y, width, colour);
}

pub fn block(middle: Vec2, width: f32, height: f32, colour: Color) {
    draw_rectangle(middle.x - width / 2.0, middle.y - height / 2.0, width, height, colour);
}

/// A colour made lighter or darker by a share of itself.
pub fn shade(colour: Color, share: f32) -> Color {
    Color::from_vec((colour.to_vec().truncate() * (1.0 + share)).extend(colour.a))
}

/// A number from -1 to 1 that is always the same for a cell, to keep the ground from looking flat.
pub fn grain(cell: NodeId, salt: u64) -> f32 {
    fastrand::Rng::with_seed(cell.index() as u64 * 64 + salt).f32() * 2.0 - 1.0
}
