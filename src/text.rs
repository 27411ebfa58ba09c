//! Everything that a user reads, looked up by message key in `assets/locales`.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

const ENGLISH: &str = include_str!("../assets/locales/en.ftl");

static MESSAGES: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| {
    let mut bundle = FluentBundle::new_concurrent(vec!["en".parse().expect("a language tag")]);
    // Terminals and egui would show the invisible marks that isolate each argument.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(ENGLISH.to_owned()).expect("en.ftl is valid Fluent");
    bundle.add_resource(resource).expect("en.ftl states each key once");
    bundle
});

/// The message for a key, with its arguments filled in: `text!("saved", file = name)`.
macro_rules! text {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text::message($key, &[$((stringify!($name), $value.to_string())),*])
    };
}
pub(crate) use text;

/// A key may name an attribute, as in `world-drag.help`. An unknown key stands for itself.
pub fn message(key: &str, arguments: &[(&str, String)]) -> String {
    let pattern = match key.split_once('.') {
        Some((id, attribute)) => MESSAGES
            .get_message(id)
            .and_then(|message| message.get_attribute(attribute))
            .map(|attribute| attribute.value()),
        None => MESSAGES.get_message(key).and_then(|message| message.value()),
    };
    let Some(pattern) = pattern else { return key.to_owned() };
    let arguments: FluentArgs =
        arguments.iter().map(|(name, value)| (*name, value.as_str())).collect();
    MESSAGES.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned()
}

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
    let decade = 10_f64.powf(least.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| decade * factor >= least);
    rounded(decade * factor.unwrap_or(10.0), 1)
}

/// A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text.
pub fn as_cell(name: &str) -> String {
    let formula =
        name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    if formula { format!("'{name}") } else { name.to_owned() }
}

/// A number for the eye, to so many significant digits.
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
    use std::path::Path;

    use super::*;

    fn sources(folder: &Path) -> String {
        let read = |path: &Path| {
            if path.is_dir() { sources(path) } else { std::fs::read_to_string(path).unwrap() }
        };
        std::fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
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
