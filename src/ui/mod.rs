//! The bars, the panels and the cards, and all text in the window. This is the only importer of egui.

mod bars;
mod cards;
mod constants;
pub mod dialogs;
mod fonts;
mod gallery;
mod game;
mod input_method;
mod insert;
mod keys;
mod lab;
mod overlay;
mod rest;
mod share;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;
mod world_panel;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::window::WindowMode;
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui,
};

pub use dialogs::Dialog;
#[cfg(feature = "benchmarks")]
pub use lab::chart::show as show_chart;

use crate::editor::document::Document;
use crate::kernels::geometry::Region;
use crate::model::About;
use crate::render::Drawing;
use crate::scene::built_in;
use crate::tools::{InputClaims, Layout, camera};

/// The points that the bars need. Text grows only as far as it leaves them these.
const LEAST_ROOM: egui::Vec2 = egui::vec2(700.0, 380.0);
/// Of the size of text, in a presentation.
const PRESENTING_ZOOM: f64 = 1.4;

pub fn plugin(app: &mut App) {
    app.add_plugins((EguiPlugin::default(), input_method::plugin, rest::plugin))
        .init_resource::<Dialog>()
        .init_resource::<lab::export::Filming>()
        .configure_sets(PostUpdate, EguiPostUpdateSet::EndPass.after(Drawing))
        .add_systems(EguiPrimaryContextPass, show)
        .add_systems(
            Update,
            (
                name_window,
                fill_screen,
                lab::set_up,
                lab::export::report_clip,
                lab::sweep::keep_findings.after(lab::set_up),
            ),
        );
    let shader = Shader::from_wgsl(include_str!("../../assets/shaders/panels.wgsl"), "panels.wgsl");
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders.insert(&bevy_egui::render::EGUI_SHADER_HANDLE, shader).expect("a fixed handle");
}

fn show(world: &mut World, mut styled: Local<bool>) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone())
    else {
        return;
    };
    if !std::mem::replace(&mut *styled, true) {
        theme::install(&context);
        // They can be used from the next frame on.
        return fonts::install(&context);
    }
    follow_preferences(&context, &mut world.resource_mut::<Layout>());
    let window = context.viewport_rect();
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(window);
    let mut ui = egui::Ui::new(context.clone(), "window".into(), builder);

    bars::show(&mut ui, world);
    game::show(&mut ui, world);
    let free = ui.available_rect_before_wrap();
    let (overlay, region) =
        (overlay::Overlay::new(ui.painter_at(free), world), |rect| pixels(&context, rect));
    camera::lay_out(world, region(window).size(), region(free).size(), region(overlay.stage()));
    overlay.paint(world);
    game::celebrate(&ui.painter_at(free), world);
    lab::floating::show(&context, world, free);
    cards::show(&context, world, free.with_min_y(overlay.stage().top() - theme::UNIT));
    dialogs::show(&context, world);

    let covered: Vec<egui::Rect> = context.memory(|memory| {
        let layers = memory.areas().visible_layer_ids().into_iter();
        let cards = layers
            .filter(|layer| [egui::Order::Middle, egui::Order::Foreground].contains(&layer.order));
        cards.filter_map(|layer| memory.area_rect(layer.id)).collect()
    });
    world.insert_resource(InputClaims {
        free: Some(region(free)),
        covered: covered.into_iter().map(region).collect(),
        keyboard: context.egui_wants_keyboard_input(),
        everything: world.resource::<Dialog>().is_open()
            || context.any_popup_open()
            || context.text_edit_focused(),
    });
}

/// On a phone, the bars keep only their chief buttons.
fn is_narrow(ui: &egui::Ui) -> bool {
    ui.ctx().viewport_rect().width() < LEAST_ROOM.x - 1.0
}

fn follow_preferences(context: &egui::Context, layout: &mut Layout) {
    context.set_theme(if layout.dark { egui::Theme::Dark } else { egui::Theme::Light });
    let room = (context.viewport_rect().size() * context.zoom_factor() / LEAST_ROOM).min_elem();
    let wanted = layout.text_size * if layout.presenting { PRESENTING_ZOOM } else { 1.0 };
    // In steps, so that rounding cannot make it waver.
    layout.zoom = wanted.min((f64::from(room) * 10.0 + 0.01).floor().max(10.0) / 10.0);
    context.set_zoom_factor(layout.zoom as f32);
}

fn fill_screen(layout: Res<Layout>, mut window: Single<&mut Window>, mut filled: Local<bool>) {
    if std::mem::replace(&mut *filled, layout.presenting) != layout.presenting {
        window.mode = if layout.presenting {
            WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        } else {
            WindowMode::Windowed
        };
    }
}

/// The scene counts in pixels, and the panels in points, which grow with the size of text.
fn pixels(context: &egui::Context, rect: egui::Rect) -> Region {
    let pixel =
        |at: egui::Pos2| DVec2::new(at.x.into(), at.y.into()) * f64::from(context.zoom_factor());
    Region { min: pixel(rect.min), max: pixel(rect.max) }
}

fn point(context: &egui::Context, pixel: DVec2) -> egui::Pos2 {
    (pixel.as_vec2() / context.zoom_factor()).to_array().into()
}

fn name_window(about: Res<About>, document: Res<Document>, mut window: Single<&mut Window>) {
    let file = document.origin.path.as_ref().and_then(|path| path.file_name());
    let name =
        file.map_or(built_in::translated(&about.title).into(), |file| file.to_string_lossy());
    // The window system takes no control characters, and a name cut short serves as well.
    let name: String = name.chars().filter(|c| !c.is_control()).take(80).collect();
    let mark = if document.unsaved { "*" } else { "" };
    let title = if name.is_empty() {
        format!("{mark}Sloshbox")
    } else {
        format!("{mark}{name} - Sloshbox")
    };
    if window.title != title {
        window.title = title;
    }
}
