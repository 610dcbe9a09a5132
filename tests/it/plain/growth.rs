//! Growing a board, in the library's map and in the plain world alike.

use super::borders::Border;
use super::checks::Wanted;
use super::generate::{Style, pick};
use super::traveller::Traveller;
use super::world::{Board, Twin};
use downhill::{Cell, Error, Growth};
use fastrand::Rng;

impl Twin {
    /// Grows the board on some of its sides. Places get other numbers, so the traveller's and the goals' are changed too.
    pub fn grow(&mut self, rng: &mut Rng, style: &Style, traveller: &mut Traveller, goals: &mut Wanted) {
        let Some(old) = self.world.board else { return };
        // A wrapped side grows by pairs, since its lines may be staggered.
        let [left, right, top, bottom] = [0, 0, 1, 1].map(|i| pick(rng, &[0, 0, 1, 3]) * (1 + u32::from(old.wrap[i])));
        // A seam stays as it is while an edge may lie across it.
        let is_free = |i: usize| u32::from(!old.wrap[i] || self.world.borders.is_empty());
        let [left, right, top, bottom] = [left * is_free(0), right * is_free(0), top * is_free(1), bottom * is_free(1)];
        let [below, above] = [(); 2].map(|()| u32::from(self.world.cells() < 500 && rng.u8(..6) == 0));
        let growth = Growth { left, right, top, bottom, below, above };
        let before = [left, top, below];
        let board = Board {
            size: [old.size[0] + (left + right) as usize, old.size[1] + (top + bottom) as usize],
            floors: old.floors + (below + above) as usize,
            first: [0, 1, 2].map(|i| old.first[i] - i64::from(before[i])),
            ..old
        };
        let (cells, added) = (self.world.cells(), board.area() * board.floors - self.world.cells());
        let moved = |place: usize| {
            let [column, row, floor] = [0, 1, 2].map(|i| (old.coordinates(place)[i] - board.first[i]) as usize);
            if place < cells { floor * board.area() + row * board.size[0] + column } else { place + added }
        };

        let fill = style.place(rng, &self.world, true);
        let mut places = vec![fill; self.world.places.len() + added];
        self.world.places.iter().enumerate().for_each(|(place, it)| places[moved(place)] = *it);
        self.world.places = places;
        self.world.grown += added;
        self.world.board = Some(board);
        self.world.ways.iter_mut().for_each(|way| (way.from, way.to) = (moved(way.from), moved(way.to)));
        let borders = self.world.borders.values().map(|it| Border { from: moved(it.from), to: moved(it.to), ..*it });
        self.world.borders = borders.map(|border| (border.key(), border)).collect();
        self.ids = self.ids.iter().map(|(&place, &id)| (moved(place), id)).collect();
        traveller.presences = traveller.presences.iter().map(|(&place, &it)| (moved(place), it)).collect();
        traveller.offsets = traveller.offsets.iter().map(|(&place, &it)| (moved(place), it)).collect();
        traveller.make_room(&self.world);
        match goals {
            Wanted::These(places) => places.iter_mut().for_each(|place| *place = moved(*place)),
            Wanted::Beside(target) => *target = moved(*target),
            Wanted::Tagged => {}
        }

        self.fail_to_grow(growth);
        let new = self.map.edit(|edit| edit.grow(growth, fill.cell())).unwrap();
        let empty: Vec<usize> = (0..self.world.cells()).filter(|place| !self.ids.contains_key(place)).collect();
        assert_eq!(new.len(), empty.len());
        self.ids.extend(empty.into_iter().zip(new));
        self.places = self.ids.iter().map(|(&place, &id)| (id, place)).collect();
        self.check_contents();
    }

    /// Grows twice between other changes in a batch that fails, and checks that it left no trace.
    fn fail_to_grow(&mut self, growth: Growth) {
        let (before, mut new) = (self.map.clone(), Vec::new());
        let node = before.nodes().last().unwrap().id();
        let failed = self.map.edit(|edit| {
            for offset in [7, 8] {
                edit.set_offset(node, offset)?;
                new.extend(edit.grow(growth, Cell::open())?);
                new.iter().take(3).try_for_each(|&cell| edit.set_wall(cell, offset == 7))?;
            }
            Err::<(), _>(Error::Unfinished)
        });
        assert!(failed == Err(Error::Unfinished) && self.map == before);
        assert!(new.iter().all(|&cell| self.map.node(cell).is_err()));
    }
}
