//! Results, as a table or as lines of JSON.

use anyhow::Result;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Write, stdout};

/// One comparison.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    suite: &'static str,
    workload: String,
    peer: Option<String>,
    ours_us: f64,
    peer_us: Option<f64>,
    /// Whether the peer does the same job, and so counts towards the means.
    rival: bool,
    #[serde(flatten)]
    figures: BTreeMap<&'static str, f64>,
}

impl Row {
    pub fn new(suite: &'static str, workload: impl Into<String>, ours_us: f64) -> Self {
        let workload = workload.into();
        Self { suite, workload, peer: None, ours_us, peer_us: None, rival: false, figures: BTreeMap::new() }
    }

    /// Compares with a peer that does the same job.
    pub fn against(self, peer: &str, peer_us: f64) -> Self {
        Self { rival: true, ..self.beside(peer, peer_us) }
    }

    /// The same, if the peer took part.
    pub fn against_any(self, peer: &str, peer_us: Option<&f64>) -> Self {
        match peer_us {
            Some(&peer_us) => self.against(peer, peer_us),
            None => self,
        }
    }

    /// Compares with something that does another job.
    pub fn beside(self, peer: &str, peer_us: f64) -> Self {
        Self { peer: Some(peer.into()), peer_us: Some(peer_us), ..self }
    }

    /// Adds a figure that is not a time.
    pub fn with(mut self, name: &'static str, figure: impl Into<Option<f64>>) -> Self {
        self.figures.extend(figure.into().map(|figure| (name, figure)));
        self
    }

    fn ratio(&self) -> Option<f64> {
        self.peer_us.map(|peer| peer / self.ours_us)
    }
}

/// Prints each row as it comes, and the means at the end.
pub struct Report {
    json: bool,
    rows: Vec<Row>,
}

impl Report {
    pub fn new(json: bool) -> Self {
        Self { json, rows: Vec::new() }
    }

    pub fn add(&mut self, row: Row) -> Result<()> {
        if self.json {
            writeln!(stdout(), "{}", serde_json::to_string(&row)?)?;
        } else {
            if self.rows.is_empty() {
                line(["suite", "workload", "peer", "ours µs", "peer µs", "peer/ours", ""])?;
            }
            let peer = row.peer.as_ref().map(|peer| if row.rival { peer.clone() } else { format!("({peer})") });
            let figures: Vec<_> = row.figures.iter().map(|(name, &value)| format!("{name}={}", short(value))).collect();
            let [peer_us, ratio] = [row.peer_us, row.ratio()].map(|value| value.map(short).unwrap_or_default());
            let (peer, ours_us) = (peer.unwrap_or_default(), short(row.ours_us));
            line([row.suite, &row.workload, &peer, &ours_us, &peer_us, &ratio, &figures.join(" ")])?;
        }
        self.rows.push(row);
        Ok(())
    }

    /// Prints, for each suite and each folder of workloads in it, how we stand against the fastest rival.
    pub fn finish(self) -> Result<()> {
        anyhow::ensure!(!self.rows.is_empty(), "no workload of these suites matches");
        let mut folders: BTreeMap<(&str, &str), BTreeMap<&str, &Row>> = BTreeMap::new();
        for row in self.rows.iter().filter(|row| row.rival && !self.json) {
            let folder = row.workload.rsplit_once('/').map_or("", |(folder, _)| folder);
            // Where a workload is just a map, such as `tiles/arena`, the folders also make up a whole.
            let is_map = !folder.contains('/') && !["live", "local", "travel"].contains(&row.suite);
            let whole = is_map.then_some("all maps");
            for folder in whole.into_iter().chain([folder]) {
                let fastest = folders.entry((row.suite, folder)).or_default().entry(&row.workload).or_insert(row);
                *fastest = if row.ratio() < fastest.ratio() { row } else { fastest };
            }
        }
        if !folders.is_empty() {
            writeln!(stdout(), "\nAgainst the fastest peer on each workload, leaving out those in brackets:")?;
        }
        for ((suite, folder), rows) in folders {
            let ratios: Vec<_> = rows.iter().filter_map(|(workload, row)| Some((row.ratio()?, workload))).collect();
            let overall = short(mean(ratios.iter().map(|ratio| ratio.0.ln())).exp());
            let (least, worst) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("a folder has a workload");
            let mut text = format!("geometric mean {overall:>7}×   least {:>7}× on {worst}", short(*least));
            let names: BTreeSet<_> = rows.values().flat_map(|row| row.figures.keys()).collect();
            for name in names.into_iter().filter(|name| name.ends_with("_percent")) {
                text += &format!(
                    "   mean {name}={}",
                    short(mean(rows.values().flat_map(|row| row.figures.get(name).copied())))
                );
            }
            writeln!(stdout(), "{suite:<13} {folder:<32} {text}")?;
        }
        Ok(())
    }
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().sum::<f64>() / values.count() as f64
}

fn line([suite, workload, peer, ours, theirs, ratio, figures]: [&str; 7]) -> Result<()> {
    let text = format!("{suite:<13} {workload:<44} {peer:<26} {ours:>10} {theirs:>10} {ratio:>9}  {figures}");
    Ok(writeln!(stdout(), "{}", text.trim_end())?)
}

/// Three significant digits, or all of the whole part.
fn short(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) };
    format!("{value:.*}", decimals as usize)
}
