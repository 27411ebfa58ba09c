//! The fonts: Noto Sans and the Chinese inside the program, then egui's own, then the system's for the user's own text.

use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{Context, FontData, FontDefinitions, FontFamily};
use resvg::usvg::fontdb;

use super::theme::bold_family;
use crate::text::{BOLD_FONT, CHINESE_FONT, FONT};

/// From each list, the first that is installed: for the rest of Chinese and Japanese, for Korean, and
/// for other scripts and symbols.
const SYSTEM_FAMILIES: [&[&str]; 3] = [
    &[
        "Microsoft YaHei",
        "SimSun",
        "PingFang SC",
        "Hiragino Sans GB",
        "Noto Sans CJK SC",
        "Source Han Sans SC",
        "WenQuanYi Micro Hei",
        "Droid Sans Fallback",
    ],
    &["Malgun Gothic", "Apple SD Gothic Neo", "NanumGothic"],
    &["Segoe UI", "Arial Unicode MS", "DejaVu Sans", "Noto Sans"],
];

fn add(context: &Context, name: &str, data: FontData) {
    let families = [FontFamily::Proportional, FontFamily::Monospace, bold_family()];
    let last = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    context.add_font(FontInsert::new(name, data, last.into()));
}

pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    for (name, font) in [("Regular", FONT), ("Bold", BOLD_FONT), ("Chinese", CHINESE_FONT)] {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(font).into());
    }
    // Before the fonts of icons, which have odd shapes for some of its punctuation.
    fonts.families.values_mut().for_each(|family| family.insert(1, "Chinese".to_owned()));
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, first) in [(FontFamily::Proportional, "Regular"), (bold_family(), "Bold")] {
        fonts.families.insert(family, [&[first.to_owned()], &fallbacks[..]].concat());
    }
    context.set_fonts(fonts);
    // A system may take seconds to list its fonts. Tests must not depend on them.
    if !cfg!(test) {
        let context = context.clone();
        crate::platform::spawn(move || add_system_fonts(&context));
    }
}

fn add_system_fonts(context: &Context) {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    for names in SYSTEM_FAMILIES {
        let families: Vec<_> = names.iter().map(|name| fontdb::Family::Name(name)).collect();
        let face = fonts.query(&fontdb::Query { families: &families, ..Default::default() });
        let read = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
        if let Some(data) = face.and_then(|face| fonts.with_face_data(face, read)) {
            add(context, names[0], data);
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{self, FontId};

    use crate::scene::built_in;
    use crate::text::{Language, lookup};

    #[test]
    fn the_programs_own_fonts_have_every_character_of_every_message() {
        let context = egui::Context::default();
        super::install(&context);
        context.run_ui(egui::RawInput::default(), |_| ()).textures_delta.clear();
        let has = |letter: char| {
            context.fonts_mut(|fonts| fonts.has_glyph(&FontId::proportional(14.0), letter))
        };
        let letters = Language::Chinese
            .sources()
            .into_iter()
            .flat_map(str::chars)
            .filter(|letter| *letter > '\u{2e7f}');
        let lacking: String = letters.filter(|&letter| !has(letter)).collect();
        assert_eq!(lacking, "", "run assets/fonts/subset.py");
        assert!(!has('龘'));
    }

    #[test]
    fn every_built_in_scene_has_its_title_its_description_and_its_plots_in_chinese() {
        assert!(built_in::KEYS.len() > 2 * built_in::ALL.len());
        // By name too, since two scenes with the same words would share one entry.
        let of_scenes = built_in::ALL
            .iter()
            .flat_map(|(name, _)| [format!("scene-{name}"), format!("scene-{name}.description")]);
        for key in of_scenes.chain(built_in::KEYS.values().cloned()) {
            assert!(
                lookup(Language::Chinese, &key, &[]).is_some_and(|words| !words.is_ascii()),
                "{key}"
            );
        }
    }
}
