#!/usr/bin/env python3
"""Times the same steps in the built page and on one thread of the desktop program, by turns. It needs Playwright."""

import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import Page, sync_playwright

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "target/release/sloshbox"
# Each with its seconds of scene time.
SCENES = {"sandbox": 60, "pendulum": 120, "bottle": 5, "galaxies": 3}
ROUNDS = 3


def on_desktop(scene: str, seconds: float) -> None:
    flags = [f"--seconds={seconds}", "--threads=1", "--bodies=-"]
    subprocess.run([PROGRAM, "run", scene, *flags], check=True, capture_output=True)


def in_page(page: Page, scene: str, seconds: float) -> None:
    page.evaluate("([link, seconds]) => sloshbox.run(link, seconds).then(() => {})", [f"#scene={scene}", seconds])


def stepping_time(run: Callable[[str, float], None], scene: str, seconds: float) -> float:
    """The time of a run, less that of a run of no steps."""
    start = time.perf_counter()
    run(scene, seconds)
    middle = time.perf_counter()
    run(scene, 0)
    return 2 * middle - start - time.perf_counter()


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="target/web"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-background-networking"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/#scene=pendulum&paused")
        page.wait_for_selector("#cover", state="hidden", timeout=120_000)
        # A paused game soon stops drawing.
        page.wait_for_timeout(5000)
        runs: list[Callable[[str, float], None]] = [on_desktop, partial(in_page, page)]
        for scene, seconds in SCENES.items():
            rounds = [[stepping_time(run, scene, seconds) for run in runs] for _ in range(ROUNDS)]
            desktop, browser = map(min, zip(*rounds))
            print(f"{scene}: {browser / desktop:.2f} times as slow as one thread; {seconds / browser:.1f} x real time")


if __name__ == "__main__":
    main()
