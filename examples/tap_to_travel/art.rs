//! Paints the graveyard from shapes alone. Lengths are in the map's units.

use downhill::{Dir, LinkRef, Map, NodeRef, Pos};
use macroquad::prelude::*;
use serde::Deserialize;

pub const GOLD: Color = Color::from_hex(0x00ff_d166);
pub const MOONLIGHT: Color = Color::from_hex(0x009b_e7ff);
pub const BLOOD: Color = Color::from_hex(0x00ef_5d6c);
const NIGHT: Color = Color::from_hex(0x000d_1021);
const GRASS: Color = Color::from_hex(0x001f_3538);
const HILL: Color = Color::from_hex(0x002a_4645);
const TREE: Color = Color::from_hex(0x0014_2529);
const SAND: Color = Color::from_hex(0x00b8_a688);
const MUD: Color = Color::from_hex(0x004a_3d2e);
const WATER: Color = Color::from_hex(0x0024_4a70);
const STONE: Color = Color::from_hex(0x00c9_cdd8);
const SHADE: Color = Color::from_hex(0x0045_5563);
const WORN: Color = Color::from_hex(0x0036_4852);
const EMBER: Color = Color::from_hex(0x00ff_9f45);
const MOSS: Color = Color::from_hex(0x0074_d69a);

/// The heights of the title bar and of the message box, in pixels.
const TOP: f32 = 48.0;
const BOTTOM: f32 = 64.0;

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Kind {
    Start,
    Stage,
    Shrine,
    Fortress,
    Pipe,
    Bonus,
    Boss,
}

/// A link's `data`: how the hero moves along it.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Gait {
    Walk,
    Climb,
    Swim,
    Drop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Shut,
    Open,
    Cleared,
}

pub fn window() -> Conf {
    Conf { window_title: "The Graveyard".into(), window_width: 1280, window_height: 800, ..Conf::default() }
}

fn flat(pos: Pos) -> Vec2 {
    Vec2::from_array(pos.into())
}

/// Where the map lies in the window.
pub struct Canvas {
    origin: Vec2,
    scale: f32,
    bounds: Rect,
    time: f32,
}

impl Canvas {
    pub fn fit(map: &Map) -> Self {
        let spots = map.nodes().map(|node| flat(node.pos()));
        let (low, high) = spots.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let room = vec2(screen_width(), screen_height() - TOP - BOTTOM);
        let scale = (room / (high - low + 6.0)).min_element().max(1.0);
        let origin = vec2(0.0, TOP) + room / 2.0 - (low + high) / 2.0 * scale;
        Self { origin, scale, bounds: Rect::new(low.x, low.y, high.x - low.x, high.y - low.y), time: get_time() as f32 }
    }

    /// The point of the map that is under the mouse or the finger.
    pub fn pointer(&self) -> [f32; 2] {
        ((Vec2::from(mouse_position()) - self.origin) / self.scale).to_array()
    }

    pub fn is_pointer_near(&self, pos: Pos, radius: f64) -> bool {
        f64::from(Vec2::from_array(self.pointer()).distance(flat(pos))) <= radius
    }

    fn pixel(&self, at: Vec2) -> Vec2 {
        self.origin + at * self.scale
    }

    fn oval(&self, at: Vec2, radii: impl Into<Vec2>, colour: Color) {
        let (at, radii) = (self.pixel(at), radii.into() * self.scale);
        draw_ellipse(at.x, at.y, radii.x, radii.y, 0.0, colour);
    }

    fn disc(&self, at: Vec2, radius: f32, colour: Color) {
        self.oval(at, Vec2::splat(radius), colour);
    }

    /// A rectangle that stands on `foot`.
    fn block(&self, foot: Vec2, width: f32, height: f32, colour: Color) {
        let corner = self.pixel(foot - vec2(width / 2.0, height));
        draw_rectangle(corner.x, corner.y, width * self.scale, height * self.scale, colour);
    }

    fn roof(&self, foot: Vec2, width: f32, height: f32, colour: Color) {
        let [a, b, c] =
            [(-width / 2.0, 0.0), (width / 2.0, 0.0), (0.0, -height)].map(|it| self.pixel(foot + Vec2::from(it)));
        draw_triangle(a, b, c, colour);
    }

    /// A block with a round top: a headstone or a doorway.
    fn arch(&self, foot: Vec2, width: f32, height: f32, colour: Color) {
        self.block(foot, width, height - width / 2.0, colour);
        self.disc(foot - vec2(0.0, height - width / 2.0), width / 2.0, colour);
    }

    fn cross(&self, foot: Vec2, size: f32, colour: Color) {
        self.block(foot, size * 0.2, size, colour);
        self.block(foot - vec2(0.0, size * 0.55), size * 0.65, size * 0.2, colour);
    }

