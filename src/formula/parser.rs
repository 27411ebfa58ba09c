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
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::code::{Code, FUNCTIONS, Operand, Operator};
use super::{Formula, Mistake, Vocabulary};
use crate::text::{advice, excerpt, text};

/// In bytes.
const LONGEST: usize = 20_000;
/// Of brackets within brackets.
const DEEPEST: usize = 60;

const RAISED_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?";
    // Such as `ball.moon.x`.
    let path = r"[a-z]+\.[^.;()+*/^=]+\.[A-Za-z_]+";
    let name = "[A-Za-zΑ-ω_][A-Za-zΑ-ω_0-9]*";
    Regex::new(&format!(r"{number}|{path}|{name}|\*\*|⁻?[{RAISED_DIGITS}]+|[^ \t\r\n]"))
        .expect("a valid pattern")
});

fn lowered(raised: char) -> char {
    RAISED_DIGITS.chars().zip('0'..='9').find(|pair| pair.0 == raised).map_or('-', |pair| pair.1)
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

#[derive(Clone)]
struct Token {
    text: String,
    /// In characters.
    span: Range<usize>,
}

impl Token {
    fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| {
            first.is_ascii_alphabetic() || matches!(first, 'Α'..='ω' | '_')
        })
    }

    fn mistake(&self, cause: String) -> Mistake {
        Mistake { cause, span: self.span.clone() }
    }
}

fn tokens(typed: &str) -> Vec<Token> {
    let typed: String = typed.chars().map(plain).collect();
    let (mut tokens, mut bytes, mut characters) = (Vec::new(), 0, 0);
    for found in TOKEN.find_iter(&typed) {
        let start = characters + typed[bytes..found.start()].chars().count();
        (bytes, characters) = (found.end(), start + found.as_str().chars().count());
        let texts = match found.as_str() {
            "**" => vec!["^".to_owned()],
            raised if raised.ends_with(|last| RAISED_DIGITS.contains(last)) => {
                vec!["^".to_owned(), raised.chars().map(lowered).collect()]
            }
            other => vec![other.to_owned()],
        };
        tokens.extend(texts.into_iter().map(|text| Token { text, span: start..characters }));
    }
    tokens
}

/// The names and the paths that a formula has in it.
pub fn names_in(typed: &str) -> Vec<String> {
    tokens(typed).into_iter().filter(Token::is_name).map(|token| token.text).collect()
}

/// The names that it gives to values, as `k` in `k = 3; sin(k x)`.
pub fn defined_names(typed: &str) -> Vec<String> {
    let tokens = tokens(typed);
    let pairs = tokens.windows(2).filter(|pair| pair[0].is_name() && pair[1].text == "=");
    pairs.map(|pair| pair[0].text.clone()).collect()
}

/// Whether a formula would read all of it as one name or one path.
pub fn is_name(word: &str) -> bool {
    names_in(word) == [word] && FUNCTIONS.iter().all(|function| function.0 != word)
}

pub fn with_names_replaced(typed: &str, new: impl Fn(&str) -> Option<String>) -> String {
    let mut characters: Vec<char> = typed.chars().collect();
    for token in tokens(typed).into_iter().rev() {
        if let Some(new) = new(&token.text) {
            characters.splice(token.span, new.chars());
        }
    }
    characters.into_iter().collect()
}

/// The value of a formula is that of its last part. Each earlier part gives a name to a value.
pub fn parse(typed: &str, vocabulary: &Vocabulary) -> Result<Formula, Mistake> {
    if typed.len() > LONGEST {
        return Err(Mistake { cause: text!("formula-too-long", limit = LONGEST), span: 0..0 });
    }
    if let Some(number) = number(typed).filter(|number| number.is_finite()) {
        return Ok(Formula { operations: Vec::new(), values: vec![number.into()] });
    }
    let usual =
        [("pi", PI), ("π", PI), ("e", E)].into_iter().chain(vocabulary.gravity.map(|g| ("g", g)));
    let numbers = usual.chain(vocabulary.constants.iter().map(|each| (each.0.as_str(), each.1)));
    let mut names: Names = numbers.map(|(name, number)| (name, Some(number.into()))).collect();
    for (index, &name) in vocabulary.variables.iter().enumerate() {
        names.insert(
            name,
            vocabulary.constants.value(name).is_none().then_some(Operand::Variable(index)),
        );
    }
    let (tokens, mut code, mut last) = (tokens(typed), Code::default(), None);
    for part in tokens.split(|token| token.text == ";").filter(|part| !part.is_empty()) {
        let (name, expression) = match part.iter().position(|token| token.text == "=") {
            Some(sign) => (&part[..sign], &part[sign + 1..]),
            None => (&part[..0], part),
        };
        let end = part[part.len() - 1].span.end;
        let known = Some(*vocabulary);
        let value =
            Parser { names: &names, known, tokens: expression, end, code: &mut code, depth: 0 }
                .whole()?;
        if let [name] = name {
            names.insert(&name.text, Some(value));
        }
        last = Some(value);
    }
    let value = last.ok_or_else(|| Mistake { cause: text!("formula-unfinished"), span: 0..0 })?;
    Ok(Formula { operations: code.operations, values: vec![value] })
}

