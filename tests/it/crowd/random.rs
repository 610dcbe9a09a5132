//! Random crowds on random maps.

use super::{Scene, board};
use crate::plain::{AS_BUILT, SHAPES, Style, Traveller, Twin, for_seeds};
use downhill::{Error, Event, Map, Member, MemberId, NodeId, NodeRef, Pace, Rules, Shape};
use fastrand::Rng;
use std::collections::{HashSet, VecDeque};

fn places(map: &Map) -> Vec<NodeId> {
    map.nodes().filter(|node| !node.is_wall()).map(NodeRef::id).collect()
}

/// The largest room of a board with scattered walls.
fn scattered(rng: &mut Rng, shape: Shape, side: usize, walls: f64) -> (Map, Vec<NodeId>) {
    let cell = |rng: &mut Rng, is_first: bool| if !is_first && rng.f64() < walls { '#' } else { '.' };
    let rows: Vec<String> = (0..side).map(|y| (0..side).map(|x| cell(rng, x + y == 0)).collect()).collect();
    let map = board(shape, &rows.iter().map(String::as_str).collect::<Vec<_>>());
    let mut room = places(&map);
    let size = |node: &NodeId| room.iter().filter(|&&other| map.room(other) == map.room(*node)).count();
    let largest = map.room(room.iter().copied().max_by_key(size).unwrap());
    room.retain(|&node| map.room(node) == largest);
    (map, room)
}

/// Adds members at random, and sends most to goals of their own.
fn fill(scene: &mut Scene, rng: &mut Rng, room: &[NodeId], count: usize) -> Vec<(MemberId, NodeId)> {
    let (mut starts, mut goals) = (room.to_vec(), room.to_vec());
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    let is_mixed = rng.bool();
    let mut trips = Vec::new();
    for (start, goal) in starts.into_iter().zip(goals).take(count) {
        let speed = if is_mixed { 0.5 + 2.0 * rng.f64() } else { 1.0 };
        let member = scene.crowd.add(&scene.map, start, speed, &Rules::new()).unwrap();
        if rng.u8(..5) > 0 {
            scene.crowd.travel_to(&scene.map, member, goal).unwrap();
            trips.push((member, goal));
        }
    }
    trips
}

/// Whether any order of single steps takes a member to its goal, by a search of every arrangement.
fn can_get_through(scene: &Scene, room: &[NodeId], member: &Member) -> bool {
    let (rules, place) = (Rules::new(), |node| room.iter().position(|&it| it == node).unwrap());
    let steps = |&node| scene.map.query(&rules).steps(node).unwrap().map(|step| place(step.to)).collect();
    let steps: Vec<Vec<usize>> = room.iter().map(steps).collect();
    let taken = scene.crowd.members().fold(0_u64, |taken, other| taken | 1 << place(other.node()));
    let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([(place(member.node()), taken)]));
    while let Some((me, taken)) = queue.pop_front() {
        if Some(room[me]) == member.goal() {
            return true;
        }
        for from in (0..room.len()).filter(|from| taken >> from & 1 == 1) {
            for &to in steps[from].iter().filter(|&to| taken >> to & 1 == 0) {
                let next = (if from == me { to } else { me }, taken ^ 1 << from ^ 1 << to);
                queue.extend(seen.insert(next).then_some(next));
            }
        }
    }
    false
}

#[test]
fn all_arrive_among_scattered_walls_on_every_shape() {
    for_seeds(36, |rng| {
        let shapes = [&SHAPES[..], &[Shape::StaggeredOddRows, Shape::StaggeredEvenColumns]].concat();
        let (shape, walls) = (shapes[rng.usize(..8)], 0.35 * rng.f64());
        let (map, room) = scattered(rng, shape, 12, walls);
        let mut scene = Scene::new(map);
        let count = if room.len() < 40 { 1 } else { room.len() / rng.usize(3..8) };
        let trips = fill(&mut scene, rng, &room, count);
        scene.settle(2000.0);
        scene.frame(2000.0);
        for (member, goal) in trips {
            assert_eq!(scene.count(member, |event| event == Event::Arrived(goal)), 1);
        }
    });
}

#[test]
fn in_cramped_rooms_hardly_any_are_stuck_for_whom_some_order_of_steps_would_do() {
    let (mut stuck, mut wrongly) = (0, 0);
    for_seeds(300, |rng| {
        let shape = SHAPES[rng.usize(..3)];
        let (map, room) = scattered(rng, shape, 4, 0.35);
        let mut scene = Scene::new(map);
        let count = rng.usize(1..=room.len());
        let trips = fill(&mut scene, rng, &room, count);
        let mut squeezed = scene.clone();
        scene.frame(1e6);
        for member in scene.crowd.members().filter(|member| member.is_moving()) {
            assert!(member.is_stuck());
            stuck += 1;
            wrongly += usize::from(can_get_through(&scene, &room, member));
        }
        squeezed.crowd.set_squeezing(true);
        squeezed.wait(10);
        squeezed.frame(1e6);
        assert!(trips.iter().all(|&(member, _)| squeezed.count(member, |it| matches!(it, Event::Arrived(_))) == 1));
        assert!(squeezed.crowd.members().all(|member| !member.is_moving() && !member.is_squeezing()));
    });
    assert!(wrongly * 20 <= stuck, "{wrongly} of {stuck}");
}

