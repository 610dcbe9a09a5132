//! Sessions played as in a window, on files that are edited meanwhile.

use super::painter::Painter;
use super::session::{Input, Session};
use super::{Options, panel, window::SIZE};
use clap::Parser;
use downhill::{Dir, Drawing, Map, Rules};
use std::path::Path;

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    options: Options,
}

fn try_to_open(arguments: &[&str]) -> Result<Session, String> {
    let command = Command::try_parse_from([&["play"], arguments].concat()).map_err(|error| error.to_string())?;
    Session::new(command.options, SIZE).map_err(|error| error.to_string())
}

impl Session {
    fn wait(&mut self, seconds: u32) {
        (0..10 * seconds).for_each(|_| self.advance(0.1, SIZE));
    }

    fn pixel_of(&self, name: &str) -> [f64; 2] {
        self.view.pixel(self.game.map.pos(self.game.map.id(name).unwrap()).unwrap())
    }

    fn press(&mut self, input: Input) {
        self.handle(input);
        self.wait(10);
    }

    fn click(&mut self, name: &str) {
        self.press(Input::Click(self.pixel_of(name)));
    }

    fn place(&self) -> String {
        self.game.map.node(self.game.hero.node()).unwrap().name().into()
    }
}

#[test]
fn stages_are_cleared_and_tolls_are_paid_or_declined() {
    let mut session = try_to_open(&["tests/cases/finishing/wrong_door.ron"]).unwrap();
    assert!(session.warnings[0].contains("stranded"));
    session.click("throne");
    assert_eq!(session.game.message, r#"No way to "throne": the way from "hall" to "throne" needs 1 more of "key"."#);
    session.click("fort");
    session.press(Input::Act);
    assert_eq!(session.game.message, r#"Cleared "fort", for "fort-won" and 1 "key"."#);
    session.press(Input::Act);
    session.click("closet");
    session.press(Input::Decline);
    assert_eq!((session.place(), session.game.rules.count("key")), ("hall".into(), 1));
    session.click("throne");
    session.press(Input::Act);
    assert_eq!((session.place(), session.game.rules.count("key")), ("throne".into(), 0));
    session.press(Input::Restart);
    assert_eq!((session.place(), &session.game.rules), ("hall".into(), &Rules::new()));
}

#[test]
fn a_stage_without_gives_has_its_exits_in_turn_and_its_counts_once() {
    let mut session = try_to_open(&["data/graveyard.ron", "--start", "angel"]).unwrap();
    session.press(Input::Act);
    assert!(session.game.rules.flags().eq(["angel-cleared"]));
    session.press(Input::Act);
    session.press(Input::Place(session.pixel_of("bog")));
    (0..3).for_each(|_| session.press(Input::Act));
    assert!(session.game.rules.flags().eq(["angel-cleared", "angel-secret", "bog-cleared"]));
    assert_eq!(session.game.rules.count("star"), 1);
}

#[test]
fn the_panel_sets_flags_and_counts() {
    let mut session = try_to_open(&["data/graveyard.ron", "--count", "key=3"]).unwrap();
    let at = |from_right: f64, row: f64| Input::Click([SIZE[0] - from_right, (row + 0.5) * panel::ROW]);
    for click in
        [at(1.5 * panel::BUTTON, 0.0), at(5.0, 1.0), at(100.0, 1.0), at(100.0, 2.0), at(9.0, 3.0), at(9.0, 3.0)]
    {
        session.press(click);
    }
    assert!(session.game.rules.counts().eq([("key", 2), ("star", 1)]));
    assert!(session.game.rules.flags().eq(["angel-cleared"]));
}

#[test]
fn clicks_land_after_a_pan_and_a_zoom_and_the_view_follows_up_a_stair() {
    let mut session = try_to_open(&["data/mine.ron", "--start", "3,13,-1"]).unwrap();
    assert_eq!(session.view.floor(), -1);
    session.press(Input::Wheel { at: session.pixel_of("3,13,-1"), notches: 2.0 });
    session.press(Input::Drag([30.0, -20.0]));
    session.click("2,13,-1");
    assert_eq!(session.place(), "2,13,-1");
    session.press(Input::TakeStair);
    assert_eq!((session.place(), session.view.floor()), ("2,13,0".into(), 0));
    session.handle(Input::Steer(Dir::Right.into()));
    session.press(Input::Steer(None.into()));
    assert_eq!(session.place(), "3,13,0");
    (0..3).for_each(|_| session.press(Input::Floor(-1)));
    assert!(session.view.floor() == -1 && !session.is_hero_on_floor());
}

#[test]
fn a_save_reloads_with_the_hero_in_place_and_a_mistake_keeps_the_last_map() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let moor = |x: u32| format!(r#"(nodes: [(id: "tor", pos: ({x}, 0), gives: "won")])"#);
    let world = r#"(start: "home", includes: [(file: "moor.ron")], nodes: [(id: "home", pos: (0, 0))],
        links: [(from: "home", to: "tor")])"#;
    write("world.ron", world);
    write("moor.ron", &moor(4));
    let mut session = try_to_open(&[folder.path().join("world.ron").to_str().unwrap()]).unwrap();
    session.click("tor");
    session.press(Input::Act);

    let mut save = |name: &str, text: &str| {
        write(name, text);
        session.wait(3);
        assert!(session.place() == "tor" && session.game.rules.has_flag("won"));
        (session.game.hero.pos().x, session.error().map_or_default(String::from))
    };
    assert_eq!(save("moor.ron", &moor(10)), (10.0, String::new()));
    let (x, error) = save("moor.ron", &moor(100).replace("pos", "pso"));
    assert!(x == 10.0 && error.contains("moor.ron:1:") && error.contains("did you mean"), "{error}");
    assert_eq!(save("moor.ron", &moor(7)), (7.0, String::new()));
    assert!(save("world.ron", &world.replace("moor.ron", "heath.ron")).1.contains("heath.ron"));
    assert_eq!(save("heath.ron", &moor(20)), (20.0, String::new()));
    assert_eq!(save("heath.ron", &moor(300)), (300.0, String::new()));

    write("world.ron", r##"(grid: (shape: Square4, rows: ["#."]))"##);
    session.wait(1);
    assert!(session.place() == "1,0" && session.game.message.contains("gone"));
}

#[test]
fn a_large_board_opens_around_the_hero_and_is_painted_only_when_it_changes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("(grid: (shape: Square8, rows: {:?}))", vec![".".repeat(300); 300])).unwrap();
    let mut session = try_to_open(&[file.path().to_str().unwrap(), "--start", "200,100"]).unwrap();
    session.click("210,105");
    assert_eq!(session.place(), "210,105");
    let mut painter = Painter::default();
    let picture = std::iter::repeat_with(|| painter.paint(&session.game.map, session.subject())).flatten().next();
    assert_eq!(picture.unwrap().unwrap().rgba.len(), 4 * 1200 * 736);
    assert!(
        painter.paint(&session.game.map, session.subject()).is_none()
            && std::sync::Arc::strong_count(&session.game.map) == 1
    );
}

