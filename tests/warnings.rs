//! A ledger that does not close is told wherever its results go, and one that does is not.

use crate::flotsam::corked;
use crate::harness::*;

const WARNING: &str = "The energy ledger does not close";
/// Ringing this quick cannot be followed, so its energy goes missing.
const RINGING: &str = "[world]\ngravity = [0, 0]\n[[ball]]\nposition = [0, 0]\npinned = true\n[[ball]]\nposition = [2.01, 0]\n\
    [[spring]]\nbetween = [0, 1]\nlength = 2\nstiffness = 1e10\n[[plot]]\ny = 'ball.1.x'\n";

#[test]
fn run_and_sweep_warn_with_the_likely_cause_and_leave_their_tables_and_status_alone() {
    let folder = Folder::with(RINGING);
    let run = folder.try_to("run scene.toml --seconds 0.1 --measure t --save later.toml");
    assert_eq!((run.status, &*run.out), (Some(0), "t,t:uncertainty\n0.1,0\n"));
    assert!(
        run.err.contains(WARNING) && run.err.contains("a spring rings too quickly"),
        "{}",
        run.err
    );
    assert!(folder.try_to("run later.toml --seconds 1").err.contains(WARNING));

    let sweep = folder
        .try_to("sweep scene.toml --seconds 1 --vary spring.0.stiffness=10:1e10:2 --measure t");
    let warned: Vec<_> = sweep.err.lines().filter(|line| line.contains(WARNING)).collect();
    assert!(
        sweep.status == Some(0) && warned.len() == 1 && warned[0].starts_with("run 2 of 2"),
        "{}",
        sweep.err
    );
}

#[test]
fn a_figure_carries_the_warning() {
    let folder = Folder::with(RINGING);
    for (stiffness, is_warned) in [("1e10", true), ("10", false)] {
        let render =
            format!("render scene.toml --seconds 0.2 --set spring.0.stiffness={stiffness}");
        let said = folder.try_to(&format!("{render} --plot 0 --out a.svg")).err;
        assert_eq!(
            (said.contains(WARNING), folder.read("a.svg").contains(WARNING)),
            (is_warned, is_warned)
        );
        folder.run(&format!("{render} --out a.png"));
        let picture = resvg::tiny_skia::Pixmap::load_png(folder.path("a.png")).unwrap();
        let top = &picture.pixels()[..24 * picture.width() as usize];
        let red = top.iter().filter(|pixel| pixel.red() > 150 && pixel.green() < 110).count();
        assert_eq!(red > 100, is_warned, "{red}");
    }
}

#[test]
fn a_sound_scene_gets_no_warning_whether_it_swings_or_rests() {
    let folder = Folder::with(
        &(room(3.0, 3.0, 0.3, 0.3)
            + &(0..5).map(|row| still([1.0, 0.25 + 0.5 * f64::from(row)], "")).collect::<String>()),
    );
    let names = folder.run("scenes");
    let dry = names.lines().filter_map(|line| line.split(' ').next()).filter(|name| {
        let totals = rows(&folder.run(&format!("run {name} --seconds 0 --totals -")));
        totals[0]["water"] == "0"
    });
    for scene in dry.chain(["scene.toml", "bottle"]) {
        for seconds in [0.05, 1.5] {
            let said = folder.try_to(&format!("run {scene} --seconds {seconds}")).err;
            assert!(!said.contains("warning") && !said.contains(STRAINED), "{scene}: {said}");
        }
    }
}

#[test]
fn a_pressure_that_builds_up_from_nothing_does_not_excuse_its_own_error() {
    for scene in [corked(true, [5.31, 4.49], 19.85), corked(false, [5.19, 4.44], 65.07)] {
        let run = Folder::with(&scene).try_to("run scene.toml --seconds 2 --totals -");
        let totals = rows(&run.out);
        let [first, last] = [0, 1].map(|row| totals[row]["energy"].parse::<f64>().unwrap());
        assert!(last < 1.05 * first || run.err.contains(WARNING), "{last} J from {first}");
    }
}

const JAM: &str = "against something that cannot give way";
const STRAINED: &str = "has not held to its setting";

fn said(scene: &str, seconds: f64) -> String {
    Folder::with(scene).try_to(&format!("run scene.toml --seconds {seconds}")).err
}

