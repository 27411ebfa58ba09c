//! Where a command writes: a file, which appears only when it is whole, or standard output.

use std::io::{self, BufWriter, Seek, Stdout, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::World;
use tempfile::SpooledTempFile;

use super::{Failure, bad_flag};
use crate::scene::Scene;
use crate::scene::atomic_file::{AtomicFile, resolve};
use crate::text::text;

enum Sink {
    Standard(BufWriter<Stdout>),
    File(AtomicFile),
    /// Rows that wait for their turn in another output.
    Spool(BufWriter<SpooledTempFile>),
}

pub struct Output {
    path: PathBuf,
    sink: Sink,
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl Output {
    pub fn create(path: &Path) -> Result<Self, Failure> {
        let sink = if is_standard(path) {
            Sink::Standard(BufWriter::new(io::stdout()))
        } else {
            Sink::File(AtomicFile::create(path).map_err(|error| Failure::writing(path, error))?)
        };
        Ok(Self { path: path.to_owned(), sink })
    }

    pub fn spool() -> Self {
        Self {
            path: std::env::temp_dir(),
            sink: Sink::Spool(BufWriter::new(SpooledTempFile::new(1 << 18))),
        }
    }

    /// Takes over what was written to a spool.
    pub fn append(&mut self, spool: Self) -> Result<(), Failure> {
        let Sink::Spool(rows) = spool.sink else { return Ok(()) };
        self.write(|out| {
            let mut rows = rows.into_inner()?;
            rows.rewind()?;
            io::copy(&mut rows, out).map(drop)
        })
    }

    /// Writes the world as a scene.
    pub fn save(path: &Path, world: &mut World) -> Result<(), Failure> {
        let mut output = Self::create(path)?;
        output.write(|mut out| Scene::for_saving(world).write(&mut out))?;
        output.finish()
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let written = match &mut self.sink {
            Sink::Standard(out) => write(out),
            Sink::File(file) => write(file),
            Sink::Spool(spool) => write(spool),
        };
        written.map_err(|error| Failure::writing(&self.path, error))
    }

    pub fn finish(self) -> Result<(), Failure> {
        let finished = match self.sink {
            Sink::Standard(mut out) => out.flush(),
            Sink::File(file) => file.finish(),
            Sink::Spool(_) => Ok(()),
        };
        finished.map_err(|error| Failure::writing(&self.path, error))
    }
}

/// Refuses two of these files being one, where the second would destroy the first.
pub fn check_distinct(files: &[(&str, Option<&Path>)]) -> Result<(), Failure> {
    let identity = |path: &Path| match path {
        _ if is_standard(path) => Some(path.to_owned()),
        // Any number of outputs may go to a device such as /dev/null.
        _ if path.exists() && !path.is_file() => None,
        _ => resolve(path).ok(),
    };
    let mut seen: Vec<(&str, PathBuf)> = Vec::new();
    for (flag, path) in files.iter().filter_map(|&(flag, path)| Some((flag, path?))) {
        let Some(identity) = identity(path) else { continue };
        if let Some((other, _)) = seen.iter().find(|(_, earlier)| *earlier == identity) {
            return Err(bad_flag(flag, text!("same-file", file = path.display(), other = other)));
        }
        seen.push((flag, identity));
    }
    Ok(())
}
