//! Custom properties.

use super::element::Element;
use crate::error::{Result, quote};
use crate::io::import::{Properties, Value, without_zero_fraction};
use smol_str::{SmolStr, format_smolstr};

/// What makes the ids of one map's objects differ from those of the other maps in a world. It is empty outside one.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a>(pub &'a str);

impl Scope<'_> {
    /// The key of the object with an id. Id 0 is no object's.
    pub fn key(self, id: u32) -> Option<SmolStr> {
        (id != 0).then(|| if self.0.is_empty() { format_smolstr!("{id}") } else { format_smolstr!("{}-{id}", self.0) })
    }

    pub fn properties(self, owner: &Element) -> Result<Properties> {
        let named = |property: &Element| Ok((property.get("name").unwrap_or_default().into(), self.value(property)?));
        owner.all("property").map(named).collect()
    }

    fn value(self, property: &Element) -> Result<Value> {
        let text = property.get("value").unwrap_or(&property.text);
        let kind = property.get("type").unwrap_or_default();
        // A property with no value has its type's default.
        let word = Some(text.trim()).filter(|word| !word.is_empty()).unwrap_or("0");
        let value = match kind {
            "int" => without_zero_fraction(word).parse().ok().map(Value::Whole),
            "float" => word.parse().ok().map(Value::Float),
            "bool" => ["false", "true", "0", "1"]
                .iter()
                .position(|known| known.eq_ignore_ascii_case(word))
                .map(|index| Value::Switch(index % 2 == 1)),
            "object" => word.parse().ok().map(|id| self.key(id).map_or(Value::Nothing, Value::Object)),
            "class" => Some(Value::Class(self.properties(property)?)),
            "list" => Some(Value::List(property.all("item").map(|item| self.value(item)).collect::<Result<_>>()?)),
            _ => Some(Value::Text(text.into())),
        };
        value.ok_or_else(|| property.place.refuse(format!("{} is no {kind}", quote(text))))
    }
}
