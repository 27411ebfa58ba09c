//! From bytes to text, in whatever encoding an editor saved them.

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

/// The text with plain line ends, or else the line of the first byte that fits no encoding.
pub fn decode(mut bytes: Vec<u8>) -> Result<String, usize> {
    let (marked, mark) = Encoding::for_bom(&bytes).unzip();
    bytes.drain(..mark.unwrap_or(0));
    // A scene begins with plain letters, each of which has a zero byte in UTF-16.
    let known = marked.or(match bytes[..] {
        [1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    });
    let text = match known.filter(|&encoding| encoding != UTF_8) {
        Some(wide) => strictly(wide, &bytes)?,
        None => match String::from_utf8(bytes) {
            Ok(text) => text,
            // GB18030 takes in GBK, which is what Notepad calls ANSI in China.
            Err(error) if known.is_none() => {
                strictly(GB18030, error.as_bytes()).or_else(|line| {
                    strictly(UTF_8, error.as_bytes()).map_err(|other| other.max(line))
                })?
            }
            Err(error) => strictly(UTF_8, error.as_bytes())?,
        },
    };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
}

fn strictly(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, usize> {
    match encoding.decode_without_bom_handling(bytes) {
        (text, false) => Ok(text.into_owned()),
        (text, true) => Err(1 + text
            .chars()
            .take_while(|&letter| letter != char::REPLACEMENT_CHARACTER)
            .filter(|&letter| letter == '\n')
            .count()),
    }
}
