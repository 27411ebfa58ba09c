//! Gathers the shapes that are not circles, and the surfaces that are not plain.

use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::collision::roughness::{Roughness, Roughnesses};
use crate::kernels::collision::walls::Walls;
use crate::model::*;
use crate::physics::state::*;

pub fn gather_plates(
    plates: Query<(&Rank, &Slot, &PlateHull)>,
    mut bodies: ResMut<Bodies>,
    mut shapes: ResMut<BodyShapes>,
) {
    let plates = Rank::in_order(plates.iter(), |plate| plate.0);
    let plates: Vec<_> = plates.map(|(_, slot, hull)| (slot.0, &hull.0)).collect();
    shapes.plates.replace(&plates, &mut bodies.all);
}

/// Lists each body's static and rolling friction, if anything in the scene has either.
pub fn gather_roughness(
    surfaces: Surfaces,
    world: Res<WorldSettings>,
    mut shapes: ResMut<BodyShapes>,
) {
    let is_rough =
        |surface: Surface| surface.static_friction.or(surface.rolling_friction).is_some();
    shapes.roughness = Roughnesses { each: Vec::new(), world: *world };
    if world.static_friction.is_some()
        || world.rolling_friction > 0.0
        || surfaces.of_outlines().chain(surfaces.balls.iter().map(|ball| *ball.1)).any(is_rough)
    {
        shapes.roughness.each = surfaces.of_each_body().into_iter().map(Roughness::from).collect();
    }
}

/// Gives the arena and each wall a body and an outline. Those of fixed walls are kept until one changes.
pub fn rebuild_walls(
    walls: Query<(&Rank, Ref<Wall>, &Outline)>,
    (arena, clock): (Res<Enclosure>, Res<Clock>),
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
) {
    let (moving, fixed): (Vec<_>, Vec<_>) =
        walls.iter().sort::<&Rank>().partition(|(_, wall, _)| wall.path.is_set());
    let Bodies { all, ball_count, wall_count, moving_wall_count } = &mut *bodies;
    let count = fixed.len() + usize::from(arena.is_some());
    if walls.iter().any(|(_, wall, _)| wall.is_changed())
        || arena.is_changed()
        || count != *wall_count
    {
        let arena = arena.map(|arena| (Outline::straight(arena.outline().to_vec()), arena.surface));
        let arena = arena.iter().map(|(outline, surface)| ((Id::WORLD.0, outline, 0.0), *surface));
        let fixed = fixed.iter().map(|(_, wall, outline)| {
            ((wall.id.unwrap_or_default().0, *outline, wall.belt), wall.surface)
        });
        let fixed: Vec<_> = arena.chain(fixed).collect();
        shapes.walls = Walls::new(fixed.iter().map(|wall| wall.0));
        all.truncate(*ball_count);
        all.extend(
            fixed.iter().map(|&((id, ..), surface)| Body::of_outline(id, f64::INFINITY, surface)),
        );
    }
    (*wall_count, *moving_wall_count) = (count, moving.len());
    all.truncate(*ball_count + count);
    shapes.walls.remove_moving();
    for (_, wall, outline) in moving {
        let (pivot, shift) = (wall.pivot(outline), wall.path.trajectory().at(clock.time));
        let own = Outline {
            points: outline.points.iter().map(|point| point - pivot).collect(),
            ..outline.clone()
        };
        let reach = own.points.iter().map(|point| point.length()).fold(0.0, f64::max);
        let body = Body {
            position: pivot + shift.truncate(),
            angle: shift.z,
            ..Body::of_outline(wall.id.unwrap_or_default().0, reach, wall.surface)
        };
        shapes.walls.add_moving(all.push_mut(body), &own, wall.belt);
    }
}
