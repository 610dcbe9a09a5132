//! Puts agents on their maps, and takes them off.

use super::components::{Agent, AgentMember, AgentWalker, MapAgents, OnMap};
use super::crowd::MapCrowd;
use super::order::{Order, OrderFailed, PendingOrders};
use super::rules::{AllRules, Ties};
use super::state::AgentState;
use crate::map::{LiveMap, Place};
use bevy::prelude::*;
use downhill::{Error, Walker};

/// Why an agent could not be put on its start, which it has been told.
#[derive(Component)]
pub(super) struct Unplaced(Error);

type Placement = (AgentWalker, AgentMember, AgentState, Unplaced);

pub(super) fn place_agents(
    mut commands: Commands,
    agents: Query<
        (Ties, Ref<Agent>, Option<&AgentState>, Option<&Unplaced>),
        (Without<AgentWalker>, Without<AgentMember>),
    >,
    mut maps: Query<(Ref<LiveMap>, &mut MapCrowd)>,
    rules: AllRules,
) {
    for (ties, agent, state, unplaced) in &agents {
        let Ok((map, mut crowd)) = maps.get_mut(ties.map()) else { continue };
        let earlier = unplaced.map(|unplaced| &unplaced.0);
        // Refusing a name means comparing it with all the others, which is too slow for every frame.
        if matches!(earlier, Some(Error::Unknown { .. })) && !agent.is_changed() && !map.is_changed() {
            continue;
        }
        let start = state.map_or_else(|| agent.start.clone(), |state| Place::Node(state.node));
        let mut entity = commands.entity(ties.entity);
        let result = start.find(&map).and_then(|node| {
            if agent.in_crowd {
                let member = crowd.add(&map, node, agent.speed, ties.rules(&rules))?;
                crowd.set_entity(member, ties.entity);
                entity.try_insert(AgentMember::from(member));
            } else {
                entity.try_insert(AgentWalker::from(Walker::new(&map, node, agent.speed)?));
            }
            Ok(())
        });
        match result {
            Ok(()) => drop(entity.try_remove::<Unplaced>()),
            Err(error) if earlier == Some(&error) => {}
            Err(error) => {
                entity.try_insert(Unplaced(error.clone()));
                OrderFailed { entity: ties.entity, order: Order::Place(start), error }.report(&mut commands);
            }
        }
    }
}

/// Has an agent placed again on its node, with its trip, if it joins or leaves the crowd or its size changes there.
pub(super) fn switch_agents(
    mut commands: Commands,
    agents: Query<(Ties, &Agent, &AgentState, AnyOf<(&AgentWalker, &AgentMember)>)>,
    crowds: Query<&MapCrowd>,
    rules: AllRules,
    mut pending: ResMut<PendingOrders>,
) {
    for (ties, agent, state, (_, member)) in &agents {
        let has_its_size = |member: &AgentMember| {
            let size = || Some(crowds.get(ties.map()).ok()?.member(member.id).ok()?.rules().size());
            member.copied == ties.version(&rules) || size() == Some(ties.rules(&rules).size())
        };
        if member.is_some() == agent.in_crowd && member.is_none_or(has_its_size) {
            continue;
        }
        commands.entity(ties.entity).try_remove::<(AgentWalker, AgentMember)>();
        if let Some(goal) = state.goal {
            pending.0.entry(ties.entity).or_default().push_front(Order::travel_to(goal));
        }
    }
}

pub(super) fn leave_map(left: On<Discard<OnMap>>, mut commands: Commands) {
    commands.entity(left.entity).try_remove::<Placement>();
}

pub(super) fn stop_being_agent(removed: On<Remove<Agent>>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<Placement>();
}

/// Walkers and crowds belong to one map, and go with it.
pub(super) fn clear_map(discarded: On<Discard<LiveMap>>, agents: Query<&MapAgents>, mut commands: Commands) {
    commands.entity(discarded.entity).try_remove::<MapCrowd>();
    for agent in agents.get(discarded.entity).into_iter().flat_map(MapAgents::iter) {
        commands.entity(agent).try_remove::<Placement>();
    }
}
