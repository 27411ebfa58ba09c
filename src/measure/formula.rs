//! A formula as a student types it, such as `k = pi/0.6; 2 pi / sqrt(g k tanh(k x))`.
//!
//! `exmex` works it out. It is first spelled so that it has only the reading that mathematics gives.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use exmex::{Express, FlatEx};
use regex::Regex;

use crate::model::limits;
use crate::text::text;

const FUNCTIONS: [&str; 17] = [
    "sqrt", "cbrt", "exp", "ln", "log10", "log2", "abs", "floor", "sin", "cos", "tan", "asin",
    "acos", "atan", "sinh", "cosh", "tanh",
];
/// In bytes, once its names are spelled out.
const LONGEST: usize = 4000;
const DEEPEST: usize = 60;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?";
    Regex::new(&format!(r"{number}|[A-Za-zΑ-ω_][A-Za-zΑ-ω_0-9]*|\*\*|[^ \t\r\n]"))
        .expect("a valid pattern")
});

/// Each name, with what it is spelled as.
type Names = BTreeMap<String, String>;

pub struct Formula(FlatEx<f64>);

impl Formula {
    /// `x` and `t` both stand for the plot's x, and `g` for the size of gravity, unless it says
    /// otherwise before a semicolon.
    pub fn parse(typed: &str, gravity: f64) -> Result<Self, String> {
        let (pi, e) = (std::f64::consts::PI.to_string(), std::f64::consts::E.to_string());
        let known = [
            ("x", "{x}"),
            ("t", "{x}"),
            ("pi", &pi),
            ("π", &pi),
            ("e", &e),
            ("g", &gravity.to_string()),
        ];
        let mut names: Names =
            known.map(|(name, meaning)| (name.to_owned(), meaning.to_owned())).into();
        let mut last = String::new();
        let typed: String = typed.chars().map(plain).collect();
        for part in typed.split(';').filter(|part| !part.trim().is_empty()) {
            let (name, right) = part.split_once('=').unwrap_or(("", part));
            last = spell(right, &names)?;
            names.insert(name.trim().to_owned(), format!("({last})"));
        }
        FlatEx::parse(&last).map(Self).map_err(|_| text!("formula-unfinished"))
    }

    /// `None` where it has no value within the limits.
    pub fn at(&self, x: f64) -> Option<f64> {
        self.0.eval_relaxed(&[x]).ok().filter(|value| value.abs() <= limits::LARGEST)
    }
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

fn spell(typed: &str, names: &Names) -> Result<String, String> {
    let typed = typed.replace('²', "^2").replace('³', "^3");
    let (mut spelled, mut last) = (String::new(), "(");
    // For each open bracket, whether the factor under way has had a power.
    let mut raised = vec![false];
    for token in TOKEN.find_iter(&typed).map(|found| found.as_str()) {
        let token = if token == "**" { "^" } else { token };
        let number = token.starts_with(|first: char| first.is_ascii_digit() || first == '.');
        let value = if number {
            token.parse::<f64>().ok().map(|number| number.to_string())
        } else {
            names.get(token).cloned()
        };
        let after_value = last == ")";
        if FUNCTIONS.contains(&last) && token != "(" {
            return Err(text!("formula-brackets", name = last));
        }
        if after_value && number || matches!(token, "+" | "*" | "/" | "^" | ")") && !after_value {
            return Err(text!("formula-misplaced", token = token));
        }
        let implied =
            after_value && (value.is_some() || token == "(" || FUNCTIONS.contains(&token));
        spelled += if implied { "*" } else { "" };
        let has_power = raised.last_mut().ok_or_else(|| text!("formula-unfinished"))?;
        if token == "^" && *has_power {
            return Err(text!("formula-powers"));
        }
        *has_power = token == "^" || *has_power && !after_value;
        spelled += match (token, last) {
            _ if let Some(value) = &value => value,
            // A minus sign is weaker than a power: −x² is not (−x)².
            ("-", "/") => "(0-1)/",
            ("-", _) if !after_value && last != "^" => "(0-1)*",
            ("+" | "-" | "*" | "/" | "^" | "(" | ")", _) => token,
            _ if FUNCTIONS.contains(&token) => token,
            (",", _) => return Err(text!("formula-comma")),
            _ => {
                return Err(text!(
                    "formula-unknown",
                    name = token,
                    functions = FUNCTIONS.join(", ")
                ));
            }
        };
        match token {
            "(" => raised.push(false),
            ")" => drop(raised.pop()),
            _ => {}
        }
        if spelled.len() > LONGEST || raised.len() > DEEPEST {
            return Err(text!("formula-too-long"));
        }
        last = if value.is_some() { ")" } else { token };
    }
    if last == ")" && raised.len() == 1 { Ok(spelled) } else { Err(text!("formula-unfinished")) }
}
