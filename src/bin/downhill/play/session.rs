//! A game with its camera and its files: what each input does, with no window.

use super::Options;
use super::art::{self, Corners};
use super::game::Game;
use super::painter::Subject;
use super::panel::Panel;
use super::watch::Watch;
use crate::open::{Opened, open};
use crate::output::{Failure, Safe};
use downhill::{Check, Concern, NodeId, Result, Stick, View};
use macroquad::texture::Image;
use std::sync::Arc;

/// The height of the bar below the map, in pixels.
pub const BAR: f64 = 64.0;
/// If a whole map leaves its nodes fewer pixels apart than the first, it opens around the hero with the second.
const CRAMPED: f64 = 8.0;
const ROOMY: f64 = 24.0;
/// The seconds between looks at the files, and between tries at a broken map, which may lack a file that is not watched.
const POLL: f64 = 0.2;
const RETRY: f64 = 2.0;

/// Pixels are those of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Click([f64; 2]),
    /// Puts the hero there.
    Place([f64; 2]),
    Drag([f64; 2]),
    Wheel {
        at: [f64; 2],
        notches: f64,
    },
    Zoom(f64),
    Steer(Stick),
    Act,
    Decline,
    TakeStair,
    /// Looks so many floors higher.
    Floor(i32),
    ShowAll,
    ShowHero,
    ToggleArt,
    ToggleWarnings,
    Restart,
}

pub struct Session {
    options: Options,
    pub game: Game,
    pub view: View,
    pub panel: Panel,
    window: [f64; 2],
    /// Whether the view keeps the hero in sight. It does from an order until the player looks elsewhere.
    follows_hero: bool,
    /// Whether the hero runs, and counts change by ten.
    pub is_hurried: bool,
    map_error: Option<String>,
    art_error: Option<String>,
    pub warnings: Vec<String>,
    pub shows_warnings: bool,
    pub art: Vec<Image>,
    shows_art: bool,
    /// How often the map, and the art, have been read.
    reloads: u64,
    pub art_loads: u64,
    map_files: Watch,
    art_files: Watch,
    /// The seconds since the files were looked at, and since the map was last opened.
    since_poll: f64,
    since_opening: f64,
}

impl Session {
    pub fn new(options: Options, window: [f64; 2]) -> Result<Self, Failure> {
        let mut map_files = Watch::default();
        let mut art_files = Watch::default();
        map_files.add(std::slice::from_ref(&options.setup.map));
        art_files.add(&options.art);
        let Opened { map, files, warnings } = open(&options.setup.map);
        map_files.keep(&files);
        let map = Arc::new(map?);
        let game = Game::new(Arc::clone(&map), options.setup.rules(&map)?, options.start.as_deref())?;
        let mut session = Self {
            art: art::load(&options.art).map_err(Failure::Input)?,
            options,
            game,
            view: View::new(&map, [1, 1]),
            panel: Panel::default(),
            window,
            follows_hero: true,
            is_hurried: false,
            map_error: None,
            art_error: None,
            warnings: Vec::new(),
            shows_warnings: false,
            shows_art: true,
            reloads: 0,
            art_loads: 0,
            map_files,
            art_files,
            since_poll: 0.0,
            since_opening: 0.0,
        };
        session.check(warnings);
        session.view = View::new(&map, session.view_size());
        if session.view.spacing() < CRAMPED {
            session.show_hero();
        }
        session.follow();
        Ok(session)
    }

    pub fn title(&self) -> String {
        format!("{} - downhill", Safe(self.options.setup.map.to_string_lossy()))
    }

    fn view_size(&self) -> [u32; 2] {
        [self.window[0] - Panel::width(&self.game.names), self.window[1] - BAR].map(|side| side as u32)
    }

    fn middle(&self) -> [f64; 2] {
        self.view.size().map(|side| f64::from(side) / 2.0)
    }

    /// What is wrong with the files. The last good map is shown meanwhile.
    pub fn error(&self) -> Option<&str> {
        self.map_error.as_deref().or(self.art_error.as_deref())
    }

