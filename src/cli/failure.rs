//! How a command ends when it does not end well.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use bevy::prelude::World;

use crate::physics::Fault;
use crate::scene::InputError;
use crate::text::text;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    BadInput(#[from] InputError),
    /// Whoever was reading the output has seen enough, as `head` does.
    #[error("")]
    OutputClosed,
    #[error("{0}")]
    Other(String),
}

impl Failure {
    pub fn writing(path: &Path, error: io::Error) -> Self {
        let problem = InputError::cannot_write(path, &error);
        match error.kind() {
            ErrorKind::BrokenPipe => Self::OutputClosed,
            ErrorKind::NotFound
            | ErrorKind::IsADirectory
            | ErrorKind::NotADirectory
            | ErrorKind::InvalidFilename => problem.into(),
            _ => Self::Other(problem.to_string()),
        }
    }

    pub fn stopped(scene: &Path, fault: Fault, world: &mut World) -> Self {
        Self::Other(format!("{}: {}", scene.display(), fault.describe(world)))
    }

    /// Tells the user, and gives the exit status.
    pub fn report(&self) -> ExitCode {
        let status = match self {
            Self::OutputClosed => return ExitCode::FAILURE,
            Self::BadInput(_) => 2,
            Self::Other(_) => 1,
        };
        tell(&text!("failure", message = self));
        ExitCode::from(status)
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