/// A ball hangs between a pin and a ball that leaves at 1 m/s. The two links are straight after 0.83 s.
fn drawn_taut(kind: &str, keys: &str) -> String {
    still([0.0, 0.0], "pinned = true")
        + &still([1.0, -1.0], "")
        + &still([2.0, 0.0], "path.x = 't'")
        + &link(kind, 0, 1, keys)
        + &link(kind, 2, 1, keys)
}

/// A piston comes up to a ball in a corner, and touches it after a second.
fn pressed_into_corner(speed: f64) -> String {
    room(9.0, 4.0, 0.5, 0.3)
        + &still([0.25, 0.25], "")
        + &block([0.75 + speed, 0.6], [0.5, 1.0], &format!("path.x = '-{speed} t'"))
}

#[test]
fn a_body_that_is_forced_against_what_cannot_give_way_gets_a_warning_that_a_save_keeps() {
    let under_bottle = room(4.0, 4.0, 0.5, 0.3)
        + &still([2.0, 0.25], "")
        + &table(
            "bottle",
            "position = [2, 0.7]; size = [1, 1]; poses = [[0, 0, 0, 0], [2, 0, -0.4, 0]]",
        );
    for scene in [
        drawn_taut("rod", ""),
        drawn_taut("string", ""),
        drawn_taut("rod", "anchors = [[0, 0], [0, 0.1]]"),
        pressed_into_corner(0.02),
        pressed_into_corner(0.15),
        under_bottle,
        room(5.0, 4.0, 0.0, 1.0)
            + &still([3.8, 0.6], "")
            + &wall([[0.0, 0.4], [5.0, 0.3]])
            + "belt = 2\n",
    ] {
        let folder = Folder::with(&scene);
        let before = folder.try_to("run scene.toml --seconds 0.6").err;
        let after = folder.try_to("run scene.toml --seconds 2 --save later.toml").err;
        assert!(!before.contains("warning") && after.contains(JAM), "{scene}{before}{after}");
        assert!(folder.try_to("run later.toml --seconds 0").err.contains(JAM));
    }
}

#[test]
fn a_drive_that_has_room_is_no_jam_however_much_it_loses() {
    let shaken_bed = room(1.0, 2.0, 0.1, 0.3)
        + &table(
            "lattice",
            "position = [0.03, 0.14]; spacing = [0.041, 0.041]; columns = 23; rows = 20; radius = 0.02",
        )
        + &wall([[-0.1, 0.1], [1.1, 0.1]])
        + "path.y = '0.002 sin(2 pi 45 t)'\n";
    let heavy_lift = wall([[-1.0, 0.0], [1.0, 0.0]])
        + "path.y = '0.1 t'\n"
        + &still([0.0, 0.25], "mass = 1e-3")
        + &still([0.0, 0.75], "mass = 1e4");
    for scene in [
        shaken_bed,
        heavy_lift,
        drawn_taut("spring", "stiffness = 1e4; breaking_force = 3000"),
        drawn_taut("string", "breaking_force = 1000"),
    ] {
        let said = said(&scene, 2.0);
        assert!(!said.contains(JAM) && !said.contains(STRAINED), "{scene}{said}");
    }
}

#[test]
fn a_motor_with_no_limit_says_that_it_has_stalled() {
    let bar = room(4.0, 4.0, 0.8, 0.2) + &block([2.0, 0.5], [2.0, 0.2], "");
    for (limit, seconds, is_noted) in [
        ("", 0.3, false),
        ("", 1.0, true),
        ("max_torque = 5", 1.0, false),
        ("limits = [0, 10]", 1.0, false),
    ] {
        let motor = table("hinge", &format!("between = [0]; at = [2, 0.5]; speed = 60; {limit}"));
        assert_eq!(said(&(bar.clone() + &motor), seconds).contains(STRAINED), is_noted, "{limit}");
    }
}

#[test]
fn a_link_that_starts_at_another_length_is_named_as_the_cause() {
    let pendulum = still([0.0, 0.0], "pinned = true") + &still([0.0, -2.0], "");
    for kind in ["rod", "string"] {
        let said = said(&(pendulum.clone() + &link(kind, 0, 1, "length = 1")), 1.0);
        assert!(said.contains(WARNING) && said.contains("out of its length"), "{said}");
    }
}
