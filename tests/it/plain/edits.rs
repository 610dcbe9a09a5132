//! Random edits, made to the library's map and to the plain world alike.

use super::AS_BUILT;
use super::borders::Border;
use super::generate::{Style, chance, pick};
use super::world::{Place, Twin, World, multiplier, terrain_name};
use downhill::{Edge, Edit, Error, Link, LinkId, Node, NodeId};
use fastrand::Rng;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

struct Editor<'a, 'e> {
    edit: &'a mut Edit<'e>,
    world: &'a mut World,
    ids: &'a mut HashMap<usize, NodeId>,
    links: &'a mut HashMap<usize, LinkId>,
    style: &'a Style,
    rng: &'a mut Rng,
}

impl Twin {
    /// Makes `count` random changes, as one edit or now and then as a reload.
    pub fn edit(&mut self, rng: &mut Rng, style: &Style, count: usize) {
        if rng.usize(..4 + self.world.places.len() / 200) == 0 {
            self.reload(rng, style, count);
        } else {
            self.edit_in_place(rng, style, count);
        }
    }

    /// Makes the changes to a copy, and reloads the map from one that is built afresh.
    fn reload(&mut self, rng: &mut Rng, style: &Style, count: usize) {
        let mut copy = Self::new(self.world.clone(), AS_BUILT);
        copy.edit_in_place(rng, style, count);
        let fresh = Self::new(copy.world, AS_BUILT);
        let was_prepared = self.map.is_prepared();
        let source = if rng.bool() { copy.map } else { fresh.map };
        self.map.reload_from(source.clone());
        assert!(self.map == source && self.map.is_prepared() == was_prepared);
        self.world = fresh.world;
        // Only what is new is looked up, so every later check holds the old ids to their meaning.
        for &place in fresh.ids.keys() {
            self.ids.entry(place).or_insert_with(|| self.map.id(&self.world.name(place)).unwrap());
        }
        for &way in fresh.links.keys() {
            self.links.entry(way).or_insert_with(|| self.map.link_id(&format!("w{way}")).unwrap());
        }
        self.places.extend(self.ids.iter().map(|(&place, &id)| (id, place)));
    }

    fn edit_in_place(&mut self, rng: &mut Rng, style: &Style, count: usize) {
        let Self { world, map, ids, links, .. } = self;
        map.edit(|edit| {
            Editor { edit, world, ids, links, style, rng }.change_many(count);
            Ok(())
        })
        .unwrap();
        self.places.extend(self.ids.iter().map(|(&place, &id)| (id, place)));
    }

    /// Makes `count` edits to a board's walls, one after another.
    pub fn edit_walls(&mut self, rng: &mut Rng, style: &Style, count: usize) {
        let Self { world, map, ids, links, .. } = self;
        let mut batch = |edit: &mut Edit| {
            Editor { edit, world, ids, links, style, rng }.change_walls();
            Ok(())
        };
        (0..count).try_for_each(|_| map.edit(&mut batch)).unwrap();
    }

    /// Makes a batch of random changes that ends in an error or a panic, and checks that it left no trace.
    pub fn fail_to_edit(&mut self, rng: &mut Rng, style: &Style, count: usize) {
        let (mut world, mut ids, mut links) = (self.world.clone(), self.ids.clone(), self.links.clone());
        let (before, panics) = (self.map.clone(), rng.bool());
        let batch = |edit: &mut Edit| {
            Editor { edit, world: &mut world, ids: &mut ids, links: &mut links, style, rng }.change_many(count);
            if panics {
                resume_unwind(Box::new(()))
            }
            Err::<(), _>(Error::Unfinished)
        };
        match catch_unwind(AssertUnwindSafe(|| self.map.edit(batch))) {
            Ok(result) => assert_eq!(result, Err(Error::Unfinished)),
            Err(payload) if payload.is::<()>() => {}
            Err(payload) => resume_unwind(payload),
        }
        assert!(self.map == before && self.map.revision() == before.revision());
        assert!(ids.iter().all(|(place, &id)| self.ids.contains_key(place) || self.map.node(id).is_err()));
        assert!(links.iter().all(|(way, &id)| self.links.contains_key(way) || self.map.link(id).is_err()));
    }
}

