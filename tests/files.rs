//! Scenes as people's editors save them, and as earlier releases did.

use encoding_rs::{GBK, WINDOWS_1252};

use crate::harness::*;

const CLEAN: &str = "format = 1\ntitle = \"斜面，“测试”\"\ndescription = \"\"\"一行\n两行\"\"\"\n[[ball]]\nname = \"小球\"\nposition = [1.0, 2.0]\nmass = 3.0\n";
/// Never change this file. It stands for what users have stored.
const FORMAT_1: &str = include_str!("fixtures/format-1.toml");

#[test]
fn any_usual_encoding_line_end_or_whole_number_reads_as_the_clean_file_does() {
    let folder = Folder::with("");
    let saved = |bytes: &[u8]| {
        folder.write("scene.toml", bytes);
        folder.run("run scene.toml --seconds 0 --save -")
    };
    let clean = saved(CLEAN.as_bytes());
    assert!(clean.contains("斜面，“测试”") && clean.contains("小球"));
    let windows = CLEAN.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let variants = [
        windows.clone().into_bytes(),
        marked.clone().into_bytes(),
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(&windows, u16::to_le_bytes),
        wide(&windows, u16::to_be_bytes),
        GBK.encode(&windows).0.into_owned(),
        CLEAN.replace(".0", "").into_bytes(),
    ];
    for (index, bytes) in variants.iter().enumerate() {
        assert_eq!(saved(bytes), clean, "variant {index}");
    }
}

#[test]
fn a_scene_and_a_table_read_a_short_name_alike_in_every_encoding() {
    let folder = Folder::with("");
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    type Spelling<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let cases: [(&str, Spelling); 5] = [
        ("球", &|text| GBK.encode(text).0.into_owned()),
        ("角度°", &|text| GBK.encode(text).0.into_owned()),
        ("durée²", &|text| WINDOWS_1252.encode(text).0.into_owned()),
        ("小球", &wide),
        ("小球", &|text| wide(&format!("\u{feff}{text}"))),
    ];
    for (name, encode) in cases {
        folder.write(
            "a.toml",
            encode(&format!("format = 1\n[[ball]]\nname = '{name}'\nposition = [0, 0]")),
        );
        folder.write("a.csv", encode(&format!("t,{name}\n0,1\n")));
        assert_eq!(rows(&folder.run("run a.toml --seconds 0 --bodies -"))[0]["name"], name);
        assert_eq!(folder.run("table a.csv"), format!("t,{name}\n0,1\n"));
    }
}

#[test]
fn a_slip_of_the_keyboard_is_named_with_its_line() {
    let slips = [
        ("velocity = [1，2]", "`，` is full-width"),
        ("mass ＝ 2", "`＝` is full-width"),
        ("mass = ２", "`２` is full-width"),
        ("velocity = 【1, 2】", "`【` is full-width"),
        ("mass = 0。5", "`。` is full-width"),
        ("name = “cue”", "`“` is a curly quote"),
        ("name = \"cue”", "`”` is a curly quote"),
        ("mass\u{3000}= 2", "full-width or no-break space"),
        ("spin = −90", "`−` is a typographic dash"),
        ("Mass = 2", "`Mass` is in the wrong case; write `mass`"),
        ("[World]", "`World` is in the wrong case"),
        ("pinned = True", "`True` is in the wrong case"),
        ("inertia = \"Hoop\"", "`Hoop` is in the wrong case"),
        ("mass = 0,5", "`0,5` has a decimal comma; write `0.5`"),
        ("velocity = [0, -9,81]", "`-9,81` has a decimal comma"),
        ("velocity = [0,-9,81]", "`-9,81` has a decimal comma"),
        ("velocity = [1,5; 2,5]", "`1,5` has a decimal comma"),
    ];
    for (line, cause) in slips {
        let outcome =
            Folder::with(&format!("[[ball]]\nposition = [1, 1] # 注释，“随意”\n{line}\n"))
                .try_to("run scene.toml --seconds 0");
        assert!(
            outcome.status == Some(2)
                && outcome.err.contains("line 4")
                && outcome.err.contains(cause),
            "{line}: {}",
            outcome.err
        );
    }
}

#[test]
fn a_scene_of_format_1_with_every_table_opens_whole_and_runs() {
    let folder = Folder::with("");
    folder.write("old.toml", FORMAT_1);
    let saved = folder.run("run old.toml --seconds 0 --save -");

    // What was saved stands in a new save as it stood, table by table.
    let (written, generators) = FORMAT_1.split_once("\n# Generators").unwrap();
    for table in written.split("\n\n").skip(1) {
        // The generators add energy, which the ledger takes to be the user's doing.
        let lines = || {
            table
                .lines()
                .filter(|line| !line.starts_with("energy =") && !line.starts_with("hand_work ="))
        };
        let stands_in = |new: &str| lines().all(|line| new.lines().any(|each| each == line));
        assert!(saved.split("\n\n").any(stands_in), "{table}");
    }
    assert_eq!(generators.matches("\n[[").count(), 7);
    let frames = folder.frames("old.toml --seconds 0.2");
    assert_eq!((frames[0].balls.len(), frames[0].water.len()), (474, 24));
}
