//! The list of counts and flags beside the map, in which a click changes one.

use super::game::Names;
use downhill::Rules;

/// In pixels.
pub const WIDTH: f64 = 230.0;
pub const ROW: f64 = 22.0;
/// The width of each of the two buttons at the right of a count.
pub const BUTTON: f64 = 26.0;

#[derive(Clone, Copy)]
pub enum Row<'a> {
    Count(&'a str),
    Flag(&'a str),
}

#[derive(Default)]
pub struct Panel {
    /// How many rows are scrolled off its top.
    skipped: usize,
}

fn all_rows(names: &Names) -> impl Iterator<Item = Row<'_>> {
    names.counts.iter().map(|name| Row::Count(name)).chain(names.flags.iter().map(|name| Row::Flag(name)))
}

impl Panel {
    /// A map with no flags or counts has none.
    pub fn width(names: &Names) -> f64 {
        if all_rows(names).next().is_some() { WIDTH } else { 0.0 }
    }

    /// From the top of the panel.
    pub fn rows<'a>(&self, names: &'a Names) -> impl Iterator<Item = Row<'a>> + use<'a> {
        all_rows(names).skip(self.skipped)
    }

    /// Scrolls down by some rows, as far as there are any below a panel of this height.
    pub fn scroll(&mut self, names: &Names, rows: isize, height: f64) {
        let hidden = all_rows(names).count().saturating_sub((height / ROW) as usize);
        self.skipped = self.skipped.saturating_add_signed(rows).min(hidden);
    }

    /// A click at a pixel of the panel turns a flag over, or takes `step` from a count or adds it.
    pub fn click(&self, names: &Names, rules: &mut Rules, [x, y]: [f64; 2], step: u32) {
        match self.rows(names).nth((y / ROW) as usize) {
            Some(Row::Flag(flag)) if rules.has_flag(flag) => rules.clear_flag(flag),
            Some(Row::Flag(flag)) => rules.set_flag(flag),
            Some(Row::Count(count)) if x >= WIDTH - BUTTON => {
                rules.set_count(count, rules.count(count).saturating_add(step))
            }
            Some(Row::Count(count)) if x >= WIDTH - 2.0 * BUTTON => {
                rules.set_count(count, rules.count(count).saturating_sub(step))
            }
            _ => rules,
        };
    }
}
