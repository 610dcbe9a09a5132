//! What happens to agents, as Bevy's events.

use bevy::prelude::*;

/// Triggered on an agent for each of the library's [events](downhill::Event), once all agents have moved.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn pay_tolls(event: On<AgentEvent>, mut commands: Commands) {
///     if let WalkerEvent::Toll { .. } = event.kind {
///         commands.entity(event.entity).queue(Order::Pay);
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentEvent {
    /// The agent.
    pub entity: Entity,
    /// What happened to it.
    pub kind: downhill::Event,
}

/// This frame's events. They wait for the transforms and states that an observer would read.
#[derive(Resource, Default)]
pub(super) struct PendingEvents(pub Vec<AgentEvent>);

pub(super) fn trigger_events(mut events: ResMut<PendingEvents>, mut commands: Commands) {
    for event in events.0.drain(..) {
        commands.trigger(event);
    }
}
