//! Which part of the world the window shows. Pixels are logical, from the top left corner.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use crate::editor::document::Document;
use crate::kernels::geometry::{Pose, Region};
use crate::model::*;
use crate::text::round_up;

#[derive(Resource, Clone, Debug)]
pub struct Viewport {
    pub window: DVec2,
    /// The pixels that the scene is fitted into.
    pub stage: Region,
    /// The place at the middle of the stage.
    centre: DVec2,
    pub pixels_per_metre: f64,
    /// The document that was last fitted and the room that it had, or `None` when a fit is due.
    fitted: Option<(u64, DVec2)>,
}

impl Default for Viewport {
    fn default() -> Self {
        let stage = Region::between(DVec2::ZERO, DVec2::ONE);
        Self { window: DVec2::ONE, stage, centre: DVec2::ZERO, pixels_per_metre: 1.0, fitted: None }
    }
}

/// Pixels count downward.
const FLIP: DVec2 = DVec2::new(1.0, -1.0);

impl Viewport {
    #[inline]
    pub fn pixel_of(&self, place: DVec2) -> DVec2 {
        self.stage.centre() + (place - self.centre) * FLIP * self.pixels_per_metre
    }

    pub fn place_at(&self, pixel: DVec2) -> DVec2 {
        self.centre + (pixel - self.stage.centre()) * FLIP / self.pixels_per_metre
    }

    pub fn metres(&self, pixels: f64) -> f64 {
        pixels / self.pixels_per_metre
    }

    /// The metres between the grid's lines: a round number that leaves room for a label.
    pub fn grid_spacing(&self) -> f64 {
        round_up(self.metres(48.0))
    }

    /// The same view, as a picture of just these pixels of the window.
    pub fn cropped(&self, pixels: Region) -> Self {
        let stage = Region { min: self.stage.min - pixels.min, max: self.stage.max - pixels.min };
        Self { window: pixels.size(), stage, ..*self }
    }

    /// All that it shows, as large as it fits in a picture of another size.
    pub fn resized(&self, window: DVec2) -> Self {
        let scale = (window / self.window).min_element();
        let moved = |pixel: DVec2| (pixel - self.window / 2.0) * scale + window / 2.0;
        let stage = Region { min: moved(self.stage.min), max: moved(self.stage.max) };
        Self { window, stage, pixels_per_metre: self.pixels_per_metre * scale, ..*self }
    }

    /// Of the part of the world on the stage.
    pub fn size(&self) -> DVec2 {
        self.stage.size() / self.pixels_per_metre
    }
}

/// Takes the room that the panels leave, and fits the scene into it on opening, resizing or request.
/// The stage is the part of that room which the caption and the scales leave.
pub fn lay_out(world: &mut World, window: DVec2, room: DVec2, stage: Region) {
    let (fitted, viewport) =
        (Some((world.resource::<Document>().number, room)), world.resource::<Viewport>());
    let due = viewport.window != window || viewport.fitted != fitted;
    // A minimised window has no room at all.
    if due && stage.size().min_element() >= 1.0 {
        let viewport = Viewport { fitted, ..framing(world, window, stage) };
        world.insert_resource(viewport);
    }
}

/// Shows on a stage the region that the scene asks for, or else all of it.
pub fn framing(world: &mut World, window: DVec2, stage: Region) -> Viewport {
    let (view, whole) = (*world.resource::<ViewSettings>(), whole_scene(world));
    let pixels_per_metre = (stage.size() / view.size.unwrap_or(whole.size())).min_element();
    let centre = view.center.unwrap_or(whole.centre());
    Viewport { window, stage, centre, pixels_per_metre, fitted: None }
}

/// Centres the view on the ball that it follows, or else on the centre of mass, as they are drawn.
pub fn follow(world: &mut World) {
    let (view, blend) = (*world.resource::<ViewSettings>(), world.resource::<Playback>().blend);
    if view.follow_ball.is_none() && !view.follow_center {
        return;
    }
    let mut balls = world.query::<(&Id, &Position, &PreviousPose, &Mass)>();
    let followed = balls.iter(world).filter(|ball| view.follow_ball.is_none_or(|id| id == *ball.0));
    let sum: DVec3 =
        followed.map(|(_, now, then, mass)| then.toward(now, blend).extend(1.0) * mass.0).sum();
    if sum.z > 0.0 {
        world.resource_mut::<Viewport>().centre = sum.truncate() / sum.z;
    }
}

