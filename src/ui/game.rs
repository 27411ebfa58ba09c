//! The inspector's part for a game, and the line that says how it stands.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use super::fields::Form;
use super::inspector::{changed, section};
use super::readouts::table;
use super::toolbar::button;
use crate::editor::timeline::{self, Timeline};
use crate::editor::{self, Edit};
use crate::games::{billiards, flip};
use crate::model::*;
use crate::scene::field::{Section, Slot, Value};
use crate::scene::filling::Contents;
use crate::text::text;
use crate::tools::Layout;

pub fn show(ui: &mut Ui, world: &mut World, form: Form) {
    if let Some(game) = world.resource::<Match>().0.clone() {
        section(ui, "heading-game", true, |ui| {
            ui.label(RichText::new(standing(&game)).strong());
            if game.is_billiards() {
                billiards(ui, world, form, game)
            } else {
                bottle_flip(ui, world, form, &game)
            }
        });
    }
    if let Some(mut cloth) = world.resource::<Tabletop>().cloth {
        section(ui, "heading-table", false, |ui| {
            if changed(ui, world, form, cloth.fields()) {
                editor::edit(world, Edit::TableCloth(cloth));
            }
        });
    }
}

fn player(game: &Game, turn: u64) -> String {
    if turn == 2 && game.computer {
        text!("player-computer")
    } else {
        text!("player-numbered", number = turn)
    }
}

/// How the last move was judged, and what comes next.
pub fn standing(game: &Game) -> String {
    let Some(Value::Choice(call)) = game.call.get() else { return String::new() };
    let (player, other) = (player(game, game.turn), player(game, 3 - game.turn));
    match (game.kind, game.call) {
        (GameKind::BottleFlip, _) => text!(
            &format!(
                "flip.{}",
                if game.is_over() || game.call == Call::Moving { call } else { "start" }
            ),
            streak = game.streak
        ),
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

fn billiards(ui: &mut Ui, world: &mut World, form: Form, mut game: Game) {
    let keys = if game.kind == GameKind::EightBall { &["computer", "tip"][..] } else { &["tip"] };
    if game.kind == GameKind::EightBall {
        let left: Vec<u64> = billiards::balls(world)
            .iter()
            .filter_map(|ball| billiards::number(&ball.appearance.name))
            .collect();
        for turn in [1, 2] {
            let own = Game { turn, ..game.clone() };
            let count = left.iter().filter(|&&ball| own.owns(ball)).count();
            let group = match count {
                _ if game.solids == Solids::Open => "group.open",
                0 => "group.black",
                _ if own.owns(1) => "group.solids",
                _ => "group.stripes",
            };
            ui.label(text!(group, player = player(&game, turn), count = count));
        }
    }
    if changed(ui, world, form, game.fields().into_iter().filter(|field| keys.contains(&field.key)))
    {
        editor::edit(world, Edit::Game(game.clone()));
    }
    ui.horizontal(|ui| {
        if button(ui, "rack", true) {
            billiards::rack(world);
        }
        if game.kind == GameKind::Practice && button(ui, "take-in-hand", game.awaits_shot()) {
            editor::edit(world, Edit::Game(Game { in_hand: true, ..game }));
        }
    });
}

fn bottle_flip(ui: &mut Ui, world: &mut World, form: Form, game: &Game) {
    table(
        ui,
        "streak",
        [("game-streak", game.streak.to_string()), ("game-best", game.best.to_string())],
    );
    let mut contents = Contents { fill: flip::fill(world), ..default() };
    // In a replay the throw is still in the air, and a refill would lose it.
    let (is_free, fill) = (
        !(timeline::has_future(world) && game.call == Call::Moving),
        contents.fields().into_iter().filter(|field| field.key == "fill"),
    );
    if ui.add_enabled_ui(is_free, |ui| changed(ui, world, form, fill)).inner {
        flip::launch(world, contents.fill, None);
    }
    let is_kept =
        world.resource::<Timeline>().span().is_some_and(|[start, _]| start <= game.shot.time);
    if button(ui, "replay", game.is_over() && is_kept) {
        world.resource_mut::<Layout>().lab = true;
        flip::replay(world);
    }
}
