//! Water under an air pressure: what it holds up, and where the air gets to.

use crate::harness::*;
use crate::water::block;

const AIR: &str = "[world]\nair_pressure = 101325\n";

#[test]
fn an_upturned_glass_stays_as_full_as_the_air_pressure_can_keep_it() {
    let glass = wall([[0.2, 0.08], [0.2, 0.7], [0.3, 0.7], [0.3, 0.08]]);
    let water = block([0.0, 0.0], [0.5, 0.2], 0.0125) + &block([0.2, 0.2], [0.3, 0.7], 0.0125);
    for (air_pressure, lift) in [(101_325.0, 0.5), (2500.0, 2.5 / G), (0.0, 0.0)] {
        let world = format!(
            "[world]\nviscosity = 5\nair_pressure = {air_pressure}\n[arena]\nsize = [0.5, 0.8]\n"
        );
        let end = after(&(world + &glass + &water), 6.0);
        let inside = end.water.iter().filter(|drop| (0.2..0.3).contains(&drop.at.x)).count() as f64;
        let height = |count: f64, width: f64| count / end.water.len() as f64 * 0.15 / width;
        near(height(inside, 0.1) - height(end.water.len() as f64 - inside, 0.4), lift, 0.04);
    }
}

#[test]
fn thin_water_under_air_pressure_stays_calm_in_a_tank() {
    let water = block([0.0, 0.0], [1.5, 0.6], 0.025);
    let flow = after(&format!("{AIR}[arena]\nsize = [1.5, 2]\n{water}"), 20.0).rms_flow();
    assert!(flow < 0.02, "{flow}");
}

#[test]
fn the_siphon_runs_only_under_air_pressure() {
    let folder = Folder::with("");
    let level = |more: &str| {
        folder.measure(&format!("siphon --seconds 2 {more}"), ["probe.tank.height"])[0]
    };
    assert!(level("") < 0.57 && level("--set world.air_pressure=0") > 0.65);
}

#[test]
fn a_tall_upturned_glass_keeps_its_water_and_is_calm() {
    for top in [1.5, 3.0] {
        let glass = wall([[0.6, 0.15], [0.6, top], [0.8, top], [0.8, 0.15]]);
        let water = block([0.0, 0.0], [1.5, 0.4], 0.025) + &block([0.6, 0.4], [0.8, top], 0.025);
        let arena = format!("[arena]\nsize = [1.5, {}]\n", top + 0.5);
        let frames = film(&format!("{AIR}{arena}{glass}{water}"), 12.0, 12.0);
        let (start, end) = (&frames[0], &frames[1]);
        let held = |frame: &Frame| frame.water.iter().filter(|drop| drop.at.y > 0.6).count() as f64;
        near(held(end) / held(start), 1.0, 0.03);
        near(end.water.iter().map(|drop| drop.at.y).fold(0.0, f64::max), top, 0.03);
        assert!(end.rms_flow() < 0.05, "{}", end.rms_flow());
    }
}

#[test]
fn the_air_gets_into_a_full_tank_whose_lid_is_lifted() {
    let tank = wall([[0.3, 0.4], [0.3, 0.0]]) + &wall([[0.7, 0.0], [0.7, 0.4]]);
    let lid =
        table("wall", "points = [[0.2, 0.4], [0.8, 0.4]]; path.x = 'step(t - 1) * (t - 1)^2'");
    let water = block([0.3, 0.0], [0.7, 0.4], 0.02);
    let frames = film(&format!("{AIR}[arena]\nsize = [5, 1]\n{tank}{lid}{water}"), 3.0, 0.25);
    // A vacuum over it would throw the water up.
    for frame in &frames {
        assert!(frame.water.iter().all(|drop| drop.at.y < 0.45));
    }
}

#[test]
fn a_piston_that_is_pulled_draws_water_up_a_pipe() {
    let pipe = wall([[0.4, 0.1], [0.4, 1.5]]) + &wall([[0.6, 0.1], [0.6, 1.5]]);
    let water = block([0.0, 0.0], [1.0, 0.4], 0.02);
    // The spring pulls with 1,000 N, less 1,000 N for each metre that the piston has risen.
    let piston = crate::harness::block([0.5, 0.45], [0.198, 0.1], "id = 1; mass = 20")
        + &still([0.5, 1.9], "id = 2; radius = 0.01; pinned = true");
    let spring = link("spring", 1, 2, "stiffness = 1000; length = 0.45; damping = 500");
    let end = after(
        &format!("{AIR}friction = 0\n{}{pipe}{water}{piston}{spring}", "[arena]\nsize = [1, 2]\n"),
        8.0,
    );
    // As it rises by x, the level outside falls by x / 4, and the pipe holds 200 kg in each metre.
    let rise = (1000.0 - 20.0 * G) / (1000.0 + 200.0 * 1.25 * G);
    near(end.plates[0].at.y - 0.45, rise, 0.08 * rise);
}

#[test]
fn a_slider_bears_the_column_that_its_piston_has_drawn_up() {
    let pipe = wall([[0.35, 0.15], [0.35, 1.4]]) + &wall([[0.65, 0.15], [0.65, 1.4]]);
    let water = block([0.0, 0.0], [1.0, 0.5], 0.025);
    let piston = crate::harness::block([0.5, 0.5], [0.296, 0.1], "mass = 5")
        + &table("slider", "between = [0]; along = [0, 1]; speed = 0.1; limits = [0, 0.4]");
    let scene = format!("{AIR}[arena]\nsize = [1, 1.4]\n{pipe}{water}{piston}");
    let level = (0.5 - 0.296 * 0.05 - 0.3 * 0.85) / 0.7;
    let weight = (5.0 + 300.0 * (0.85 - level)) * G;
    near(measured(&scene, 15.0, ["slider.0.fy:mean@13..15"])[0], weight, 0.08 * weight);
}
