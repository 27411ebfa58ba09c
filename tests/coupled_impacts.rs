//! Impacts that come at one instant, or that pass through rows and frames, stay exact however many bodies take part.

use std::f64::consts::PI;

use crate::harness::*;

/// A ball of this mass that runs along x at 3 m/s, and soon strikes whatever is at the origin.
fn striker(mass: f64) -> String {
    ball([-1.0, 0.0], [3.0, 0.0], &format!("radius = 0.1; mass = {mass}"))
}

fn notes(scene: &str) -> String {
    let said = Folder::with(scene).try_to("run scene.toml --seconds 0.5").err;
    said.lines().filter(|line| line.starts_with("note: ")).collect()
}

#[test]
fn a_row_of_three_hundred_boxes_passes_a_blow_on_with_one_impact_for_each() {
    for angle in [0.0, 0.3] {
        let way = DVec2::from_angle(angle);
        let keys = format!("mass = 1; angle = {}", angle.to_degrees());
        let row = (0..300).map(|place| block(0.5 * f64::from(place) * way, [0.5, 0.3], &keys));
        let striker = ball(-way, 3.0 * way, "radius = 0.1");
        let end = after(&(SPACE.to_owned() + &striker + &row.collect::<String>()), 0.5);
        assert_eq!(end.collisions, 300);
        near_vector(end.plates[299].v, 3.0 * way, 1e-8);
    }
}

#[test]
fn a_column_of_a_thousand_elastic_balls_comes_back_from_a_wall_as_it_went() {
    let column = (0..1000).map(|place| ball([0.0, 1.0 + 0.5 * f64::from(place)], [0.0, -3.0], ""));
    let scene = SPACE.to_owned() + &wall([[-1.0, 0.0], [1.0, 0.0]]) + &column.collect::<String>();
    let end = after(&scene, 0.5);
    assert_eq!(end.collisions, 1000 * 1001 / 2);
    end.balls.iter().for_each(|ball| near_vector(ball.v, [0.0, 3.0], 1e-9));
}

#[test]
fn a_plank_that_strikes_three_hundred_balls_at_once_meets_their_whole_mass() {
    let row = (0..300).map(|place| still([0.5 * f64::from(place), 0.0], "radius = 0.2"));
    let plank = block([74.75, 1.0], [150.0, 0.4], "mass = 5; velocity = [0, -3]");
    let end = after(&(SPACE.to_owned() + &plank + &row.collect::<String>()), 0.5);
    near_vector(end.plates[0].v, [0.0, 3.0 * 295.0 / 305.0], 1e-9);
    end.balls.iter().for_each(|ball| near_vector(ball.v, [0.0, -3.0 * 10.0 / 305.0], 1e-9));
}

/// So many balls that strike a large one at once, from half a circle.
fn volley(count: u32, mass_of_target: f64) -> String {
    let ways = (0..count).map(|index| DVec2::from_angle(PI * f64::from(index) / f64::from(count)));
    let balls: String = ways.map(|way| ball(11.0 * way, -3.0 * way, "radius = 0.02")).collect();
    SPACE.to_owned() + &still([0.0, 0.0], &format!("radius = 10; mass = {mass_of_target}")) + &balls
}

#[test]
fn five_hundred_balls_that_strike_one_at_once_keep_their_energy() {
    keeps_energy(&film(&volley(500, 1.0), 0.5, 0.5), 1e-9);
}

#[test]
fn run_says_when_impacts_at_one_instant_have_not_converged() {
    assert_eq!(notes(&volley(500, 1.0)), "");
    assert!(notes(&volley(500, 1e-5)).contains("shared their impulses only roughly"));
}

#[test]
fn a_ball_that_strikes_along_a_thousand_rods_meets_the_mass_of_them_all() {
    let row = (0..=1000).map(|place| still([0.3 * f64::from(place), 0.0], "radius = 0.1"));
    let rods = (1..=1000).map(|from| link("rod", from, from + 1, ""));
    let scene = SPACE.to_owned() + &striker(1001.0) + &row.chain(rods).collect::<String>();
    let end = after(&scene, 0.5);
    near(end.balls[0].v.x, 0.0, 1e-3);
    end.balls[1..].iter().for_each(|ball| near(ball.v.x, 3.0, 1e-3));
}