    /// The art of the floor in view, as its place in `art` and the pixels of its corners.
    pub fn shown_art(&self) -> Option<(usize, Corners)> {
        let map = &self.game.map;
        let index = (self.view.floor() - map.layout().map_or(0, downhill::Layout::first_floor)) as usize;
        let image = self.art.get(index).filter(|_| self.shows_art)?;
        let is_imported = self.options.setup.map.extension().is_some_and(|kind| !kind.eq_ignore_ascii_case("ron"));
        Some((index, art::place(image, self.options.art_box, map, is_imported, &self.view)))
    }

    pub fn subject(&self) -> Subject {
        let is_over_art = self.shown_art().is_some();
        Subject { reloads: self.reloads, rules: self.game.rules.clone(), view: self.view, is_over_art }
    }

    /// The node at a pixel of the window, on the floor in view. One that is no cell comes before the cell beneath it.
    pub fn node_at(&self, pixel: [f64; 2]) -> Option<NodeId> {
        /// How far from a node a click may land, in pixels.
        const FINGER: f64 = 22.0;
        (0..2).all(|i| (0.0..f64::from(self.view.size()[i])).contains(&pixel[i])).then_some(())?;
        let map = &self.game.map;
        let pos = self.view.pos(pixel);
        let radius = FINGER / self.view.scale();
        let Ok(floor) = map.floor(self.view.floor()) else { return map.stages_near(pos, radius).next() };
        let is_free = |&node: &NodeId| map.node(node).is_ok_and(|node| node.cell().is_none());
        let cells = map.layout().map_or(0, |it| it.size().0 as usize * it.size().1 as usize * it.floors() as usize);
        let free = (map.node_count() > cells).then(|| floor.stages_near(pos, radius / 2.0).take(64).find(is_free));
        free.flatten().or_else(|| floor.cell_at(pos))
    }

    /// A pixel of the window as one of the panel, if it is on that.
    fn on_panel(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        let [left, bottom] = self.view.size().map(f64::from);
        (x >= left && y < bottom).then_some([x - left, y])
    }

    /// Whatever goes wrong is told to the player, and the game goes on.
    pub fn handle(&mut self, input: Input) {
        if let Err(error) = self.try_to_handle(input) {
            self.game.message = format!("That cannot be done: {error}.");
        }
    }

