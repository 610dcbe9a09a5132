//! Passes changes to an agent's fields and rules on to its walker or member.

use super::components::{Agent, AgentMember, AgentWalker};
use super::crowd::MapCrowd;
use super::rules::{AllRules, SharedRules, Ties, TravelRules};
use crate::map::LiveMap;
use bevy::prelude::*;

/// A run condition, which spares looking up every member's rules in every frame.
pub(super) fn has_any_changed(
    changed: Query<(), Or<(Changed<Agent>, Changed<AgentMember>, Changed<TravelRules>, Changed<SharedRules>)>>,
    mut lost_rules: RemovedComponents<TravelRules>,
    mut lost_shares: RemovedComponents<SharedRules>,
) -> bool {
    lost_rules.read().chain(lost_shares.read()).count() > 0 || !changed.is_empty()
}

pub(super) fn apply_to_walkers(
    mut agents: Query<(Entity, &Agent, &mut AgentWalker), Or<(Changed<Agent>, Added<AgentWalker>)>>,
) {
    for (entity, agent, mut walker) in &mut agents {
        walker.set_smoothing(agent.smoothing);
        walker.set_pace(agent.pace.clone());
        if let Err(error) = walker.set_speed(agent.speed) {
            warn!("agent {entity} keeps its speed: {error}");
        }
    }
}

pub(super) fn apply_to_members(
    mut agents: Query<(Ties, Ref<Agent>, &mut AgentMember)>,
    mut maps: Query<(&LiveMap, &mut MapCrowd)>,
    rules: AllRules,
) {
    for (ties, agent, mut member) in &mut agents {
        let version = ties.version(&rules);
        if !agent.is_changed() && !member.is_added() && member.copied == version {
            continue;
        }
        let Ok((map, mut crowd)) = maps.get_mut(ties.map()) else { continue };
        let mut result = crowd.set_pace(member.id, agent.pace.clone());
        result = result.and(crowd.set_speed(member.id, if agent.paused { 0.0 } else { agent.speed }));
        // A new member has its rules already, and a restored one has paid tolls from them.
        if member.copied != version && !member.is_added() {
            result = result.and(crowd.set_rules(map, member.id, ties.rules(&rules)));
        }
        member.copied = version;
        if let Err(error) = result {
            warn!("agent {} keeps its speed or its rules: {error}", ties.entity);
        }
    }
}
