//! Entities, and the lines that their references and points draw.

use super::fields::{self, FieldInstance};
use crate::error::Result;
use crate::geometry::{Xy, plus};
use crate::hash::HashMap;
use crate::io::import::{
    Affine, Content, Contour, Form, Heading, Item, Json, Layer, Members, Place, Properties, Scene, Value, words,
};
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The fields of an entity that are those of its links, in lower case and without underscores.
const LINK_FIELDS: [&str; 6] = ["distance", "oneway", "jump", "curve", "fromdir", "todir"];

/// A line that a field draws from its entity.
pub(super) struct Lead {
    place: Place,
    level: usize,
    floor: i32,
    field: SmolStr,
    content: Content,
    /// The entity's key and centre.
    from: (SmolStr, Xy),
    to: EntityTarget,
    is_jump: bool,
    properties: Rc<Properties>,
}

enum EntityTarget {
    Entity(SmolStr),
    Points(Vec<Xy>),
}

/// What the entities of one layer share.
pub(super) struct EntityLayer {
    pub level: usize,
    pub floor: i32,
    /// Where its pixel (0, 0) is in the world.
    pub corner: Xy,
    pub side: f64,
}

impl EntityLayer {
    pub fn item(&self, entity: &Members, leads: &mut Vec<Lead>) -> Result<Item> {
        let place = entity.place();
        let size = [entity.whole("width")?, entity.whole("height")?].map(f64::from);
        let at: Xy = entity.require("px")?.parse("two numbers")?;
        let pivot: Xy = entity.get("__pivot").map_or(Ok([0.0; 2]), |pivot| pivot.parse("two numbers"))?;
        let corner = [0, 1].map(|i| self.corner[i] + at[i] - pivot[i] * size[i]);
        let form = Form::body(Contour::Box, size).moved(Affine::shift(corner)).map_err(|cause| place.blame(cause))?;
        let key = entity.string("iid")?;
        let mut item = Item {
            class: entity.require("__identifier")?.string()?,
            tags: entity.items("__tags")?.into_iter().map(Json::string).collect::<Result<_>>()?,
            number: key.split('-').next().unwrap_or_default().into(),
            key,
            ..Item::new(place, form)
        };
        let mut fields = fields::fields(entity)?;
        self.lead(&item, &mut fields, leads);
        let name = fields.iter().find(|field| field.name.eq_ignore_ascii_case("name"));
        item.name = match name.map(|field| &field.value) {
            Some(Value::Text(name)) if !name.trim().is_empty() => name.trim().into(),
            _ => item.class.clone(),
        };
        item.properties = fields::properties(fields);
        Ok(item)
    }

    /// Finds the lines that an entity's fields draw, and takes out the fields that belong to those that are links.
    fn lead(&self, item: &Item, fields: &mut Vec<FieldInstance>, leads: &mut Vec<Lead>) {
        let draws = |field: &FieldInstance| matches!(&field.kind[..], "EntityRef" | "Point");
        let is_link_field = |name: &str| LINK_FIELDS.contains(&&name.replace('_', "").to_lowercase()[..]);
        let is_jump = |field: &FieldInstance| {
            words::says_jump(&field.name) && field.kind == "EntityRef" || words::says_jump(&item.class)
        };
        let is_way = |field: &FieldInstance| draws(field) && (is_jump(field) || words::says_way(&field.name));
        // `road_needs` is the field `needs` of the links that `road` draws.
        let mut ways: BTreeMap<SmolStr, Properties> =
            fields.iter().filter(|field| is_way(field)).map(|field| (field.name.clone(), Properties::new())).collect();
        let mut shared = Properties::new();
        fields.retain(|field| {
            let mut splits = field.name.match_indices('_').take(16).map(|(at, _)| field.name.split_at(at));
            if let Some((way, rest)) = splits.find(|(way, _)| ways.contains_key(*way)).filter(|_| !draws(field)) {
                ways.entry(way.into()).or_default().insert(rest[1..].into(), field.value.clone());
            } else if !ways.is_empty() && is_link_field(&field.name) {
                let is_plain =
                    matches!(field.value, Value::Switch(_) | Value::Whole(_) | Value::Float(_) | Value::Text(_));
                let name = field.name.replace('_', "").to_lowercase();
                shared.extend(is_plain.then(|| (name.into(), field.value.clone())));
            } else {
                return true;
            }
            false
        });
        for field in fields.iter().filter(|field| draws(field)) {
            let own = ways.remove(&field.name);
            let content = match (&own, &field.kind[..]) {
                (Some(_), _) => Content::Links,
                (None, "EntityRef") => Content::References,
                (None, _) => Content::Spare,
            };
            let mut properties = own.as_ref().map_or_else(Properties::new, |_| shared.clone());
            let own = own.into_iter().flatten();
            // Where both set a field, the one that names this link wins.
            properties.extend(own.map(|(name, value)| {
                (if is_link_field(&name) { name.replace('_', "").to_lowercase().into() } else { name }, value)
            }));
            let properties = Rc::new(properties);
            leads.extend(self.targets(&field.value).into_iter().map(|to| Lead {
                place: item.place.clone(),
                level: self.level,
                floor: self.floor,
                field: field.name.clone(),
                content,
                from: (item.key.clone(), item.form.centre()),
                to,
                is_jump: is_jump(field),
                properties: Rc::clone(&properties),
            }));
        }
    }

