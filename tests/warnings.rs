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
            assert!(!said.contains(WARNING), "{scene}: {said}");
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