impl Editor<'_, '_> {
    fn change_many(&mut self, count: usize) {
        for _ in 0..count {
            if self.style.borders.is_some() && self.world.board.is_some() && self.rng.bool() {
                self.change_borders();
                continue;
            }
            match self.rng.u8(..20) {
                0..3 if self.world.board.is_some_and(|board| board.floors > 1) => self.change_stair(),
                0..8 if self.world.board.is_some() => self.change_walls(),
                0..3 | 8..12 => self.change_place(),
                12 => self.add_place(),
                13 | 3 | 4 => self.add_way(),
                14 if chance(self.rng, 0.4) => self.change_terrain(),
                15 => self.refuse(),
                _ => self.change_way(),
            }
        }
    }

    fn any_place(&mut self) -> usize {
        loop {
            // Half the time it is one of the last, so that a board's few other nodes get their share.
            let (count, late) = (self.world.places.len(), self.rng.bool() && self.rng.bool());
            let place = self.rng.usize(if late { count.saturating_sub(6) } else { 0 }..count);
            if !self.world.places[place].removed {
                return place;
            }
        }
    }

    /// Two different places, as often near each other as not.
    fn any_ends(&mut self) -> Option<(usize, usize)> {
        let (from, far) = (self.any_place(), self.any_place());
        let to = if self.rng.bool() { far } else { from + 1 };
        (from != to && self.world.places.get(to).is_some_and(|to| !to.removed)).then_some((from, to))
    }

    /// Walls or opens one cell, or a line of them long enough to divide the board.
    fn change_walls(&mut self) {
        let (board, wall) = (self.world.board.unwrap(), self.rng.bool());
        let start = board.size.map(|size| self.rng.i64(0..size as i64));
        let (reach, along) = (pick(self.rng, &[0, 0, 0, 2, 200]), pick(self.rng, &[[1, 0], [0, 1], [1, 1]]));
        let near = if board.floors > 1 { self.rng.usize(..self.world.cells()) } else { 0 };
        for place in (-reach..=reach).filter_map(|step| board.place(near, [0, 1].map(|i| start[i] + step * along[i]))) {
            self.world.places[place].wall = wall;
            self.edit.set_wall(self.ids[&place], wall).unwrap();
        }
    }

    /// Builds a stair, or changes or removes one.
    fn change_stair(&mut self) {
        let mut places: Vec<usize> = self.world.stairs().map(|(low, ..)| low).filter(|_| self.rng.bool()).collect();
        places.push(self.rng.usize(..self.world.cells()));
        let place = pick(self.rng, &[places[0], places[places.len() - 1]]);
        self.world.places[place].up = chance(self.rng, 0.7).then(|| self.style.distance(self.rng));
        self.edit.set_up(self.ids[&place], self.world.places[place].up).unwrap();
    }

    /// Sets or removes one edge, lays a road, or runs edges round a patch of cells.
    fn change_borders(&mut self) {
        let known = self.world.borders.keys().nth(self.rng.usize(..=2 * self.world.borders.len()));
        let from = known.map_or_else(|| self.rng.usize(..self.world.cells()), |ends| ends[0]);
        let Some(to) = known.map(|ends| ends[1]).or_else(|| self.rng.choice(self.world.sides(from))) else { return };
        let border = self.style.border(self.rng, self.world, [from, to]);
        let mut cells = vec![from, to];
        for _ in 0..self.rng.usize(..12) {
            let onward = self.rng.choice(self.world.sides(cells[cells.len() - 1]));
            cells.extend(onward.filter(|cell| !cells.contains(cell)));
        }
        let ids = |places: &[usize]| places.iter().map(|place| self.ids[place]).collect::<Vec<_>>();
        let around = cells.iter().flat_map(|&cell| self.world.sides(cell).into_iter().map(move |other| [cell, other]));
        let around: Vec<[usize; 2]> = around.filter(|[_, other]| !cells.contains(other)).collect();
        let (edge, pairs) = match self.rng.u8(..8) {
            0..3 => {
                self.world.borders.remove(&border.key());
                return self.edit.remove_edge(self.ids[&to], self.ids[&from]).unwrap();
            }
            3 => (Edge::along(ids(&cells)), cells.windows(2).map(|pair| [pair[0], pair[1]]).collect()),
            4 if !around.is_empty() => {
                (Edge::between(ids(&cells), around.iter().map(|[_, other]| self.ids[other])), around)
            }
            _ => (Edge::new(self.ids[&from], self.ids[&to]), vec![[from, to]]),
        };
        let laid = pairs.into_iter().map(|[from, to]| Border { from, to, ..border });
        self.world.borders.extend(laid.map(|border| (border.key(), border)));
        self.edit.set_edge(border.describe(edge)).unwrap();
    }

