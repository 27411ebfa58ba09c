//! A paused, untouched window draws no frames.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeSystems;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::EguiContext;

use crate::editor::Notice;
use crate::editor::timeline::Timeline;
use crate::lab::job;
use crate::model::Playback;
use crate::tools::{InputClaims, Pointer};

/// How long it goes on drawing after the last sign of life, for tooltips and fades to finish.
const LINGERING: Duration = Duration::from_millis(1500);
/// How often a resting window still wakes, which keeps unsaved work.
const NAP: Duration = Duration::from_secs(10);
/// The renderer tells the time so many frames late.
const LATE_FRAMES: u32 = 3;
/// A pointer that has moved over a panel this lately is taken to be using it.
const ATTENTION: Duration = Duration::from_millis(500);

pub fn plugin(app: &mut App) {
    app.init_resource::<Rest>()
        .add_systems(First, forget_the_nap.after(TimeSystems))
        .add_systems(Last, choose_pace);
}

#[derive(Resource, Default)]
pub struct Rest {
    pub is_resting: bool,
    /// When it was last busy, and last had any input.
    busy: Duration,
    touched: Duration,
    /// Frames whose length may yet include a nap.
    drowsy: u32,
}

/// Time spent asleep must not pass for a long frame, in which a held key would do too much.
fn forget_the_nap(mut rest: ResMut<Rest>, mut time: ResMut<Time<Real>>) {
    if rest.drowsy > 0 && time.delta() > LINGERING / 10 {
        time.update_with_duration(Duration::ZERO);
    }
    rest.drowsy = rest.drowsy.saturating_sub(1);
}

fn choose_pace(
    (mut rest, settings): (ResMut<Rest>, Option<ResMut<WinitSettings>>),
    (mut redraws, mut panels): (ResMut<Messages<RequestRedraw>>, Query<&mut EguiContext>),
    (time, mut events): (Res<Time<Real>>, MessageReader<WindowEvent>),
    (buttons, keys, fingers): (
        Res<ButtonInput<MouseButton>>,
        Res<ButtonInput<KeyCode>>,
        Res<Touches>,
    ),
    (pointer, claims): (Res<Pointer>, Res<InputClaims>),
    (mut playback, timeline, notice): (ResMut<Playback>, Res<Timeline>, Res<Notice>),
) {
    let (now, is_touched) = (time.elapsed(), events.read().count() > 0);
    let is_held =
        buttons.get_pressed().len() + keys.get_pressed().len() + fingers.iter().count() > 0;
    let is_working = !playback.paused || timeline.sought.is_some() || job::any_running();
    if is_touched {
        rest.touched = now;
    }
    if is_touched
        || is_held
        || is_working
        || notice.is_changed()
        || (notice.is_showing() && !notice.is_error)
    {
        rest.busy = now;
    }
    playback.is_attended = now < rest.touched + ATTENTION
        && pointer.pixel.is_some()
        && pointer.over_scene(&claims).is_none();
    rest.is_resting = now > rest.busy + LINGERING;
    if rest.is_resting {
        rest.drowsy = LATE_FRAMES;
        // The panels ask for another frame after every frame, even when nothing has happened. They do
        // so by a message, and by a call that wakes the window.
        redraws.clear();
        panels
            .iter_mut()
            .for_each(|mut panels| panels.get_mut().set_request_repaint_callback(|_| ()));
    }
    if let Some(mut settings) = settings {
        let napping = UpdateMode::reactive_low_power(NAP);
        *settings = if rest.is_resting {
            WinitSettings { focused_mode: napping, unfocused_mode: napping }
        } else {
            WinitSettings::game()
        };
    }
}
