//! Where a command writes: a file, which appears only when it is whole, or standard output.

use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::World;
use same_file::Handle;
use tempfile::SpooledTempFile;

use super::{Failure, bad_flag};
use crate::atomic_file::{self, AtomicFile, resolve};
use crate::editor::document;
use crate::text::text;

enum Sink {
    Standard(BufWriter<Box<dyn Write + Send + Sync>>),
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

/// Standard output or standard error, if a path leads to the file that the shell has sent it to.
/// Writing through the stream keeps our place among whatever else is written there.
fn standard_stream(path: &Path) -> Option<Box<dyn Write + Send + Sync>> {
    let is = |stream: fn() -> io::Result<Handle>| {
        path.is_file()
            && atomic_file::names_a_descriptor(path)
            && Handle::from_path(path).is_ok_and(|file| stream().is_ok_and(|stream| stream == file))
    };
    if is_standard(path) || is(Handle::stdout) {
        Some(Box::new(io::stdout()))
    } else {
        is(Handle::stderr).then(|| Box::new(io::stderr()) as _)
    }
}

impl Output {
    pub fn create(path: &Path) -> Result<Self, Failure> {
        let sink = match standard_stream(path) {
            Some(stream) => Sink::Standard(BufWriter::new(stream)),
            None => {
                Sink::File(AtomicFile::create(path).map_err(|error| Failure::writing(path, error))?)
            }
        };
        Ok(Self { path: path.to_owned(), sink })
    }

    /// One for CSV. Without a byte-order mark, Excel takes UTF-8 for the system's own encoding.
    pub fn table(path: &Path, with_mark: bool) -> Result<Self, Failure> {
        let mut output = Self::create(path)?;
        output.write(|out| out.write_all(if with_mark { "\u{feff}".as_bytes() } else { &[] }))?;
        Ok(output)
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

    pub fn write_scene(&mut self, world: &mut World) -> Result<(), Failure> {
        self.write(|mut out| document::for_saving(world).write(&mut out))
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
        Self::finish_all([self])
    }

    /// No file is replaced until all of them are whole.
    pub fn finish_all(outputs: impl IntoIterator<Item = Self>) -> Result<(), Failure> {
        let (mut paths, mut files) = (Vec::new(), Vec::new());
        for Self { path, sink } in outputs {
            let failure = |error| Failure::writing(&path, error);
            match sink {
                Sink::Standard(mut out) => out.flush().map_err(failure)?,
                Sink::File(file) => {
                    files.push(file.close().map_err(failure)?);
                    paths.push(path);
                }
                Sink::Spool(_) => {}
            }
        }
        atomic_file::put_in_place(&files)
            .map_err(|(index, error)| Failure::writing(&paths[index], error))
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
