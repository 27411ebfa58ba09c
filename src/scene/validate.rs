//! The rules that every scene and every edit must meet.

use super::field::{Field, Section};
use super::{Ball, InputError, error};
use crate::model::{Arena, Link, LinkKind, limits};
use crate::text::text;

/// Checks a field's value. `written` is that value as the user gave it, for the message.
pub fn field(field: &Field, written: impl FnOnce() -> String) -> Result<(), String> {
    field.broken_rule().map_or(Ok(()), |rule| Err(refusal(rule, &written())))
}

pub fn refusal(rule: String, written: &str) -> String {
    text!("refused-value", rule = rule, value = error::excerpt(written))
}

/// Checks every field of a section that did not come from a file.
pub fn section(table: &str, section: &mut impl Section) -> Result<(), InputError> {
    section.fields().iter().try_for_each(|each| {
        field(each, || each.slot.get().map(|value| value.to_string()).unwrap_or_default())
            .map_err(|cause| InputError::new(format!("{table}.{}", each.key), cause))
    })
}

pub fn inside(ball: &Ball, arena: Option<&Arena>) -> Result<(), String> {
    use super::field::Value::Vector;
    match arena {
        Some(arena) if ball.roles.hits_walls && !arena.contains(ball.position) => {
            Err(text!("outside-arena", position = Vector(ball.position), size = Vector(arena.size)))
        }
        _ => Ok(()),
    }
}

/// Checks how a link stands to its balls. On failure, returns the key at fault and the cause.
pub fn link(
    link: &Link,
    ends: [&Ball; 2],
    pulley: Option<&Ball>,
) -> Result<(), (&'static str, String)> {
    let (key, message, ball) = match pulley {
        _ if link.ends[0] == link.ends[1] => ("between", "link-to-itself", ends[0]),
        Some(ball) if ends.iter().any(|end| end.id == ball.id) => ("over", "pulley-at-end", ball),
        Some(ball) if !ball.roles.pinned => ("over", "pulley-not-pinned", ball),
        Some(ball) if link.solid => ("solid", "pulley-solid", ball),
        _ if link.kind != LinkKind::Spring && link.length < limits::SMALLEST => {
            ("length", "link-no-length", ends[0])
        }
        _ if link.length > limits::LARGEST => ("length", "link-too-long", ends[0]),
        _ => return Ok(()),
    };
    Err((key, text!(message, ball = ball.title())))
}

pub fn link_count(count: usize) -> Result<(), String> {
    at_most("too-many-links", count as u64, limits::LINKS)
}

pub fn ball_count(count: u64) -> Result<(), String> {
    at_most("too-many-balls", count, limits::BALLS)
}

pub fn wall_point_count(count: usize) -> Result<(), String> {
    at_most("too-many-wall-points", count as u64, limits::WALL_POINTS)
}

pub fn generator_count(count: usize) -> Result<(), String> {
    at_most("too-many-generators", count as u64, limits::GENERATORS)
}

fn at_most(message: &str, count: u64, limit: usize) -> Result<(), String> {
    if count > limit as u64 { Err(text!(message, count = count, limit = limit)) } else { Ok(()) }
}
