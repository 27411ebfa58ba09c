//! The histogram of the balls' speeds, with Maxwell's curve for a flat gas.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::chart::{Chart, Series, Style};
use crate::model::{Mass, Roles, Velocity};
use crate::text::{human, round_up, text};

const BINS: f64 = 40.0;
/// The curve is the mean of those for about so many of the masses.
const MASSES: usize = 200;

pub fn histogram(world: &mut World) -> Chart {
    let mut query = world.query::<(&Velocity, &Mass, &Roles)>();
    let free = query.iter(world).filter(|(.., roles)| !roles.pinned);
    let balls: Vec<(f64, f64)> =
        free.map(|(velocity, mass, _)| (velocity.length(), mass.0)).collect();
    let count = balls.len() as f64;
    let mut chart = Chart {
        title: text!("kind-speeds"),
        x_name: text!("quantity-speed"),
        x_unit: "m/s",
        ..default()
    };
    // In two dimensions, the mean of ½ m v² is k T.
    let warmth = balls.iter().map(|(speed, mass)| mass * speed * speed / 2.0).sum::<f64>() / count;
    if !warmth.is_normal() {
        return chart;
    }
    let rms = (balls.iter().map(|ball| ball.0 * ball.0).sum::<f64>() / count).sqrt();
    let width = round_up(3.0 * rms / BINS);
    let fastest = balls.iter().map(|ball| ball.0).fold(3.0 * rms, f64::max);
    let bins = (fastest / width + 1.0).min(10.0 * BINS) as usize;
    let mut bars: Vec<_> = (0..bins).map(|bin| DVec2::X * (bin as f64 + 0.5) * width).collect();
    for (speed, _) in &balls {
        bars[((speed / width) as usize).min(bins - 1)].y += 1.0;
    }
    // f(v) = (m v / k T) exp(−m v² / 2 k T)
    let masses: Vec<f64> =
        balls.iter().step_by(balls.len().div_ceil(MASSES)).map(|ball| ball.1 / warmth).collect();
    let maxwell = |v: f64| {
        masses.iter().map(|m| m * v * libm::exp(-m * v * v / 2.0)).sum::<f64>()
            / masses.len() as f64
    };
    let speeds = (0..=3 * bins).map(|third| third as f64 * width / 3.0);
    let curve = speeds.map(|v| DVec2::new(v, count * width * maxwell(v))).collect();
    chart.series = vec![
        Series {
            name: text!("quantity-balls"),
            unit: "",
            style: Style::Bars,
            hue: 0,
            points: bars,
            ..default()
        },
        Series {
            name: text!("series-maxwell"),
            unit: "",
            style: Style::Theory,
            hue: 1,
            points: curve,
            ..default()
        },
    ];
    chart.notes.push(text!("note-speeds", rms = human(rms, 4), warmth = human(warmth, 4)));
    chart
}
