//! The command line.

pub mod arguments;
mod calibrate;
mod failure;
mod figure;
mod fit;
mod output;
mod progress;
mod render;
mod run;
mod sweep;
pub mod tables;
mod timing;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};

pub use failure::{Failure, tell};
pub use output::Output;

use crate::atomic_file;
use crate::lab::table::Table;
use crate::scene::{InputError, Source, built_in};
use crate::signals::{self, Signal};
use crate::text::text;

#[derive(Parser)]
#[command(name = "sloshbox", version, about = text!("help-about"))]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
    /// It has been obeyed by the time that this is parsed.
    #[arg(long, global = true, value_name = "en|zh", help = text!("help-lang"), long_help = None)]
    #[arg(value_parser = ["en", "zh"], hide_possible_values = true)]
    lang: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(about = text!("help-scenes"))]
    Scenes,
    #[command(about = text!("help-run"))]
    Run(run::Run),
    #[command(about = text!("help-sweep"))]
    Sweep(Box<sweep::Arguments>),
    #[command(about = text!("help-render"))]
    Render(render::Render),
    #[command(about = text!("help-fit"))]
    Fit(fit::Arguments),
    #[command(about = text!("help-calibrate"))]
    Calibrate(calibrate::Arguments),
    #[command(about = text!("help-table"))]
    Table {
        #[arg(help = text!("help-table-file"))]
        file: PathBuf,
        #[arg(long, help = text!("help-bom"))]
        bom: bool,
    },
}

#[derive(Args)]
pub struct Play {
    #[arg(help = text!("help-scene"))]
    pub scene: Option<PathBuf>,
    #[arg(long, help = text!("help-paused"))]
    pub paused: bool,
    #[arg(long, value_name = "FILE", help = text!("help-save-on-close"))]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub setup: Setup,
}

/// What every command that takes a scene also takes.
#[derive(Args)]
pub struct Setup {
    #[arg(long = "set", value_name = "KEY=VALUE", help = text!("help-set"))]
    settings: Vec<String>,
    #[arg(long, value_name = "N", help = text!("help-threads"), allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Setup {
    /// Finds a file or a built-in scene, and starts the threads that will step it.
    pub fn source(&self, path: &Path) -> Result<Source, Failure> {
        self.prepare(Source::find(path)?)
    }

    pub fn prepare(&self, source: Source) -> Result<Source, Failure> {
        self.start_threads().map(|()| source.with(&self.settings))
    }

    fn start_threads(&self) -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(|error| Failure::Other(text!("no-threads", reason = error)))
    }
}

impl Command {
    pub fn execute(self) -> Result<(), Failure> {
        signals::on_request_to_end(end_at_once);
        match self {
            Self::Scenes => list_scenes().map_err(|error| Failure::writing("-".as_ref(), error)),
            Self::Run(run) => run.execute(),
            Self::Sweep(sweep) => sweep.execute(),
            Self::Render(render) => render.execute(),
            Self::Fit(fit) => fit.execute(),
            Self::Calibrate(calibrate) => calibrate.execute(),
            Self::Table { file, bom } => {
                let (table, mut out) = (Table::open(&file)?, Output::table("-".as_ref(), bom)?);
                out.write(|out| tables::write_measured(&table, out))?;
                table.note.iter().for_each(|note| tell(note));
                out.finish()
            }
        }
    }
}

/// Leaves the old files as they were, and no temporary ones.
fn end_at_once(signal: Signal) {
    let unfinished = atomic_file::abandon_all();
    if !unfinished.any_replaced {
        Failure::Other(text!("interrupted")).report();
    }
    if signal.is_ctrl_c() { std::process::exit(1) } else { signal.end_process() }
}

fn list_scenes() -> std::io::Result<()> {
    let width = built_in::ALL.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    let mut out = std::io::stdout().lock();
    built_in::load_all().try_for_each(|(name, scene)| {
        writeln!(out, "{name:width$}  {}", built_in::translated(&scene.about.title))
    })
}

fn bad_flag(flag: &str, cause: String) -> Failure {
    InputError::new(flag, cause).into()
}
