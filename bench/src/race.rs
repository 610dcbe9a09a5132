//! Timing: contestants take turns, so that a slow spell of the machine falls on all alike.

use anyhow::Result;
use std::hint::black_box;
use std::time::Instant;

/// The work's result, and the microseconds that it took.
pub fn timed<R>(work: impl FnOnce() -> R) -> (R, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e6)
}

/// The microseconds that `work` takes on average for one of the items.
pub fn time_each<T: Copy, R>(items: &[T], mut work: impl FnMut(T) -> R) -> f64 {
    timed(|| items.iter().for_each(|&item| drop(black_box(work(black_box(item)))))).1 / items.len().max(1) as f64
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median for each contestant of the times that `turn` gives for it.
pub fn race(rounds: usize, contestants: usize, mut turn: impl FnMut(usize) -> Result<f64>) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); contestants];
    for round in 0..rounds {
        for contestant in (0..contestants).map(|place| (place + round) % contestants) {
            times[contestant].push(turn(contestant)?);
        }
    }
    Ok(times.into_iter().map(median).collect())
}

/// The times of something so slow that it is repeated only for five seconds.
pub struct Repeats {
    rounds: usize,
    times: Vec<f64>,
}

impl Repeats {
    pub fn new(rounds: usize) -> Self {
        Self { rounds, times: Vec::new() }
    }

    pub fn add(&mut self, micros: f64) {
        self.times.push(micros);
    }

    pub fn wants_more(&self) -> bool {
        self.times.len() < self.rounds && self.times.iter().sum::<f64>() < 5e6
    }

    pub fn median(&self) -> f64 {
        median(self.times.clone())
    }
}
