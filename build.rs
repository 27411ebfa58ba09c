//! Puts the icon and the manifest into the Windows executable.

fn main() {
    println!("cargo::rerun-if-changed=assets/icon");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        let mut resources = winresource::WindowsResource::new();
        resources
            .set_icon("assets/icon/sloshbox.ico")
            .set_manifest_file("assets/icon/sloshbox.manifest");
        if let Err(error) = resources.compile() {
            println!(
                "cargo::warning=the executable gets no icon, for want of a resource compiler: {error}"
            );
        }
    }
}
