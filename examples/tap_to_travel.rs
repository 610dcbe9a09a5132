//! The graveyard as a playable world map: `cargo run --example tap_to_travel`.
//!
//! Click or touch a stage to walk there, or use the arrow keys. Enter, or a tap on the hero's own
//! stage, clears it. The same pays a toll or banishes the wraith, and Backspace refuses to. F5 saves
//! and F9 loads. All that a game asks of `downhill` is in this file; `art` only paints.

#[path = "tap_to_travel/art.rs"]
mod art;

use art::{Canvas, Gait, Kind, Look};
use downhill::{
    Barrier, Course, Dir, Error, Event, Group, Map, NodeId, NodeRef, Opened, Pace, Progress, Reason, Rules, Save,
    Walker,
};
use macroquad::input::{KeyCode, MouseButton, is_key_down, is_key_pressed, is_mouse_button_pressed};
use macroquad::{time, window};
use serde::Deserialize;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How far from a stage a tap may land, in the map's units.
const FINGER: f64 = 1.4;
/// How many seconds an opened path takes to appear, and a fade to end.
const REVEAL: f32 = 0.6;
const FADE: f32 = 0.5;

/// How far behind the hero its cat walks.
const LEASH: f64 = 0.75;
/// The hero's place in the group that is advanced together.
const HERO: usize = 0;

const ARROWS: [(KeyCode, Dir); 4] =
    [(KeyCode::Up, Dir::Up), (KeyCode::Down, Dir::Down), (KeyCode::Left, Dir::Left), (KeyCode::Right, Dir::Right)];

/// A stage's `data` in the map file. The library keeps it for the game and never looks inside.
#[derive(Deserialize)]
struct Stage {
    title: String,
    kind: Kind,
}

/// The map's own `data`.
#[derive(Deserialize)]
struct World {
    /// The stops of the wraith's patrol.
    wraith: Vec<String>,
}

fn stage(node: NodeRef) -> Result<Stage> {
    Ok(node.data()?.ok_or("a stage has no data")?)
}

struct Game {
    /// The world never changes. What the player has done is the flags and counts in `rules`.
    map: Map,
    rules: Rules,
    hero: Walker,
    /// It is gone once banished. No gate holds it, so it has rules of its own.
    wraith: Option<Walker>,
    wraith_rules: Rules,
    /// Whether the two have met, and all waits for the player.
    is_ambushed: bool,
    /// What can be reached from the entrance, which is what is drawn.
    known: Progress,
    /// The paths that the last cleared stage opened, and how many seconds ago.
    opened: (Vec<Opened>, f32),
    /// The arrow key that was pressed last, while it is held.
    arrow: Option<(KeyCode, Dir)>,
    gait: Gait,
    fade: f32,
    message: String,
    save_file: Option<String>,
}

impl Game {
    fn new() -> Result<Self> {
        let (map, rules) = (Map::from_ron(include_str!("../data/graveyard.ron"))?, Rules::new());
        let start = map.start().ok_or("the map has no start")?;
        let mut hero = Walker::new(&map, start, 6)?;
        hero.set_pace(Pace::by_multiplier());
        hero.set_wake(LEASH)?;

        let mut wraith_rules = Rules::new();
        map.flags().into_iter().flatten().fold(&mut wraith_rules, Rules::set_flag);
        let World { wraith: stops } = map.data()?.ok_or("the map has no data")?;
        let stops = stops.iter().map(|name| map.id(name)).collect::<downhill::Result<Vec<_>>>()?;
        let mut wraith = Walker::new(&map, *stops.first().ok_or("the wraith has no stops")?, 2)?;
        wraith.patrol(map.query(&wraith_rules), stops)?;
        Ok(Self {
            hero,
            wraith: Some(wraith),
            wraith_rules,
            is_ambushed: false,
            known: map.query(&rules).known(start)?,
            opened: (Vec::new(), 0.0),
            arrow: None,
            gait: Gait::Walk,
            fade: 0.0,
            message: "The lich waits in his crypt, far to the north-east.".into(),
            save_file: None,
            map,
            rules,
        })
    }

