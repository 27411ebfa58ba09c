//! Writes a file whole or not at all: to a temporary file beside it, which then takes its name.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Scene;

pub struct AtomicFile {
    out: BufWriter<File>,
    /// The temporary file and its destination. A device or a pipe is written to directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Until [`Self::finish`], a file that is already there stays as it is.
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self { out: BufWriter::new(File::create(path)?), rename: None });
        }
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let path = resolve(path)?;
        let folder = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
        // Made as any new file is, where `tempfile` would make it private.
        let temporary = tempfile::Builder::new()
            .prefix(".sloshbox-")
            .make_in(folder, |name| File::create_new(name));
        let (file, temporary) =
            temporary.map_err(|error| io::Error::from(error.kind()))?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { out: BufWriter::new(file), rename: Some((temporary, path)) })
    }

    pub fn write_whole(
        path: &Path,
        write: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = Self::create(path)?;
        write(&mut file)?;
        file.finish()
    }

    pub fn finish(self) -> io::Result<()> {
        let file = self.out.into_inner()?;
        if let Some((temporary, path)) = self.rename {
            file.sync_all()?;
            drop(file);
            temporary.persist(path)?;
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The absolute path of a file, through any links. The file need not exist yet, but its folder must.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let path = std::path::absolute(path)?;
        let (folder, name) =
            path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

impl Scene {
    pub fn save(&self, path: &Path) -> io::Result<()> {
        AtomicFile::write_whole(path, |file| self.write(file))
    }
}
