//! Crowds with the other features of maps and rules.

use super::{Scene, board};
use crate::plain::{SHAPES, for_seeds};
use downhill::{Error, Event, Map, MemberId, Pace, Rules, Shape, Walker};

fn scene(text: &str) -> Scene {
    Scene::new(Map::from_ron(text).unwrap())
}

fn large() -> Rules {
    Rules::new().set_size(2).unwrap().clone()
}

#[test]
fn two_groups_share_a_door_in_a_thin_wall_and_a_stair() {
    let walls = [0, 1, 3, 4].map(|row| format!(r#"(from: "5,{row}", to: "6,{row}", wall: true)"#)).join(",");
    let rows = [r#""............""#; 5].join(",");
    for shape in ["Square4", "Square8"] {
        let mut scene = scene(&format!(
            "(grid: (shape: {shape}, legend: {{'.': (), '<': (up: 2)}}, floors: [[{}], [{rows}]]), edges: [{walls}])",
            rows.replacen(r#"...""#, r#"..<""#, 1)
        ));
        let mut trips = Vec::new();
        for row in 0..5 {
            let (below, above) = (format!("0,{row},0"), format!("4,{row},1"));
            trips.push((scene.trip(&below, &above), above.clone()));
            trips.push((scene.trip(&above, &below), below));
        }
        scene.settle(80.0);
        assert!(trips.iter().all(|(member, goal)| scene.has_arrived(*member, goal)) && !scene.anyone_was_stuck());
    }
}

#[test]
fn a_member_follows_curves_and_paces_and_stands_as_a_walker_does() {
    let curve = r#"(terrains: {"mud": 2}, nodes: [(id: "0,0", pos: (0, 0)), (id: "2,1", pos: (4, 4))],
        links: [(from: "0,0", to: "2,1", via: [(4, 0)], curve: true, terrain: "mud")])"#;
    let yard = r#"(grid: (shape: Square8, cell_size: (8, 6), rows: ["....", "....", "...."]))"#;
    for (text, rules) in [(curve, Rules::new()), (yard, large())] {
        let mut scene = scene(text);
        let member = scene.crowd.add(&scene.map, scene.id("0,0"), 1, &rules).unwrap();
        let mut walker = Walker::new(&scene.map, scene.id("0,0"), 1).unwrap();
        scene.crowd.set_pace(member, Pace::by_multiplier()).unwrap();
        walker.set_pace(Pace::by_multiplier());
        scene.send(member, "2,1");
        walker.travel_to(scene.map.query(&rules), scene.id("2,1")).unwrap();
        for _ in 0..30 {
            scene.frame(0.7);
            walker.advance(scene.map.query(&rules), 0.7).unwrap();
            approx::assert_abs_diff_eq!(scene.crowd.member(member).unwrap().pos(), walker.pos(), epsilon = 1e-4);
        }
    }
}

#[test]
fn a_member_pays_its_own_tolls_and_never_to_make_way() {
    let mut scene = scene(
        r#"(nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (1, 0)), (id: "c", pos: (2, 0)), (id: "inn", pos: (1, 1))],
        links: [(from: "a", to: "b"), (from: "b", to: "c", toll: {"coin": 2}, paid: "pass"), (from: "b", to: "inn", toll: {"coin": 1})])"#,
    );
    let purse = Rules::new().set_count("coin", 3).clone();
    let [hero, idler] = ["a", "b"].map(|at| scene.crowd.add(&scene.map, scene.id(at), 1, &purse).unwrap());
    let coins = |scene: &Scene, member| scene.crowd.member(member).unwrap().rules().count("coin");
    scene.send(hero, "c");
    scene.settle(20.0);
    assert!(scene.crowd.member(hero).unwrap().is_stuck());
    scene.send(idler, "inn");
    scene.wait(10);
    assert!(scene.has_arrived(hero, "c"));
    assert_eq!((coins(&scene, hero), coins(&scene, idler)), (1, 2));
    scene.send(hero, "a");
    scene.settle(5.0);
    assert_eq!((scene.at(hero), coins(&scene, hero)), ("a".into(), 1));
}

#[test]
fn a_large_member_clears_a_gateway_of_small_ones_and_makes_way_for_them() {
    let mut scene = Scene::squares(&["....##....", "..........", "..........", "....##...."]);
    let beast = scene.crowd.add(&scene.map, scene.id("0,1"), 1, &large()).unwrap();
    assert_eq!(scene.crowd.add(&scene.map, scene.id("1,2"), 1, &Rules::new()), Err(Error::Taken));
    assert_eq!(scene.crowd.add(&scene.map, scene.id("3,0"), 1, &large()), Err(Error::OnWall));
    assert!(matches!(scene.crowd.set_rules(&scene.map, beast, &Rules::new()), Err(Error::Invalid(_))));
    assert_eq!(scene.crowd.member_on(&scene.map, scene.id("1,2")), Some(beast));
    let idlers = ["4,1", "5,2"].map(|at| scene.add(at));
    scene.send(beast, "8,1");
    scene.settle(12.0);
    for idler in idlers {
        scene.crowd.remove(&scene.map, idler).unwrap();
    }
    scene.send(beast, "4,1");
    scene.settle(6.0);
    let mouse = scene.trip("0,0", "9,0");
    scene.wait(40);
    assert!(scene.has_arrived(beast, "8,1") && scene.has_arrived(mouse, "9,0"));
    assert_eq!(scene.at(beast), "4,1");
}

#[test]
fn large_and_small_all_arrive_in_the_open_on_every_shape() {
    for_seeds(24, |rng| {
        let shape: Shape = SHAPES[rng.usize(..6)];
        let mut scene = Scene::new(board(shape, &["................"; 16]));
        let mut members: Vec<MemberId> = Vec::new();
        for at in 0..40 {
            let [from, to] = [(); 2].map(|()| scene.map.cell((rng.i32(1..15), rng.i32(1..15))).unwrap());
            if let Ok(member) = scene.crowd.add(&scene.map, from, 1, &if at < 5 { large() } else { Rules::new() }) {
                scene.crowd.travel_to(&scene.map, member, to).unwrap();
                members.push(member);
            }
        }
        scene.settle(200.0);
        scene.wait(30);
        assert!(members.iter().all(|&member| scene.count(member, |event| matches!(event, Event::Arrived(_))) == 1));
    });
}

#[test]
fn the_step_of_a_member_that_was_removed_is_free_at_once() {
    let mut scene = scene(r#"(grid: (shape: Square4, rows: ["....."]))"#);
    let member = scene.trip("0,0", "4,0");
    scene.frame(0.5);
    scene.crowd.remove(&scene.map, member).unwrap();
    for cell in ["0,0", "1,0"] {
        assert!(scene.crowd.add(&scene.map, scene.id(cell), 1, &Rules::new()).is_ok());
    }
}
