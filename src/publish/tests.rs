use bevy::math::DVec2;
use resvg::tiny_skia::Pixmap;

use super::studio::Studio;
use crate::model::{Id, Item, Selection};
use crate::render::Labels;
use crate::testing::{scene_of, source_of};
use crate::tools::camera::Viewport;

fn shot(scene: &str, seconds: f64) -> (Studio, Pixmap) {
    let (mut studio, mut png) = (Studio::of_scene(scene_of(scene), [640, 400]), Vec::new());
    studio.world.insert_resource(Selection::of([Item::Ball(Id(0))]));
    bevy::tasks::block_on(studio.play_until(seconds, |_| true)).unwrap();
    studio.write_png(&source_of(scene), &mut png).unwrap();
    (studio, Pixmap::decode_png(&png).unwrap())
}

fn labels(studio: &Studio) -> Vec<&str> {
    studio.world.resource::<Labels>().iter().map(|label| &*label.text).collect()
}

#[test]
fn a_picture_has_the_ball_its_trail_and_its_strobe_marks_where_they_are() {
    let scene = "[view]\ngrid = false\nstrobe = true\nstrobe_seconds = 0.25\ntrails = true\n[arena]\nsize = [16, 10]\n[[ball]]\nposition = [2, 9]\nvelocity = [8, 0]\nradius = 0.5\ncolor = '#ff0000'";
    let (studio, picture) = shot(scene, 1.0);
    let redness = |time: f64, above: f64| {
        let pixel = studio
            .world
            .resource::<Viewport>()
            .pixel_of(DVec2::new(2.0 + 8.0 * time, 9.0 - 4.905 * time * time + above));
        255 - picture.pixel(pixel.x as u32, pixel.y as u32).unwrap().green()
    };
    assert!(redness(1.0, 0.2) == 255 && redness(0.375, 0.0) > 150 && redness(0.375, 0.5) < 20);
    assert!(redness(0.5, 0.5) > 60 && redness(0.25, 0.5) > 60);
}

#[test]
fn arrows_and_instruments_state_their_figures() {
    let view = "[view]\narrows = { velocity = true, momentum = true, acceleration = true, force = true, free_body = true }";
    let tools = "[[ruler]]\nfrom = [1, 1]\nto = [4, 5]\n[[protractor]]\nposition = [9, 1]\nfrom = [11, 1]\nto = [8, 2]";
    let (studio, _) = shot(
        &format!(
            "[world]\ngravity = [0, -4]\nwind = [6, 0]\n{view}\n[arena]\nsize = [16, 10]\n[[ball]]\nposition = [6, 7]\nmass = 2\n{tools}"
        ),
        1.0,
    );
    for label in [
        "5 m",
        "135.0°",
        "Gravity 8 N",
        "Wind 6 N",
        "Net force 10 N",
        "v = 5 m/s",
        "p = 10 kg·m/s",
        "a = 5 m/s²",
        "F = 10 N",
    ] {
        assert!(labels(&studio).contains(&label), "{label} is not among {:?}", labels(&studio));
    }
}

#[test]
fn words_are_painted_whatever_fonts_the_system_has() {
    let (_, picture) = shot("[view]\ngrid = false", 0.0);
    let inked = |rows: std::ops::Range<u32>| {
        let pixels = rows.flat_map(|y| (0..640).map(move |x| (x, y)));
        pixels.filter(|&(x, y)| picture.pixel(x, y).unwrap().red() < 150).count()
    };
    assert!(inked(0..370) == 0 && inked(370..400) > 30);
}
