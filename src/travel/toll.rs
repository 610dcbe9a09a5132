//! Paying a toll, or declining to.

use super::footing::Trace;
use super::walker::{Plan, Walker};
use crate::cost::{CostModel, Rules};
use crate::error::Result;
use crate::graph::{LinkId, NodeId};
use crate::map::Map;
use crate::query::Query;

/// What a walker has to pay for its next step, from [`Walker::toll`]. The link's toll and the node's are added up.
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

impl Walker {
    /// The toll that it waits at, from [`Event::Toll`](crate::Event::Toll) until it pays, declines or is sent another way.
    ///
    /// It is `None` too if the step has since closed or become free.
    pub fn toll(&self, query: Query) -> Result<Option<Toll>> {
        let order = self.order(query)?;
        let (model, footing) = (&order.model, &order.footing);
        let is_due = |step: &Trace| footing.unpaid(model) == Some(*step) && footing.can_finish(model);
        let Some(Trace { link, from: to }) = footing.asked.filter(is_due) else { return Ok(None) };
        Ok(Some(Toll::new(model, link, to)))
    }

    /// Pays the [`toll`](Self::toll) that it waits at: takes it from the counts, and sets its `paid` flags.
    ///
    /// Returns whether there was one, so a second call takes nothing. No gate then keeps the walker from that step until
    /// it has reached another node, even if it first turns back or is saved.
    pub fn pay(&mut self, map: &Map, rules: &mut Rules) -> Result<bool> {
        let Some(toll) = self.toll(map.query(rules))? else { return Ok(false) };
        toll.take_from(rules);
        self.footing.ticket = self.footing.asked.take();
        self.checked = None;
        Ok(true)
    }

    /// Ends its trip before the toll that it waits at, with [`Event::Blocked`](crate::Event::Blocked). Says whether there was one.
    ///
    /// A push that is still held does not lead it there again. Nor does [`descend`](Self::descend), until it is given
    /// another order, such as [`stop`](Self::stop).
    pub fn decline(&mut self) -> bool {
        if self.footing.asked.is_none() || self.footing.declined {
            return false;
        }
        self.footing.stay();
        self.footing.declined = true;
        self.patrol = None;
        if !matches!(self.plan, Plan::Field(_)) {
            self.plan = Plan::Rest { blocked: true };
        }
        self.checked = None;
        true
    }
}
