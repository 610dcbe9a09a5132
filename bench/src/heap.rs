//! How much memory is allocated, by Rust and C++ alike. It asks glibc, so it costs the timings nothing.

/// The bytes in use, where that can be known.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn in_use() -> Option<f64> {
    use malloc_info::info::{SystemType, TotalType};
    let info = malloc_info::malloc_info().ok()?;
    let arenas = info.system.iter().filter(|system| system.r#type == SystemType::Current);
    let others = info.total.iter().map(|total| match total.r#type {
        TotalType::Mmap => total.size as f64,
        TotalType::Fast | TotalType::Rest => -(total.size as f64),
        TotalType::Other => 0.0,
    });
    Some(arenas.map(|system| system.size as f64).chain(others).sum())
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn in_use() -> Option<f64> {
    None
}

/// The heap at one moment.
#[derive(Clone, Copy)]
pub struct Mark(Option<f64>);

impl Mark {
    pub fn now() -> Self {
        Self(in_use())
    }

    pub fn megabytes_since(self) -> Option<f64> {
        Some((in_use()? - self.0?).max(0.0) / 1e6)
    }
}

/// The work's result, and with the `allocations` feature how many allocations it made.
#[cfg(feature = "allocations")]
pub fn count_allocations<R>(work: impl FnOnce() -> R) -> (R, Option<f64>) {
    let mut result = None;
    let made = allocation_counter::measure(|| result = Some(work()));
    (result.expect("the work was done"), Some(made.count_total as f64))
}

#[cfg(not(feature = "allocations"))]
pub fn count_allocations<R>(work: impl FnOnce() -> R) -> (R, Option<f64>) {
    (work(), None)
}
