//! What makes an entity an agent, and the walker or member that it is on its map.

use crate::map::Place;
use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use downhill::{MemberId, Pace, TripSearch, Walker};

/// An entity that walks over the map that it is [`OnMap`], and whose `Transform` follows. Change its fields at any time.
///
/// Once the map has loaded it is put on its start, and gains an [`AgentState`](crate::AgentState) and an [`AgentWalker`]
/// or [`AgentMember`].
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn spawn_dwarf(commands: &mut Commands, mine: Entity) {
///     let dwarf = Agent { in_crowd: true, pace: Pace::by_multiplier(), ..Agent::new(4.0).at("entrance") };
///     commands.spawn((dwarf, OnMap(mine)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Debug)]
#[require(Transform)]
pub struct Agent {
    /// Where it is put when it comes to a map. To move it later, use [`Order::Place`](crate::Order::Place).
    pub start: Place,
    /// How many of the map's units of distance it covers in a second. On a board the unit is a cell.
    pub speed: f32,
    /// How terrain changes its speed.
    #[reflect(ignore)]
    pub pace: Pace,
    /// How far above the ground its `Transform` is held, in its parent's units. In 2D this is its layer.
    pub lift: f32,
    /// Whether it walks later trips across a board in straight lines. In a crowd it never does.
    pub smoothing: bool,
    /// Whether it gives way to the others in its map's crowd. Otherwise it walks through everyone.
    pub in_crowd: bool,
    /// Whether time stands still for it. In a crowd it first ends its step.
    pub paused: bool,
}

impl Agent {
    /// An agent on the map's `start`.
    #[must_use]
    pub fn new(speed: f32) -> Self {
        Self {
            start: Place::Start,
            speed,
            pace: Pace::steady(),
            lift: 0.0,
            smoothing: false,
            in_crowd: false,
            paused: false,
        }
    }

    /// The same with another start.
    #[must_use]
    pub fn at(self, start: impl Into<Place>) -> Self {
        Self { start: start.into(), ..self }
    }
}

impl Default for Agent {
    fn default() -> Self {
        Self::new(1.0)
    }
}

/// The map that an [`Agent`] is on. Inserting another puts the agent on its start there.
///
/// The agent need not be a child of the map. It keeps to the map under any parent or none.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn take_pipe(commands: &mut Commands, hero: Entity, desert: Entity) {
///     commands.entity(hero).insert((Agent::new(4.0).at("oasis"), OnMap(desert)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Debug)]
#[relationship(relationship_target = MapAgents)]
pub struct OnMap(pub Entity);

/// The entities that are [`OnMap`] of this one.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn halt_all(agents: Single<&MapAgents>, mut commands: Commands) {
///     for agent in agents.iter() {
///         commands.entity(agent).queue(Order::Stop);
///     }
/// }
/// ```
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default, Debug)]
#[relationship_target(relationship = OnMap)]
pub struct MapAgents(Vec<Entity>);

/// The [`Walker`] of an agent that is in no crowd, for all that orders do not cover: previews, exits, followers, saves.
///
/// To restore a save, spawn one beside the [`Agent`].
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn list_exits(hero: Single<(&AgentWalker, &TravelRules)>, map: Single<&LiveMap>) -> Result {
///     let (walker, rules) = *hero;
///     for exit in walker.exits(map.query(rules))? {
///         info!("{:?} leads to {}", exit.dir, map.node(exit.to)?.name());
///     }
///     Ok(())
/// }
/// ```
#[derive(Component, Clone, Debug, Deref, DerefMut)]
pub struct AgentWalker {
    #[deref]
    pub(super) walker: Walker,
    /// The search for its next trip, during which it stands still.
    pub(super) search: Option<TripSearch>,
}

impl From<Walker> for AgentWalker {
    fn from(walker: Walker) -> Self {
        Self { walker, search: None }
    }
}

/// Which member of its map's [`MapCrowd`](crate::MapCrowd) an agent is.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn count_stuck(agents: Query<&AgentMember>, crowd: Single<&MapCrowd>) -> usize {
///     agents.iter().filter(|&id| crowd.member(**id).is_ok_and(|member| member.is_stuck())).count()
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Deref)]
pub struct AgentMember {
    #[deref]
    pub(super) id: MemberId,
    /// Whose rules the member has a copy of, and when those had last changed.
    pub(super) copied: Option<(Entity, Tick)>,
}

impl From<MemberId> for AgentMember {
    fn from(id: MemberId) -> Self {
        Self { id, copied: None }
    }
}