    fn change_place(&mut self) {
        let place = self.any_place();
        let (id, is_cell) = (self.ids[&place], place < self.world.cells());
        let (new, others) = (self.style.place(self.rng, self.world, is_cell), self.world.present().nth(1).is_some());
        let point = self.world.point(new.pos);
        let it = &mut self.world.places[place];
        match self.rng.u8(..5) {
            0 if !is_cell => {
                it.pos = new.pos;
                self.edit.move_node(id, point)
            }
            1 if !is_cell && others => {
                it.removed = true;
                self.world.ways.iter_mut().for_each(|way| way.removed |= way.from == place || way.to == place);
                self.edit.remove_node(id)
            }
            2 => {
                it.offset = new.offset;
                self.edit.set_offset(id, new.offset)
            }
            3 => {
                it.terrain = new.terrain;
                self.edit.set_terrain(id, new.terrain.map(terrain_name).as_deref())
            }
            _ => {
                *it = Place { pos: if is_cell { new.pos } else { it.pos }, ..new };
                self.edit.set_cell(id, if is_cell { new.cell() } else { new.traits() })
            }
        }
        .unwrap();
    }

    fn add_place(&mut self) {
        for _ in 0..pick(self.rng, &[1, 1, 1, 1, 1, 1, 3, 40]) {
            let (place, other) = (self.world.places.len(), self.any_place());
            self.world.places.push(self.style.place(self.rng, self.world, false));
            self.ids.insert(place, self.edit.add_node(self.world.node(place)).unwrap());
            if chance(self.rng, 0.8) {
                self.join((place, other));
            }
        }
    }

    fn add_way(&mut self) {
        if let Some(ends) = self.any_ends() {
            self.join(ends);
        }
    }

    fn join(&mut self, ends: (usize, usize)) {
        let (index, jump) = (self.world.ways.len(), chance(self.rng, 0.2));
        self.world.ways.push(self.style.way(self.rng, self.world, ends, jump));
        self.links.insert(index, self.edit.add_link(self.world.link(index)).unwrap());
    }

    fn change_way(&mut self) {
        let index = self.rng.usize(..=self.world.ways.len());
        let (Some(id), Some(ends)) = (self.links.get(&index).copied(), self.any_ends()) else { return };
        let (new, cells) = (self.style.way(self.rng, self.world, ends, false), self.world.cells());
        let way = &mut self.world.ways[index];
        if way.removed {
            return assert_eq!(self.edit.remove_link(id), Err(Error::NoSuchLink));
        }
        match self.rng.u8(..7) {
            0 if way.jump || way.stated.is_some() || ends.0.min(ends.1) >= cells => {
                (way.from, way.to) = ends;
                self.edit.move_link(id, self.ids[&ends.0], self.ids[&ends.1])
            }
            1 => {
                let measurable = way.jump || way.from.min(way.to) >= cells;
                way.stated = (!measurable || self.rng.bool()).then(|| self.style.distance(self.rng));
                self.edit.set_distance(id, way.stated)
            }
            2 => {
                way.terrain = new.terrain;
                self.edit.set_link_terrain(id, new.terrain.map(terrain_name).as_deref())
            }
            3 => {
                *way = new;
                self.edit.set_link(id, self.world.link(index))
            }
            _ => {
                way.removed = true;
                self.edit.remove_link(id)
            }
        }
        .unwrap();
    }

    fn change_terrain(&mut self) {
        let (terrain, times) = (self.rng.usize(..=self.world.terrains.len()), Style::times(self.rng));
        self.world.terrains.resize(self.world.terrains.len().max(terrain + 1), None);
        self.world.terrains[terrain] = times;
        self.edit.set_multiplier(&terrain_name(terrain), multiplier(times)).unwrap();
    }

    /// Asks for a change that is refused, and carries on with the batch.
    fn refuse(&mut self) {
        let place = self.any_place();
        let (id, name, edit) = (self.ids[&place], self.world.name(place), &mut *self.edit);
        let refused = match self.rng.u8(..7) {
            0 => edit.add_node(Node::new(name, (0, 0))).is_err(),
            1 => edit.add_node(Node::new("new", (0, 0)).terrain("no such terrain")).is_err(),
            2 => edit.add_link(Link::new(id, id).distance(1)).is_err(),
            3 => edit.add_link(Link::new(id, "no such node").distance(1)).is_err(),
            4 => edit.set_offset(id, f64::NAN).is_err(),
            5 => edit.move_node(id, (0.0, 2e9)).is_err(),
            _ => edit.set_multiplier("t0", -1).is_err(),
        };
        assert!(refused);
    }
}
