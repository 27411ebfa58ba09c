//! The fields that users write as formulas. A body of mass m and charge q feels the Lorentz force, a force
//! formula F, and the slope of a potential U:
//!
//! ```text
//! q (E + v × B) + F − ∇U
//! ```
//!
//! B points out of the screen, so all that it does is turn the velocity, at ω = −q B / m.

pub mod dipoles;
pub mod edges;
pub mod frequency;
pub mod pairs;

use bevy::math::DVec2;

use super::geometry::Region;
use crate::formula::{Column, Formula, ROWS, Registers, Vocabulary};
use crate::model::{Constants, Law, limits};

/// The variables of a force formula. The others have some of them, each at the same place.
pub const OF_FORCE: &[&str] = &["x", "y", "t", "m", "q", "vx", "vy", "radius", "omega"];
pub const OF_SPACE: &[&str] = &["x", "y", "t"];
pub const OF_POTENTIAL: &[&str] = &["x", "y", "", "m", "q"];
/// The places of `vx` and `vy`.
const VELOCITY: [usize; 2] = [5, 6];

/// All that a field's formulas may know of a body.
#[derive(Clone, Copy, Debug, Default)]
pub struct TestBody {
    pub position: DVec2,
    pub velocity: DVec2,
    pub time: f64,
    pub mass: f64,
    pub charge: f64,
    pub radius: f64,
    pub spin: f64,
}

/// What a field does to a body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    /// q E + F, whose work comes from outside.
    pub driving: DVec2,
    /// −∇U, and U.
    pub conservative: DVec2,
    pub potential: f64,
    /// ω
    pub gyration: f64,
}

impl Effect {
    pub fn force(&self) -> DVec2 {
        self.driving + self.conservative
    }

    pub fn is_finite(&self) -> bool {
        let sizes = self.driving.abs() + self.conservative.abs();
        sizes.element_sum() + self.potential.abs() + self.gyration.abs() <= limits::LARGEST
    }
}

/// A field's formulas, ready to evaluate.
#[derive(Clone, Debug)]
pub struct Field {
    pub region: Option<Region>,
    /// In the order of [`Law::formulas`]. The potential has its gradient.
    formulas: [Formula; 6],
    /// The variables that they use.
    used: Vec<usize>,
}

/// Room for an evaluation.
pub struct Scratch {
    variables: [Column; OF_FORCE.len()],
    registers: Registers,
    /// The latest values of the formulas for E, B and F.
    values: [Column; 5],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { variables: [[0.0; _]; _], registers: Registers::default(), values: [[0.0; _]; _] }
    }
}

impl Field {
    /// On failure, returns the key at fault and the cause.
    pub fn read(
        law: &Law,
        constants: &Constants,
        gravity: f64,
    ) -> Result<Self, (&'static str, String)> {
        let variables = [OF_SPACE, OF_SPACE, OF_SPACE, OF_FORCE, OF_FORCE, OF_POTENTIAL];
        let [ex, ey, magnetic, fx, fy, potential] = std::array::from_fn(|part| {
            let (key, typed) = law.formulas()[part];
            let vocabulary =
                Vocabulary { variables: variables[part], constants, gravity: Some(gravity) };
            vocabulary.read(typed).map_err(|mistake| (key, String::from(mistake)))
        });
        let formulas =
            [ex?, ey?, magnetic?, fx?, fy?, potential?.with_derivative(0, 0).with_derivative(0, 1)];
        let is_used = |variable: &usize| formulas.iter().any(|formula| formula.uses(*variable));
        Ok(Self {
            region: law.from.zip(law.to).map(|(from, to)| Region::between(from, to)),
            used: (0..OF_FORCE.len()).filter(is_used).collect(),
            formulas,
        })
    }

    fn has(&self, parts: std::ops::Range<usize>) -> bool {
        !self.formulas[parts].iter().all(Formula::is_zero)
    }

    pub fn has_magnetic(&self) -> bool {
        self.has(2..3)
    }

    /// Whether a body with no charge feels it.
    pub fn is_mechanical(&self) -> bool {
        self.has(3..6)
    }

    pub fn has_potential(&self) -> bool {
        self.has(5..6)
    }

