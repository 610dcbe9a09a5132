//! Reports how much of a preparation is done.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

/// Passes on how much of the whole preparation is done, never going backwards.
pub(crate) struct Meter<'a>(Mutex<(f64, &'a mut (dyn FnMut(f64) + Send))>);

impl<'a> Meter<'a> {
    pub fn new(listener: &'a mut (dyn FnMut(f64) + Send)) -> Self {
        Self(Mutex::new((0.0, listener)))
    }

    pub fn reach(&self, share: f64) {
        if let Some((last, listener)) = self.0.lock().ok().as_deref_mut().filter(|(last, _)| share > *last) {
            *last = share;
            listener(share);
        }
    }
}

/// A part of the preparation, which covers `shares` of the whole in `total` units of work.
pub(super) struct Phase<'a, 'b> {
    meter: Option<&'a Meter<'b>>,
    shares: [f64; 2],
    total: u64,
    done: AtomicU64,
}

impl<'a, 'b> Phase<'a, 'b> {
    pub fn new(meter: Option<&'a Meter<'b>>, shares: [f64; 2], total: u64) -> Self {
        Self { meter, shares, total: total.max(1), done: AtomicU64::new(0) }
    }

    pub fn add(&self, work: u64) {
        let Some(meter) = self.meter else { return };
        let before = self.done.fetch_add(work, Ordering::Relaxed);
        let [old, new] = [before, before + work].map(|done| (100 * done / self.total).min(100));
        if new > old {
            meter.reach(self.shares[0] + (self.shares[1] - self.shares[0]) * new as f64 / 100.0);
        }
    }
}
