//! While an input method composes text, as for Chinese, the keys are its own. Backspace, Enter and
//! the arrows then edit the composition, and must not also act on the text box beneath. Nor may
//! Tab go to a panel while a length and an angle are typed during a drag.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::egui::Event;
use bevy_egui::{EguiInput, EguiPreUpdateSet};

use crate::tools::Dragging;

pub fn plugin(app: &mut App) {
    let filter =
        hold_back_keys.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, filter);
}

fn hold_back_keys(
    (mut compositions, mut keys): (MessageReader<Ime>, MessageReader<KeyboardInput>),
    mut inputs: Query<&mut EguiInput>,
    dragging: Res<Dragging>,
    mut is_composing: Local<bool>,
) {
    // The key that ends a composition comes in the same frame as its end.
    let mut is_taken = *is_composing || dragging.takes_figures();
    for event in compositions.read() {
        *is_composing = matches!(event, Ime::Preedit { value, .. } if !value.is_empty());
        is_taken |= *is_composing;
    }
    // Some input methods on Windows show their composition in a window of their own, and only mark the key.
    is_taken |=
        keys.read().filter(|key| key.state.is_pressed() && key.logical_key == Key::Process).count()
            > 0;
    if is_taken {
        for mut input in &mut inputs {
            input.events.retain(|event| {
                !matches!(event, Event::Key { pressed: true, .. } | Event::Text(_))
            });
        }
    }
}
