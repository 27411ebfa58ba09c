//! `binder PROGRAM FOLDER` does what `wasm-bindgen --target web` does, and has far fewer libraries to build.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, program, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("it takes the path of a program, and that of a folder to write to");
    };
    Bindgen::new().input_path(program).web(true)?.remove_name_section(true).generate(folder)
}
