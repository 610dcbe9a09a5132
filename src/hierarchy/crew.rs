//! Shares work among cores when the `parallel` feature is on, and reports progress.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

/// Does a job for each item, on several cores if the work is `large`. Results keep the items' order.
pub(super) fn each<T: Send, R: Send>(items: Vec<T>, large: bool, job: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if large && items.len() > 1 {
        #[cfg(feature = "parallel")]
        return rayon::iter::ParallelIterator::collect(rayon::iter::ParallelIterator::map(
            rayon::iter::IntoParallelIterator::into_par_iter(items),
            job,
        ));
    }
    items.into_iter().map(job).collect()
}

/// Passes on how much of the whole preparation is done, never going backwards.
pub(crate) struct Gauge<'a>(Mutex<(f64, &'a mut (dyn FnMut(f64) + Send))>);

impl<'a> Gauge<'a> {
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
pub(super) struct Stage<'a, 'b> {
    gauge: Option<&'a Gauge<'b>>,
    shares: [f64; 2],
    total: u64,
    done: AtomicU64,
}

impl<'a, 'b> Stage<'a, 'b> {
    pub fn new(gauge: Option<&'a Gauge<'b>>, shares: [f64; 2], total: u64) -> Self {
        Self { gauge, shares, total: total.max(1), done: AtomicU64::new(0) }
    }

    pub fn add(&self, work: u64) {
        let Some(gauge) = self.gauge else { return };
        let before = self.done.fetch_add(work, Ordering::Relaxed);
        let [old, new] = [before, before + work].map(|done| (100 * done / self.total).min(100));
        if new > old {
            gauge.reach(self.shares[0] + (self.shares[1] - self.shares[0]) * new as f64 / 100.0);
        }
    }
}
