//! A scene in the fragment of a link, which a browser never sends to the server. `docs/browser.md` has the format.
//!
//! Links are stored data: every version that has been released must go on opening.

use base64::prelude::*;
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::{deflate, inflate};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{InputError, Source, advice, built_in, excerpt};
use crate::text::{Language, text};

const VERSION: u64 = 1;
/// The characters of the longest fragment, and the bytes of the largest scene that one may unpack to.
const LONGEST: usize = 100_000;
const LARGEST_SCENE: usize = 4 << 20;
/// It stands for the page, where none is known.
pub const NO_PAGE: &str = "sloshbox:";
const KEYS: [&str; 7] = ["v", "scene", "data", "set", "lang", "paused", "embed"];
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'=');

#[derive(Clone, Debug)]
pub struct ShareLink {
    pub source: Source,
    pub language: Option<Language>,
    pub paused: bool,
    /// Whether it shows only the scene, its sliders and the transport bar.
    pub embed: bool,
}

fn refused(cause: String) -> InputError {
    InputError::new(text!("share-link"), cause)
}

impl ShareLink {
    pub fn is_one(written: &str) -> bool {
        let start = written.trim_start().chars().take(9).collect::<String>().to_lowercase();
        ["http://", "https://", "file://", NO_PAGE, "#"].iter().any(|each| start.starts_with(each))
    }