/// One thing that a game might do between frames.
pub fn meddle(scene: &mut Scene, twin: &mut Twin, style: &Style, rng: &mut Rng) {
    let Some(node) = rng.choice(places(&scene.map)) else { return };
    let traveller = if rng.bool() { style.traveller(rng, &twin.world) } else { Traveller::default() };
    let traveller = Traveller { coins: rng.u32(..5), ..traveller };
    let (mut rules, speed) = (traveller.rules(twin), [0.0, 0.3, 1.0, 1.0, 1.0, 2.7, 40.0][rng.usize(..7)]);
    rules.set_size(if rng.u8(..6) == 0 { 2 } else { 1 }).unwrap();
    let Scene { map, crowd, .. } = scene;
    let members: Vec<MemberId> = crowd.members().map(Member::id).collect();
    let done = match (rng.u8(..20), rng.choice(&members).copied()) {
        (0..6, _) | (_, None) => crowd.add(map, node, speed, &rules).map(drop),
        (6, Some(member)) => crowd.remove(map, member),
        (7, Some(member)) => crowd.stop(map, member),
        (8, Some(member)) if rng.bool() => crowd.set_pace(member, Pace::by_multiplier()),
        (8, Some(member)) => crowd.set_speed(member, speed),
        (9, Some(member)) => {
            crowd.set_rules(map, member, rules.set_size(crowd.member(member).unwrap().rules().size()).unwrap())
        }
        (10, _) => members.iter().map(|&member| crowd.travel_to(map, member, node)).fold(Ok(()), Result::and),
        (11, _) => {
            let count = rng.usize(1..6);
            twin.edit(rng, style, count);
            map.clone_from(&twin.map);
            Ok(())
        }
        (_, Some(member)) => crowd.travel_to(map, member, node),
    };
    assert!(matches!(done, Ok(()) | Err(Error::Taken | Error::OnWall | Error::Unreachable)), "{done:?}");
}

/// A crowd on a board of any shape or on a graph, with every feature that a map can have.
pub fn random_scene(rng: &mut Rng) -> (Scene, Twin, Style) {
    let size = rng.usize(9..60);
    let (mut style, shape) = (Style::new(rng, size).with_extras(rng), SHAPES.get(rng.usize(..9)).copied());
    if shape.is_some() && rng.u8(..4) == 0 {
        style = style.storeyed(rng);
    }
    let mut twin = Twin::new(style.world(rng, shape), AS_BUILT);
    if rng.u8(..4) == 0 {
        twin.map.prepare();
    }
    let mut scene = Scene::new(twin.map.clone());
    scene.crowd.set_squeezing(rng.u8(..3) == 0);
    (0..20).for_each(|_| meddle(&mut scene, &mut twin, &style, rng));
    (scene, twin, style)
}

#[test]
fn any_play_keeps_members_apart_and_comes_to_rest_whatever_the_frames() {
    for_seeds(60, |rng| {
        let (mut scene, mut twin, style) = random_scene(rng);
        let (mut other, mut other_twin) = (scene.clone(), twin.clone());
        for _ in 0..40 {
            for _ in 0..rng.u8(..4) {
                meddle(&mut other, &mut other_twin, &style, &mut rng.clone());
                meddle(&mut scene, &mut twin, &style, rng);
            }
            let (seconds, frames) = (f64::from(rng.u8(..20)) / 10.0, rng.u32(1..8));
            scene.frame(seconds);
            (0..frames).for_each(|_| other.frame(seconds / f64::from(frames)));
            assert_eq!(told(&scene), told(&other));
            for (one, twin) in scene.crowd.members().zip(other.crowd.members()) {
                approx::assert_relative_eq!(one.pos(), twin.pos(), epsilon = 1e-6, max_relative = 1e-6);
            }
            scene.events.clear();
            other.events.clear();
        }
        scene.frame(1e9);
        scene.events.clear();
        scene.frame(1e9);
        assert_eq!(scene.events, []);
        assert!(scene.crowd.members().all(|member| !member.is_moving() || member.is_stuck() || member.speed() == 0.0));
    });
}

/// The events with no ids but those of members, since two maps that are edited alike give new nodes different ones.
pub fn told(scene: &Scene) -> Vec<String> {
    let name = |node| scene.map.node(node).map_or_else(|_| "?".into(), |node| node.name().to_string());
    let word = |event: Event| match event {
        Event::Entered { from, to, .. } => format!("{} to {}", name(from), name(to)),
        other => format!("{:?}", std::mem::discriminant(&other)),
    };
    scene.events.iter().map(|&(member, event)| format!("{member:?}: {}", word(event))).collect()
}
