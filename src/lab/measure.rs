//! What is asked of a run, as `--measure` takes it: `ball.bob.x:decay@2..10`, `t:when(collisions > 0)` or `success(ball.0.x > 3)`.

use std::fmt;

use crate::model::Statistic;
use crate::scene::{InputError, advice, excerpt};
use crate::text::{exact, text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measure {
    /// Of a quantity. A success has none.
    pub path: String,
    pub statistic: Statistic,
    pub condition: String,
    /// The first and the last time on the scene's clock that count.
    pub from: Option<f64>,
    pub to: Option<f64>,
}

impl Measure {
    pub fn parse(written: &str) -> Result<Self, InputError> {
        Self::read(written.trim()).map_err(|cause| Self::refusal(written, cause))
    }

    pub fn refusal(written: &str, cause: String) -> InputError {
        InputError::new(format!("--measure {}", excerpt(written)), cause)
    }

    fn read(written: &str) -> Result<Self, String> {
        // A name may have `@` or a colon in it, but then a key comes after.
        let is_stretch = |(_, times): &(&str, &str)| {
            times.contains("..") || !times.contains(char::is_alphabetic)
        };
        let (written, [from, to]) = match written.rsplit_once('@').filter(is_stretch) {
            Some((rest, times)) => {
                (rest.trim(), stretch(times).ok_or_else(|| text!("stretch-misshapen"))?)
            }
            None => (written, [None; 2]),
        };
        let bracketed = |opening: &str| written.strip_suffix(')')?.split_once(opening);
        let (path, statistic, condition) = if let Some(("", condition)) = bracketed("success(") {
            ("", Statistic::Success, condition)
        } else if let Some((path, condition)) = bracketed(":when(") {
            (path, Statistic::When, condition)
        } else if let Some((path, word)) =
            written.rsplit_once(':').filter(|(_, word)| !word.contains('.'))
        {
            (path, statistic(word)?, "")
        } else {
            (written, Statistic::Final, "")
        };
        Ok(Self { path: path.to_owned(), statistic, condition: condition.to_owned(), from, to })
    }

    /// The part of a run from `start` to `end` that counts.
    pub fn stretch(&self, [start, end]: [f64; 2]) -> [f64; 2] {
        [self.from.map_or(start, |from| from.max(start)), self.to.map_or(end, |to| to.min(end))]
    }
}

/// Reads `FROM..TO`, of which either may be left out.
pub fn stretch(times: &str) -> Option<[Option<f64>; 2]> {
    let read = |end: &str| match end.trim() {
        "" => Some(None),
        end => end.parse().ok().filter(|time: &f64| time.is_finite()).map(Some),
    };
    let (from, to) = times.split_once("..")?;
    let (from, to) = (read(from)?, read(to)?);
    from.zip(to).is_none_or(|(from, to)| from <= to).then_some([from, to])
}

fn statistic(word: &str) -> Result<Statistic, String> {
    match Statistic::ALL.into_iter().find(|statistic| statistic.name() == word.trim()) {
        Some(statistic) if statistic.has_condition() => Err(text!("condition-missing")),
        Some(statistic) => Ok(statistic),
        None => {
            let advice = advice(word, Statistic::ALL.map(Statistic::name).into_iter());
            Err(text!("no-such-statistic", word = excerpt(word), advice = advice))
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { path, statistic, condition, from, to } = self;
        match statistic {
            Statistic::Success => write!(f, "success({condition})")?,
            Statistic::When => write!(f, "{path}:when({condition})")?,
            _ => write!(f, "{path}:{}", statistic.name())?,
        }
        let [from, to] = [from, to].map(|end| end.map(exact).unwrap_or_default());
        if from.is_empty() && to.is_empty() { Ok(()) } else { write!(f, "@{from}..{to}") }
    }
}
