//! Exact derivatives, by forward-mode automatic differentiation: the chain rule is applied to each operation in
//! turn, and the operations that this takes join the same list.

use super::code::Operator::{Add, Call, Chain, Divide, Multiply, Power, Subtract};
use super::code::{Code, FUNCTIONS, Operand, Operation};
use super::{Formula, parser};

impl Formula {
    /// With one more value: the derivative of the value at this place, by a variable.
    pub fn with_derivative(mut self, value: usize, variable: usize) -> Self {
        let mut code = Code::default();
        for &Operation { operator, operands: [a, b] } in &self.operations {
            code.emit(operator, a, b);
        }
        let mut slopes: Vec<Operand> = Vec::new();
        let slope_of = |operand: Operand, slopes: &[Operand]| match operand {
            Operand::Result(place) => slopes[place],
            _ => f64::from(operand == Operand::Variable(variable)).into(),
        };
        for (place, operation) in self.operations.iter().enumerate() {
            let of_operands = operation.operands.map(|operand| slope_of(operand, &slopes));
            slopes.push(code.slope(*operation, Operand::Result(place), of_operands));
        }
        self.values.push(slope_of(self.values[value], &slopes));
        Self { operations: code.operations, ..self }
    }
}

impl Code {
    /// The derivative of an operation that has the result `f`, from those of its operands.
    fn slope(&mut self, operation: Operation, f: Operand, [da, db]: [Operand; 2]) -> Operand {
        let [a, b] = operation.operands;
        match operation.operator {
            Add => self.sum(da, db),
            Subtract => self.difference(da, db),
            Multiply | Chain => {
                let (first, second) = (self.chain(da, |_| b), self.chain(db, |_| a));
                self.sum(first, second)
            }
            // (a / b)′ = (a′ − f b′) / b
            Divide => {
                let second = self.chain(db, |_| f);
                let above = self.difference(da, second);
                self.chain(above, |code| code.emit(Divide, 1.0.into(), b))
            }
            // (aᵇ)′ = b aᵇ⁻¹ a′ + f ln(a) b′
            Power => {
                let first = self.chain(da, |code| {
                    let less = code.emit(Subtract, b, 1.0.into());
                    let power = code.power(a, less);
                    code.emit(Multiply, b, power)
                });
                let second = self.chain(db, |code| parser::expand("f ln(x)", [a, f], code));
                self.sum(first, second)
            }
            Call(function) => {
                self.chain(da, |code| parser::expand(FUNCTIONS[function].2, [a, f], code))
            }
        }
    }

    fn chain(&mut self, inner: Operand, outer: impl FnOnce(&mut Self) -> Operand) -> Operand {
        if inner.is(0.0) {
            return inner;
        }
        let outer = outer(self);
        if inner.is(1.0) || outer.is(0.0) { outer } else { self.emit(Chain, outer, inner) }
    }

    fn sum(&mut self, a: Operand, b: Operand) -> Operand {
        match () {
            () if a.is(0.0) => b,
            () if b.is(0.0) => a,
            () => self.emit(Add, a, b),
        }
    }

    fn difference(&mut self, a: Operand, b: Operand) -> Operand {
        if b.is(0.0) { a } else { self.emit(Subtract, a, b) }
    }
}
