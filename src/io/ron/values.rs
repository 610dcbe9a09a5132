//! The small values of a map file, in each form that people write them.

use crate::build::data;
use crate::error::Result;
use crate::geometry::{Axes, Point, Pos};
use crate::graph::{Counts, Data, Multiplier, Names, counts};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;
use std::fmt;
use std::marker::PhantomData;

/// The name of a newtype that `ron` reads and writes as RON text, and other formats as a string.
///
/// `ron::value::RawValue` does the same, but parses its text twice and cannot tell which format it is in.
pub(super) const RAW: &str = "$ron::private::RawValue";

/// Implements `Deserialize` for a type that is known by what the file holds, given its visitor's methods.
macro_rules! read_any {
    ($type:ty: $expecting:literal $($method:item)*) => {
        impl<'de> Deserialize<'de> for $type {
            #[inline]
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Reader;

                impl<'de> Visitor<'de> for Reader {
                    type Value = $type;

                    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                        f.write_str($expecting)
                    }

                    $($method)*
                }

                deserializer.deserialize_any(Reader)
            }
        }
    };
}

/// A number, which is written without a point if it is whole.
#[derive(Clone, Copy, Deserialize)]
#[serde(transparent)]
pub(super) struct Real(pub f64);

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_whole = f64::from(self.0 as i32) == self.0;
        if is_whole { serializer.serialize_i32(self.0 as i32) } else { serializer.serialize_f64(self.0) }
    }
}

/// Two or three numbers, in round or square brackets.
#[derive(Clone, Copy)]
pub(super) struct Numbers(pub Point);

impl Numbers {
    /// A position, without its height if it lies on the ground.
    pub fn of(axes: Axes, pos: Pos) -> Self {
        Self(if axes.height(pos) == 0.0 { Point::Ground(axes.ground(pos)) } else { Point::Space(pos) })
    }

    /// All three, the last 0 if it is left out, if they are whole.
    pub fn whole(self) -> Option<[i32; 3]> {
        let numbers = Axes::YDown.pos(self.0).coordinates();
        numbers.iter().all(|&number| f64::from(number as i32) == number).then(|| numbers.map(|number| number as i32))
    }
}

read_any! {
    Numbers: "two or three numbers in brackets and without names, such as (4, 2)"

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Numbers, A::Error> {
        let mut numbers = [0.0; 3];
        let mut count = 0;
        while let Some(Real(number)) = seq.next_element()? {
            numbers[count.min(2)] = number;
            count += 1;
        }
        match count {
            2 => Ok(Numbers([numbers[0], numbers[1]].into())),
            3 => Ok(Numbers(numbers.into())),
            _ => Err(de::Error::invalid_length(count, &self)),
        }
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Point::Ground(ground) => ground.map(Real).serialize(serializer),
            Point::Space(pos) => pos.coordinates().map(Real).serialize(serializer),
        }
    }
}

/// Flags or tags: a list, or one bare string.
pub(super) struct NameList(pub Names);

read_any! {
    NameList: "a name in double quotes or a list of them"

    fn visit_str<E>(self, name: &str) -> Result<NameList, E> {
        Ok(NameList(vec![name.into()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<NameList, A::Error> {
        Names::deserialize(de::value::SeqAccessDeserializer::new(seq)).map(NameList)
    }
}

impl Serialize for NameList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let [name] = &self.0[..] { name.serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

/// A terrain's multiplier.
pub(super) struct Factor(pub Multiplier);

read_any! {
    Factor: "a number or \"blocked\""

    fn visit_f64<E>(self, times: f64) -> Result<Factor, E> {
        Ok(Factor(times.into()))
    }

    fn visit_i64<E: de::Error>(self, times: i64) -> Result<Factor, E> {
        self.visit_f64(times as f64)
    }

    fn visit_u64<E: de::Error>(self, times: u64) -> Result<Factor, E> {
        self.visit_f64(times as f64)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Factor, E> {
        match word {
            "blocked" => Ok(Factor(Multiplier::Blocked)),
            _ => Err(E::invalid_value(de::Unexpected::Str(word), &self)),
        }
    }
}

impl Serialize for Factor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Multiplier::Times(times) => Real(times).serialize(serializer),
            Multiplier::Blocked => serializer.serialize_str("blocked"),
        }
    }
}

/// A legend's character, in single or double quotes.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Symbol(pub char);

read_any! {
    Symbol: "one character in quotes"

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Symbol, E> {
        text.parse().map(Symbol).map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

/// A map that keeps its order, and its duplicate keys for them to be refused.
pub(super) struct Pairs<K, V>(pub Vec<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Pairs<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader<K, V>(PhantomData<(K, V)>);

        impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for Reader<K, V> {
            type Value = Pairs<K, V>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("keys and values in braces")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Pairs)
            }
        }

        deserializer.deserialize_map(Reader(PhantomData))
    }
}

impl<K: Serialize, V: Serialize> Serialize for Pairs<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A number of each of some counts.
pub(super) struct CountTable(pub Counts);

impl CountTable {
    pub fn unless_empty(counts: Counts) -> Option<Self> {
        (!counts.is_empty()).then_some(Self(counts))
    }
}

impl<'de> Deserialize<'de> for CountTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Pairs::<SmolStr, Real>(pairs) = Pairs::deserialize(deserializer)?;
        if let Some((_, Real(number))) = pairs.iter().find(|(_, Real(number))| f64::from(*number as u32) != *number) {
            return Err(de::Error::custom(format!("a count must be a whole number from 0 to 1e9, but is {number}")));
        }
        Ok(Self(counts(pairs.into_iter().map(|(name, number)| (name, number.0 as u32)))))
    }
}

impl Serialize for CountTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, number)| (name, number)))
    }
}

/// RON text that is written as it stands.
pub(super) struct Raw<'a>(pub &'a str);

impl Serialize for Raw<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(RAW, self.0)
    }
}

/// A game's data: any value in RON, and a string of RON in other formats.
pub(super) struct GameData(pub Data);

impl<'de> Deserialize<'de> for GameData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;

        impl<'de> Visitor<'de> for Reader {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string of RON")
            }

            /// `ron` has parsed this already.
            fn visit_borrowed_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(data::tidy(text))
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(data::parse(text))
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Data, D::Error> {
                SmolStr::deserialize(inner).map(|text| data::parse(&text))
            }
        }

        deserializer.deserialize_newtype_struct(RAW, Reader).map(Self)
    }
}

impl Serialize for GameData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = self.0.as_deref().map_err(serde::ser::Error::custom)?;
        if data::is_option(text) { serializer.serialize_some(&Raw(text)) } else { Raw(text).serialize(serializer) }
    }
}
