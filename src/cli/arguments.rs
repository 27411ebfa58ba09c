//! Reads the command line in the user's language, which must therefore be known before the rest.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, CommandFactory, FromArgMatches};

use super::{Arguments, Failure};
use crate::editor::preferences::Preferences;
use crate::scene::InputError;
use crate::text::{Language, text};

/// A request for help, or a mistake that is told in English, ends the program here.
pub fn read() -> Result<Arguments, Failure> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let language = take_language(&mut words).or_else(|| Preferences::usual().language());
    language.unwrap_or_else(Language::of_system).make_current();
    let parsed = translated(Arguments::command()).try_get_matches_from(words);
    parsed.and_then(|matches| Arguments::from_arg_matches(&matches)).map_err(
        |error| match explained(&error) {
            Some(mistake) if Language::current() != Language::English => mistake.into(),
            _ => error.exit(),
        },
    )
}

/// Takes `--lang` out, so that it may stand before a command as well as after. A wrong one is left for clap.
fn take_language(words: &mut Vec<OsString>) -> Option<Language> {
    let text = |at: usize| words.get(at).and_then(|word| word.to_str()).unwrap_or_default();
    let at =
        (0..words.len()).find(|&at| text(at) == "--lang" || text(at).starts_with("--lang="))?;
    let (tag, last) =
        text(at).strip_prefix("--lang=").map_or((text(at + 1), at + 1), |tag| (tag, at));
    let language = Language::of_tag(tag)?;
    words.drain(at..=last);
    Some(language)
}

/// Puts the words that clap supplies into the user's language.
fn translated(command: Command) -> Command {
    let heading = |argument: Arg| {
        let heading =
            text!(if argument.is_positional() { "help-arguments" } else { "help-options" });
        argument.help_heading(&*heading.leak())
    };
    let help =
        Arg::new("help").short('h').long("help").action(ArgAction::Help).help(text!("help-help"));
    let template =
        format!("{{about-with-newline}}\n{} {{usage}}\n\n{{all-args}}", text!("help-usage"));
    let version = Arg::new("version")
        .short('V')
        .long("version")
        .action(ArgAction::Version)
        .help(text!("help-version"));
    let version = command.get_version().map(|_| version);
    (command.disable_help_flag(true).disable_version_flag(true).arg(help).args(version))
        .help_template(template)
        .subcommand_help_heading(&*text!("help-commands").leak())
        .mut_args(heading)
        .mut_subcommands(translated)
}

fn explained(error: &clap::Error) -> Option<InputError> {
    let part = |kind| error.get(kind).map(ToString::to_string);
    let (place, value) = (
        part(ContextKind::InvalidArg).or_else(|| part(ContextKind::InvalidSubcommand))?,
        part(ContextKind::InvalidValue),
    );
    let cause = match (error.kind(), value.filter(|value| !value.is_empty())) {
        (ErrorKind::MissingRequiredArgument, _) => text!("flag-missing"),
        (ErrorKind::InvalidValue | ErrorKind::ValueValidation, Some(value)) => {
            text!("flag-bad-value", value = value)
        }
        (ErrorKind::InvalidValue, None) => text!("flag-no-value"),
        (
            ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand | ErrorKind::ArgumentConflict,
            _,
        ) => text!("flag-unexpected"),
        _ => return None,
    };
    Some(InputError::new(place, cause))
}