    /// The sky, the island of grass, its hills and pools, and scenery wherever no path runs.
    pub fn ground(&self, map: &Map) {
        clear_background(NIGHT);
        let random = rand::RandGenerator::new();
        for _ in 0..120 {
            let (x, y, phase) = (random.gen_range(0.0, 1.0), random.gen_range(0.0, 1.0), random.gen_range(0.0, 6.0));
            let glow = 0.35 + 0.25 * f32::sin(self.time + phase);
            draw_rectangle(x * screen_width(), y * screen_height(), 2.0, 2.0, STONE.with_alpha(glow));
        }
        let spots = |link: LinkRef| {
            let (from, link) = (link.from(), link.id());
            let point = move |step: u8| map.point_along(from, link, f32::from(step) / 8.0).ok();
            (0..=8).filter_map(point)
        };
        for (drop, colour) in [(0.5, TREE), (0.0, GRASS)] {
            for along in 0..=10u8 {
                let x = self.bounds.x + self.bounds.w * (0.2 + 0.06 * f32::from(along));
                self.oval(
                    vec2(x, self.bounds.center().y + drop),
                    (4.0, self.bounds.h / 2.0 + f32::from(along % 3) * 0.4),
                    colour,
                );
            }
            for pos in map.links().flat_map(spots) {
                self.disc(flat(pos) + vec2(0.0, drop), 2.3, colour);
            }
        }
        for link in map.links() {
            for pos in spots(link) {
                match link.terrain() {
                    Some(terrain) => self.oval(flat(pos), (1.2, 0.9), if terrain == "water" { WATER } else { MUD }),
                    None if pos.z > 1.0 => self.disc(flat(pos), 1.6, HILL),
                    None => {}
                }
            }
        }
        for n in 0..330 {
            let at = self.bounds.point()
                + self.bounds.size() * vec2(random.gen_range(0.05, 1.0), random.gen_range(0.03, 1.03));
            let gap = map.links_near(at.to_array(), 9).next().map_or(9.0, |point| point.gap);
            let is_land =
                gap < 2.0 || ((at - self.bounds.center()).abs() / self.bounds.size()).cmplt(vec2(0.33, 0.44)).all();
            match n % 4 {
                _ if gap < 1.45 || !is_land => {}
                0 => self.cross(at, 0.5, WORN),
                1 => self.arch(at, 0.3, 0.4, WORN),
                _ => {
                    self.roof(at, 0.9, 0.8, TREE);
                    self.roof(at - vec2(0.0, 0.4), 0.65, 0.7, TREE);
                }
            }
        }
    }

    /// A path as stepping stones, as far as it is `shown`. A one-way path is a row of chevrons.
    pub fn path(
        &self,
        link: LinkRef,
        shown: f32,
        point: impl Fn(f32) -> downhill::Result<Pos>,
    ) -> downhill::Result<()> {
        let count = (link.distance() as f32 * 2.0).round().max(1.0);
        for step in (0..=(count * shown) as u32).filter(|_| shown > 0.0) {
            let at = flat(point(step as f32 / count)?);
            if link.is_one_way() {
                let ahead = flat(point((step as f32 + 0.1) / count)?) - at;
                self.dart(at, ahead.normalize_or_zero() * 0.2, SAND);
            } else {
                self.disc(at + vec2(0.0, 0.05), 0.15, NIGHT.with_alpha(0.5));
                self.disc(at, 0.14, SAND);
            }
        }
        Ok(())
    }

    fn dart(&self, at: Vec2, along: Vec2, colour: Color) {
        let [a, b, c] = [along, along.perp() - along * 0.6, -along.perp() - along * 0.6].map(|it| self.pixel(at + it));
        draw_triangle(a, b, c, colour);
    }

    pub fn trail(&self, segments: impl Iterator<Item = [Pos; 2]>, colour: Color) {
        for [start, end] in segments.map(|ends| ends.map(flat)) {
            let (a, b) = (self.pixel(start), self.pixel(end));
            draw_line(a.x, a.y, b.x, b.y, 0.16 * self.scale, colour);
            self.disc(end, 0.08, colour);
        }
    }

    pub fn padlock(&self, pos: Pos) {
        let foot = flat(pos) + vec2(0.0, 0.3);
        self.arch(foot, 0.46, 0.85, BLOOD);
        self.arch(foot, 0.24, 0.74, NIGHT);
        self.block(foot, 0.66, 0.48, BLOOD);
        self.block(foot - vec2(0.0, 0.12), 0.1, 0.24, NIGHT);
    }

    fn star(&self, at: Vec2, radius: f32, colour: Color) {
        let point = |n: u8| {
            let reach = if n.is_multiple_of(2) { radius } else { radius * 0.45 };
            self.pixel(at + Vec2::from_angle(f32::from(n) * std::f32::consts::TAU / 10.0).rotate(Vec2::NEG_Y) * reach)
        };
        (0..10).for_each(|n| draw_triangle(self.pixel(at), point(n), point(n + 1), colour));
    }

