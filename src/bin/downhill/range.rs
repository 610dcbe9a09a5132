//! `downhill range`.

use crate::args::{Setup, save};
use crate::output::{Failure, Rounded, Safe, Status, json};
use downhill::{Drawing, Map, Range};
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    setup: Setup,
    /// The node to start from
    from: String,
    /// The most that a move may cost
    #[arg(allow_negative_numbers = true)]
    budget: f64,
    /// Also draws the range, as an .svg or a .png
    #[arg(long, visible_alias = "picture", value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    nodes: Costs<'a>,
}

struct Costs<'a>(&'a Map, &'a Range);

impl Costs<'_> {
    fn iter(&self) -> impl Iterator<Item = (Cow<'_, str>, f64)> {
        // A range's costs fall short in the ninth digit, which would show 0.3 as 0.299999999.
        let tidy = |cost: f64| format!("{:.7e}", cost * (1.0 + 4e-9)).parse().unwrap_or(cost);
        self.1.iter().filter_map(move |(node, cost)| Some((self.0.node(node).ok()?.name(), tidy(cost))))
    }
}

impl Serialize for Costs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<Status, Failure> {
    let (map, rules) = options.setup.load()?;
    let query = map.query(&rules);
    let range = query.range(map.id(&options.from)?, options.budget)?;
    if let Some(path) = &options.svg {
        save(&map, &Drawing::new(query).range(&range), path)?;
    }
    let nodes = Costs(&map, &range);
    if options.json {
        json(out, &Answer { nodes })?;
    } else {
        nodes.iter().try_for_each(|(name, cost)| writeln!(out, "{}\t{}", Safe(name), Rounded(cost)))?;
    }
    Ok(Status::Done)
}
