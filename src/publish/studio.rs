//! Plays a scene with no window, and takes pictures of it.

use std::io::{self, Write};

use bevy::math::DVec2;
use bevy::prelude::*;
use resvg::tiny_skia::Pixmap;

use super::{lettering, raster};
use crate::editor::timeline::{self, Timeline};
use crate::games;
use crate::kernels::geometry::Region;
use crate::lab::trial::ROUNDING;
use crate::lab::{periods, traces};
use crate::measure::{self, Imbalance, Recording};
use crate::model::{Clock, Playback, Selection, SolverSettings, ViewSettings};
use crate::physics::Fault;
use crate::platform;
use crate::render::{self, Label, Labels, Palette, Peaks, Shapes};
use crate::scene::{Scene, Source};
use crate::text::{clock_reading, human, text};
use crate::tools::camera::{self, Viewport};

const MARGIN: f64 = 32.0;
/// Steps times bodies.
const THUMBNAIL_EFFORT: f64 = 1e5;

pub struct Studio {
    pub world: World,
    /// What stopped the scene, which stands still from then on.
    pub fault: Option<Fault>,
}

impl Studio {
    pub fn of_scene(scene: Scene, size: [u32; 2]) -> Self {
        let mut world = games::refereed_world();
        scene.spawn(&mut world);
        let window = DVec2::new(size[0].into(), size[1].into());
        let margin = DVec2::splat(MARGIN).min(DVec2::splat(window.min_element() / 12.0));
        let viewport =
            camera::framing(&mut world, window, Region::between(margin, window - margin));
        world.insert_resource(viewport);
        world.insert_resource(Timeline::without_keyframes());
        world.init_resource::<Selection>();
        world.init_resource::<Playback>();
        world.init_resource::<Recording>();
        world.run_system_cached(traces::choose).expect("it has its resources");
        measure::record(&mut world);
        Self { world, fault: None }
    }

    /// A copy of the open scene, with all that these pixels of the window show, in a picture of this size.
    pub fn of_window(window: &mut World, pixels: Region, size: [u32; 2]) -> Self {
        let mut world = timeline::copy(window);
        world.insert_resource(
            window.resource::<Viewport>().cropped(pixels).resized(size.map(f64::from).into()),
        );
        world.insert_resource(window.resource::<Selection>().clone());
        world.resource_mut::<ViewSettings>().dark |= window.resource::<Palette>().is_dark;
        world.insert_resource(window.get_resource_or_init::<Peaks>().clone());
        world.init_resource::<Playback>();
        Self { world, fault: None }
    }

    pub fn time(&self) -> f64 {
        self.world.resource::<Clock>().time
    }

    /// Steps until it has reached a time, for as long as `may_go_on`, which is told the present one.
    pub async fn play_until(
        &mut self,
        time: f64,
        mut may_go_on: impl FnMut(f64) -> bool,
    ) -> io::Result<()> {
        let rounding = ROUNDING * self.world.resource::<SolverSettings>().step;
        while self.time() < time - rounding && self.fault.is_none() {
            if !may_go_on(self.time()) {
                return Err(io::Error::other(text!("interrupted")));
            }
            self.fault = timeline::advance(&mut self.world).err();
            periods::watch_plots(&mut self.world);
            platform::pause().await;
        }
        Ok(())
    }

    pub fn write_png(&mut self, source: &Source, out: &mut dyn Write) -> io::Result<()> {
        super::write_png(&picture(&mut self.world, None)?, Some(source), out)
    }
}

/// A small picture of a scene a moment into its play, with no words, as red, green, blue and alpha.
pub async fn thumbnail(mut scene: Scene, size: [u32; 2]) -> Vec<u8> {
    let crowd = scene.balls.len() + 4 * scene.particles.len();
    let steps = (THUMBNAIL_EFFORT / (crowd + 1) as f64)
        .min(1.5 * scene.view.speed / scene.solver.step)
        .min(400.0);
    (scene.view.grid, scene.view.arrows) = (false, default());
    scene.view.trails |= crowd <= 8 && scene.links.len() < 4;
    let mut studio = Studio::of_scene(scene, size);
    for _ in 0..steps as u32 {
        platform::pause().await;
        if timeline::advance(&mut studio.world).is_err() {
            break;
        }
    }
    camera::follow(&mut studio.world);
    render::draw(&mut studio.world);
    let mut picture = raster::blank(size, studio.world.resource::<Palette>().outside)
        .expect("a small picture fits in memory");
    raster::paint(studio.world.resource::<Shapes>(), &mut picture);
    picture.take()
}

/// Of the window's own present, whose forces a copy would not have.
pub fn write_view(
    window: &mut World,
    pixels: Region,
    source: &Source,
    out: &mut dyn Write,
) -> io::Result<()> {
    let viewport = window.resource::<Viewport>().clone();
    window.insert_resource(viewport.cropped(pixels));
    let picture = picture(window, None);
    window.insert_resource(viewport);
    super::write_png(&picture?, Some(source), out)
}

/// At a time within the last step, or as it is.
pub(super) fn picture(world: &mut World, time: Option<f64>) -> io::Result<Pixmap> {
    let (now, step) = (world.resource::<Clock>().time, world.resource::<SolverSettings>().step);
    if let Some(time) = time {
        world.resource_mut::<Playback>().blend = (1.0 - (now - time) / step).clamp(0.0, 1.0);
    }
    camera::follow(world);
    render::draw(world);
    let (viewport, palette) = (world.resource::<Viewport>().clone(), *world.resource::<Palette>());
    let mut picture = raster::blank(viewport.window.as_uvec2().to_array(), palette.outside)?;
    raster::paint(world.resource::<Shapes>(), &mut picture);
    let time = time.unwrap_or(now);
    let time = clock_reading(time);
    let message = if world.resource::<ViewSettings>().grid {
        "picture-time-and-grid"
    } else {
        "picture-time"
    };
    let text = text!(message, time = time, spacing = human(viewport.grid_spacing(), 3));
    let warning = Imbalance::of(world).map(|imbalance| imbalance.to_string());
    let mut labels = world.resource_mut::<Labels>();
    labels.push(Label {
        pixel: DVec2::new(viewport.window.x / 2.0, viewport.window.y - 14.0),
        text,
        color: palette.ink,
        size: None,
    });
    let lines = warning
        .iter()
        .flat_map(|warning| lettering::wrapped(warning, (0.85 * viewport.window.x) as u32));
    labels.extend((0..).zip(lines).map(|(line, text)| Label {
        pixel: DVec2::new(viewport.window.x / 2.0, 14.0 + 18.0 * f64::from(line)),
        text,
        color: palette.alarm,
        size: None,
    }));
    lettering::paint_labels(&labels, palette.floor, &mut picture)?;
    Ok(picture)
}
