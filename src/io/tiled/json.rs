//! Parses Tiled's JSON into the elements that its XML would give.

use super::element::{Element, check_depth};
use crate::error::Result;
use crate::io::import::{Document, Json, Members};
use smol_str::SmolStr;
use std::fmt::Write;

/// `expected` is the tag of a root that does not say what it is.
pub(super) fn parse(document: &Document, expected: &'static str) -> Result<Element> {
    let root = document.json()?;
    let stated = root.string("type")?;
    let tag = ["map", "tileset", "template"].into_iter().find(|&tag| stated == tag);
    element(tag.unwrap_or(expected), &root, 0)
}

fn element(tag: &'static str, members: &Members, depth: usize) -> Result<Element> {
    let mut element = Element::new(members.place(), tag);
    check_depth(depth).map_err(|cause| element.place.blame(cause))?;
    for (key, value) in members.iter() {
        add_member(&mut element, key, value, depth + 1)?;
    }
    Ok(element)
}

fn add_member(owner: &mut Element, key: &SmolStr, value: Json, depth: usize) -> Result<()> {
    let children = &mut owner.children;
    let lists = [
        ("tilesets", "tileset"),
        ("objects", "object"),
        ("tiles", "tile"),
        ("chunks", "chunk"),
        ("wangsets", "wangset"),
        ("colors", "wangcolor"),
        ("cornercolors", "wangcornercolor"),
        ("edgecolors", "wangedgecolor"),
        ("wangtiles", "wangtile"),
        ("terrains", "terrain"),
    ];
    let named = |tags: &[&'static str]| tags.iter().copied().find(|tag| key == tag);
    if let Some((_, tag)) = lists.into_iter().find(|(list, _)| key == list && value.is_array()) {
        for item in value.items()? {
            children.push(element(tag, &item.members()?, depth)?);
        }
    } else if let Some(tag) =
        named(&["tileset", "object", "objectgroup", "tileoffset", "grid", "text"]).filter(|_| value.is_object())
    {
        children.push(element(tag, &value.members()?, depth)?);
    } else if let Some(tag) = named(&["point", "ellipse", "capsule"]) {
        children.extend(value.parse::<bool>("true or false")?.then(|| Element::new(value.place(), tag)));
    } else if let Some(tag) = named(&["polygon", "polyline"]) {
        children
            .push(Element { attributes: vec![("points".into(), points(value)?)], ..Element::new(value.place(), tag) });
    } else {
        match key.as_str() {
            "layers" => value.items()?.try_for_each(|item| layer(item, depth).map(|found| children.extend(found)))?,
            "properties" => children.extend(properties(value, depth)?),
            "data" => owner.text = if value.is_array() { value.contents()?.into() } else { value.string()?.into() },
            "wangid" | "terrain" if value.is_array() => owner.attributes.push((key.clone(), value.contents()?.into())),
            "tiles" | "tileproperties" => children.extend(old_tiles(value, key == "tiles", depth)?),
            _ => owner.attributes.extend(scalar(value)?.map(|text| (key.clone(), text))),
        }
    }
    Ok(())
}

/// A value as XML would have it in an attribute.
fn scalar(value: Json) -> Result<Option<SmolStr>> {
    if value.is_string() {
        return value.string().map(Some);
    }
    Ok((!value.is_array() && !value.is_object()).then(|| value.raw.into()))
}

fn points(list: Json) -> Result<SmolStr> {
    let mut text = String::new();
    for point in list.items()? {
        let point = point.members()?;
        let _ = write!(text, "{},{} ", point.require("x")?.float()?, point.require("y")?.float()?);
    }
    Ok(text.into())
}

fn layer(value: Json, depth: usize) -> Result<Option<Element>> {
    let members = value.members()?;
    let tag = match members.require("type")?.string()?.as_str() {
        "tilelayer" => "layer",
        "objectgroup" => "objectgroup",
        "group" => "group",
        "imagelayer" => return Ok(None),
        _ => return Err(value.place().refuse("a layer's type must be tilelayer, objectgroup, group or imagelayer")),
    };
    element(tag, &members, depth).map(Some)
}

/// Before Tiled 1.2, a tileset had its tiles and their properties in two objects, by id.
fn old_tiles(by_id: Json, is_tiles: bool, depth: usize) -> Result<Vec<Element>> {
    let tile = |(id, value): (&SmolStr, Json)| {
        let mut tile = if is_tiles {
            element("tile", &value.members()?, depth)?
        } else {
            Element { children: properties(value, depth)?, ..Element::new(value.place(), "tile") }
        };
        tile.attributes.push(("id".into(), id.clone()));
        Ok(tile)
    };
    by_id.members()?.iter().map(tile).collect()
}

/// A list of properties with their types. The members of a class, and old files, have only an object of values.
fn properties(value: Json, depth: usize) -> Result<Vec<Element>> {
    if value.is_array() {
        return value.items()?.map(|item| typed("property", item, depth)).collect();
    }
    let member = |(name, value): (&SmolStr, Json)| {
        let mut property = Element::new(value.place(), "property");
        property.attributes.push(("name".into(), name.clone()));
        with_value(property, value, depth)
    };
    value.members()?.iter().map(member).collect()
}

fn typed(tag: &'static str, property: Json, depth: usize) -> Result<Element> {
    let members = property.members()?;
    let mut element = Element::new(members.place(), tag);
    for key in ["name", "type"].into_iter().filter(|key| members.has(key)) {
        element.attributes.push((key.into(), members.string(key)?));
    }
    match members.get("value") {
        Some(value) => with_value(element, value, depth),
        None => Ok(element),
    }
}

/// Gives a property its value, and the type that the value looks like if it has none yet.
fn with_value(mut property: Element, value: Json, depth: usize) -> Result<Element> {
    check_depth(depth).map_err(|cause| property.place.blame(cause))?;
    let kind = match value.raw {
        _ if value.is_object() => {
            property.children = properties(value, depth + 1)?;
            "class"
        }
        _ if value.is_array() => {
            let item = |item: Json| {
                let is_typed = item.is_object() && item.members()?.has("value");
                if is_typed {
                    typed("item", item, depth + 1)
                } else {
                    with_value(Element::new(item.place(), "item"), item, depth + 1)
                }
            };
            property.children = value.items()?.map(item).collect::<Result<_>>()?;
            "list"
        }
        "true" | "false" => "bool",
        raw if raw.parse::<i64>().is_ok() => "int",
        raw if raw.parse::<f64>().is_ok() => "float",
        _ => "string",
    };
    property.attributes.push(("type".into(), kind.into()));
    property.attributes.extend(scalar(value)?.map(|text| ("value".into(), text)));
    Ok(property)
}
