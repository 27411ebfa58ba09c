//! Draws the scene. It reads the model and never writes it.
//!
//! Each frame lists every shape, back to front, and one draw call paints them all.

mod batch;
mod canvas;
mod cells;
pub mod grid;
mod links;
mod liquid;
pub mod palette;
mod scene;
mod sheets;
mod sketch;
mod water;

use bevy::asset::AssetEventSystems;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

pub fn plugin(app: &mut App) {
    let [red, green, blue] = palette::OUTSIDE;
    app.insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .init_resource::<canvas::Shapes>()
        .add_plugins(batch::plugin)
        .add_systems(Startup, spawn_camera)
        .add_systems(
            PostUpdate,
            (
                scene::draw_floor,
                grid::draw_grid,
                cells::draw_cells,
                water::draw_water,
                links::draw_links,
                scene::draw_balls,
                scene::draw_walls,
                water::draw_bottles,
                sketch::draw_sketch,
                sketch::draw_tool_tip,
                batch::upload,
            )
                .chain()
                .in_set(Drawing)
                .before(AssetEventSystems),
        );
}

/// It never moves, and one of its units is a pixel. The shader smooths the edges itself.
fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
}
