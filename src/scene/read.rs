//! Reads TOML into a draft, checking each value where its line is still known.

use std::collections::HashMap;
use std::ops::Range;

use bevy::math::DVec2;
use rayon::prelude::*;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::draft::{self, Draft, Table};
use super::error::{advice, excerpt};
use super::field::{BallName, Ends, Field, Kind, Section, Value};
use super::pieces::{self, Names, Piece};
use super::{FORMAT, InputError, census, constants, slips, validate};
use crate::model::Typed;
use crate::text::{exact, text};

type Node<'a> = Spanned<DeValue<'a>>;

pub struct Reader<'a> {
    file: &'a str,
    text: &'a str,
    /// Where in the text each entry of each list starts.
    starts: HashMap<Table, Vec<usize>>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text, starts: HashMap::new() }
    }

    pub fn read(&mut self) -> Result<Draft, InputError> {
        census::check(self.text).map_err(|cause| InputError::new(self.file, cause))?;
        self.read_in_pieces().unwrap_or_else(|| {
            let whole = Piece::parse((0, self.text)).map_err(|error| self.syntax_error(&error))?;
            let mut draft = Draft::default();
            self.starts.clear();
            self.read_piece(&mut draft, &whole).map(|()| draft)
        })
    }

    /// `None` if the pieces do not stand by themselves.
    fn read_in_pieces(&mut self) -> Option<Result<Draft, InputError>> {
        const AT_ONCE: usize = 32;
        let (mut draft, mut names) = (Draft::default(), Names::default());
        for some in pieces::cut(self.text).chunks(AT_ONCE) {
            // A lone piece is parsed here, and starts no threads.
            let parsed: Option<Vec<Piece>> = match some {
                [one] => Some(vec![Piece::parse(*one).ok()?]),
                _ => some.par_iter().map(|&piece| Piece::parse(piece).ok()).collect(),
            };
            for piece in parsed? {
                if !names.admit(&piece) {
                    return None;
                }
                if let Err(error) = self.read_piece(&mut draft, &piece) {
                    return Some(Err(error));
                }
            }
        }
        Some(Ok(draft))
    }

    fn read_piece(&mut self, draft: &mut Draft, piece: &Piece) -> Result<(), InputError> {
        if piece.start == 0 {
            self.check_format(&piece.top)?;
        }
        for (key, node) in &piece.top {
            let (name, at) = (key.get_ref().as_ref(), piece.start + key.span().start);
            if let Some(table) = Table::named(name) {
                self.read_tables(draft, table, (piece, node), at)?;
            } else if let Some(field) =
                draft.scene.about.fields().iter_mut().find(|f| f.key == name)
            {
                fill(field, node, piece.text).map_err(|cause| self.error(at, name, cause))?;
            } else if name != "format" {
                return Err(self.error(at, &excerpt(name), unknown_key(name, &draft::top_keys())));
            }
        }
        Ok(())
    }

    /// An error about a whole entry of a list, or about one of its keys.
    pub fn error_in(
        &self,
        table: Table,
        index: usize,
        key: Option<&str>,
        cause: String,
    ) -> InputError {
        self.error(self.starts[&table][index], &path(table, index, key), cause)
    }

    /// Likewise, by its name if it has one.
    pub fn error_in_named(
        &self,
        (table, index): (Table, usize),
        name: &str,
        key: &str,
        cause: String,
    ) -> InputError {
        let which = if name.is_empty() { index.to_string() } else { excerpt(name) };
        self.error(self.starts[&table][index], &format!("{}.{which}.{key}", table.name()), cause)
    }

    fn error(&self, at: usize, path: &str, cause: String) -> InputError {
        InputError::new(format!("{}: {path}", self.line_of(at)), cause)
    }

    fn line_of(&self, at: usize) -> String {
        let line = self.text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
        text!("file-line", file = self.file, line = line)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> InputError {
        let Some(Range { start, .. }) = error.span() else {
            return InputError::new(
                self.file,
                text!("not-toml-anywhere", reason = error.message()),
            );
        };
        let line_start =
            self.text.get(..start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        let reason = slips::slip_in(line).unwrap_or_else(|| error.message().to_owned());
        let cause = text!("not-toml", reason = reason, line = excerpt(line));
        InputError::new(self.line_of(start), cause)
    }

    /// Comes first, since a newer file may be full of keys that this program has never heard of.
    fn check_format(&self, top: &DeTable) -> Result<(), InputError> {
        let Some(node) = top.get("format") else {
            let slip = top.keys().find_map(|key| {
                Some((key.span().start, slips::miswritten(key.get_ref(), ["format"].into_iter())?))
            });
            if let Some((at, cause)) = slip {
                return Err(self.error(at, "format", cause));
            }
            return Err(InputError::new(self.file, text!("no-format", format = FORMAT)));
        };
        let written = excerpt(&self.text[node.span()]);
        let cause = match count(node.get_ref()) {
            Some(FORMAT) => return Ok(()),
            Some(format) if format > FORMAT => {
                text!("newer-format", found = written, format = FORMAT)
            }
            _ => validate::refusal(text!("rule-format", format = FORMAT), &written),
        };
        Err(self.error(node.span().start, "format", cause))
    }

    fn read_tables(
        &mut self,
        draft: &mut Draft,
        table: Table,
        (piece, node): (&Piece, &Node),
        at: usize,
    ) -> Result<(), InputError> {
        let misshapen = || text!("misshapen-table", header = table.header());
        let entries = match node.get_ref() {
            DeValue::Array(entries) if table.is_list() => &entries[..],
            DeValue::Table(_) if !table.is_list() => std::slice::from_ref(node),
            _ => return Err(self.error(at, table.name(), misshapen())),
        };
        let starts = self.starts.entry(table).or_default();
        let first = starts.len();
        starts.extend(entries.iter().map(|entry| piece.start + entry.span().start));
        for (index, entry) in (first..).zip(entries) {
            let Some(keys) = entry.get_ref().as_table() else {
                return Err(self.error_in(table, index, None, misshapen()));
            };
            if table == Table::Constants {
                return self.read_constants(draft, piece, keys);
            }
            self.read_table(&mut draft.fields(table, index), (piece, keys), table, index)?;
        }
        Ok(())
    }

    fn read_constants(
        &self,
        draft: &mut Draft,
        piece: &Piece,
        keys: &DeTable,
    ) -> Result<(), InputError> {
        keys.iter().try_for_each(|(key, node)| {
            let (name, constants, mut value) =
                (key.get_ref().as_ref(), &mut draft.scene.constants, 0.0);
            fill(&mut constants::field(name, &mut value), node, piece.text)
                .and_then(|()| {
                    constants.set(name, value);
                    constants::check(constants)
                })
                .map_err(|cause| {
                    self.error(
                        piece.start + key.span().start,
                        &path(Table::Constants, 0, Some(name)),
                        cause,
                    )
                })
        })
    }

    fn read_table(
        &self,
        fields: &mut [Field],
        (piece, keys): (&Piece, &DeTable),
        table: Table,
        index: usize,
    ) -> Result<(), InputError> {
        for (key, node) in keys {
            let name = key.get_ref().as_ref();
            fill_key(fields, name, node, piece.text).map_err(|(name, cause)| {
                let named = keys.get("name").and_then(|name| name.get_ref().as_str());
                let path = match named {
                    Some(ball) => format!("{}.{}.{}", table.name(), excerpt(ball), excerpt(&name)),
                    None => path(table, index, Some(&name)),
                };
                self.error(piece.start + key.span().start, &path, cause)
            })?;
        }
        match fields.iter().find(|field| field.required && !keys.contains_key(field.key)) {
            Some(field) => {
                Err(self.error_in(table, index, None, text!("missing-key", key = field.key)))
            }
            None => Ok(()),
        }
    }
}

/// As `--set` would name it.
fn path(table: Table, index: usize, key: Option<&str>) -> String {
    let parts = [
        Some(table.name().to_owned()),
        table.is_list().then(|| index.to_string()),
        key.map(excerpt),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(".")
}

pub fn unknown_key(key: &str, known: &[&str]) -> String {
    let advice = slips::miswritten(key, known.iter().copied())
        .unwrap_or_else(|| advice(key, known.iter().copied()));
    text!("unknown-key", key = excerpt(key), advice = advice)
}

pub fn find<'f, 'a>(fields: &'f mut [Field<'a>], key: &str) -> Result<&'f mut Field<'a>, String> {
    match fields.iter().position(|field| field.spelling() == key) {
        Some(index) => Ok(&mut fields[index]),
        None => Err(unknown_key(key, &fields.iter().map(Field::spelling).collect::<Vec<_>>())),
    }
}

/// Whether a key is a table of its own, whose keys the fields spell as `shake.until`.
pub fn is_group(fields: &[Field], key: &str) -> bool {
    fields.iter().any(|field| {
        field.key.as_bytes().get(key.len()) == Some(&b'.') && field.key.starts_with(key)
    })
}

/// On failure, returns the key at fault and the cause.
pub fn fill_key(
    fields: &mut [Field],
    key: &str,
    node: &Node,
    text: &str,
) -> Result<(), (String, String)> {
    let refused = |cause| (key.to_owned(), cause);
    if !is_group(fields, key) {
        return find(fields, key).and_then(|field| fill(field, node, text)).map_err(refused);
    }
    let written = text.get(node.span()).unwrap_or_default();
    let keys = node
        .get_ref()
        .as_table()
        .ok_or_else(|| refused(validate::refusal(text!("rule-group"), written)))?;
    keys.iter().try_for_each(|(inner, node)| {
        fill_key(fields, &format!("{key}.{}", inner.get_ref()), node, text)
    })
}

/// Puts a TOML value, parsed from `text`, into a field, and checks it.
fn fill(field: &mut Field, node: &Node, text: &str) -> Result<(), String> {
    let written = || text.get(node.span()).unwrap_or_default().to_owned();
    let kind = field.slot.kind();
    let value = convert(node.get_ref(), kind).ok_or_else(|| wrong_kind(kind, &written()))?;
    field.slot.set(Some(value));
    validate::field(field, written)
}

pub fn wrong_kind(kind: Kind, written: &str) -> String {
    let refusal = validate::refusal(text!("rule-kind", kind = kind_name(kind)), written);
    let slip = match kind {
        Kind::Choice(words) => {
            slips::miswritten(written.trim_matches(['"', '\'']), words.iter().copied())
        }
        _ => slips::slip_in(written),
    };
    slip.map_or(refusal.clone(), |slip| text!("with-slip", refusal = refusal, slip = slip))
}

fn kind_name(kind: Kind) -> String {
    match kind {
        Kind::Number => text!("kind-number"),
        Kind::Count => text!("kind-count"),
        Kind::Vector => text!("kind-vector"),
        Kind::Flag => text!("kind-flag"),
        Kind::Text => text!("kind-text"),
        Kind::Words => text!("kind-words"),
        Kind::Color => text!("kind-color"),
        Kind::Points => text!("kind-points"),
        Kind::Poses => text!("kind-poses"),
        Kind::Numbers => text!("kind-numbers"),
        Kind::Balls => text!("kind-ball"),
        Kind::Ends => text!("kind-ends"),
        Kind::Formula => text!("kind-formula"),
        Kind::Formulas => text!("kind-formulas"),
        Kind::Choice(words) => {
            text!("kind-choice", words = format!("\"{}\"", words.join("\", \"")))
        }
    }
}

pub fn convert(value: &DeValue, kind: Kind) -> Option<Value> {
    Some(match kind {
        Kind::Number => Value::Number(number(value)?),
        Kind::Count => Value::Count(count(value)?),
        Kind::Vector => Value::Vector(vector(value)?),
        Kind::Flag => Value::Flag(value.as_bool()?),
        Kind::Text => Value::Text(value.as_str()?.to_owned()),
        Kind::Words => Value::Words(one_or_many(value, |word| word.as_str().map(str::to_owned))?),
        Kind::Color => {
            let digits = value.as_str()?.strip_prefix('#')?;
            let six_digits = digits.len() == 6 && digits.bytes().all(|c| c.is_ascii_hexdigit());
            let [_, rgb @ ..] =
                u32::from_str_radix(digits, 16).ok().filter(|_| six_digits)?.to_be_bytes();
            Value::Color(rgb)
        }
        Kind::Points => {
            let points = value.as_array()?.iter().map(|point| vector(point.get_ref()));
            Value::Points(points.collect::<Option<_>>()?)
        }
        Kind::Poses => {
            let row = |row: &Node| {
                let numbers = row.get_ref().as_array()?.iter().map(|each| number(each.get_ref()));
                numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
            };
            Value::Poses(value.as_array()?.iter().map(row).collect::<Option<_>>()?)
        }
        Kind::Formula => Value::Formula(formula(value)?),
        Kind::Formulas => {
            let [x, y] = &value.as_array()?[..] else { return None };
            Value::Formulas([formula(x.get_ref())?, formula(y.get_ref())?])
        }
        Kind::Numbers => Value::Numbers(one_or_many(value, number)?),
        Kind::Balls => Value::Balls(one_or_many(value, ball_name)?),
        Kind::Ends => Value::Ends(Ends(
            one_or_many(value, ball_name).filter(|ends| (1..=2).contains(&ends.len()))?,
        )),
        Kind::Choice(words) => {
            Value::Choice(words.iter().find(|word| value.as_str() == Some(word))?)
        }
    })
}

fn one_or_many<T>(value: &DeValue, read: impl Fn(&DeValue) -> Option<T>) -> Option<Vec<T>> {
    match value.as_array() {
        Some(many) => many.iter().map(|each| read(each.get_ref())).collect(),
        None => Some(vec![read(value)?]),
    }
}

fn formula(value: &DeValue) -> Option<Typed> {
    let plain = || number(value).filter(|number| number.is_finite()).map(exact);
    value.as_str().map(str::to_owned).or_else(plain).map(Typed)
}

fn ball_name(value: &DeValue) -> Option<BallName> {
    value
        .as_str()
        .map(|name| BallName::Name(name.to_owned()))
        .or_else(|| count(value).map(BallName::Id))
}

fn number(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Float(float) => float.as_str().parse().ok(),
        DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().parse().ok(),
        DeValue::Integer(_) => count(value).map(|count| count as f64),
        _ => None,
    }
}

/// Also takes a whole number written as a decimal, such as 1e4. One too large to hold comes back
/// as the largest, for its field's limit to refuse.
fn count(value: &DeValue) -> Option<u64> {
    let whole = value.as_integer();
    match whole.map(|whole| (u64::from_str_radix(whole.as_str(), whole.radix()), whole.radix())) {
        Some((Ok(count), _)) => Some(count),
        Some((Err(_), radix)) if radix != 10 => None,
        _ => number(value).filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64),
    }
}

fn vector(value: &DeValue) -> Option<DVec2> {
    let [x, y] = &value.as_array()?[..] else { return None };
    Some(DVec2::new(number(x.get_ref())?, number(y.get_ref())?))
}
