//! A pool of scratch memory, so that a query allocates only its result and threads need no lock to wait on.

use crate::accel::RouteScratch;
use crate::connectivity::AreaSearch;
use crate::search::{Dense, Scratch};
use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};

/// Everything that one query works with.
#[derive(Default)]
pub(crate) struct Workspace {
    pub search: Scratch<Dense>,
    pub routing: RouteScratch,
    pub areas: AreaSearch,
}

/// A workspace on a cache line of its own, and the next slot, made when all before it were busy.
#[derive(Default)]
struct PoolSlot {
    workspace: Mutex<Option<Box<Workspace>>>,
    next: CachePadded<OnceLock<Box<PoolSlot>>>,
}

/// Keeps what other threads read off the line that the slot's own thread writes.
#[derive(Default)]
#[repr(align(128))]
struct CachePadded<T>(T);

/// As many workspaces as queries have ever run on the map at once.
#[derive(Default)]
pub(crate) struct Pool(Box<PoolSlot>);

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

thread_local! {
    /// The slot that this thread had last, whose workspace is still in its cache.
    static USUAL_SLOT: Cell<usize> = const { Cell::new(0) };
}

impl Pool {
    /// Lends a wiped workspace. It never waits, so a query's closure may query too.
    #[inline(always)]
    pub fn lend<R>(&self, work: impl FnOnce(&mut Workspace) -> R) -> R {
        let usual = (0..USUAL_SLOT.get()).try_fold(&self.0, |slot, _| slot.next.0.get());
        let mut guard = usual.and_then(|slot| slot.workspace.try_lock().ok()).unwrap_or_else(|| self.first_free());
        let workspace = guard.get_or_insert_with(Self::allocate);
        let result = work(workspace);
        workspace.search.wipe();
        result
    }

    #[cold]
    fn allocate() -> Box<Workspace> {
        Box::default()
    }

    #[cold]
    fn first_free(&self) -> MutexGuard<'_, Option<Box<Workspace>>> {
        let mut slot = &self.0;
        USUAL_SLOT.set(0);
        loop {
            match slot.workspace.try_lock() {
                Ok(guard) => return guard,
                // A closure panicked mid-search, so what is in the workspace cannot be trusted.
                Err(TryLockError::Poisoned(poisoned)) => {
                    slot.workspace.clear_poison();
                    let mut guard = poisoned.into_inner();
                    *guard = None;
                    return guard;
                }
                Err(TryLockError::WouldBlock) => slot = slot.next.0.get_or_init(Box::default),
            }
            USUAL_SLOT.set(USUAL_SLOT.get() + 1);
        }
    }
}
