//! Agents that give way to each other.

use crate::game::Game;
use bevy::prelude::*;
use bevy_downhill::prelude::*;
use downhill::{Error, Save};

const CORRIDOR: &str = r####"(grid: (shape: Square4, rows: [".....", "###.#"]))"####;
const YARD: &str = r#"(grid: (shape: Square4, rows: [".....", ".....", "....."]))"#;

fn join(game: &mut Game, map: Entity, start: &str) -> Entity {
    game.spawn((Agent { in_crowd: true, ..Agent::new(2.0).at(start) }, OnMap(map)))
}

fn passing() -> (Game, Entity, [Entity; 2]) {
    let mut game = Game::new();
    let map = game.spawn_map(CORRIDOR);
    let [ann, bob] = ["0,0", "4,0"].map(|start| join(&mut game, map, start));
    game.order(ann, Order::travel_to("4,0"));
    game.order(bob, Order::travel_to("0,0"));
    (game, map, [ann, bob])
}

#[test]
fn two_pass_in_a_corridor_and_never_touch() {
    let (mut game, _, [ann, bob]) = passing();
    for _ in 0..100 {
        game.frames(1);
        assert!(game.get::<Transform>(ann).translation.distance(game.get::<Transform>(bob).translation) > 0.7);
    }
    assert_eq!([game.node(ann), game.node(bob)], ["4,0", "0,0"]);
    assert_eq!([game.arrivals(ann), game.arrivals(bob)], [1, 1]);
}

#[test]
fn a_restored_crowd_carries_on_exactly() {
    let (mut game, map, agents) = passing();
    game.frames(7);
    let (live, crowd) = (game.get::<LiveMap>(map), game.get::<MapCrowd>(map));
    let save = Save::new(live).add_crowd("all", crowd, live).unwrap().clone();

    let mut later = Game::new();
    let map = later.spawn_map(CORRIDOR);
    let crowd = MapCrowd::from(save.crowd("all", later.get::<LiveMap>(map)).unwrap());
    later.insert(map, crowd);
    let restored = agents.map(|agent| {
        let entity = join(&mut later, map, "0,0");
        later.insert(entity, AgentMember::from(**game.get::<AgentMember>(agent)));
        entity
    });
    for _ in 0..60 {
        game.frames(1);
        later.frames(1);
        assert_eq!(agents.map(|it| *game.get::<Transform>(it)), restored.map(|it| *later.get::<Transform>(it)));
    }
}

#[test]
fn an_agent_waits_for_its_start_until_the_one_there_is_gone() {
    let mut game = Game::new();
    let map = game.spawn_map(YARD);
    let [first, second] = ["0,0"; 2].map(|start| join(&mut game, map, start));
    game.frames(3);
    assert!(game.errors() == [Error::Taken] && !game.has::<AgentState>(second));
    game.world_mut().despawn(first);
    game.frames(1);
    let (crowd, member) = (game.get::<MapCrowd>(map), **game.get::<AgentMember>(second));
    assert_eq!((crowd.len(), crowd.entity(member)), (1, Some(second)));
}

#[test]
fn it_keeps_its_trip_when_it_leaves_joins_or_grows() {
    let mut game = Game::new();
    let map = game.spawn_map(YARD);
    let ogre = join(&mut game, map, "0,0");
    game.order(ogre, Order::travel_to("3,0"));
    game.frames(6);
    for in_crowd in [false, true] {
        game.get_mut::<Agent>(ogre).in_crowd = in_crowd;
        game.frames(1);
        assert_eq!(
            (game.get::<MapCrowd>(map).len(), game.has::<AgentWalker>(ogre)),
            (usize::from(in_crowd), !in_crowd)
        );
    }
    game.insert(ogre, TravelRules(Rules::new().set_size(2).unwrap().clone()));
    game.frames(20);
    game.assert_at(ogre, [4.0, -1.0, 0.0]);
    assert_eq!((game.arrivals(ogre), game.errors()), (1, vec![]));
}

#[test]
fn it_is_placed_only_where_there_is_room_and_takes_no_joypad() {
    let mut game = Game::new();
    let map = game.spawn_map(YARD);
    let [ann, _] = ["0,0", "1,0"].map(|start| join(&mut game, map, start));
    for (place, end) in [("1,0", "0,0"), ("0,0", "0,0"), ("4,2", "4,2")] {
        game.order(ann, Order::Place(place.into()));
        game.frames(2);
        assert_eq!(game.node(ann), end);
    }
    game.order(ann, Order::Steer(Dir::Up.into()));
    game.frames(1);
    assert!(matches!(game.errors()[..], [Error::Taken, Error::Invalid(_)]));
    assert_eq!(game.get::<MapCrowd>(map).len(), 2);
}

#[test]
fn a_change_to_its_rules_reaches_it_and_a_toll_comes_back() {
    let mut game = Game::new();
    let map = game.spawn_map(r#"(grid: (shape: Square4, legend: {'.': (), '$': (toll: {"coin": 1})}, rows: [".$."]))"#);
    let miser = join(&mut game, map, "0,0");
    game.insert(miser, TravelRules::default());
    for coins in [0, 3] {
        game.get_mut::<TravelRules>(miser).set_count("coin", coins);
        game.order(miser, Order::travel_to("2,0"));
        game.frames(15);
    }
    assert_eq!(game.errors(), [Error::Unreachable]);
    assert_eq!((game.node(miser).as_str(), game.get::<TravelRules>(miser).count("coin")), ("2,0", 2));
}

#[test]
fn a_member_that_loses_its_shared_rules_loses_their_key() {
    let mut game = Game::new();
    let map = game.spawn_map(r#"(grid: (shape: Square4, legend: {'.': (), '+': (needs: "key")}, rows: ["..+."]))"#);
    let guild = game.spawn(TravelRules(Rules::new().set_flag("key").clone()));
    let thief = join(&mut game, map, "0,0");
    game.insert(thief, SharedRules(guild));
    game.order(thief, Order::travel_to("3,0"));
    game.frames(3);
    game.world_mut().entity_mut(thief).remove::<SharedRules>();
    game.frames(20);
    assert_eq!(game.heard().events.last().unwrap().kind, WalkerEvent::Blocked(game.id(map, "1,0")));
}

#[test]
fn a_paused_member_ends_its_step_and_goes_on_later() {
    let mut game = Game::new();
    let map = game.spawn_map(YARD);
    let ann = join(&mut game, map, "0,0");
    game.order(ann, Order::travel_to("4,0"));
    game.frames(2);
    for (paused, end) in [(true, "1,0"), (false, "4,0")] {
        game.get_mut::<Agent>(ann).paused = paused;
        game.frames(30);
        assert_eq!(game.node(ann), end);
    }
}

#[test]
fn routes_beyond_the_budget_wait_their_turn() {
    let mut game = Game::new();
    game.insert_resource(SearchBudget { crowd_routes: 1, ..default() });
    let map = game.spawn_map(YARD);
    let agents = ["0,0", "0,1", "0,2"].map(|start| join(&mut game, map, start));
    for frame in 0..3 {
        // The first keeps changing its mind, and must not starve the others.
        game.order(agents[0], Order::travel_to(IVec2::new(4, frame)));
        for agent in &agents[1..] {
            game.order(*agent, Order::travel_to("3,1"));
        }
        game.frames(1);
        let moving = agents.iter().filter(|&&agent| game.get::<AgentState>(agent).goal.is_some());
        assert_eq!(i32::try_from(moving.count()), Ok(frame + 1));
    }
}
