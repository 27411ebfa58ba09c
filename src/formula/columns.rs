//! Evaluates a formula for many bodies at once. Each operation runs down a column of values, so the cost of
//! choosing it is shared, and the compiler turns its loop into SIMD.

use fearless_simd::{Level, dispatch};

use super::Formula;
use super::code::{Operand, Operation, Operator};

/// So many keep the columns of a usual formula in the fastest cache.
pub const ROWS: usize = 64;

pub type Column = [f64; ROWS];

/// The result of each operation.
#[derive(Default)]
pub struct Registers(Vec<Column>);

#[derive(Clone, Copy)]
enum Input<'a> {
    Same(f64),
    Each(&'a Column),
}

fn input<'a>(operand: Operand, variables: &'a [Column], results: &'a [Column]) -> Input<'a> {
    match operand {
        Operand::Constant(bits) => Input::Same(f64::from_bits(bits)),
        Operand::Variable(index) => Input::Each(&variables[index]),
        Operand::Result(index) => Input::Each(&results[index]),
    }
}

impl Formula {
    /// Its first `N` values, in the first so many rows of a column for each variable.
    pub fn in_columns<const N: usize>(
        &self,
        variables: &[Column],
        rows: usize,
        Registers(results): &mut Registers,
    ) -> [Column; N] {
        results.resize(results.len().max(self.operations.len()), [0.0; ROWS]);
        dispatch!(Level::new(), _ => run(&self.operations, variables, rows, results));
        std::array::from_fn(|index| match input(self.values[index], variables, results) {
            Input::Same(value) => [value; ROWS],
            Input::Each(column) => *column,
        })
    }
}

#[inline(always)]
fn run(operations: &[Operation], variables: &[Column], rows: usize, results: &mut [Column]) {
    for (place, Operation { operator, operands }) in operations.iter().enumerate() {
        let (earlier, rest) = results.split_at_mut(place);
        let [a, b] = operands.map(|operand| input(operand, variables, earlier));
        let out = &mut rest[0][..rows];
        // Each of the quick ones gets a loop of its own.
        match operator {
            Operator::Add => fill(out, Operator::Add, a, b),
            Operator::Subtract => fill(out, Operator::Subtract, a, b),
            Operator::Multiply => fill(out, Operator::Multiply, a, b),
            Operator::Divide => fill(out, Operator::Divide, a, b),
            Operator::Chain => fill(out, Operator::Chain, a, b),
            Operator::Power | Operator::Call(_) => fill(out, *operator, a, b),
        }
    }
}

#[inline(always)]
fn fill(out: &mut [f64], operator: Operator, a: Input, b: Input) {
    match (a, b) {
        (Input::Same(a), Input::Same(b)) => out.fill(operator.apply(a, b)),
        (Input::Same(a), Input::Each(b)) => {
            for (out, &b) in out.iter_mut().zip(b) {
                *out = operator.apply(a, b);
            }
        }
        (Input::Each(a), Input::Same(b)) => {
            for (out, &a) in out.iter_mut().zip(a) {
                *out = operator.apply(a, b);
            }
        }
        (Input::Each(a), Input::Each(b)) => {
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                *out = operator.apply(a, b);
            }
        }
    }
}