/// Adds the operations of a rule of differentiation, which is a formula of `x` and `f`.
pub fn expand(rule: &str, [x, f]: [Operand; 2], code: &mut Code) -> Operand {
    let names = &Names::from([("x", Some(x)), ("f", Some(f))]);
    Parser { names, known: None, tokens: &tokens(rule), end: 0, code, depth: 0 }
        .whole()
        .expect("a valid rule")
}

/// A name that is both a variable's and a constant's has no value.
type Names<'a> = HashMap<&'a str, Option<Operand>>;

struct Parser<'a> {
    names: &'a Names<'a>,
    /// What is suggested for an unknown name.
    known: Option<Vocabulary<'a>>,
    /// What is left to read, and the character at which that ends.
    tokens: &'a [Token],
    end: usize,
    code: &'a mut Code,
    /// How many brackets are open.
    depth: usize,
}

type Parsed = Result<Operand, Mistake>;

impl Parser<'_> {
    fn whole(mut self) -> Parsed {
        let value = self.sum()?;
        if self.tokens.is_empty() {
            Ok(value)
        } else {
            Err(self.mistake(text!("formula-unfinished")))
        }
    }

    /// One that is at the next token.
    fn mistake(&self, cause: String) -> Mistake {
        Mistake {
            cause,
            span: self.tokens.first().map_or(self.end..self.end, |next| next.span.clone()),
        }
    }

    fn next(&self) -> Option<&str> {
        self.tokens.first().map(|next| next.text.as_str())
    }

    /// Takes the next token if it is this one.
    fn take(&mut self, token: &str) -> bool {
        self.next() == Some(token) && self.tokens.split_off_first().is_some()
    }

    fn sum(&mut self) -> Parsed {
        let mut sum = self.product()?;
        loop {
            let operator = match () {
                () if self.take("+") => Operator::Add,
                () if self.take("-") => Operator::Subtract,
                () => return Ok(sum),
            };
            let term = self.product()?;
            sum = self.code.emit(operator, sum, term);
        }
    }

    fn product(&mut self) -> Parsed {
        let mut product = self.signed(Self::power)?;
        loop {
            match self.next() {
                None | Some("+" | "-" | ")") => return Ok(product),
                // `1 000` is no product.
                Some(token) if number(token).is_some() => {
                    return Err(self.mistake(text!("formula-misplaced", token = token)));
                }
                Some(_) => {}
            }
            let (operator, factor) = match () {
                () if self.take("/") => (Operator::Divide, self.signed(Self::power)?),
                () if self.take("*") => (Operator::Multiply, self.signed(Self::power)?),
                () => (Operator::Multiply, self.power()?),
            };
            product = self.code.emit(operator, product, factor);
        }
    }

    fn signed(&mut self, unsigned: fn(&mut Self) -> Parsed) -> Parsed {
        let mut is_negative = false;
        while self.take("-") {
            is_negative = !is_negative;
        }
        let value = unsigned(self)?;
        Ok(if is_negative { self.code.negate(value) } else { value })
    }

    fn power(&mut self) -> Parsed {
        let mut base = self.value()?;
        if self.take("°") {
            base = self.code.emit(Operator::Multiply, base, 1_f64.to_radians().into());
        }
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.signed(Self::value)?;
        if self.next() == Some("^") {
            return Err(self.mistake(text!("formula-powers")));
        }
        Ok(self.code.power(base, exponent))
    }

    fn value(&mut self) -> Parsed {
        let token = self
            .tokens
            .split_off_first()
            .ok_or_else(|| self.mistake(text!("formula-unfinished")))?;
        let word = token.text.as_str();
        let cause = match word {
            _ if let Some(number) = number(word) => return Ok(number.into()),
            _ if let Some(&value) = self.names.get(word) => {
                return value
                    .ok_or_else(|| token.mistake(text!("formula-two-meanings", name = word)));
            }
            _ if let Some(function) = FUNCTIONS.iter().position(|each| each.0 == word) => {
                if self.take("(") {
                    let argument = self.bracketed()?;
                    return Ok(self.code.emit(Operator::Call(function), argument, 0.0.into()));
                }
                text!("formula-brackets", name = word)
            }
            "(" => return self.bracketed(),
            "+" | "*" | "/" | "^" | ")" | "=" => text!("formula-misplaced", token = word),
            "," => text!("formula-comma"),
            _ => {
                let known: Vec<&str> = self.known.iter().flat_map(Vocabulary::names).collect();
                text!(
                    "formula-unknown",
                    name = excerpt(word),
                    advice = advice(word, known.into_iter())
                )
            }
        };
        Err(token.mistake(cause))
    }

    /// What follows an opening bracket, up to and with its closing one.
    fn bracketed(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self.mistake(text!("formula-too-deep", limit = DEEPEST)));
        }
        let value = self.sum()?;
        self.depth -= 1;
        if self.take(")") { Ok(value) } else { Err(self.mistake(text!("formula-unfinished"))) }
    }
}
