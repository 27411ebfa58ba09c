//! The lab's panel, the timeline and the instruments.

use std::fs;

use bevy::prelude::{MouseButton, World};
use bevy_egui::egui::accesskit::Role;

use super::player::*;
use crate::lab::chart::Chart;
use crate::measure::Recording;
use crate::model::{Clock, Lab};
use crate::scene::Source;
use crate::tools::Layout;
use crate::ui::lab::export;
use crate::ui::lab::import::{self, Destination, Target};

const FALL: &str = "[[ball]]\nname = 'stone'\nposition = [0, 0]\n";
pub const PLOTTED: &str =
    "[[ball]]\nname = 'stone'\nposition = [0, 0]\n[[plot]]\ny = 'ball.stone.y'\n";

impl Player {
    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn take_steps(&mut self, count: usize) {
        self.keys(&".".repeat(count));
    }

    pub fn wait_to_see(&mut self, text: &str) {
        self.wait_until(text, |player| player.sees(text));
    }

    fn step(&self) -> f64 {
        (self.get::<Clock>().time * 60.0).round()
    }
}

#[test]
fn the_lab_is_shut_until_it_is_asked_for_or_a_scene_has_plots() {
    let mut player = Player::with(FALL);
    assert!(!player.sees("Add a plot"));
    player.keys("l");
    assert!(player.sees("Add a plot") && Player::with(PLOTTED).sees("stone: y"));
}

#[test]
fn a_plot_that_is_added_late_gets_its_past_and_takes_a_fit_and_a_formula() {
    let mut player = Player::with(FALL);
    player.take_steps(40);
    player.click_through(&["Plots", "Add a plot", "stone ⏵", "Velocity y (m/s)"]);
    while player.sees("Replaying") {
        player.wait(1);
    }
    player.click_through(&["Curves, formula, fit, table", "Line"]);
    player.wait_to_see("over 41 points");
    assert!(player.sees("y = −9.81 x"));
    player.enter("Formula", "1 - q t");
    assert!(player.sees("`q` is unknown"));
    player.enter("Formula", "1 - g t");
    assert!(player.sees("Formula: rms difference 1 m/s") && !player.sees("`q`"));
    player.click_on("Close the plot");
    player.control("z");
    assert_eq!(player.get::<Lab>().plots[0].overlays.formula, "1 - g t");
}

#[test]
fn the_timeline_goes_back_and_a_change_there_leaves_a_ghost() {
    let mut player = Player::with(PLOTTED);
    player.take_steps(50);
    let first = player.ball(0);
    let middle = player.find(&[Role::Slider], "0.83 s");
    player.click_pixel(middle);
    assert_eq!(player.step(), 25.0);
    player.keys(",,");
    player.take_steps(27);
    assert!(player.step() == 50.0 && player.ball(0) == first && !player.sees("earlier run"));
    player.click_through(&["Step back", "World"]);
    player.enter("Gravity y", "-1");
    player.click_on("Plots");
    assert!(player.sees("Forget earlier run"));
    player.click_on("Forget earlier run");
    assert!(player.get::<Recording>().ghosts.is_empty());
}

#[test]
fn instruments_are_laid_moved_and_taken_away() {
    let mut player = Player::with(ONE_BALL);
    player.click_on("Ruler");
    // Its end snaps to the ball.
    player.drag(&[[4.0, 2.0], [8.05, 5.05]]);
    player.click_on("Protractor");
    player.drag(&[[10.0, 1.0], [12.0, 3.0]]);
    assert_eq!(player.labels(), ["5 m", "45.0°"]);
    player.drag(&[[12.0, 3.0], [10.0, 6.0]]);
    player.click_on("Probe");
    player.click([2.0, 8.0]);
    assert_eq!(player.labels(), ["5 m", "90.0°", "0 Pa"]);
    player.click([2.0, 8.0]);
    assert_eq!(player.labels().len(), 2);
    player.click_on("Erase");
    player.click([10.0, 3.0]);
    assert_eq!(player.labels(), ["5 m"]);
    player.control("z");
    assert_eq!((player.labels().len(), player.scene().balls.len()), (2, 1));
}

