//! Timing: contestants take turns, so that a slow spell of the machine falls on all alike.

use std::hint::black_box;
use std::time::Instant;

/// The work's result, and the microseconds that it took.
pub fn timed<R>(work: impl FnOnce() -> R) -> (R, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e6)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each contestant's median microseconds for an item, where `turn(contestant)` does all `items` once.
pub fn race(rounds: usize, contestants: usize, items: usize, mut turn: impl FnMut(usize)) -> Vec<f64> {
    let mut times = vec![Vec::new(); contestants];
    for round in 0..rounds {
        for contestant in (0..contestants).map(|place| (place + round) % contestants) {
            times[contestant].push(timed(|| turn(contestant)).1 / items as f64);
        }
    }
    times.into_iter().map(median).collect()
}
