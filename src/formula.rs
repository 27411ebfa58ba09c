//! A formula as a student types it, such as `k = pi/0.6; 2 pi / sqrt(g k tanh(k x))`.
//!
//! It is compiled once into three-address code: a list of operations, each of which reads the
//! results of earlier ones. What is constant is worked out then, and a named part only once, so an
//! evaluation is one short loop. The operations are done in the order in which they were written.

mod parser;
#[cfg(test)]
mod tests;

use smallvec::SmallVec;

use crate::model::limits;
use crate::text::text;

type Function = fn(f64) -> f64;

const FUNCTIONS: [(&str, Function); 17] = [
    ("sqrt", f64::sqrt),
    ("cbrt", libm::cbrt),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log10", libm::log10),
    ("log2", libm::log2),
    ("abs", f64::abs),
    ("floor", f64::floor),
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
];

#[derive(Clone, Copy, Debug)]
enum Operand {
    Constant(f64),
    /// By its place among the values that the formula is evaluated at.
    Variable(usize),
    /// Of an earlier operation, by its place in the list.
    Result(usize),
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Add(Operand, Operand),
    Subtract(Operand, Operand),
    Multiply(Operand, Operand),
    Divide(Operand, Operand),
    Power(Operand, Operand),
    Negate(Operand),
    Call(Function, Operand),
}

impl Operation {
    /// `None` if `read` has no value for one of its operands.
    #[inline]
    fn apply(self, read: impl Fn(Operand) -> Option<f64>) -> Option<f64> {
        Some(match self {
            Self::Add(a, b) => read(a)? + read(b)?,
            Self::Subtract(a, b) => read(a)? - read(b)?,
            Self::Multiply(a, b) => read(a)? * read(b)?,
            Self::Divide(a, b) => read(a)? / read(b)?,
            Self::Power(base, exponent) => libm::pow(read(base)?, read(exponent)?),
            Self::Negate(a) => -read(a)?,
            Self::Call(function, a) => function(read(a)?),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Formula {
    operations: Vec<Operation>,
    value: Operand,
}

impl Formula {
    /// A formula of one variable. `x` and `t` both stand for the plot's x, and `g` for the size of
    /// gravity, unless it says otherwise before a semicolon.
    pub fn of_plot(typed: &str, gravity: f64) -> Result<Self, String> {
        let (x, g) = (Operand::Variable(0), Operand::Constant(gravity));
        parser::parse(typed, &[("x", x), ("t", x), ("g", g)])
    }

    /// A formula of the one variable with this name.
    pub fn of(variable: &'static str, typed: &str) -> Result<Self, String> {
        parser::parse(typed, &[(variable, Operand::Variable(0))])
    }

    /// The value of a formula with no variable, as typed in a box for a number.
    pub fn number(typed: &str, gravity: f64) -> Result<f64, String> {
        let formula = parser::parse(typed, &[("g", Operand::Constant(gravity))])?;
        formula.at(&[]).ok_or_else(|| text!("rule-finite"))
    }

    /// `None` where it has no value within the limits.
    pub fn at(&self, variables: &[f64]) -> Option<f64> {
        let mut results = SmallVec::<[f64; 32]>::new();
        let read = |operand: Operand, results: &[f64]| match operand {
            Operand::Constant(number) => Some(number),
            Operand::Variable(index) => variables.get(index).copied(),
            Operand::Result(index) => results.get(index).copied(),
        };
        for operation in &self.operations {
            results.push(operation.apply(|operand| read(operand, &results))?);
        }
        read(self.value, &results).filter(|value| value.abs() <= limits::LARGEST)
    }
}
