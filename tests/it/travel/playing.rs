//! Whole worlds, played to the end by taps and by joypad.
//!
//! `DOWNHILL_OVERWORLDS=DIR` adds every `.ron` map in that folder.

use super::Scene;
use downhill::{Dir, Map, NodeId, NodeRef};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

impl Scene {
    fn finish(&mut self) {
        for _ in 0..100 {
            assert!(!self.wait(1e6).contains("blocked"));
            self.pay();
        }
        assert!(!self.hero.is_moving());
    }

    fn stages(&self) -> impl Iterator<Item = NodeId> {
        self.map.nodes().filter(|node| !node.is_junction()).map(NodeRef::id)
    }

    /// The scene after a tap on each stage that answers to one.
    fn by_taps(&self) -> Vec<Self> {
        let tap = |stage| {
            let mut scene = self.clone();
            assert_eq!(scene.map.stages_near(scene.map.pos(stage).unwrap(), 0.4).next(), Some(stage));
            scene.tap(&self.name(stage)).ok()?;
            scene.finish();
            assert_eq!(scene.hero.node(), stage);
            Some(scene)
        };
        self.stages().filter_map(tap).collect()
    }

    /// The scene at each stage that presses lead to, with a button for the pipes that have no direction.
    fn by_joypad(&self) -> Vec<Self> {
        let (mut stops, mut seen, mut next) = (vec![self.clone()], BTreeSet::new(), 0);
        while let Some(from) = stops.get(next).cloned() {
            let pipes = from.hero.exits(from.query()).unwrap().filter(|exit| exit.dir.is_none());
            for input in [Dir::Up, Dir::Down, Dir::Left, Dir::Right].map(Ok).into_iter().chain(pipes.map(Err)) {
                let mut scene = from.clone();
                match input {
                    Ok(dir) => drop(scene.press(dir)),
                    Err(pipe) => scene.hero.take(scene.map.query(&scene.rules), pipe.link).unwrap(),
                }
                scene.finish();
                let exits: Vec<_> = scene.hero.exits(scene.query()).unwrap().map(|exit| exit.link).collect();
                if seen.insert((scene.hero.node(), exits)) {
                    stops.push(scene);
                }
            }
            next += 1;
        }
        stops.retain(|scene| self.stages().any(|stage| stage == scene.hero.node()));
        stops
    }

    /// Takes one more of the flags that the hero's stage grants, if any is left.
    fn clear(mut self) -> Option<Self> {
        let stage = self.map.node(self.hero.node()).unwrap();
        let flag = stage.blocks_until().find(|flag| !self.rules.has_flag(flag))?;
        if !self.query().is_passable(stage.id()) {
            stage.give_to(&mut self.rules);
        }
        self.rules.set_flag(flag);
        Some(self)
    }
}

/// Clears all that it can, getting to each stage by taps and by joypad in turn. Returns the stages that it stood on.
fn play(mut scene: Scene, rng: &mut fastrand::Rng) -> BTreeSet<NodeId> {
    let mut visited = BTreeSet::new();
    for turn in 0.. {
        let ways = [scene.by_taps(), scene.by_joypad()];
        let [tapped, steered] =
            ways.each_ref().map(|ends| ends.iter().map(|end| end.hero.node()).collect::<BTreeSet<_>>());
        assert_eq!(scene.names(tapped.clone()), scene.names(steered), "from {}", scene.name(scene.hero.node()));
        let progress = scene.hero.progress(scene.query()).unwrap();
        assert!(scene.stages().all(|stage| progress.contains(stage) == tapped.contains(&stage)));
        visited.extend(tapped);
        let cleared: Vec<_> = ways[turn % 2].iter().cloned().filter_map(Scene::clear).collect();
        let Some(next) = rng.choice(cleared) else { break };
        scene = next;
    }
    visited
}

/// A world on its node tagged `start`, or named as a start, or else on its first stage.
fn begin(path: &Path) -> Scene {
    let map = Map::load(path).unwrap();
    let named = ["intro", "spawn-main"].into_iter().find_map(|name| map.id(name).ok());
    let first = map.nodes().find(|node| node.blocks_until().len() > 0).map(NodeRef::id);
    let start = map.tagged("start").first().copied().or(named).or(first).unwrap();
    let name = map.node(start).unwrap().name().into_owned();
    Scene::on(map, &name)
}

#[test]
fn taps_and_the_joypad_reach_the_same_stages_all_through_a_game() {
    let graveyard = begin(&Path::new(env!("CARGO_MANIFEST_DIR")).join("data/graveyard.ron"));
    for seed in 0..3 {
        assert_eq!(play(graveyard.clone(), &mut fastrand::Rng::with_seed(seed)), graveyard.stages().collect());
    }
    let Some(folder) = std::env::var_os("DOWNHILL_OVERWORLDS") else { return };
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let worlds: BTreeSet<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "ron")).collect();
    assert!(!worlds.is_empty(), "DOWNHILL_OVERWORLDS names a folder with no maps");
    for path in worlds {
        let (mut scene, mut visited) = (begin(&path), BTreeSet::new());
        // A world can lack paths that its game reveals by script, so each part that is cut off is played as well.
        loop {
            let (start, reached) =
                (scene.name(scene.hero.node()), play(scene.clone(), &mut fastrand::Rng::with_seed(0)));
            println!("{}: {} of {} stages from {start}", path.display(), reached.len(), scene.stages().count());
            visited.extend(reached);
            let Some(next) = scene.stages().find(|stage| !visited.contains(stage)) else { break };
            scene.hero.place(&scene.map, next).unwrap();
        }
    }
}
