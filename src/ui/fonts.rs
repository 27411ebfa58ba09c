//! The fonts: egui's own, then the Chinese inside the program, then the system's for the user's own text.

use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{Context, FontData, FontFamily};
use resvg::usvg::fontdb;

use crate::text::CHINESE_FONT;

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
    let families = [FontFamily::Proportional, FontFamily::Monospace];
    let last = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    context.add_font(FontInsert::new(name, data, last.into()));
}

pub fn install(context: &Context) {
    add(context, "Chinese", FontData::from_static(CHINESE_FONT));
    // A system may take seconds to list its fonts. Tests must not depend on them.
    if !cfg!(test) {
        let context = context.clone();
        std::thread::spawn(move || add_system_fonts(&context));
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
