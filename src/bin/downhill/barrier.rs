//! Says what is in the way.

use downhill::{Barrier, Map, Reason};

pub fn describe(map: &Map, barrier: Barrier) -> String {
    let name = |node| map.node(node).map_or_default(downhill::NodeRef::name);
    let here = name(barrier.route.goal());
    let beyond = name(barrier.beyond);
    let why = match barrier.reason {
        Reason::LinkGate(gate) | Reason::NodeGate(gate) => {
            let lists: [(_, Vec<_>); 3] = [
                ("needs", gate.needs().collect()),
                ("needs any of", gate.needs_any().collect()),
                ("is closed by", gate.unless().collect()),
            ];
            let wrong = lists.iter().filter(|(_, flags)| !flags.is_empty());
            wrong.map(|(verb, flags)| format!("{verb} {flags:?}")).collect::<Vec<_>>().join(" and ")
        }
        Reason::Uncleared(flags) => format!("is blocked until any of {flags:?}"),
        Reason::Short { count, missing } => format!("needs {missing} more of {count:?}"),
        Reason::Terrain(terrain) => format!("is over the blocked terrain {terrain:?}"),
        _ => "is blocked".into(),
    };
    format!("the way from {here:?} to {beyond:?} {why}")
}
