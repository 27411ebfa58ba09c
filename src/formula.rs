//! A formula as a student types it, such as `k = pi/0.6; 2 pi / sqrt(g k tanh(k x))`.
//!
//! It is compiled once into three-address code: a list of operations, each of which reads the
//! results of earlier ones. What is constant is worked out then, and a repeated part only once, so an
//! evaluation is one short loop. The operations are done in the order in which they were written.

mod code;
mod columns;
mod derivative;
mod parser;
#[cfg(test)]
mod tests;

use std::ops::Range;

use smallvec::SmallVec;

pub use columns::{Column, ROWS, Registers};
pub use parser::{defined_names, is_name, names_in, with_names_replaced};

use crate::model::{Constants, Expression, limits};
use crate::text::text;
use code::{FUNCTIONS, Operand, Operation};

/// The names that a formula may use, besides the functions, `pi` and `e`.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    /// In the order of the values that it is evaluated at. An empty name skips a value.
    pub variables: &'a [&'a str],
    pub constants: &'a Constants,
    /// The size of gravity, where `g` stands for that.
    pub gravity: Option<f64>,
}

impl<'a> Vocabulary<'a> {
    /// Both stand for a plot's x.
    pub const OF_PLOT: &'static [&'static str] = &["x", "t"];

    /// The variables, the constants and then the functions.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let variables = self.variables.iter().copied().filter(|name| !name.is_empty());
        let constants = self.constants.iter().map(|each| each.0.as_str());
        let usual = self.gravity.map(|_| "g").into_iter().chain(["pi", "e"]);
        variables.chain(constants).chain(usual).chain(FUNCTIONS.iter().map(|each| each.0))
    }

    pub fn read(&self, typed: &str) -> Result<Formula, Mistake> {
        parser::parse(typed, self)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub cause: String,
    /// Which of the characters are at fault. It is empty where one is missing.
    pub span: Range<usize>,
}

impl From<Mistake> for String {
    fn from(Mistake { cause, span }: Mistake) -> Self {
        text!("formula-mistake", cause = cause, place = span.start + 1)
    }
}

#[derive(Clone, Debug)]
pub struct Formula {
    operations: Vec<Operation>,
    /// Its own, and then those of the derivatives that were asked for.
    values: Vec<Operand>,
}

impl Formula {
    /// It is evaluated at a plot's x, given twice.
    pub fn of_plot(typed: &str, constants: &Constants, gravity: f64) -> Result<Self, Mistake> {
        Vocabulary { variables: Vocabulary::OF_PLOT, constants, gravity: Some(gravity) }.read(typed)
    }

    /// It is evaluated at the values of its terms.
    pub fn of_expression(
        expression: &Expression,
        constants: &Constants,
        gravity: f64,
    ) -> Result<Self, Mistake> {
        let variables: Vec<&str> = expression.terms.iter().map(|term| term.0.as_str()).collect();
        Vocabulary { variables: &variables, constants, gravity: Some(gravity) }
            .read(&expression.typed)
    }

    /// A formula of the one variable with this name.
    pub fn of(variable: &str, typed: &str, constants: &Constants) -> Result<Self, String> {
        Ok(Vocabulary { variables: &[variable], constants, gravity: None }.read(typed)?)
    }

    /// The value of a formula with no variable, as typed in a box for a number.
    pub fn number(typed: &str, gravity: f64) -> Option<f64> {
        let constants = &Constants::default();
        Vocabulary { variables: &[], constants, gravity: Some(gravity) }.read(typed).ok()?.at(&[])
    }

    pub fn zero() -> Self {
        Self { operations: Vec::new(), values: vec![0.0.into()] }
    }

    pub fn is_zero(&self) -> bool {
        self.values[0].is(0.0)
    }

    pub fn uses(&self, variable: usize) -> bool {
        let operands = self.operations.iter().flat_map(|operation| operation.operands);
        operands.chain(self.values.iter().copied()).any(|each| each == Operand::Variable(variable))
    }

    /// `None` where it has no value within the limits.
    pub fn at(&self, variables: &[f64]) -> Option<f64> {
        self.values_at(variables)?.first().copied().filter(|value| value.abs() <= limits::LARGEST)
    }

    /// Its own value, and then those of its derivatives.
    pub fn values_at(&self, variables: &[f64]) -> Option<SmallVec<[f64; 8]>> {
        let mut results = SmallVec::<[f64; 32]>::new();
        let read = |operand: Operand, results: &[f64]| match operand {
            Operand::Constant(bits) => Some(f64::from_bits(bits)),
            Operand::Variable(index) => variables.get(index).copied(),
            Operand::Result(index) => results.get(index).copied(),
        };
        for Operation { operator, operands: [a, b] } in &self.operations {
            results.push(operator.apply(read(*a, &results)?, read(*b, &results)?));
        }
        self.values.iter().map(|&value| read(value, &results)).collect()
    }
}