    /// The stage under the pointer. Locked ones count, so that they can say why, but secret ones do not.
    fn pointed_at(&self, canvas: &Canvas) -> Option<NodeId> {
        self.map.stages_near(canvas.pointer(), FINGER).find(|&node| !self.is_secret(node))
    }

    fn is_secret(&self, node: NodeId) -> bool {
        !self.known.contains(node)
            && self.map.node(node).is_ok_and(|node| stage(node).is_ok_and(|it| it.kind == Kind::Pipe))
    }

    fn read_input(&mut self, canvas: &Canvas) -> Result {
        // The joypad is told how it is held each frame. The walker does the rest: bends, forks and turning round.
        let pressed = ARROWS.into_iter().find(|&(key, _)| is_key_pressed(key));
        let held = self.arrow.into_iter().chain(ARROWS).find(|&(key, _)| is_key_down(key));
        self.arrow = pressed.or(held);
        self.hero.steer(self.map.query(&self.rules), self.arrow.map(|(_, dir)| dir))?;

        // macroquad reports a touch as a click.
        let tapped = self.pointed_at(canvas).filter(|_| is_mouse_button_pressed(MouseButton::Left));
        let is_hero_tapped =
            is_mouse_button_pressed(MouseButton::Left) && canvas.is_pointer_near(self.hero.pos(), FINGER);
        let says_yes = is_key_pressed(KeyCode::Enter) || is_hero_tapped;
        if says_yes && self.is_ambushed {
            self.banish()?;
        } else if says_yes && self.hero.pay(&self.map, &mut self.rules)? {
            self.message = "The key turns, and crumbles to rust.".into();
        } else if says_yes && !self.hero.is_moving() {
            self.clear_stage()?;
        } else if is_key_pressed(KeyCode::Backspace) {
            self.evade();
            self.hero.decline();
        } else if let Some(goal) = tapped {
            self.evade();
            // This works between stages too: the hero goes on or turns back, whichever is cheaper.
            match self.hero.travel_to(self.map.query(&self.rules), goal) {
                Err(Error::Unreachable) => self.message = self.why_not(goal)?,
                other => other?,
            }
        }

        if is_key_pressed(KeyCode::F5) {
            self.save()?;
        } else if is_key_pressed(KeyCode::F9) {
            self.load()?;
        }
        Ok(())
    }

    fn save(&mut self) -> Result {
        if self.is_ambushed {
            return Ok(());
        }
        let mut save = self.hero.save(self.map.query(&self.rules))?;
        if let Some(wraith) = &self.wraith {
            save.add_walker("wraith", wraith, self.map.query(&self.wraith_rules))?;
        }
        // A save is serde data, so it goes in any format, alone or inside the game's own.
        self.save_file = Some(ron::to_string(&save)?);
        self.message = "Saved.".into();
        Ok(())
    }

    fn load(&mut self) -> Result {
        let Some(text) = &self.save_file else { return Ok(()) };
        let save: Save = ron::from_str(text)?;
        self.hero = save.restore(&self.map, &mut self.rules)?.walker;
        self.wraith = None;
        if save.walker_names().any(|name| name == "wraith") {
            self.wraith = Some(save.walker("wraith", self.map.query(&self.wraith_rules))?.walker);
        }
        self.is_ambushed = false;
        self.known = self.progress()?;
        self.opened.0.clear();
        self.fade = FADE;
        self.message = "Loaded.".into();
        Ok(())
    }

    fn banish(&mut self) -> Result {
        self.wraith = None;
        self.is_ambushed = false;
        self.rules.set_count("star", self.rules.count("star") + 1);
        self.message = "The wraith is gone, and leaves a star.".into();
        self.reveal()
    }

    fn evade(&mut self) {
        if std::mem::take(&mut self.is_ambushed) {
            self.message = "The wraith drifts on.".into();
        }
    }

    fn progress(&self) -> Result<Progress> {
        Ok(self.map.query(&self.rules).known(self.map.start().ok_or("the map has no start")?)?)
    }

