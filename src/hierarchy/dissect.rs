//! Nested dissection: cuts a map at a small border, then each part in the same way.

use super::border;
use super::crew::{self, Stage};
use super::piece::Piece;

/// A piece of this many nodes is not cut further.
const SMALLEST: usize = 5;
/// Balanced cuts never go this deep.
const DEEPEST: usize = 120;

/// Borders, each after those of the parts that it divides.
#[derive(Debug, Default)]
pub(super) struct Dissection {
    pub nodes: Vec<u32>,
    /// For each border, how many nodes it has and how many parts it divides.
    pub borders: Vec<(u32, u32)>,
    /// The longest way through a piece that was seen, in links.
    pub span: u32,
}

impl Dissection {
    /// `None` as soon as a border is too large for the map to be worth preparing this way.
    pub fn new(whole: &Piece, stage: &Stage) -> Option<Self> {
        // On flat ground a border is about the square root of what it divides, or twice that when wrapped.
        let widest = (12 * whole.len() + 10_000).isqrt();
        let mut dissection = Self::default();
        dissection.cut_all(whole.split(&[]), (widest, 0), stage)?;
        Some(dissection)
    }

    /// The units of work that [`Self::new`] reports for so many nodes.
    pub fn work(nodes: usize) -> u64 {
        nodes as u64 * u64::from((nodes / SMALLEST + 2).ilog2() + 1)
    }

    fn cut_all(&mut self, pieces: Vec<Piece>, limits: (usize, usize), stage: &Stage) -> Option<()> {
        if pieces.iter().filter(|piece| piece.len() > 1000).count() < 2 {
            return pieces.into_iter().try_for_each(|piece| self.cut(piece, limits, stage));
        }
        for part in crew::each(pieces, true, |piece| {
            let mut part = Self::default();
            part.cut(piece, limits, stage).map(|()| part)
        }) {
            let part = part?;
            self.nodes.extend(part.nodes);
            self.borders.extend(part.borders);
            self.span = self.span.max(part.span);
        }
        Some(())
    }

    fn cut(&mut self, piece: Piece, (widest, depth): (usize, usize), stage: &Stage) -> Option<()> {
        stage.add(piece.len() as u64);
        let (border, span) =
            if piece.len() > SMALLEST { border::find(&piece, widest) } else { (Vec::new(), SMALLEST as u32) };
        self.span = self.span.max(span);
        if (if border.is_empty() { piece.len() } else { border.len() }) > widest || depth > DEEPEST {
            return None;
        }
        if border.is_empty() {
            self.borders.push((piece.len() as u32, 0));
            self.nodes.extend(piece.nodes);
            return Some(());
        }
        let parts = piece.split(&border);
        let (count, border): (usize, Vec<u32>) =
            (parts.len(), border.into_iter().map(|node| piece.nodes[node as usize]).collect());
        drop(piece);
        self.cut_all(parts, (widest, depth + 1), stage)?;
        self.borders.push((border.len() as u32, count as u32));
        self.nodes.extend(border);
        Some(())
    }
}
