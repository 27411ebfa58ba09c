//! The operations that a formula is compiled to.

use std::collections::HashMap;

type Function = fn(f64) -> f64;

/// Each one's name, the function, and its derivative as a formula of its argument `x` and its value `f`.
pub const FUNCTIONS: [(&str, Function, &str); 19] = [
    ("sqrt", f64::sqrt, "0.5 / f"),
    ("cbrt", libm::cbrt, "1 / (3 f^2)"),
    ("exp", libm::exp, "f"),
    ("ln", libm::log, "1 / x"),
    ("log10", libm::log10, "1 / (x ln(10))"),
    ("log2", libm::log2, "1 / (x ln(2))"),
    ("abs", f64::abs, "sign(x)"),
    ("floor", f64::floor, "0"),
    ("sin", libm::sin, "cos(x)"),
    ("cos", libm::cos, "-sin(x)"),
    ("tan", libm::tan, "1 + f^2"),
    ("asin", libm::asin, "1 / sqrt(1 - x^2)"),
    ("acos", libm::acos, "-1 / sqrt(1 - x^2)"),
    ("atan", libm::atan, "1 / (1 + x^2)"),
    ("sinh", libm::sinh, "cosh(x)"),
    ("cosh", libm::cosh, "sinh(x)"),
    ("tanh", libm::tanh, "1 - f^2"),
    ("sign", |x| if x == 0.0 { 0.0 } else { x.signum() }, "0"),
    ("step", |x| if x == 0.0 { 1.0 } else { x.signum().midpoint(1.0) }, "0"),
];

/// A whole power up to this is done by multiplying, which is many times quicker.
const MOST_MULTIPLIED: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// By its bits, so that it can be hashed.
    Constant(u64),
    /// By its place among the values that the formula is evaluated at.
    Variable(usize),
    /// Of an earlier operation, by its place in the list.
    Result(usize),
}

impl From<f64> for Operand {
    fn from(number: f64) -> Self {
        Self::Constant(number.to_bits())
    }
}

impl Operand {
    pub fn number(self) -> Option<f64> {
        if let Self::Constant(bits) = self { Some(f64::from_bits(bits)) } else { None }
    }

    pub fn is(self, number: f64) -> bool {
        self.number() == Some(number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    /// The product of the chain rule. It is zero if its second factor is, so that the tip of a cone has no slope.
    Chain,
    /// One of the [`FUNCTIONS`], of the first operand.
    Call(usize),
}

impl Operator {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => libm::pow(a, b),
            Self::Chain if b == 0.0 => 0.0,
            Self::Chain => a * b,
            Self::Call(function) => FUNCTIONS[function].1(a),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub operator: Operator,
    pub operands: [Operand; 2],
}

/// A list of operations as it is being written.
#[derive(Default)]
pub struct Code {
    pub operations: Vec<Operation>,
    places: HashMap<Operation, usize>,
}

impl Code {
    /// Adds an operation, unless its result is a constant or is there already.
    pub fn emit(&mut self, operator: Operator, a: Operand, b: Operand) -> Operand {
        if let Some((a, b)) = a.number().zip(b.number()) {
            return operator.apply(a, b).into();
        }
        let operation = Operation { operator, operands: [a, b] };
        Operand::Result(*self.places.entry(operation).or_insert_with(|| {
            self.operations.push(operation);
            self.operations.len() - 1
        }))
    }

    pub fn negate(&mut self, value: Operand) -> Operand {
        self.emit(Operator::Multiply, value, (-1.0).into())
    }

    pub fn power(&mut self, base: Operand, exponent: Operand) -> Operand {
        let is_small = |number: &f64| number.fract() == 0.0 && number.abs() <= MOST_MULTIPLIED;
        match exponent.number().filter(is_small) {
            None => self.emit(Operator::Power, base, exponent),
            Some(0.0) => 1.0.into(),
            Some(1.0) => base,
            Some(whole) if whole < 0.0 => {
                let power = self.power(base, (-whole).into());
                self.emit(Operator::Divide, 1.0.into(), power)
            }
            Some(whole) => {
                let root = self.power(base, (whole / 2.0).floor().into());
                let square = self.emit(Operator::Multiply, root, root);
                if whole % 2.0 == 0.0 {
                    square
                } else {
                    self.emit(Operator::Multiply, square, base)
                }
            }
        }
    }
}
