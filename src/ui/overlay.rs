//! The text painted over the scene. None of it takes any input.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Stroke, Vec2, pos2, vec2,
};

use super::lab::{Stopwatch, seconds};
use super::theme::color;
use super::toolbar;
use crate::editor::Notice;
use crate::maths;
use crate::measure::Imbalance;
use crate::model::{
    About, Bottle, Call, Clock, Game, Match, Playback, Rgb, ViewSettings, WorldSettings,
};
use crate::render::{Labels, grid, palette};
use crate::scene::built_in;
use crate::text::{exact, readable, text};
use crate::tools::camera::Viewport;
use crate::tools::{Arrow, Layout, Sketch, Tool};

const MARGIN: f32 = 14.0;
/// With less width than this, the type is smaller.
const NARROW: f32 = 700.0;
/// Room for the grid's labels on the left, and for those and the hint below.
const GUTTER: Vec2 = vec2(48.0, 62.0);

pub struct Overlay {
    painter: Painter,
    /// The scene's title and description.
    caption: Vec<Arc<Galley>>,
    /// Of all type.
    magnification: f32,
}

impl Overlay {
    pub fn new(painter: Painter, world: &World) -> Self {
        let about = world.resource::<About>();
        let magnification = world.resource::<Layout>().magnification();
        let mut overlay = Self { painter, caption: Vec::new(), magnification };

        let lines = [(&about.title, 21.0, 1), (&about.description, overlay.body_size(), 7)];
        let lines = lines.into_iter().filter(|line| !line.0.is_empty());
        overlay.caption = lines
            .map(|(text, size, rows)| overlay.lay_out(&built_in::translated(text), size, rows))
            .collect();
        overlay
    }

    fn free(&self) -> Rect {
        self.painter.clip_rect()
    }

    fn body_size(&self) -> f32 {
        if self.free().width() < NARROW { 13.0 } else { 15.0 }
    }

    fn lay_out(&self, text: &str, size: f32, max_rows: usize) -> Arc<Galley> {
        let max_width = self.free().width() - 4.0 * MARGIN;
        let mut job = LayoutJob::simple(
            text.chars().take(2000).collect(),
            FontId::proportional(size * self.magnification),
            Color32::PLACEHOLDER,
            max_width,
        );
        job.wrap = TextWrapping { max_width, max_rows, ..job.wrap };
        self.painter.layout_job(job)
    }

    fn caption_height(&self) -> f32 {
        self.caption.iter().map(|line| line.size().y + 2.0).sum::<f32>()
            + if self.caption.is_empty() { 0.0 } else { MARGIN }
    }

    /// The room left for the scene itself.
    pub fn stage(&self) -> Rect {
        let (free, top) = (self.free(), self.caption_height() + MARGIN);
        let stage = Rect::from_min_max(
            free.min + vec2(GUTTER.x, top),
            free.max - vec2(2.0 * MARGIN, GUTTER.y),
        );
        if stage.size().min_elem() > 50.0 { stage } else { free }
    }

    pub fn paint(&self, world: &World) {
        let viewport = world.resource::<Viewport>();
        if world.resource::<ViewSettings>().grid {
            self.paint_scale(viewport);
        }
        self.paint_labels(world.resource());
        self.paint_caption();
        self.paint_clocks(world);
        if let Some(arrow) = world.resource::<Sketch>().arrow {
            self.paint_speed(viewport, arrow);
        }
        let tool = *world.resource::<Tool>();
        let orbits = tool == Tool::Ball && world.resource::<WorldSettings>().attraction > 0.0;
        let hint = text!(&format!(
            "{}.{}",
            toolbar::message_of(tool),
            if orbits { "orbits" } else { "help" }
        ));
        let tilts = world
            .try_query::<&Bottle>()
            .is_some_and(|mut all| all.iter(world).any(|bottle| !bottle.free));
        let hint = if tilts && tool == Tool::Ball { text!("hint-bottle") } else { hint };
        let game = world.resource::<Match>().as_ref().filter(|_| tool == Tool::Play);
        let hint = game.map_or(hint, |game| {
            text!(if game.is_billiards() { "hint-cue" } else { "hint-flick" })
        });
        let hint = if self.magnification > 1.0 { text!("hint-presenting") } else { hint };
        let bottom = self.free().center_bottom() - vec2(0.0, 10.0);
        self.tag(bottom, Align2::CENTER_BOTTOM, &hint, (palette::FLOOR, palette::INK));

        if let Some(imbalance) = Imbalance::so_far(world) {
            let above_scale = pos2(bottom.x, self.free().bottom() - GUTTER.y);
            let colors = (palette::CAUTION, palette::INK);
            self.tag(above_scale, Align2::CENTER_BOTTOM, &imbalance.to_string(), colors);
        }

        let (top, notice) =
            (self.stage().center_top() + vec2(0.0, MARGIN), world.resource::<Notice>());
        if notice.is_showing() {
            let fill = if notice.is_error { palette::ALARM } else { palette::INK };
            self.tag(top, Align2::CENTER_TOP, &notice.text, (fill, palette::FLOOR));
        } else if let Some(state) = playback_state(world) {
            // A table fills the stage, and its pockets must stay in sight.
            let top = top
                - vec2(0.0, if world.resource::<Match>().is_some() { 2.0 * MARGIN } else { 0.0 });
            self.tag(top, Align2::CENTER_TOP, &state, (palette::OUTSIDE, palette::INK));
        }
    }

