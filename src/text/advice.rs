//! Quotes the user's words, and guesses at what they meant.

use super::text;

/// Suggests the known word that was probably meant, or else lists them.
pub fn advice<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    const MOST_LISTED: usize = 40;
    let word = excerpt(word).to_lowercase();
    let likeness = known
        .clone()
        .map(|known| (strsim::jaro_winkler(&word, &excerpt(known).to_lowercase()), known));
    match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness > 0.8 => {
            text!("advice-nearest", nearest = excerpt(nearest))
        }
        _ => {
            let more = known.clone().nth(MOST_LISTED).map(|_| "…".to_owned());
            let listed: Vec<_> = known.take(MOST_LISTED).map(excerpt).chain(more).collect();
            text!("advice-known", known = listed.join(", "))
        }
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