    fn key(&self, at: Vec2, colour: Color) {
        self.block(at + vec2(0.15, 0.06), 0.6, 0.12, colour);
        self.block(at + vec2(0.38, 0.24), 0.12, 0.24, colour);
        self.disc(at - vec2(0.22, 0.0), 0.22, colour);
        self.disc(at - vec2(0.22, 0.0), 0.09, NIGHT);
    }

    /// Two posts across a path, barred until the hero has so many stars.
    pub fn star_gate(&self, pos: Pos, stars: u32, is_open: bool) {
        let foot = flat(pos) + vec2(0.0, 0.3);
        if !is_open {
            self.block(foot - vec2(0.0, 0.3), 1.6, 0.25, BLOOD);
        }
        for side in [-0.8, 0.8] {
            self.arch(foot + vec2(side, 0.0), 0.25, 1.0, STONE);
        }
        for n in 0..stars {
            self.star(foot + vec2((n as f32 - (stars - 1) as f32 / 2.0) * 0.6, -1.3), 0.28, GOLD);
        }
    }

    /// The sign of a door that takes a key.
    pub fn keyhole(&self, pos: Pos) {
        self.key(flat(pos) + vec2(1.25, -0.3), SAND);
    }

    /// The hero's stars and keys, in the title bar.
    pub fn purse(&self, stars: u32, keys: u32) {
        let at = |x: f32| (vec2(x, 26.0) - self.origin) / self.scale;
        self.star(at(280.0), 0.45, GOLD);
        draw_text(stars.to_string(), 302.0, 34.0, 32.0, WHITE);
        self.key(at(360.0), GOLD);
        draw_text(keys.to_string(), 386.0, 34.0, 32.0, WHITE);
    }

    pub fn cat(&self, pos: Pos, facing: Dir) {
        let (foot, side) = (flat(pos) + vec2(0.0, 0.2), if facing == Dir::Left { -1.0 } else { 1.0 });
        let head = foot + vec2(0.22 * side, -0.36);
        self.oval(foot - vec2(0.0, 0.15), (0.3, 0.17), WHITE);
        self.block(foot - vec2(0.28 * side, 0.15), 0.07, 0.35, WHITE);
        self.disc(head, 0.16, WHITE);
        for ear in [-0.09, 0.09] {
            self.roof(head + vec2(ear, -0.08), 0.14, 0.2, WHITE);
            self.disc(head + vec2(ear * 0.7, 0.0), 0.03, NIGHT);
        }
    }

    /// One that `looms` over the hero is drawn aside, so that both can be seen.
    pub fn wraith(&self, pos: Pos, facing: Dir, looms: bool) {
        let aside = if looms { vec2(0.7, -0.3) } else { Vec2::ZERO };
        let foot = flat(pos) + aside + vec2(0.0, 0.08 * (self.time * 3.0).sin());
        let glance = if facing == Dir::Left { -0.08 } else { 0.08 };
        self.disc(foot - vec2(0.0, 0.6), 0.95, MOONLIGHT.with_alpha(0.12));
        self.arch(foot - vec2(0.0, 0.15), 0.8, 1.1, MOONLIGHT);
        for rag in [-0.27, 0.0, 0.27] {
            self.roof(foot + vec2(rag, -0.16), 0.27, -0.3, MOONLIGHT);
        }
        for eye in [-0.16, 0.16] {
            self.oval(foot + vec2(eye + glance, -0.82), (0.08, 0.13), BLOOD);
        }
    }

