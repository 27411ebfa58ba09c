//! Bad input, with its place and its cause.

use std::io;
use std::path::Path;

use crate::text::text;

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

/// Suggests the known word that was probably meant, or else lists them all.
pub fn advice<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let word = excerpt(word).to_lowercase();
    let likeness = known.clone().map(|known| (strsim::jaro_winkler(&word, known), known));
    match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness > 0.8 => text!("advice-nearest", nearest = nearest),
        _ => text!("advice-known", known = known.collect::<Vec<_>>().join(", ")),
    }
}

/// The user's text on one line, cut short if it is long.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let printable = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut short: String = printable.clone().take(LONGEST).collect();
    if printable.clone().nth(LONGEST).is_some() {
        short.push('…');
    }
    short
}
