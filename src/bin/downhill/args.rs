//! The options that subcommands share.

use crate::output::Failure;
use clap::Args;
use downhill::{Drawing, Map, Multiplier, Presence, Rules};
use std::path::{Path, PathBuf};

/// A map, and the rules of one traveller on it.
#[derive(Args)]
pub struct Setup {
    /// The map file
    pub map: PathBuf,
    #[command(flatten)]
    holdings: Holdings,
    /// Keeps the traveller from entering a node
    #[arg(long = "block", value_name = "NODE", help_heading = RULES)]
    blocked: Vec<String>,
    /// Puts an ally on a node, which can be walked through but not stopped on
    #[arg(long = "ally", value_name = "NODE", help_heading = RULES)]
    allies: Vec<String>,
    /// Puts a node in a zone of control, where a move ends
    #[arg(long = "zone", value_name = "NODE", help_heading = RULES)]
    zones: Vec<String>,
    /// The traveller covers N×N squares from its node, or the hexes within N−1 of it
    #[arg(long, value_name = "N", default_value_t = 1)]
    size: u32,
}

/// The rules that do not name a node.
#[derive(Args)]
pub struct Holdings {
    /// Holds a flag
    #[arg(long = "flag", value_name = "NAME", help_heading = RULES)]
    flags: Vec<String>,
    /// Holds a number of stars, keys or coins
    #[arg(long = "count", value_name = "NAME=N", value_parser = count, help_heading = RULES)]
    counts: Vec<(String, u32)>,
    /// Replaces the multiplier of a terrain
    #[arg(long = "terrain", value_name = "NAME=MULTIPLIER|blocked", value_parser = terrain, help_heading = RULES)]
    terrains: Vec<(String, Multiplier)>,
}

const RULES: &str = "Rules, each repeatable";

fn count(text: &str) -> Result<(String, u32), &'static str> {
    let (name, count) = text.rsplit_once('=').ok_or("expected a name, `=` and a number, such as star=5")?;
    Ok((name.to_owned(), count.parse().map_err(|_| "the count must be a whole number of 0 or more")?))
}

pub fn terrain(text: &str) -> Result<(String, Multiplier), &'static str> {
    let (name, multiplier) = text.rsplit_once('=').ok_or("expected a name, `=` and a multiplier, such as mud=3")?;
    let multiplier = match multiplier {
        "blocked" => Multiplier::Blocked,
        times => Multiplier::Times(times.parse().map_err(|_| "the multiplier must be a number or `blocked`")?),
    };
    Ok((name.to_owned(), multiplier))
}

/// Refuses to write over a file that was read, by whatever name or link.
pub fn refuse_overwrite(input: &Path, output: &Path) -> Result<(), Failure> {
    // The comparison opens both, which on a pipe would wait.
    if input.is_file() && output.is_file() && same_file::is_same_file(input, output).unwrap_or(false) {
        return Err(Failure::Input(format!("the output would replace {}, which it is made from", input.display())));
    }
    Ok(())
}

/// Writes a picture of a map, unless over the map's file or one that it includes.
pub fn save(map: &Map, drawing: &Drawing, path: &Path) -> Result<(), Failure> {
    map.files().iter().try_for_each(|file| refuse_overwrite(file, path))?;
    Ok(drawing.save(path)?)
}

impl Holdings {
    pub fn rules(&self) -> downhill::Result<Rules> {
        let mut rules = Rules::new();
        for flag in &self.flags {
            rules.set_flag(flag);
        }
        for (name, count) in &self.counts {
            rules.set_count(name, *count);
        }
        for (name, multiplier) in &self.terrains {
            rules.set_multiplier(name, *multiplier)?;
        }
        Ok(rules)
    }
}

impl Setup {
    pub fn load(&self) -> downhill::Result<(Map, Rules)> {
        let map = crate::open::load(&self.map)?;
        self.rules(&map).map(|rules| (map, rules))
    }

    pub fn rules(&self, map: &Map) -> downhill::Result<Rules> {
        let mut rules = self.holdings.rules()?;
        rules.set_size(self.size)?;
        for (nodes, presence) in
            [(&self.blocked, Presence::Blocked), (&self.allies, Presence::PassOnly), (&self.zones, Presence::StopOnly)]
        {
            for node in nodes {
                rules.add_presence(map.id(node)?, presence);
            }
        }
        map.check_rules(&rules)?;
        Ok(rules)
    }
}
