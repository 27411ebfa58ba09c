//! The one pass that sees walls and balls together, since an impact with either can set off an
//! impact with the other within the same substep.

use bevy::prelude::*;

use crate::kernels::impacts::{Impacts, Runaway};
use crate::model::Id;
use crate::physics::state::{
    Bodies, BodyShapes, BroadPhase, Fault, ImpactRegions, Links, PluginNeeds, StepTotals, Substep,
};

pub fn take_impacts(
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
    mut regions: ResMut<ImpactRegions>,
    mut broad_phase: ResMut<BroadPhase>,
    mut links: ResMut<Links>,
    mut substep: ResMut<Substep>,
    mut totals: ResMut<StepTotals>,
    mut plugins: ResMut<PluginNeeds>,
) {
    let step_left = substep.step_left;
    let mut impacts = Impacts::new(
        &mut bodies.all,
        &mut shapes,
        &mut broad_phase,
        &mut links.constraints,
        &mut substep.rules,
    );
    impacts.log = plugins.impacts.as_mut();
    match impacts.take_all(&mut regions, step_left, totals.impacts) {
        Ok(outcome) => {
            totals.impacts += outcome.impacts;
            totals.skin_renewals += outcome.skin_renewals;
            totals.work += outcome.work;
        }
        Err(Runaway(ball)) => totals.fault = Some(Fault::TooFast(Id(bodies.all[ball as usize].id))),
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;

    use super::*;
    use crate::model::Clock;
    use crate::testing::{take_steps, world_of};

    #[test]
    fn a_dilute_gas_of_fast_specks_collides_as_often_as_theory_says_and_seldom_strays() {
        let (side, radius, speed) = (100, 0.02, 12.0);
        let mut text = format!(
            "[world]\ngravity = [0, 0]\nrestitution = 1\nfriction = 0\n\
             [arena]\nsize = [{side}, {side}]\n"
        );
        for ball in 0..side * side {
            let at = DVec2::new((ball % side).into(), (ball / side).into()) + 0.5;
            let velocity = speed * DVec2::from_angle(f64::from(ball * ball));
            text +=
                &format!("[[ball]]\nposition = {at}\nvelocity = {velocity}\nradius = {radius}\n");
        }
        let mut world = world_of(&text);
        take_steps(&mut world, 180);
        let before = world.resource::<Clock>().collisions;
        take_steps(&mut world, 120);
        let rate = (world.resource::<Clock>().collisions - before) as f64 / 2.0;

        // With Maxwell's speeds and one ball to a square metre, each sweeps a strip 4 r wide at √2
        // times the mean speed, and each metre of wall is struck at that speed over π.
        let (mean, side) = (speed * std::f64::consts::PI.sqrt() / 2.0, f64::from(side));
        let with_balls = side * side / 2.0 * 4.0 * radius * 2_f64.sqrt() * mean;
        let with_walls = 4.0 * side * mean / std::f64::consts::PI;
        assert!((rate / (with_balls + with_walls) - 1.0).abs() < 0.03, "{rate}");
        // Each flies ten radii in a step.
        assert!(world.resource::<StepTotals>().skin_renewals < 1000);
    }
}
