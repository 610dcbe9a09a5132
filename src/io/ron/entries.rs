//! The fields of a map file, named once for reading and writing.

use super::values::{CountTable, Factor, GameData, NameList, Numbers, Pairs, Real, Symbol};
use crate::build::{Cell, CellDetails};
use crate::error::Result;
use crate::geometry::{Axes, Dir, Shape};
use crate::graph::{Gate, Names, Number};
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;
use std::fmt;

/// The latest version of the format.
pub(super) const VERSION: u32 = 1;

/// Every field is optional here, so that `Some(…)` may stand around any, and a missing one can be blamed on its entry.
///
/// An entry is large and mostly empty, so it is read in place: derived code would move it several times.
macro_rules! entry {
    ($(#[$meta:meta])* $name:ident $(<$($param:ident),*>)? as $in_file:literal { $($field:ident: $type:ty,)* }) => {
        #[derive(Serialize)]
        $(#[$meta])*
        #[serde(rename = $in_file)]
        pub(super) struct $name $(<$($param),*>)? {
            $(
                #[serde(skip_serializing_if = "Option::is_none", serialize_with = "bare")]
                pub $field: Option<$type>,
            )*
        }

        impl $(<$($param),*>)? $name $(<$($param),*>)? {
            pub const FIELDS: &[&str] = &[$(stringify!($field)),*];
        }

        impl $(<$($param),*>)? Default for $name $(<$($param),*>)? {
            fn default() -> Self {
                Self { $($field: None,)* }
            }
        }

        impl<'de $($(, $param: Deserialize<'de>)*)?> Deserialize<'de> for $name $(<$($param),*>)? {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let mut entry = Self::default();
                DeserializeSeed::deserialize(&mut entry, deserializer).map(|()| entry)
            }
        }

        impl<'de $($(, $param: Deserialize<'de>)*)?> DeserializeSeed<'de> for &mut $name $(<$($param),*>)? {
            type Value = ();

            #[inline]
            fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
                deserializer.deserialize_struct($in_file, <$name $(<$($param),*>)?>::FIELDS, self)
            }
        }

        impl<'de $($(, $param: Deserialize<'de>)*)?> Visitor<'de> for &mut $name $(<$($param),*>)? {
            type Value = ();

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(concat!("the fields of a ", $in_file))
            }

            #[inline]
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
                #[derive(Clone, Copy, Deserialize)]
                #[serde(field_identifier)]
                #[expect(non_camel_case_types, reason = "these are the fields' names")]
                enum Field {
                    $($field,)*
                }

                let mut seen = 0_u32;
                while let Some(field) = map.next_key::<Field>()? {
                    let is_repeated = seen >> field as u32 & 1 != 0;
                    seen |= 1 << field as u32;
                    match field {
                        $(
                            Field::$field if is_repeated => return Err(de::Error::duplicate_field(stringify!($field))),
                            Field::$field => self.$field = map.next_value()?,
                        )*
                    }
                }
                Ok(())
            }
        }
    };
}

#[expect(clippy::ref_option, reason = "serde passes the field")]
fn bare<T: Serialize, S: Serializer>(field: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
    match field {
        Some(value) => value.serialize(serializer),
        None => serializer.serialize_none(),
    }
}

entry! {
    /// The long lists are gathered as they are read and made as they are written, so their types differ.
    #[serde(bound(serialize = "G: Serialize, N: Serialize, L: Serialize, E: Serialize"))]
    MapEntry<G, N, L, E> as "Map" {
        version: u32,
        name: String,
        axes: Axes,
        start: SmolStr,
        no_retreat: bool,
        data: GameData,
        flags: NameList,
        terrains: Pairs<SmolStr, Factor>,
        includes: Vec<IncludeEntry>,
        grid: G,
        nodes: N,
        links: L,
        edges: E,
    }
}

entry! {
    #[serde(bound(serialize = "C: Serialize, R: Serialize"))]
    GridEntry<C, R> as "Grid" {
        shape: Shape,
        isometric: bool,
        cell_size: Numbers,
        floor_height: Real,
        origin: Numbers,
        first_cell: Numbers,
        wrap_x: bool,
        wrap_y: bool,
        cut_corners: bool,
        legend: Pairs<Symbol, C>,
        rows: R,
        floors: Vec<R>,
    }
}

entry! {
    IncludeEntry as "Include" {
        file: String,
        prefix: SmolStr,
        shift: Numbers,
    }
}

/// An entry with the fields of a gate between its own. Serde's `flatten` would spoil the syntax.
macro_rules! gated_entry {
    ($name:ident as $in_file:literal { $($before:tt)* } gate { $($after:tt)* }) => {
        entry! {
            $name as $in_file {
                $($before)*
                needs: NameList,
                needs_any: NameList,
                unless: NameList,
                at_least: CountTable,
                toll: CountTable,
                paid: SmolStr,
                $($after)*
            }
        }

        impl $name {
            #[inline]
            pub const fn has_gate(&self) -> bool {
                self.needs.is_some()
                    || self.needs_any.is_some()
                    || self.unless.is_some()
                    || self.at_least.is_some()
                    || self.toll.is_some()
                    || self.paid.is_some()
            }
        }
    };
}

