"""Writes a scene, runs an engine on it from outside, and reads the table of bodies back."""

import csv
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

Scene = dict[str, Any]
STEP = 1 / 60


class RunFailed(Exception):
    """The engine refused the scene, crashed, or wrote a table that cannot be right."""


class Body(NamedTuple):
    """One row of the table. Vectors are complex numbers, x + iy."""

    at: complex
    v: complex
    degrees: float


class Cost(NamedTuple):
    """Of a whole process."""

    seconds: float
    megabytes: float


def toml_value(value: Any) -> str:
    return json.dumps([value.real, value.imag] if isinstance(value, complex) else value)


def write_scene(scene: Scene, path: Path) -> None:
    with path.open("w") as file:
        file.write("format = 1\n")
        for name, tables in scene.items():
            many = not isinstance(tables, dict)
            for table in tables if many else [tables]:
                file.write(f"\n[[{name}]]\n" if many else f"\n[{name}]\n")
                file.writelines(f"{key} = {toml_value(value)}\n" for key, value in table.items())


def read_frames(path: Path) -> list[list[Body]]:
    frames: dict[str, list[Body]] = {}
    with path.open(newline="") as table:
        for row in csv.DictReader(table):
            x, y, vx, vy = (float(row[key]) for key in ("x", "y", "vx", "vy"))
            if not math.isfinite(x + y + vx + vy):
                raise RunFailed(f"body {row['id']} is not finite at t = {row['t']}")
            frames.setdefault(row["t"], []).append(Body(complex(x, y), complex(vx, vy), float(row["angle"])))
    return list(frames.values())


class Engine(NamedTuple):
    command: Sequence[str]
    flags: Sequence[str] = ()

    def call(self, scene: Path, seconds: float, *flags: str) -> Cost:
        words = [*self.command, "run", str(scene), "--seconds", repr(seconds), *self.flags, *flags]
        started = time.perf_counter()
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            said = process.stderr.read() if process.stderr else ""
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RunFailed(" ".join(said.split())[:300] or f"status {status}")
        # Linux counts the peak in KiB.
        return Cost(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6)

    def run(self, scene: Path, seconds: float) -> tuple[list[Body], list[Body]]:
        """The bodies at the start and at the end."""
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "bodies.csv")
            self.call(scene, seconds, "--bodies", str(table))
            frames = read_frames(table)
        if len(frames) != 2 or len(frames[0]) != len(frames[1]):
            raise RunFailed("the table does not hold the same bodies at a start and an end")
        return frames[0], frames[1]
