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
pub(crate) use rules::{AllRules, Ties};
pub use rules::{SharedRules, TravelRules};
pub use state::{AgentState, FaceHeading};

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

/// Its systems can only run one after another, so handing each to a thread would just cost time.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Travel;

pub(crate) fn plugin(app: &mut App) {
    let mut travel = Schedule::new(Travel);
    travel.set_executor(SingleThreadedExecutor::new()).add_systems(
        (
            placing::switch_agents.run_if(settings::has_any_changed),
            crowd::call_roll,
            placing::place_agents,
            settings::apply_to_walkers,
            settings::apply_to_members.run_if(settings::has_any_changed),
            obey::carry_out_orders,
            advance::advance_walkers,
            advance::advance_crowds,
            state::move_entities,
            event::trigger_events,
        )
            .chain(),
    );
    app.add_schedule(travel)
        .init_resource::<SearchBudget>()
        .init_resource::<order::PendingOrders>()
        .init_resource::<event::PendingEvents>()
        .add_observer(crowd::add_crowd)
        .add_observer(placing::clear_map)
        .add_observer(placing::leave_map)
        .add_observer(placing::stop_being_agent);
}

/// Lets a frame go by for all agents.
pub(crate) fn travel(world: &mut World) {
    world.run_schedule(Travel);
}
