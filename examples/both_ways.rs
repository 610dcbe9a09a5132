//! A greedy search takes the long way round a lake, and searching from the goal as well mends that.

use downhill::{Error, Map, Rules, Strategy};

fn main() -> Result<(), Error> {
    let map = Map::load(concat!(env!("CARGO_MANIFEST_DIR"), "/data/lake.ron"))?;
    let (camp, tower, rules) = (map.id("camp")?, map.id("tower")?, Rules::new());
    let exact = map.query(&rules);
    let greedy = exact.strategy(Strategy::Greedy);

    for (name, query) in [("Greedy", greedy), ("Greedy, both ways", greedy.both_ways()), ("Exact", exact)] {
        let report = query.search(camp, tower)?;
        let route = report.outcome.into_route().ok_or(Error::Unreachable)?;
        let names: Result<Vec<_>, Error> = route.nodes().iter().map(|&node| Ok(map.node(node)?.name())).collect();
        println!("{name}: cost {:.1}, {} nodes expanded", route.cost(), report.expanded);
        if let (Some(forward), Some(backward)) = (report.forward_cost, report.backward_cost) {
            println!("  {forward:.1} from the start, {backward:.1} from the goal");
        }
        println!("  {}", names?.join(" > "));
    }
    Ok(())
}
