//! The options that subcommands share.

use crate::output::Failure;
use clap::Args;
use downhill::{Drawing, Map, Multiplier, Presence, Rules};
use std::path::{Path, PathBuf};

/// A map, and the rules of one traveller on it.
#[derive(Args)]
pub struct Setup {
    /// The map file
    map: PathBuf,
    /// Holds a flag
    #[arg(long = "flag", value_name = "NAME", help_heading = RULES)]
    flags: Vec<String>,
    /// Keeps the traveller from entering a node
    #[arg(long = "block", value_name = "NODE", help_heading = RULES)]
    blocked: Vec<String>,
    /// Replaces the multiplier of a terrain
    #[arg(long = "terrain", value_name = "NAME=MULTIPLIER|blocked", value_parser = terrain, help_heading = RULES)]
    terrains: Vec<(String, Multiplier)>,
}

const RULES: &str = "Rules, each repeatable";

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

impl Setup {
    pub fn save(&self, drawing: &Drawing, path: &Path) -> Result<(), Failure> {
        refuse_overwrite(&self.map, path)?;
        Ok(drawing.save(path)?)
    }

    pub fn load(&self) -> downhill::Result<(Map, Rules)> {
        let map = Map::load(&self.map)?;
        let mut rules = Rules::new();
        for flag in &self.flags {
            rules.set_flag(flag);
        }
        for node in &self.blocked {
            rules.set_presence(map.id(node)?, Presence::Blocked);
        }
        for (name, multiplier) in &self.terrains {
            rules.set_multiplier(name, *multiplier)?;
        }
        map.check_rules(&rules)?;
        Ok((map, rules))
    }
}
