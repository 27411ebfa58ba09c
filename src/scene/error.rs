//! Bad input, with its place and its cause.

use std::io;
use std::path::Path;

use crate::text::text;
pub use crate::text::{advice, excerpt};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct InputError {
    pub place: String,
    pub cause: String,
}

impl InputError {
    pub fn new(place: impl ToString, cause: String) -> Self {
        Self { place: place.to_string(), cause }
    }

    pub fn cannot_write(path: &Path, error: &io::Error) -> Self {
        Self::new(path.display(), text!("cannot-write", reason = error))
    }
}
