//! Gives each impact a sound that follows its strength. It only listens, and changes no result.

mod device;
mod mixer;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use mixer::Mixer;
pub use mixer::Note;

use crate::editor::timeline::Timeline;
use crate::model::*;
use crate::physics::AfterStep;
use crate::tools::Layout;
use crate::tools::camera::Viewport;

/// A change of speed of so many heights of the view in a real second is as loud as can be, and one of
/// so many is not heard.
const SPEEDS: (f64, f64) = (3.0, 0.03);
/// The most impacts of a step that are heard, and the most balls that are listened to.
const MOST_HEARD: usize = 3;
const MOST_BALLS: usize = 2000;
/// In Hz: of a ball whose radius is a fortieth of the view, and the lowest and the highest of any.
const PITCH: (f64, f64, f64) = (900.0, 180.0, 2600.0);

/// What is sounding. A device takes its samples from here, if there is one.
#[derive(Resource, Clone, Default)]
pub struct Speaker(Arc<Mutex<Mixer>>);

impl Speaker {
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn plugin(app: &mut App) {
    let is_heard =
        |layout: Res<Layout>, timeline: Res<Timeline>| !layout.muted && timeline.sought.is_none();
    app.init_resource::<Speaker>()
        .add_systems(AfterStep, hear_impacts.run_if(is_heard))
        .add_systems(Update, cheer);
}

/// Connects the speaker to the system's sound. Where there is none, the game is silent.
pub fn connect(app: &mut App) {
    let speaker = app.world().resource::<Speaker>().clone();
    std::thread::spawn(move || device::play(speaker));
}

fn hear_impacts(
    balls: Query<(&MeanForce, &Mass, &Radius)>,
    bottles: Query<(&MeanForce, &Mass, &Bottle)>,
    (clock, solver, world): (Res<Clock>, Res<SolverSettings>, Res<WorldSettings>),
    (view, viewport, speaker): (Res<ViewSettings>, Res<Viewport>, Res<Speaker>),
    mut counted: Local<u64>,
) {
    let impacts =
        clock.collisions.saturating_sub(std::mem::replace(&mut *counted, clock.collisions));
    let height = viewport.size().y;
    let note = |force: &MeanForce, mass: &Mass, radius: f64| {
        // Neither falling nor resting is a blow.
        let acceleration = force.0 / mass.0;
        let jolt = acceleration.length().min(acceleration.distance(world.gravity)) * solver.step;
        let speed = jolt * view.speed / height;
        // A body rings at a frequency that is inverse to its size.
        let pitch = (PITCH.0 * height / 40.0 / radius).clamp(PITCH.1, PITCH.2);
        // The din of a crowd is kept as loud as a few of its impacts.
        let loudness = (speed / SPEEDS.0).min(1.0) / (impacts.max(1) as f64).sqrt();
        (speed > SPEEDS.1).then_some(Note::knock(pitch, loudness))
    };
    let struck = balls.iter().take(if impacts > 0 { MOST_BALLS } else { 0 });
    let landed = bottles.iter().filter(|(force, mass, bottle)| {
        bottle.is_loose() && force.length() > 4.0 * mass.0 * world.gravity.length()
    });
    let mut notes: Vec<Note> = (struck
        .filter_map(|(force, mass, radius)| note(force, mass, radius.0)))
    .chain(landed.filter_map(|(force, mass, bottle)| note(force, mass, bottle.size.y)))
    .collect();
    notes.sort_by(|a, b| b.loudness.total_cmp(&a.loudness));
    notes.into_iter().take(MOST_HEARD).for_each(|note| speaker.mixer().add(note));
}

/// A major chord, rising, for a game that has been won.
fn cheer(
    game: Res<Match>,
    layout: Res<Layout>,
    speaker: Res<Speaker>,
    mut last: Local<Option<Call>>,
) {
    let call = game.as_ref().as_ref().map(|game| game.call);
    if std::mem::replace(&mut *last, call) == Some(Call::Moving)
        && call == Some(Call::Won)
        && !layout.muted
    {
        for (ratio, delay) in [(1.0, 0.0), (1.25, 0.1), (1.5, 0.2), (2.0, 0.3)] {
            speaker.mixer().add(Note {
                pitch: 523.25 * ratio,
                loudness: 0.25,
                decay: 0.18,
                age: -delay,
            });
        }
    }
}
