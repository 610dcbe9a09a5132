//! Orders, rules and events of agents that walk alone.

use crate::game::{Game, LANE};
use bevy::prelude::*;
use bevy_downhill::prelude::*;
use downhill::Error;

fn holding(flag: &str) -> TravelRules {
    let mut rules = TravelRules::default();
    rules.set_flag(flag);
    rules
}

fn hero_on_lane() -> (Game, Entity, Entity) {
    let mut game = Game::new();
    let map = game.spawn_map(LANE);
    let hero = game.spawn((Agent::new(2.0), OnMap(map)));
    (game, map, hero)
}

#[test]
fn an_observer_of_the_agent_sees_it_where_it_has_arrived() {
    let (mut game, map, hero) = hero_on_lane();
    let go_back = |event: On<AgentEvent>, hero: Single<(&Transform, &AgentState)>, mut commands: Commands| {
        if matches!(event.kind, WalkerEvent::Arrived(node) if node == hero.1.node) && hero.0.translation.x > 3.99 {
            commands.entity(event.entity).queue(Order::TravelTo(Place::Start));
        }
    };
    game.world_mut().entity_mut(hero).observe(go_back);
    game.order(hero, Order::travel_to(Vec2::new(5.0, 0.5)));
    game.frames(5);
    let state = game.get::<AgentState>(hero);
    assert_eq!((state.goal, state.facing, state.is_moving), (Some(game.id(map, "well")), Dir::Right, true));
    game.frames(36);
    assert_eq!((game.arrivals(hero), game.node(hero).as_str()), (2, "gate"));
}

#[test]
fn its_own_rules_come_before_shared_ones_and_those_before_the_maps() {
    let mut game = Game::new();
    let map = game.spawn_map(LANE);
    game.insert(map, holding("key"));
    let (guild, paupers) = (game.spawn(holding("key")), game.spawn(TravelRules::default()));
    let agents = [
        game.spawn(()),
        game.spawn(SharedRules(paupers)),
        game.spawn(SharedRules(guild)),
        game.spawn((SharedRules(guild), TravelRules::default())),
    ];
    for agent in agents {
        game.insert(agent, (Agent::new(100.0), OnMap(map)));
        game.order(agent, Order::travel_to("crypt"));
    }
    game.frames(2);
    assert_eq!(agents.map(|agent| game.node(agent)), ["crypt", "gate", "crypt", "gate"]);
    assert_eq!(game.errors(), [Error::Unreachable, Error::Unreachable]);
}

#[test]
fn a_failed_order_is_told_and_the_trip_goes_on() {
    let (mut game, _, hero) = hero_on_lane();
    for goal in ["well", "crypt", "wel"] {
        game.order(hero, Order::travel_to(goal));
        game.frames(7);
    }
    assert!(matches!(game.errors()[..], [Error::Unreachable, Error::Unknown { .. }]));
    assert_eq!(game.heard().failures[1].order, Order::travel_to("wel"));
    assert_eq!((game.arrivals(hero), game.node(hero).as_str()), (1, "well"));
}

#[test]
fn a_bad_start_is_told_once_and_can_be_mended() {
    let (mut game, _, hero) = hero_on_lane();
    game.insert(hero, Agent::new(1.0).at("nowhere"));
    game.frames(3);
    assert!(game.errors().len() == 1 && !game.has::<AgentState>(hero));
    game.get_mut::<Agent>(hero).start = "well".into();
    game.frames(1);
    game.assert_at(hero, [4.0, 0.0, 0.0]);
}

#[test]
fn its_fields_apply_at_once_and_a_bad_speed_is_ignored() {
    let (mut game, _, hero) = hero_on_lane();
    game.order(hero, Order::travel_to("well"));
    for (speed, x) in [(2.0, 0.2), (10.0, 1.2), (f32::NAN, 2.2)] {
        game.get_mut::<Agent>(hero).speed = speed;
        game.frames(1);
        game.assert_at(hero, [x, 0.0, 0.0]);
    }
}

