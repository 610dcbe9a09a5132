//! What a game meets on its first day with a crowd.

use super::{Scene, board};
use crate::plain::SHAPES;
use downhill::{Crowd, Error, Event, Map, MemberId, Pos, Rules, Shape};

const HALLS: [&str; 5] =
    ["......######......", "......######......", "..................", "......######......", "......######......"];

fn graph(fields: &str) -> Scene {
    Scene::new(Map::from_ron(&format!("Map({fields})")).unwrap())
}

#[test]
fn one_alone_walks_as_a_walker_does() {
    let mut scene = graph(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (4, 4)), (id: "c", pos: (9, 9))],
        links: [(from: "a", to: "b", via: [(4, 0)]), (from: "b", to: "c", jump: true)]"#,
    );
    let (one, rules) = (scene.trip("a", "c"), Rules::new());
    let mut walker = downhill::Walker::new(&scene.map, scene.id("a"), 1).unwrap();
    walker.travel_to(scene.map.query(&rules), scene.id("c")).unwrap();
    let mut told = Vec::new();
    for _ in 0..14 {
        scene.frame(0.7);
        told.extend(walker.advance(scene.map.query(&rules), 0.7).unwrap());
        let member = scene.crowd.member(one).unwrap();
        approx::assert_abs_diff_eq!(member.pos(), walker.pos(), epsilon = 1e-5);
        assert_eq!((member.heading(), member.facing(&scene.map)), (walker.heading(), walker.facing(&scene.map)));
        assert!(member.waypoints().eq(walker.waypoints()));
        assert_eq!(member.segments(&scene.map).count(), walker.segments(&scene.map).count());
    }
    assert!(scene.events.iter().map(|it| it.1).eq(told));
}

#[test]
fn two_step_round_each_other_in_the_open_on_every_shape() {
    for (shape, east) in SHAPES.into_iter().flat_map(|shape| [(shape, "7,1"), (shape, "8,1")]) {
        let mut scene = Scene::new(board(shape, &["........."; 3]));
        let pair = [scene.trip("0,1", east), scene.trip(east, "0,1")];
        assert!(scene.settle(20.0) <= 11.0, "{shape:?}");
        assert!(scene.has_arrived(pair[0], east) && scene.has_arrived(pair[1], "0,1"));
    }
}

#[test]
fn a_file_keeps_its_speed_and_a_quick_one_overtakes() {
    let mut scene = Scene::squares(&["............"]);
    for column in 0..4 {
        scene.trip(&format!("{column},0"), &format!("{},0", column + 8));
    }
    assert_eq!(scene.settle(20.0), 8.25);

    let mut scene = Scene::squares(&["...................."; 2]);
    let (slow, quick) = (scene.trip("2,0", "18,0"), scene.trip("0,0", "19,0"));
    scene.crowd.set_speed(quick, 4).unwrap();
    scene.wait(7);
    assert!(scene.has_arrived(quick, "19,0"));
    assert_eq!(scene.at(slow), "9,0");
}

#[test]
fn two_groups_take_turns_in_a_corridor() {
    for shape in SHAPES {
        let mut scene = Scene::new(board(shape, &HALLS));
        let mut trips = Vec::new();
        for (column, row) in (0..2).flat_map(|column| (0..5).map(move |row| (column, row))) {
            let [west, east] = [column, 17 - column].map(|column| format!("{column},{row}"));
            trips.push((scene.trip(&west, &east), east.clone()));
            trips.push((scene.trip(&east, &west), west));
        }
        let seconds = scene.settle(120.0);
        assert!(seconds < 70.0 && !scene.anyone_was_stuck(), "{shape:?}: {seconds}");
        for (member, goal) in trips {
            assert!(scene.has_arrived(member, &goal));
            assert!(scene.steps(member) < 34, "{shape:?}: it was driven back down the corridor");
        }
    }
}

#[test]
fn a_corridor_carries_one_way_at_a_time_from_whatever_angle_they_come() {
    let mut scene = Scene::new(board(Shape::Square8, &HALLS));
    let pair = [scene.trip("0,0", "17,0"), scene.trip("17,4", "0,4")];
    scene.settle(40.0);
    assert_eq!(pair.map(|member| scene.steps(member)), [17, 17]);
}

#[test]
fn two_streams_round_one_corner_spread_out() {
    let rows: Vec<String> =
        (0..41).map(|row| (if row == 20 { "#" } else { "." }).repeat(20) + &".".repeat(14)).collect();
    let mut scene = Scene::new(board(Shape::Square8, &rows.iter().map(String::as_str).collect::<Vec<_>>()));
    for (column, row) in (0..10).flat_map(|column| (0..6).map(move |row| (2 * column, 3 * row))) {
        scene.trip(&format!("{column},{row}"), &format!("{column},{}", 39 - row));
        scene.trip(&format!("{column},{}", 40 - row), &format!("{column},{}", row + 1));
    }
    let seconds = scene.settle(400.0);
    assert!(seconds < 130.0, "{seconds}");
}

