//! The score by a billiard table, the tray of potted balls, the power bar and the cue's tip.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align, Align2, FontId, Label, Pos2, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2,
};

use crate::editor::{self, Edit, history};
use crate::games::billiards::{self, HARDEST, number};
use crate::model::*;
use crate::render::{EBONY, IVORY, palette};
use crate::scene::Ball;
use crate::scene::field::{Slot, Value};
use crate::text::{human, text};
use crate::tools::Intent;
use crate::ui::theme::{self, UNIT, color};
use crate::ui::widgets::button;

/// Of a ball in the score or the tray, in points.
const RADIUS: f32 = 10.0;
/// In a narrower strip the score is smaller, and there is no tray.
const NARROW: f32 = 600.0;

fn player(game: &Game, turn: u64) -> String {
    if turn == 2 && game.computer {
        text!("player-computer")
    } else {
        text!("player-numbered", number = turn)
    }
}

/// How the last move was judged, and what comes next.
fn standing(game: &Game) -> String {
    let Some(Value::Choice(call)) = game.call.get() else { return String::new() };
    let (player, other) = (player(game, game.turn), player(game, 3 - game.turn));
    match (game.kind, game.call) {
        (_, Call::Moving | Call::Won | Call::Lost) => {
            text!(&format!("call.{call}"), player = player, other = other)
        }
        (GameKind::Practice, _) => {
            text!(if game.in_hand { "next.practice-place" } else { "next.practice" })
        }
        (_, last) => {
            let next = if game.in_hand {
                "next.place"
            } else if last == Call::Start {
                "next.break"
            } else {
                "next.shoot"
            };
            let foul = (game.in_hand && !matches!(last, Call::Start | Call::Fair))
                .then(|| text!(&format!("call.{call}")));
            foul.into_iter().chain([text!(next, player = player)]).collect::<Vec<_>>().join(" ")
        }
    }
}

fn numbers(balls: &[Ball]) -> Vec<u64> {
    let mut numbers: Vec<u64> =
        balls.iter().filter_map(|ball| number(&ball.appearance.name)).collect();
    numbers.sort_unstable();
    numbers
}

fn paint_ball(ui: &Ui, centre: Pos2, radius: f32, number: u64) {
    let (painter, own) = (ui.painter(), color(billiards::usual_color(number).unwrap_or(EBONY)));
    painter.circle(centre, radius, color(IVORY), (1.0, ui.visuals().weak_text_color()));
    let band =
        Rect::from_center_size(centre, vec2(2.2, if number > 8 { 1.3 } else { 2.2 }) * radius);
    painter.with_clip_rect(band).circle_filled(centre, radius, own);
    painter.circle_filled(centre, 0.6 * radius, color(IVORY));
    painter.text(
        centre,
        Align2::CENTER_CENTER,
        number,
        FontId::new(0.9 * radius, theme::bold_family()),
        color(EBONY),
    );
}

/// Balls in a row with room for so many.
fn row_of_balls(ui: &mut Ui, balls: &[u64], room: usize, radius: f32) -> egui::Response {
    let pitch = 2.0 * radius + 2.0;
    let (rect, response) = ui.allocate_exact_size(vec2(pitch * room as f32, pitch), Sense::hover());
    ui.painter().rect_filled(rect.expand(1.0), pitch, color(theme::palette(ui).button));
    for (index, &ball) in balls.iter().enumerate() {
        paint_ball(ui, rect.left_center() + vec2(pitch * (index as f32 + 0.5), 0.0), radius, ball);
    }
    response
}

pub fn score(ui: &mut Ui, world: &mut World, game: &Game) {
    let (whole, left) = (ui.max_rect(), numbers(&billiards::balls(world)));
    let (radius, size) = match whole.width() {
        ..NARROW => (0.6 * RADIUS, theme::SMALL),
        ..800.0 => (RADIUS, theme::BODY),
        _ => (RADIUS, theme::TITLE),
    };
    let side =
        if game.kind == GameKind::EightBall { 7.0 * (2.0 * radius + 2.0) + UNIT } else { 0.0 };
    let part = |rect: Rect, layout| egui::UiBuilder::new().max_rect(rect).layout(layout);
    for (turn, align) in [(1, Align::Min), (2, Align::Max)].into_iter().filter(|_| side > 0.0) {
        ui.scope_builder(part(whole, egui::Layout::top_down(align)), |ui| {
            let (own, palette) = (Game { turn, ..game.clone() }, theme::palette(ui));
            let mut balls: Vec<u64> =
                left.iter().copied().filter(|&ball| own.may_strike(ball, &left)).collect();
            let group = match balls[..] {
                _ if game.solids == Solids::Open => "group.open",
                [] | [8] => "group.black",
                _ if own.owns(1) => "group.solids",
                _ => "group.stripes",
            };
            let ink = color(if game.turn == turn { palette.accent } else { palette.faint_ink });
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(theme::bold(player(game, turn), theme::BODY).color(ink));
            let words = text!(group, player = player(game, turn), count = balls.len());
            balls.retain(|_| game.solids != Solids::Open);
            let row = row_of_balls(ui, &balls, 7, radius);
            row.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &words));
            if balls.is_empty() {
                let (font, ink) =
                    (FontId::proportional(theme::SMALL), ui.visuals().weak_text_color());
                ui.painter().text(
                    row.rect.center(),
                    Align2::CENTER_CENTER,
                    text!("no-group"),
                    font,
                    ink,
                );
            }
            row.on_hover_text(words);
        });
    }
    let centred = egui::Layout::centered_and_justified(egui::Direction::TopDown);
    ui.scope_builder(part(whole.shrink2(vec2(side, 0.0)), centred), |ui| {
        ui.label(theme::bold(standing(game), size))
    });
}

