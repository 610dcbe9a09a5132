//! Writes custom properties as the RON of a game's data.

use super::properties::Value;
use crate::build::data;
use crate::error::Result;
use crate::hash::HashMap;
use crate::io::ron::TypeCheck;
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// The name of the node that each object became, by the object's key.
pub(super) type NodeNames = HashMap<SmolStr, SmolStr>;

/// The data that these properties make. One called `data`, if it is alone, is the whole of it.
pub(super) fn of(properties: &BTreeMap<&str, &Value>, nodes: &NodeNames) -> Result<Option<SmolStr>> {
    let text = match (properties.len(), properties.get("data")) {
        (0, _) => return Ok(None),
        (1, Some(whole)) => value(whole, nodes)?,
        _ => members(properties, nodes)?,
    };
    data::parse(&text).map(Some)
}

/// A world's data: a map from the name of each level that has any to that level's.
pub(super) fn by_level<'a>(
    levels: impl Iterator<Item = (&'a str, &'a BTreeMap<&'a str, &'a Value>)>,
    nodes: &NodeNames,
) -> Result<Option<SmolStr>> {
    let mut entries = Vec::new();
    for (name, properties) in levels {
        if let Some(own) = of(properties, nodes)? {
            entries.push(format!("{}: {own}", data::encode(name)?));
        }
    }
    (!entries.is_empty()).then(|| data::parse(&format!("{{{}}}", entries.join(", ")))).transpose()
}

/// Refuses data that does not fit the game's type, if it gave one.
pub(super) fn checked(data: Option<SmolStr>, check: Option<TypeCheck>) -> Result<Option<SmolStr>> {
    if let Some((text, check)) = data.as_ref().zip(check) {
        check(text).map_err(|error| data::mismatch("this", error.code))?;
    }
    Ok(data)
}

/// A struct, or else a map, if one of the names could not be a field's.
fn members(properties: &BTreeMap<&str, &Value>, nodes: &NodeNames) -> Result<String> {
    let is_made_of = |name: &str, more: &[u8]| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || more.contains(&byte))
    };
    let is_struct = properties.keys().all(|name| is_made_of(name, b"_-.+"));
    let member = |(&name, &member): (&&str, &&Value)| {
        let is_plain = is_made_of(name, b"_") && !name.starts_with(|first: char| first.is_ascii_digit());
        let key = match (is_struct, is_plain) {
            (true, true) => name.to_owned(),
            (true, false) => format!("r#{name}"),
            (false, _) => data::encode(name)?.into(),
        };
        Ok(format!("{key}: {}", value(member, nodes)?))
    };
    let members = properties.iter().map(member).collect::<Result<Vec<_>>>()?.join(", ");
    Ok(if is_struct { format!("({members})") } else { format!("{{{members}}}") })
}

fn value(value: &Value, nodes: &NodeNames) -> Result<String> {
    Ok(match value {
        Value::Nothing => "None".into(),
        Value::Switch(switch) => switch.to_string(),
        Value::Whole(number) => number.to_string(),
        Value::Float(number) => data::encode(number)?.into(),
        Value::Text(text) => data::encode(text)?.into(),
        Value::Object(key) => data::encode(nodes.get(key).unwrap_or(key))?.into(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(|item| self::value(item, nodes)).collect::<Result<Vec<_>>>()?.join(", "))
        }
        Value::Class(inner) => members(&inner.iter().map(|(name, value)| (name.as_str(), value)).collect(), nodes)?,
    })
}