#[test]
fn the_stopwatch_counts_scene_time_and_a_presentation_hides_the_panels() {
    let mut player = Player::with(PLOTTED);
    player.take_steps(6);
    player.click_through(&["See", "Start"]);
    player.take_steps(30);
    player.click_on("Stop");
    player.take_steps(6);
    assert!(player.sees("0.500 s"));
    player.click_on("Present");
    assert!(player.get::<Layout>().presenting && !player.sees("Arrows") && !player.sees("Gallery"));
    player.press(Key::Escape);
    assert!(player.sees("Arrows") && !player.has_quit());
}

#[test]
fn the_ledger_books_a_grab_to_the_hand() {
    let mut player = Player::with(&format!("[world]\ngravity = [0, -1]\n{ONE_BALL}"));
    player.click_through(&["Ledger", "Grab"]);
    player.keys(" ");
    player.hold_along(&[[8.0, 5.0], [8.0, 8.0]]);
    player.wait(120);
    player.send_key(Key::Space, true);
    player.send_button(MouseButton::Left, false);
    player.wait(2);
    let quantities = ["hand_work", "error"].map(crate::model::Quantity::of_world);
    let books = crate::measure::read(player.world(), &quantities);
    assert!(
        (books[0] - 3.0).abs() < 0.02 && books[1].abs() < 1e-9 && player.sees("Work of the hand"),
        "{books:?}"
    );
}

#[test]
fn the_window_warns_of_a_ledger_that_does_not_close_until_it_is_reset() {
    let ringing = "[[ball]]\nposition = [0, 0]\npinned = true\n[[ball]]\nposition = [2.01, 0]\n\
        [[spring]]\nbetween = [0, 1]\nlength = 2\nstiffness = 1e10\n";
    let mut player = Player::with(ringing);
    player.click_through(&["Ledger"]);
    player.take_steps(60);
    assert!(player.sees("does not close"));
    player.keys("r");
    assert!(!player.sees("does not close"));
}

#[test]
fn a_measured_table_is_laid_over_a_plot_in_its_units() {
    let mut player = Player::with(PLOTTED);
    player.take_steps(30);
    let (path, destination) =
        (player.path("fall.csv"), Destination { target: Target::Plot(0), units: ["s", "m"] });
    fs::write(&path, "n;t/ms;y/cm\n1;0;2\n2;500;-120,6250\n").unwrap();
    import::open(player.world(), &path, destination);
    player.wait(3);
    assert!(player.sees("multiplied by 0.01"));
    player.click_on("Lay it over the plot");
    assert!(player.sees("Measured: rms difference 0.02 m, over 2 points"));
    fs::write(&path, "t;y\n1;1,500\n").unwrap();
    import::open(player.world(), &path, destination);
    assert!(
        player.error().contains("line 2")
            && player.get::<Lab>().plots[0].overlays.measured.len() == 2
    );
}

#[test]
fn a_plot_a_picture_and_a_clip_are_exported_and_the_scene_is_left_as_it_was() {
    let mut player = Player::with(PLOTTED);
    player.resize(1100, 420);
    player.take_steps(30);
    let (before, plot) = (player.scene(), player.get::<Lab>().plots[0].clone());
    let [table, picture, clip, nowhere] =
        ["a.csv", "a.png", "a.gif", "no/a.png"].map(|name| player.path(name));
    let chart = Chart::of(player.world(), &plot);
    export::save(player.world(), &table, Some(&chart));
    assert_eq!(fs::read_to_string(table).unwrap().lines().count(), 32);
    export::save(player.world(), &picture, None);
    assert!(resvg::tiny_skia::Pixmap::load_png(picture).unwrap().width() > 300);
    player.click_on("Export");
    player.enter("Seconds of clip", "0.2");
    export::save(player.world(), &clip, None);
    player.wait_to_see("Save a clip");
    assert_eq!(gif::Decoder::new(fs::File::open(clip).unwrap()).unwrap().into_iter().count(), 6);
    export::save(player.world(), &nowhere, None);
    assert!(player.error().contains("cannot write") && player.scene() == before);
}

#[test]
fn in_a_small_window_the_plots_wait_to_be_asked_for() {
    let mut player = Player::with(PLOTTED);
    player.resize(720, 420);
    player.wait(3);
    assert!(player.sees("Reset") && !player.sees("Add a plot"));
    player.keys("l");
    assert!(player.sees("Reset") && player.sees("Add a plot"));
}

