#!/usr/bin/env python3
"""Times the program from its start until its window shows a scene. It needs Xvfb, whose screen it reads as a file."""

import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "target/release/sloshbox"
SCENE = 'format = 1\n[[ball]]\nposition = [0, 0]\nradius = 1\ncolor = "#c814b4"\n'
# The colour of that ball, as the screen stores it.
BALL = bytes([0xB4, 0x14, 0xC8])
ROUNDS = 5
MOST_SECONDS = 60


def seconds_to_show(folder: Path) -> float:
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-fbdir", str(folder)]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as screen:
        assert screen.stdout
        environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "XDG_DATA_HOME": str(folder)}
        with (folder / "Xvfb_screen0").open("rb") as file:
            pixels = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        started = time.perf_counter()
        with subprocess.Popen([PROGRAM, folder / "scene.toml", "--paused"], env=environment) as game:
            while pixels.find(BALL) < 0 and time.perf_counter() - started < MOST_SECONDS:
                time.sleep(0.02)
            seconds = time.perf_counter() - started
            game.kill()
        screen.terminate()
    if seconds >= MOST_SECONDS:
        sys.exit("the window never showed the scene")
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        Path(name, "scene.toml").write_text(SCENE)
        first, *later = (seconds_to_show(Path(name)) for _ in range(1 + ROUNDS))
    print(f"{first:.2f} s at first, and then a median of {statistics.median(later):.2f} s (aim 1 s)")


if __name__ == "__main__":
    main()
