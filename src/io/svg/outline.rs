//! Lines in pixels, rightwards and downwards, and the text of the paths that draw them.

use crate::geometry::{Xy, distance, minus, unit};
use std::fmt::{self, Write};

pub(super) fn lerp(a: Xy, b: Xy, share: f64) -> Xy {
    [0, 1].map(|i| a[i] + (b[i] - a[i]) * share)
}

pub(super) fn shift(at: Xy, way: Xy, times: f64) -> Xy {
    [0, 1].map(|i| at[i] + way[i] * times)
}

/// The unit vector from one point to another; rightwards if they are the same.
pub(super) fn way(from: Xy, to: Xy) -> Xy {
    unit(minus(to, from)).unwrap_or([1.0, 0.0])
}

pub(super) fn line_length(line: &[Xy]) -> f64 {
    line.windows(2).map(|piece| distance(piece[0], piece[1])).sum()
}

/// The point at a share of a line's length, moved clear of any bend, and the line's direction there.
pub(super) fn along(line: &[Xy], share: f64) -> (Xy, Xy) {
    const CLEAR: f64 = 30.0;
    let mut left = line_length(line) * share;
    for piece in line.windows(2) {
        let size = distance(piece[0], piece[1]);
        let way = way(piece[0], piece[1]);
        if left <= size {
            let clear = if line.len() > 2 { CLEAR.min(size / 2.0) } else { 0.0 };
            return (shift(piece[0], way, left.max(clear).min(size - clear)), way);
        }
        left -= size;
    }
    (line[0], [1.0, 0.0])
}

/// A quadratic Bézier curve between two points, whose middle is `bulge` to the right of the straight line's.
pub(super) fn arc(from: Xy, to: Xy, bulge: f64) -> Vec<Xy> {
    let middle = lerp(from, to, 0.5);
    let [x, y] = way(from, to);
    let pull = shift(middle, [-y, x], 2.0 * bulge);
    (0..=16).map(|step| f64::from(step) / 16.0).map(|t| lerp(lerp(from, pull, t), lerp(pull, to, t), t)).collect()
}

/// A number of pixels, to a tenth.
pub(super) struct Px(pub f64);

impl fmt::Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        if tenths % 10 == 0 { (tenths / 10).fmt(f) } else { (tenths as f64 / 10.0).fmt(f) }
    }
}

/// Many lines or shapes that are painted alike.
#[derive(Default)]
pub(super) struct Outline {
    /// XML readers refuse very long attributes, so the text is kept in pieces.
    pub pieces: Vec<String>,
}

impl Outline {
    fn push(&mut self, command: char, [x, y]: Xy) {
        if command == 'M' && self.pieces.last().is_none_or(|piece| piece.len() > 100_000) {
            self.pieces.push(String::new());
        }
        if let Some(piece) = self.pieces.last_mut() {
            _ = write!(piece, "{command}{} {}", Px(x), Px(y));
        }
    }

    /// Adds a line, with its bends rounded to a radius.
    pub fn line(&mut self, line: &[Xy], radius: f64) {
        self.push('M', line[0]);
        for bend in line.windows(3) {
            let towards = |other: Xy| lerp(bend[1], other, (radius / distance(bend[1], other)).min(0.5));
            if radius >= 1.0 {
                self.push('L', towards(bend[0]));
                self.push('Q', bend[1]);
                self.push(' ', towards(bend[2]));
            } else {
                self.push('L', bend[1]);
            }
        }
        self.push('L', line[line.len() - 1]);
    }

    pub fn shape(&mut self, corners: impl Iterator<Item = Xy>) {
        for (index, corner) in corners.enumerate() {
            self.push(if index == 0 { 'M' } else { 'L' }, corner);
        }
        self.pieces.last_mut().into_iter().for_each(|piece| piece.push('z'));
    }
}