#[test]
fn a_plot_is_put_over_the_scene_resized_and_presented_and_takes_its_own_clicks() {
    let mut player = Player::with(PLOTTED);
    player.resize(1280, 720);
    player.click_on("Put over the scene");
    let plot = |player: &Player| player.get::<Lab>().plots[0].clone();
    let (first, title) = (plot(&player), player.find(&[Role::Label], "stone: y"));
    assert!(first.place.is_some() && player.get::<Layout>().panel.is_none());
    let pull = |player: &mut Player, from: DVec2, by: DVec2| {
        player.send_move(from);
        player.wait(1);
        player.button(true);
        for share in [0.5, 1.0] {
            player.send_move(from + by * share);
            player.wait(2);
        }
        player.button(false);
    };
    pull(&mut player, title, dvec2(-400.0, 100.0));
    let moved = player.find(&[Role::Label], "stone: y") - title;
    assert!(moved.distance(dvec2(-400.0, 100.0)) < 3.0, "{moved}");
    let corner = player.find(&[Role::Button], "Resize");
    pull(&mut player, corner, dvec2(114.0, 0.0));
    assert!(
        (plot(&player).width - first.width - 0.1).abs() < 0.005 && player.scene().balls.len() == 1
    );

    player.click_on("Present");
    assert!(player.sees("stone: y") && !player.sees("Close the plot"));
    player.click_through(&["Leave", "Enlarge"]);
    let saved = Source::of_scene(&player.scene()).load().unwrap();
    assert_eq!((saved.lab.plots[0].place, saved.lab.plots[0].width), (plot(&player).place, 0.8));
}

#[test]
fn a_curve_has_the_colour_of_its_ball_and_noise_is_not_stretched() {
    let balls = "[[ball]]\nposition = [0, 0]\ncolor = '#802000'\n[[ball]]\nposition = [2, 0]\nvelocity = [0.1, 3]\n";
    let mut player = Player::with(&format!(
        "{balls}[[plot]]\ny = ['ball.1.y', 'ball.0.y']\n[[plot]]\ny = 'error'"
    ));
    player.take_steps(30);
    let [heights, error] = [0, 1].map(|index| {
        let plot = player.get::<Lab>().plots[index].clone();
        Chart::of(player.world(), &plot)
    });
    let colors: Vec<_> = heights.series.iter().map(|series| series.color).collect();
    assert_eq!(colors, [Some(crate::model::BALL_COLORS[1]), Some([0x80, 0x20, 0])]);
    assert!(
        error.axis(1).ends[1] > 1e-9
            && error.series[0].points.iter().all(|point| point.y.abs() < 1e-12)
    );
}

#[test]
fn the_speed_of_each_of_two_approaching_balls_is_written_nearest_to_its_own() {
    let ball =
        |x: f64, speed: f64| format!("[[ball]]\nposition = [{x}, 5]\nvelocity = [{speed}, 0]\n");
    let mut player = Player::with(&format!(
        "view.arrows.velocity = true\n{ROOM}{}{}",
        ball(7.3, 3.0),
        ball(8.7, -2.0)
    ));
    player.wait(1);
    let labels = player.get::<crate::render::Labels>();
    for (words, x) in [("v = 3 m/s", 7.3), ("v = 2 m/s", 8.7)] {
        let label = labels.iter().find(|label| label.text == words).unwrap();
        assert!((label.pixel.x - player.pixel([x, 5.0]).x).abs() < 1.0);
    }
}

#[test]
fn a_bottle_has_arrows_a_name_and_a_free_body_diagram() {
    let view = "[view]\nnames = true\narrows = { velocity = true, free_body = true }\n";
    let bottle =
        "[[bottle]]\nname = 'flask'\nposition = [0, 0]\nsize = [1, 2]\nfree = true\nmass = 2";
    let mut player = Player::with(&format!("{view}{bottle}"));
    player.take_steps(6);
    player.keys("v");
    player.click([0.0, 1.0]);
    assert_eq!(player.labels(), ["flask", "Gravity 19.6 N", "Net force 19.6 N", "v = 0.981 m/s"]);
}
