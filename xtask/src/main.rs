//! The `splitcheck` command. Results go to standard output, progress and errors to standard error.

mod cluster;
mod commands;
mod config;
mod flags;
mod inputs;
mod output;
mod progress;
mod signals;
mod values;

use clap::{Parser, Subcommand};
use splitcheck::oracles::Outcome;
use std::process::ExitCode;

/// Finds the files and cuts at which a split reader loses, repeats or damages a record.
#[derive(Parser)]
#[command(name = "splitcheck", bin_name = "splitcheck", version, max_term_width = 100)]
#[command(
    after_help = "Exit codes:\n  0  everything holds, or fails as already accepted\n  1  a new or changed finding, or a difference\n  2  the check could not be made"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(commands::check::Check),
    Compare(commands::compare::Compare),
    Replay(commands::replay::Replay),
    Accept(commands::accept::Accept),
    Generate(commands::generate::Generate),
    Inspect(commands::inspect::Inspect),
    List(commands::list::List),
    Loadtb(commands::loadtb::Loadtb),
    Dumptb(commands::dumptb::Dumptb),
    Merge(commands::merge::Merge),
    Completions(commands::completions::Completions),
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let outcome = signals::watch().and_then(|()| run(command)).unwrap_or_else(|error| {
        progress::finish();
        output::complain(&error);
        Outcome::Unchecked
    });
    // Whether a finding is explained in time after a signal is luck, which must not decide the exit code.
    ExitCode::from(if signals::received() { Outcome::Unchecked } else { outcome } as u8)
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Check(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Accept(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Loadtb(command) => command.run(),
        Command::Dumptb(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Completions(command) => command.run(),
    }
}
