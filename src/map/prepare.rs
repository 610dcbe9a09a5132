//! Preparing a map, here or on another thread.

use super::base::Map;
use crate::accel::{Accelerator, Meter, Touched};
use crate::cost::{NO_RULES, Rules};
use crate::error::{Error, Result};
use crate::graph::fresh_state;
use std::fmt;

/// The result of [`Map::preparation`], to hand to [`Map::adopt`].
///
/// ```
/// let mut map = downhill::Map::load("data/dungeon.ron")?;
/// map.adopt(map.preparation(|share| println!("{share}")))?;
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone)]
pub struct Preparation {
    accelerator: Accelerator,
    travellers: Vec<Rules>,
    state: u64,
}

impl fmt::Debug for Preparation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Preparation").field("bytes", &self.accelerator.bytes()).finish_non_exhaustive()
    }
}

impl Map {
    /// Builds a contraction hierarchy, or what else suits the map, after which exact routes between two nodes are much faster.
    ///
    /// It stays true under any rules and through edits, which redo only the regions that they touch.
    /// Among equally cheap routes, a prepared map may give another one. Preparing again only finishes
    /// what [`catch_up`](Self::catch_up) has left to do.
    ///
    /// ```
    /// # use downhill::{Cell, Grid, Map, Shape};
    /// let mut map = Map::builder().grid(Grid::from_fn(Shape::Square4, (64, 64), |_| Cell::open())?).build()?;
    /// map.prepare();
    /// assert_eq!(map.route(map.cell((0, 0))?, map.cell((63, 63))?)?.cost(), 126.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn prepare(&mut self) {
        self.indexes.prepare_for(&self.graph, &NO_RULES);
    }

    /// Prepares the map, and also for travellers with the size and terrain costs of these rules, who share its regions.
    ///
    /// Without this, rules that make a terrain cheaper than the map does, or turn its offsets off, get plain search.
    /// A large traveller gets routes that are found for size 1 and then repaired, which is slower.
    pub fn prepare_for(&mut self, rules: &Rules) {
        self.prepare();
        self.indexes.prepare_for(&self.graph, rules);
    }

    /// Does the work of [`prepare`](Self::prepare) without changing the map, and tells `progress` the share done, up to 1.
    ///
    /// Run it on a clone on another thread, and the game can go on routing and editing meanwhile.
    ///
    /// ```
    /// # use downhill::{Cell, Grid, Map, Shape};
    /// # let mut map = Map::builder().grid(Grid::from_fn(Shape::Square4, (64, 64), |_| Cell::open())?).build()?;
    /// let copy = map.clone();
    /// let worker = std::thread::spawn(move || copy.preparation(|share| println!("{:.0}%", 100.0 * share)));
    /// let cell = map.cell((5, 5))?;
    /// map.edit(|edit| edit.set_wall(cell, true))?;
    /// map.adopt(worker.join().expect("the worker does not panic"))?;
    /// assert!(map.is_prepared());
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn preparation(&self, mut progress: impl FnMut(f64) + Send) -> Preparation {
        let meter = Meter::new(&mut progress);
        let travellers = if self.is_prepared() { self.indexes.travellers.clone() } else { vec![Rules::new()] };
        let accelerator = Accelerator::new(&self.indexes.indexed(&self.graph), &travellers, Some(&meter));
        meter.reach(1.0);
        Preparation { accelerator, travellers, state: self.graph.history.state }
    }

    /// Takes over a [`preparation`](Self::preparation) of this map or a clone, and brings it up to date with the edits since.
    ///
    /// # Errors
    /// [`Error::Stale`] if it is of another map or of a clone that was edited, or if the edits since
    /// grew the board, changed a terrain's multiplier or touched more than 65,536 nodes. The map is then as it was.
    pub fn adopt(&mut self, preparation: Preparation) -> Result<()> {
        let mut touched: Vec<u32> = self.graph.history.since(preparation.state).ok_or(Error::Stale)?.collect();
        touched.sort_unstable();
        touched.dedup();
        self.indexes.accelerator = preparation.accelerator;
        self.indexes.preparation = fresh_state();
        let earlier = std::mem::replace(&mut self.indexes.travellers, preparation.travellers);
        if !touched.is_empty() {
            self.indexes.update_accelerator(&self.graph, Some(Touched { all: &touched, focus: &touched }));
        }
        for rules in earlier {
            if !self.indexes.travellers.contains(&rules) {
                self.prepare_for(&rules);
            }
        }
        Ok(())
    }

    /// Does a little more of the work that edits have left a prepared map, and says whether that is all done.
    ///
    /// Call it once a frame. Like an edit, it takes at most a few percent of the time that preparing does, and with nothing
    /// to do it takes none. Routes are exact meanwhile, but may be no faster than on a map that is not prepared.
    /// [`prepare`](Self::prepare) does all that is left at once.
    ///
    /// ```
    /// # use downhill::{Cell, Grid, Link, Map, Shape};
    /// # let cell = |(column, row)| if column % 9 == 4 && row % 30 > 0 { Cell::wall() } else { Cell::open() };
    /// # let mut map = Map::builder().grid(Grid::from_fn(Shape::HexOddRows, (90, 90), cell)?).build()?;
    /// map.prepare();
    /// let (here, there) = (map.cell((1, 1))?, map.cell((88, 88))?);
    /// map.edit(|edit| edit.add_link(Link::new(here, there).jump()))?;
    /// while !map.catch_up() {
    ///     assert_eq!(map.route(here, there)?.cost(), 0.0); // a frame goes by
    /// }
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn catch_up(&mut self) -> bool {
        self.indexes.catch_up(&self.graph, self.indexes.accelerator.slice(&self.graph));
        !self.indexes.accelerator.is_behind()
    }

    /// Whether the map has been prepared.
    #[must_use]
    pub const fn is_prepared(&self) -> bool {
        !self.indexes.travellers.is_empty()
    }

    /// How much memory preparing has added.
    #[must_use]
    pub fn prepared_bytes(&self) -> usize {
        self.indexes.accelerator.bytes()
    }
}
