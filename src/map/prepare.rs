//! Preparing a map, here or on another thread.

use super::Map;
use crate::error::{Error, Result};
use crate::hierarchy::{Aid, Coarse, Gauge, Hierarchy};
use crate::model::{Pricing, Rules};
use std::fmt;

/// The result of [`Map::preparation`], to hand to [`Map::adopt`].
#[derive(Clone)]
pub struct Preparation {
    hierarchy: Hierarchy,
    state: u64,
}

impl fmt::Debug for Preparation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Preparation").field("bytes", &self.hierarchy.bytes()).finish_non_exhaustive()
    }
}

impl Map {
    /// Builds a coarse map of regions, after which routes between two nodes are much faster and still exact.
    ///
    /// It stays true under any rules and through edits, which redo only the regions that they touch.
    /// Among equally cheap routes, a prepared map may give another one. Preparing again does nothing.
    ///
    /// ```
    /// # use downhill::{Cell, Grid, Map, Shape};
    /// let mut map = Map::builder().grid(Grid::from_fn(Shape::Square4, (64, 64), |_| Cell::open())?).build()?;
    /// map.prepare();
    /// assert_eq!(map.route(map.cell((0, 0))?, map.cell((63, 63))?)?.cost(), 126.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn prepare(&mut self) {
        if self.hierarchy.is_none() {
            self.hierarchy.insert(Hierarchy::default()).rebuild(&self.graph, &self.floor, None);
            self.history.prepared();
        }
    }

    /// Prepares the map, and also for travellers with the terrain costs of these rules, who share its regions.
    ///
    /// Without this, rules that make a terrain cheaper than the map does, or turn its offsets off, get plain search.
    pub fn prepare_for(&mut self, rules: &Rules) {
        self.prepare();
        if let Some(hierarchy) = &mut self.hierarchy {
            hierarchy.add_traveller(&self.graph, &self.floor, rules);
        }
        self.history.prepared();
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
        let gauge = Gauge::new(&mut progress);
        let mut hierarchy = self.hierarchy.as_ref().map_or_else(Hierarchy::default, Hierarchy::blank);
        hierarchy.rebuild(&self.graph, &self.floor, Some(&gauge));
        gauge.reach(1.0);
        Preparation { hierarchy, state: self.history.state }
    }

    /// Takes over a [`preparation`](Self::preparation) of this map or a clone, and brings it up to date with the edits since.
    ///
    /// # Errors
    /// [`Error::Stale`] if it is of another map or of a clone that was edited, or if the edits since
    /// changed a terrain's multiplier or touched more than 65,536 nodes. The map is then as it was.
    pub fn adopt(&mut self, preparation: Preparation) -> Result<()> {
        let Preparation { mut hierarchy, state } = preparation;
        let mut touched: Vec<u32> = self.history.since(state).ok_or(Error::Stale)?.collect();
        touched.sort_unstable();
        touched.dedup();
        if !touched.is_empty() {
            hierarchy.update(&self.graph, &self.floor, Some(&touched));
        }
        for rules in self.hierarchy.take().iter().flat_map(Hierarchy::travellers) {
            hierarchy.add_traveller(&self.graph, &self.floor, rules);
        }
        self.hierarchy = Some(hierarchy);
        self.history.prepared();
        Ok(())
    }

    #[inline]
    pub(super) fn aid(&self) -> Option<&Aid> {
        self.hierarchy.as_ref().map(|hierarchy| &hierarchy.aid)
    }

    /// The coarse map, if there is one that serves this traveller.
    #[inline]
    pub(super) fn coarse(&self, pricing: &Pricing) -> Option<Coarse<'_>> {
        match self.aid()? {
            Aid::Regions(regions) if !pricing.counts_steps => regions.coarse(pricing),
            _ => None,
        }
    }

    /// Whether the map has been prepared.
    #[must_use]
    pub const fn is_prepared(&self) -> bool {
        self.hierarchy.is_some()
    }

    /// How much memory preparing has added.
    #[must_use]
    pub fn prepared_bytes(&self) -> usize {
        self.hierarchy.as_ref().map_or(0, Hierarchy::bytes)
    }
}
