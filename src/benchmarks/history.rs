//! What history and plots cost.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;
use bevy_egui::egui::{Context, Pos2, RawInput, Rect, vec2};

use crate::editor::timeline::{self, Timeline};
use crate::editor::{self, document};
use crate::lab::chart::Chart;
use crate::lab::{live, periods, traces};
use crate::model::Lab;
use crate::scene::Source;
use crate::{physics, ui};

const GAS: &str = "format = 1
world = { gravity = [0, 0], restitution = 1, friction = 0 }
arena.size = [50, 30]
scatter = [{ count = 5000, radius = 0.12, speed = 3 }]
plot = [{ y = ['kinetic', 'energy'] }, { x = 'ball.0.x', y = 'ball.0.vx' }]";
const ROUNDS: usize = 300;
const STEPS: usize = 60;

type Step<'a> = &'a dyn Fn(&mut World);

fn opened() -> World {
    let mut app = App::empty();
    app.add_plugins((crate::simulation::plugin, editor::plugin));
    let mut world = std::mem::take(app.world_mut());
    document::open(
        &mut world,
        Source::new("gas", GAS).load().expect("a valid scene"),
        document::Origin::default(),
    );
    world.run_system_cached(traces::choose).expect("it has its resources");
    world
}

fn bare_step(world: &mut World) {
    physics::step(world).expect("a gas is sound");
}

fn recorded_step(world: &mut World) {
    timeline::advance(world).expect("a gas is sound");
}

/// All that a frame does for its plots, up to handing their points to egui.
fn charted_step(world: &mut World) -> Vec<Arc<Chart>> {
    recorded_step(world);
    periods::watch_plots(world);
    let plots = world.resource::<Lab>().plots.clone();
    plots.iter().enumerate().map(|(index, plot)| live::chart(world, index, plot)).collect()
}

/// Likewise, up to the triangles that the graphics device would get.
fn drawn_step(world: &mut World, context: &Context) {
    let panel = Rect::from_min_size(Pos2::ZERO, vec2(400.0, 720.0));
    let (charts, input) = (charted_step(world), RawInput { screen_rect: Some(panel), ..default() });
    let mut output = context.run_ui(input, |ui| {
        for (index, chart) in charts.iter().enumerate() {
            ui.push_id(index, |ui| ui::show_chart(ui, chart, None, None));
        }
    });
    output.textures_delta.clear();
    black_box(context.tessellate(output.shapes, output.pixels_per_point));
}

/// The four take turns through the same five minutes, which fill the traces, so that a busy machine slows them alike.
pub fn cost() {
    let context = Context::default();
    let ways: [(&str, Step); 4] = [
        ("a bare step", &bare_step),
        ("with history", &recorded_step),
        ("and two plots", &|world| drop(black_box(charted_step(world)))),
        ("which are drawn", &|world| drawn_step(world, &context)),
    ];
    let (mut worlds, mut seconds) = (ways.map(|_| opened()), [0.0; 4]);
    for _ in 0..ROUNDS {
        for (index, (_, step)) in ways.into_iter().enumerate() {
            let started = Instant::now();
            (0..STEPS).for_each(|_| step(&mut worlds[index]));
            seconds[index] += started.elapsed().as_secs_f64();
        }
    }
    for ((name, _), own) in ways.into_iter().zip(seconds) {
        println!(
            "{name:<16}{:>8.3} ms{:>8.3} ×",
            1e3 * own / (ROUNDS * STEPS) as f64,
            own / seconds[0]
        );
    }
}

/// Over an hour of scene time. Only Linux says how much of it is resident.
pub fn memory() {
    let mut world = opened();
    for minutes in (5..=60).step_by(5) {
        (0..5 * 3600).for_each(|_| recorded_step(&mut world));
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("?");
        println!(
            "{minutes:>3} min  history {:>4} MiB  resident {}",
            world.resource::<Timeline>().bytes() >> 20,
            resident.trim()
        );
    }
}