    /// Each reference is a line of its own. Points make one line.
    fn targets(&self, value: &Value) -> Vec<EntityTarget> {
        let values = if let Value::List(items) = value { items } else { std::slice::from_ref(value) };
        let mut targets = Vec::new();
        let mut points = Vec::new();
        for value in values {
            match value {
                Value::Object(key) => targets.push(EntityTarget::Entity(key.clone())),
                Value::Class(cell) => {
                    if let [Some(&Value::Whole(column)), Some(&Value::Whole(row))] = [cell.get("cx"), cell.get("cy")] {
                        points.push(plus(self.corner, [column, row].map(|count| (count as f64 + 0.5) * self.side)));
                    }
                }
                _ => {}
            }
        }
        targets.extend((!points.is_empty()).then_some(EntityTarget::Points(points)));
        targets
    }
}

/// Adds the lines to the scene, on a layer for each name of a field. It says how many lead to no entity that was read.
pub(super) fn draw(scene: &mut Scene, leads: Vec<Lead>) -> Result<usize> {
    let entities: HashMap<SmolStr, (Xy, i32)> =
        scene.items().map(|item| (item.key.clone(), (item.form.centre(), scene.floors(item)[0]))).collect();
    let mut layers: BTreeMap<(usize, SmolStr, Content), Layer> = BTreeMap::new();
    let mut two_way = HashMap::default();
    let mut broken = 0;
    for Lead { place, level, floor, field, content, from: (from, start), to, is_jump, properties } in leads {
        // A teleport leads one way, unless its fields say otherwise. Its twin leads back.
        let defaults = ["jump", "oneway"].into_iter().filter(|name| is_jump && !properties.contains_key(*name));
        let defaults: Properties = defaults.map(|name| (name.into(), Value::Switch(true))).collect();
        let is_one_way = defaults.contains_key("oneway") || properties.get("oneway") == Some(&Value::Switch(true));
        let (rest, far_floor) = match to {
            EntityTarget::Points(points) => (points, floor),
            EntityTarget::Entity(to) => {
                let Some(&(end, far_floor)) = entities.get(&to) else {
                    broken += 1;
                    continue;
                };
                // LDtk writes a symmetrical reference at both ends.
                let twin = two_way.get(&(to.clone(), from.clone(), field.clone()));
                if to == from || !is_one_way && twin == Some(&properties) {
                    continue;
                }
                two_way.insert((from, to, field.clone()), Rc::clone(&properties));
                (vec![end], far_floor)
            }
        };
        let form = Form::line([vec![start], rest].concat(), false).moved(Affine::shift([0.0; 2]));
        let item = Item::new(place.clone(), form.map_err(|cause| place.blame(cause))?);
        let layer = layers.entry((level, field.clone(), content)).or_insert_with(|| {
            let heading = Rc::new(Heading { name: field, ..Heading::default() });
            Layer { floor, ..Layer::new(place, level, vec![heading], content) }
        });
        layer.items.push(Item { template: Some(properties), properties: defaults, far_floor: Some(far_floor), ..item });
    }
    for layer in layers.into_values() {
        scene.add(layer);
    }
    Ok(broken)
}
