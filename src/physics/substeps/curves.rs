//! The substeps that curved walls ask for. Inside a curve of radius R, a ball of radius r turns at ω = v / (R − r).
//! Its contact loses about (ω h)² of its energy wherever it meets the wall at a graze, or the curvature changes.

use crate::kernels::body::Body;
use crate::kernels::collision::walls::Walls;
use crate::kernels::parallel;
use crate::physics::state::Quality;

/// R − r counts as no less than this share of R, or a ball that just fits a curve would ask for endless substeps.
const MIN_ROOM: f64 = 0.125;

/// The substeps in a step, for the fixed curves that any ball can reach in it.
pub fn for_curves(
    (balls, walls): (&[Body], &Walls),
    step: f64,
    (crowd, quality): (usize, &Quality),
) -> f64 {
    let curvature = |piece: u32| walls.pieces[piece as usize].arc.curvature.abs();
    let sharpest = (0..walls.pieces.len() as u32).map(curvature).fold(0.0, f64::max);
    if sharpest == 0.0 {
        return 0.0;
    }
    // The radians that a ball may turn through in the step.
    let turn = |ball: &Body| {
        let travel = ball.motion.velocity.length() * step;
        if !ball.hits_walls
            || !ball.is_ball()
            || travel * sharpest < MIN_ROOM * quality.curve_turn.tightest
        {
            return 0.0;
        }
        let near = walls.fixed_near(ball.position, ball.radius + travel).map(curvature);
        let fitting = near.filter(|curvature| curvature * ball.radius < 1.0).fold(0.0, f64::max);
        travel * fitting / (1.0 - fitting * ball.radius).max(MIN_ROOM)
    };
    let blocks = parallel::map_ranges(balls.len(), |range| {
        let turns = balls[range].iter().map(turn).filter(|&turn| turn > 0.0);
        turns.fold((0.0, 0), |(most, count), turn| (turn.max(most), count + 1))
    });
    let most = blocks.iter().map(|block| block.0).fold(0.0, f64::max);
    let count: usize = blocks.iter().map(|block| block.1).sum();
    (most / quality.allowed(quality.curve_turn, crowd.max(count)))
        .min(quality.substeps(balls.len()))
}
