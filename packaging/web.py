#!/usr/bin/env python3
"""Builds Sloshbox as a static web page, in `target/web`."""

import argparse
import hashlib
import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

from release import ROOT, notices, output_of

TARGET = "wasm32-unknown-unknown"
SITE = ROOT / "target" / "web"
MOST_BYTES = 8_000_000
# For a Rust that cannot get the target's library from rustup.
CONDA_RUST = "1.96.0"
# Cargo would use `target/web` itself, for the profile of that name.
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "web-build"
CARGO_FLAGS = ["--locked", "--profile=web", f"--target={TARGET}", f"--target-dir={BUILD}"]


def has_target() -> bool:
    return Path(output_of("rustc", "--print", "target-libdir", "--target", TARGET).strip()).is_dir()


def get_compiler() -> None:
    """Sees to it that the `cargo` on the path can build for the web."""
    conda = BUILD / "rust"
    if not has_target() and not conda.is_dir() and shutil.which("rustup"):
        subprocess.run(["rustup", "target", "add", TARGET], check=False)
    if has_target():
        return
    if not conda.is_dir():
        if not shutil.which("micromamba"):
            sys.exit(f"Rust's library for {TARGET} is missing. Install rustup or micromamba, which can fetch it.")
        host = output_of("rustc", "--print", "host-tuple").strip()
        packages = [f"{name}={CONDA_RUST}" for name in ["rust", f"rust-std-{host}", f"rust-std-{TARGET}"]]
        output_of("micromamba", "create", "--yes", "--prefix", str(conda), "-c", "conda-forge", "--no-deps", *packages)
    os.environ["PATH"] = f"{conda / 'bin'}{os.pathsep}{os.environ['PATH']}"


def build_program(files: Path) -> None:
    output_of("cargo", "build", *CARGO_FLAGS)
    helpers = ["--locked", "--manifest-path=packaging/page/Cargo.toml", f"--target-dir={BUILD}"]
    output_of("cargo", "build", *helpers, "--lib", "--release", f"--target={TARGET}")
    for module in ["web/sloshbox.wasm", "release/unpacker.wasm"]:
        output_of("cargo", "run", *helpers, "--", str(BUILD / TARGET / module), str(files))
    program = files / "sloshbox_bg.wasm"
    # The name does not end in `.xz`, which some hosts would declare as an encoding.
    (files / "sloshbox.wasm.packed").write_bytes(lzma.compress(program.read_bytes(), preset=7))
    program.unlink()


def lay_out(files: Path) -> None:
    """The files go into a folder that is named for their contents, so that no cache can mix two versions."""
    for name in ["web/host.js", "web/keyboard.js", "web/start.js", "web/unpack.js", "assets/icon/sloshbox.svg"]:
        shutil.copy(ROOT / name, files)
    paths = sorted(path for path in files.rglob("*") if path.is_file())
    contents = b"".join(path.read_bytes() for path in [*paths, ROOT / "web/index.html"])
    folder = hashlib.sha256(contents).hexdigest()[:12]
    shutil.rmtree(SITE, ignore_errors=True)
    shutil.copytree(files, SITE / folder)
    values = {
        "folder": folder,
        "length": (files / "sloshbox.wasm.packed").stat().st_size,
        "files": " ".join(["./", "index.html", *(f"{folder}/{path.relative_to(files).as_posix()}" for path in paths)]),
    }
    for name in ["index.html", "offline.js"]:
        (SITE / name).write_text(Template((ROOT / "web" / name).read_text("utf-8")).safe_substitute(values), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lint", action="store_true", help="first run clippy on the code as the page has it")
    is_linted = parser.parse_args().lint
    get_compiler()
    if is_linted:
        output_of("cargo", "clippy", *CARGO_FLAGS, "--", "--deny=warnings")
    with tempfile.TemporaryDirectory() as temporary:
        files = Path(temporary, "files")
        build_program(files)
        lay_out(files)
    size = sum(path.stat().st_size for path in SITE.rglob("*") if path.is_file())
    metadata = output_of("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={TARGET}")
    libraries = [package for package in json.loads(metadata)["packages"] if package["source"]]
    (SITE / "THIRD-PARTY.txt").write_text(notices(libraries), "utf-8")
    shutil.copy(ROOT / "LICENSE", SITE)
    print(f"{SITE}: {size / 1e6:.2f} MB to download. To try it: python3 -m http.server --directory {SITE}")
    if size > MOST_BYTES:
        sys.exit(f"That is more than the limit of {MOST_BYTES / 1e6:g} MB.")


if __name__ == "__main__":
    main()