fn stop_following(world: &mut World) {
    let mut view = world.resource_mut::<ViewSettings>();
    (view.follow_ball, view.follow_center) = (None, false);
}

/// Asks for the whole scene to be shown.
pub fn fit(world: &mut World) {
    stop_following(world);
    let mut view = world.resource_mut::<ViewSettings>();
    (view.center, view.size) = (None, None);
    world.resource_mut::<Viewport>().fitted = None;
}

/// The arena, or else all that there is, with room around them.
fn whole_scene(world: &mut World) -> Region {
    if let Some(arena) = world.resource::<Enclosure>().0 {
        return Region::between(DVec2::ZERO, arena.size);
    }
    let (mut water, mut bottles) =
        (world.query::<(&Position, &Parcel)>(), world.query::<&Bottle>());
    let (mut balls, mut walls) = (world.query::<(&Position, &Radius)>(), world.query::<&Outline>());
    let balls = balls.iter(world).map(|(at, radius)| Region::around(at.0, DVec2::splat(radius.0)));
    let points = Region::of_points(walls.iter(world).flat_map(|line| line.points.iter().copied()));
    let water =
        water.iter(world).map(|(at, parcel)| Region::around(at.0, DVec2::splat(parcel.gap())));
    let bottles =
        bottles.iter(world).filter_map(|bottle| room_for(bottle, world.resource::<Clock>().time));
    let lone_ball_room = balls.clone().map(|ball| 8.0 * ball.size().x).reduce(f64::min);
    match balls.chain(points).chain(water).chain(bottles).reduce(Region::union) {
        Some(all) => {
            let least = lone_ball_room.unwrap_or_default().max(0.1 * all.size().max_element());
            Region::around(
                all.centre(),
                (0.6 * all.size()).max(DVec2::splat(least.max(limits::SMALLEST))),
            )
        }
        None => Region::around(DVec2::ZERO, DVec2::new(8.0, 5.0)),
    }
}

/// A bottle, tilted to its limit either way.
fn room_for(bottle: &Bottle, time: f64) -> Option<Region> {
    let (place, lean) = (
        bottle.place(time),
        if bottle.free { 0.0 } else { bottle.max_tilt.min(std::f64::consts::PI) },
    );
    let poses =
        [place.z, -lean, -lean / 2.0, lean / 2.0, lean].map(|angle| Pose::of(place.with_z(angle)));
    Region::of_points(
        bottle.inside().into_iter().flat_map(|point| poses.map(|pose| pose.place(point))),
    )
}

pub fn pan(world: &mut World, pixels: DVec2) {
    stop_following(world);
    steer(world, |viewport| viewport.centre -= pixels * FLIP / viewport.pixels_per_metre);
}

/// Keeps the place under `pixel` where it is.
pub fn zoom(world: &mut World, pixel: DVec2, factor: f64) {
    steer(world, |viewport| {
        let place = viewport.place_at(pixel);
        viewport.pixels_per_metre *= factor;
        viewport.centre += place - viewport.place_at(pixel);
    });
}

/// Moves the camera, and notes its region in the scene so that a save or a resize keeps it.
fn steer(world: &mut World, change: impl FnOnce(&mut Viewport)) {
    let mut viewport = world.resource::<Viewport>().clone();
    change(&mut viewport);
    let (centre, size) = (viewport.centre, viewport.size());
    // It must stay within what a scene may hold, and where f64 can still tell pixels apart.
    let least = limits::SMALLEST.max(1e-10 * centre.abs().max_element());
    if size.min_element() >= least && centre.abs().max(size).max_element() <= limits::LARGEST {
        let mut view = world.resource_mut::<ViewSettings>();
        (view.center, view.size) = (Some(centre), Some(size));
        world.insert_resource(viewport);
    }
}
