//! Everything that a user reads, looked up by message key in `assets/locales`.

mod advice;
mod language;
mod numbers;

pub use advice::{advice, excerpt};
use fluent_bundle::FluentArgs;
pub use language::Language;
pub use numbers::{AxisUnit, clock_reading, duration, figure, human, with_uncertainty};

/// The message for a key, with its arguments filled in: `text!("saved", file = name)`.
macro_rules! text {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text::message($key, &[$((stringify!($name), $value.to_string())),*])
    };
}
pub(crate) use text;

/// A key may name an attribute, as in `world-drag.help`. An unknown key stands for itself.
pub fn message(key: &str, arguments: &[(&str, String)]) -> String {
    lookup(Language::current(), key, arguments).unwrap_or_else(|| key.to_owned())
}

pub fn lookup(language: Language, key: &str, arguments: &[(&str, String)]) -> Option<String> {
    let messages = language.messages();
    let pattern = match key.split_once('.') {
        Some((id, attribute)) => messages.get_message(id)?.get_attribute(attribute)?.value(),
        None => messages.get_message(key)?.value()?,
    };
    let arguments: FluentArgs =
        arguments.iter().map(|(name, value)| (*name, value.as_str())).collect();
    Some(messages.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned())
}

/// Latin, Greek and Cyrillic letters, and the signs of mathematics.
pub const FONT: &[u8] = include_bytes!("../assets/fonts/NotoSans-Regular-Subset.ttf");
pub const BOLD_FONT: &[u8] = include_bytes!("../assets/fonts/NotoSans-Bold-Subset.ttf");
/// The Chinese that the program needs, and the 3,755 commonest characters besides.
pub const CHINESE_FONT: &[u8] = include_bytes!("../assets/fonts/NotoSansSC-Subset.otf");

/// The fewest digits that read back as exactly this number.
pub fn exact(number: f64) -> String {
    if number == 0.0 || (1e-5..1e15).contains(&number.abs()) {
        // Adding zero turns −0 into 0.
        format!("{}", number + 0.0)
    } else {
        format!("{number:e}")
    }
}

/// A number rounded to so many significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// The least 1, 2 or 5 times a power of ten that is no less.
pub fn round_up(least: f64) -> f64 {
    let decade = libm::exp10(libm::log10(least).floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| decade * factor >= least);
    rounded(decade * factor.unwrap_or(10.0), 1)
}

/// A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text.
pub fn as_cell(name: &str) -> String {
    let formula =
        name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    if formula { format!("'{name}") } else { name.to_owned() }
}

/// A number for a terminal or a message, to so many significant digits.
pub fn readable(number: f64, digits: usize) -> String {
    let number = rounded(number, digits);
    if number == 0.0 || (1e-3..1e7).contains(&number.abs()) {
        exact(number)
    } else {
        format!("{number:e}")
    }
}

pub fn brief(number: f64) -> String {
    readable(number, 4)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::path::Path;

    use super::*;

    fn sources(folder: &Path) -> String {
        let read = |path: &Path| {
            if path.is_dir() { sources(path) } else { std::fs::read_to_string(path).unwrap() }
        };
        std::fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    /// Each message's and each attribute's key, with the variables that it uses.
    fn keys_and_variables(source: &str) -> BTreeMap<String, BTreeSet<&str>> {
        let (mut all, mut id, mut key) = (BTreeMap::<_, BTreeSet<_>>::new(), "", String::new());
        let variable = regex::Regex::new(r"\$[a-z_]+").unwrap();
        for line in source.lines().filter(|line| !line.starts_with('#')) {
            match line.split_once(" =").map(|(name, _)| name) {
                Some(name) if !name.starts_with(' ') => (id, key) = (name, name.to_owned()),
                Some(name) if name.trim().starts_with('.') => key = format!("{id}{}", name.trim()),
                _ => {}
            }
            all.entry(key.clone())
                .or_default()
                .extend(variable.find_iter(line).map(|found| found.as_str()));
        }
        all
    }

    #[test]
    fn no_message_lacks_a_translation_or_a_variable() {
        let [english, chinese] =
            Language::ALL.map(|language| keys_and_variables(language.sources()[0]));
        assert!(english.len() > 900);
        for (key, variables) in english.iter().filter(|(key, _)| !key.is_empty()) {
            assert_eq!(chinese.get(key), Some(variables), "{key}");
            assert!(lookup(Language::Chinese, key, &[]).is_some(), "{key}");
        }
        assert_eq!(english.len(), chinese.len());
    }

    #[test]
    fn every_key_that_the_source_asks_for_has_a_message() {
        let source = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let calls = source.split(concat!("text", "!(")).skip(1);
        let keys: Vec<_> = calls
            .filter_map(|call| call.trim_start().strip_prefix('"')?.split('"').next())
            .collect();
        assert!(keys.len() > 80);
        for key in keys {
            assert_ne!(message(key, &[]), key);
        }
    }
}
