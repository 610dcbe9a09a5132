//! Results, as a table or as lines of JSON.

use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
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
    pub fn with(mut self, name: &'static str, figure: f64) -> Self {
        self.figures.insert(name, figure);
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
        let mut groups: BTreeMap<(&str, &str), BTreeMap<&str, f64>> = BTreeMap::new();
        for (row, ratio) in self.rows.iter().filter(|row| row.rival).filter_map(|row| Some((row, row.ratio()?))) {
            let folder = row.workload.rsplit_once('/').map(|(folder, _)| folder);
            for group in folder.into_iter().chain(["(all)"]) {
                let least = groups.entry((row.suite, group)).or_default().entry(&row.workload).or_insert(ratio);
                *least = least.min(ratio);
            }
        }
        if self.json || groups.is_empty() {
            return Ok(());
        }
        writeln!(stdout(), "\nAgainst the fastest peer on each workload, leaving out those in brackets:")?;
        for ((suite, group), ratios) in groups {
            let mean = (ratios.values().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
            let (worst, &least) = ratios.iter().min_by(|a, b| a.1.total_cmp(b.1)).expect("a group has a workload");
            let (mean, least) = (short(mean), short(least));
            writeln!(stdout(), "{suite:<13} {group:<20} geometric mean {mean:>7}×   least {least:>7}× on {worst}")?;
        }
        Ok(())
    }
}

fn line([suite, workload, peer, ours, theirs, ratio, figures]: [&str; 7]) -> Result<()> {
    let text = format!("{suite:<13} {workload:<40} {peer:<26} {ours:>10} {theirs:>10} {ratio:>9}  {figures}");
    Ok(writeln!(stdout(), "{}", text.trim_end())?)
}

/// Three significant digits, or all of the whole part.
fn short(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) };
    format!("{value:.*}", decimals as usize)
}