#[test]
fn of_two_who_meet_in_a_corridor_the_nearer_to_its_end_backs_out() {
    let mut scene = Scene::squares(&HALLS);
    let (far, near) = (scene.trip("9,2", "17,2"), scene.trip("10,2", "0,2"));
    scene.settle(40.0);
    assert!(scene.has_arrived(far, "17,2") && scene.has_arrived(near, "0,2"));
    assert_eq!(scene.steps(far), 8);
}

#[test]
fn a_friend_in_a_doorway_steps_aside_and_goes_back() {
    let mut rows = vec!["...#..."; 12];
    rows[1] = ".......";
    rows[11] = ".......";
    for shape in SHAPES {
        let mut scene = Scene::new(board(shape, &rows));
        let (friend, hero) = (scene.add("3,1"), scene.trip("0,1", "6,1"));
        scene.wait(9);
        assert!(scene.has_arrived(hero, "6,1"), "{shape:?}");
        scene.wait(20);
        assert_eq!(scene.at(friend), "3,1");
        assert_eq!(scene.count(friend, |event| matches!(event, Event::Yielded(_))), 2);
        assert_eq!(scene.count(friend, |event| matches!(event, Event::Arrived(_))), 0);
    }
}

#[test]
fn those_in_a_dead_end_come_out_to_let_one_in() {
    let mut scene = Scene::squares(&["...#####", "........", "...#####"]);
    for column in 5..8 {
        scene.add(&format!("{column},1"));
    }
    let miner = scene.trip("0,1", "7,1");
    scene.settle(90.0);
    assert!(scene.has_arrived(miner, "7,1") && !scene.anyone_was_stuck());
}

#[test]
fn two_change_places_at_a_fork_of_a_graph() {
    let mut scene = graph(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (3, 0)), (id: "fork", pos: (5, 0)),
            (id: "up", pos: (6, 2)), (id: "down", pos: (6, -1))],
        links: [(from: "a", to: "b"), (from: "b", to: "fork"), (from: "fork", to: "up"), (from: "fork", to: "down")]"#,
    );
    let pair = [scene.trip("a", "b"), scene.trip("b", "a")];
    scene.wait(60);
    assert_eq!(pair.map(|member| scene.at(member)), ["b", "a"]);
}

#[test]
fn where_none_can_pass_they_are_stuck_until_the_map_changes_or_they_may_squeeze() {
    let mut scene = Scene::squares(&["......", "######"]);
    let pair = [scene.trip("0,0", "5,0"), scene.trip("5,0", "0,0")];
    scene.settle(15.0);
    scene.frame(1e9);
    for (member, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
        assert_eq!(scene.count(member, |event| matches!(event, Event::Stuck(_))), 1);
        assert_eq!(scene.crowd.member(member).unwrap().waits_for(), Some(other));
    }
    let changes: [fn(&mut Scene); 2] = [|scene| scene.wall("1,1", false), |scene| scene.crowd.set_squeezing(true)];
    for change in changes {
        let mut scene = scene.clone();
        change(&mut scene);
        scene.wait(20);
        assert!(scene.has_arrived(pair[0], "5,0") && scene.has_arrived(pair[1], "0,0"));
        assert!(scene.crowd.members().all(|member| !member.is_stuck() && !member.is_squeezing()));
    }
    scene.crowd.remove(&scene.map, pair[1]).unwrap();
    scene.wait(10);
    assert!(scene.has_arrived(pair[0], "5,0"));
}

#[test]
fn one_who_holds_its_ground_is_gone_round_or_stood_beside() {
    let mut scene = Scene::squares(&[".....", ".###.", ".###.", ".###.", "....."]);
    let (guard, hero) = (scene.add("2,0"), scene.trip("0,0", "4,0"));
    scene.crowd.set_speed(guard, 0).unwrap();
    scene.settle(30.0);
    assert!(scene.has_arrived(hero, "4,0"));
    scene.send(hero, "2,0");
    scene.settle(5.0);
    assert_eq!((scene.at(hero), scene.steps(guard)), ("3,0".into(), 0));
}

#[test]
fn nobody_is_pushed_where_its_rules_forbid_or_whence_it_cannot_return() {
    let mut scene = graph(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (1, 0)), (id: "c", pos: (2, 0)),
            (id: "pit", pos: (1, 1)), (id: "vault", pos: (1, -1), needs: "key")],
        links: [(from: "a", to: "b"), (from: "b", to: "c"), (from: "b", to: "pit", one_way: true), (from: "b", to: "vault")]"#,
    );
    let (idler, hero) = (scene.add("b"), scene.trip("a", "c"));
    scene.settle(10.0);
    assert!(scene.crowd.member(hero).unwrap().is_stuck());
    scene.crowd.set_rules(&scene.map, idler, Rules::new().set_flag("key")).unwrap();
    scene.wait(8);
    assert!(scene.has_arrived(hero, "c"));
}