pub fn controls(ui: &mut Ui, world: &mut World, game: &Game) {
    let (mut new, width) = (game.clone(), ui.available_width());
    tip(ui, &mut new.tip);
    if width > NARROW {
        ui.add_space(UNIT);
        ui.weak(text!("power"));
        power(ui, world, if width > 960.0 { 200.0 } else { 110.0 });
    } else {
        power_bar(ui, world, (width - 40.0 * UNIT).clamp(2.0 * UNIT, 200.0));
    }
    ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
        if game.kind == GameKind::EightBall {
            ui.checkbox(&mut new.computer, text!("against-computer"))
                .on_hover_text(text!("game-computer.help"));
        } else {
            new.in_hand |= button(ui, "take-in-hand", game.awaits_shot());
        }
        if button(ui, "rack", true) {
            return billiards::rack(world);
        }
        if width <= NARROW {
            return;
        }
        let racked = match game.kind {
            GameKind::EightBall => (1..=15).collect(),
            _ => numbers(&history::starting_scene(world).balls),
        };
        let left = numbers(&billiards::balls(world));
        let potted: Vec<u64> = racked.into_iter().filter(|ball| !left.contains(ball)).collect();
        ui.add_space(UNIT);
        let radius = ((ui.available_width() - 7.0 * UNIT) / 30.0 - 1.0).clamp(3.0, RADIUS);
        row_of_balls(ui, &potted, 15, radius)
            .on_hover_text(text!("tray.help", count = potted.len()));
        ui.add(Label::new(egui::RichText::new(text!("tray")).weak()).truncate());
    });
    if new != *game {
        editor::edit(world, Edit::Game(new));
    }
}

/// The cue ball, with a spot where the cue will strike. It stands in for the up and down keys.
fn tip(ui: &mut Ui, tip: &mut DVec2) {
    let (rect, response) = ui.allocate_exact_size(vec2(5.0, 5.0) * UNIT, Sense::click_and_drag());
    let (centre, radius) = (rect.center(), rect.width() / 2.0);
    if let Some(at) = response.interact_pointer_pos() {
        let offset =
            DVec2::new((at.x - centre.x).into(), (centre.y - at.y).into()) / f64::from(radius);
        *tip = (offset.clamp_length_max(0.5) * 10.0).round() / 10.0 + 0.0;
    }
    ui.painter().circle(centre, radius, color(IVORY), (1.5, ui.visuals().weak_text_color()));
    let spot = centre + vec2(tip.x as f32, -tip.y as f32) * radius;
    ui.painter().circle_filled(spot, 4.0, color(crate::render::Palette::LIGHT.alarm));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, text!("game-tip")));
    response.on_hover_text(text!("cue-tip"));
}

fn power(ui: &mut Ui, world: &World, width: f32) {
    let speed = power_bar(ui, world, width);
    let words = if speed > 0.0 { format!("{} m/s", human(speed, 2)) } else { String::new() };
    ui.add_sized([7.0 * UNIT, 3.0 * UNIT], Label::new(theme::bold(words, theme::SMALL)));
}

/// Returns the speed that it shows.
fn power_bar(ui: &mut Ui, world: &World, width: f32) -> f64 {
    let speed = if let Intent::Aim(aim) = world.resource::<Intent>() { aim.speed } else { 0.0 };
    let (bar, _) = ui.allocate_exact_size(vec2(width, 2.5 * UNIT), Sense::hover());
    // It grows as the cue is drawn back, which is as the root of the speed.
    let share = (speed / HARDEST).sqrt().min(1.0);
    let hot = palette::mix(BALL_COLORS[3], crate::render::Palette::LIGHT.alarm, share * share);
    ui.painter().rect_filled(bar, UNIT, color(theme::palette(ui).button));
    if speed > 0.0 {
        ui.painter().rect_filled(
            bar.with_max_x(bar.left() + width * share as f32),
            UNIT,
            color(hot),
        );
    }
    speed
}
