//! The `four` command line: the commands, and which file runs each.

mod flags;
mod guests;
mod history;
mod hosts;
mod logging;
mod play;
mod review;
mod serve;
mod signals;
mod solve;
mod store;

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{panic, thread};

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, Parser, Subcommand};
use four_client::Start;
use four_protocol::Text;

use crate::flags::Appearance;

const EXAMPLES: &str = "\
Examples:
  four                     open the home screen
  four host                host a game and play in it
  four join                find a game on this network
  four join 192.168.1.20   join the game at that address
  four play --level 5      play the perfect engine
  four review 4453         see the move that decided a round, and try another

Set RUST_LOG (for example to debug) for logs on standard error.";

/// Four in a Row on your network: in terminals, on phones, and against a perfect engine
#[derive(Parser)]
#[command(name = "four", version, after_help = EXAMPLES)]
struct Cli {
    /// The folder for everything saved [default: FOUR_DATA, or else the platform's data folder]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    data: Option<PathBuf>,
    #[command(flatten)]
    display: Appearance,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Host a game and play in it
    #[command(
        after_help = "Examples:\n  four host\n  four host --private --name Ann\n  four host --listen 0.0.0.0:9000"
    )]
    Host(play::HostArgs),
    /// Host without a screen; logs go to standard error
    #[command(after_help = "Example:\n  four serve --private --data /srv/four")]
    Serve(serve::ServeArgs),
    /// See who is at this machine's running host, and decide who may be
    #[command(
        after_help = "Examples:\n  four guests\n  four guests remove Eve\n  four guests new-code --data /srv/four"
    )]
    Guests(guests::GuestsArgs),
    /// Play at a host; without an address, find one on this network
    #[command(after_help = "Examples:\n  four join\n  four join 192.168.1.20 --name Bob --table den")]
    Join(play::JoinArgs),
    /// Watch a game; without an address, find one on this network
    Watch(play::VisitArgs),
    /// Two players at one keyboard
    #[command(after_help = "Example:\n  printf '4\\n4\\nboard\\n' | four local --plain")]
    Local(play::LocalArgs),
    /// Play the computer
    #[command(
        after_help = "Examples:\n  four play --level 3 --seat 2\n  four play --best-of 3 --clock 3+2\n  four play --from 4453"
    )]
    Play(play::ComputerArgs),
    /// Print the rounds that you have finished
    History(history::HistoryArgs),
    /// See the move that decided a round and why, and try another
    #[command(after_help = "Examples:\n  four review\n  four review 4 4 5 3\n  four review d1 d2 e1 c1")]
    Review(review::ReviewArgs),
    /// Solve puzzles from your own mistakes
    Practice(play::PracticeArgs),
    /// Print the verdict or the score of a position, or of each line of moves
    #[command(after_help = "Examples:\n  four solve 4453\n  four solve --exact positions.txt")]
    Solve(solve::SolveArgs),
    /// Write a stopped host's tables, seats and rounds as JSON Lines
    #[command(after_help = "Example:\n  four export > games.jsonl")]
    Export(store::ExportArgs),
    /// Make an export this machine's host
    Import(store::ImportArgs),
    /// Free the seats of a stopped host's table, for players who have lost their secrets
    Free(store::FreeArgs),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  four completions bash > ~/.local/share/bash-completion/completions/four")]
    Completions(CompletionsArgs),
    /// Print the man page
    Man(ManArgs),
}

/// As on Linux and macOS. Windows gives the main thread one or two MiB, which an unoptimised build overflows.
const STACK_BYTES: usize = 8 << 20;

fn run_command() -> Result<ExitCode> {
    let run = || Cli::parse().run();
    if !cfg!(windows) {
        return run();
    }
    let command = thread::Builder::new().name("command".into()).stack_size(STACK_BYTES).spawn(run)?;
    command.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn main() -> ExitCode {
    run_command().unwrap_or_else(|error| {
        // Whoever reads the output, such as `head`, has seen enough.
        if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let message = Text::from(format!("{error:#}"));
        _ = writeln!(io::stderr(), "four: {}.", message.trim_end_matches('.'));
        ExitCode::FAILURE
    })
}

impl Cli {
    fn run(self) -> Result<ExitCode> {
        logging::start(matches!(self.command, Some(Command::Serve(_))));
        let data = || data_folder(self.data.clone());
        let client = || data().map(|data| self.display.options(data));
        match self.command {
            None => play::run(Start::Home, client()?),
            Some(Command::Host(host)) => host.run(client()?),
            Some(Command::Serve(serve)) => serve.run(data()?),
            Some(Command::Guests(guests)) => guests.run(&data()?),
            Some(Command::Join(join)) => join.run(client()?),
            Some(Command::Watch(visit)) => visit.run(Start::Watch, client()?),
            Some(Command::Local(local)) => local.run(client()?),
            Some(Command::Play(computer)) => computer.run(client()?),
            Some(Command::History(history)) => history.run(&data()?),
            Some(Command::Review(review)) => review.run(client()?),
            Some(Command::Practice(practice)) => practice.run(client()?),
            Some(Command::Solve(solve)) => return solve.run(),
            Some(Command::Export(export)) => export.run(&data()?),
            Some(Command::Import(import)) => import.run(&data()?),
            Some(Command::Free(free)) => free.run(&data()?),
            Some(Command::Completions(completions)) => completions.run(Self::command()),
            Some(Command::Man(man)) => man.run(Self::command()),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

fn data_folder(named: Option<PathBuf>) -> Result<PathBuf> {
    if let Some(folder) = named {
        return Ok(folder);
    }
    // clap would refuse an empty variable, which shells and service files use to mean "not set".
    if let Some(folder) = std::env::var_os("FOUR_DATA")
        && !folder.is_empty()
    {
        return Ok(folder.into());
    }
    let usual = directories::ProjectDirs::from("", "", "four-in-a-row");
    let usual = usual.context("this user has no home folder. Name a data folder with --data DIR")?;
    Ok(usual.data_local_dir().to_path_buf())
}

#[derive(Args)]
struct CompletionsArgs {
    shell: clap_complete::Shell,
}

impl CompletionsArgs {
    fn run(self, mut four: clap::Command) -> Result<()> {
        // clap_complete panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut four, "four", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

#[derive(Args)]
struct ManArgs {
    /// Write the page, and one for each command, into this folder instead
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

impl ManArgs {
    fn run(self, four: clap::Command) -> Result<()> {
        let Some(folder) = self.into else {
            return Ok(clap_mangen::Man::new(four).render(&mut io::stdout())?);
        };
        let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(four, &folder));
        written.with_context(|| format!("cannot write the man pages into {}", folder.display()))
    }
}
