//! A convergence study: the same measure at three resolutions, judged by Roache's grid convergence index (1994).
//!
//! If the change from one level to the next shrinks by a factor q, the changes that are still to come sum to
//! d q / (1 − q), where d is the last. That, times a factor of safety, is the error of the finest result.

use crate::measure::Estimate;
use crate::model::InstrumentKind;
use crate::scene::Scene;
use crate::text::{human, text};

pub const LEVELS: usize = 3;
/// Roache's, for three levels.
const SAFETY: f64 = 1.25;
/// The changes are never trusted to shrink faster than this, however they seem to.
const LEAST_RATIO: f64 = 0.5;
/// A result whose error is more than this share of it has not converged.
const GREATEST_ERROR: f64 = 0.1;
/// Results that all lie within this share of each other agree, in whatever order they come.
const NEGLIGIBLE: f64 = 0.005;

/// Each level has twice the particles of the one before, or else half the substep. The particles have been made when the
/// scene comes here, and their substeps follow by the CFL condition. Returns what each substep is to be cut into.
pub fn refine(scene: &mut Scene, level: u32) -> f64 {
    let factor = f64::from(1 << level);
    // The error of the Barnes–Hut sum goes as the square of this angle.
    scene.solver.opening_angle /= factor.sqrt();
    let mut has_water = !scene.particles.is_empty();
    for tap in scene
        .lab
        .instruments
        .iter_mut()
        .filter(|each| each.kind == InstrumentKind::Tap && level > 0)
    {
        let usual =
            || scene.particles.is_empty().then_some(tap.jet.width / crate::physics::USUAL_ACROSS);
        tap.jet.spacing = tap.jet.spacing.or_else(usual).map(|spacing| spacing / factor.sqrt());
        has_water = true;
    }
    if has_water { 1.0 } else { factor }
}

/// The finest result with its error, from the coarsest on.
pub fn verdict(levels: [Estimate; LEVELS]) -> Result<Estimate, String> {
    let [coarse, middle, fine] = levels.map(|level| level.value);
    let (first, last) = (middle - coarse, fine - middle);
    let spread = coarse.max(middle).max(fine) - coarse.min(middle).min(fine);
    let scatter = 2.0 * levels[1].widened(levels[2].uncertainty).uncertainty;
    let error = match last / first {
        ratio if (0.0..1.0).contains(&ratio) => {
            Some(SAFETY * last.abs() * ratio.max(LEAST_RATIO) / (1.0 - ratio.max(LEAST_RATIO)))
        }
        // It swings about its limit.
        ratio if (-1.0..0.0).contains(&ratio) => Some(SAFETY * spread),
        _ => None,
    };
    // Changes that are lost in the scatter of reading the results have no ratio to speak of.
    let error = error.filter(|_| spread > scatter);
    let agrees = spread <= scatter.max(NEGLIGIBLE * fine.abs());
    match error
        .filter(|&error| error <= GREATEST_ERROR * fine.abs())
        .or(agrees.then_some(SAFETY * spread))
    {
        Some(error) => Ok(levels[2].widened(error)),
        None => Err(text!(
            "not-converged",
            values = [coarse, middle, fine].map(|value| human(value, 4)).join(", ")
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(values: [f64; 3]) -> Result<Estimate, String> {
        verdict(values.map(|value| Estimate::new(value, 1e-6)))
    }

    #[test]
    fn the_error_covers_the_way_to_the_limit_at_any_order() {
        for ratio in [0.1_f64, 0.25, 0.5, 0.7, 0.8, -0.5] {
            let found = judged([0, 1, 2].map(|level| 3.0 + 0.1 * ratio.powi(level))).unwrap();
            assert!(
                (found.value - 3.0).abs() <= found.uncertainty && found.uncertainty < 0.2,
                "{found}"
            );
        }
    }

    #[test]
    fn results_that_still_move_get_no_number() {
        for values in [[2.4, 4.6, 6.1], [1.0, 1.01, 1.03], [1.0, 1.05, 0.9]] {
            assert!(judged(values).unwrap_err().contains("not converged"));
        }
        assert_eq!(judged([0.0; 3]).unwrap().value, 0.0);
    }
}
