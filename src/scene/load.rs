//! From a name or a file to a scene that is whole and valid.

use std::collections::HashSet;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::draft::{Draft, Table};
use super::error::advice;
use super::read::Reader;
use super::{Ball, InputError, Scene, built_in, generate, overrides, validate};
use crate::model::{Id, limits};
use crate::text::text;

/// Loads a file, or else the built-in scene of that name, and applies each `KEY=VALUE`.
pub fn load(source: &Path, settings: &[String]) -> Result<Scene, InputError> {
    let name = source.to_string_lossy();
    match built_in::find(&name) {
        Some(text) if !source.is_file() => from_text(&name, text, settings),
        _ if source.extension().is_none() && source.iter().count() == 1 && !source.exists() => {
            let advice = advice(&name, built_in::ALL.iter().map(|(name, _)| *name));
            Err(InputError::new(name, text!("no-such-scene", advice = advice)))
        }
        _ => from_file(source, settings),
    }
}

pub fn from_file(path: &Path, settings: &[String]) -> Result<Scene, InputError> {
    let name = path.to_string_lossy();
    let text = read_text(path).map_err(|cause| InputError::new(&name, cause))?;
    from_text(&name, &text, settings)
}

fn read_text(path: &Path) -> Result<String, String> {
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => text!("no-such-file"),
        _ => text!("cannot-read", reason = error),
    };
    let too_large = || text!("file-too-large", limit = limits::FILE_BYTES >> 20);
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    // A pipe does not say how long it is.
    let mut bytes = Vec::new();
    if file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64
        > limits::FILE_BYTES
    {
        return Err(too_large());
    }
    String::from_utf8(bytes).map_err(|error| {
        let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        text!("not-utf8", line = good.iter().filter(|&&byte| byte == b'\n').count() + 1)
    })
}

/// `name` stands for the text in messages.
pub fn from_text(name: &str, text: &str, settings: &[String]) -> Result<Scene, InputError> {
    let mut reader = Reader::new(name, text.trim_start_matches('\u{feff}'));
    let mut draft = reader.read()?;
    for setting in settings {
        overrides::apply(&mut draft, setting)?;
    }
    draft.check_counts().map_err(|cause| InputError::new(name, cause))?;

    let Draft { mut scene, lattices, scatters, galaxies } = draft;
    let mut ids = HashSet::new();
    for (index, ball) in scene.balls.iter().enumerate() {
        let error = |key, cause| reader.error_in(Table::Ball, index, Some(key), cause);
        validate::inside(ball, scene.arena.as_ref()).map_err(|cause| error("position", cause))?;
        if let Some(id) = ball.id.filter(|id| !ids.insert(*id)) {
            return Err(error("id", text!("shared-id", id = id.0)));
        }
    }
    for (index, wall) in (0..).zip(&mut scene.walls) {
        wall.id = Some(Id(index));
    }
    for (index, lattice) in lattices.iter().enumerate() {
        adopt(&mut scene, lattice.balls())
            .map_err(|cause| reader.error_in(Table::Lattice, index, None, cause))?;
    }
    let mut random = generate::Random::new(scene.about.seed);
    for (index, scatter) in scatters.iter().enumerate() {
        (scatter.balls(&scene, &mut random).and_then(|balls| adopt(&mut scene, balls)))
            .map_err(|cause| reader.error_in(Table::Scatter, index, None, cause))?;
    }
    for (index, galaxy) in galaxies.iter().enumerate() {
        let balls = galaxy.balls(&scene.world, &mut random);
        adopt(&mut scene, balls)
            .map_err(|cause| reader.error_in(Table::Galaxy, index, None, cause))?;
    }
    let mut free_ids = (0..).map(Id).filter(|id| !ids.contains(id));
    for ball in &mut scene.balls {
        ball.id = ball.id.or_else(|| free_ids.next());
        ball.obey_restraints();
    }
    Ok(scene)
}

/// Adds generated balls, which must meet the same rules as written ones.
fn adopt(scene: &mut Scene, mut balls: Vec<Ball>) -> Result<(), String> {
    for ball in &mut balls {
        validate::section("ball", ball).map_err(|error| error.to_string())?;
        validate::inside(ball, scene.arena.as_ref())?;
    }
    scene.balls.append(&mut balls);
    Ok(())
}
