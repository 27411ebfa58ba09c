//! Reads a formula by recursive descent, with one method for each line of this grammar:
//!
//! ```text
//! sum     = product { ("+" | "-") product }
//! product = signed { ("*" | "/") signed | power }    two values side by side are multiplied
//! signed  = { "-" } power                            so −x² is not (−x)²
//! power   = value [ "°" ] [ "^" { "-" } value ]
//! value   = number | name | function "(" sum ")" | "(" sum ")"
//! ```

use std::collections::HashMap;
use std::f64::consts::{E, PI};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{FUNCTIONS, Formula, Operand, Operation};
use crate::text::text;

/// In bytes.
const LONGEST: usize = 20_000;
/// Of brackets within brackets.
const DEEPEST: usize = 60;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?";
    Regex::new(&format!(r"{number}|[A-Za-zΑ-ω_][A-Za-zΑ-ω_0-9]*|\*\*|[^ \t\r\n]"))
        .expect("a valid pattern")
});

const RAISED_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

static SUPERSCRIPT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("⁻?[{RAISED_DIGITS}]+")).expect("a valid pattern"));

fn lowered(raised: char) -> char {
    RAISED_DIGITS.chars().zip('0'..='9').find(|pair| pair.0 == raised).map_or('-', |pair| pair.1)
}

/// The value of a formula is that of its last part. Each earlier part gives a name to a value.
pub fn parse(typed: &str, known: &[(&str, Operand)]) -> Result<Formula, String> {
    if typed.len() > LONGEST {
        return Err(text!("formula-too-long"));
    }
    let typed: String = typed.chars().map(plain).collect();
    let typed = SUPERSCRIPT.replace_all(&typed, |raised: &Captures| {
        format!("^{} ", raised[0].chars().map(lowered).collect::<String>())
    });
    let constants = [("pi", PI), ("π", PI), ("e", E)];
    let constants = constants.map(|(name, number)| (name, Operand::Constant(number)));
    let names = constants.into_iter().chain(known.iter().copied()).collect();
    let mut parser = Parser { names, tokens: Vec::new(), operations: Vec::new(), depth: 0 };
    let mut last = None;
    for part in typed.split(';').filter(|part| !part.trim().is_empty()) {
        let (name, expression) = part.split_once('=').unwrap_or(("", part));
        let value = parser.expression(expression)?;
        parser.names.insert(name.trim(), value);
        last = Some(value);
    }
    let value = last.ok_or_else(|| text!("formula-unfinished"))?;
    Ok(Formula { operations: parser.operations, value })
}

/// Word processors and Chinese keyboards have signs of their own.
fn plain(sign: char) -> char {
    match sign {
        '·' | '×' => '*',
        '−' | '–' => '-',
        '\u{a0}' | '\u{3000}' => ' ',
        '！'..='～' => char::from((u32::from(sign) - u32::from('！')) as u8 + b'!'),
        _ => sign,
    }
}

fn number(token: &str) -> Option<f64> {
    // Rust would also read `inf` and `nan`.
    token.parse().ok().filter(|_| !token.starts_with(char::is_alphabetic))
}

struct Parser<'a> {
    names: HashMap<&'a str, Operand>,
    /// What is left to read, with the next one last.
    tokens: Vec<&'a str>,
    operations: Vec<Operation>,
    /// How many brackets are open.
    depth: usize,
}

type Parsed = Result<Operand, String>;

impl<'a> Parser<'a> {
    fn expression(&mut self, typed: &'a str) -> Parsed {
        let tokens = TOKEN.find_iter(typed).map(|found| found.as_str());
        self.tokens = tokens.map(|token| if token == "**" { "^" } else { token }).collect();
        self.tokens.reverse();
        let value = self.sum()?;
        if self.tokens.is_empty() { Ok(value) } else { Err(text!("formula-unfinished")) }
    }

    /// Takes the next token if it is this one.
    fn take(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    /// Adds an operation to the list, unless its result is a constant.
    fn emit(&mut self, operation: Operation) -> Operand {
        let constant = operation.apply(|operand| match operand {
            Operand::Constant(number) => Some(number),
            Operand::Variable(_) | Operand::Result(_) => None,
        });
        constant.map(Operand::Constant).unwrap_or_else(|| {
            self.operations.push(operation);
            Operand::Result(self.operations.len() - 1)
        })
    }

    fn sum(&mut self) -> Parsed {
        let mut sum = self.product()?;
        loop {
            let operation = if self.take("+") {
                Operation::Add(sum, self.product()?)
            } else if self.take("-") {
                Operation::Subtract(sum, self.product()?)
            } else {
                return Ok(sum);
            };
            sum = self.emit(operation);
        }
    }

    fn product(&mut self) -> Parsed {
        let mut product = self.signed(Self::power)?;
        loop {
            let operation = match self.tokens.last().copied() {
                None | Some("+" | "-" | ")") => return Ok(product),
                // `1 000` is no product.
                Some(token) if number(token).is_some() => {
                    return Err(text!("formula-misplaced", token = token));
                }
                _ if self.take("/") => Operation::Divide(product, self.signed(Self::power)?),
                _ if self.take("*") => Operation::Multiply(product, self.signed(Self::power)?),
                _ => Operation::Multiply(product, self.power()?),
            };
            product = self.emit(operation);
        }
    }

    fn signed(&mut self, unsigned: fn(&mut Self) -> Parsed) -> Parsed {
        let mut is_negative = false;
        while self.take("-") {
            is_negative = !is_negative;
        }
        let value = unsigned(self)?;
        Ok(if is_negative { self.emit(Operation::Negate(value)) } else { value })
    }

    fn power(&mut self) -> Parsed {
        let mut base = self.value()?;
        if self.take("°") {
            base = self.emit(Operation::Call(f64::to_radians, base));
        }
        if !self.take("^") {
            return Ok(base);
        }
        let operation = match self.signed(Self::value)? {
            _ if self.take("^") => return Err(text!("formula-powers")),
            Operand::Constant(2.0) => Operation::Multiply(base, base),
            exponent => Operation::Power(base, exponent),
        };
        Ok(self.emit(operation))
    }

    fn value(&mut self) -> Parsed {
        let token = self.tokens.pop().ok_or_else(|| text!("formula-unfinished"))?;
        let function = FUNCTIONS.iter().find(|(name, _)| *name == token);
        match token {
            _ if let Some(number) = number(token) => Ok(Operand::Constant(number)),
            _ if let Some(&value) = self.names.get(token) => Ok(value),
            _ if let Some(&(name, function)) = function => {
                if !self.take("(") {
                    return Err(text!("formula-brackets", name = name));
                }
                let argument = self.bracketed()?;
                Ok(self.emit(Operation::Call(function, argument)))
            }
            "(" => self.bracketed(),
            "+" | "*" | "/" | "^" | ")" => Err(text!("formula-misplaced", token = token)),
            "," => Err(text!("formula-comma")),
            _ => {
                let functions = FUNCTIONS.map(|(name, _)| name).join(", ");
                Err(text!("formula-unknown", name = token, functions = functions))
            }
        }
    }

    /// What follows an opening bracket, up to and with its closing one.
    fn bracketed(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(text!("formula-too-long"));
        }
        let value = self.sum()?;
        self.depth -= 1;
        if self.take(")") { Ok(value) } else { Err(text!("formula-unfinished")) }
    }
}
