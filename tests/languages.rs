//! English and Chinese.

use crate::harness::*;

#[test]
fn messages_follow_the_flag_wherever_it_stands_and_tables_do_not() {
    let folder = Folder::with("[[ball]]\nposition = [1, 1]\n");
    for words in ["--lang zh scenes", "scenes --lang=zh"] {
        let list = folder.run(words);
        assert!(list.lines().all(|line| !line.is_ascii()) && list.contains("八球"), "{list}");
    }
    assert!(folder.run("run --help --lang zh").contains("用法"));
    for mistake in [
        "run scene.toml --lang zh",
        "run scene.toml --seconds x --lang zh",
        "run none.toml --seconds 1 --lang zh",
    ] {
        let outcome = folder.try_to(mistake);
        assert!(outcome.status == Some(2) && outcome.err.starts_with("错误"), "{}", outcome.err);
    }
    assert_eq!(folder.try_to("scenes --lang fr").status, Some(2));
    for output in ["--totals", "--save"] {
        let run = format!("run cradle --seconds 1 {output} -");
        assert_eq!(folder.run(&format!("{run} --lang zh")), folder.run(&run));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_the_flag_it_is_the_one_last_chosen_or_else_the_systems() {
    let folder = Folder::with("");
    let is_chinese = |system: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sloshbox"));
        command
            .arg("scenes")
            .env_clear()
            .env("LANG", system)
            .env("XDG_CONFIG_HOME", folder.path(""));
        String::from_utf8(command.output().unwrap().stdout).unwrap().contains("八球")
    };
    assert_eq!(
        ["zh_CN.UTF-8", "en_GB.UTF-8", "fr_FR", "C"].map(is_chinese),
        [true, false, false, false]
    );
    std::fs::create_dir(folder.path("sloshbox")).unwrap();
    folder.write("sloshbox/settings.toml", "language = 'en'");
    assert!(!is_chinese("zh_CN.UTF-8"));
}
