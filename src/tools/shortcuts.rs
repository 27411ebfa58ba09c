//! The keys.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::{Command, Corners, Layout, Pointer, Tool, corners, tilt};
use crate::editor::document::Document;
use crate::editor::keeper::Keeper;
use crate::editor::{self, Edit};
use crate::model::{Game, Match, Selection};

/// In radii.
const TIP_STEP: f64 = 0.1;

/// Acts on a key press that no panel wants.
pub fn obey(world: &mut World, input: &KeyboardInput, dragging: bool) {
    let Pointer { control, shift, .. } = *world.resource();
    let name = match (&input.logical_key, character(input)) {
        (Key::ArrowLeft, _) => return tilt::press(world, 1.0),
        (Key::ArrowRight, _) => return tilt::press(world, -1.0),
        (Key::ArrowUp, _) => return raise_tip(world, TIP_STEP),
        (Key::ArrowDown, _) => return raise_tip(world, -TIP_STEP),
        (Key::Enter, _) => return corners::finish(world),
        (Key::Escape, _) if !world.resource::<Corners>().points.is_empty() => {
            return world.insert_resource(Corners::default());
        }
        (Key::Escape, _) if !input.repeat => return escape(world),
        (_, Some(typed)) => typed.to_uppercase().to_string(),
        (named, None) => format!("{named:?}"),
    };
    let prefixes =
        if !control { [""; 2] } else { [if shift { "Ctrl+Shift+" } else { "Ctrl+" }, "Ctrl+"] };
    let command =
        prefixes.into_iter().find_map(|prefix| Command::of_key(&format!("{prefix}{name}")));
    if let Some(command) = command.filter(|command| !input.repeat || command.repeats()) {
        // The rest would pull the scene from under a drag.
        if !dragging || matches!(command, Command::PlayOrPause | Command::Step | Command::Snap) {
            command.run(world);
        }
    } else if let Some((tool, ..)) = Tool::entries().find(|entry| Some(entry.2) == character(input))
        && !(control || dragging)
        && (tool != Tool::Play || world.resource::<Match>().is_some())
    {
        world.insert_resource(tool);
    }
}

/// Closes one thing that is open, or else quits.
fn escape(world: &mut World) {
    let has_selection = !world.resource::<Selection>().is_empty();
    let would_lose_work =
        world.resource::<Document>().unsaved && world.resource::<Keeper>().save_on_close.is_none();
    let mut layout = world.resource_mut::<Layout>();
    if layout.menu.is_some() {
        layout.menu = None;
    } else if layout.presenting {
        layout.presenting = false;
    } else if has_selection {
        world.insert_resource(Selection::default());
    } else if layout.panel.is_some() {
        layout.panel = None;
    } else if crate::platform::IS_BROWSER {
        // A page cannot quit.
    } else if would_lose_work {
        layout.is_leaving = true;
    } else {
        world.write_message(AppExit::Success);
    }
}

/// For follow, or for draw.
fn raise_tip(world: &mut World, by: f64) {
    if let Some(mut game) = world.resource::<Match>().0.clone().filter(Game::is_billiards) {
        game.tip.y = (((game.tip.y + by) / TIP_STEP).round() / TIP_STEP.recip()).clamp(-0.5, 0.5);
        editor::edit(world, Edit::Game(game));
    }
}

/// What the key types, or on a layout that is not Latin, what its place types on one that is.
pub fn character(input: &KeyboardInput) -> Option<char> {
    match (&input.logical_key, input.key_code) {
        (Key::Character(text), _) if text.is_ascii() => text.to_lowercase().chars().next(),
        (_, KeyCode::Period) => Some('.'),
        (_, KeyCode::Comma) => Some(','),
        (_, KeyCode::BracketLeft) => Some('['),
        (_, KeyCode::BracketRight) => Some(']'),
        (_, code) => {
            let place = format!("{code:?}").to_lowercase();
            place.strip_prefix("key").or(place.strip_prefix("digit"))?.parse().ok()
        }
    }
}
