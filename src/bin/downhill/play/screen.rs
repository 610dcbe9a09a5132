//! Shows a session: the art, the painter's picture, the hero, and the words around them.

use super::painter::{Painter, Picture};
use super::panel::{self, Row};
use super::session::{BAR, Session};
use crate::output::Safe;
use downhill::View;
use macroquad::prelude::*;

const NIGHT: Color = Color::from_hex(0x1b_20_30);
const SLATE: Color = Color::from_hex(0x11_14_1f);
const INK: Color = Color::from_hex(0xe9_e7_df);
const FAINT: Color = Color::from_hex(0x8d_96_b3);
const AMBER: Color = Color::from_hex(0xff_cb_47);
const ALARM: Color = Color::from_hex(0x5c_16_22);

/// The font's size, and the width and height that a character takes in it, in pixels.
const FONT: u16 = 14;
const CHARACTER: Vec2 = vec2(8.43, 19.0);
const PADDING: f32 = 10.0;

const HELP: &str = "click/arrows walk · Enter clear · E stairs · right-click put · drag pan · wheel zoom · F fit · H hero · Shift run · R restart";

pub struct Screen {
    painter: Painter,
    /// The last picture, and the view that it is of. It is moved and stretched until the next is ready.
    picture: Option<(Texture2D, View)>,
    art: Vec<Texture2D>,
    art_loads: Option<u64>,
    font: Option<Font>,
}

fn point(pixel: [f64; 2]) -> Vec2 {
    DVec2::from(pixel).as_vec2()
}

fn stretch(texture: &Texture2D, corners: [[f64; 2]; 2]) {
    let [low, high] = corners.map(point);
    draw_texture_ex(
        texture,
        low.x,
        low.y,
        WHITE,
        DrawTextureParams { dest_size: Some(high - low), ..Default::default() },
    );
}

/// Lines of at most so many characters, with control characters escaped.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let wrap = |line: &str| {
        let symbols: Vec<char> = Safe(line).to_string().chars().collect();
        symbols.chunks(columns.max(1)).map(String::from_iter).collect::<Vec<_>>()
    };
    text.lines().flat_map(wrap).collect()
}

impl Screen {
    pub fn new() -> Self {
        let font = load_ttf_font_from_bytes(dejavu::sans_mono::regular()).ok();
        Self { painter: Painter::default(), picture: None, art: Vec::new(), art_loads: None, font }
    }

    pub fn draw(&mut self, session: &mut Session, pointer: [f64; 2]) {
        self.update_textures(session);
        let view = &session.view;
        clear_background(NIGHT);
        if let Some((index, corners)) = session.shown_art() {
            stretch(&self.art[index], corners);
        }
        if let Some((texture, old)) = &self.picture {
            stretch(texture, [[0.0; 2], old.size().map(f64::from)].map(|corner| view.pixel(old.pos(corner))));
        }
        hero(session);
        self.panel(session);
        self.bar(session, pointer);
        if let Some(error) = session.error() {
            self.notice(view, &format!("{error}\nThe last good map can be played until the file is mended."), ALARM);
        } else if session.shows_warnings {
            let warnings: Vec<&str> = session.warnings.iter().take(40).map(String::as_str).collect();
            self.notice(view, &if warnings.is_empty() { "No warnings.".into() } else { warnings.join("\n") }, SLATE);
        }
    }

    fn update_textures(&mut self, session: &mut Session) {
        if self.art_loads.replace(session.art_loads) != Some(session.art_loads) {
            self.art = session.art.iter().map(Texture2D::from_image).collect();
            self.art.iter().for_each(|texture| texture.set_filter(FilterMode::Nearest));
        }
        match self.painter.paint(&session.game.map, session.subject()) {
            Some(Ok(Picture { view, rgba })) => {
                let [width, height] = view.size().map(|side| side as u16);
                self.picture = Some((Texture2D::from_rgba8(width, height, &rgba), view));
            }
            Some(Err(error)) => session.game.message = format!("The map cannot be drawn: {error}."),
            None => {}
        }
    }

    /// Writes one line with its top left corner at a point, cut to a width.
    fn write(&self, text: &str, at: Vec2, width: f32, color: Color) {
        let columns = (width / CHARACTER.x) as usize;
        let mut symbols: Vec<char> = Safe(text).to_string().chars().take(columns + 1).collect();
        if symbols.len() > columns {
            symbols.splice(columns.saturating_sub(1).., ['…']);
        }
        let params = TextParams { font: self.font.as_ref(), font_size: FONT, color, ..Default::default() };
        draw_text_ex(String::from_iter(symbols), at.x.round(), (at.y + f32::from(FONT)).round(), params);
    }