/// For an entry that gives a whole gate. A cell's fields are laid over those that it has, one by one.
macro_rules! whole_gate {
    ($($name:ident),*) => {$(
        impl $name {
            #[inline]
            pub fn take_gate(&mut self) -> Gate {
                let names = |list: &mut Option<NameList>| list.take().map(|list| list.0).unwrap_or_default();
                let counts = |table: &mut Option<CountTable>| table.take().map(|table| table.0).unwrap_or_default();
                Gate {
                    needs: names(&mut self.needs),
                    needs_any: names(&mut self.needs_any),
                    unless: names(&mut self.unless),
                    at_least: counts(&mut self.at_least),
                    toll: counts(&mut self.toll),
                    paid: self.paid.take(),
                }
            }

            /// An entry with no other fields.
            pub fn with_gate(gate: Gate) -> Self {
                let list = |names: Names| (!names.is_empty()).then_some(NameList(names));
                Self {
                    needs: list(gate.needs),
                    needs_any: list(gate.needs_any),
                    unless: list(gate.unless),
                    at_least: CountTable::unless_empty(gate.at_least),
                    toll: CountTable::unless_empty(gate.toll),
                    paid: gate.paid,
                    ..Self::default()
                }
            }
        }
    )*};
}

whole_gate!(LinkEntry, EdgeEntry);

gated_entry! {
    LinkEntry as "Link" {
        id: SmolStr,
        from: SmolStr,
        to: SmolStr,
        via: Vec<Numbers>,
        curve: bool,
        distance: Real,
        terrain: SmolStr,
        one_way: bool,
        jump: bool,
        from_dir: Dir,
        to_dir: Dir,
    } gate {
        tags: NameList,
        data: GameData,
    }
}

gated_entry! {
    EdgeEntry as "Edge" {
        from: NameList,
        to: NameList,
        along: NameList,
        wall: bool,
        one_way: bool,
        terrain: SmolStr,
        offset: Real,
    } gate {}
}

/// An entry with its own fields and then those of a [`Cell`].
macro_rules! cell_entry {
    ($name:ident, $in_file:literal, { $($field:ident: $type:ty),* }) => {
        gated_entry! {
            $name as $in_file {
                $($field: $type,)*
                wall: bool,
                height: Real,
                up: Real,
                junction: bool,
                terrain: SmolStr,
                offset: Real,
            } gate {
                blocks_until: NameList,
                gives: NameList,
                gives_counts: CountTable,
                tags: NameList,
                data: GameData,
            }
        }

        impl $name {
            #[inline]
            pub fn take_cell(&mut self) -> Cell {
                let has_details = self.has_gate()
                    || self.data.is_some()
                    || self.up.is_some()
                    || self.gives_counts.is_some()
                    || [&self.blocks_until, &self.gives, &self.tags].iter().any(|list| list.is_some());
                Cell {
                    wall: self.wall,
                    junction: self.junction,
                    height: self.height.map(|height| Number(height.0)),
                    offset: self.offset.map(|offset| Number(offset.0)),
                    terrain: self.terrain.take(),
                    details: has_details.then(|| {
                        Box::new(CellDetails {
                            needs: self.needs.take().map(|list| list.0),
                            needs_any: self.needs_any.take().map(|list| list.0),
                            unless: self.unless.take().map(|list| list.0),
                            at_least: self.at_least.take().map(|table| table.0),
                            toll: self.toll.take().map(|table| table.0),
                            paid: self.paid.take(),
                            blocks_until: self.blocks_until.take().map(|list| list.0),
                            gives: self.gives.take().map(|list| list.0),
                            gives_counts: self.gives_counts.take().map(|counts| counts.0),
                            up: self.up.map(|up| Number(up.0)),
                            tags: self.tags.take().map(|list| list.0).unwrap_or_default(),
                            data: self.data.take().map(|data| data.0),
                        })
                    }),
                }
            }
        }

        impl From<Cell> for $name {
            fn from(cell: Cell) -> Self {
                let details = cell.details.map(|details| *details).unwrap_or_default();
                Self {
                    $($field: None,)*
                    wall: cell.wall,
                    height: cell.height.map(|height| Real(height.0)),
                    up: details.up.map(|up| Real(up.0)),
                    junction: cell.junction,
                    terrain: cell.terrain,
                    offset: cell.offset.map(|offset| Real(offset.0)),
                    needs: details.needs.map(NameList),
                    needs_any: details.needs_any.map(NameList),
                    unless: details.unless.map(NameList),
                    at_least: details.at_least.map(CountTable),
                    toll: details.toll.map(CountTable),
                    paid: details.paid,
                    blocks_until: details.blocks_until.map(NameList),
                    gives: details.gives.map(NameList),
                    gives_counts: details.gives_counts.map(CountTable),
                    tags: (!details.tags.is_empty()).then_some(NameList(details.tags)),
                    data: details.data.map(GameData),
                }
            }
        }
    };
}

cell_entry!(CellEntry, "Cell", {});
cell_entry!(NodeEntry, "Node", { id: SmolStr, pos: Numbers, cell: Numbers });
