//! Tells the water what each solid's surface is like, and which bottle each particle is in.

use bevy::prelude::*;

use crate::kernels::fluid::solids::Lining;
use crate::kernels::polygon;
use crate::model::{Surface, WorldSettings};

use crate::physics::state::*;

pub fn gather_linings(
    mut fluid: ResMut<Fluid>,
    (surfaces, shapes, world): (Surfaces, Res<BodyShapes>, Res<WorldSettings>),
) {
    let (Fluid { water, wet, .. }, walls) = (&mut *fluid, &shapes.walls);
    water.iter_mut().for_each(|pool| pool.linings.clear());
    if world.water_slips && world.surface_tension == 0.0 {
        return;
    }
    let surfaces: Vec<Surface> = surfaces.of_each_body();
    let lining = |body: usize| {
        let angle = surfaces[body].contact_angle.unwrap_or(world.contact_angle);
        Lining { wetting: libm::cos(angle), ..default() }
    };
    wet.iter_mut().for_each(|wet| wet.lining = lining(wet.index));
    let linings = (0..).zip(&walls.pieces).map(|(index, piece)| {
        let own = walls
            .mover_of(index)
            .map_or_else(|| lining(walls.body_of(index) as usize), |mover| wet[mover].lining);
        let segment = walls.segment(index);
        Lining { belt: (segment.to - segment.from).normalize_or_zero() * piece.belt, ..own }
    });
    water.iter_mut().for_each(|pool| pool.linings.extend(linings.clone()));
}

/// The front and back faces of a bottle move with it. Of two bottles round a particle, the smaller holds it.
pub fn find_frames(mut fluid: ResMut<Fluid>, (bodies, shapes): (Res<Bodies>, Res<BodyShapes>)) {
    let (water, walls) = (&mut fluid.water, &shapes.walls);
    if water[0].wall_law.is_none() {
        return;
    }
    let mut bottles: Vec<_> = (bodies.moving_wall_count..).zip(bodies.bottles()).collect();
    bottles.sort_by(|a, b| b.1.radius.total_cmp(&a.1.radius));
    for (mover, body) in bottles {
        let sides = walls.movers[mover].pieces.clone().map(|piece| walls.segment(piece));
        let outline: Vec<_> = sides
            .clone()
            .map(|side| side.from)
            .chain(sides.clone().next_back().map(|side| side.to))
            .collect();
        for pool in water.iter_mut() {
            let Some(law) = &mut pool.wall_law else { continue };
            for particle in &pool.particles {
                let is_near =
                    particle.position.distance_squared(body.position) <= body.radius.powi(2);
                if is_near && polygon::contains(&outline, particle.position) {
                    law.frames[particle.origin as usize] = mover as u32 + 1;
                }
            }
        }
    }
}
