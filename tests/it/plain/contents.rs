//! What the library says a map holds, against the plain world.

use super::generate::pick;
use super::world::{TAG, Twin, terrain_name};
use downhill::{NodeId, Pos};
use fastrand::Rng;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

impl Twin {
    /// Checks that the map divides into the same rooms and areas as the world.
    pub fn check_rooms(&self, rng: &mut Rng) {
        let (rooms, areas) = (self.world.components(false), self.world.components(true));
        self.assert_same_parts("rooms", &rooms, |node| self.map.room(node).unwrap());
        self.assert_same_parts("areas", &areas, |node| self.map.area(node).unwrap());
        let place = pick(rng, &self.world.present().collect::<Vec<_>>());
        let members = self.map.area_nodes(self.id(place)).unwrap().map(|node| self.places[&node]);
        let expected = self.world.present().filter(|&other| areas[other].is_some() && areas[other] == areas[place]);
        assert_eq!(members.collect::<BTreeSet<_>>(), expected.collect());
    }

    fn assert_same_parts<T: Copy + Eq + Hash>(
        &self,
        what: &str,
        parts: &[Option<usize>],
        of: impl Fn(NodeId) -> Option<T>,
    ) {
        let (mut theirs, mut ours) = (HashMap::new(), HashMap::new());
        for place in self.world.present() {
            let (part, label) = (parts[place], of(self.id(place)));
            assert_eq!(part.is_some(), label.is_some(), "{what}: {place} is a wall");
            assert!(*theirs.entry(part).or_insert(label) == label, "{what}: split at {place}");
            assert!(*ours.entry(label).or_insert(part) == part, "{what}: joined at {place}");
        }
    }

    /// Checks that every id still means what it did, or is an error if that is gone.
    pub fn check_contents(&self) {
        let (map, world) = (&self.map, &self.world);
        assert_eq!((map.node_count(), map.nodes().count()), (world.present().count(), map.node_count()));
        for (&place, &id) in &self.ids {
            let (it, name) = (&world.places[place], world.name(place));
            let Ok(node) = map.node(id) else {
                assert!(it.removed, "{name} is gone");
                continue;
            };
            assert!(!it.removed && node.name() == name && map.id(&name) == Ok(id), "{name} is now {node:?}");
            let [x, y, z] = world.point(world.pos(place));
            approx::assert_relative_eq!(node.pos(), Pos::new(x, y, z), max_relative = 1e-12);
            assert_eq!((node.is_wall(), node.offset(), node.up()), (it.wall, it.offset, it.up));
            assert_eq!(node.terrain(), it.terrain.map(terrain_name).as_deref());
        }
        for (&index, &id) in &self.links {
            let (way, link) = (&world.ways[index], map.link(id));
            assert_eq!(link.is_ok(), !way.removed);
            if let Ok(link) = link {
                assert_eq!((link.from(), link.to()), (self.id(way.from), self.id(way.to)));
                assert_eq!(map.link_id(&format!("w{index}")), Ok(id));
                approx::assert_relative_eq!(link.distance(), world.length(way), max_relative = 1e-12);
            }
        }
        assert_eq!(map.links().count(), world.ways.iter().filter(|way| !way.removed).count());
        assert_eq!(map.board_edges().len(), world.borders.len());
        for border in world.borders.values() {
            let edge = map.edge(self.id(border.to), self.id(border.from)).unwrap().unwrap();
            assert_eq!(
                (edge.is_wall(), edge.is_one_way(), edge.offset()),
                (border.wall, border.one_way, border.offset)
            );
            assert_eq!(edge.terrain(), border.terrain.map(terrain_name).as_deref());
            assert!(!border.one_way || edge.to() == self.id(border.to));
        }
        let tagged: BTreeSet<NodeId> =
            world.present().filter(|&at| world.places[at].tagged).map(|at| self.id(at)).collect();
        assert!(map.tagged(TAG).into_iter().eq(tagged));
    }
}
