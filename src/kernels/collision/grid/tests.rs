use crate::model::Outline;
use std::ops::ControlFlow::Continue;

use bevy::math::DVec2;
use proptest::prelude::*;

use super::{Circle, Grid};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;
use crate::testing::seeded;

/// Radii over five decades, in a cloud with a few far outliers.
fn circle() -> impl Strategy<Value = Circle> {
    let spread = prop_oneof![9 => Just(1.0), 1 => Just(1e9)];
    ([-30.0..30.0, -10.0..10.0], -3.0..2.0, spread).prop_map(
        |(at, decades, spread): ([f64; 2], f64, f64)| Circle {
            centre: DVec2::from(at) * spread,
            radius: 10_f64.powf(decades),
        },
    )
}

fn grid_of(circles: &[Circle]) -> Grid {
    let mut grid = Grid::default();
    grid.rebuild(circles.iter().map(|&circle| (circle, true)));
    grid
}

/// Circles of nearly equal size, from sparse to crowded, many of them just touching.
fn similar_circles() -> impl Strategy<Value = Vec<Circle>> {
    let circle = |(at, larger): ([u8; 2], bool), (width, away): (u8, i32)| Circle {
        centre: DVec2::from(at.map(|place| f64::from(place % width))) * 0.1 - 10_f64.powi(away),
        radius: if larger { 0.3 } else { 0.25 },
    };
    (prop::collection::vec(any::<([u8; 2], bool)>(), 0..400), (20..=255_u8, 0..15))
        .prop_map(move |(each, cloud)| each.into_iter().map(|own| circle(own, cloud)).collect())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_grid_finds_once_each_pair_that_all_pairs_finds(
        circles in prop_oneof![prop::collection::vec(circle(), 0..400), similar_circles()],
    ) {
        let (grid, count) = (grid_of(&circles), circles.len() as u32);
        let mut found = Vec::new();
        grid.partners(0..circles.len(), |a, b| {
            found.push((a.min(b), a.max(b)));
            Continue(())
        });
        found.sort_unstable();
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        let expected: Vec<_> = all.filter(|&(a, b)| circles[a as usize].overlaps(&circles[b as usize])).collect();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn a_search_finds_circles_where_they_were_moved_to(
        mut circles in prop::collection::vec(circle(), 50),
        moves in prop::collection::vec((0..50_u32, circle()), 100),
    ) {
        let mut grid = grid_of(&circles);
        for (index, circle) in moves {
            grid.replace(index, circle);
            circles[index as usize] = circle;
            let mut found = Vec::new();
            grid.overlapping(circle, |other| {
                found.push(other);
                Continue(())
            });
            found.sort_unstable();
            let expected: Vec<_> = (0..50).filter(|&other| circles[other as usize].overlaps(&circle)).collect();
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn the_tree_of_walls_finds_what_a_scan_finds(corners in prop::collection::vec(circle(), 0..100), sought in circle()) {
        let points: Vec<_> = corners.iter().map(|corner| corner.centre).collect();
        let mut found: Vec<_> = Walls::new([(0, &Outline::straight(points.clone()), 0.0)].into_iter()).near(sought.centre, sought.radius).collect();
        found.sort_unstable();
        let near = (0..).zip(Segment::along(&points)).filter(|(_, line)| line.distance(sought.centre) <= sought.radius);
        prop_assert_eq!(found, near.map(|(index, _)| index).collect::<Vec<_>>());
    }
}
