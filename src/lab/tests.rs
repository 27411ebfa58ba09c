use bevy::math::{DVec2, dvec2};
use bevy::utils::default;

use super::chart::{Chart, Series, Style, thinned};
use super::live;
use crate::kernels::geometry::Segment;
use crate::model::{Lab, Playback};
use crate::publish::studio::Studio;
use crate::testing::scene_of;

const FALL: &str = "[[ball]]\nposition = [0, 10]\nvelocity = [1, 3]\n[[plot]]\ny = 'ball.0.y'\n";

fn chart(scene: &str, seconds: f64) -> Chart {
    let mut studio = Studio::of_scene(scene_of(scene), [200, 200]);
    bevy::tasks::block_on(studio.play_until(seconds, |_| true)).unwrap();
    let plot = studio.world.resource::<Lab>().plots[0].clone();
    Chart::of(&mut studio.world, &plot)
}

#[test]
fn a_parabola_through_a_stretch_of_a_fall_gives_half_of_g() {
    let chart = chart(&format!("{FALL}fit = 'parabola'\nstretch = [1, 0.5]"), 2.0);
    assert_eq!(chart.notes[0], "y = −4.905 x² + 3 x + 10");
    assert!(chart.notes[2].ends_with("over 31 points"), "{:?}", chart.notes);
    assert_eq!([0, 1].map(|axis| chart.axis(axis).label), ["Time (s)", "y (m)"]);
}

#[test]
fn a_formula_and_a_shifted_table_are_compared_with_the_curve() {
    // The table's clock is half a second late, and its points are 3 and 4 cm too high.
    let table = "measured = [[0.5, 10.03], [1.5, 8.135], [9, 0]]\noffset = -0.5";
    let chart = chart(&format!("{FALL}formula = '10.25 + 3t - g t^2/2'\n{table}"), 2.0);
    assert_eq!(
        chart.notes,
        [
            "Formula: rms difference 0.25 m, over 121 points",
            "Measured: rms difference 0.03536 m, over 2 points"
        ]
    );
}

#[test]
fn a_phase_plot_has_a_period_in_time_and_no_difference_from_a_table() {
    let spring = "[world]\ngravity = [0, 0]\n[[ball]]\nposition = [0, 0]\npinned = true\n[[ball]]\nposition = [3, 0]\n\
        [[spring]]\nbetween = [0, 1]\nstiffness = 39.47842\nlength = 2\n[[plot]]\nx = 'ball.1.x'\ny = 'ball.1.vx'\nmeasured = [[2, 0]]";
    let notes = chart(spring, 4.0).notes;
    assert!(
        notes[0] == "Period of Ball 1: Velocity x: 1 s" && notes[1].contains("doubles back"),
        "{notes:?}"
    );
}

#[test]
fn a_gas_settles_into_maxwells_curve() {
    let gas = "[world]\ngravity = [0, 0]\nrestitution = 1\nfriction = 0\n[arena]\nsize = [20, 20]\n[[scatter]]\ncount = 3000\nradius = 0.08\nspeed = 4\n[[plot]]\nkind = 'speeds'";
    let chart = chart(gas, 3.0);
    let (bars, maxwell) = (&chart.series[0], &chart.series[1]);
    assert!(
        bars.style == Style::Bars && bars.points.iter().map(|bar| bar.y).sum::<f64>() == 3000.0
    );
    for bar in &bars.points {
        let expected = crate::measure::curve::interpolate(&maxwell.points, bar.x).unwrap();
        assert!((bar.y - expected).abs() < 4.0 * expected.sqrt() + 2.0, "{bar} against {expected}");
    }
}

#[test]
fn a_live_chart_has_every_point_between_its_renewals() {
    let mut studio = Studio::of_scene(scene_of(FALL), [200, 200]);
    bevy::tasks::block_on(studio.play_until(30.0, |_| true)).unwrap();
    let plot = studio.world.resource::<Lab>().plots[0].clone();
    studio.world.resource_mut::<Playback>().paused = false;
    for step in 1..30 {
        bevy::tasks::block_on(studio.play_until(30.0 + f64::from(step) / 60.0, |_| true)).unwrap();
        let shown = live::chart(&mut studio.world, 0, &plot);
        let points = Chart::of(&mut studio.world, &plot).series.remove(0).points;
        assert_eq!(shown.series[0].points, points);
        assert_eq!(shown.sketches[0].last(), points.last());
    }
}

#[test]
fn thinning_keeps_a_spike() {
    let points: Vec<DVec2> =
        (0..10_000).map(|x| dvec2(x.into(), if x == 7777 { 5.0 } else { 0.0 })).collect();
    let few = thinned(&points, 100);
    assert!(few.len() <= 101 && few.contains(&points[7777]) && few.is_sorted_by(|a, b| a.x <= b.x));
}

#[test]
fn the_sketch_of_a_spiral_has_few_points_and_stays_on_it() {
    let size = dvec2(1e-3, 1e4);
    let at = |turn: f64| DVec2::from_angle(turn) * (1.0 - turn / 40.0);
    let spiral: Vec<DVec2> = (0..10_000).map(|step| at(0.003 * f64::from(step))).collect();
    let points = spiral.iter().map(|&point| point * size).collect();
    let mut chart = Chart { series: vec![Series { points, ..default() }], ..default() };
    chart.sketch();
    let sketch: Vec<DVec2> = chart.sketches[0].iter().map(|&point| point / size).collect();
    assert!(sketch.len() < 1000);
    for point in spiral {
        assert!(Segment::along(&sketch).any(|segment| segment.distance(point) < 1e-3));
    }
    // A logarithmic axis would magnify the error near zero.
    chart.figure.log_y = true;
    chart.sketch();
    assert_eq!(chart.sketches[0].len(), 10_000);
}
