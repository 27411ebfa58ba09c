//! Counts what a scene lists, without parsing it. Parsed TOML takes many times the memory of its
//! text, so a file beyond the limits is refused here, after one pass over its tokens.

use std::collections::HashMap;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::draft::Table;
use super::validate;
use crate::model::{BodyKind, InstrumentKind, LinkKind};

#[derive(Default)]
struct Census<'a> {
    /// The entries of each list of tables.
    entries: HashMap<Table, usize>,
    wall_points: usize,
    most_corners: usize,
    most_measured_points: usize,
    most_profile_points: usize,
    /// The table and the key that the present token is in, and how many rows that key has had.
    table: Option<Table>,
    key: &'a str,
    rows: usize,
}

pub fn check(text: &str) -> Result<(), String> {
    let census = Census::of(text);
    let count = |tables: &[Table]| -> usize {
        tables.iter().filter_map(|table| census.entries.get(table)).sum()
    };
    validate::ball_count(count(&BodyKind::ALL.map(Table::Body)) as u64)?;
    validate::link_count(count(&LinkKind::ALL.map(Table::Link)))?;
    validate::particle_count(count(&[Table::Particle]) as u64)?;
    validate::generator_count(count(&Table::GENERATORS))?;
    validate::bottle_count(count(&[Table::Bottle]))?;
    validate::pocket_count(count(&[Table::Pocket]))?;
    validate::lab_counts(
        count(&[Table::Plot]),
        count(&InstrumentKind::ALL.map(Table::Instrument)),
    )?;
    validate::wall_point_count(census.wall_points)?;
    validate::corner_count(census.most_corners)?;
    validate::measured_point_count(census.most_measured_points)?;
    validate::profile_point_count(census.most_profile_points)
}

impl<'a> Census<'a> {
    fn of(text: &'a str) -> Self {
        let mut census = Self::default();
        // The brackets that are open, whether a value has begun on this line, and the last word.
        let (mut depth, mut in_value, mut word) = (0_usize, false, "");
        for token in Source::new(text).lex() {
            match token.kind() {
                TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString
                    if !in_value =>
                {
                    word = text[token.span().start()..token.span().end()].trim_matches(['"', '\'']);
                }
                TokenKind::Equals if !in_value => {
                    (in_value, census.key, census.rows) = (true, word, 0)
                }
                TokenKind::Newline if depth == 0 => in_value = false,
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                    depth += 1;
                    if in_value && depth == 2 {
                        census.count_row();
                    }
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    if !in_value && depth == 2 {
                        census.table = Table::named(word);
                        census.count_entry(census.table);
                    }
                    depth = depth.saturating_sub(1);
                }
                _ => {}
            }
        }
        census
    }

    fn count_entry(&mut self, table: Option<Table>) {
        if let Some(table) = table {
            *self.entries.entry(table).or_default() += 1;
        }
    }

    /// A point of a list of points, or an entry of a list of tables that is written inline.
    fn count_row(&mut self) {
        self.rows += 1;
        match (self.table, self.key) {
            (Some(Table::Wall(_)), "points") => self.wall_points += 1,
            (Some(Table::Body(_)), "points") => {
                self.most_corners = self.most_corners.max(self.rows)
            }
            (Some(Table::Plot), "measured") => {
                self.most_measured_points = self.most_measured_points.max(self.rows)
            }
            (Some(Table::Bottle), "profile") => {
                self.most_profile_points = self.most_profile_points.max(self.rows)
            }
            (None, key) => self.count_entry(Table::named(key)),
            _ => {}
        }
    }
}
