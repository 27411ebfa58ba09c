//! Lays particles in rows. Each free stretch of a row gets a whole number of them, evenly spaced, so
//! the water meets the walls with no gap and no squeeze, and starts quietly.

use bevy::math::DVec2;

use crate::kernels::collision::grid::Circle;
use crate::kernels::geometry::{Pose, Region, Segment};
use crate::kernels::polygon;
use crate::model::Id;
use crate::scene::Scene;

/// A count that rounding has put off by more than this share is mended from row to row.
const ROUNDING: f64 = 0.05;

/// What is in the water's way, in the frame of the rows.
#[derive(Default)]
pub struct Taken {
    balls: Vec<Circle>,
    walls: Vec<Segment>,
    outlines: Vec<Vec<DVec2>>,
}

impl Taken {
    /// All but the bottle that is being filled.
    pub fn of(scene: &Scene, pools: &[Vec<DVec2>], frame: Pose, filled: Option<Id>) -> Self {
        let own =
            |points: &[DVec2]| points.iter().map(|&point| frame.own(point)).collect::<Vec<_>>();
        let balls = scene.balls.iter().filter(|ball| ball.roles.collides);
        let mut taken = Self {
            balls: balls
                .clone()
                .filter(|ball| ball.build.plate.is_none())
                .map(|ball| Circle { centre: frame.own(ball.position), radius: ball.radius })
                .collect(),
            outlines: pools
                .iter()
                .cloned()
                .chain(balls.filter_map(|ball| ball.corners()))
                .map(|outline| own(&outline))
                .collect(),
            ..Self::default()
        };
        scene.walls.iter().for_each(|wall| {
            taken
                .walls
                .extend(Segment::along(&own(&wall.points_at(&wall.outline(), scene.clock.time))))
        });
        let base = scene
            .bottles
            .iter()
            .find(|bottle| bottle.id == filled)
            .map(|bottle| bottle.outline(scene.clock.time));
        for other in scene.bottles.iter().filter(|bottle| bottle.id != filled) {
            let outline = other.outline(scene.clock.time);
            let holds_it = base
                .as_ref()
                .is_some_and(|base| base.iter().all(|&point| polygon::contains(&outline, point)));
            if other.sealed && !holds_it {
                taken.outlines.push(own(&outline));
            } else {
                taken.walls.extend(Segment::along(&own(&outline)));
            }
        }
        taken
    }

    /// The free parts of these stretches, at a height.
    fn free(&self, mut stretches: Vec<[f64; 2]>, y: f64) -> Vec<[f64; 2]> {
        let chords =
            self.balls.iter().filter(|ball| (y - ball.centre.y).abs() < ball.radius).map(|ball| {
                let half = (ball.radius.powi(2) - (y - ball.centre.y).powi(2)).sqrt();
                [ball.centre.x - half, ball.centre.x + half]
            });
        let cuts = polygon::crossings(self.walls.iter().copied(), y).map(|x| [x, x]);
        for [from, to] in
            self.outlines.iter().flat_map(|outline| across(outline, y)).chain(chords).chain(cuts)
        {
            let rest = |&[start, end]: &[f64; 2]| [[start, end.min(from)], [start.max(to), end]];
            stretches =
                stretches.iter().flat_map(rest).filter(|[start, end]| start < end).collect();
        }
        stretches
    }

    /// The heights between which rows are spaced evenly: the region's own, and each level edge in it.
    fn levels(&self, region: Region, gap: f64) -> Vec<f64> {
        let edges = self
            .outlines
            .iter()
            .flat_map(|outline| polygon::sides(outline))
            .chain(self.walls.iter().copied());
        let level = edges.filter(|edge| {
            (edge.to.y - edge.from.y).abs() < 0.1 * gap
                && (edge.to.x - edge.from.x).abs() > 2.0 * gap
        });
        let within = level.filter(|edge| Region::between(edge.from, edge.to).meets(&region));
        let mut levels: Vec<f64> =
            within.map(|edge| edge.from.y).filter(|&y| y < region.max.y - 0.7 * gap).collect();
        levels.push(region.min.y);
        levels.sort_by(f64::total_cmp);
        levels.retain(|&y| y >= region.min.y);
        levels.dedup_by(|next, last| *next - *last < 0.7 * gap);
        levels.push(region.max.y);
        levels
    }
}

/// The stretches of a height that lie inside an outline.
fn across(outline: &[DVec2], y: f64) -> Vec<[f64; 2]> {
    let mut crossings: Vec<f64> = polygon::crossings(polygon::sides(outline), y).collect();
    crossings.sort_by(f64::total_cmp);
    crossings.as_chunks().0.to_vec()
}

/// Returns the places, and the area of each particle, which is about `each`.
pub fn lay(outline: &[DVec2], each: f64, taken: &Taken) -> (Vec<DVec2>, f64) {
    let Some(region) = Region::of_points(outline.iter().copied()) else {
        return (Vec::new(), each);
    };
    let (area, mut covered, mut free) = (polygon::area(outline), 0.0, 0.0);
    // Each stretch's height, ends, and the particles that it has room for.
    let mut stretches = Vec::new();
    for band in taken.levels(region, each.sqrt()).windows(2) {
        let rows = ((band[1] - band[0]) / each.sqrt()).round().min((area / each).round()).max(1.0);
        let height = (band[1] - band[0]) / rows;
        for y in (0..rows as u64).map(|row| band[0] + height * (row as f64 + 0.5)) {
            let whole = across(outline, y);
            covered += whole.iter().map(|[from, to]| (to - from) * height).sum::<f64>();
            for [from, to] in taken.free(whole, y) {
                free += (to - from) * height;
                stretches.push((y, from, to, (to - from) * height / each));
            }
        }
    }
    // The rows only sample the outline, whose own area is exact.
    let (scale, rounded) =
        (area / covered, stretches.iter().map(|stretch| stretch.3.round()).sum::<f64>());
    let carries = (rounded * each / (free * scale) - 1.0).abs() > ROUNDING;
    let (mut places, mut owed) = (Vec::new(), 0.0);
    for (y, from, to, room) in stretches {
        let count = if carries { (room * scale + owed).round() } else { room.round() };
        owed += room * scale - count;
        places.extend(
            (0..count as u64)
                .map(|index| DVec2::new(from + (to - from) * (index as f64 + 0.5) / count, y)),
        );
    }
    let each = free * scale / places.len() as f64;
    (places, each)
}
