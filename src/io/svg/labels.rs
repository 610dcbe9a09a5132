//! The words of labels, and their greedy placement: each covers no other, no symbol, and as little of a line as it can.

use super::outline::lerp;
use crate::geometry::{Xy, distance};
use crate::graph::Gate;

/// The side of the squares in which the picture is told as free or taken, in pixels.
const SQUARE: f64 = 3.0;
/// What it costs a label to cover a square with a line in it, or one with a symbol or label.
const LINE: u8 = 1;
const TAKEN: u8 = u8::MAX;

/// No less than the width of the text in the common sans-serif fonts.
pub(super) fn text_width(words: &str, font: f64) -> f64 {
    words.chars().map(symbol_width).sum::<f64>() * font
}

const fn symbol_width(symbol: char) -> f64 {
    match symbol {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | '\'' | ' ' | ':' => 0.34,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.42,
        'm' | 'w' | 'M' | 'W' => 1.0,
        'a'..='z' | '0'..='9' | '_' => 0.64,
        'A'..='Z' | '+' | '=' | '×' | '−' => 0.84,
        _ => 1.1,
    }
}

/// Text that fits a width, with an ellipsis if it had to be cut.
pub(super) fn cut(words: &str, font: f64, most: f64) -> String {
    let mut left = most / font - symbol_width('…');
    let end = words.find(|symbol| {
        left -= symbol_width(symbol);
        left < 0.0
    });
    end.map_or_else(|| words.to_owned(), |end| format!("{}…", &words[..end]))
}

/// A number in a few digits.
pub(super) fn brief(number: f64) -> String {
    let rounded =
        if number.abs() < 1000.0 { format!("{number:.2e}").parse().unwrap_or(number) } else { number.round() };
    if rounded == 0.0 || (1e-3..1e7).contains(&rounded.abs()) { rounded.to_string() } else { format!("{number:.1e}") }
}

/// A gate, in the words of a file.
pub(super) fn describe(gate: &Gate) -> String {
    let lists = [("needs", &gate.needs), ("needs any of", &gate.needs_any), ("unless", &gate.unless)];
    let given = lists.into_iter().filter(|(_, flags)| !flags.is_empty());
    let flags = given.map(|(field, flags)| format!("{field} {}", flags.join(", ")));
    let least = gate.at_least().map(|(count, number)| format!("at least {number} {count}"));
    let tolls = gate.toll().map(|(count, number)| format!("toll {number} {count}"));
    flags.chain(least).chain(tolls).collect::<Vec<_>>().join("; ")
}

/// An occupancy grid of the picture so far.
pub(super) struct FreeSpace {
    columns: usize,
    squares: Vec<u8>,
    size: Xy,
}

impl FreeSpace {
    pub fn new(size: Xy) -> Self {
        let [columns, rows] = size.map(|side| (side / SQUARE) as usize + 1);
        Self { columns, squares: vec![0; columns * rows], size }
    }

    /// The squares that a box touches, as far as it is in the picture.
    fn under(&self, middle: Xy, half: Xy) -> impl Iterator<Item = usize> + use<> {
        let square = |sign: f64| [0, 1].map(|i| ((middle[i] + sign * half[i]).min(self.size[i]) / SQUARE) as usize);
        let [low, high] = [-1.0, 1.0].map(square);
        let columns = self.columns;
        (low[1]..=high[1]).flat_map(move |row| row * columns + low[0]..=row * columns + high[0])
    }

    fn mark(&mut self, middle: Xy, half: Xy, cost: u8) {
        self.under(middle, half).for_each(|at| self.squares[at] = self.squares[at].max(cost));
    }

    pub fn cover(&mut self, at: Xy, radius: f64) {
        self.take(at, [radius; 2]);
    }

    pub fn take(&mut self, middle: Xy, half: Xy) {
        self.mark(middle, half, TAKEN);
    }

    pub fn cross(&mut self, line: &[Xy]) {
        for piece in line.windows(2) {
            // In a view, a line can be far longer than the picture.
            let steps = (distance(piece[0], piece[1]) / SQUARE).min(1e4) as u32 + 1;
            for step in 0..=steps {
                self.mark(lerp(piece[0], piece[1], f64::from(step) / f64::from(steps)), [2.0; 2], LINE);
            }
        }
    }

    /// What it would cost to put something in a box; `None` if that is taken or not in the picture.
    pub fn cost(&self, middle: Xy, half: Xy) -> Option<usize> {
        (0..2).all(|i| middle[i] >= half[i] && middle[i] + half[i] <= self.size[i]).then_some(())?;
        self.under(middle, half).map(|at| (self.squares[at] != TAKEN).then_some(usize::from(self.squares[at]))).sum()
    }

    /// Takes the cheapest box for a label beside a symbol, if any is free. Gives its side of the symbol, and its middle.
    pub fn place(&mut self, half: Xy, symbol: Xy, radius: f64) -> Option<(Xy, Xy)> {
        const SIDES: [Xy; 8] = [[0., 1.], [0., -1.], [1., 0.], [-1., 0.], [1., 1.], [-1., 1.], [1., -1.], [-1., -1.]];
        let places = [0.0, 5.0].into_iter().flat_map(|further| {
            SIDES.map(|side| {
                // At a corner, a label may tuck in a little along the line of its text.
                let reach = [if side[1] == 0.0 { radius + SQUARE } else { 7.0 }, radius + SQUARE];
                (side, [0, 1].map(|i| symbol[i] + side[i] * (reach[i] + further + half[i])))
            })
        });
        let priced = places.filter_map(|(side, middle)| Some((self.cost(middle, half)?, side, middle)));
        let (_, side, middle) = priced.min_by_key(|place| place.0)?;
        self.mark(middle, [half[0] + 2.0, half[1]], TAKEN);
        Some((side, middle))
    }
}
