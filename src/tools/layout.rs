//! What is open in the window, and how the user likes it. None of it is part of a scene.

use bevy::math::DVec2;
use bevy::prelude::*;
use toml::Value;

use crate::editor::Notice;
use crate::editor::preferences::Preferences;

/// The least and the greatest size of text, as a factor.
const TEXT_SIZES: (f64, f64) = (0.7, 2.0);

/// The side panels. At most one is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Panel {
    World,
    Plots,
    See,
    Ledger,
    Sweep,
    Export,
}

#[derive(Resource, Clone, Copy, Debug)]
pub struct Layout {
    pub panel: Option<Panel>,
    /// The pixel at which the right-click menu is open.
    pub menu: Option<DVec2>,
    /// Whether the scene's description is shown.
    pub described: bool,
    /// Full screen and large type, with nothing but the scene, its plots and the transport bar.
    pub presenting: bool,
    /// Within another page, with nothing but the scene, its sliders and the transport bar.
    pub embedded: bool,
    /// Whether Esc would lose work, so that the user is to be asked.
    pub is_leaving: bool,
    /// Whether a label has just been made, and waits for its words.
    pub is_writing: bool,
    pub snaps_to_grid: bool,
    pub dark: bool,
    pub muted: bool,
    /// The size of text that is asked for, and the one that the window has room for.
    pub text_size: f64,
    pub zoom: f64,
}

impl Default for Layout {
    fn default() -> Self {
        Self::preferred(&Preferences::default())
    }
}

impl Layout {
    pub fn preferred(preferences: &Preferences) -> Self {
        let flag = |key| preferences.get(key).and_then(|value| value.as_bool()).unwrap_or_default();
        let text_size = preferences.get("text_size").and_then(|value| value.as_float());
        Self {
            panel: None,
            menu: None,
            described: true,
            presenting: false,
            embedded: false,
            is_leaving: false,
            is_writing: false,
            snaps_to_grid: flag("snap"),
            dark: flag("dark"),
            muted: flag("muted"),
            text_size: text_size
                .filter(|size| (TEXT_SIZES.0..=TEXT_SIZES.1).contains(size))
                .unwrap_or(1.0),
            zoom: 1.0,
        }
    }

    pub fn has_tools(&self) -> bool {
        !self.presenting && !self.embedded
    }

    pub fn toggle(&mut self, panel: Panel) {
        self.panel = (self.panel != Some(panel)).then_some(panel);
    }

    /// Turns a preference on or off, and keeps it for the next start.
    pub fn switch(world: &mut World, key: &str, flag: fn(&mut Self) -> &mut bool) {
        let mut layout = world.resource_mut::<Self>();
        *flag(&mut layout) ^= true;
        let value = *flag(&mut layout);
        keep(world, key, value.into());
    }

    pub fn resize_text(world: &mut World, change: fn(f64) -> f64) {
        let mut layout = world.resource_mut::<Self>();
        let size =
            ((change(layout.text_size) * 10.0).round() / 10.0).clamp(TEXT_SIZES.0, TEXT_SIZES.1);
        layout.text_size = size;
        keep(world, "text_size", size.into());
    }
}

fn keep(world: &mut World, key: &str, value: Value) {
    if let Err(error) = world.resource::<Preferences>().set(key, value) {
        Notice::complain(world, error);
    }
}
