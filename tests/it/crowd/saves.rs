//! Crowds through a save.

use super::Scene;
use super::random::{meddle, random_scene, told};
use crate::plain::for_seeds;
use downhill::{Error, Event, Map, Member, Save};
use serde_json::Value;

fn save(scene: &Scene) -> Save {
    let mut save = Save::new(&scene.map);
    save.add_crowd("town", &scene.crowd, &scene.map).unwrap();
    save
}

#[test]
fn a_restored_crowd_makes_the_same_moves() {
    for_seeds(30, |rng| {
        let (mut scene, mut twin, style) = random_scene(rng);
        for _ in 0..12 {
            (0..rng.u8(..4)).for_each(|_| meddle(&mut scene, &mut twin, &style, rng));
            let read: Save = match rng.u8(..3) {
                0 => serde_json::from_str(&serde_json::to_string(&save(&scene)).unwrap()).unwrap(),
                1 => ron::from_str(&ron::to_string(&save(&scene)).unwrap()).unwrap(),
                _ => postcard::from_bytes(&postcard::to_vec(&save(&scene)).unwrap()).unwrap(),
            };
            scene.events.clear();
            let mut restored = Scene { crowd: read.crowd("town", &scene.map).unwrap(), ..scene.clone() };
            let mut original = scene.clone();
            for seconds in [0.3, 40.0] {
                restored.frame(seconds);
                original.frame(seconds);
                assert_eq!(told(&restored), told(&original));
                assert!(restored.crowd.members().map(Member::pos).eq(original.crowd.members().map(Member::pos)));
            }
            scene.frame(2.0 * rng.f64());
        }
    });
}

fn busy() -> Scene {
    let mut scene = Scene::squares(&["..###..", ".......", "..###.."]);
    for (from, to) in [("0,1", "6,1"), ("6,1", "0,1"), ("4,1", "0,0"), ("2,1", "6,2")] {
        scene.trip(from, to);
    }
    scene.frame(1.5);
    scene
}

#[test]
fn a_save_opens_on_a_changed_map_as_after_an_edit() {
    let saved = save(&busy());
    let mut scene = Scene::squares(&[".......", "..###..", "......."]);
    scene.crowd = saved.crowd("town", &scene.map).unwrap();
    let events = scene.crowd.advance(&scene.map, 60).unwrap();
    assert!(events.iter().any(|(_, event)| matches!(event, Event::Displaced(_))));
    assert_eq!(events.iter().filter(|(_, event)| matches!(event, Event::Arrived(_))).count(), 4);

    let elsewhere = Map::from_ron(r#"(nodes: [(id: "rock", pos: (0, 0))])"#).unwrap();
    let events = saved.crowd("town", &elsewhere).unwrap().advance(&elsewhere, 60).unwrap();
    assert_eq!(events.iter().filter(|(_, event)| matches!(event, Event::Blocked(_))).count(), 4);
    assert!(matches!(saved.crowd("twon", &elsewhere), Err(Error::Unknown { .. })));
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

#[test]
fn a_damaged_save_is_refused_or_plays_on() {
    let scene = busy();
    let whole = serde_json::to_value(save(&scene)).unwrap();
    let damage: [Value; 8] =
        [Value::Null, 0.into(), u64::MAX.into(), 1e300.into(), true.into(), false.into(), "1,1".into(), "3,0".into()];
    let mut played = 0;
    for at in 0..leaves(&mut whole.clone()).len() {
        for with in &damage {
            let mut value = whole.clone();
            leaves(&mut value)[at].clone_from(with);
            let read = serde_json::from_value::<Save>(value).ok().and_then(|save| save.crowd("town", &scene.map).ok());
            if let Some(mut crowd) = read {
                crowd.advance(&scene.map, 30).unwrap();
                played += 1;
            }
        }
    }
    assert!(played > 100);
}
