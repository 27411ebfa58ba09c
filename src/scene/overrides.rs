//! `--set KEY=VALUE`: changes one value of a scene before it runs.

use toml::de::DeValue;

use super::draft::{self, Draft, Table};
use super::error::excerpt;
use super::field::{Allowed, Field, Kind, Section, Slot, Value};
use super::{InputError, read, validate};
use crate::text::text;

pub fn apply(draft: &mut Draft, setting: &str) -> Result<(), InputError> {
    set(draft, setting)
        .map_err(|cause| InputError::new(format!("--set {}", excerpt(setting)), cause))
}

fn set(draft: &mut Draft, setting: &str) -> Result<(), String> {
    let (path, written) = setting.split_once('=').ok_or_else(|| text!("set-no-value"))?;
    let (path, written) = (path.trim(), written.trim());
    let (path, indices) = split_indices(path);
    let (mut fields, key) = locate(draft, path)?;
    if read::is_group(&fields, key) {
        let node =
            DeValue::parse(written).map_err(|_| validate::refusal(text!("rule-group"), written))?;
        return read::fill_key(&mut fields, key, &node, written).map_err(|(_, cause)| cause);
    }
    let field = read::find(&mut fields, key)?;
    let value = match &indices[..] {
        [] => parse(written, field.slot.kind())?,
        _ => with_part(field, &indices, written)?,
    };
    field.slot.set(Some(value));
    validate::field(field, || written.to_owned())
}

/// What a key leads to.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub kind: Kind,
    pub allowed: Allowed,
    pub unit: &'static str,
    /// `None` if it is unset, or is no number.
    pub number: Option<f64>,
}

pub fn look_up(draft: &mut Draft, path: &str) -> Result<Setting, String> {
    let (path, indices) = split_indices(path);
    let (mut fields, key) = locate(draft, path)?;
    let field = read::find(&mut fields, key)?;
    let number = match (field.slot.get(), &indices[..]) {
        (Some(Value::Number(number)), []) => Some(number),
        (Some(Value::Count(count)), []) => Some(count as f64),
        (Some(Value::Formula(typed)), []) => typed.parse().ok(),
        (Some(Value::Formulas(parts)), &[axis @ (0 | 1)]) => parts[axis].parse().ok(),
        (Some(Value::Vector(vector)), &[axis @ (0 | 1)]) => Some(vector[axis]),
        (Some(Value::Points(points)), &[point, axis @ (0 | 1)]) => {
            points.as_slice().get(point).map(|point| point[axis])
        }
        _ => None,
    };
    Ok(Setting { kind: field.slot.kind(), allowed: field.allowed, unit: field.unit, number })
}

/// Indices after the key reach into its value, as in `wall.0.points.2.x`.
fn split_indices(path: &str) -> (&str, Vec<usize>) {
    let (mut path, mut indices) = (path, Vec::new());
    while let Some((rest, index)) = path.rsplit_once('.').filter(|(rest, _)| rest.contains('.')) {
        // In these, `x` and `y` are keys of their own.
        let is_key = rest.ends_with(".path")
            || ["plot.", "curve."].iter().any(|table| rest.starts_with(table))
                && rest.matches('.').count() == 1;
        let Some(index) = ["x", "y"]
            .iter()
            .filter(|_| !is_key)
            .position(|axis| *axis == index)
            .or(index.parse().ok())
        else {
            break;
        };
        indices.insert(0, index);
        path = rest;
    }
    (path, indices)
}

/// The fields of the table that a path leads to, and the key that it ends with.
fn locate<'d, 'p>(
    draft: &'d mut Draft,
    path: &'p str,
) -> Result<(Vec<Field<'d>>, &'p str), String> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let Some(table) = Table::named(name) else {
        let is_key = draft::top_keys().contains(&path);
        let unknown = || read::unknown_key(name, &draft::top_keys());
        return if is_key { Ok((draft.scene.about.fields(), path)) } else { Err(unknown()) };
    };
    if !table.is_list() && !rest.is_empty() {
        if table == Table::Constants && draft.scene.constants.is_empty() {
            return Err(text!("set-no-constants"));
        }
        if table == Table::Arena && draft.count(table) == 0 && rest != "size" {
            return Err(text!("set-no-arena"));
        }
        return Ok((draft.fields(table, 0), rest));
    }
    // A name may have dots in it, so the key is taken from the far end.
    let example = if table.is_list() { format!("{name}.0.KEY") } else { format!("{name}.KEY") };
    let (which, key) =
        rest.rsplit_once('.').ok_or_else(|| text!("set-no-key", example = example))?;
    let in_group =
        |(_, group): &(&str, &str)| read::is_group(&Draft::default().fields(table, 0), group);
    let (which, key) = match which.rsplit_once('.').filter(in_group) {
        Some((which, _)) => (which, &rest[which.len() + 1..]),
        None => (which, key),
    };
    let index = find_entry(draft, table, which)?;
    Ok((draft.fields(table, index), key))
}

fn find_entry(draft: &mut Draft, table: Table, which: &str) -> Result<usize, String> {
    let (count, header, name) = (draft.count(table), table.header(), Value::Text(which.into()));
    let has_name = |field: &Field| field.key == "name" && field.slot.get().as_ref() == Some(&name);
    let named: Vec<usize> =
        (0..count).filter(|&index| draft.fields(table, index).iter().any(has_name)).collect();
    choose_entry(which, &named, count, &header)
}

/// Picks one of `count` entries by name or by index. `named` are those that have that name.
pub fn choose_entry(
    which: &str,
    named: &[usize],
    count: usize,
    header: &str,
) -> Result<usize, String> {
    match (named, which.parse()) {
        ([index], _) => Ok(*index),
        (_, Ok(index)) if index < count => Ok(index),
        ([], Ok(_)) => Err(text!("set-no-index", index = which, count = count, header = header)),
        ([], Err(_)) => Err(text!("set-no-name", name = excerpt(which), header = header)),
        _ => Err(text!(
            "set-shared-name",
            name = excerpt(which),
            count = named.len(),
            header = header
        )),
    }
}

/// Takes TOML, and also what shells make of it: text without its quotes, and `.5` for 0.5.
fn parse(written: &str, kind: Kind) -> Result<Value, String> {
    let toml = DeValue::parse(written).ok().and_then(|node| read::convert(node.get_ref(), kind));
    let bare = || match kind {
        Kind::Number => written.parse().ok().map(Value::Number),
        _ => read::convert(&DeValue::String(written.into()), kind),
    };
    toml.or_else(bare).ok_or_else(|| read::wrong_kind(kind, written))
}

/// A field's value with one point or one number replaced.
fn with_part(field: &Field, indices: &[usize], written: &str) -> Result<Value, String> {
    let no_part = || text!("set-no-part", key = field.key);
    let mut value = field.slot.get().ok_or_else(no_part)?;
    if let (Value::Formulas(parts), &[axis @ (0 | 1)]) = (&mut value, indices) {
        parts[axis].set(Some(parse(written, Kind::Formula)?));
        return Ok(value);
    }
    let (vector, axis) = match (&mut value, indices) {
        (Value::Vector(vector), axis) => (vector, axis),
        (Value::Points(points), [point, axis @ ..]) => {
            (points.get_mut(*point).ok_or_else(no_part)?, axis)
        }
        _ => return Err(no_part()),
    };
    let part: &mut dyn Slot = match axis {
        [] => vector,
        [axis @ (0 | 1)] => &mut vector[*axis],
        _ => return Err(no_part()),
    };
    part.set(Some(parse(written, part.kind())?));
    Ok(value)
}
