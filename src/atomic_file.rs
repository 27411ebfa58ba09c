//! Writes a file whole or not at all: to a temporary file beside it, which then takes its name.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// The temporary files that exist just now, and whether any file has yet been put in its place.
pub struct Unfinished {
    files: Vec<TempPath>,
    pub any_replaced: bool,
}

static UNFINISHED: Mutex<Unfinished> =
    Mutex::new(Unfinished { files: Vec::new(), any_replaced: false });

fn unfinished() -> MutexGuard<'static, Unfinished> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Unfinished {
    fn take(&mut self, path: &Path) -> Option<TempPath> {
        let index = self.files.iter().position(|file| **file == *path)?;
        Some(self.files.swap_remove(index))
    }
}

/// Removes the temporary files, for a program that is about to end. While the result is held, no
/// file is begun or put in its place.
pub fn abandon_all() -> MutexGuard<'static, Unfinished> {
    let mut unfinished = unfinished();
    unfinished.files.clear();
    unfinished
}

pub struct AtomicFile {
    out: BufWriter<File>,
    /// A device or a pipe has none, and is written to directly.
    rename: Option<Rename>,
}

struct Rename {
    temporary: PathBuf,
    destination: PathBuf,
}

impl Drop for Rename {
    fn drop(&mut self) {
        unfinished().take(&self.temporary);
    }
}

/// A file that is whole and on the disk, and lacks only its name.
pub struct Written(Option<Rename>);

impl AtomicFile {
    /// Until it is finished, a file that is already there stays as it is.
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file() || names_a_descriptor(path))
        {
            let stream = File::options().append(true).open(path)?;
            return Ok(Self { out: BufWriter::new(stream), rename: None });
        }
        check_replaceable(path)?;
        let destination = resolve(path)?;
        let folder = destination.parent().ok_or(io::ErrorKind::InvalidFilename)?;
        let (file, rename) = {
            let mut unfinished = unfinished();
            // Made as any new file is, where `tempfile` would make it private.
            let made = tempfile::Builder::new()
                .prefix(".sloshbox-")
                .make_in(folder, |name| File::create_new(name));
            let (file, temporary) =
                made.map_err(|error| io::Error::from(error.kind()))?.into_parts();
            let rename = Rename { temporary: temporary.to_path_buf(), destination };
            unfinished.files.push(temporary);
            (file, rename)
        };
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { out: BufWriter::new(file), rename: Some(rename) })
    }

    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    pub fn finish(self) -> io::Result<()> {
        put_in_place(&[self.close()?]).map_err(|(_, error)| error)
    }

    /// Does all that is likely to fail.
    pub fn close(self) -> io::Result<Written> {
        let file = self.out.into_inner()?;
        if let Some(rename) = &self.rename {
            file.sync_all()?;
            check_replaceable(&rename.destination)?;
        }
        Ok(Written(self.rename))
    }
}

/// Gives these files their names, with no interruption between them. On failure, returns the index
/// of the one at fault.
pub fn put_in_place(files: &[Written]) -> Result<(), (usize, io::Error)> {
    let mut unfinished = unfinished();
    for (index, Written(rename)) in files.iter().enumerate() {
        if let Some(Rename { temporary, destination }) = rename {
            let temporary =
                unfinished.take(temporary).ok_or((index, io::ErrorKind::Interrupted.into()))?;
            temporary.persist(destination).map_err(|error| (index, error.error))?;
            unfinished.any_replaced = true;
        }
    }
    Ok(())
}

/// Refuses a file that is read-only, or that a program such as Excel has locked.
fn check_replaceable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(existing) if existing.permissions().readonly() => {
            Err(io::ErrorKind::PermissionDenied.into())
        }
        Ok(_) => File::options().append(true).open(path).map(drop),
        Err(_) => Ok(()),
    }
}

/// Such as `/dev/fd/3`, or `/dev/stdout`, which is a link to one. The shell has opened the file
/// behind it, perhaps to add to it, so that file is not ours to replace.
pub fn names_a_descriptor(path: &Path) -> bool {
    const MOST_LINKS: usize = 40;
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    let links = std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS);
    links.filter_map(|link| fs::canonicalize(link.parent()?).ok()).any(|folder| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    })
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
