//! Many boxes in one tank, and ones that are small or thin against the water's particles.

use proptest::prelude::*;

use crate::buoyancy::slab;
use crate::harness::*;
use crate::water;

/// It is 1 m wide, with water 0.6 m deep.
fn tank(spacing: f64) -> String {
    "[arena]\nsize = [1, 1.5]\n".to_owned() + &water::block([0.0, 0.0], [1.0, 0.6], spacing)
}

/// The most by which the energy exceeds an earlier value, as a share of that. The water settles for the first 0.2 s.
fn rise(scene: &str, seconds: f64) -> f64 {
    let (mut least, mut rise) = (f64::INFINITY, 0.0_f64);
    for frame in &film(scene, seconds, STEP)[12..] {
        least = least.min(frame.energy);
        rise = rise.max(frame.energy / least - 1.0);
    }
    rise
}

#[test]
fn each_box_floats_at_its_own_waterline_in_any_order_of_the_file() {
    let pool = "[arena]\nsize = [2, 1]\n".to_owned() + &water::block([0.0; 2], [2.0, 0.4], 0.02);
    for places in [[0.35, 1.0, 1.65], [1.65, 1.0, 0.35], [1.0, 1.65, 0.35]] {
        let densities = [0.25, 0.5, 0.75];
        let boxes = places.into_iter().zip(densities);
        let boxes = boxes.map(|(x, density)| slab([x, 0.46], [0.4, 0.12], density, 0.0));
        let frames = film(&(pool.clone() + &boxes.collect::<String>()), 6.0, 0.1);
        let level = 0.4 + 0.4 * 0.12 * densities.iter().sum::<f64>() / 2.0;
        for (index, density) in densities.into_iter().enumerate() {
            let height = frames[31..].iter().map(|frame| frame.plates[index].at.y).sum::<f64>();
            near(height / 30.0, level + 0.12 * (0.5 - density), 0.01);
        }
    }
}

#[test]
fn welded_strips_that_are_thinner_than_a_particle_gain_no_energy() {
    for density in [1.5, 6.0] {
        let strips = (0..5)
            .map(|index| slab([0.2 + 0.15 * f64::from(index), 0.9], [0.04, 0.008], density, 0.0));
        let welds = (0..4).map(|index| link("weld", index, index + 1, ""));
        assert!(rise(&(tank(0.04) + &strips.chain(welds).collect::<String>()), 1.5) < 0.005);
    }
}

#[test]
fn chips_beside_a_floating_box_are_not_flung_away() {
    let chips = [([0.5, 0.785], 0.0), ([0.75, 0.9], 30.0), ([0.21, 0.9], 70.0)];
    let chips = chips.map(|(at, angle)| slab(at, [0.08, 0.02], 0.3, angle)).concat();
    assert!(rise(&(tank(0.04) + &slab([0.5, 0.9], [0.4, 0.2], 0.6, 0.0) + &chips), 2.0) < 0.005);
}

#[test]
fn chips_as_light_as_foam_are_not_shaken_by_the_water_round_a_block() {
    let chip = |index: i32| slab([0.08 + 0.12 * f64::from(index), 0.63], [0.05, 0.005], 0.01, 0.0);
    let chips: String = (0..8).map(chip).collect();
    for angle in [0.0, 30.0, 40.0, 50.0] {
        let block = slab([0.5, 0.9], [0.3, 0.2], 0.8, angle);
        assert!(rise(&(tank(0.04) + &block + &chips), 1.5) < 0.005, "{angle}");
    }
}

#[test]
fn the_spray_between_light_boxes_does_not_push_them_apart() {
    let float = |index: i32| slab([0.125 + 0.25 * f64::from(index), 0.7], [0.17, 0.08], 0.05, 0.0);
    let floats: String = (0..4).map(float).collect();
    for angle in [0.0, 30.0, 40.0, 50.0] {
        let block = slab([0.5, 1.2], [0.2, 0.1], 7.0, angle);
        assert!(rise(&(tank(0.04) + &floats + &block), 1.5) < 0.005, "{angle}");
    }
}

