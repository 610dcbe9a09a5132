//! What the properties of a tile or a shape do to the cells and edges that it takes up.

use super::properties::{Solidity, Traits};
use super::terrains::Multipliers;
use crate::build::{Cell, CellDetails};
use crate::error::Result;
use crate::geometry::Dir;
use crate::graph::Number;
use smol_str::SmolStr;

#[derive(Clone)]
pub(super) struct Paint {
    pub cell: Cell,
    pub solidity: Option<Solidity>,
    /// The one way on screen in which an edge can be crossed.
    pub one_way: Option<Dir>,
}

/// What a thing is where its properties do not say.
#[derive(Clone, Copy, Default)]
pub(super) struct Implied<'a> {
    pub solidity: Option<Solidity>,
    pub terrain: Option<&'a SmolStr>,
}

impl Paint {
    /// All but the data.
    pub fn read(traits: &Traits, implied: Implied, terrains: &mut Multipliers) -> Result<Self> {
        traits.switch("wall")?;
        let solidity = match (traits.solidity, implied.solidity) {
            // A gate among walls is a door.
            (None | Some(Solidity::Harmless), Some(Solidity::Wall)) if traits.is_gated() => Some(Solidity::Opening),
            (None | Some(Solidity::Harmless), Some(Solidity::Bridge)) => implied.solidity,
            (stated, implied) => stated.or(implied),
        };
        let details = CellDetails {
            needs: traits.names("needs")?,
            needs_any: traits.names("needs_any")?,
            unless: traits.names("unless")?,
            at_least: traits.counts("at_least"),
            toll: traits.counts("toll"),
            paid: traits.text("paid")?,
            blocks_until: traits.names("blocks_until")?,
            gives: traits.names("gives")?,
            gives_counts: traits.counts("gives_counts"),
            up: traits.is_on("up").then(|| Number(traits.number("up").ok().flatten().unwrap_or(1.0))),
            tags: traits.names("tags")?.unwrap_or_default(),
            data: None,
        };
        let cell = Cell {
            wall: solidity.filter(|&claim| claim != Solidity::Harmless).map(|claim| claim == Solidity::Wall),
            junction: traits.switch("junction")?,
            height: traits.number("height")?.map(Number),
            offset: traits.number("offset")?.map(Number),
            terrain: terrains.of(traits, implied.terrain)?,
            details: Some(Box::new(details)),
        };
        // A ledge that does not say which way it leads is one to jump down.
        let one_way = traits.is_on("one_way").then(|| traits.choice("one_way", &Dir::ALL).ok().flatten());
        Ok(Self { cell: tidy(cell), solidity, one_way: one_way.map(|way| way.unwrap_or(Dir::Down)) })
    }

    pub fn set_data(&mut self, data: Option<SmolStr>) {
        if let Some(data) = data {
            self.cell.details.get_or_insert_default().data = Some(Ok(data));
        }
    }

    /// Takes out the gate and the ledge, as a door.
    pub fn take_door(&mut self) -> Self {
        let mut door = CellDetails::default();
        if let Some(details) = &mut self.cell.details {
            door.needs = details.needs.take();
            door.needs_any = details.needs_any.take();
            door.unless = details.unless.take();
            door.at_least = details.at_least.take();
            door.toll = details.toll.take();
            door.paid = details.paid.take();
            door.blocks_until = details.blocks_until.take();
        }
        self.cell = tidy(std::mem::take(&mut self.cell));
        let cell = tidy(Cell { wall: Some(false), details: Some(Box::new(door)), ..Cell::open() });
        Self { cell, solidity: Some(Solidity::Opening), one_way: self.one_way.take() }
    }

    /// Takes out what belongs to one node alone, however many cells it covers.
    pub fn take_identity(&mut self) -> Cell {
        let mut own = CellDetails::default();
        if let Some(details) = &mut self.cell.details {
            own.gives = details.gives.take();
            own.gives_counts = details.gives_counts.take();
            own.tags = std::mem::take(&mut details.tags);
            own.data = details.data.take();
        }
        self.cell = tidy(std::mem::take(&mut self.cell));
        let Cell { junction, height, .. } = &mut self.cell;
        Cell { junction: junction.take(), height: height.take(), details: Some(Box::new(own)), ..Cell::open() }
    }
}

/// Without empty details, so that cells that say the same are equal.
fn tidy(mut cell: Cell) -> Cell {
    cell.details = cell.details.filter(|details| **details != CellDetails::default());
    cell
}
