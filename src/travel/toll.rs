//! What a toll takes, and what a walker remembers of one.

use super::trace::Trace;
use crate::cost::{CostModel, Rules};
use crate::graph::{LinkId, NodeId};

/// What a walker has to pay for its next step, from [`Walker::toll`](crate::Walker::toll). The link's toll and the
/// node's are added up.
///
/// ```
/// use downhill::{Event, Link, Map, Node, Rules, Walker};
/// let map = Map::builder()
///     .nodes([Node::new("yard", (0, 0)), Node::new("hall", (4, 0))])
///     .link(Link::new("yard", "hall").toll([("key", 1)]).paid("door-open"))
///     .build()?;
/// let (mut rules, hall) = (Rules::new(), map.id("hall")?);
/// rules.set_count("key", 1);
/// let mut hero = Walker::new(&map, map.id("yard")?, 1)?;
/// hero.travel_to(map.query(&rules), hall)?;
/// assert!(matches!(hero.advance(map.query(&rules), 9)?.last(), Some(Event::Toll { .. })));
///
/// let toll = hero.toll(map.query(&rules))?.expect("it waits at the door");
/// assert_eq!(toll.counts, [("key".into(), 1)]);
/// assert!(hero.pay(&map, &mut rules)?);
/// assert!(rules.count("key") == 0 && rules.has_flag("door-open"));
/// assert_eq!(hero.advance(map.query(&rules), 0)?.last(), Some(Event::Arrived(hall)));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Toll {
    /// The link that it is to take.
    pub link: LinkId,
    /// The node at its far end.
    pub to: NodeId,
    /// How many of each count it takes, in order of name.
    pub counts: Vec<(String, u32)>,
    /// The `paid` flags that paying sets.
    pub flags: Vec<String>,
}

impl Toll {
    pub(crate) fn new(model: &CostModel, link: LinkId, to: NodeId) -> Self {
        let hop = model.graph.hop(link, to);
        let demands = model.demands(hop.link, hop.node).into_iter().filter(|demand| demand.toll > 0);
        let mut counts: Vec<_> = demands.map(|demand| (demand.count.into(), demand.toll)).collect();
        counts.sort_unstable();
        let owed = model
            .parts(hop.link, hop.node)
            .into_iter()
            .flat_map(|part| model.graph.gates(part.link, part.node))
            .filter(|gate| model.rules.owes(gate));
        let mut flags: Vec<String> = owed.filter_map(|gate| gate.paid().map(Into::into)).collect();
        flags.sort_unstable();
        flags.dedup();
        Self { link, to, counts, flags }
    }

    pub(super) fn take_from(&self, rules: &mut Rules) {
        for (count, spent) in &self.counts {
            rules.set_count(count, rules.count(count).saturating_sub(*spent));
        }
        self.flags.iter().fold(rules, Rules::set_flag);
    }
}

/// Where a walker stands with the tolls on the steps from its node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TollState {
    /// The step whose toll the game has been told of.
    pub asked: Option<Trace>,
    /// Whether the game has declined to pay that.
    pub declined: bool,
    /// The step that has been paid for.
    pub ticket: Option<Trace>,
}

impl TollState {
    pub const NONE: Self = Self { asked: None, declined: false, ticket: None };

    /// Asks for the toll of a step. Says whether that is news to the game.
    pub fn ask(&mut self, step: Trace) -> bool {
        self.declined = false;
        self.asked.replace(step) != Some(step)
    }

    /// Forgets what was asked, but not what was paid.
    pub const fn forget(&mut self) {
        self.asked = None;
        self.declined = false;
    }

    pub fn has_declined(&self, link: LinkId) -> bool {
        self.declined && self.asked.is_some_and(|step| step.link == link)
    }
}
