//! Entities that walk over a map, alone or in its crowd.

mod advance;
mod components;
mod crowd;
mod event;
mod obey;
mod order;
mod placing;
mod rules;
mod settings;
mod state;

pub use components::{Agent, AgentMember, AgentWalker, MapAgents, OnMap};
pub use crowd::MapCrowd;
pub use event::AgentEvent;
pub use order::{Order, OrderFailed, SearchBudget};
#[cfg(feature = "gizmos")]
pub(crate) use rules::Ties;
pub use rules::{SharedRules, TravelRules};
pub use state::{AgentState, FaceHeading};

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<SearchBudget>()
        .init_resource::<order::PendingOrders>()
        .init_resource::<event::PendingEvents>()
        .add_observer(crowd::add_crowd)
        .add_observer(placing::clear_map)
        .add_observer(placing::leave_map)
        .add_observer(placing::stop_being_agent);
}

/// One frame of travel, in order.
pub(crate) fn travel() -> ScheduleConfigs<ScheduleSystem> {
    (
        placing::switch_agents,
        crowd::call_roll,
        placing::place_agents,
        settings::apply_to_walkers,
        settings::apply_to_members,
        obey::carry_out_orders,
        advance::advance_walkers,
        advance::advance_crowds,
        state::move_entities,
        event::trigger_events,
    )
        .chain()
}
