//! `downhill route`, for one pair of nodes or a batch.

use crate::args::{Setup, save};
use crate::barrier::describe;
use crate::output::{Failure, Rounded, Safe, Status, complain, json};
use downhill::{Drawing, Map, Outcome, Query, Report, Rules, Strategy};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

/// The most bytes in a line of a batch.
const LONGEST_LINE: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    setup: Setup,
    /// The node to start from
    #[arg(required_unless_present = "batch")]
    from: Option<String>,
    /// The node to go to
    #[arg(required_unless_present = "batch")]
    to: Option<String>,
    /// Routes each line of FROM<tab>TO in a file, or with `-` in standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    batch: Option<PathBuf>,
    /// exact, greedy, fewest-steps, or weighted:W with W of 1 or more
    #[arg(long, default_value = "exact", value_parser = strategy)]
    strategy: Strategy,
    /// Also searches from the goal, and keeps the cheaper route
    #[arg(long)]
    both_ways: bool,
    /// If the goal is out of reach, goes as near to it as possible
    #[arg(long)]
    partial: bool,
    /// Takes the fewest turns, each of so many points
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    turns: Option<f64>,
    /// Prepares the map first, which pays for a large batch
    #[arg(long)]
    prepare: bool,
    /// Also draws the route, as an .svg or a .png
    #[arg(long, visible_alias = "picture", value_name = "FILE", conflicts_with = "batch")]
    svg: Option<PathBuf>,
    /// Adds to the drawing the values that the search wrote
    #[arg(long, requires = "svg")]
    values: bool,
    /// Prints JSON, one line for each route
    #[arg(long)]
    json: bool,
}

fn strategy(text: &str) -> Result<Strategy, &'static str> {
    match (text, text.strip_prefix("weighted:").map(str::parse)) {
        ("exact", _) => Ok(Strategy::Exact),
        ("greedy", _) => Ok(Strategy::Greedy),
        ("fewest-steps", _) => Ok(Strategy::FewestSteps),
        (_, Some(Ok(weight @ 1.0..=1e9))) => Ok(Strategy::Weighted(weight)),
        (_, Some(_)) => Err("the weight must be a number from 1 to 1e9"),
        _ => Err("expected exact, greedy, fewest-steps or weighted:W, such as weighted:1.5"),
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    status: &'static str,
    #[serde(flatten)]
    way: Option<Way<'a>>,
    expanded: usize,
    #[serde(flatten)]
    both_ways: Option<BothWays>,
}

#[derive(Serialize)]
struct Way<'a> {
    nodes: Vec<Cow<'a, str>>,
    cost: f64,
    length: f64,
    #[serde(flatten)]
    turns: Option<Schedule>,
}

#[derive(Serialize)]
struct Schedule {
    turns: usize,
    stops: Vec<usize>,
}

#[derive(Serialize)]
struct BothWays {
    forward_cost: f64,
    backward_cost: f64,
}

impl<'a> Answer<'a> {
    fn new(map: &'a Map, report: &Report) -> Self {
        let (status, route) = match &report.outcome {
            Outcome::Found(route) => ("found", Some(route)),
            Outcome::Partial(route) => ("partial", Some(route)),
            Outcome::Unreachable | Outcome::Searching => ("unreachable", None),
        };
        let way = route.map(|route| Way {
            nodes: route.nodes().iter().filter_map(|&node| Some(map.node(node).ok()?.name())).collect(),
            cost: route.cost(),
            length: route.length(),
            turns: (!route.points_left().is_empty())
                .then(|| Schedule { turns: route.stops().len(), stops: route.stops().into() }),
        });
        let costs = report.forward_cost.zip(report.backward_cost);
        let both_ways = costs.map(|(forward_cost, backward_cost)| BothWays { forward_cost, backward_cost });
        Self { status, way, expanded: report.expanded, both_ways }
    }