    fn paint_labels(&self, labels: &Labels) {
        for label in labels.iter() {
            let text = self.lay_out(&label.text, 14.0, 1);
            let patch =
                Rect::from_center_size(label.pixel.as_vec2().to_array().into(), text.size());
            self.painter.rect_filled(patch.expand2(vec2(3.0, 0.0)), 4.0, color(palette::FLOOR));
            self.painter.galley(patch.min, text, color(label.color));
        }
    }

    /// The stopwatch once it is started, and in a presentation the scene's clock.
    fn paint_clocks(&self, world: &World) {
        let clock = world.resource::<Clock>();
        let watch =
            world.resource::<Stopwatch>().reading(clock).map(|time| format!("⏱ {}", seconds(time)));
        let time = (self.magnification > 1.0).then(|| format!("t = {}", seconds(clock.time)));
        let lines: Vec<String> = time.into_iter().chain(watch).collect();
        if !lines.is_empty() {
            self.tag(
                self.stage().left_top(),
                Align2::LEFT_TOP,
                &lines.join("\n"),
                (palette::OUTSIDE, palette::INK),
            );
        }
    }

    fn paint_caption(&self) {
        let band = self.free().with_max_y(self.free().top() + self.caption_height());
        self.painter.rect_filled(band, 0.0, color(palette::OUTSIDE).gamma_multiply(0.92));
        let mut at = band.min + vec2(2.0 * MARGIN, MARGIN / 2.0);
        for line in &self.caption {
            self.painter.galley(at, line.clone(), color(palette::INK));
            at.y += line.size().y + 2.0;
        }
    }

    /// Numbers the grid's lines along the left and the bottom, and shows the length of one square.
    fn paint_scale(&self, viewport: &Viewport) {
        let (free, ink) = (self.free(), color(palette::FAINT_INK));
        let label = |at: Pos2, anchor: Align2, text: String| {
            self.painter.text(
                at,
                anchor,
                text,
                FontId::proportional(13.0 * self.magnification),
                ink,
            )
        };
        let number = |metres: f64| readable(metres, 12);
        let mut taken = free.left() + GUTTER.x / 2.0;
        for x in grid::lines(viewport, 0) {
            let at = pos2(point(viewport, DVec2::X * x).x, free.bottom() - GUTTER.y + 5.0);
            if at.x - 4.0 * self.magnification * number(x).len() as f32 > taken {
                taken = label(at, Align2::CENTER_TOP, number(x)).right();
            }
        }
        for y in grid::lines(viewport, 1) {
            let at = pos2(free.left() + 6.0, point(viewport, DVec2::Y * y).y);
            if at.y < free.bottom() - GUTTER.y + 5.0 {
                label(at, Align2::LEFT_CENTER, number(y));
            }
        }
        // The hint would cover it.
        if free.width() < NARROW {
            return;
        }
        let (spacing, start) = (grid::spacing(viewport), free.left_bottom() + vec2(MARGIN, -10.0));
        let end = start + vec2((spacing * viewport.pixels_per_metre) as f32, 0.0);
        let tick = vec2(0.0, -5.0);
        self.painter.line(vec![start + tick, start, end, end + tick], Stroke::new(1.5, ink));
        label(start.lerp(end, 0.5) + tick, Align2::CENTER_BOTTOM, format!("{} m", number(spacing)));
    }

    fn paint_speed(&self, viewport: &Viewport, arrow: Arrow) {
        let speed = text!(
            "arrow-velocity",
            speed = readable(arrow.velocity.length(), 3),
            angle = exact(maths::angle_of(arrow.velocity).to_degrees().round()),
        );
        let tip = point(viewport, arrow.to);
        let beside = self.free().shrink2(vec2(70.0, 20.0)).clamp(tip + vec2(0.0, -30.0));
        self.tag(beside, Align2::CENTER_CENTER, &speed, (palette::ACCENT, palette::FLOOR));
    }

    /// Text on a rounded patch.
    fn tag(&self, at: Pos2, anchor: Align2, text: &str, (fill, ink): (Rgb, Rgb)) {
        let (text, padding) = (self.lay_out(text, self.body_size(), 8), vec2(10.0, 4.0));
        let patch = anchor.anchor_size(at, text.size() + 2.0 * padding);
        self.painter.rect_filled(patch, 8.0, color(fill));
        self.painter.galley(patch.min + padding, text, color(ink));
    }
}

fn point(viewport: &Viewport, place: DVec2) -> Pos2 {
    viewport.pixel_of(place).as_vec2().to_array().into()
}

fn playback_state(world: &World) -> Option<String> {
    let playback = world.resource::<Playback>();
    if playback.paused && !world.resource::<Match>().as_ref().is_some_and(Game::is_over) {
        return Some(text!("state-paused"));
    }
    if playback.is_replaying {
        return Some(text!("state-replay"));
    }
    if let Some(game) = world.resource::<Match>().as_ref().filter(|game| game.call != Call::Moving)
    {
        return Some(super::game::standing(game));
    }
    let reached = playback.speed_share * world.resource::<ViewSettings>().speed;
    (playback.speed_share < 0.9).then(|| text!("state-slow", speed = readable(reached, 2)))
}
