//! Labelling a square board's rooms from scratch, in the two usual ways.

use downhill::Map;

const WALL: u32 = 0;
const UNLABELLED: u32 = u32::MAX;

/// A board with a wall all round, so that no step needs a test for the edge. Its buffers are reused.
pub struct Flood {
    width: usize,
    blank: Vec<u32>,
    labels: Vec<u32>,
    waiting: Vec<u32>,
}

pub type Fill = fn(&mut Flood, usize, u32);

impl Flood {
    pub const FILLS: [(&str, Fill); 2] =
        [("flood fill by cells", Self::by_cells), ("flood fill by spans", Self::by_spans)];

    pub fn new(map: &Map) -> Self {
        let (columns, rows) = map.layout().expect("the map is a board").size();
        let blank = vec![WALL; (columns as usize + 2) * (rows as usize + 2)];
        let mut flood = Self { width: columns as usize + 2, labels: blank.clone(), blank, waiting: Vec::new() };
        for cell in map.nodes().filter(|node| !node.is_wall()).filter_map(|node| node.cell()) {
            let place = flood.place(cell);
            flood.blank[place] = UNLABELLED;
        }
        flood
    }

    fn place(&self, (column, row): (i32, i32)) -> usize {
        (row as usize + 1) * self.width + column as usize + 1
    }

    pub fn room(&self, cell: (i32, i32)) -> Option<u32> {
        Some(self.labels[self.place(cell)]).filter(|&label| label != WALL)
    }

    /// Sides alone are followed: without corner cutting, a diagonal joins nothing that they do not.
    pub fn label(&mut self, fill: Fill) {
        self.labels.copy_from_slice(&self.blank);
        let (mut next, mut label) = (0, WALL);
        while let Some(skipped) = self.labels[next..].iter().position(|&label| label == UNLABELLED) {
            (next, label) = (next + skipped, label + 1);
            fill(self, next, label);
        }
    }

    fn by_cells(&mut self, seed: usize, label: u32) {
        self.labels[seed] = label;
        self.waiting.push(seed as u32);
        while let Some(cell) = self.waiting.pop().map(|cell| cell as usize) {
            for other in [cell - self.width, cell + self.width, cell - 1, cell + 1] {
                if self.labels[other] == UNLABELLED {
                    self.labels[other] = label;
                    self.waiting.push(other as u32);
                }
            }
        }
    }

    fn by_spans(&mut self, seed: usize, label: u32) {
        self.waiting.push(seed as u32);
        while let Some(cell) = self.waiting.pop().map(|cell| cell as usize) {
            if self.labels[cell] != UNLABELLED {
                continue;
            }
            let is_open = |label: &&u32| **label == UNLABELLED;
            let first = cell - self.labels[..cell].iter().rev().take_while(is_open).count();
            let end = cell + self.labels[cell..].iter().take_while(is_open).count();
            self.labels[first..end].fill(label);
            for start in [first - self.width, first + self.width] {
                let mut in_span = false;
                for (other, &label) in (start..).zip(&self.labels[start..][..end - first]) {
                    if label == UNLABELLED && !in_span {
                        self.waiting.push(other as u32);
                    }
                    in_span = label == UNLABELLED;
                }
            }
        }
    }
}
