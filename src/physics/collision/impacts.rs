//! The one pass that sees walls and balls together, since an impact with either can set off an
//! impact with the other within the same substep.

use bevy::prelude::*;

use crate::kernels::impacts::{Impacts, Runaway};
use crate::model::Id;
use crate::physics::state::{
    Bodies, BodyShapes, BroadPhase, Compromise, Fault, ImpactRegions, Links, PluginNeeds,
    StepTotals, Substep,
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
            totals.compromises.note_if(outcome.has_jammed, Compromise::StalledImpacts);
            totals.compromises.note_if(outcome.is_unconverged, Compromise::CoupledImpacts);
        }
        Err(Runaway(ball)) => totals.fault = Some(Fault::TooFast(Id(bodies.all[ball as usize].id))),
    }
    let has_run_out = links.constraints.distance.blow_budget.has_run_out;
    totals.compromises.note_if(has_run_out, Compromise::BlowNotPassedOn);
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;

    use super::*;
    use crate::model::{Clock, Ledger, MeanForce};
    use crate::scene::Scene;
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

    /// A hot gas between a belt, a shelf and a pinned ball.
    const BUSY: &str = "arena.size = [80, 60]
        wall = [{ points = [[5, 20], [75, 22]], belt = 9 }, { points = [[30, 30], [50, 50]] }]
        scatter = [{ count = 8000, radius = 0.2, max_radius = 0.3, speed = 25 }]
        [[ball]]\nposition = [40, 30]\nradius = 0.4\npinned = true\n";

    /// Plays a scene on several numbers of cores, which must all end alike. Returns how many substeps two cores
    /// shared, and how many seven did.
    fn substeps_shared(text: &str) -> [u64; 2] {
        let [one, two, many] = [1, 2, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut world = world_of(text);
            pool.install(|| take_steps(&mut world, 20));
            let forces: Vec<DVec2> =
                world.query::<&MeanForce>().iter(&world).map(|force| force.0).collect();
            let on_balls: Vec<_> =
                world.resource::<Bodies>().balls().iter().map(|ball| ball.normal_impulse).collect();
            let (ledger, clock) =
                (*world.resource::<Ledger>(), world.resource::<Clock>().collisions);
            let shared = world.resource::<ImpactRegions>().shared;
            ((Scene::capture(&mut world).balls, forces, on_balls, ledger, clock), shared)
        });
        assert!(one.0 == two.0 && one.0 == many.0 && one.1 == 0);
        [two.1, many.1]
    }

    #[test]
    fn cores_that_share_the_impacts_of_a_hot_gas_end_exactly_as_one_does() {
        let elastic = "world = { gravity = [0, 0], restitution = 1, friction = 0 }";
        assert!(substeps_shared(&format!("{elastic}\n{BUSY}"))[1] > 10);
        let rough_and_heavy =
            "world = { restitution = 0.98, friction = 0.02 }\nsolver.substeps = 2";
        assert!(substeps_shared(&format!("{rough_and_heavy}\n{BUSY}"))[1] > 10);
    }

    #[test]
    fn cores_that_take_several_rectangles_in_turn_end_exactly_as_one_does() {
        let wide = "world = { gravity = [0, 0], restitution = 1, friction = 0 }
            arena.size = [200, 120]
            scatter = [{ count = 36000, radius = 0.25, speed = 25 }]";
        assert!(substeps_shared(wide)[0] > 10);
    }

    #[test]
    fn a_bullet_that_outruns_the_halos_leaves_the_impacts_to_one_core() {
        let world = "world = { gravity = [0, 0], restitution = 1, friction = 0 }";
        let bullet = "[[ball]]\nposition = [1, 10]\nvelocity = [3000, 0]\nmass = 100";
        assert_eq!(substeps_shared(&format!("{world}\n{BUSY}{bullet}")), [0; 2]);
    }
}