#[test]
fn art_lies_on_the_board_or_in_its_box_and_bad_art_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("art.png");
    Drawing::new(Map::load("data/lake.ron").unwrap().query(&Rules::new())).save(&file).unwrap();
    let art = file.to_str().unwrap();
    let corners = |arguments: &[&str]| {
        let session = try_to_open(&[&["data/dungeon.ron", "--art", art], arguments].concat()).unwrap();
        session.shown_art().unwrap().1.map(|pixel| <[f64; 2]>::from(session.view.pos(pixel)).map(f64::round))
    };
    assert_eq!(corners(&[]), [[0.0, 0.0], [28.0, 16.0]]);
    assert_eq!(corners(&["--art-box", "-2,1,9,7"]), [[-2.0, 1.0], [9.0, 7.0]]);

    let refusal = |art: &Path| try_to_open(&["data/lake.ron", "--art", art.to_str().unwrap()]).err().unwrap();
    assert!(refusal(Path::new("data/lake.ron")).contains("no PNG"));
    let mut bytes = std::fs::read(&file).unwrap();
    std::fs::write(&file, &bytes[..100]).unwrap();
    assert!(refusal(&file).contains("damaged"));
    bytes[17] = 1;
    std::fs::write(&file, bytes).unwrap();
    assert!(refusal(&file).contains("8192"));
}

#[test]
fn a_click_is_no_drag_because_the_mouse_moves_on_within_the_frame() {
    use macroquad::miniquad::{EventHandler, MouseButton};
    let mut mouse = super::mouse::Mouse::new(2.0);
    for end in [22.0, 60.0] {
        mouse.mouse_button_down_event(MouseButton::Left, 20.0, 20.0);
        mouse.mouse_motion_event(end, 20.0);
        mouse.mouse_button_up_event(MouseButton::Left, end, 20.0);
        mouse.mouse_motion_event(400.0, 400.0);
    }
    assert_eq!(mouse.inputs, [Input::Click([10.0, 10.0]), Input::Drag([20.0, 0.0])]);
}
