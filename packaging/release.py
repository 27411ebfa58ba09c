#!/usr/bin/env python3
"""Builds Sloshbox, and packs it for this system into `dist/`, with the quick starts, the scenes and the web page."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BESIDE = ["QUICKSTART.md", "QUICKSTART.zh.md", "LICENSE"]
MAC_TARGETS = ["aarch64-apple-darwin", "x86_64-apple-darwin"]
NOTICES = re.compile(r"licen[cs]e|copying|notice|^ofl|^ufl", re.IGNORECASE)


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def build(targets: list[str]) -> list[Path]:
    """The program for each of these targets, or for this system if there are none."""
    flags = ["--release", "--locked", "--message-format=json-render-diagnostics"]
    lines = output_of("cargo", "build", *flags, *(f"--target={target}" for target in targets))
    programs = (json.loads(line).get("executable") for line in lines.splitlines())
    return [Path(program) for program in programs if program]


def open_to_all(folder: Path) -> None:
    """An archive keeps the permissions of what it packs, and a temporary folder is its owner's alone."""
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755 if path.is_dir() or path.name == "sloshbox" else 0o644)


def notices(packages: list[dict[str, Any]]) -> str:
    """The licence of each library and font. A text that several share stands once."""
    users: dict[str, list[str]] = {
        (ROOT / "assets/fonts/OFL.txt").read_text("utf-8"): ["Noto Sans", "Noto Sans CJK SC"]
    }
    for package in packages:
        folder, name = Path(package["manifest_path"]).parent, f"{package['name']} ({package['license']})"
        files = [file for file in folder.iterdir() if file.is_file() and NOTICES.search(file.name)]
        texts = [file.read_text("utf-8", "replace") for file in sorted([*files, *folder.glob("fonts/*.txt")])]
        for text in texts or ["These state their licence by name alone.\n"]:
            users.setdefault(text, []).append(name)
    return "\n".join(f"{'=' * 80}\n{', '.join(names)}\n\n{text}" for text, names in users.items())


def main() -> None:
    system = output_of("rustc", "-vV").split("host: ")[1].split()[0]
    is_mac = system in MAC_TARGETS
    if "--page-is-built" not in sys.argv:
        subprocess.run([sys.executable, ROOT / "packaging/web.py"], check=True)
    programs = build(MAC_TARGETS if is_mac else [])
    metadata = output_of("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={system}")
    packages = json.loads(metadata)["packages"]
    version = next(package["version"] for package in packages if package["name"] == "sloshbox")
    with tempfile.TemporaryDirectory() as folder:
        if is_mac:
            output_of("lipo", "-create", *map(str, programs), "-output", str(Path(folder, "sloshbox")))
            system = "universal-apple-darwin"
        else:
            shutil.copy(programs[-1], folder)
        for name in BESIDE:
            shutil.copy(ROOT / name, folder)
        for name in ["scenes", "docs", "target/web"]:
            shutil.copytree(ROOT / name, Path(folder, Path(name).name))
        libraries = [package for package in packages if package["source"]]
        Path(folder, "THIRD-PARTY.txt").write_text(notices(libraries), "utf-8")
        open_to_all(Path(folder))
        kind = "zip" if "windows" in system else "gztar"
        print(shutil.make_archive(str(ROOT / "dist" / f"sloshbox-{version}-{system}"), kind, folder))


if __name__ == "__main__":
    main()
