//! Whose rules an agent obeys.

use super::components::OnMap;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use downhill::Rules;

/// Flags, counts and terrain costs. An agent obeys its own, or else its [`SharedRules`], or else those on its map.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn find_key(mut rules: Single<&mut TravelRules, With<Agent>>) {
///     rules.set_flag("key");
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(opaque, Component, Clone, Default, Debug)]
pub struct TravelRules(pub Rules);

/// The entity whose [`TravelRules`] this agent obeys, such as its faction.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn spawn_fleet(commands: &mut Commands, map: Entity) -> Result {
///     let mut boat = TravelRules::default();
///     boat.set_multiplier("sea", 1)?;
///     let fleet = commands.spawn(boat).id();
///     commands.spawn((Agent::new(2.0).at("harbour"), OnMap(map), SharedRules(fleet)));
///     Ok(())
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Debug)]
pub struct SharedRules(#[entities] pub Entity);

pub(crate) type AllRules<'w, 's> = Query<'w, 's, Ref<'static, TravelRules>>;

/// The entities that an agent is tied to.
#[derive(QueryData)]
pub(crate) struct Ties {
    pub entity: Entity,
    on_map: &'static OnMap,
    has_rules: Has<TravelRules>,
    shared: Option<&'static SharedRules>,
}

impl TiesItem<'_, '_> {
    pub fn map(&self) -> Entity {
        self.on_map.0
    }

    /// The entity whose rules it obeys, if that has any.
    pub fn holder(&self) -> Entity {
        if self.has_rules { self.entity } else { self.shared.map_or(self.map(), |shared| shared.0) }
    }

    pub fn rules<'a>(&self, all: &'a AllRules) -> &'a Rules {
        or_none(all.get(self.holder()).ok().map(Ref::into_inner))
    }

    /// Whose rules it obeys, and when those last changed.
    pub fn version(&self, all: &AllRules) -> Option<(Entity, Tick)> {
        all.get(self.holder()).ok().map(|rules| (self.holder(), rules.last_changed()))
    }
}

pub(super) fn or_none(rules: Option<&TravelRules>) -> &Rules {
    static NO_RULES: Rules = Rules::new();
    rules.map_or(&NO_RULES, |rules| &rules.0)
}