    /// The route on one line and its figures on the next.
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(way) = &self.way else { return writeln!(out, "{}", self.status) };
        writeln!(out, "{}", Safe(way.nodes.join(" > ")))?;
        write!(out, "{}: cost {}, length {}", self.status, Rounded(way.cost), Rounded(way.length))?;
        if let Some(Schedule { turns, stops }) = &way.turns {
            let ends: Vec<&str> = stops.iter().map(|&stop| &*way.nodes[stop]).collect();
            write!(out, ", turns {turns} ({})", Safe(ends.join(" | ")))?;
        }
        if let Some(costs) = &self.both_ways {
            write!(out, ", forward {}, backward {}", Rounded(costs.forward_cost), Rounded(costs.backward_cost))?;
        }
        writeln!(out, ", expanded {}", self.expanded)
    }

    /// One line, with tabs between its fields.
    fn write_row(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}", self.status)?;
        if let Some(way) = &self.way {
            write!(out, "\t{}\t{}", Rounded(way.cost), Rounded(way.length))?;
            way.nodes.iter().try_for_each(|name| write!(out, "\t{}", Safe(name)))?;
        }
        writeln!(out)
    }
}

/// The bar shows only if standard error is a terminal.
fn prepare(map: &mut Map, rules: &Rules) -> downhill::Result<()> {
    let style = ProgressStyle::with_template("preparing {wide_bar} {percent}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(100).with_style(style);
    map.adopt(map.preparation(|share| bar.set_position((100.0 * share) as u64)))?;
    map.prepare_for(rules);
    bar.finish_and_clear();
    Ok(())
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<Status, Failure> {
    let (mut map, rules) = options.setup.load()?;
    if options.prepare {
        prepare(&mut map, &rules)?;
    }
    let mut query = map.query(&rules).strategy(options.strategy);
    if options.both_ways {
        query = query.both_ways();
    }
    if let Some(points) = options.turns {
        query = query.turns(points);
    }
    if options.partial {
        query = query.partial();
    }
    if let Some(path) = &options.batch {
        return batch(query, path, options.json, out).map(|()| Status::Done);
    }
    let from = map.id(options.from.as_deref().unwrap_or_default())?;
    let to = map.id(options.to.as_deref().unwrap_or_default())?;
    let report = query.search(from, to)?;
    if let Some(path) = &options.svg {
        let mut drawing = Drawing::new(query);
        let route = report.outcome.clone().into_route();
        if let Some(route) = &route {
            drawing = drawing.route(route);
        }
        if options.values {
            let mut search = query.begin(from, to)?;
            search.advance(query, usize::MAX)?;
            drawing = drawing.values(search.visits());
        }
        save(&map, &drawing, path)?;
    }
    let answer = Answer::new(&map, &report);
    let is_found = matches!(report.outcome, Outcome::Found(_));
    if options.json {
        json(out, &answer)?;
    } else {
        answer.write_text(out)?;
        if let Some(barrier) = (!is_found).then(|| query.barrier(from, to).ok()?).flatten() {
            out.flush()?;
            complain(format_args!("note: {}", describe(&map, barrier)));
        }
    }
    Ok(if is_found { Status::Done } else { Status::Failed })
}

fn batch(query: Query, path: &Path, as_json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let file = Safe(path.to_string_lossy());
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| Failure::Input(format!("cannot read {file}: {error}")))?)
    };
    let mut source = BufReader::new(source);
    let mut line = String::new();
    for number in 1_u64.. {
        // A program that waits for each answer before it asks again must get it.
        if !source.buffer().contains(&b'\n') {
            out.flush()?;
        }
        let fail = |cause: &dyn std::fmt::Display| Failure::Input(format!("{file}:{number}: {cause}"));
        line.clear();
        match source.by_ref().take(LONGEST_LINE + 1).read_line(&mut line).map_err(|error| fail(&error))? as u64 {
            0 => break,
            1..=LONGEST_LINE => {}
            _ => return Err(fail(&"the line is past the limit of 1 MiB")),
        }
        let pair = line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']);
        if pair.trim().is_empty() {
            continue;
        }
        let (from, to) = pair.split_once('\t').ok_or_else(|| fail(&"expected two nodes with a tab between them"))?;
        let id = |name| query.map().id(name).map_err(|error| fail(&error));
        let answer = Answer::new(query.map(), &query.search(id(from)?, id(to)?)?);
        if as_json { json(out, &answer) } else { answer.write_row(out) }?;
    }
    Ok(())
}
