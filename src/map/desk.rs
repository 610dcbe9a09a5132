//! Scratch memory for queries, reused out of sight.

use super::draft::Draft;
use crate::hierarchy::Climb;
use crate::index::Reach;
use crate::model::Hop;
use crate::search::{Beacons, Dense, Frontier, Scratch, Table};
use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};

/// Everything that one search works with.
#[derive(Clone, Debug, Default)]
pub(super) struct Desk<T> {
    pub values: Scratch<T>,
    pub frontier: Frontier,
    pub beacons: Beacons,
    pub reach: Reach,
    pub climb: Climb,
    pub draft: Draft,
    pub hops: Vec<Hop>,
}

impl<T: Table> Desk<T> {
    #[inline]
    pub fn wipe(&mut self) {
        self.values.wipe(&mut self.frontier);
    }
}

/// A desk on a cache line of its own, and the next in the row, made when all before it were busy.
#[derive(Default)]
struct Seat {
    desk: Mutex<Option<Box<Desk<Dense>>>>,
    next: Apart<OnceLock<Box<Seat>>>,
}

/// Keeps what other threads read off the line that the seat's own thread writes.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

/// As many desks as queries have ever run on the map at once.
#[derive(Default)]
pub(super) struct Desks(Box<Seat>);

impl Clone for Desks {
    fn clone(&self) -> Self {
        Self::default()
    }
}

thread_local! {
    /// The seat that this thread had last, whose desk is still in its cache.
    static USUAL_SEAT: Cell<usize> = const { Cell::new(0) };
}

type Guard<'a> = MutexGuard<'a, Option<Box<Desk<Dense>>>>;

impl Desks {
    /// Lends a wiped desk with a value for each of `nodes`. Never waits, so a query's closure may query too.
    #[inline(always)]
    pub fn lend<R>(&self, nodes: usize, work: impl FnOnce(&mut Desk<Dense>) -> R) -> R {
        let usual = (0..USUAL_SEAT.get()).try_fold(&self.0, |seat, _| seat.next.0.get());
        let mut guard = usual.and_then(|seat| seat.desk.try_lock().ok()).unwrap_or_else(|| self.first_free());
        let desk = guard.get_or_insert_with(Self::furnish);
        if desk.values.table.0.len() < nodes {
            desk.values.table.0.resize(nodes, f64::INFINITY);
        }
        let result = work(desk);
        desk.wipe();
        result
    }

    #[cold]
    fn furnish() -> Box<Desk<Dense>> {
        Box::default()
    }

    #[cold]
    fn first_free(&self) -> Guard<'_> {
        let mut seat = &self.0;
        USUAL_SEAT.set(0);
        loop {
            match seat.desk.try_lock() {
                Ok(guard) => return guard,
                // A closure panicked mid-search, so what is on the desk cannot be trusted.
                Err(TryLockError::Poisoned(poisoned)) => {
                    seat.desk.clear_poison();
                    let mut guard = poisoned.into_inner();
                    *guard = None;
                    return guard;
                }
                Err(TryLockError::WouldBlock) => seat = seat.next.0.get_or_init(Box::default),
            }
            USUAL_SEAT.set(USUAL_SEAT.get() + 1);
        }
    }
}
