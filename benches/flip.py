#!/usr/bin/env python3
"""Throws the bottle of `bottle-flip` as the game does, at each fill and spin, and counts the landings.

It takes the path of the program, which is `target/release/sloshbox` unless given.
"""

import csv
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "target/release/sloshbox"
FILLS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9]
# In degrees/s, and upward in m/s, which is a flight of 0.57 s.
SPINS, SPEED = range(500, 2000, 50), 2.8


def bodies(fill: float, seconds: float, *settings: str) -> list[dict[str, str]]:
    settings = (f"fill={fill}", f"particles={max(math.ceil(900 * fill), 1)}", *settings)
    flags = [f"--set=bottle.0.{setting}" for setting in settings]
    command = [PROGRAM, "run", "bottle-flip", f"--seconds={seconds}", "--threads=1", "--bodies=-", *flags]
    return list(csv.DictReader(subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()))


def shell_after(fill: float, seconds: float, spin: float) -> dict[str, str]:
    """A scene gives the velocity of the shell, and a throw that of the centre of mass, which is lower."""
    parts = bodies(fill, 0)
    centre = sum(float(row["mass"]) * float(row["y"]) for row in parts) / sum(float(row["mass"]) for row in parts)
    sideways = -math.radians(spin) * (float(parts[0]["y"]) - centre)
    rows = bodies(fill, seconds, f"velocity=[{sideways},{SPEED}]", f"spin={spin}")
    return [row for row in rows if row["kind"] == "bottle"][-1]


def lands(fill: float, spin: float) -> bool:
    angle = float(shell_after(fill, 2, spin)["angle"])
    return angle > 180 and abs(angle - 360 * round(angle / 360)) < 10


def main() -> None:
    print("fill  spin left after 0.4 s of 1000°/s  landings  at these spins")
    with ThreadPoolExecutor(cpu_count()) as pool:
        for fill in FILLS:
            landed = [spin for spin, good in zip(SPINS, pool.map(partial(lands, fill), SPINS)) if good]
            left = float(shell_after(fill, 0.4, 1000)["spin"]) / 1000
            print(f"{fill:<6}{left:<34.0%}{len(landed):>2} of {len(SPINS)}  {landed}", flush=True)


if __name__ == "__main__":
    main()
