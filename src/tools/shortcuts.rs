//! The keys.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::{Layout, Pointer, Tool, camera, tilt};
use crate::editor::{self, Edit, history, timeline};
use crate::model::{Game, Match, Playback, Selection};

/// In radii.
const TIP_STEP: f64 = 0.1;

/// Acts on a key press that no panel wants.
pub fn obey(world: &mut World, input: &KeyboardInput, dragging: bool) {
    let Pointer { control, shift, .. } = *world.resource();
    match (control, character(input)) {
        (false, Some('.')) => world.resource_mut::<Playback>().step_once(),
        (false, Some(' ')) if !input.repeat => world.resource_mut::<Playback>().paused ^= true,
        (false, None) if input.logical_key == Key::ArrowLeft => tilt::press(world, 1.0),
        (false, None) if input.logical_key == Key::ArrowRight => tilt::press(world, -1.0),
        (false, None) if input.logical_key == Key::ArrowUp => raise_tip(world, TIP_STEP),
        (false, None) if input.logical_key == Key::ArrowDown => raise_tip(world, -TIP_STEP),
        // The rest would pull the scene from under a drag.
        _ if dragging => {}
        (true, Some('z')) if !shift => history::undo(world),
        (true, Some('y' | 'z')) => history::redo(world),
        (false, Some(',')) => timeline::step_back(world),
        _ if control || input.repeat => {}
        (_, Some('l')) => world.resource_mut::<Layout>().lab ^= true,
        (_, Some('r')) => history::reset(world),
        (_, Some('f')) => camera::fit(world),
        (_, Some(digit @ '1'..='9')) => {
            if let Some(&tool) = Tool::ALL.get(digit as usize - '1' as usize) {
                world.insert_resource(tool);
            }
        }
        _ => match input.logical_key {
            Key::Delete | Key::Backspace => remove_selection(world),
            Key::F11 => world.resource_mut::<Layout>().presenting ^= true,
            Key::Escape if world.resource::<Layout>().presenting => {
                world.resource_mut::<Layout>().presenting = false
            }
            Key::Escape => drop(world.write_message(AppExit::Success)),
            _ => {}
        },
    }
}

/// For follow, or for draw.
fn raise_tip(world: &mut World, by: f64) {
    if let Some(mut game) = world.resource::<Match>().0.clone().filter(Game::is_billiards) {
        game.tip.y = (((game.tip.y + by) / TIP_STEP).round() / TIP_STEP.recip()).clamp(-0.5, 0.5);
        editor::edit(world, Edit::Game(game));
    }
}

pub fn remove_selection(world: &mut World) {
    if let Some(item) = world.resource_mut::<Selection>().take() {
        editor::edit(world, Edit::Remove(vec![item]));
    }
}

/// What the key types, or on a layout that is not Latin, what its place types on one that is.
fn character(input: &KeyboardInput) -> Option<char> {
    match (&input.logical_key, input.key_code) {
        (Key::Character(text), _) if text.is_ascii() => text.to_lowercase().chars().next(),
        (Key::Space, _) => Some(' '),
        (_, KeyCode::Period) => Some('.'),
        (_, KeyCode::Comma) => Some(','),
        (_, KeyCode::KeyL) => Some('l'),
        (_, KeyCode::KeyF) => Some('f'),
        (_, KeyCode::KeyR) => Some('r'),
        (_, KeyCode::KeyY) => Some('y'),
        (_, KeyCode::KeyZ) => Some('z'),
        _ => None,
    }
}
