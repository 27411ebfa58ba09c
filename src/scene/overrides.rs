//! `--set KEY=VALUE`: changes one value of a scene before it runs.

use toml::Spanned;
use toml::de::DeValue;

use super::draft::{self, Draft, Table};
use super::error::excerpt;
use super::field::{Field, Kind, Section, Value};
use super::{InputError, read, validate};
use crate::text::text;

pub fn apply(draft: &mut Draft, setting: &str) -> Result<(), InputError> {
    set(draft, setting)
        .map_err(|cause| InputError::new(format!("--set {}", excerpt(setting)), cause))
}

fn set(draft: &mut Draft, setting: &str) -> Result<(), String> {
    let (path, written) = setting.split_once('=').ok_or_else(|| text!("set-no-value"))?;
    let (path, written) = (path.trim(), written.trim());
    let (path, axis) = match path.rsplit_once('.') {
        Some((vector, "0" | "x")) if vector.contains('.') => (vector, Some(0)),
        Some((vector, "1" | "y")) if vector.contains('.') => (vector, Some(1)),
        _ => (path, None),
    };
    let (mut fields, key) = locate(draft, path)?;
    let field = read::find(&mut fields, key)?;
    match axis {
        Some(axis) => set_axis(field, axis, written),
        None => read::fill(field, &parse(written, field.slot.kind())?, written),
    }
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
        if table == Table::Arena && draft.count(table) == 0 && rest != "size" {
            return Err(text!("set-no-arena"));
        }
        return Ok((draft.fields(table, 0), rest));
    }
    // A name may have dots in it, so the key is taken from the far end.
    let example = if table.is_list() { format!("{name}.0.KEY") } else { format!("{name}.KEY") };
    let (which, key) =
        rest.rsplit_once('.').ok_or_else(|| text!("set-no-key", example = example))?;
    let index = find_entry(draft, table, which)?;
    Ok((draft.fields(table, index), key))
}

fn find_entry(draft: &Draft, table: Table, which: &str) -> Result<usize, String> {
    let balls = draft.scene.balls.iter().enumerate().filter(|_| table == Table::Ball);
    let named: Vec<usize> =
        balls.filter(|(_, ball)| ball.appearance.name == which).map(|(index, _)| index).collect();
    let (count, header) = (draft.count(table), table.header());
    match (&named[..], which.parse()) {
        ([index], _) => Ok(*index),
        (_, Ok(index)) if index < count => Ok(index),
        ([], Ok(_)) => Err(text!("set-no-index", index = which, count = count, header = header)),
        ([], Err(_)) => Err(text!("set-no-name", name = excerpt(which), header = header)),
        _ => Err(text!("set-shared-name", name = excerpt(which), count = named.len())),
    }
}

/// Shells eat quotes, so where text is wanted a bare word is taken as text.
fn parse(written: &str, kind: Kind) -> Result<Spanned<DeValue<'_>>, String> {
    let wants_text = matches!(kind, Kind::Text | Kind::Color | Kind::Integrator);
    match DeValue::parse(written) {
        Ok(node) if !wants_text || node.get_ref().is_str() => Ok(node),
        _ if wants_text => Ok(Spanned::new(0..written.len(), DeValue::String(written.into()))),
        _ => Err(read::wrong_kind(kind, written)),
    }
}

fn set_axis(field: &mut Field, axis: usize, written: &str) -> Result<(), String> {
    let Some(Value::Vector(mut vector)) = field.slot.get() else {
        return Err(text!("set-no-axis", key = field.key));
    };
    let number = read::number(parse(written, Kind::Number)?.get_ref());
    vector[axis] = number.ok_or_else(|| read::wrong_kind(Kind::Number, written))?;
    field.slot.set(Some(Value::Vector(vector)));
    validate::field(field, || written.to_owned())
}
