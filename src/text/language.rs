//! The languages, and which of them is in use.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fluent_bundle::FluentResource;
use fluent_bundle::concurrent::FluentBundle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    /// Simplified.
    Chinese,
}

static CURRENT: AtomicUsize = AtomicUsize::new(Language::English as usize);

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    pub fn current() -> Self {
        Self::ALL[CURRENT.load(Relaxed)]
    }

    pub fn make_current(self) {
        CURRENT.store(self as usize, Relaxed);
    }

    pub fn tag(self) -> &'static str {
        ["en", "zh"][self as usize]
    }

    /// From a tag such as `zh`, `zh-Hans-CN` or `zh_CN.UTF-8`.
    pub fn of_tag(tag: &str) -> Option<Self> {
        let first = tag.split(['-', '_', '.']).next()?;
        Self::ALL.into_iter().find(|language| language.tag().eq_ignore_ascii_case(first))
    }

    /// The first that the user's system asks for.
    pub fn of_system() -> Self {
        sys_locale::get_locales().find_map(|tag| Self::of_tag(&tag)).unwrap_or(Self::English)
    }

    /// Its messages, and then its words for the built-in scenes, whose files are in English.
    pub fn sources(self) -> [&'static str; 2] {
        match self {
            Self::English => [include_str!("../../assets/locales/en.ftl"), ""],
            Self::Chinese => [
                include_str!("../../assets/locales/zh.ftl"),
                include_str!("../../assets/locales/zh-scenes.ftl"),
            ],
        }
    }

    pub(super) fn messages(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [LazyLock<FluentBundle<FluentResource>>; 2] = [
            LazyLock::new(|| Language::English.read()),
            LazyLock::new(|| Language::Chinese.read()),
        ];
        &BUNDLES[self as usize]
    }

    fn read(self) -> FluentBundle<FluentResource> {
        let mut bundle =
            FluentBundle::new_concurrent(vec![self.tag().parse().expect("a language tag")]);
        // Terminals and egui would show the invisible marks that isolate each argument.
        bundle.set_use_isolating(false);
        for source in self.sources() {
            let resource = FluentResource::try_new(source.to_owned()).expect("it is valid Fluent");
            bundle.add_resource(resource).expect("it states each key once");
        }
        bundle
    }
}
