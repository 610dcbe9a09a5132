//! Sectors: blocks of 8×8 cells, or runs of 64 free nodes. A set of their members is one `u64`.

use crate::geometry::{Layout, z_order};
use crate::graph::{Graph, HUB_LINKS};

const SIDE: u32 = 8;
pub(super) const SIZE: usize = 64;

/// The members in a set.
#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let member = set.trailing_zeros() as usize % SIZE;
            set &= set - 1;
            member
        })
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sector {
    first: u32,
    /// What moving down one row of eight members adds to the node.
    stride: u32,
    /// The members that exist.
    pub all: u64,
}

impl Sector {
    /// The node's sector, and which member it is.
    #[inline]
    pub fn of(graph: &Graph, node: u32) -> (Self, usize) {
        let Some(cell) = graph.cell_of(node) else {
            let member = (node - graph.cells) % SIZE as u32;
            let count = (graph.bound() - (node - member) as usize).min(SIZE);
            return (Self { first: node - member, stride: SIDE, all: u64::MAX >> (SIZE - count) }, member as usize);
        };
        let layout = &graph.board.layout;
        let [column, row] = layout.counted(cell);
        let (x, y) = (column % SIDE, row % SIDE);
        let wide = (layout.columns - column + x).min(SIDE);
        let high = (layout.rows - row + y).min(SIDE);
        let all = (((1 << wide) - 1) * 0x0101_0101_0101_0101) & u64::MAX >> (SIDE * (SIDE - high));
        (Self { first: node - y * layout.columns - x, stride: layout.columns, all }, (y * SIDE + x) as usize)
    }

    pub fn every(graph: &Graph) -> impl Iterator<Item = Self> {
        let Layout { columns, rows, floors, .. } = graph.board.layout;
        let blocks = (0..floors)
            .flat_map(move |floor| (floor * rows..(floor + 1) * rows).step_by(SIDE as usize))
            .flat_map(move |row| (0..columns).step_by(SIDE as usize).map(move |column| row * columns + column));
        blocks.chain((graph.cells..graph.bound() as u32).step_by(SIZE)).map(|node| Self::of(graph, node).0)
    }

    #[inline(always)]
    pub const fn node(self, member: usize) -> u32 {
        self.first + member as u32 / SIDE * self.stride + member as u32 % SIDE
    }

    /// Leaves out the hubs that are not `wanted`. Returns the set of all its hubs.
    #[inline]
    pub fn leave_out_hubs(&mut self, graph: &Graph, wanted: impl Fn(u32) -> bool) -> u64 {
        let mut hubs = 0;
        for member in members(if graph.links.len() > HUB_LINKS { self.all } else { 0 }) {
            if graph.is_hub(self.node(member)) {
                hubs |= 1 << member;
                self.all &= !(u64::from(!wanted(self.node(member))) << member);
            }
        }
        hubs
    }

    /// A number that differs from those of nearby sectors only in its low bits.
    pub fn key(self, graph: &Graph) -> u64 {
        match graph.cell_of(self.first).map(|cell| graph.board.layout.counted(cell)) {
            Some([column, row]) => {
                let below = graph.floor(self.first) * graph.board.layout.rows.div_ceil(SIDE);
                z_order([below + row / SIDE, column / SIDE], 24)
            }
            None => (1 << 60) | (u64::from(self.first - graph.cells) / SIZE as u64),
        }
    }

    /// The bearings in which a cell's neighbour lies outside its block.
    #[inline(always)]
    pub const fn outwards(member: usize) -> u8 {
        const COLUMNS: [u8; 8] = [0b0010_1001, 0, 0, 0, 0, 0, 0, 0b1001_0100];
        const ROWS: [u8; 8] = [0b0000_0111, 0, 0, 0, 0, 0, 0, 0b1110_0000];
        COLUMNS[member % 8] | ROWS[member / 8 % 8]
    }

    /// The members that lie in these bearings from one, none of which leads out of the block.
    #[inline(always)]
    pub const fn beside(member: usize, mask: u8) -> u64 {
        let mask = mask as u64;
        let around_ninth = mask & 7 | (mask & 8) << 5 | (mask & 16) << 6 | (mask >> 5) << 16;
        around_ninth.rotate_left((member as u32).wrapping_sub(9))
    }
}
