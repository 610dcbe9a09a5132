//! Shares work among cores when the `parallel` feature is on.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Does a job for each item, on several cores if the work is `large`. Results keep the items' order.
pub(super) fn map<T: Send, R: Send>(items: Vec<T>, large: bool, job: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if large && items.len() > 1 {
        #[cfg(feature = "parallel")]
        return items.into_par_iter().map(job).collect();
    }
    items.into_iter().map(job).collect()
}
