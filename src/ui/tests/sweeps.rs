//! Sweeps, measures, fits and figures, in the window.

use std::fs;

use super::lab::PLOTTED;
use super::player::*;
use crate::editor::document::Document;
use crate::lab::chart::Chart;
use crate::lab::sweep::Sweep;
use crate::lab::sweep::findings::Collector;
use crate::model::{Lab, SweepPlan, WorldSettings};
use crate::scene::Source;
use crate::testing::source_of;
use crate::ui::lab::export;
use crate::ui::lab::import::{self, Destination, Target};

/// It swings at 1 Hz, and its amplitude dies at 0.1 a second.
const SPRING: &str = "[world]\ngravity = [0, 0]\n[[ball]]\nposition = [0, 0]\npinned = true\n[[ball]]\nname = 'bob'\nposition = [3, 0]\n\
    [[spring]]\nbetween = [0, 1]\nstiffness = 39.48842\ndamping = 0.2\nlength = 2\n[[plot]]\ny = 'ball.bob.x'\n";

impl Player {
    fn plan(&self) -> SweepPlan {
        self.get::<Lab>().sweep.clone().unwrap_or_default()
    }

    fn run_sweep(&mut self, button: &str) -> SweepPlan {
        self.click_on(button);
        self.wait_to_see(button);
        self.wait(2);
        self.plan()
    }

    /// With room for a whole panel.
    fn tall(scene: &str) -> Self {
        let mut player = Self::with(scene);
        player.resize(1280, 1600);
        player
    }
}

#[test]
fn a_sweep_plots_its_result_reports_a_failed_run_and_is_undone() {
    let mut player = Player::tall(PLOTTED);
    player.click_through(&["Sweep", "Choose a parameter", "stone ⏵", "Velocity y (m/s)"]);
    player.enter("Seconds each", "2");
    player.run_sweep("Run the sweep");
    player.click_on("Line");
    assert!(player.sees("y = 2 x − 19.62") && player.sees("over 9 points"));
    player.click_through(&["Vary stone: Velocity y (m/s)", "stone ⏵", "Mass (kg)"]);
    player.enter("Or a list", "0, 1, 2");
    assert_eq!(player.run_sweep("Run the sweep").findings.results.len(), 2);
    assert!(player.sees("At 0: must be greater than 0"));
    (0..3).for_each(|_| player.control("z"));
    assert!(player.sees("y = 2 x − 19.62"));
}

#[test]
fn a_sweep_gives_just_what_the_command_line_does_and_knows_when_the_scene_has_changed() {
    let tank = "[[bottle]]\nshape = 'box'\nposition = [0, 0]\nsize = [1, 1]\nfill = 0.4\nparticles = 150\n\
        [sweep]\nseconds = 0.2\nvary = 'bottle.0.fill=0.2,0.6'\nmeasure = 'kinetic:peak'\nnudge = [0.1, 0]\n";
    let mut player = Player::tall(tank);
    let compare = |player: &mut Player, source: Source| {
        let plan = player.run_sweep("Run the sweep");
        let sweep = Sweep::new(source, plan.runs).unwrap();
        let mut collector = Collector::new(&sweep);
        bevy::tasks::block_on(
            sweep.carry_out(|_| true, |number, outcome| collector.take(number, outcome).is_some()),
        );
        assert!(
            plan.findings.results.len() == 2
                && plan.findings.results == collector.findings().results
        );
        assert!(!player.sees("has changed"));
    };
    player.click_on("Sweep");
    compare(&mut player, source_of(tank));
    // Once it is edited, it is swept as its save would be.
    player.click_on("World");
    player.enter("Drag", "0.5");
    player.click_on("Sweep");
    assert!(player.sees("has changed"));
    let saved = Source::of_scene(&player.scene());
    compare(&mut player, saved);
}

#[test]
fn a_stopped_sweep_keeps_its_points() {
    let mut player = Player::tall(&format!(
        "{PLOTTED}[sweep]\nseconds = 100\nvary = 'solver.step=1,2,1e-7,1e-7'\nmeasure = 't'"
    ));
    player.click_through(&["Sweep", "Run the sweep"]);
    player.wait_to_see("Uncertainty");
    player.click_on("Stop");
    player.wait_to_see("Run the sweep");
    player.wait(2);
    assert_eq!(player.plan().findings.results[0][..3], [1.0, 0.0, 100.0]);
}

