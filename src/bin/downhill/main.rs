//! The `downhill` command: a thin layer over the library.

mod args;
mod barrier;
mod check;
mod draw;
mod import;
mod open;
mod output;
#[cfg(feature = "play")]
mod play;
mod range;
mod route;

use clap::Parser;
use output::{Failure, Status, complain};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

/// Finds routes on game maps, checks maps and draws them.
#[derive(Parser)]
#[command(
    name = "downhill",
    version,
    after_help = "Exit status: 0 done, 1 no complete route or a warning under --strict, 2 bad input."
)]
enum Command {
    /// Finds the route between two nodes
    Route(route::Options),
    /// Lists every node within a budget, cheapest first
    Range(range::Options),
    /// Reports the errors in maps, warns of likely slips, and sees if they can be finished
    Check(check::Options),
    /// Draws a map as SVG or PNG
    Draw(draw::Options),
    /// Opens a map in a window to be walked, and reloads it whenever it is saved
    #[cfg(feature = "play")]
    Play(play::Options),
    /// Opens a map in a window; this build lacks the `play` feature
    #[cfg(not(feature = "play"))]
    Play {
        #[arg(allow_hyphen_values = true, hide = true)]
        _arguments: Vec<std::ffi::OsString>,
    },
    /// Makes a map file from a map made in Tiled or LDtk
    Import(import::Options),
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let ran = run(&mut out);
    // A closed pipe means that whoever was reading has seen enough.
    let is_closed = |error: &io::Error| error.kind() == ErrorKind::BrokenPipe;
    let unwritten = out.flush().err().filter(|error| !is_closed(error));
    let status = match ran.and_then(|status| unwritten.map_or(Ok(status), |error| Err(error.into()))) {
        Ok(status) => status,
        Err(Failure::Output(error)) if is_closed(&error) => Status::Done,
        Err(failure) => {
            complain(format_args!("error: {failure}"));
            Status::BadInput
        }
    };
    ExitCode::from(status as u8)
}

fn run(out: &mut impl Write) -> Result<Status, Failure> {
    match Command::try_parse() {
        Ok(Command::Route(args)) => route::run(&args, out),
        Ok(Command::Range(args)) => range::run(&args, out),
        Ok(Command::Check(args)) => check::run(&args, out),
        Ok(Command::Draw(args)) => draw::run(&args),
        #[cfg(feature = "play")]
        Ok(Command::Play(args)) => play::run(args),
        #[cfg(not(feature = "play"))]
        Ok(Command::Play { .. }) => Err(Failure::Input("downhill was built without its `play` feature".into())),
        Ok(Command::Import(args)) => import::run(&args),
        Err(usage) if usage.use_stderr() => {
            complain(usage.to_string().trim_end());
            Ok(Status::BadInput)
        }
        Err(help) => Ok(write!(out, "{help}").map(|()| Status::Done)?),
    }
}