    /// Stands in for playing a level. Playing one again finds its secret exit, if it has one.
    fn clear_stage(&mut self) -> Result {
        let node = self.map.node(self.hero.node())?;
        let Some(exit) = node.blocks_until().position(|flag| !self.rules.has_flag(flag)) else { return Ok(()) };
        let Stage { title, kind } = stage(node)?;
        node.blocks_until().nth(exit).into_iter().fold(&mut self.rules, Rules::set_flag);
        if exit == 0 {
            node.give_to(&mut self.rules);
        }
        self.message = match node.gives_counts().next() {
            _ if exit > 0 => format!("You found the secret exit of {title}!"),
            Some((reward, _)) => format!("{title} cleared. You found a {reward}!"),
            None if kind == Kind::Boss => "The lich is laid to rest. You win!".into(),
            None => format!("{title} cleared!"),
        };
        self.reveal()
    }

    /// Starts to draw in the paths that have opened.
    fn reveal(&mut self) -> Result {
        let now = self.progress()?;
        self.opened = (now.since(&self.known), 0.0);
        self.known = now;
        Ok(())
    }

    /// The first thing in the way to a stage, if there is one that flags could open.
    fn barrier(&self, goal: NodeId) -> Option<Barrier> {
        self.hero.barrier(self.map.query(&self.rules), goal).ok().flatten()
    }

    /// Puts the barrier into words.
    fn why_not(&self, goal: NodeId) -> Result<String> {
        let title = stage(self.map.node(goal)?)?.title;
        let flag = match self.barrier(goal).map(|barrier| barrier.reason) {
            Some(Reason::Short { count, missing }) => {
                let plural = if missing == 1 { "" } else { "s" };
                return Ok(format!("{title} is shut. It takes {missing} more {count}{plural}."));
            }
            Some(Reason::Uncleared(flags)) => flags.into_iter().next(),
            Some(Reason::LinkGate(gate) | Reason::NodeGate(gate)) => {
                gate.needs().chain(gate.needs_any()).next().map(Into::into)
            }
            _ => None,
        };
        let Some(flag) = flag else { return Ok(format!("No path leads to {title} from here.")) };
        Ok(match self.map.nodes().find(|node| node.blocks_until().next() == Some(&flag)) {
            Some(node) => format!("{title} is shut. Clear {} first.", stage(node)?.title),
            None => format!("{title} is shut, but they say there is a secret way."),
        })
    }