    fn try_to_handle(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Click(pixel) => {
                if let Some(pixel) = self.on_panel(pixel) {
                    self.panel.click(
                        &self.game.names,
                        &mut self.game.rules,
                        pixel,
                        if self.is_hurried { 10 } else { 1 },
                    );
                } else if let Some(goal) = self.node_at(pixel) {
                    // A hero who is out of sight walks into it, and the view stays where the player put it.
                    self.follows_hero = self.is_hero_in_sight();
                    self.game.travel_to(goal)?;
                }
            }
            Input::Place(pixel) => self.node_at(pixel).into_iter().try_for_each(|node| self.game.place(node))?,
            Input::Drag(by) => {
                self.view.pan(by);
                self.follows_hero = false;
            }
            Input::Wheel { at, notches } if self.on_panel(at).is_some() => {
                self.panel.scroll(&self.game.names, -3 * notches as isize, self.view.size()[1].into());
            }
            Input::Wheel { at, notches } => {
                self.view.zoom(1.25_f64.powf(notches), at);
                self.follows_hero = false;
            }
            Input::Zoom(times) => self.view.zoom(times, self.middle()),
            Input::Steer(stick) => self.follows_hero |= self.game.steer(stick)?,
            Input::Act => self.game.act()?,
            Input::Decline => _ = self.game.hero.decline(),
            Input::TakeStair => {
                self.game.take_stair()?;
                self.follows_hero = true;
            }
            Input::Floor(higher) if self.game.map.floor(self.view.floor() + higher).is_ok() => {
                self.view.set_floor(self.view.floor() + higher);
                self.follows_hero = false;
            }
            Input::Floor(_) => {}
            Input::ShowAll => {
                let floor = self.view.floor();
                self.view = View::new(&self.game.map, self.view_size());
                self.view.set_floor(floor);
            }
            Input::ShowHero => self.show_hero(),
            Input::ToggleArt => self.shows_art ^= true,
            Input::ToggleWarnings => self.shows_warnings ^= true,
            Input::Restart => {
                let map = Arc::clone(&self.game.map);
                let rules = self.options.setup.rules(&map)?;
                self.game = Game::new(map, rules, self.options.start.as_deref())?;
                self.follows_hero = true;
                self.follow();
            }
        }
        Ok(())
    }

    pub fn is_hero_on_floor(&self) -> bool {
        self.game.floor().is_none_or(|floor| floor == self.view.floor())
    }

    fn is_hero_in_sight(&self) -> bool {
        let pixel = self.view.pixel(self.game.hero.pos());
        self.is_hero_on_floor() && (0..2).all(|i| (0.0..=f64::from(self.view.size()[i])).contains(&pixel[i]))
    }

    fn show_hero(&mut self) {
        let middle = self.middle();
        let pixel = self.view.pixel(self.game.hero.pos());
        self.view.pan([0, 1].map(|i| middle[i] - pixel[i]));
        self.view.zoom((ROOMY / self.view.spacing()).max(1.0), middle);
        self.follows_hero = true;
    }

    /// Goes to the hero's floor, and pans no more than keeps it clear of the view's sides.
    fn follow(&mut self) {
        const CLEAR: f64 = 40.0;
        self.view.set_floor(self.game.floor().unwrap_or(self.view.floor()));
        let middle = self.middle();
        let pixel = self.view.pixel(self.game.hero.pos());
        let reach = middle.map(|half| (half - CLEAR.max(2.0 * self.view.spacing().min(ROOMY))).max(0.0));
        self.view.pan([0, 1].map(|i| pixel[i].clamp(middle[i] - reach[i], middle[i] + reach[i]) - pixel[i]));
    }

    /// Lets some seconds pass in a window of this size.
    pub fn advance(&mut self, seconds: f64, window: [f64; 2]) {
        self.since_poll += seconds;
        self.since_opening += seconds;
        if self.since_poll >= POLL {
            self.since_poll = 0.0;
            self.poll();
        }
        self.window = window;
        self.view.set_size(self.view_size());
        self.panel.scroll(&self.game.names, 0, self.view.size()[1].into());
        if let Err(error) = self.game.advance(seconds.min(0.25) * if self.is_hurried { 8.0 } else { 1.0 }) {
            self.game.message = format!("The hero cannot move: {error}.");
        }
        if self.follows_hero {
            self.follow();
        }
    }

    fn poll(&mut self) {
        if self.map_files.has_changed() || self.map_error.is_some() && self.since_opening >= RETRY {
            self.since_opening = 0.0;
            self.map_error = self.reload().err().map(|error| error.to_string());
        }
        if self.art_files.has_changed() {
            self.art_error = art::load(&self.options.art).map(|art| self.art = art).err();
            self.art_loads += 1;
        }
    }

    fn reload(&mut self) -> Result<()> {
        let Opened { map, files, warnings } = open(&self.options.setup.map);
        self.map_files.add(&files);
        let map = map?;
        self.map_files.keep(&files);
        self.reloads += 1;
        self.game.reload(map)?;
        self.check(warnings);
        self.keep_view();
        Ok(())
    }

    /// Shows the same part of a map whose bounds, axes or floors may have changed.
    fn keep_view(&mut self) {
        let mut view = View::new(&self.game.map, self.view.size());
        let middle = self.middle();
        view.zoom(self.view.scale() / view.scale(), middle);
        let pixel = view.pixel(self.view.pos(middle));
        view.pan([0, 1].map(|i| middle[i] - pixel[i]));
        view.set_floor(self.game.map.floor(self.view.floor()).map_or(0, |_| self.view.floor()));
        self.view = view;
    }

    /// Lists the warnings of the import and of a quick check.
    fn check(&mut self, mut warnings: Vec<String>) {
        /// The steps that a check may take after each save. It is less than usual, as the window waits for it.
        const CHECK_LIMIT: u64 = 2_000_000;
        let rules = self.options.setup.rules(&self.game.map).unwrap_or_default();
        let found = Check::new(&self.game.map).rules(&rules).limit(CHECK_LIMIT).run();
        warnings.extend(found.iter().filter(|it| it.concern != Concern::TooManyStates).map(|it| format!("{it:#}")));
        self.warnings = warnings;
    }
}
