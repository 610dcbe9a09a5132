//! Scratch memory for queries, reused out of sight.

use crate::hierarchy::Climb;
use crate::index::Reach;
use crate::model::Hop;
use crate::search::{Beacons, Dense, Frontier, Scratch, Table};
use std::cell::Cell;
use std::sync::{Mutex, TryLockError};

/// Everything that one search works with.
#[derive(Clone, Debug, Default)]
pub(super) struct Desk<T> {
    pub values: Scratch<T>,
    pub frontier: Frontier,
    pub beacons: Beacons,
    pub reach: Reach,
    pub climb: Climb,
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
#[repr(align(128))]
struct Seat {
    desk: Mutex<Option<Box<Desk<Dense>>>>,
    next: std::sync::OnceLock<Box<Seat>>,
}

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

impl Desks {
    /// Lends a wiped desk with a value for each of `nodes`. Never waits, so a query's closure may query too.
    #[inline]
    pub fn lend<R>(&self, nodes: usize, work: impl FnOnce(&mut Desk<Dense>) -> R) -> R {
        let usual = std::iter::successors(Some(&*self.0), |seat| seat.next.get().map(|next| &**next))
            .enumerate()
            .nth(USUAL_SEAT.get());
        let row = std::iter::successors(Some(&*self.0), |seat| Some(&**seat.next.get_or_init(Box::default)));
        let mut seats = usual.into_iter().chain(row.enumerate());
        let taken = seats.find_map(|(number, seat)| match seat.desk.try_lock() {
            Ok(guard) => Some((number, guard)),
            Err(TryLockError::WouldBlock) => None,
            // A closure panicked mid-search, so what is on the desk cannot be trusted.
            Err(TryLockError::Poisoned(poisoned)) => {
                seat.desk.clear_poison();
                let mut guard = poisoned.into_inner();
                *guard = None;
                Some((number, guard))
            }
        });
        let (number, mut guard) = taken.expect("the row of seats has no end");
        USUAL_SEAT.set(number);
        let desk = guard.get_or_insert_default();
        if desk.values.table.0.len() < nodes {
            desk.values.table.0.resize(nodes, f64::INFINITY);
        }
        let result = work(desk);
        desk.wipe();
        result
    }
}
