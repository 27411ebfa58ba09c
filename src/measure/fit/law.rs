//! A formula of x with free constants.

use smallvec::SmallVec;

use crate::formula::{self, Formula, Mistake, Vocabulary};
use crate::model::{Constants, limits};
use crate::text::text;

#[derive(Clone, Debug)]
pub struct Law {
    pub typed: String,
    /// Of its free constants, each with its first guess if it has one.
    pub names: Vec<String>,
    pub guesses: Vec<Option<f64>>,
    pub is_built_in: bool,
    pub is_polynomial: bool,
    formula: Formula,
    with_slopes: Formula,
}

/// Reads `a = 2; k = 0.1`.
pub fn guesses(typed: &str, gravity: f64) -> Result<Vec<(String, f64)>, Mistake> {
    let mut start = 0;
    let parts = typed.split([';', '；']).map(|part| {
        let span = start..start + part.chars().count();
        start = span.end + 1;
        (part, span)
    });
    let read = |part: &str| {
        let (name, value) = part.split_once(['=', '＝'])?;
        let value = Formula::number(value, gravity)
            .filter(|_| formula::is_name(name.trim()) && !value.contains('='))?;
        Some((name.trim().to_owned(), value))
    };
    let filled = parts.filter(|(part, _)| !part.trim().is_empty());
    filled
        .map(|(part, span)| {
            read(part).ok_or_else(|| Mistake { cause: text!("guess-misshapen"), span })
        })
        .collect()
}

impl Law {
    /// Each name that has no meaning is a free constant. So is one that is given a first guess, such as `g`.
    pub fn read(
        typed: &str,
        first_guesses: &str,
        (constants, gravity): (&Constants, f64),
    ) -> Result<Self, Mistake> {
        let guessed = Constants(guesses(first_guesses, gravity).unwrap_or_default());
        let fixed = Constants(
            constants.iter().filter(|each| guessed.value(&each.0).is_none()).cloned().collect(),
        );
        let plain = Vocabulary {
            variables: Vocabulary::OF_PLOT,
            constants: &fixed,
            gravity: Some(gravity),
        };
        let defined = formula::defined_names(typed);
        let mut names: Vec<String> = Vec::new();
        for name in formula::names_in(typed) {
            let is_known = name == "π" || plain.names().any(|known| known == name);
            let is_guessed =
                guessed.value(&name).is_some() && !Vocabulary::OF_PLOT.contains(&&*name);
            if (!is_known || is_guessed) && !defined.contains(&name) && !names.contains(&name) {
                names.push(name);
            }
            if names.len() > limits::FREE_CONSTANTS {
                return Err(Mistake {
                    cause: text!("too-many-free", limit = limits::FREE_CONSTANTS),
                    span: 0..0,
                });
            }
        }
        let variables: Vec<&str> =
            Vocabulary::OF_PLOT.iter().copied().chain(names.iter().map(String::as_str)).collect();
        let formula = Vocabulary { variables: &variables, ..plain }.read(typed)?;
        let free = Vocabulary::OF_PLOT.len()..variables.len();
        Ok(Self {
            typed: typed.trim().to_owned(),
            guesses: names.iter().map(|name| guessed.value(name)).collect(),
            with_slopes: free
                .fold(formula.clone(), |formula, constant| formula.with_derivative(0, constant)),
            is_built_in: false,
            is_polynomial: false,
            names,
            formula,
        })
    }

    pub fn at(&self, x: f64, constants: &[f64]) -> Option<f64> {
        self.formula.at(&variables(x, constants))
    }

    /// Its derivative by each constant.
    pub fn slopes_at(
        &self,
        x: f64,
        constants: &[f64],
    ) -> Option<impl Iterator<Item = f64> + use<>> {
        Some(self.with_slopes.values_at(&variables(x, constants))?.into_iter().skip(1))
    }
}

fn variables(x: f64, constants: &[f64]) -> SmallVec<[f64; 16]> {
    [x, x].iter().chain(constants).copied().collect()
}