    /// Whether a formula uses any of these names.
    pub fn depends_on(&self, names: &[&str]) -> bool {
        self.used.iter().any(|&variable| names.contains(&OF_FORCE[variable]))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.region.is_none_or(|region| region.contains(point))
    }

    /// Its nearest point. A formula need have no value beyond that.
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        self.region.map_or(point, |region| point.max(region.min).min(region.max))
    }

    fn load(&self, bodies: &[TestBody], variable: usize, column: &mut Column) {
        let mut fill = |value: &dyn Fn(&TestBody) -> f64| {
            column.iter_mut().zip(bodies).for_each(|(entry, body)| *entry = value(body))
        };
        match variable {
            0 => fill(&|body| self.nearest(body.position).x),
            1 => fill(&|body| self.nearest(body.position).y),
            2 => fill(&|body| body.time),
            3 => fill(&|body| body.mass),
            4 => fill(&|body| body.charge),
            5 => fill(&|body| body.velocity.x),
            6 => fill(&|body| body.velocity.y),
            7 => fill(&|body| body.radius),
            _ => fill(&|body| body.spin),
        }
    }

    /// Its effect on each of at most [`ROWS`] bodies, as if they were inside it.
    pub fn effects(&self, bodies: &[TestBody], effects: &mut [Effect], scratch: &mut Scratch) {
        self.update(bodies, None, effects, scratch);
    }

    /// Likewise, for the bodies of the last call with this scratch, of which only the velocities have changed.
    pub fn effects_at_new_velocities(
        &self,
        bodies: &[TestBody],
        effects: &mut [Effect],
        scratch: &mut Scratch,
    ) {
        self.update(bodies, Some(VELOCITY), effects, scratch);
    }

    /// Only the formulas that use a `changed` variable are evaluated. `None` stands for all.
    fn update(
        &self,
        bodies: &[TestBody],
        changed: Option<[usize; 2]>,
        effects: &mut [Effect],
        scratch: &mut Scratch,
    ) {
        let (Scratch { variables, registers, values }, rows) = (scratch, bodies.len());
        for &variable in
            self.used.iter().filter(|used| changed.is_none_or(|some| some.contains(used)))
        {
            self.load(bodies, variable, &mut variables[variable]);
        }
        let effects = &mut effects[..rows];
        effects.fill(Effect::default());
        for (part, formula) in
            self.formulas[..5].iter().enumerate().filter(|each| !each.1.is_zero())
        {
            if changed.is_none_or(|some| some.iter().any(|&variable| formula.uses(variable))) {
                [values[part]] = formula.in_columns(variables, rows, registers);
            }
            for ((effect, body), &value) in effects.iter_mut().zip(bodies).zip(&values[part]) {
                match part {
                    3 | 4 => effect.driving[part - 3] += value,
                    _ if body.charge == 0.0 => {}
                    2 => effect.gyration = -body.charge * value / body.mass,
                    _ => effect.driving[part] += body.charge * value,
                }
            }
        }
        if self.has_potential() {
            let [potentials, by_x, by_y] = self.formulas[5].in_columns(variables, rows, registers);
            for (row, effect) in effects.iter_mut().enumerate().take(ROWS) {
                (effect.potential, effect.conservative) =
                    (potentials[row], -DVec2::new(by_x[row], by_y[row]));
            }
        }
    }

    pub fn effect(&self, body: TestBody, scratch: &mut Scratch) -> Effect {
        let mut effect = [Effect::default()];
        self.effects(&[body], &mut effect, scratch);
        effect[0]
    }

    /// The same field with only the formulas at these places.
    pub fn only(&self, parts: std::ops::Range<usize>) -> Self {
        let mut field = self.clone();
        for (_, formula) in
            field.formulas.iter_mut().enumerate().filter(|each| !parts.contains(&each.0))
        {
            *formula = Formula::zero();
        }
        field
    }

    /// Which formula has no finite value for a body.
    pub fn part_at_fault(&self, body: TestBody) -> usize {
        let is_at_fault = |&part: &usize| {
            !self.only(part..part + 1).effect(body, &mut Scratch::default()).is_finite()
        };
        (0..self.formulas.len()).find(is_at_fault).unwrap_or_default()
    }
}
