//! Draws the scene. It reads the model and never writes it.
//!
//! Each frame lists every shape, back to front. In the window one draw call paints them all, and
//! for a picture `publish` does.

mod arrows;
mod batch;
mod canvas;
mod cells;
mod contours;
mod fields;
mod games;
pub mod grid;
mod instruments;
mod joints;
mod links;
mod liquid;
pub mod palette;
mod poles;
mod scene;
mod sheets;
mod sketch;
mod trails;
mod water;

use bevy::asset::AssetEventSystems;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
pub use canvas::{Kind, Label, Labels, Shape, Shapes};

pub use games::{EBONY, IVORY};
pub use palette::Palette;

use crate::model::ViewSettings;
use crate::tools::{Layout, Sketch, camera};

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Draw;

/// The greatest values so far, which set the scales. A scale that followed the present would hide
/// every change.
#[derive(Resource, Clone, Default)]
pub struct Peaks {
    arrows: [f64; 4],
    speed: f64,
}

/// Lists each frame's shapes, which needs no graphics device.
pub fn drawing_plugin(app: &mut App) {
    app.init_resource::<Shapes>()
        .init_resource::<Labels>()
        .insert_resource(Palette::LIGHT)
        .add_systems(PostUpdate, (camera::follow, draw).chain().in_set(Drawing));
}

/// Shows those shapes in the window.
pub fn plugin(app: &mut App) {
    app.init_resource::<ClearColor>()
        .add_plugins(batch::plugin)
        .add_systems(Startup, spawn_camera)
        .add_systems(PostUpdate, (clear, batch::upload).after(Drawing).before(AssetEventSystems));
}

fn clear(palette: Res<Palette>, mut color: ResMut<ClearColor>) {
    let [red, green, blue] = palette.outside;
    color.0 = Color::srgb_u8(red, green, blue);
}

/// Lists the [`Shapes`] and the [`Labels`] of the world as its `Viewport` shows it.
pub fn draw(world: &mut World) {
    let is_dark = world.resource::<ViewSettings>().dark
        || world.get_resource::<Layout>().is_some_and(|layout| layout.dark);
    world.insert_resource(Palette::of(is_dark));
    world.init_resource::<Peaks>();
    world.get_resource_or_init::<Shapes>().clear();
    world.get_resource_or_init::<Labels>().clear();
    if !world.resource::<Schedules>().contains(Draw) {
        world.add_schedule(layers());
    }
    world.run_schedule(Draw);
}

fn layers() -> Schedule {
    let mut schedule = Schedule::new(Draw);
    let behind = (
        scene::draw_floor,
        games::draw_ground,
        games::draw_table,
        grid::draw_grid,
        cells::draw_cells,
        fields::draw_fields,
        water::draw_water,
        trails::draw_trails,
    );
    let bodies = (
        joints::draw_rails,
        scene::draw_plates,
        links::draw_links::<true>,
        scene::draw_balls,
        links::draw_links::<false>,
        joints::draw_joints,
        games::draw_numbers,
        poles::draw_poles,
        scene::draw_walls,
        water::draw_bottles,
    );
    let readings = (
        scene::draw_centre_of_mass,
        scene::draw_speed_scale,
        instruments::draw_instruments,
        scene::draw_names,
        arrows::draw_free_body,
        arrows::draw_arrows,
    );
    let tools = (
        sketch::draw_handles,
        sketch::draw_sketch,
        sketch::draw_corners,
        sketch::draw_tool_tip,
        games::draw_intent,
    )
        .chain()
        .run_if(resource_exists::<Sketch>);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems((behind.chain(), bodies.chain(), readings.chain(), tools).chain());
    schedule
}

/// It never moves, and one of its units is a pixel. The shader smooths the edges itself.
fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
}
