//! Draws the pointer to centres, to the grid and to every 15°, and takes a length and an angle that
//! are typed during a drag. Holding Alt sets the pointer free.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Layout, Pointer, Sketch, pick, shortcuts};
use crate::maths;
use crate::model::{Id, Item, Outline, Selection, Wall};
use crate::text::{human, rounded};

/// The pixels within which a centre or a ray attracts the pointer.
const REACH: f64 = 8.0;
/// In degrees: the angle between rays, and the most that the pointer is turned to meet one.
const RAYS: (f64, f64) = (15.0, 2.5);

/// What has been typed during the drag under way.
#[derive(Resource, Default)]
pub struct Typed {
    /// The length and the angle, and which of them is being typed.
    figures: [String; 2],
    active: usize,
}

impl Typed {
    /// Returns whether the key was meant for it.
    pub fn take(&mut self, input: &KeyboardInput) -> bool {
        match (&input.logical_key, shortcuts::character(input)) {
            (Key::Tab, _) => self.active = 1 - self.active,
            (Key::Backspace, _) => drop(self.figures[self.active].pop()),
            (_, Some(',')) => self.figures[self.active].push('.'),
            (_, Some(typed @ ('0'..='9' | '.' | '-'))) => self.figures[self.active].push(typed),
            _ => return false,
        }
        true
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.figures[index].parse().ok()
    }
}

/// The two figures that have been typed.
pub fn typed(world: &World) -> [Option<f64>; 2] {
    [0, 1].map(|index| world.resource::<Typed>().number(index))
}

pub fn has_length(world: &World) -> bool {
    world.resource::<Typed>().number(0).is_some_and(|length| length > 0.0)
}

/// The nearest crossing of the grid's lines and those halfway between, if the user has asked for that.
pub fn to_grid(world: &World, at: DVec2) -> Option<DVec2> {
    let spacing = world.resource::<Viewport>().grid_spacing() / 2.0;
    (world.resource::<Layout>().snaps_to_grid && !world.resource::<Pointer>().alt)
        .then(|| ((at / spacing).round() * spacing).map(|part| rounded(part, 14)))
}

/// The centre of a body, a corner of a wall or a plate, or a point of the grid. What is being moved is left out.
pub fn to_point(world: &mut World, at: DVec2, moved: &Selection) -> Option<DVec2> {
    let reach = world.resource::<Viewport>().metres(REACH);
    let balls = pick::balls_where(world, |centre, _| centre.distance(at) <= reach);
    let plates =
        pick::plates(world).into_iter().filter(|plate| !moved.contains(&Item::Ball(plate.0)));
    let of_plates = plates.flat_map(|plate| plate.1);
    let centres =
        balls.into_iter().filter(|ball| !moved.contains(&Item::Ball(ball.0))).map(|ball| ball.1);
    let mut walls = world.query::<(&Id, &Wall, &Outline)>();
    let walls = walls.iter(world).filter(|(id, ..)| !moved.contains(&Item::Wall(**id)));
    let ends = |line: &Outline| {
        line.points.first().into_iter().chain(line.points.last()).copied().collect::<Vec<_>>()
    };
    let corners = walls
        .flat_map(|(_, wall, line)| wall.points().iter().copied().chain(ends(line)))
        .chain(of_plates);
    let near = centres.chain(corners).filter(|point| point.distance(at) <= reach);
    let nearest = near.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
    let found = nearest.filter(|_| !world.resource::<Pointer>().alt).or(to_grid(world, at));
    world.resource_mut::<Sketch>().snapped = found;
    found
}

pub fn place(world: &mut World, at: DVec2) -> DVec2 {
    to_point(world, at, &Selection::default()).unwrap_or(at)
}

/// The angle in radians, or the multiple of 15° beside it. `arm` is the pointer's distance from the corner.
pub fn angle(world: &World, angle: f64, arm: f64) -> f64 {
    let ray = ((angle.to_degrees() / RAYS.0).round() * RAYS.0).to_radians();
    let reach = (world.resource::<Viewport>().metres(REACH) / arm).min(RAYS.1.to_radians());
    if (ray - angle).abs() <= reach && !world.resource::<Pointer>().alt { ray } else { angle }
}

/// A line that is being drawn from a place.
#[derive(Clone, Copy)]
pub struct Line {
    pub from: DVec2,
    /// The direction that its angle counts from.
    pub zero: DVec2,
}

impl Line {
    /// Where it ends with the pointer at a place. Its length and its angle are shown there.
    pub fn end(self, world: &mut World, at: DVec2, moved: &Selection) -> DVec2 {
        let point = to_point(world, at, moved).filter(|&point| point != self.from);
        self.end_near(world, point.unwrap_or(at), point.is_some())
    }

    /// Likewise, where nothing but typing may move an end that `is_settled`.
    pub fn end_near(self, world: &mut World, at: DVec2, is_settled: bool) -> DVec2 {
        let (length, free) =
            (at.distance(self.from), maths::angle_between(self.zero, at - self.from));
        let turn = if is_settled { free } else { angle(world, free, length) };
        let typed = world.resource::<Typed>();
        let size = typed.number(0).filter(|&length| length > 0.0).unwrap_or(length);
        let turn = typed.number(1).map_or(turn, f64::to_radians);
        // The last digits of a sine are dropped, so that a level line is exactly level.
        let way = maths::direction(turn)
            .rotate(self.zero)
            .map(|part| if part.abs() < 1e-15 { 0.0 } else { part });
        let end = if (size, turn) == (length, free) { at } else { self.from + way * size };

        let shown = [human(size, 3), human((10.0 * turn.to_degrees()).round() / 10.0, 4)];
        let [length, angle] = [0, 1].map(|index| match &typed.figures[index] {
            figure if figure.is_empty() && (index == 0 || typed.active == 0) => {
                shown[index].clone()
            }
            figure => format!("{figure}{}", if index == typed.active { "_" } else { "" }),
        });
        let mut sketch = world.resource_mut::<Sketch>();
        sketch.reading = Some((end, format!("{length} m   {angle}°")));
        sketch.snapped = sketch.snapped.filter(|&point| point == end);
        end
    }
}
