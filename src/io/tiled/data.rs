//! Writes custom properties as the RON of a game's data.

use super::properties::sorted;
use crate::build::data;
use crate::error::{Error, Result, quote};
use crate::hash::HashMap;
use smol_str::SmolStr;
use std::collections::BTreeMap;
use tiled::PropertyValue as Value;

/// The name of the node that each object became, by the object's id.
pub(super) type NodeNames = HashMap<u32, SmolStr>;

/// The data that these properties make. One called `data`, if it is alone, is the whole of it.
pub(super) fn of(properties: &BTreeMap<&str, &Value>, nodes: &NodeNames) -> Result<Option<SmolStr>> {
    let text = match (properties.len(), properties.get("data")) {
        (0, _) => return Ok(None),
        (1, Some(whole)) => value(whole, nodes)?,
        _ => members(properties, nodes)?,
    };
    data::parse(&text).map(Some)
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
        Value::BoolValue(switch) => switch.to_string(),
        Value::IntValue(number) => number.to_string(),
        Value::StringValue(text) => data::encode(text)?.into(),
        // A float, as it was written.
        Value::FileValue(text) => {
            let number =
                text.trim().parse::<f64>().map_err(|_| Error::Invalid(format!("{} is no float", quote(text))))?;
            data::encode(&number)?.into()
        }
        Value::ObjectValue(0) => "None".into(),
        Value::ObjectValue(id) => {
            data::encode(&nodes.get(id).cloned().unwrap_or_else(|| id.to_string().into()))?.into()
        }
        Value::ListValue(items) => {
            format!("[{}]", items.iter().map(|item| self::value(item, nodes)).collect::<Result<Vec<_>>>()?.join(", "))
        }
        Value::ClassValue { properties, .. } => members(&sorted(properties), nodes)?,
        // The crate is given neither as such.
        Value::FloatValue(_) | Value::ColorValue(_) => "()".into(),
    })
}
