//! The beads in a bottle, which are ordinary balls.

use std::collections::HashSet;
use std::f64::consts::PI;

use bevy::math::DVec2;

use crate::kernels::collision::grid::Circle;
use crate::kernels::polygon;
use crate::model::{Bottle, Id, Surface};
use crate::scene::obstacles::Obstacles;
use crate::scene::{Ball, Random, Scene, validate};
use crate::text::text;

/// In kg/m³.
const GLASS: f64 = 2500.0;
/// From one bead's centre to the next as they are put in, in radii.
const PITCH: f64 = 2.2;
/// The most places that are tried.
const MOST_PLACES: usize = 4_000_000;

impl Scene {
    pub fn is_bead_of(&self, bottle: &Bottle) -> impl Fn(&&Ball) -> bool + use<> {
        let outline = bottle.outline(self.clock.time);
        move |ball| {
            !ball.is_fixed()
                && ball.build.plate.is_none()
                && polygon::contains(&outline, ball.position)
        }
    }

    /// Takes out the latest beads, or puts in more, in the lowest free places.
    pub fn set_beads(
        &mut self,
        bottle: &Bottle,
        count: u64,
        ids: &mut dyn Iterator<Item = Id>,
    ) -> Result<(), String> {
        let present: Vec<_> =
            self.balls.iter().filter(self.is_bead_of(bottle)).map(|ball| ball.id).collect();
        let extra: HashSet<_> = present.iter().skip(count as usize).collect();
        self.balls.retain(|ball| !extra.contains(&ball.id));
        self.links.retain(|link| link.bodies().all(|id| !extra.contains(&Some(id))));
        self.add_beads(bottle, (count as usize).saturating_sub(present.len()), ids)
    }

    pub fn add_beads(
        &mut self,
        bottle: &Bottle,
        count: usize,
        ids: &mut dyn Iterator<Item = Id>,
    ) -> Result<(), String> {
        if count == 0 {
            return Ok(());
        }
        validate::ball_count((self.balls.len() + count) as u64)?;
        let (radius, time) = (bottle.bead_radius, self.clock.time);
        let (pose, inside, obstacles) =
            (bottle.pose(time), bottle.inside(), Obstacles::of_solids(self));
        let cell = DVec2::new(1.0, 0.87) * (PITCH * radius);
        let [columns, rows] = (bottle.size / cell).to_array().map(|count| count as u64 + 1);
        let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let mut random = Random::new(self.about.seed);
        // A little disorder keeps them from standing in a lattice.
        let places = places.take(MOST_PLACES).map(|(column, row)| {
            let steps = DVec2::new(column as f64 + (row % 2) as f64 / 2.0, row as f64);
            steps * cell + 1.1 * radius - DVec2::X * bottle.size.x / 2.0
                + random.in_disc() * (0.09 * radius)
        });
        let places = places
            .filter(|&place| polygon::contains(&inside, place))
            .map(|place| pose.place(place));
        let in_arena = |place: &DVec2| self.arena.is_none_or(|arena| arena.contains(*place));
        let free =
            places.filter(in_arena).filter(|&centre| !obstacles.block(Circle { centre, radius }));
        let places: Vec<DVec2> = free.take(count).collect();
        if places.len() < count {
            return Err(text!("beads-no-room", count = count, room = places.len()));
        }
        let flow = bottle.flow(time);
        for position in places {
            let mut bead = Ball {
                id: ids.next(),
                position,
                velocity: flow(position),
                radius,
                mass: GLASS * PI * radius * radius * self.world.thickness,
                surface: Surface {
                    restitution: Some(bottle.bead_restitution),
                    ..Surface::default()
                },
                ..Ball::default()
            };
            validate::section("ball", &mut bead).map_err(|error| error.to_string())?;
            self.balls.push(bead);
        }
        Ok(())
    }
}
