//! Nonlinear least squares, by the Levenberg–Marquardt method (Moré, 1978).
//!
//! It finds the constants p that make the sum of the squares of the residuals r(p) least. With the Jacobian
//! J = ∂r / ∂p there, their covariance is s² (Jᵀ J)⁻¹, where s² is the variance of one residual.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt, TerminationReason};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

use super::Estimate;
use crate::model::limits;
use crate::text::text;

/// Two constants whose errors exceed their own sizes cannot be told apart if their correlation is above this.
const INSEPARABLE: f64 = 0.99;

pub trait Model {
    /// `None` where it has no value.
    fn residuals(&self, constants: &[f64]) -> Option<Vec<f64>>;
    /// A row for each residual, and a column for each constant.
    fn jacobian(&self, constants: &[f64]) -> Option<DMatrix<f64>>;
}

#[derive(Clone, Copy)]
pub struct Settings {
    /// The search ends when the constants, or the sum of squares, change by less than this share.
    pub tolerance: f64,
    /// The most evaluations for each constant.
    pub patience: usize,
    /// The relative precision of the Jacobian. A singular value below it counts as zero.
    pub precision: f64,
    /// Whether each residual has been divided by its own error bar.
    pub is_weighted: bool,
    /// The errors of a linear model hold however large they are.
    pub is_linear: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NoFit {
    TooFewPoints,
    NoValue,
    NotConverged,
    /// The data do not fix the constants at these places.
    Undetermined(Vec<usize>),
}

impl NoFit {
    pub fn message(&self, names: &[String]) -> String {
        match self {
            Self::TooFewPoints => text!("fit-too-few"),
            Self::NoValue => text!("fit-no-value"),
            Self::NotConverged => text!("fit-not-converged"),
            Self::Undetermined(places) => {
                let names: Vec<&str> = places.iter().map(|&place| &*names[place]).collect();
                text!(
                    if names.len() > 1 { "fit-inseparable" } else { "fit-no-effect" },
                    names = names.join(", ")
                )
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub constants: Vec<Estimate>,
    pub residuals: Vec<f64>,
}

pub fn sum_of_squares(residuals: &[f64]) -> f64 {
    residuals.iter().map(|residual| residual * residual).sum()
}

/// Whether so many residuals, each this much like the next, are too orderly for chance. Standard errors assume that they are independent.
pub fn has_pattern(autocorrelation: f64, count: usize) -> bool {
    autocorrelation > (3.0 / (count as f64).sqrt()).max(0.5)
}

struct Problem<'a> {
    model: &'a dyn Model,
    constants: DVector<f64>,
    count: usize,
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Problem<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, constants: &DVector<f64>) {
        self.constants.copy_from(constants);
    }

    fn params(&self) -> DVector<f64> {
        self.constants.clone()
    }

    /// Where the model has no value they are vast, so that the search steps back.
    fn residuals(&self) -> Option<DVector<f64>> {
        let residuals = self.model.residuals(self.constants.as_slice());
        Some(residuals.unwrap_or_else(|| vec![limits::LARGEST; self.count]).into())
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        self.model.jacobian(self.constants.as_slice())
    }
}

/// The best constants that were reached from a first guess, and whether the search came to an end there.
pub fn search(
    model: &dyn Model,
    guess: &[f64],
    settings: Settings,
) -> Result<(Vec<f64>, bool), NoFit> {
    let count = model.residuals(guess).ok_or(NoFit::NoValue)?.len();
    if count < guess.len() {
        return Err(NoFit::TooFewPoints);
    }
    let method =
        LevenbergMarquardt::new().with_ftol(settings.tolerance).with_xtol(settings.tolerance);
    let (problem, report) = method.with_patience(settings.patience).minimize(Problem {
        model,
        constants: guess.to_vec().into(),
        count,
    });
    let at_rounding = matches!(report.termination, TerminationReason::NoImprovementPossible(_));
    Ok((problem.constants.as_slice().to_vec(), report.termination.was_successful() || at_rounding))
}

pub fn solve(model: &dyn Model, guess: &[f64], settings: Settings) -> Result<Solution, NoFit> {
    let (best, has_ended) = search(model, guess, settings)?;
    let (residuals, jacobian) =
        model.residuals(&best).zip(model.jacobian(&best)).ok_or(NoFit::NotConverged)?;
    let unscaled = inverse_normal_matrix(jacobian, settings.precision)?;
    if !has_ended {
        return Err(NoFit::NotConverged);
    }
    let variance = match residuals.len() - best.len() {
        0 => f64::NAN,
        freedom => sum_of_squares(&residuals) / freedom as f64,
    };
    // Error bars are believed, unless the points scatter by more than they allow.
    let variance = if settings.is_weighted { variance.max(1.0) } else { variance };
    let estimate = |(place, &value): (usize, &f64)| {
        Estimate::new(value, (variance * unscaled[(place, place)]).sqrt())
    };
    let solution =
        Solution { constants: best.iter().enumerate().map(estimate).collect(), residuals };
    let loose =
        if settings.is_linear { Vec::new() } else { loose_constants(model, &solution, &unscaled) };
    if loose.is_empty() { Ok(solution) } else { Err(NoFit::Undetermined(loose)) }
}

/// (Jᵀ J)⁻¹ = V Σ⁻² Vᵀ, from the singular value decomposition of J with its columns scaled to length 1.
fn inverse_normal_matrix(
    mut jacobian: DMatrix<f64>,
    precision: f64,
) -> Result<DMatrix<f64>, NoFit> {
    let lengths: Vec<f64> = jacobian.column_iter().map(|column| column.norm()).collect();
    if let Some(idle) = lengths.iter().position(|length| !length.is_normal()) {
        return Err(NoFit::Undetermined(vec![idle]));
    }
    jacobian.column_iter_mut().zip(&lengths).for_each(|(mut column, &length)| column /= length);
    let parts = jacobian.svd(false, true);
    let (sizes, directions) = (parts.singular_values, parts.v_t.ok_or(NoFit::NotConverged)?);
    if sizes.min() < precision * sizes.max() {
        // Along this direction, the constants can change together and leave the residuals as they are.
        let free = directions.row(sizes.imin());
        return Err(NoFit::Undetermined(
            (0..free.len()).filter(|&place| free[place].abs() > 0.1).collect(),
        ));
    }
    let scaled = DMatrix::from_fn(sizes.len(), sizes.len(), |row, column| {
        directions[(row, column)] / sizes[row] / lengths[column]
    });
    Ok(scaled.tr_mul(&scaled))
}

/// Among the constants that are smaller than their errors, those that are not simply near zero: two that make up
/// for each other, or one on a plateau, where a move by its error hardly changes the model.
fn loose_constants(
    model: &dyn Model,
    solution: &Solution,
    covariance: &DMatrix<f64>,
) -> Vec<usize> {
    let Solution { constants, residuals } = solution;
    let vague: Vec<usize> = (0..constants.len())
        .filter(|&place| constants[place].uncertainty > constants[place].value.abs())
        .collect();
    let are_tied = |a: usize, b: usize| {
        a != b
            && covariance[(a, b)].powi(2)
                > INSEPARABLE.powi(2) * covariance[(a, a)] * covariance[(b, b)]
    };
    let is_on_plateau = |place: usize| {
        let mut moved: Vec<f64> = constants.iter().map(|constant| constant.value).collect();
        moved[place] += constants[place].uncertainty.copysign(moved[place]);
        // In a linear model, the change would be at least the variance of one residual.
        let least = 0.01 * constants[place].uncertainty.powi(2) / covariance[(place, place)];
        model.residuals(&moved).is_none_or(|new| {
            new.iter().zip(residuals).map(|(new, old)| (new - old).powi(2)).sum::<f64>() < least
        })
    };
    vague
        .iter()
        .copied()
        .filter(|&a| vague.iter().any(|&b| are_tied(a, b)) || is_on_plateau(a))
        .collect()
}
