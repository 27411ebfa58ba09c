//! The text painted over the scene. None of it takes any input.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Vec2, pos2, vec2};

use super::lab::{Stopwatch, seconds};
use super::point;
use super::theme::{self, UNIT, color};
use crate::editor::Notice;
use crate::measure::Imbalance;
use crate::model::{About, Bottle, Clock, Match, Playback, Rgb, ViewSettings, WorldSettings};
use crate::render::{Labels, Palette, grid};
use crate::scene::built_in;
use crate::text::{AxisUnit, human, text};
use crate::tools::camera::Viewport;
use crate::tools::{Layout, Tool};

/// The room under the scene for the hint, and on its left and below it for the grid's numbers.
const HINT_HEIGHT: f32 = 3.5 * UNIT;
const GUTTER: Vec2 = vec2(4.5 * UNIT, 2.0 * UNIT);
/// With less height than this, the type is smaller.
const LOW: f32 = 440.0;
/// With less width than this, most hints wrap. All get that much more room, so that the scene stays put as they change.
const NARROW: f32 = 560.0;
const SECOND_LINE: f32 = 2.5 * UNIT;

pub struct Overlay {
    painter: Painter,
    palette: Palette,
    /// The scene's description, and in a presentation its title.
    caption: Vec<Arc<Galley>>,
    hint: Option<Arc<Galley>>,
    has_grid: bool,
}

impl Overlay {
    pub fn new(painter: Painter, world: &World) -> Self {
        let (about, layout) = (world.resource::<About>(), world.resource::<Layout>());
        let (palette, has_grid) = (*world.resource(), world.resource::<ViewSettings>().grid);
        let mut overlay = Self { painter, palette, caption: Vec::new(), hint: None, has_grid };
        let lines = [
            (layout.presenting, &about.title, FontId::new(theme::TITLE, theme::bold_family()), 1),
            (layout.described && !layout.embedded, &about.description, overlay.body(), 6),
        ];
        let lines = lines.into_iter().filter(|line| line.0 && !line.1.is_empty());
        overlay.caption = lines
            .map(|(_, text, font, rows)| overlay.lay_out(&built_in::translated(text), font, rows))
            .collect();
        overlay.hint = layout.has_tools().then(|| overlay.lay_out(&hint(world), overlay.body(), 2));
        overlay
    }

    fn free(&self) -> Rect {
        self.painter.clip_rect()
    }

    fn body(&self) -> FontId {
        FontId::proportional(if self.free().height() < LOW { theme::SMALL } else { theme::BODY })
    }

    fn lay_out(&self, text: &str, font: FontId, max_rows: usize) -> Arc<Galley> {
        let max_width = self.free().width() - 4.0 * UNIT;
        let mut job = LayoutJob::simple(
            text.chars().take(2000).collect(),
            font,
            Color32::PLACEHOLDER,
            max_width,
        );
        job.wrap = TextWrapping { max_width, max_rows, ..job.wrap };
        self.painter.layout_job(job)
    }

    fn caption_height(&self) -> f32 {
        self.caption.iter().map(|line| line.size().y).sum::<f32>()
            + if self.caption.is_empty() { 0.0 } else { UNIT }
    }

    /// The room left for the scene itself.
    pub fn stage(&self) -> Rect {
        let gutter = if self.has_grid { GUTTER } else { Vec2::ZERO };
        let for_hint = HINT_HEIGHT + if self.free().width() < NARROW { SECOND_LINE } else { 0.0 };
        let below = gutter.y + if self.hint.is_some() { for_hint } else { 0.0 };
        let free = self.free().shrink(UNIT);
        let stage = Rect::from_min_max(
            free.min + vec2(gutter.x, self.caption_height()),
            free.max - vec2(0.0, below),
        );
        if stage.size().min_elem() > 50.0 { stage } else { self.free() }
    }

    pub fn paint(&self, world: &World) {
        let Palette { floor, outside, ink, faint_ink, alarm, caution, .. } = self.palette;
        if self.has_grid {
            self.paint_scale(world.resource());
        }
        self.paint_labels(world.resource());
        self.paint_caption();
        let stage = self.stage();
        if let Some(hint) = self.hint.clone() {
            let bottom = self.free().center_bottom() - vec2(0.0, UNIT / 2.0);
            self.patch(Align2::CENTER_BOTTOM, bottom, hint, (outside, faint_ink));
        }
        if let Some(time) = world.resource::<Stopwatch>().reading(world.resource::<Clock>()) {
            let reading =
                self.lay_out(&seconds(time), FontId::new(theme::LARGE, theme::bold_family()), 1);
            self.patch(
                Align2::LEFT_BOTTOM,
                stage.left_bottom() + vec2(UNIT, -UNIT),
                reading,
                (outside, ink),
            );
        }
        let tag = |anchor: Align2, words: &str, colors: (Rgb, Rgb)| {
            // It leaves the corners to the cards.
            let words = self.painter.layout(
                words.to_owned(),
                self.body(),
                Color32::PLACEHOLDER,
                0.66 * stage.width(),
            );
            self.patch(anchor, anchor.pos_in_rect(&stage.shrink(UNIT)), words, colors);
        };
        // In a game the sign on the transport bar is enough.
        if let Some(imbalance) =
            Imbalance::so_far(world).filter(|_| world.resource::<Match>().is_none())
        {
            tag(Align2::CENTER_TOP, &imbalance.to_string(), (caution, ink));
        } else if let Some(state) = playback_state(world) {
            tag(Align2::CENTER_TOP, &state, (outside, ink));
        }
        // Over the cards, which would hide the reason that they refused a value.
        let notice = world.resource::<Notice>();
        if notice.is_showing() {
            let layer =
                bevy_egui::egui::LayerId::new(bevy_egui::egui::Order::Tooltip, "notice".into());
            let above = Self {
                painter: self.painter.clone().with_layer_id(layer),
                caption: Vec::new(),
                hint: None,
                ..*self
            };
            let colors = (if notice.is_error { alarm } else { ink }, floor);
            let bottom = self.free().center_bottom() - vec2(0.0, UNIT / 2.0);
            above.patch(
                Align2::CENTER_BOTTOM,
                bottom,
                self.lay_out(&notice.text, self.body(), 8),
                colors,
            );
        }
    }

