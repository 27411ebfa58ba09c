//! The strips above and below a game: its score, and its controls.

mod billiards;
mod flip;

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Painter, Panel, Rect, Ui, vec2};

use super::theme::{self, UNIT, color};
use crate::model::{BALL_COLORS, Call, Match};
use crate::scene::Random;

/// In s. It is over before an idle window stops drawing.
const CELEBRATION: f64 = 1.4;
const CONFETTI: usize = 140;

pub fn show(ui: &mut Ui, world: &mut World) {
    let Some(game) = world.resource::<Match>().0.clone() else { return };
    let frame = theme::bar(ui);
    let strip = |panel: Panel| panel.resizable(false).frame(frame).exact_size(6.5 * UNIT);
    let (score, controls) = (strip(Panel::top("score")), strip(Panel::bottom("game")));
    if game.is_billiards() {
        score.show(ui, |ui| billiards::score(ui, world, &game));
        controls.show(ui, |ui| ui.horizontal_centered(|ui| billiards::controls(ui, world, &game)));
    } else {
        score.show(ui, |ui| ui.horizontal_centered(|ui| flip::score(ui, &game)));
        controls
            .exact_size(5.0 * UNIT)
            .show(ui, |ui| ui.horizontal_centered(|ui| flip::controls(ui, world, &game)));
    }
}

/// Throws confetti when a shot or a throw wins. Each scrap flies on a parabola.
pub fn celebrate(painter: &Painter, world: &World) {
    let game = world.resource::<Match>().as_ref();
    let (call, now) =
        (game.map(|game| game.call), world.resource::<Time<Real>>().elapsed_secs_f64());
    let won_at = painter.ctx().data_mut(|data| {
        let (last, won_at) = data.get_temp_mut_or("celebration".into(), (None, f64::NEG_INFINITY));
        let has_won =
            std::mem::replace(last, call) == Some(Call::Moving) && call == Some(Call::Won);
        if has_won && game.is_some_and(|game| !game.is_computers_turn()) {
            *won_at = now;
        }
        *won_at
    });
    let (age, room, mut random) = (now - won_at, painter.clip_rect(), Random::new(0));
    for index in (0..CONFETTI).filter(|_| age < CELEBRATION) {
        let (velocity, age) = (random.in_disc().as_vec2(), age as f32);
        let flight =
            vec2(0.8 * velocity.x, 0.7 * velocity.y - 1.1 + 0.95 * age) * age * room.height();
        let size = vec2(UNIT, UNIT * libm::cosf(9.0 * age + index as f32).abs().max(0.2));
        let fading = (3.0 * (1.0 - age / CELEBRATION as f32)).min(1.0);
        let paint: Color32 = color(BALL_COLORS[index % BALL_COLORS.len()]).gamma_multiply(fading);
        painter.rect_filled(
            Rect::from_center_size(room.lerp_inside([0.5, 0.75]) + flight, size),
            1.0,
            paint,
        );
    }
}