#[test]
fn a_measure_is_checked_for_convergence_with_no_parameter() {
    let mut player = Player::tall(SPRING);
    player.click_through(&["Sweep", "Decay rate", "Check convergence"]);
    let results = player.run_sweep("Run and measure").findings.results;
    assert_eq!(results.iter().map(|row| row[0]).collect::<Vec<_>>(), [1.0, 2.0, 4.0, 0.0]);
    assert!(
        (results[3][2] - 0.1).abs() <= results[3][3]
            && results[3][3] < 1e-4
            && player.sees("Converged"),
        "{results:?}"
    );
}

#[test]
fn a_plot_gives_measures_a_damped_cosine_with_residuals_and_a_spectrum() {
    let mut player = Player::tall(SPRING);
    player.take_steps(300);
    player.click_through(&[
        "Curves, formula, fit, table",
        "Frequency",
        "Decay rate",
        "Damped cosine",
        "Residuals",
    ]);
    assert!(
        player.sees("Frequency: 1.000")
            && player.sees("Decay rate: 0.1000")
            && player.sees("γ\u{a0}=\u{a0}0.1000")
    );
    player.click_on("Own formula");
    player.enter("Formula to fit", "a b x");
    assert!(player.sees("cannot tell a, b apart"));
    player.click_through(&["None", "Spectrum"]);
    let peak = ["1 Hz", "1.00", "0.99"].map(|hertz| format!("Highest peak of bob: x: {hertz}"));
    assert!(peak.iter().any(|note| player.sees(note)));
}

#[test]
fn the_scene_is_fitted_to_a_table_and_takes_the_values() {
    let mut player = Player::tall(PLOTTED);
    let (path, destination) =
        (player.path("moon.csv"), Destination { target: Target::Plot(0), units: ["s", "m"] });
    let rows: String = (1..9)
        .map(|row| f64::from(row) / 7.0)
        .map(|t| format!("{t},{},2\n", -81.0 * t * t))
        .collect();
    fs::write(&path, format!("t (s),y (cm),error (mm)\n{rows}")).unwrap();
    import::open(player.world(), &path, destination);
    player.wait(3);
    player.click_through(&[
        "Lay it over the plot",
        "Curves, formula, fit, table",
        "Fit the scene to the table",
    ]);
    assert_eq!(player.get::<Lab>().plots[0].overlays.errors[0], 0.002);
    player.click_through(&[
        "Add a parameter to find",
        "World ⏵",
        "Gravity y (m/s²)",
        "Find the values",
    ]);
    player.wait_to_see("Gravity y: −1.620");
    player.click_on("Use these values");
    assert!(
        (player.get::<WorldSettings>().gravity.y + 1.62).abs() < 1e-6
            && player.get::<Document>().unsaved
    );
    assert_eq!(player.get::<Lab>().plots[0].overlays.measured.len(), 8);
}

#[test]
fn a_dropped_figure_opens_its_experiment_and_is_never_saved_over() {
    for name in ["figure.svg", "figure.PNG"] {
        let mut player = Player::tall(PLOTTED);
        player.click_through(&["Title, labels, axes", "Log x"]);
        player.enter("y axis", "<Height> & more");
        player.click_through(&["Sweep", "Choose a parameter", "stone ⏵", "Velocity y (m/s)"]);
        player.run_sweep("Run the sweep");
        let (before, path) = (player.scene(), player.path(name));
        player.take_steps(5);
        let chart = Chart::of(player.world(), &before.lab.plots[0]);
        export::save(player.world(), &path, Some(&chart));

        let mut other = Player::tall(ONE_BALL);
        other.drop_file(&path);
        other.wait(3);
        assert!(other.scene() == before && other.get::<Document>().origin.path.is_none());
        assert!(other.sees("Uncertainty") && !other.sees("has changed"));
    }
}
