//! From a name or a file to the text of a scene.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::decoding::decode;
use super::error::advice;
use super::{InputError, Scene, built_in, from_text};
use crate::model::limits;
use crate::text::text;

/// Loads a file, or else the built-in scene of that name, and applies each `KEY=VALUE`.
pub fn load(source: &Path, settings: &[String]) -> Result<Scene, InputError> {
    from_text(&source.to_string_lossy(), &text_of(source)?, settings)
}

pub fn from_file(path: &Path, settings: &[String]) -> Result<Scene, InputError> {
    from_text(&path.to_string_lossy(), &read_text(path)?, settings)
}

/// Of a file, or else of the built-in scene of that name.
pub fn text_of(source: &Path) -> Result<String, InputError> {
    let name = source.to_string_lossy();
    match built_in::find(&name) {
        Some(text) if !source.is_file() => Ok(text.to_owned()),
        _ if source.extension().is_none() && source.iter().count() == 1 && !source.exists() => {
            let advice = advice(&name, built_in::ALL.iter().map(|(name, _)| *name));
            Err(InputError::new(name, text!("no-such-scene", advice = advice)))
        }
        _ => read_text(source),
    }
}

fn read_text(path: &Path) -> Result<String, InputError> {
    decode(read_bytes(path, limits::FILE_BYTES)?)
        .map_err(|line| InputError::new(path.display(), text!("not-text", line = line)))
}

/// Refuses a file of more than `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let refused = |cause| InputError::new(path.display(), cause);
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => refused(text!("no-such-file")),
        _ => refused(text!("cannot-read", reason = error)),
    };
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    // A pipe does not say how long it is.
    if file.metadata().map_err(unreadable)?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit
    {
        return Err(refused(text!("file-too-large", limit = limit >> 20)));
    }
    Ok(bytes)
}
