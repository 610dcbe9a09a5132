//! A map's crowd, and which entity each member is.

use super::components::{AgentMember, MapAgents};
use crate::map::LiveMap;
use bevy::prelude::*;
use downhill::{Crowd, Member, MemberId};

/// The [`Crowd`] of those agents on a map that are `in_crowd`. Each [`LiveMap`] is given one.
///
/// To restore a save, insert one together with an [`AgentMember`] on each agent. A member with no entity is removed.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn never_deadlock(loaded: On<MapLoaded>, mut crowds: Query<&mut MapCrowd>) -> Result {
///     crowds.get_mut(loaded.entity)?.set_squeezing(true);
///     Ok(())
/// }
/// ```
#[derive(Component, Debug, Deref, DerefMut)]
pub struct MapCrowd {
    #[deref]
    crowd: Crowd,
    /// By [`MemberId::index`].
    entities: Vec<Option<(MemberId, Entity)>>,
}

impl From<Crowd> for MapCrowd {
    fn from(crowd: Crowd) -> Self {
        Self { crowd, entities: Vec::new() }
    }
}

impl MapCrowd {
    /// The agent that a member is, such as one from [`Crowd::member_on`].
    #[must_use]
    pub fn entity(&self, member: MemberId) -> Option<Entity> {
        let (id, entity) = (*self.entities.get(member.index())?)?;
        (id == member).then_some(entity)
    }

    pub(super) fn set_entity(&mut self, member: MemberId, entity: Entity) {
        if self.entities.len() <= member.index() {
            self.entities.resize(member.index() + 1, None);
        }
        self.entities[member.index()] = Some((member, entity));
    }
}

pub(super) fn add_crowd(new: On<Insert<LiveMap>>, maps: Query<&LiveMap>, mut commands: Commands) {
    if let Ok(map) = maps.get(new.entity) {
        commands.entity(new.entity).try_insert_if_new(MapCrowd::from(Crowd::new(map)));
    }
}

/// Notes each member's entity, and removes the members whose entity is gone or has left.
pub(super) fn call_roll(
    mut maps: Query<(&LiveMap, &mut MapCrowd, Option<&MapAgents>)>,
    members: Query<&AgentMember>,
    changed: Query<(), Changed<AgentMember>>,
    mut removed: RemovedComponents<AgentMember>,
) {
    let has_anyone_changed = removed.read().count() > 0 || !changed.is_empty();
    for (map, mut crowd, agents) in &mut maps {
        if !has_anyone_changed && !crowd.entities.is_empty() {
            continue;
        }
        crowd.entities.clear();
        for entity in agents.into_iter().flat_map(MapAgents::iter) {
            if let Ok(member) = members.get(entity) {
                crowd.set_entity(member.id, entity);
            }
        }
        let absent: Vec<MemberId> = crowd.members().map(Member::id).filter(|&id| crowd.entity(id).is_none()).collect();
        for id in absent {
            if let Err(error) = crowd.remove(map, id) {
                warn_once!("a member cannot leave its crowd: {error}");
            }
        }
    }
}