#[test]
fn it_patrols_stops_is_steered_and_is_placed() {
    let (mut game, _, hero) = hero_on_lane();
    game.order(hero, Order::Patrol(vec!["well".into(), "gate".into()]));
    game.frames(30);
    game.assert_at(hero, [2.0, 0.0, 0.0]);
    game.order(hero, Order::Stop);
    game.frames(30);
    game.assert_at(hero, [0.0, 0.0, 0.0]);
    game.order(hero, Order::Steer(Dir::Right.into()));
    game.frames(30);
    assert_eq!(game.node(hero), "well");
    game.order(hero, Order::Place("crypt".into()));
    game.frames(1);
    game.assert_at(hero, [4.0, -3.0, 1.0]);
}

#[test]
fn it_follows_a_preview_and_takes_an_exit() {
    let (mut game, map, hero) = hero_on_lane();
    game.frames(1);
    let rules = Rules::new();
    let query = game.get::<LiveMap>(map).query(&rules);
    let course = game.get::<AgentWalker>(hero).preview(query, game.id(map, "well")).unwrap();
    let link = course.links().next().unwrap();
    for (order, end) in [(Order::Follow(course.into()), "well"), (Order::Take(link), "gate")] {
        game.order(hero, order);
        game.frames(21);
        assert_eq!(game.node(hero), end);
    }
}

#[test]
fn a_toll_is_declined_or_paid_from_shared_rules() {
    let mut game = Game::new();
    let map = game.spawn_map(&LANE.replace(r#"needs: "key""#, r#"toll: {"coin": 2}"#));
    let purse = game.spawn(TravelRules::default());
    game.get_mut::<TravelRules>(purse).set_count("coin", 3);
    let hero = game.spawn((Agent::new(100.0), OnMap(map), SharedRules(purse)));
    for (answer, end, coins) in [(Order::Decline, "well", 3), (Order::Pay, "crypt", 1)] {
        game.order(hero, Order::travel_to("crypt"));
        game.frames(3);
        assert!(matches!(game.heard().events.last().unwrap().kind, WalkerEvent::Toll { .. }));
        game.order(hero, answer);
        game.frames(3);
        assert_eq!((game.node(hero).as_str(), game.get::<TravelRules>(purse).count("coin")), (end, coins));
    }
}

#[test]
fn it_moves_to_another_map_and_outlives_its_own() {
    let (mut game, _, hero) = hero_on_lane();
    game.frames(1);
    let other = game.spawn_map(LANE);
    game.insert(hero, (Agent::new(2.0).at("well"), OnMap(other)));
    game.order(hero, Order::travel_to("gate"));
    game.frames(5);
    game.assert_at(hero, [3.0, 0.0, 0.0]);

    game.world_mut().despawn(other);
    game.frames(2);
    assert!(!game.has::<AgentState>(hero) && !game.has::<AgentWalker>(hero));
    game.order(hero, Order::Stop);
    game.world_mut().despawn(hero);
    game.frames(1);
    assert_eq!(game.errors(), []);
}

#[test]
fn a_restored_walker_carries_on() {
    let (mut game, map, hero) = hero_on_lane();
    game.order(hero, Order::travel_to("well"));
    game.frames(10);
    let save = game.get::<AgentWalker>(hero).save(game.get::<LiveMap>(map).query(&Rules::new())).unwrap();

    let (mut game, mut rules) = (Game::new(), TravelRules::default());
    let map = game.spawn_map(LANE);
    let walker = save.restore(game.get::<LiveMap>(map), &mut rules).unwrap().walker;
    let hero = game.spawn((Agent::new(2.0), OnMap(map), rules, AgentWalker::from(walker)));
    game.frames(5);
    game.assert_at(hero, [3.0, 0.0, 0.0]);
}
