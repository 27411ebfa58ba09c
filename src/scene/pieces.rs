//! Cuts a long scene into pieces that are each TOML by themselves. Parsed TOML takes ten times the
//! memory of its text, so a million balls are parsed a few pieces at a time, on all cores.
//!
//! A cut comes before a line that begins with `[[`. Such a line could also be inside a text or an
//! array, but then the piece before it does not parse, and the reader falls back on the whole.

use std::collections::HashMap;

use toml::de::{DeTable, DeValue};

/// The least bytes in each piece but the last.
pub const SIZE: usize = 32 << 10;

pub struct Piece<'a> {
    /// Where it begins in the whole text.
    pub start: usize,
    pub text: &'a str,
    pub top: DeTable<'a>,
}

impl<'a> Piece<'a> {
    pub fn parse((start, text): (usize, &'a str)) -> Result<Self, toml::de::Error> {
        Ok(Self { start, text, top: DeTable::parse(text)?.into_inner() })
    }
}

/// Each piece's start and its text.
pub fn cut(text: &str) -> Vec<(usize, &str)> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    loop {
        let from = text.ceil_char_boundary(start + SIZE);
        let Some(end) = text[from..].find("\n[[").map(|at| from + at + 1) else {
            pieces.push((start, &text[start..]));
            return pieces;
        };
        pieces.push((start, &text[start..end]));
        start = end;
    }
}

/// The names at the top of the pieces so far, and whether each is a list of `[[tables]]`.
#[derive(Default)]
pub struct Names(HashMap<String, bool>);

impl Names {
    /// Whether a piece means by itself what it means after the others: all that it shares with them
    /// are lists, to which it adds entries.
    pub fn admit(&mut self, piece: &Piece) -> bool {
        piece.top.iter().all(|(name, node)| {
            let has_header = |start: usize| piece.text[start..].starts_with("[[");
            let is_list = matches!(node.get_ref(), DeValue::Array(entries)
                if entries.first().is_some_and(|entry| entry.get_ref().is_table() && has_header(entry.span().start)));
            self.0.insert(name.get_ref().to_string(), is_list).is_none_or(|was_list| was_list && is_list)
        })
    }
}
