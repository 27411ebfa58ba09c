//! The streak of the bottle flip, what a miss lacked, and the fill.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Ui};

use crate::editor::timeline::{self, Timeline};
use crate::games::flip::{self, Miss};
use crate::model::{Call, Game};
use crate::scene::filling::Contents;
use crate::text::text;
use crate::tools::{Layout, Panel};
use crate::ui::theme::{self, UNIT, color};
use crate::ui::widgets::{Form, button, changed, only};

fn standing(game: &Game) -> String {
    match (game.call, Miss::of(&game.shot)) {
        (Call::Moving, _) => text!("flip.moving"),
        (Call::Won, _) => text!("flip.won"),
        (Call::Lost, Some(Miss::TooLittleTurn(degrees))) => {
            text!("flip.short", degrees = degrees.round())
        }
        (Call::Lost, Some(Miss::TooMuchTurn(degrees))) => {
            text!("flip.over", degrees = degrees.round())
        }
        (Call::Lost, Some(Miss::Toppled)) => text!("flip.toppled"),
        (Call::Lost, None) => text!("flip.lost"),
        _ => text!("flip.start"),
    }
}

pub fn score(ui: &mut Ui, game: &Game) {
    let (palette, is_roomy) = (theme::palette(ui), ui.available_width() > 900.0);
    for (message, count, ink) in
        [("game-streak", game.streak, palette.accent), ("game-best", game.best, palette.ink)]
    {
        ui.weak(text!(message)).on_hover_text(text!(&format!("{message}.help")));
        ui.label(theme::bold(count.to_string(), theme::LARGE).color(color(ink)));
        ui.add_space(2.0 * UNIT);
    }
    let (size, ink) = match game.call {
        Call::Won => (theme::LARGE, palette.of_hue(2)),
        _ => (if is_roomy { theme::TITLE } else { theme::BODY }, palette.ink),
    };
    let words = egui::Label::new(theme::bold(standing(game), size).color(color(ink))).wrap();
    ui.add_sized(ui.available_size() - egui::vec2(if is_roomy { 200.0 } else { 0.0 }, 0.0), words);
}

pub fn controls(ui: &mut Ui, world: &mut World, game: &Game) {
    let mut contents = Contents { fill: flip::fill(world), ..default() };
    // In a replay the throw is still in the air, and a refill would lose it.
    let is_free = !(timeline::has_future(world) && game.call == Call::Moving);
    let refill = ui.add_enabled_ui(is_free, |ui| {
        ui.set_max_width((ui.available_width() - 90.0).min(400.0));
        changed(ui, world, Form::of(world), only(&mut contents, &["fill"]))
    });
    if refill.inner {
        flip::launch(world, contents.fill, None);
    }
    let is_kept =
        world.resource::<Timeline>().span().is_some_and(|[start, _]| start <= game.shot.time);
    ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
        if button(ui, "replay", game.is_over() && is_kept) {
            world.resource_mut::<Layout>().panel = Some(Panel::Plots);
            flip::replay(world);
        }
    });
}
