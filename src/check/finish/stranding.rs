//! Orders of play after which the game cannot be finished.
//!
//! A player may leave any harmless gift behind, which makes 2ⁿ plays of n stages. They are searched by branch and
//! bound. A state stands for all of them at once, by the most and the least that they hold. If the least can still
//! finish, so can all. If the most cannot, that play is stranded. Only otherwise is one gift decided, each way in turn.

use super::explore::{Explorer, Next, SettledState, Target};
use super::player::{Player, Position};
use super::replay::Play;
use super::world::Spent;
use crate::check::warning::{Concern, Warning};
use crate::check::wording::some_of;

/// The most stranding plays that one search collects.
const MOST_PLAYS: usize = 8;

/// Adds a warning for each last move that was found to put every goal out of reach.
pub(super) fn lost_goals(explorer: &Explorer, goals: &[u32], warnings: &mut Vec<Warning>) -> Result<(), Spent> {
    let world = explorer.world;
    for play in stranded_plays(explorer, &Target::new(world, goals))? {
        add_warning(&play, goals, warnings);
    }
    Ok(())
}

/// The same for a map without goals, where a play is stranded if it can no longer reach a stage that it has not been to.
pub(super) fn lost_stages(explorer: &Explorer, stages: &[u32], warnings: &mut Vec<Warning>) -> Result<(), Spent> {
    let world = explorer.world;
    let patches = &explorer.world.patches;
    let mut open: Vec<u32> = stages.iter().copied().filter(|&stage| stage != world.start).collect();
    while let Some(mut suspects) = suspects(explorer, &open)? {
        let is_suspect = world.marked(&suspects);
        open.retain(|&stage| !is_suspect[patches.of(stage)]);
        while let Some(stage) = suspects.pop() {
            for play in stranded_plays(explorer, &Target::new(world, &[stage]))? {
                let reached = explorer.reach(play.position.state.clone(), stages)?;
                let visited = play.visited();
                let is_lost = |stage: &u32| !reached[patches.of(*stage)] && !visited[patches.of(*stage)];
                let lost: Vec<u32> = stages.iter().copied().filter(is_lost).collect();
                add_warning(&play, &lost, warnings);
                suspects.retain(|stage| !is_lost(stage));
                open.retain(|stage| !is_lost(stage));
            }
        }
    }
    Ok(())
}

/// Some stages that the lower bound of a state cannot reach, if there are any. No play loses any other.
fn suspects(explorer: &Explorer, stages: &[u32]) -> Result<Option<Vec<u32>>, Spent> {
    let world = explorer.world;
    let player = Player::Careless { avoided: &world.marked(&[]), decided: &vec![None; world.gifts.all.len()] };
    let mut suspects = Vec::new();
    explorer.explore(player, world.first_state(), |visit| {
        let state = &visit.position.state;
        let reached = explorer.reach(state.holding(&state.least), stages)?;
        suspects.extend(stages.iter().filter(|&&stage| !reached[world.patches.of(stage)]));
        Ok(if suspects.is_empty() && !stages.is_empty() { Next::Expand } else { Next::Stop })
    })?;
    Ok(Some(suspects).filter(|suspects| !suspects.is_empty()))
}

/// Some plays that keep off a target, and end where it cannot be reached. There is one if any exists.
fn stranded_plays<'a>(explorer: &Explorer<'a>, goals: &Target) -> Result<Vec<Play<'a>>, Spent> {
    let world = explorer.world;
    let mut branches = vec![vec![None; world.gifts.all.len()]];
    while let Some(decided) = branches.pop() {
        let player = Player::Careless { avoided: &goals.marked, decided: &decided };
        let is_root = decided.iter().all(Option::is_none);
        let mut found = Vec::new();
        let mut doubt = None;
        let searched = explorer.explore(player, world.first_state(), |visit| {
            let state = &visit.position.state;
            if explorer.can_reach(state.holding(&state.least), goals)? {
                return Ok(Next::Expand);
            }
            if state.least == state.most || !explorer.can_reach(state.holding(&state.most), goals)? {
                found.push(visit.log.acts(visit.entry));
                return Ok(if found.len() < MOST_PLAYS { Next::Skip } else { Next::Stop });
            }
            if doubt.is_none() {
                doubt = deciding_gift(explorer, player, visit, goals)?;
            }
            Ok(if is_root { Next::Expand } else { Next::Stop })
        });
        if !found.is_empty() {
            let is_stranded = |end: &Position| explorer.can_reach(end.state.clone(), goals).map(|can| !can);
            return Ok(found.into_iter().filter_map(|acts| Play::shortest(world, player, acts, is_stranded)).collect());
        }
        searched?;
        if let Some(gift) = doubt {
            for decision in [true, false] {
                let mut branch = decided.clone();
                branch[gift] = Some(decision);
                branches.push(branch);
            }
        }
    }
    Ok(Vec::new())
}

/// The first undecided gift of a play with which, and those before it, its lower bound can finish. It is found by bisection.
fn deciding_gift(
    explorer: &Explorer,
    player: Player,
    visit: &SettledState,
    goals: &Target,
) -> Result<Option<usize>, Spent> {
    let gifts = &explorer.world.gifts.all;
    let state = &visit.position.state;
    let undecided = visit.log.undecided(visit.entry, player);
    let mut too_few = 0;
    let mut enough = undecided.len();
    while too_few + 1 < enough {
        let middle = too_few.midpoint(enough);
        let mut holdings = state.least.clone();
        undecided[..middle].iter().for_each(|&gift| holdings.take(&gifts[gift], 1));
        if explorer.can_reach(state.holding(&holdings), goals)? {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    Ok(undecided.get(too_few).copied())
}

/// Warns of a play, unless one that ends with the same move has been told of.
fn add_warning(play: &Play, lost: &[u32], warnings: &mut Vec<Warning>) {
    let graph = play.world.graph;
    let moves = play.moves().unwrap_or_default();
    let last = moves.last().map_or_default(|last| format!("once they {}", last.describe(graph)));
    let message = format!("players can be stranded: {last}, {} can no longer be reached", some_of(graph, lost));
    let warning = Warning::new(graph, Concern::Stranding, lost, message).after(graph, moves);
    if warnings.iter().all(|other| other.to_string() != warning.to_string()) {
        warnings.push(warning);
    }
}
