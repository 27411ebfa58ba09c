//! What differs between a desktop and a browser: files, threads and the clock.
//!
//! Its two parts offer the same names, so the rest of the program is the same on both. A browser has one thread, which also
//! draws. So long work is `async`, and awaits [`pause`] after each step.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use std::io;
use std::path::Path;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;

/// A page has no folders to look through, and cannot quit.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// Writes a file whole or not at all.
pub fn write_file(
    path: &Path,
    write: impl FnOnce(&mut NewFile) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = NewFile::create(path)?;
    write(&mut file)?;
    file.finish()
}