#[test]
fn a_thin_strip_rests_on_the_floor_while_a_block_falls_in_beside_it() {
    let block = slab([0.15, 0.9], [0.15, 0.15], 3.0, 0.0);
    for angle in [0.0, 10.0] {
        let end =
            after(&(tank(0.04) + &slab([0.5, 0.02], [0.05, 0.004], 1.5, angle) + &block), 3.0);
        near(end.plates[0].at.y, 0.002, 0.0002);
    }
}

#[test]
fn a_box_that_is_put_into_water_expels_it_and_floats() {
    let folder = Folder::with(&tank(0.02));
    folder.run("run scene.toml --seconds 0 --save still.toml");
    let added = block([0.5, 0.25], [0.3, 0.15], "id = 5000; mass = 22.5");
    folder.write("scene.toml", folder.read("still.toml") + &added);
    let frames = folder.frames("scene.toml --seconds 6 --every 1");
    let inside = |frame: &Frame| {
        let (plate, back) = (frame.plates[0], DVec2::from_angle(-frame.plates[0].angle));
        let places = frame.water.iter().map(|particle| back.rotate(particle.at - plate.at).abs());
        places.filter(|place| place.x < 0.15 && place.y < 0.075).count()
    };
    assert!(inside(&frames[0]) > 90);
    assert!(frames[1..].iter().all(|frame| inside(frame) == 0 && frame.water.len() == 1500));
    near(frames[6].plates[0].at.y, 0.6 + 0.3 * 0.15 / 2.0, 0.01);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn boxes_of_any_size_and_density_fall_in_without_a_gain_of_energy(
        boxes in prop::collection::vec((0.04..0.18, 0.1..1.0, -1.5..0.9, 0.0..90.0), 2..12),
    ) {
        let dropped = |(index, (width, aspect, decades, angle)): (u32, (f64, f64, f64, f64))| {
            let at = [0.125 + 0.25 * f64::from(index % 4), 0.8 + 0.27 * f64::from(index / 4)];
            slab(at, [width, width * aspect], 10_f64.powf(decades), angle)
        };
        let rise = rise(&(tank(0.04) + &(0..).zip(boxes).map(dropped).collect::<String>()), 2.5);
        prop_assert!(rise < 0.02, "{rise}");
    }
}

/// A light box at the neck of a full bottle, whose water is so coarse that the box is three particles wide.
pub fn corked(is_free: bool, at: [f64; 2], angle: f64) -> String {
    let bottle = "position = [5.23, 3.37]; size = [1.05, 1.44]; fill = 0.959; particles = 44";
    let freedom = if is_free { "; free = true; mass = 20" } else { "" };
    "[world]\ngravity = [0, -1.6]\n[arena]\nsize = [10, 8]\n".to_owned()
        + &table("bottle", &format!("{bottle}{freedom}"))
        + &block(at, [0.5, 0.5], &format!("mass = 0.33; angle = {angle}"))
}

#[test]
fn a_light_box_that_starts_wedged_in_the_neck_of_a_full_bottle_does_not_burst_it() {
    let starts = [
        ([4.96, 4.37], 2.61),
        ([5.11, 4.57], 37.99),
        ([5.08, 4.55], 76.16),
        ([5.29, 4.58], 8.45),
        ([5.33, 4.63], 37.99),
        ([5.2, 4.49], 44.1),
    ];
    for is_free in [false, true] {
        for (at, angle) in starts {
            let frames = film(&corked(is_free, at, angle), 2.0, STEP);
            let gain =
                frames.iter().map(|frame| frame.energy).fold(0.0, f64::max) / frames[0].energy;
            assert!(gain < 1.05, "{at:?}, {is_free}: {gain}");
        }
    }
}