    fn panel(&self, session: &Session) {
        let [left, bottom] = session.view.size().map(|side| side as f32);
        let [width, height, button] = [panel::WIDTH, panel::ROW, panel::BUTTON].map(|pixels| pixels as f32);
        let rules = &session.game.rules;
        draw_rectangle(left, 0.0, screen_width() - left, bottom, SLATE);
        for (number, row) in session.panel.rows(&session.game.names).take((bottom / height) as usize + 1).enumerate() {
            let at = vec2(left + PADDING, number as f32 * height + 2.0);
            match row {
                Row::Flag(flag) => {
                    let colour = if rules.has_flag(flag) { AMBER } else { FAINT };
                    self.write(
                        &format!("{} {flag}", if rules.has_flag(flag) { '■' } else { '□' }),
                        at,
                        width - PADDING,
                        colour,
                    );
                }
                Row::Count(count) => {
                    self.write(&format!("{} {count}", rules.count(count)), at, width - PADDING - 2.0 * button, INK);
                    for (sign, x) in [("−", left + width - 2.0 * button), ("+", left + width - button)] {
                        draw_rectangle(x, at.y, button - 3.0, height - 3.0, FAINT.with_alpha(0.3));
                        self.write(sign, vec2(x + 7.0, at.y), button, INK);
                    }
                }
            }
        }
    }

    fn bar(&self, session: &Session, pointer: [f64; 2]) {
        let top = session.view.size()[1] as f32;
        let width = screen_width() - 2.0 * PADDING;
        let floors = session.game.map.layout().filter(|layout| layout.floors() > 1);
        let warnings = session.warnings.len();
        let facts = [
            floors.map(|_| format!("floor {} (PgUp/PgDn)", session.view.floor())),
            (!session.art.is_empty()).then(|| "art on/off (A)".into()),
            (warnings > 0).then(|| format!("{warnings} warning{} (W)", if warnings == 1 { "" } else { "s" })),
            session.node_at(pointer).map(|node| format!("pointing at {}", session.game.name(node))),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        draw_rectangle(0.0, top, screen_width(), BAR as f32, SLATE);
        let lines = [(&session.game.message[..], AMBER), (&facts.join(" · "), INK), (HELP, FAINT)];
        for (number, (line, colour)) in lines.into_iter().enumerate() {
            self.write(line, vec2(PADDING, top + 4.0 + number as f32 * CHARACTER.y), width, colour);
        }
    }

    /// Lays a text over the top of the map, and leaves at least half of that in sight.
    fn notice(&self, view: &View, text: &str, ground: Color) {
        let size = point(view.size().map(f64::from));
        let width = size.x - 2.0 * PADDING;
        let mut lines = wrapped(text, (width / CHARACTER.x) as usize);
        let most = (size.y / 2.0 / CHARACTER.y) as usize;
        if lines.len() > most {
            lines.splice(most.., ["… `downhill check` prints the rest.".into()]);
        }
        draw_rectangle(0.0, 0.0, size.x, lines.len() as f32 * CHARACTER.y + 2.0 * PADDING, ground.with_alpha(0.94));
        for (number, line) in lines.iter().enumerate() {
            self.write(line, vec2(PADDING, PADDING + number as f32 * CHARACTER.y), width, INK);
        }
    }
}

/// The hero and its way ahead. On another floor they are faint.
fn hero(session: &Session) {
    let view = &session.view;
    let hero = &session.game.hero;
    let alpha = if session.is_hero_on_floor() { 1.0 } else { 0.4 };
    let way = hero.segments(&session.game.map).map(|ends| ends.map(|end| point(view.pixel(end))));
    for (width, colour) in [(6.0, SLATE), (3.0, AMBER)] {
        way.clone().for_each(|[from, to]| draw_line(from.x, from.y, to.x, to.y, width, colour.with_alpha(alpha)));
    }
    let at = point(view.pixel(hero.pos()));
    let radius = (0.45 * view.spacing() as f32).clamp(6.0, 12.0);
    // A ring leaves the stage under it in sight.
    draw_poly_lines(at.x, at.y, 32, radius - 1.0, 0.0, 5.0, SLATE.with_alpha(alpha));
    draw_poly_lines(at.x, at.y, 32, radius, 0.0, 3.0, AMBER.with_alpha(alpha));
}
