//! Lets a frame's time pass for walkers and crowds.

use super::components::{Agent, AgentWalker};
use super::crowd::MapCrowd;
use super::event::{AgentEvent, PendingEvents};
use super::order::{Order, OrderFailed, SearchBudget};
use super::rules::{AllRules, Ties, TravelRules};
use crate::map::LiveMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::utils::Parallel;
use downhill::Event;

/// The least that a walker's search gets of the budget, however many share it.
const LEAST_SLICE: usize = 16;

/// What the threads have to tell.
#[derive(SystemParam)]
pub(super) struct Outbox<'w, 's> {
    commands: Commands<'w, 's>,
    pending: ResMut<'w, PendingEvents>,
    events: Local<'s, Parallel<Vec<AgentEvent>>>,
    failures: Local<'s, Parallel<Vec<OrderFailed>>>,
}

impl Outbox<'_, '_> {
    /// Passes it all on, in an order that does not depend on the threads.
    fn send(&mut self) {
        self.events.drain_into(&mut self.pending.0);
        self.pending.0.sort_by_key(|event| event.entity);
        let mut failures: Vec<_> = self.failures.drain().collect();
        failures.sort_by_key(|failure| failure.entity);
        for failure in failures {
            failure.report(&mut self.commands);
        }
    }
}

pub(super) fn advance_walkers(
    mut agents: Query<(Ties, &Agent, &mut AgentWalker)>,
    maps: Query<&LiveMap>,
    rules: AllRules,
    budget: Res<SearchBudget>,
    time: Res<Time>,
    mut outbox: Outbox,
) {
    let searches = agents.iter().filter(|(.., walker)| walker.search.is_some()).count();
    let slice = (budget.expansions / searches.max(1)).max(LEAST_SLICE);
    let (events, failures) = (&*outbox.events, &*outbox.failures);
    agents.par_iter_mut().for_each(|(ties, agent, walker)| {
        let Ok(map) = maps.get(ties.map()) else { return };
        let (entity, query) = (ties.entity, map.query(ties.rules(&rules)));
        let AgentWalker { walker, search } = walker.into_inner();
        if let Some(trip) = search {
            match trip.advance(walker, query, slice) {
                Ok(false) => return,
                Ok(true) => {}
                Err(error) => {
                    let order = Order::travel_to(trip.goal());
                    failures.borrow_local_mut().push(OrderFailed { entity, order, error });
                }
            }
            *search = None;
        }
        if agent.paused {
            return;
        }
        match walker.advance(query, time.delta_secs_f64()) {
            Ok(told) => told.for_each(|kind| events.borrow_local_mut().push(AgentEvent { entity, kind })),
            Err(error) => warn_once!("agent {entity} cannot walk: {error}"),
        }
    });
    outbox.send();
}

pub(super) fn advance_crowds(
    mut maps: Query<(Entity, &LiveMap, &mut MapCrowd)>,
    mut own_rules: Query<&mut TravelRules, With<Agent>>,
    time: Res<Time>,
    mut pending: ResMut<PendingEvents>,
) {
    for (map_entity, map, mut crowd) in &mut maps {
        let told = crowd.advance(map, time.delta_secs_f64());
        let told = told.inspect_err(|error| warn_once!("the crowd on {map_entity} cannot walk: {error}"));
        for (id, kind) in told.unwrap_or_default() {
            let Some(entity) = crowd.entity(id) else { continue };
            pending.0.push(AgentEvent { entity, kind });
            // A member pays a toll from its copy of the rules as it begins a step.
            if let Event::Entered { .. } = kind
                && let Ok(mut rules) = own_rules.get_mut(entity)
                && let Ok(member) = crowd.member(id)
                && rules.0 != *member.rules()
            {
                rules.0.clone_from(member.rules());
            }
        }
    }
}