    /// What follows the `#`. There is none for a scene that is too large.
    pub fn fragment(&self) -> Option<String> {
        let Source { name, text, settings } = &self.source;
        let is_built_in = built_in::find(name) == Some(text);
        let mut parts =
            vec![if is_built_in { format!("scene={name}") } else { format!("v={VERSION}") }];
        parts.extend(
            settings.iter().map(|each| format!("set={}", utf8_percent_encode(each, ESCAPED))),
        );
        parts.extend(self.language.map(|language| format!("lang={}", language.tag())));
        let flags = [("paused", self.paused), ("embed", self.embed)];
        parts.extend(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned()));
        if !is_built_in {
            (text.len() <= LARGEST_SCENE).then_some(())?;
            // It comes last, so that its checksum shows whether the link has been cut short.
            let packed = deflate::compress_to_vec_zlib(text.as_bytes(), 9);
            parts.push(format!("data={}", BASE64_URL_SAFE_NO_PAD.encode(packed)));
        }
        Some(parts.join("&")).filter(|fragment| fragment.len() <= LONGEST)
    }

    pub fn read(written: &str) -> Result<Self, InputError> {
        let fragment = written.split_once('#').unwrap_or_default().1;
        // An e-mail program may have broken it into lines.
        let fragment = fragment.trim().replace(['\r', '\n'], "");
        if fragment.len() > LONGEST {
            return Err(refused(text!("link-too-many-characters", limit = LONGEST)));
        }
        let split = |part: &str| {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            (key.to_lowercase(), percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        let pairs: Vec<_> =
            fragment.split('&').filter(|part| !part.is_empty()).map(split).collect();
        let all = |key| pairs.iter().filter(move |pair| pair.0 == key).map(|pair| pair.1.clone());
        let one = |key| all(key).next();
        match one("v").map_or(Ok(VERSION), |version| version.parse()) {
            Ok(1..=VERSION) => {}
            Ok(newer @ 2..) => return Err(refused(text!("link-newer", version = newer))),
            _ => return Err(refused(text!("link-damaged"))),
        }
        let source = match (one("data"), one("scene")) {
            (Some(data), _) => Source::new(&text!("share-link"), unpack(&data).map_err(refused)?),
            (None, Some(name)) => built_in_source(&name.to_lowercase())?,
            (None, None) => return Err(refused(text!("link-without-scene"))),
        };
        if let Some((key, _)) = pairs.iter().find(|pair| !KEYS.contains(&&*pair.0)) {
            let advice = advice(key, KEYS.into_iter());
            return Err(refused(text!("link-unknown-key", key = excerpt(key), advice = advice)));
        }
        let flag = |key| one(key).is_some_and(|value| !["0", "false"].contains(&&*value));
        Ok(Self {
            source: source.with(&all("set").collect::<Vec<_>>()),
            language: one("lang").and_then(|tag| Language::of_tag(&tag)),
            paused: flag("paused"),
            embed: flag("embed"),
        })
    }
}

fn built_in_source(name: &str) -> Result<Source, InputError> {
    built_in::find(name).map(|text| Source::new(name, text)).ok_or_else(|| {
        let advice = advice(name, built_in::ALL.iter().map(|(name, _)| *name));
        refused(text!("link-unknown-scene", name = excerpt(name), advice = advice))
    })
}

fn unpack(data: &str) -> Result<String, String> {
    let decode = |data: &[u8]| BASE64_URL_SAFE_NO_PAD.decode(data).ok();
    // A cut may fall within a group of four letters.
    let whole_groups = || decode(&data.as_bytes()[..data.len() / 4 * 4]);
    let packed =
        decode(data.as_bytes()).or_else(whole_groups).ok_or_else(|| text!("link-damaged"))?;
    match inflate::decompress_to_vec_zlib_with_limit(&packed, LARGEST_SCENE) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| text!("link-damaged")),
        Err(error) => Err(match error.status {
            TINFLStatus::HasMoreOutput => text!("link-too-large", limit = LARGEST_SCENE >> 20),
            TINFLStatus::FailedCannotMakeProgress => text!("link-cut-short"),
            _ => text!("link-damaged"),
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Random;

    const SCENE: &str = "format = 1\ntitle = '小球 <b>&#%'\n[[ball]]\nposition = [1, 2]\n";

    fn link_to(source: Source) -> Option<String> {
        let link =
            ShareLink { source, language: Some(Language::Chinese), paused: true, embed: false };
        link.fragment().map(|fragment| format!("https://example.org/a/#{fragment}"))
    }

    fn cause(link: &str) -> String {
        ShareLink::read(link).unwrap_err().cause
    }

    #[test]
    fn a_link_gives_back_its_scene_its_settings_and_its_options() {
        let settings = ["title=a & b #1 100% 中".to_owned(), "world.gravity=[0, 1e+1]".to_owned()];
        let written = link_to(Source::new("", SCENE).with(&settings)).unwrap();
        for written in [written.clone(), format!(" {}\r\n{} ", &written[..70], &written[70..])] {
            let read = ShareLink::read(&written).unwrap();
            assert_eq!(
                (read.source.text.as_str(), &read.source.settings[..]),
                (SCENE, &settings[..])
            );
            assert!(read.paused && !read.embed && read.language == Some(Language::Chinese));
        }
    }

    #[test]
    fn a_built_in_scene_has_a_short_link() {
        let source = built_in_source("tank").unwrap().with(&["bottle.tank.fill=0.3".to_owned()]);
        let short = "https://example.org/a/#scene=tank&set=bottle.tank.fill=0.3&lang=zh&paused";
        assert_eq!(link_to(source).unwrap(), short);
        assert!(ShareLink::read("#Scene=Tank&EMBED").unwrap().embed);
        assert!(
            cause("#scene=tnak").contains("tank") && cause("#scene=tank&embd").contains("embed")
        );
    }

    #[test]
    fn a_cut_or_a_changed_letter_anywhere_in_the_scene_is_told() {
        let link = link_to(Source::new("", SCENE)).unwrap();
        for place in link.find("v=1").unwrap() + 3..link.len() {
            assert!(cause(&link[..place]).contains("cut short"), "{}", &link[..place]);
        }
        for place in link.find("data=").unwrap() + 5..link.len() {
            let other = if &link[place..=place] == "A" { "g" } else { "A" };
            let read = ShareLink::read(&[&link[..place], other, &link[place + 1..]].concat());
            // A few bits only fill up a byte.
            assert!(read.map_or(true, |read| *read.source.text == SCENE));
        }
        assert!(cause("#v=1&data=小球小球").contains("damaged"));
        assert!(cause("#v=2&novelty").contains("newer"));
    }

    #[test]
    fn what_is_past_a_limit_is_neither_written_nor_read() {
        let mut random = Random::new(0);
        let noise: String = (0..LONGEST / 6).map(|_| random.normal().to_string()).collect();
        let blank = " ".repeat(LARGEST_SCENE + 1);
        let bomb =
            BASE64_URL_SAFE_NO_PAD.encode(deflate::compress_to_vec_zlib(blank.as_bytes(), 9));
        assert!(cause(&format!("#data={bomb}")).contains("4 MB"));
        assert!(cause(&format!("#data={noise}")).contains("100000"));
        assert!([noise, blank].into_iter().all(|text| link_to(Source::new("", text)).is_none()));
    }
}