    fn update(&mut self, seconds: f32) -> Result {
        self.opened.1 += seconds;
        self.fade -= seconds;
        // The walkers wait out a fade or an ambush simply by not being advanced.
        if self.fade > 0.0 || self.is_ambushed {
            return Ok(());
        }
        let events = {
            let mut group = Group::new();
            group.join(&mut self.hero, self.map.query(&self.rules));
            if let Some(wraith) = &mut self.wraith {
                group.join(wraith, self.map.query(&self.wraith_rules));
            }
            group.advance(seconds)?
        };
        for (_, event) in events.filter(|&(who, _)| who == HERO) {
            match event {
                Event::Entered { link, .. } => self.gait = self.map.link(link)?.data()?.unwrap_or(Gait::Walk),
                Event::Jumped { .. } => self.fade = FADE,
                Event::Arrived(node) | Event::Blocked(node) => self.message = self.describe(self.map.node(node)?)?,
                Event::Toll { to, .. } => {
                    let title = stage(self.map.node(to)?)?.title;
                    self.message = format!("Spend a key on the {title}? Enter: yes. Backspace: no.");
                }
                Event::Met { .. } => {
                    self.is_ambushed = true;
                    self.message = "A wraith! Enter: banish it. Backspace: let it pass.".into();
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn describe(&self, node: NodeRef) -> Result<String> {
        Ok(match self.look(node) {
            _ if node.is_junction() => "A fork in the path.".into(),
            Look::Open => format!("{}. Press Enter, or tap it, to play.", stage(node)?.title),
            _ => format!("{}.", stage(node)?.title),
        })
    }

    /// How much of an opened path has appeared. Each wave starts when the one before it has ended.
    fn shown(&self, path: &Opened) -> f32 {
        (self.opened.1 / REVEAL - path.wave as f32).clamp(0.0, 1.0)
    }

    fn look(&self, node: NodeRef) -> Look {
        let is_appearing = |path: &Opened| path.reveals && path.to == node.id() && self.shown(path) < 1.0;
        if !self.known.contains(node.id()) || self.opened.0.iter().any(is_appearing) {
            Look::Shut
        } else if self.map.query(&self.rules).is_passable(node.id()) {
            Look::Cleared
        } else {
            Look::Open
        }
    }

    fn draw(&self, canvas: &Canvas) -> Result {
        let (map, query) = (&self.map, self.map.query(&self.rules));
        canvas.ground(map);
        for link in map.links().filter(|link| self.known.contains_link(link.id()) && !link.is_jump()) {
            let opened = self.opened.0.iter().find(|path| path.link == link.id());
            let (from, shown) = opened.map_or((link.from(), 1.0), |path| (path.from, self.shown(path)));
            canvas.path(link, shown, |fraction| map.point_along(from, link.id(), fraction))?;
        }
        canvas.trail(self.hero.segments(map), art::GOLD);

        // Hovering shows exactly the way that a tap would take, or else how far the way is open.
        let hovered = self.pointed_at(canvas).filter(|&node| self.hero.is_moving() || node != self.hero.node());
        if let Some(goal) = hovered {
            if let Ok(course) = self.hero.preview(query, goal) {
                canvas.trail(course.segments(map), art::MOONLIGHT);
            } else if let Some(barrier) = self.barrier(goal) {
                let (last, link) = (barrier.route.goal(), barrier.link);
                canvas.trail(Course::from(barrier.route).segments(map), art::BLOOD);
                canvas.padlock(map.point_along(last, link, 0.45)?);
            }
        }

        for node in map.nodes().filter(|node| !node.is_junction() && !self.is_secret(node.id())) {
            canvas.stage(node, stage(node)?.kind, self.look(node));
        }
        for link in map.links() {
            for (count, least) in link.gate().at_least().filter(|_| self.known.contains(link.from())) {
                canvas.star_gate(
                    map.point_along(link.from(), link.id(), 0.3)?,
                    least,
                    self.rules.count(count) >= least,
                );
            }
        }
        for node in map.nodes().filter(|node| node.gate().paid().is_some_and(|flag| !self.rules.has_flag(flag))) {
            canvas.keyhole(node.pos());
        }
        let cat = self.hero.follower(map, LEASH)?;
        canvas.cat(cat.pos, cat.facing);
        if let Some(wraith) = &self.wraith {
            canvas.wraith(wraith.pos(), wraith.facing(map), self.is_ambushed);
        }
        let is_walking = self.hero.speed_now() > 0.0 && !self.is_ambushed;
        canvas.hero(self.hero.pos(), self.hero.facing(map), is_walking.then_some(self.gait));
        for heading in self.hero.exits(query)?.filter_map(|exit| exit.heading) {
            canvas.arrow(self.hero.pos(), heading);
        }
        if let Some(node) = hovered {
            canvas.label(map.pos(node)?, &stage(map.node(node)?)?.title);
        }
        canvas.purse(self.rules.count("star"), self.rules.count("key"));
        canvas.panel(map.name().unwrap_or_default(), &self.message, self.fade / FADE);
        Ok(())
    }
}

async fn play() -> Result {
    let mut game = Game::new()?;
    while !is_key_pressed(KeyCode::Escape) {
        let canvas = Canvas::fit(&game.map);
        game.read_input(&canvas)?;
        game.update(time::get_frame_time())?;
        game.draw(&canvas)?;
        window::next_frame().await;
    }
    Ok(())
}

fn main() {
    macroquad::Window::from_config(art::window(), async {
        if let Err(error) = play().await {
            eprintln!("{error}");
            std::process::exit(1);
        }
    });
}