    pub fn stage(&self, node: NodeRef, kind: Kind, look: Look) {
        let at = flat(node.pos());
        let (body, plinth) = match look {
            Look::Shut => (SHADE, TREE),
            Look::Open => (STONE, BLOOD),
            Look::Cleared => (STONE, MOSS),
        };
        if look == Look::Open {
            self.oval(at, vec2(1.0, 0.6) * (1.0 + 0.1 * (self.time * 4.0).sin()), BLOOD.with_alpha(0.25));
        }
        self.oval(at, (0.75, 0.42), plinth);
        let up = |height: f32| at - vec2(0.0, height);
        let light = if look == Look::Shut { NIGHT } else { GOLD };
        match kind {
            Kind::Start => {
                self.arch(at, 1.3, 1.6, body);
                self.arch(at, 0.85, 1.35, NIGHT);
            }
            Kind::Stage => {
                self.arch(at, 0.85, 1.2, body);
                self.cross(up(0.3), 0.6, NIGHT.with_alpha(0.6));
            }
            Kind::Bonus => self.cross(at, 1.4, if look == Look::Shut { body } else { GOLD }),
            Kind::Shrine => {
                self.disc(up(0.95), 0.6 + 0.05 * (self.time * 9.0).sin(), light.with_alpha(0.15));
                self.block(at, 0.35, 0.75, body);
                self.oval(up(0.98), (0.12, 0.2), light);
            }
            Kind::Pipe => {
                self.block(at, 1.0, 0.5, body);
                self.oval(up(0.5), (0.5, 0.22), SHADE);
                self.oval(up(0.5), (0.36, 0.14), NIGHT);
            }
            Kind::Fortress | Kind::Boss => {
                let size = if kind == Kind::Boss { 1.25 } else { 1.0 };
                self.block(at, 1.3 * size, 0.95 * size, body);
                self.roof(up(0.95 * size), 1.7 * size, 0.6 * size, body);
                self.cross(up(1.5 * size), 0.45, body);
                self.arch(at, 0.5, 0.8, if kind == Kind::Boss && look != Look::Cleared { BLOOD } else { light });
            }
        }
        // Wisps circle a hazard.
        for n in (0..3u8).filter(|_| node.offset() > 0.0) {
            let turn = Vec2::from_angle(self.time + f32::from(n) * 2.1);
            self.disc(up(0.7) + turn * vec2(0.9, 0.4), 0.09, MOSS);
        }
    }

    /// A little ghost with a lantern. `gait` is `None` while it stands.
    pub fn hero(&self, pos: Pos, facing: Dir, gait: Option<Gait>) {
        let beat = (self.time * if gait.is_some() { 16.0 } else { 3.0 }).sin();
        let foot = flat(pos)
            + match gait {
                Some(Gait::Climb) => vec2(0.1 * beat, 0.2),
                Some(Gait::Drop) => vec2(0.0, -0.3),
                Some(Gait::Swim) => vec2(0.0, 0.5),
                Some(Gait::Walk) | None => vec2(0.0, 0.25 + 0.05 * beat),
            };
        let glance = match facing {
            Dir::Left => Vec2::NEG_X,
            Dir::Right => Vec2::X,
            Dir::Up => Vec2::NEG_Y,
            Dir::Down => Vec2::Y,
        };
        self.disc(foot - vec2(0.0, 0.4), 1.1, GOLD.with_alpha(0.1));
        self.arch(foot + vec2(0.0, 0.06), 0.82, 1.07, NIGHT);
        self.arch(foot, 0.7, 0.95, EMBER);
        for eye in [-0.14, 0.14] {
            self.oval(foot + vec2(eye, -0.58) + glance * 0.1, (0.06, 0.1), NIGHT);
        }
        self.disc(foot + vec2(if glance.x < 0.0 { -0.45 } else { 0.45 }, -0.25), 0.13, GOLD);
        if gait == Some(Gait::Swim) {
            self.oval(foot - vec2(0.0, 0.12), (0.7, 0.26), WATER);
        }
    }

    pub fn arrow(&self, pos: Pos, heading: Pos) {
        let (along, sway) = (flat(heading), 0.08 * (self.time * 5.0).sin());
        let at = flat(pos) + along * (if along.y < -0.5 { 1.75 } else { 1.25 } + sway);
        self.dart(at, along * 0.36, NIGHT);
        self.dart(at, along * 0.26, GOLD);
    }

    pub fn label(&self, pos: Pos, text: &str) {
        let (at, width) = (self.pixel(flat(pos) + vec2(0.0, 0.65)), measure_text(text, None, 16, 1.0).width);
        draw_rectangle(at.x - width / 2.0 - 8.0, at.y, width + 16.0, 24.0, NIGHT.with_alpha(0.9));
        draw_text(text, (at.x - width / 2.0).round(), (at.y + 16.0).round(), 16.0, WHITE);
    }

    /// The title bar and the message box, and over all a fade from black at 1 to nothing at 0.
    pub fn panel(&self, title: &str, message: &str, fade: f32) {
        const HELP: &str = "Click or arrows: walk    Enter: play    F5: save    F9: load";
        let (width, height) = (screen_width(), screen_height());
        let right = self.pixel(vec2(self.bounds.right() + 2.0, 0.0)).x.round();
        draw_text(title, 24.0, 34.0, 32.0, GOLD);
        draw_text(HELP, right - measure_text(HELP, None, 16, 1.0).width, 30.0, 16.0, STONE);
        draw_rectangle(16.0, height - BOTTOM, width - 32.0, BOTTOM - 14.0, TREE);
        draw_rectangle_lines(16.0, height - BOTTOM, width - 32.0, BOTTOM - 14.0, 4.0, SAND);
        draw_text(message, 36.0, height - 31.0, 32.0, WHITE);
        draw_rectangle(0.0, 0.0, width, height, BLACK.with_alpha(fade.clamp(0.0, 1.0)));
    }
}
