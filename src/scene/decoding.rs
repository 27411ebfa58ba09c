//! From bytes to text, for scenes and measured tables alike.

use std::borrow::Cow;

use encoding_rs::{GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, or else the line of its first zero byte, which no text has.
///
/// The order is fixed, since stored files rely on it. A statistical detector has too little to go on
/// in a header or a name, and misreads `角度(°)` in GBK or `m/s²` in Windows-1252.
pub fn decode(bytes: Vec<u8>) -> Result<String, usize> {
    let encoding = match bytes[..] {
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        _ if str::from_utf8(&bytes).is_ok() => UTF_8,
        // It takes in GBK, which is what Notepad calls ANSI in China.
        _ if !GB18030.decode(&bytes).2 => GB18030,
        _ => WINDOWS_1252,
    };
    // A byte-order mark overrules the encoding.
    let text = match encoding.decode(&bytes).0 {
        // A scene may be a gigabyte long, so plain UTF-8 is not copied.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        text => text.into_owned(),
    };
    match text.find('\0') {
        Some(zero) => Err(1 + text[..zero].matches('\n').count()),
        None => Ok(text),
    }
}