    fn paint_labels(&self, labels: &Labels) {
        let context = self.painter.ctx();
        for label in labels.iter() {
            let bold =
                |size: f64| FontId::new(size as f32 / context.zoom_factor(), theme::bold_family());
            let text = self.lay_out(
                &label.text,
                label.size.map_or(FontId::proportional(theme::BODY), bold),
                3,
            );
            let patch = Rect::from_center_size(point(context, label.pixel), text.size());
            if label.size.is_none() {
                self.painter.rect_filled(
                    patch.expand2(vec2(3.0, 0.0)),
                    4.0,
                    color(self.palette.floor).gamma_multiply(0.9),
                );
            }
            self.painter.galley(patch.min, text, color(label.color));
        }
    }

    fn paint_caption(&self) {
        let band = self.free().with_max_y(self.free().top() + self.caption_height());
        self.painter.rect_filled(band, 0.0, color(self.palette.outside));
        let mut at = band.min + vec2(2.0 * UNIT, UNIT / 2.0);
        for line in &self.caption {
            self.painter.galley(at, line.clone(), color(self.palette.ink));
            at.y += line.size().y;
        }
    }

    /// Numbers the grid's lines along the left and the bottom, and names their unit in the corner.
    fn paint_scale(&self, viewport: &Viewport) {
        let (free, stage, spacing) = (self.free(), self.stage(), viewport.grid_spacing());
        let label = |at: Pos2, anchor: Align2, text: String| {
            self.painter.text(
                at,
                anchor,
                text,
                FontId::proportional(theme::SMALL),
                color(self.palette.faint_ink),
            )
        };
        let farthest =
            (0..2).flat_map(|axis| grid::lines(viewport, axis)).map(f64::abs).fold(0.0, f64::max);
        let unit = AxisUnit::suiting(farthest, "m");
        let point = |place: DVec2| point(self.painter.ctx(), viewport.pixel_of(place));
        let base = stage.bottom() + 3.0;
        let mut taken =
            label(pos2(free.left() + 6.0, base), Align2::LEFT_TOP, unit.name.clone()).right();
        for x in grid::lines(viewport, 0) {
            let (at, number) = (pos2(point(DVec2::X * x).x, base), unit.tick(x, spacing));
            if at.x - 4.0 * number.chars().count() as f32 > taken {
                taken = label(at, Align2::CENTER_TOP, number).right();
            }
        }
        for y in grid::lines(viewport, 1) {
            let at = pos2(free.left() + 6.0, point(DVec2::Y * y).y);
            if (stage.top() - 1.0..base - 2.0).contains(&at.y) {
                label(at, Align2::LEFT_CENTER, unit.tick(y, spacing));
            }
        }
    }

    /// Text on a rounded patch.
    fn patch(&self, anchor: Align2, at: Pos2, text: Arc<Galley>, (fill, ink): (Rgb, Rgb)) {
        let padding = vec2(UNIT, 2.0);
        let patch = anchor.anchor_size(at, text.size() + 2.0 * padding);
        self.painter.rect_filled(patch, UNIT, color(fill));
        self.painter.galley(patch.min + padding, text, color(ink));
    }
}

/// How to use the tool in hand, in this scene.
fn hint(world: &World) -> String {
    let has_bottle = || {
        world
            .try_query::<&Bottle>()
            .is_some_and(|mut all| all.iter(world).any(|bottle| !bottle.free))
    };
    match (*world.resource::<Tool>(), &world.resource::<Match>().0) {
        (Tool::Play, Some(game)) => {
            text!(if game.is_billiards() { "hint-cue" } else { "hint-flick" })
        }
        (Tool::Ball, _) if has_bottle() => text!("hint-bottle"),
        (Tool::Grab, _) if has_bottle() => text!("hint-bottle.grab"),
        (Tool::Ball, _) if world.resource::<WorldSettings>().attraction > 0.0 => {
            text!("tool-ball.orbits")
        }
        (tool, _) => text!(&format!("{}.help", tool.message())),
    }
}

fn playback_state(world: &World) -> Option<String> {
    let playback = world.resource::<Playback>();
    if playback.is_replaying && !playback.paused {
        return Some(text!("state-replay"));
    }
    let reached = playback.speed_share * world.resource::<ViewSettings>().speed;
    (playback.speed_share < 0.9).then(|| text!("state-slow", speed = human(reached, 2)))
}
