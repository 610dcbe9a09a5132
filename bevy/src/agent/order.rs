//! Orders, and the queue in which they wait.

use crate::map::Place;
use bevy::ecs::entity::EntityIndexMap;
use bevy::prelude::*;
use downhill::{Course, Error, LinkId, Stick};
use std::collections::VecDeque;

/// A command to an [`Agent`](crate::Agent): the call of that name on its walker or member.
///
/// Orders are carried out in turn in `PostUpdate`, and wait until the agent is on a loaded map. One that fails triggers
/// [`OrderFailed`] and changes nothing. An agent in a crowd takes only the first three.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn go_home(hero: Single<Entity, With<Agent>>, mut commands: Commands) {
///     commands.entity(*hero).queue(Order::travel_to("lodge"));
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Sets off for a node. Repeating it changes nothing, so it can be given in every frame.
    TravelTo(Place),
    /// Stands on the next node.
    Stop,
    /// Ends any trip, and is put on a node at once.
    Place(Place),
    /// Sets off along a route or a preview.
    Follow(Box<Course>),
    /// Goes round these stops for ever.
    Patrol(Vec<Place>),
    /// Says how the joypad is held, until the next such order.
    Steer(Stick),
    /// Takes an exit, such as a pipe or a stair.
    Take(LinkId),
    /// Pays the toll that it waits at, from the rules that it obeys.
    Pay,
    /// Ends its trip before the toll that it waits at.
    Decline,
}

impl Order {
    /// [`Order::TravelTo`] an id, a name, a cell or a point.
    pub fn travel_to(goal: impl Into<Place>) -> Self {
        Self::TravelTo(goal.into())
    }

    /// Whether it leaves nothing of the order just before it.
    const fn replaces(&self, earlier: &Self) -> bool {
        matches!((self, earlier), (Self::TravelTo(_), Self::TravelTo(_)) | (Self::Steer(_), Self::Steer(_)))
    }
}

impl EntityCommand for Order {
    type Out = ();

    fn apply(self, mut entity: EntityWorldMut) {
        let agent = entity.id();
        let Some(mut pending) = entity.get_resource_mut::<PendingOrders>() else {
            return warn_once!("an order does nothing without the `DownhillPlugin`");
        };
        let orders = pending.0.entry(agent).or_default();
        orders.pop_back_if(|earlier| self.replaces(earlier));
        orders.push_back(self);
    }
}

/// The orders that are yet to be carried out, with the agent that has waited longest first.
#[derive(Resource, Default)]
pub(super) struct PendingOrders(pub EntityIndexMap<VecDeque<Order>>);

/// Triggered on an agent whose [`Order`] failed, or that could not be put on its start.
///
/// Any error but `Unreachable` and `Taken`, which are part of play, is also logged as a warning.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn shrug(failed: On<OrderFailed>) {
///     if failed.error == downhill::Error::Unreachable {
///         info!("there is no way there");
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Debug, PartialEq)]
pub struct OrderFailed {
    /// The agent.
    pub entity: Entity,
    /// What it was told.
    pub order: Order,
    /// Why that failed.
    pub error: Error,
}

impl OrderFailed {
    pub(super) fn report(self, commands: &mut Commands) {
        if !matches!(self.error, Error::Unreachable | Error::Taken) {
            warn!("agent {} cannot carry out {:?}: {}", self.entity, self.order, self.error);
        }
        commands.trigger(self);
    }
}

/// How much searching [`Order::TravelTo`] may cause in one frame. What is left goes on in the next.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// App::new().insert_resource(SearchBudget { expansions: 5_000, ..default() });
/// ```
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Resource, Default, Debug)]
pub struct SearchBudget {
    /// The nodes to expand, shared equally by the walkers that are searching. Each gets at least 16. The default is 20,000.
    pub expansions: usize,
    /// The routes to find for members of crowds, each in one go. At least one is. The default is 64.
    pub crowd_routes: usize,
}

impl Default for SearchBudget {
    fn default() -> Self {
        Self { expansions: 20_000, crowd_routes: 64 }
    }
}
