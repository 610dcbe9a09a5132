//! A peer in a process of its own, which ends itself if preparing takes too long.
//!
//! It prepares once and then serves every suite. It keeps its own time, so the pipe is not counted.

use super::{Finder, Flat, Router};
use crate::Options;
use crate::heap::Mark;
use crate::maps::Trip;
use crate::race::{Repeats, time_each, timed};
use anyhow::{Context, Result};
use downhill::NodeId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader, BufWriter, Write, stdin, stdout};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// Set in the environment of a process that is to be a peer.
pub const ROLE: &str = "DOWNHILL_BENCH_PEER";

/// The graph to prepare.
#[derive(Deserialize, Serialize)]
pub struct Job {
    pub tails: Vec<u32>,
    pub heads: Vec<u32>,
    pub weights: Vec<u32>,
    pub xs: Vec<f32>,
    pub ys: Vec<f32>,
    rounds: usize,
    seconds_allowed: u64,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Preparation {
    pub micros: f64,
    pub megabytes: Option<f64>,
}

/// New weights for some arcs, and then routes to find.
#[derive(Default, Deserialize, Serialize)]
pub struct Turn {
    pub changes: Vec<(u32, u32)>,
    pub trips: Vec<[u32; 2]>,
}

#[derive(Deserialize, Serialize)]
pub struct Request {
    pub turns: Vec<Turn>,
    wants_paths: bool,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Reply {
    pub micros: f64,
    paths: Vec<Option<Vec<u32>>>,
}

fn send(to: impl Write, message: &impl Serialize) -> Result<()> {
    let mut to = BufWriter::new(to);
    serde_json::to_writer(&mut to, message)?;
    writeln!(to)?;
    Ok(to.flush()?)
}

/// `None` once the other end has gone.
fn receive<T: DeserializeOwned>(from: impl BufRead) -> Result<Option<T>> {
    from.lines().next().map(|line| Ok(serde_json::from_str(&line?)?)).transpose()
}

/// The benchmark's end.
pub struct Remote {
    pub name: &'static str,
    pub preparation: Preparation,
    child: Child,
    pipes: (ChildStdin, BufReader<ChildStdout>),
}

impl Remote {
    /// Has the peer prepare the graph. `None` if it gave up.
    pub fn start(name: &'static str, flat: &Flat, options: &Options) -> Result<Option<Self>> {
        let (tails, (heads, weights)) = flat.arcs().map(|(from, to, cost)| (from, (to, cost))).collect();
        let (xs, ys) = flat.points.iter().map(|point| (point[0], point[1])).collect();
        let job = Job { tails, heads, weights, xs, ys, rounds: options.rounds(), seconds_allowed: options.patience };
        let mut command = Command::new(std::env::current_exe()?);
        command.env(ROLE, name).env("RAYON_NUM_THREADS", "1").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("the peer has no pipes")?;
        let mut pipes = (input, BufReader::new(output));
        send(&mut pipes.0, &job)?;
        let Some(preparation) = receive(&mut pipes.1)? else {
            child.wait()?;
            return Ok(None);
        };
        Ok(Some(Self { name, preparation, child, pipes }))
    }

    pub fn ask(&mut self, turns: Vec<Turn>, wants_paths: bool) -> Result<Reply> {
        send(&mut self.pipes.0, &Request { turns, wants_paths })?;
        receive(&mut self.pipes.1)?.with_context(|| format!("{} has stopped", self.name))
    }

    pub fn router<'a>(&'a mut self, flat: &'a Flat) -> Router<'a> {
        Router { name: self.name, is_rival: true, forgiven: 0.0, finder: Box::new((self, flat)) }
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

impl Turn {
    pub fn new(flat: &Flat, changes: Vec<(u32, u32)>, trips: &[Trip]) -> Self {
        Self { changes, trips: trips.iter().map(|&(from, to)| [flat.number(from), flat.number(to)]).collect() }
    }
}

impl Finder for (&mut Remote, &Flat) {
    fn time(&mut self, trips: &[Trip]) -> Result<f64> {
        Ok(self.0.ask(vec![Turn::new(self.1, Vec::new(), trips)], false)?.micros)
    }

    fn nodes(&mut self, trip: Trip) -> Result<Option<Vec<NodeId>>> {
        let mut reply = self.0.ask(vec![Turn::new(self.1, Vec::new(), &[trip])], true)?;
        Ok(reply.paths.pop().flatten().map(|path| self.1.path(&path)))
    }
}

/// The peer's end.
pub struct Server {
    repeats: Repeats,
    began: (Mark, Instant),
    /// Dropping it calls off the watchdog.
    watchdog: Option<Sender<()>>,
}

impl Server {
    /// Reads the job, and has `peer` prepare it until the peer has gone on to serve.
    pub fn run(name: String, peer: fn(&Job, &mut Self) -> Result<()>) -> Result<()> {
        let job: Job = receive(stdin().lock())?.context("no job came")?;
        let ((watchdog, called_off), seconds) = (channel(), job.seconds_allowed);
        std::thread::spawn(move || {
            if called_off.recv_timeout(Duration::from_secs(seconds)) == Err(RecvTimeoutError::Timeout) {
                eprintln!("{name} is still preparing after {seconds} s");
                std::process::exit(1);
            }
        });
        let began = || (Mark::now(), Instant::now());
        let mut server = Self { repeats: Repeats::new(job.rounds), began: began(), watchdog: Some(watchdog) };
        while server.repeats.wants_more() {
            server.began = began();
            peer(&job, &mut server)?;
        }
        Ok(())
    }

    /// Stops the clock. Says whether to serve now, or else to prepare once more for a better figure.
    pub fn prepared(&mut self) -> Result<bool> {
        self.repeats.add(self.began.1.elapsed().as_secs_f64() * 1e6);
        self.watchdog = None;
        if self.repeats.wants_more() {
            return Ok(false);
        }
        let preparation = Preparation { micros: self.repeats.median(), megabytes: self.began.0.megabytes_since() };
        send(stdout(), &preparation).map(|()| true)
    }

    /// Answers requests until the benchmark has gone.
    pub fn serve(mut take_turn: impl FnMut(&Turn, &mut Answer)) -> Result<()> {
        while let Some(Request { turns, wants_paths }) = receive(stdin().lock())? {
            let mut answer = Answer { reply: Reply::default(), wants_paths };
            turns.iter().for_each(|turn| take_turn(turn, &mut answer));
            send(stdout(), &answer.reply)?;
        }
        Ok(())
    }
}

/// A reply in the making.
pub struct Answer {
    reply: Reply,
    wants_paths: bool,
}

impl Answer {
    pub fn time(&mut self, work: impl FnOnce()) {
        self.reply.micros += timed(work).1;
    }

    pub fn route<R>(&mut self, turn: &Turn, mut search: impl FnMut(u32, u32) -> Option<R>, path: fn(R) -> Vec<u32>) {
        if self.wants_paths {
            self.reply.paths.extend(turn.trips.iter().map(|&[from, to]| search(from, to).map(path)));
        } else {
            self.reply.micros += time_each(&turn.trips, |[from, to]| search(from, to)) * turn.trips.len() as f64;
        }
    }
}
