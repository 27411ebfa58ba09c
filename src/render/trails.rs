//! Where the balls have been: as lines, as marks at equal times, and in the run before.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::palette;
use crate::measure::{Axes, Recording, Sample};
use crate::model::*;
use crate::text::round_up;

/// The corners of all trails together, and the marks on one.
const MOST_CORNERS: usize = 24_000;
const MOST_MARKS: usize = 300;
/// Real seconds between marks, unless the scene says.
const STROBE: f64 = 0.2;

impl ViewSettings {
    pub fn strobe_interval(&self) -> f64 {
        self.strobe_seconds.unwrap_or_else(|| round_up(STROBE * self.speed))
    }
}

type Trailed<'a> = (&'a Id, &'a Position, &'a PreviousPose, &'a Radius, &'a Appearance, &'a Roles);

pub fn draw_trails(
    balls: Query<Trailed>,
    (view, playback): (Res<ViewSettings>, Res<Playback>),
    (recording, clock): (Res<Recording>, Res<Clock>),
    mut canvas: Canvas,
) {
    if !view.trails && !view.strobe {
        return;
    }
    let since = view.trail_seconds.map_or(f64::NEG_INFINITY, |seconds| clock.time - seconds);
    let most = MOST_CORNERS / (recording.traces.len() + recording.ghosts.len()).max(1);
    for (&id, position, previous, radius, appearance, roles) in &balls {
        let Some(trace) = recording.traces.get(&Axes::trail(id)) else { continue };
        let (past, color) = (trace.until(clock.time), appearance.color_of(id, roles));
        let past = &past[past.partition_point(|sample| sample.time < since)..];
        if view.trails {
            if let Some(ghost) = recording.ghosts.get(&Axes::trail(id)) {
                draw_line(
                    ghost,
                    None,
                    most,
                    Paint(palette::mix(color, canvas.palette.floor, 0.65), 1.0),
                    &mut canvas,
                );
            }
            // The ball is drawn short of its latest sample.
            let (before, ball) =
                (&past[..past.len().saturating_sub(1)], previous.toward(position, playback.blend));
            draw_line(before, Some(ball), most, Paint(color, 1.0), &mut canvas);
        }
        for place in marks(past, view.strobe_interval()).filter(|_| view.strobe) {
            canvas.ring(place, radius.0, Paint(color, 0.4));
            canvas.dot(place, 5.0, Paint(color, 1.0));
        }
    }
}

/// From its end backward, leaving out corners too close to see, for at most so many.
fn draw_line(
    samples: &[Sample],
    end: Option<DVec2>,
    most: usize,
    paint: Paint,
    canvas: &mut Canvas,
) {
    let (least, mut corners) = (canvas.viewport.metres(4.0), Vec::from_iter(end));
    for sample in samples.iter().rev() {
        if corners.len() == most {
            break;
        } else if corners
            .last()
            .is_none_or(|last| last.distance_squared(sample.point) > least * least)
        {
            corners.push(sample.point);
        }
    }
    canvas.polyline(&corners, 2.0, paint);
}

/// Where it was at the latest multiples of an interval.
fn marks(samples: &[Sample], interval: f64) -> impl Iterator<Item = DVec2> {
    let last = samples.last().map_or(0.0, |last| (last.time / interval + 1e-9).floor());
    (0..MOST_MARKS).map_while(move |back| {
        let time = (last - back as f64) * interval;
        let index = samples.partition_point(|sample| sample.time < time - 1e-9 * interval);
        let after = samples.get(index)?;
        if after.time <= time + 1e-9 * interval {
            return Some(after.point);
        }
        let before = samples[index.checked_sub(1)?];
        Some(before.point.lerp(after.point, (time - before.time) / (after.time - before.time)))
    })
}
