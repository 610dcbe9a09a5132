//! Holds a crowd to its promises, from its events and positions alone.

use downhill::{Crowd, Event, LinkId, Map, Member, MemberId, NodeId, NodeRef, Pos, Shape};
use std::collections::{BTreeMap, HashMap};

#[derive(Clone)]
struct Seen {
    /// Where it stands or is walking to.
    node: NodeId,
    /// The link that it is on, and the node that it has left.
    leaving: Option<(LinkId, NodeId)>,
    /// Whether it is known to keep apart from the others.
    is_solid: bool,
    is_on_trip: bool,
    /// Its counts before the frame, added up.
    wealth: u32,
}

#[derive(Clone, Default)]
pub struct Watch {
    seen: BTreeMap<MemberId, Seen>,
}

/// The middle of a step between touching squares, in half cells. Only crossing diagonals and swaps share one.
fn middle(map: &Map, link: LinkId, ends: [NodeId; 2]) -> Option<[i32; 3]> {
    let layout = map.layout().filter(|layout| layout.shape() == Shape::Square8)?;
    let [a, b] = ends.map(|node| map.node(node).ok()?.cell());
    let (a, b, size) = (a?, b?, layout.size());
    let half = |a: i32, b: i32, size: i32| if (a - b).abs() > 1 { 2 * size - 1 } else { a + b };
    let floor = ends[0].index() as i32 / (size.0 * size.1);
    let is_diagonal = a.0 != b.0 && a.1 != b.1 && map.links().all(|stored| stored.id() != link);
    is_diagonal.then(|| [half(a.0, b.0, size.0), half(a.1, b.1, size.1), floor])
}

fn covered(map: &Map, member: &Member, node: NodeId) -> Vec<NodeId> {
    map.query(member.rules()).footprint(node).into_iter().flatten().collect()
}

impl Watch {
    pub fn advance(&mut self, crowd: &mut Crowd, map: &Map, seconds: f64) -> Vec<(MemberId, Event)> {
        self.seen.retain(|&id, _| crowd.member(id).is_ok());
        for member in crowd.members() {
            let fresh = Seen { node: member.node(), leaving: None, is_solid: true, is_on_trip: false, wealth: 0 };
            let seen = self.seen.entry(member.id()).or_insert(fresh);
            seen.is_on_trip |= member.goal().is_some();
            seen.wealth = member.rules().counts().map(|(_, count)| count).sum();
        }
        let events = crowd.advance(map, seconds).unwrap();
        for &(id, event) in &events {
            if let (Event::Displaced(node), Some(seen)) = (event, self.seen.get_mut(&id)) {
                *seen = Seen { node, leaving: None, is_solid: false, ..*seen };
            }
        }
        for &(id, event) in &events {
            self.hear(crowd, map, crowd.member(id).unwrap(), event);
        }
        self.look(crowd, map);
        events
    }

    fn hear(&mut self, crowd: &Crowd, map: &Map, member: &Member, event: Event) {
        let mut me = self.seen[&member.id()].clone();
        let others = self.seen.iter().filter(|&(&id, other)| id != member.id() && other.is_solid && me.is_solid);
        let overlaps = |mine, id: MemberId, theirs| {
            let theirs = covered(map, crowd.member(id).unwrap(), theirs);
            covered(map, member, mine).iter().any(|node| theirs.contains(node))
        };
        match event {
            Event::Entered { link, from, to } => {
                assert_eq!((me.node, me.leaving), (from, None), "it set out from elsewhere");
                let step = map.query(member.rules()).step(from, link).unwrap();
                let has_paid = member.rules().counts().map(|(_, count)| count).sum::<u32>() < me.wealth;
                assert!(has_paid || step.is_some_and(|step| step.to == to), "its rules close that step");
                let crossed = middle(map, link, [from, to]);
                for (&id, other) in others {
                    assert!(!overlaps(to, id, other.node), "two are bound for one node");
                    if let Some((link, left)) = other.leaving {
                        assert_ne!((left, other.node), (to, from), "two swap");
                        assert!(crossed.is_none() || crossed != middle(map, link, [left, other.node]), "two cross");
                    }
                }
                me.node = to;
                me.leaving = Some((link, from));
            }
            Event::Passed(node) | Event::Arrived(node) | Event::Blocked(node) | Event::Yielded(node) => {
                assert_eq!(me.node, node);
                for (&id, other) in others {
                    let last = other.leaving.map_or(other.node, |(_, left)| left);
                    assert!(!overlaps(node, id, last), "it reached a node that another has yet to get clear of");
                }
                me.leaving = None;
            }
            Event::Squeezing(_) => me.is_solid = false,
            _ => {}
        }
        me.is_on_trip &= !matches!(event, Event::Arrived(_) | Event::Blocked(_));
        self.seen.insert(member.id(), me);
    }

    fn look(&mut self, crowd: &Crowd, map: &Map) {
        let mut cells = HashMap::new();
        for member in crowd.members() {
            let seen = self.seen.get_mut(&member.id()).unwrap();
            seen.is_solid = !member.is_squeezing();
            assert_eq!(member.node(), seen.leaving.map_or(seen.node, |(_, left)| left));
            assert_eq!(member.link(), seen.leaving.map(|(link, _)| link));
            assert!(member.is_moving() || !seen.is_on_trip, "a trip ended in silence");
            assert!((member.heading().distance(Pos::default()) - 1.0).abs() < 1e-9);
            // At the corner that a diagonal passes, rounding may pick any of the four cells.
            let cell = map.cell_at(member.pos()).filter(|&cell| cell == seen.node || cell == member.node());
            let spot = |node| map.node(node).ok().and_then(NodeRef::cell);
            let is_climbing = member.link().is_some() && spot(seen.node) == spot(member.node());
            let is_plain = !is_climbing
                && seen.is_solid
                && map.links().next().is_none()
                && covered(map, member, seen.node).len() == 1;
            if let Some(cell) = cell.filter(|_| is_plain) {
                assert_eq!(cells.insert(cell, member.id()), None, "two are drawn in one cell");
            }
        }
    }
}
