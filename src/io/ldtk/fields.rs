//! The fields of entities and levels.

use crate::error::Result;
use crate::io::import::{Json, Members, Properties, Value};
use smol_str::SmolStr;

pub(super) struct FieldInstance {
    pub name: SmolStr,
    /// Its type, or that of its items.
    pub kind: SmolStr,
    pub value: Value,
}

pub(super) fn fields(owner: &Members) -> Result<Vec<FieldInstance>> {
    let field = |field: &Members| {
        let stated = field.string("__type")?;
        let item = stated.strip_prefix("Array<").and_then(|rest| rest.strip_suffix('>'));
        let kind = item.unwrap_or(&stated);
        let value = match field.get("__value") {
            None => Value::Nothing,
            Some(list) if item.is_some() => {
                Value::List(list.items()?.map(|it| value(kind, it)).collect::<Result<_>>()?)
            }
            Some(one) => value(kind, one)?,
        };
        Ok(FieldInstance { name: field.require("__identifier")?.string()?, kind: kind.into(), value })
    };
    owner.objects("fieldInstances")?.iter().map(field).collect()
}

pub(super) fn properties(fields: Vec<FieldInstance>) -> Properties {
    fields.into_iter().map(|field| (field.name, field.value)).collect()
}

fn value(kind: &str, json: Json) -> Result<Value> {
    Ok(match kind {
        _ if json.raw == "null" => Value::Nothing,
        "Int" => Value::Whole(json.parse("a whole number")?),
        "Float" => Value::Float(json.float()?),
        "Bool" => Value::Switch(json.parse("true or false")?),
        "EntityRef" => Value::Object(json.members()?.require("entityIid")?.string()?),
        "Point" | "Tile" => {
            let member = |(name, number): (&SmolStr, Json)| Ok((name.clone(), value("Int", number)?));
            Value::Class(json.members()?.iter().map(member).collect::<Result<_>>()?)
        }
        _ => Value::Text(json.string()?),
    })
}
