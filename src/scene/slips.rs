//! Names the slips that come from a keyboard set to another language, or from a word processor.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::text;

/// The plain character that one was typed for.
pub fn plain(typed: char) -> Option<char> {
    Some(match typed {
        '！'..='～' => char::from_u32(typed as u32 - 0xfee0)?,
        '“' | '”' | '„' | '「' | '」' => '"',
        '‘' | '’' => '\'',
        '【' => '[',
        '】' => ']',
        '。' => '.',
        '、' => ',',
        '−' | '–' | '—' => '-',
        '\u{3000}' | '\u{a0}' | '\u{202f}' => ' ',
        _ => return None,
    })
}

/// What is wrong with a line or a value that could not be read, if it is such a slip.
pub fn slip_in(written: &str) -> Option<String> {
    let pattern = |pattern| Regex::new(pattern).expect("a valid pattern");
    static TEXTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""([^"\\\n]|\\.)*"|'[^'\n]*'|#.*"#).expect("a valid pattern")
    });
    let bare = TEXTS.replace_all(written, "\"\"");
    // A text that was never closed may end in a curly quote, after any other full-width characters.
    let bare = bare
        .rfind(['”', '’'])
        .filter(|_| bare.contains('"') && !bare.contains("\"\""))
        .map_or(&*bare, |at| &bare[at..]);
    if let Some((typed, plain)) = bare.chars().find_map(|typed| Some((typed, plain(typed)?))) {
        let message = match plain {
            '"' | '\'' if !('！'..='～').contains(&typed) => "slip-curly-quote",
            ' ' => "slip-wide-space",
            '-' if typed != '－' => "slip-dash",
            _ => "slip-full-width",
        };
        return Some(text!(message, typed = typed, plain = plain));
    }
    if let Some(word) = pattern("True|False|TRUE|FALSE").find(bare).filter(|_| bare.contains('=')) {
        return Some(text!(
            "slip-case",
            typed = word.as_str(),
            plain = word.as_str().to_lowercase()
        ));
    }
    // In a list, `1,5` may well be two numbers, unless other commas there have a space or are semicolons.
    let is_lone = pattern(r"=[ \t]*[-+]?[0-9]+,[0-9]").is_match(bare);
    let is_spaced = pattern(r"[0-9], |;").is_match(bare);
    let is_crowded =
        pattern(r"^\[[-+]?[0-9]+,[0-9]+,[-+]?[0-9]+(,[0-9]+)?\]$|^\[[-+]?[0-9]+,-[0-9]+,[0-9]+\]$")
            .is_match(bare);
    let number =
        pattern("[-+]?[0-9]+,[0-9]+").find(bare).filter(|_| is_lone || is_spaced || is_crowded)?;
    Some(text!(
        "slip-decimal-comma",
        typed = number.as_str(),
        plain = number.as_str().replace(',', ".")
    ))
}

/// Of a word that is known, but not in capitals or full-width letters.
pub fn miswritten<'a>(word: &str, mut known: impl Iterator<Item = &'a str>) -> Option<String> {
    let narrow: String = word.chars().map(|typed| plain(typed).unwrap_or(typed)).collect();
    let meant = known.find(|known| known.eq_ignore_ascii_case(&narrow) && *known != word)?;
    Some(text!(
        if narrow == word { "slip-case" } else { "slip-full-width" },
        typed = word,
        plain = meant
    ))
}
