//! The graveyard as a playable world map: `cargo run --example tap_to_travel`.
//!
//! Click or touch a stage to walk there, or use the arrow keys. Enter, or a tap on the hero's own
//! stage, clears it. F5 saves and F9 loads. All that a game asks of `downhill` is in this file;
//! `art` only paints.

#[path = "tap_to_travel/art.rs"]
mod art;

use art::{Canvas, Gait, Kind, Look};
use downhill::{
    Barrier, Course, Dir, Error, Event, Map, NodeId, NodeRef, Opened, Progress, Reason, Rules, Save, Walker,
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

const ARROWS: [(KeyCode, Dir); 4] =
    [(KeyCode::Up, Dir::Up), (KeyCode::Down, Dir::Down), (KeyCode::Left, Dir::Left), (KeyCode::Right, Dir::Right)];

/// A stage's `data` in the map file. The library keeps it for the game and never looks inside.
#[derive(Deserialize)]
struct Stage {
    title: String,
    kind: Kind,
    reward: Option<String>,
}

fn stage(node: NodeRef) -> Result<Stage> {
    Ok(node.data()?.ok_or("a stage has no data")?)
}

struct Game {
    /// The world never changes. What the player has done is the flags in `rules`.
    map: Map,
    rules: Rules,
    hero: Walker,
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
        let gate = map.id("gate")?;
        Ok(Self {
            hero: Walker::new(&map, gate, 6)?,
            known: map.query(&rules).progress(gate)?,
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
        if !self.hero.is_moving() && (is_key_pressed(KeyCode::Enter) || tapped == Some(self.hero.node())) {
            self.clear_stage()?;
        } else if let Some(goal) = tapped {
            // This works between stages too: the hero goes on or turns back, whichever is cheaper.
            match self.hero.travel_to(self.map.query(&self.rules), goal) {
                Err(Error::Unreachable) => self.message = self.why_not(goal)?,
                other => other?,
            }
        }

        if is_key_pressed(KeyCode::F5) {
            // A save is serde data, so it goes in any format, alone or inside the game's own.
            self.save_file = Some(ron::to_string(&self.hero.save(self.map.query(&self.rules))?)?);
            self.message = "Saved.".into();
        } else if let Some(text) = self.save_file.as_ref().filter(|_| is_key_pressed(KeyCode::F9)) {
            self.hero = ron::from_str::<Save>(text)?.restore(&self.map, &mut self.rules)?.walker;
            self.known = self.progress()?;
            (self.opened.0, self.fade, self.message) = (Vec::new(), FADE, "Loaded.".into());
        }
        Ok(())
    }

    fn progress(&self) -> Result<Progress> {
        Ok(self.map.query(&self.rules).progress(self.map.id("gate")?)?)
    }

    /// Stands in for playing a level. Playing one again finds its secret exit, if it has one.
    fn clear_stage(&mut self) -> Result {
        let node = self.map.node(self.hero.node())?;
        let Some(exit) = node.blocks_until().position(|flag| !self.rules.has_flag(flag)) else { return Ok(()) };
        let Stage { title, reward, kind } = stage(node)?;
        for flag in node.blocks_until().nth(exit).into_iter().chain(reward.as_deref()) {
            self.rules.set_flag(flag);
        }
        self.message = match reward {
            Some(reward) => format!("{title} cleared. You found the {reward}!"),
            None if kind == Kind::Boss => "The lich is laid to rest. You win!".into(),
            None if exit > 0 => format!("You found the secret exit of {title}!"),
            None => format!("{title} cleared!"),
        };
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
            Some(Reason::Uncleared(flags)) => flags.into_iter().next(),
            Some(Reason::LinkGate(gate) | Reason::NodeGate(gate)) => {
                gate.needs().chain(gate.needs_any()).next().map(Into::into)
            }
            _ => None,
        };
        let Some(flag) = flag else { return Ok(format!("No path leads to {title} from here.")) };
        Ok(match self.map.nodes().find(|node| node.blocks_until().next() == Some(&flag)) {
            Some(node) => format!("{title} is shut. Clear {} first.", stage(node)?.title),
            None if flag.ends_with("secret") => format!("{title} is shut, but they say there is a secret way."),
            None => format!("{title} is locked. It needs the {flag}."),
        })
    }

    fn update(&mut self, seconds: f32) -> Result {
        self.opened.1 += seconds;
        self.fade -= seconds;
        // The hero waits out a fade simply by not being advanced.
        if self.fade > 0.0 {
            return Ok(());
        }
        for event in self.hero.advance(self.map.query(&self.rules), seconds)? {
            match event {
                Event::Entered { link, .. } => self.gait = self.map.link(link)?.data()?.unwrap_or(Gait::Walk),
                Event::Jumped { .. } => self.fade = FADE,
                Event::Arrived(node) => self.message = self.describe(self.map.node(node)?)?,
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
        canvas.hero(self.hero.pos(), self.hero.facing(map), self.hero.is_moving().then_some(self.gait));
        for heading in self.hero.exits(query)?.filter_map(|exit| exit.heading) {
            canvas.arrow(self.hero.pos(), heading);
        }
        if let Some(node) = hovered {
            canvas.label(map.pos(node)?, &stage(map.node(node)?)?.title);
        }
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