/// A square of so many balls a side, braced by rods, which falls at 3 m/s onto a floor.
fn falling_truss(side: usize, angle: f64) -> String {
    let place = |id: usize| dvec2((id % side) as f64, (id / side) as f64) * 0.1;
    let at = |id: usize| DVec2::from_angle(angle).rotate(place(id)) + DVec2::Y;
    let balls = (0..side * side).map(|id| ball(at(id), [0.0, -3.0], "radius = 0.02"));
    let rods = (0..side * side).flat_map(|id| {
        let ways = [(1, 0), (0, 1), (1, 1)].into_iter();
        let within = ways.filter(move |way| id % side + way.0 < side && id / side + way.1 < side);
        within.map(move |way| link("rod", id, id + way.0 + way.1 * side, ""))
    });
    SPACE.to_owned() + &wall([[-9.0, 0.0], [9.0, 0.0]]) + &balls.chain(rods).collect::<String>()
}

#[test]
fn an_elastic_truss_of_a_thousand_rods_bounces_with_its_energy() {
    let frames = film(&falling_truss(20, 0.7), 0.5, 0.5);
    assert!(frames[1].momentum.y > 0.0);
    keeps_energy(&frames, 1e-3);
}

#[test]
fn run_says_when_a_frame_has_more_blows_than_it_can_pass_on() {
    assert_eq!(notes(&falling_truss(20, 0.7)), "");
    assert!(notes(&falling_truss(20, 0.0)).contains("a large frame of rods"));
}

#[test]
fn a_jam_is_reported_and_spoils_no_impact_far_from_it() {
    let gap = wall([[-1.0, 10.0], [1.0, 10.0]]) + &wall([[-1.0, 10.5], [1.0, 10.5]]);
    let jammed = ball([0.0, 10.25], [0.0, 1.0], "");
    // These two meet later in the first substep.
    let pair = ball([-0.501, 0.0], [3.0, 0.0], "") + &still([0.0, 0.0], "");
    let scene = SPACE.to_owned() + &gap + &pair + &jammed;
    let end = after(&scene, 0.1);
    for (ball, velocity) in end.balls.iter().zip([[0.0, 0.0], [3.0, 0.0], [0.0, 0.0]]) {
        near_vector(ball.v, velocity, 1e-12);
    }
    assert!(notes(&scene).contains("no room to move"));
}

/// A square of so many bodies a side, each 0.5 m wide, that fill their arena and move every way.
fn packing(side: u32, body: impl Fn(DVec2, DVec2) -> String) -> String {
    let at = |id: u32| 0.5 * dvec2((id % side).into(), (id / side).into()) + 0.25;
    let bodies = (0..side * side).map(|id| body(at(id), DVec2::from_angle(id.into())));
    let arena = format!("[arena]\nsize = {}\n", DVec2::splat(0.5 * f64::from(side)));
    SPACE.to_owned() + &arena + &bodies.collect::<String>()
}

#[test]
fn a_packing_with_no_room_comes_to_rest_within_the_stated_million_impacts() {
    let balls = packing(12, |at, velocity| ball(at, velocity, ""));
    let boxes =
        packing(12, |at, velocity| block(at, [0.5, 0.5], &format!("velocity = {velocity}")));
    for scene in [balls, boxes] {
        let frames = film(&scene, 0.25, 0.25);
        assert!(frames[1].kinetic < 1e-3 * frames[0].kinetic, "{} J", frames[1].kinetic);
        assert!(frames[1].collisions < 1 << 20, "{} impacts", frames[1].collisions);
    }
}

#[test]
fn a_truss_that_is_jammed_between_two_walls_stops() {
    let lid = wall([[-9.0, 1.32], [9.0, 1.32]]) + &wall([[-9.0, 0.98], [9.0, 0.98]]);
    let end = after(&(falling_truss(4, 0.0) + &lid), 0.25);
    assert!(end.collisions < 100_000, "{} impacts", end.collisions);
    end.balls.iter().for_each(|ball| near_vector(ball.v, [0.0, 0.0], 1e-3));
}
