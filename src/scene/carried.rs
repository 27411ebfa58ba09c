//! The scene that an exported figure carries: in the metadata of an SVG, or in a text chunk of a PNG.
//!
//! Either holds a TOML table of the scene's text, `scene`, and of the settings that go with it, `set`.

use std::io;
use std::path::Path;

use base64::prelude::*;
use png::text_metadata::ITXtChunk;

use super::{InputError, Source};
use crate::model::limits;
use crate::text::text;

/// The keyword of the chunk, and the id of the element.
const NAME: &str = "sloshbox-scene";

pub fn is_picture(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["svg", "png"].iter().any(|each| ending.eq_ignore_ascii_case(each)))
}

fn packed(source: &Source) -> String {
    let mut table = toml::Table::new();
    table.insert("set".into(), source.settings.clone().into());
    table.insert("scene".into(), source.text.as_str().into());
    table.to_string()
}

fn unpacked(name: &str, packed: &str) -> Option<Source> {
    let table: toml::Table = packed.parse().ok()?;
    let settings: Vec<String> = table.get("set")?.clone().try_into().ok()?;
    Some(Source::new(name, table.get("scene")?.as_str()?).with(&settings))
}

/// In Base64, since XML cannot hold every character that a scene may.
pub fn svg_element(source: &Source) -> String {
    format!("<metadata id=\"{NAME}\">{}</metadata>\n", BASE64_STANDARD.encode(packed(source)))
}

pub fn png_chunk(source: &Source) -> ITXtChunk {
    let mut chunk = ITXtChunk::new(NAME, packed(source));
    chunk.compressed = true;
    chunk
}

pub fn extract(path: &Path, bytes: &[u8]) -> Result<Source, InputError> {
    let packed = in_png(bytes).or_else(|| in_svg(bytes));
    packed
        .and_then(|packed| unpacked(&path.to_string_lossy(), &packed))
        .ok_or_else(|| InputError::new(path.display(), text!("picture-without-scene")))
}

fn in_png(bytes: &[u8]) -> Option<String> {
    let picture = png::Decoder::new(io::Cursor::new(bytes)).read_info().ok()?;
    let mut chunk = picture.info().utf8_text.iter().find(|chunk| chunk.keyword == NAME)?.clone();
    chunk.decompress_text_with_limit(limits::FILE_BYTES as usize).ok()?;
    chunk.get_text().ok()
}

fn in_svg(bytes: &[u8]) -> Option<String> {
    let drawing = roxmltree::Document::parse(str::from_utf8(bytes).ok()?).ok()?;
    let element = drawing.descendants().find(|node| node.attribute("id") == Some(NAME))?;
    String::from_utf8(BASE64_STANDARD.decode(element.text()?.trim()).ok()?).ok()
}
