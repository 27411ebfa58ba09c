//! What a frame costs apart from physics: input, picking, the panels, the shapes and their buffer.

use std::time::Instant;

use bevy::camera::RenderTargetInfo;
use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent};
use clap::Parser;

use crate::cli::Arguments;
use crate::model::{Id, Item, Selection};
use crate::{physics, render, scene, window};

const GAS: &str = "format = 1
world = { gravity = [0, 0], restitution = 1, friction = 0 }
arena.size = [253, 253]
scatter = [{ count = 100000, speed = 5 }]";
const ROUNDS: u32 = 200;

/// The whole game but for the graphics device, with a ball selected.
fn game() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, InputPlugin, WindowPlugin::default(), AssetPlugin::default()))
        .init_asset::<Image>()
        .init_asset::<Shader>()
        .init_asset::<Mesh>()
        .add_plugins((window::game, render::plugin));
    let options = Arguments::parse_from(["sloshbox", "gas", "--paused"]).play;
    let world = app.world_mut();
    let source = scene::Source::new("gas", GAS);
    window::start(world, (source.load().expect("a valid scene"), source), options, None);
    app.update();
    let world = app.world_mut();
    let target = RenderTargetInfo { physical_size: UVec2::new(1920, 1080), scale_factor: 1.0 };
    world.query::<&mut Camera>().single_mut(world).expect("one camera").computed.target_info =
        Some(target);
    world.insert_resource(Selection::of([Item::Ball(Id(0))]));
    app
}

/// Steps and frames take turns, as in the window. The game is paused, so a frame takes no step itself.
pub fn cost() {
    let (mut app, mut steps, mut frames) = (game(), 0.0, 0.0);
    let world = app.world_mut();
    let window =
        world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).expect("one window");
    for round in 0..ROUNDS {
        let started = Instant::now();
        physics::step(app.world_mut()).expect("a gas is sound");
        steps += started.elapsed().as_secs_f64();

        let moved =
            CursorMoved { window, position: Vec2::splat(400.0 + round as f32), delta: None };
        app.world_mut().write_message(WindowEvent::from(moved));
        let started = Instant::now();
        app.update();
        frames += started.elapsed().as_secs_f64();
    }
    let world = app.world_mut();
    render::draw(world);
    let shapes = world.resource::<render::Shapes>().len();
    let [step, frame] = [steps, frames].map(|seconds| 1e3 * seconds / f64::from(ROUNDS));
    println!(
        "{shapes} shapes: a step {step:.1} ms, the rest of a frame {frame:.1} ms, ratio {:.3}",
        frame / step
    );
}
