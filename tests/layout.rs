//! The source has no import cycles: each module uses only those that are declared before it.

use std::fs;
use std::path::Path;

use regex::Regex;

/// Of a file or a folder, less its comments and its tests.
fn code(path: &Path) -> String {
    if path.file_stem().is_some_and(|name| name.to_string_lossy().ends_with("tests")) {
        return String::new();
    }
    if let Ok(entries) = fs::read_dir(path) {
        return entries.map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_module_imports_only_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let declaration = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    for (folder, root, path) in [
        ("", "lib.rs", "crate"),
        ("kernels", "mod.rs", "crate::kernels"),
        ("physics", "mod.rs", "crate::physics"),
    ] {
        let (folder, list) = (source.join(folder), code(&source.join(folder).join(root)));
        let modules: Vec<_> =
            declaration.captures_iter(&list).map(|found| found[1].to_owned()).collect();
        assert!(modules.len() > 10);
        for (index, module) in modules.iter().enumerate() {
            let own_file =
                code(&folder.join(format!("{module}.rs"))).replace("super::", &format!("{path}::"));
            let all = own_file + &code(&folder.join(module));
            for later in &modules[index + 1..] {
                let import =
                    Regex::new(&format!(r"{path}::(\{{([^}}]*, )?)?{later}[^a-z_]")).unwrap();
                assert!(!import.is_match(&all), "{path}::{module} imports {later}");
            }
        }
    }
}