#[test]
fn an_uncleared_stage_is_left_the_way_that_it_was_entered() {
    let mut scene = graph(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "stage", pos: (1, 0), blocks_until: "won"), (id: "c", pos: (2, 0))],
        links: [(from: "a", to: "stage"), (from: "stage", to: "c")]"#,
    );
    let hero = scene.trip("a", "stage");
    scene.settle(2.0);
    assert_eq!(scene.crowd.travel_to(&scene.map, hero, scene.id("c")), Err(Error::Unreachable));
    scene.send(hero, "a");
    assert_eq!(scene.settle(2.0), 1.0);
}

#[test]
fn a_group_spreads_out_around_its_goal() {
    for shape in SHAPES {
        let mut rows = vec!["......#................"; 17];
        rows[8] = ".......................";
        let mut scene = Scene::new(board(shape, &rows));
        let group: Vec<MemberId> = (0..40).map(|at| scene.trip(&format!("{},{}", at % 4, at / 4), "14,8")).collect();
        scene.settle(120.0);
        scene.wait(30);
        let rules = Rules::new();
        let around = scene.map.query(&rules).range(scene.id("14,8"), None).unwrap();
        let tightest = around.iter().nth(group.len() - 1).unwrap().1;
        for &member in &group {
            assert_eq!(scene.count(member, |event| matches!(event, Event::Arrived(_))), 1);
            assert!(around.cost(scene.id(&scene.at(member))).unwrap() <= tightest + 1.5, "{shape:?}");
        }
        assert!(scene.crowd.member_on(&scene.map, scene.id("14,8")).is_some());
    }
}

#[test]
fn a_group_too_large_for_its_room_still_arrives() {
    let mut scene = Scene::squares(&["......###", ".........", "......###"]);
    let group: Vec<MemberId> = (0..12).map(|at| scene.trip(&format!("{},{}", at % 4, at / 4), "8,1")).collect();
    scene.settle(200.0);
    assert!(group.iter().all(|&member| scene.count(member, |event| matches!(event, Event::Arrived(_))) == 1));
}

#[test]
fn edits_reroute_block_and_displace() {
    let mut scene = Scene::squares(&["......"; 3]);
    let (hero, idler) = (scene.trip("0,0", "5,0"), scene.add("0,2"));
    scene.frame(0.5);
    scene.wall("3,0", true);
    scene.wall("0,2", true);
    scene.frame(0.0);
    assert_eq!(scene.count(hero, |event| event == Event::Rerouted), 1);
    assert_eq!(scene.count(idler, |event| matches!(event, Event::Displaced(_))), 1);
    assert_eq!(scene.crowd.member(hero).unwrap().pos(), Pos::new(1.0, 0.5, 0.0));
    scene.wall("3,1", true);
    scene.wall("3,2", true);
    scene.settle(2.0);
    assert_eq!(scene.count(hero, |event| event == Event::Blocked(scene.id("1,0"))), 1);
}

#[test]
fn orders_can_be_repeated_changed_and_stopped() {
    let mut scene = Scene::squares(&["........"]);
    let hero = scene.add("0,0");
    for _ in 0..10 {
        scene.send(hero, "7,0");
        scene.frame(0.25);
    }
    scene.send(hero, "0,0");
    scene.frame(1.0);
    assert_eq!(scene.crowd.member(hero).unwrap().pos().x, 3.0);
    scene.crowd.stop(&scene.map, hero).unwrap();
    scene.settle(1.0);
    assert!(scene.has_arrived(hero, "2,0"));
}

#[test]
fn bad_input_is_refused() {
    let mut scene = Scene::squares(&["..#."]);
    let (other, rules) = (board(Shape::Square4, &["..#."]), Rules::new());
    let hero = scene.add("0,0");
    let [home, beside, wall, island] = ["0,0", "1,0", "2,0", "3,0"].map(|name| scene.id(name));
    let Scene { map, crowd, .. } = &mut scene;
    assert_eq!(crowd.add(map, home, 1, &rules), Err(Error::Taken));
    assert_eq!(crowd.add(map, wall, 1, &rules), Err(Error::OnWall));
    assert!(matches!(crowd.add(map, beside, -1, &rules), Err(Error::Invalid(_))));
    assert!(matches!(crowd.advance(map, f64::NAN), Err(Error::Invalid(_))));
    assert_eq!(crowd.travel_to(map, hero, island), Err(Error::Unreachable));
    assert_eq!(crowd.advance(&other, 1), Err(Error::OtherMap));
    assert_eq!(Crowd::new(map).set_speed(hero, 1), Err(Error::NoSuchMember));
    crowd.remove(map, hero).unwrap();
    let heir = crowd.add(map, home, 1, &rules).unwrap();
    assert_eq!((heir.index(), crowd.len()), (hero.index(), 1));
    assert_eq!(crowd.stop(map, hero), Err(Error::NoSuchMember));
}
