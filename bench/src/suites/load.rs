//! Loading a map, against parsing the same text into plain structs.

use crate::Options;
use crate::maps::{files, graphs};
use crate::race::{race, timed};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::Map;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// What a game would parse a map into by itself. Any other field is skipped.
#[derive(Deserialize)]
#[serde(rename = "Map")]
struct File<Pos> {
    nodes: Vec<Node<Pos>>,
    links: Vec<Link>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only the parsing is wanted")]
struct Node<Pos> {
    id: String,
    pos: Pos,
    #[serde(default)]
    offset: f64,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only the parsing is wanted")]
struct Link {
    from: String,
    to: String,
}

/// How many nodes and links the text has, and the microseconds that parsing it took.
fn parse<Pos: DeserializeOwned>(text: &str) -> Option<([usize; 2], f64)> {
    let (file, time) = timed(|| ron::from_str::<File<Pos>>(text));
    file.ok().map(|file| ([file.nodes.len(), file.links.len()], time))
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    for nodes in [1000, 10_000, 100_000, 1_000_000].map(|usual| options.nodes(usual)) {
        let name = format!("graphs/hills-{nodes}");
        if options.wants(&name) {
            compare(options, &name, &graphs::hills(nodes, &mut options.rng()).build()?.to_ron(), report)?;
        }
    }
    for (name, path) in files::list(options)?.into_iter().filter(|(_, path)| files::is_ron(path)) {
        match Map::load(&path) {
            Ok(_) => compare(options, &name, &std::fs::read_to_string(path)?, report)?,
            Err(error) => eprintln!("{name} is left out: {error}"),
        }
    }
    Ok(())
}

/// A board, or a file that mixes forms of position, fits no plain struct and is timed alone.
fn compare(options: &Options, name: &str, text: &str, report: &mut Report) -> Result<()> {
    let size = Map::from_ron(text).map(|map| [map.node_count(), map.links().count()])?;
    let parsers = [parse::<(f64, f64, f64)>, parse::<(f64, f64)>].into_iter().filter(|_| !options.ours);
    let parser = parsers.into_iter().find(|parse| parse(text).is_some_and(|parsed| parsed.0 == size));
    let repeats = (1_000_000 / text.len()).max(1);
    let once = |turn: usize| match parser.filter(|_| turn == 1) {
        Some(parse) => Ok(parse(text).map_or(f64::NAN, |parsed| parsed.1)),
        None => {
            let (map, time) = timed(|| Map::from_ron(text));
            ensure!(map?.node_count() == size[0], "{name} loads differently each time");
            Ok(time)
        }
    };
    let mean = |turn| Ok((0..repeats).map(|_| once(turn)).sum::<Result<f64>>()? / repeats as f64);
    let times = race(options.rounds(), 1 + usize::from(parser.is_some()), mean)?;
    let row = Row::new("load", name, times[0]).against_any("ron", times.get(1));
    report.add(row.with("ns_per_node", 1e3 * times[0] / size[0] as f64))
}
