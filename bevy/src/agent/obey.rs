//! Hands orders to walkers and crowds.

use super::components::{Agent, AgentMember, AgentWalker};
use super::crowd::MapCrowd;
use super::order::{Order, OrderFailed, PendingOrders, SearchBudget};
use super::rules::{Ties, TravelRules, or_none};
use crate::map::LiveMap;
use bevy::prelude::*;
use downhill::{Error, Result, TripSearch};

pub(super) fn carry_out_orders(
    mut commands: Commands,
    mut pending: ResMut<PendingOrders>,
    budget: Res<SearchBudget>,
    agents: Query<Has<Agent>>,
    mut placed: Query<(Ties, &Agent, AnyOf<(&mut AgentWalker, &mut AgentMember)>)>,
    mut maps: Query<(&LiveMap, &mut MapCrowd)>,
    mut rules: Query<&mut TravelRules>,
) {
    let mut routes_left = budget.crowd_routes.max(1);
    pending.0.retain(|&entity, orders| {
        let Ok((ties, agent, (mut walker, mut member))) = placed.get_mut(entity) else {
            if agents.get(entity) == Ok(false) {
                warn!("{entity} was given an order, but is no `Agent`");
            }
            return agents.get(entity) == Ok(true);
        };
        let Ok((map, mut crowd)) = maps.get_mut(ties.map()) else { return true };
        while let Some(order) = orders.pop_front() {
            let result = if let Some(walker) = &mut walker {
                obey_as_walker(&order, walker, map, rules.get_mut(ties.holder()).ok())
            } else if routes_left == 0 && matches!(order, Order::TravelTo(_)) {
                orders.push_front(order);
                return true;
            } else if let Some(member) = &mut member {
                let result = obey_as_member(&order, agent, member, map, &mut crowd, &mut routes_left);
                crowd.set_entity(member.id, entity);
                result
            } else {
                Ok(())
            };
            if let Err(error) = result {
                OrderFailed { entity, order, error }.report(&mut commands);
            }
        }
        false
    });
}

fn obey_as_walker(
    order: &Order,
    agent: &mut AgentWalker,
    map: &LiveMap,
    rules: Option<Mut<TravelRules>>,
) -> Result<()> {
    let AgentWalker { walker, search } = agent;
    let query = map.query(or_none(rules.as_deref()));
    match order {
        Order::TravelTo(goal) => {
            let goal = goal.find(map)?;
            if search.as_ref().is_none_or(|search| search.goal() != goal) {
                *search = Some(TripSearch::new(goal));
            }
            return Ok(());
        }
        Order::Stop => walker.stop(),
        Order::Place(place) => walker.place(map, place.find(map)?)?,
        Order::Follow(course) => walker.follow(query, (**course).clone())?,
        Order::Patrol(stops) => {
            walker.patrol(query, stops.iter().map(|stop| stop.find(map)).collect::<Result<Vec<_>>>()?)?;
        }
        Order::Take(link) => walker.take(query, *link)?,
        Order::Steer(stick) => {
            if !walker.steer(query, *stick)? {
                return Ok(());
            }
        }
        Order::Pay => return rules.map_or(Ok(()), |mut rules| walker.pay(map, &mut rules).map(drop)),
        Order::Decline => {
            walker.decline();
            return Ok(());
        }
    }
    // The walker has another plan now.
    *search = None;
    Ok(())
}

fn obey_as_member(
    order: &Order,
    agent: &Agent,
    AgentMember { id, .. }: &mut AgentMember,
    map: &LiveMap,
    crowd: &mut MapCrowd,
    routes_left: &mut usize,
) -> Result<()> {
    let member = crowd.member(*id)?;
    match order {
        Order::TravelTo(goal) => {
            let goal = goal.find(map)?;
            *routes_left -= usize::from(member.goal() != Some(goal));
            crowd.travel_to(map, *id, goal)
        }
        Order::Stop => crowd.stop(map, *id),
        Order::Place(place) => {
            let node = place.find(map)?;
            if member.node() == node && member.link().is_none() {
                return crowd.stop(map, *id);
            }
            // A new member takes the old one's place, and only if there is room for it.
            let (speed, rules) = (member.speed(), member.rules().clone());
            let new = crowd.add(map, node, speed, &rules)?;
            crowd.set_pace(new, agent.pace.clone())?;
            crowd.remove(map, std::mem::replace(id, new))
        }
        _ => Err(Error::Invalid("an agent in a crowd can only travel, stop or be placed".into())),
    }
}
