//! Brings each agent's state and transform up to date with its walker or member.

use super::components::{Agent, AgentMember, AgentWalker, OnMap};
use super::crowd::MapCrowd;
use crate::map::LiveMap;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::math::Affine3A;
use bevy::prelude::*;
use downhill::{Dir, Member, NodeId, TripSearch};

/// Where an agent is and what it is doing, in a crowd or not. It has one from the frame in which it is put on its map.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn face_left_or_right(mut sprites: Query<(&mut Sprite, &AgentState), Changed<AgentState>>) {
///     for (mut sprite, state) in &mut sprites {
///         sprite.flip_x = state.facing == Dir::Left;
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Debug, from_reflect = false)]
#[non_exhaustive]
pub struct AgentState {
    /// The node that it stands on, or else the last that it left.
    #[reflect(ignore)]
    pub node: NodeId,
    /// The node that it is travelling to, or searching for a way to.
    #[reflect(ignore)]
    pub goal: Option<NodeId>,
    /// Where it is, in the space of the map's entity.
    pub position: Vec3,
    /// A unit vector along the way that it is going or last went, in the same space.
    pub heading: Vec3,
    /// The direction on screen that is nearest its heading, to choose a sprite by.
    #[reflect(ignore)]
    pub facing: Dir,
    /// Whether it is on a trip, even if it has to wait.
    pub is_moving: bool,
}

impl AgentState {
    fn of_walker(walker: &AgentWalker, map: &LiveMap) -> Self {
        Self {
            node: walker.node(),
            goal: walker.search.as_ref().map(TripSearch::goal).or(walker.goal()),
            position: map.to_local(walker.pos()),
            heading: map.to_local(walker.heading()),
            facing: walker.facing(map),
            is_moving: walker.is_moving() || walker.search.is_some(),
        }
    }

    fn of_member(member: &Member, map: &LiveMap, earlier: Option<&Self>) -> Self {
        let heading = map.to_local(member.heading());
        let facing = earlier.filter(|earlier| earlier.heading == heading).map(|earlier| earlier.facing);
        Self {
            node: member.node(),
            goal: member.goal(),
            position: map.to_local(member.pos()),
            heading,
            facing: facing.unwrap_or_else(|| member.facing(map)),
            is_moving: member.is_moving(),
        }
    }
}

/// Turns an agent to its heading, upright on the map. Its front is −Z on an `XZ` map, and +Y on an `XY` one.
///
/// Without this, only its translation is set.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn spawn_cart(commands: &mut Commands, map: Entity) {
///     commands.spawn((Agent::new(3.0), OnMap(map), FaceHeading));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Debug)]
pub struct FaceHeading;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Moved {
    entity: Entity,
    agent: &'static Agent,
    on_map: &'static OnMap,
    body: AnyOf<(&'static AgentWalker, &'static AgentMember)>,
    state: Option<&'static mut AgentState>,
    transform: &'static mut Transform,
    parent: Option<&'static ChildOf>,
    faces_heading: Has<FaceHeading>,
}

pub(super) fn move_entities(
    mut commands: Commands,
    mut agents: ParamSet<(TransformHelper, Query<Moved>)>,
    children: Query<&ChildOf, With<Agent>>,
    maps: Query<(&LiveMap, &MapCrowd)>,
    mut parents_from_world: Local<EntityHashMap<Affine3A>>,
) {
    parents_from_world.clear();
    let transforms = agents.p0();
    for &ChildOf(parent) in &children {
        let global = || transforms.compute_global_transform(parent).unwrap_or_default();
        parents_from_world.entry(parent).or_insert_with(|| global().affine().inverse());
    }

    for mut it in &mut agents.p1() {
        let Ok((map, crowd)) = maps.get(it.on_map.0) else { continue };
        let (walker, member) = it.body;
        let member = member.and_then(|id| crowd.member(**id).ok());
        let state = walker.map(|walker| AgentState::of_walker(walker, map));
        let Some(state) =
            state.or_else(|| member.map(|member| AgentState::of_member(member, map, it.state.as_deref())))
        else {
            continue;
        };
        match &mut it.state {
            Some(held) => drop(held.set_if_neq(state)),
            None => drop(commands.entity(it.entity).try_insert(state)),
        }

        let parent_from_local = match it.parent {
            None => map.world_from_local(),
            Some(&ChildOf(parent)) if parent == it.on_map.0 => Affine3A::IDENTITY,
            Some(ChildOf(parent)) => parents_from_world[parent] * map.world_from_local(),
        };
        let up = parent_from_local.transform_vector3(map.up()).normalize_or_zero();
        let mut transform = *it.transform;
        transform.translation = parent_from_local.transform_point3(state.position) + up * it.agent.lift;
        // On a stair that goes straight up it keeps the way that it faced.
        if it.faces_heading
            && let Ok(ahead) = Dir3::new(parent_from_local.transform_vector3(state.heading.reject_from(map.up())))
        {
            if map.is_level() { transform.look_to(ahead, up) } else { transform.look_to(-up, ahead) }
        }
        it.transform.set_if_neq(transform);
    }
}
