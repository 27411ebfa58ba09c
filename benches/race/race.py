#!/usr/bin/env python3
"""Builds Sloshbox and its peers, times them on the same scenes by turns, and prints speed beside error.

A time is the whole process less the same command with `--seconds 0`: the best of a few rounds.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from engine import STEP, Engine, RunFailed, write_scene
from families import FAMILIES
from races import RACES, Race

HERE = Path(__file__).resolve().parent
# The most that a step's time and memory may grow by, with ten times the bodies, links or wall points.
MOST_GROWTH = 12
SCALED_RACES = ["gas", "heap", "galaxy"]
FAMILY_SIZES = [100, 300, 1000, 3000, 10_000]
MOST_SECONDS_TO_LOAD = 2
MOST_SERIAL_SHARE = 0.05
MOST_MEGABYTES_FOR_A_MILLION = 600

SMALL_SCENES = ["pendulum", "figure-eight", "incline"]


class Timing(NamedTuple):
    milliseconds_a_step: float
    seconds_to_load: float
    megabytes: float


def build(folder: Path, rustflags: str | None = None) -> str:
    """Returns the path of the program."""
    command = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    environment = os.environ | ({"RUSTFLAGS": rustflags} if rustflags else {})
    done = subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True)
    programs = (json.loads(line).get("executable") for line in done.stdout.splitlines())
    return str([program for program in programs if program][-1])


def time_by_turns(runs: Sequence[tuple[Engine, Path]], seconds: float, rounds: int) -> list[Timing]:
    costs = [[(engine.call(path, seconds), engine.call(path, 0)) for engine, path in runs] for _ in range(rounds)]
    timings = []
    for own in zip(*costs):
        whole, loading = min(run for run, _ in own), min(load for _, load in own)
        stepping = max(whole.seconds - loading.seconds, 1e-3)
        timings.append(Timing(1000 * stepping * STEP / seconds, loading.seconds, whole.megabytes))
    return timings


def verdict(good: bool, report: str) -> bool:
    print("ok  " if good else "FAIL", report, flush=True)
    return good


def prepare(name: str, count: int, seed: int, folder: Path) -> tuple[Race, Path]:
    race, path = RACES[name][0](Random(seed), count), folder / f"{name}-{count}.toml"
    write_scene(race.scene, path)
    return race, path


def wins(name: str, race: Race, path: Path, engines: dict[str, Engine], rounds: int) -> bool:
    """Sloshbox comes first among the engines."""
    timings = time_by_turns([(engine, path) for engine in engines.values()], race.seconds, rounds)
    errors = [race.errors(engine, path) for engine in engines.values()]
    for who, timing, figures in zip(engines, timings, errors):
        report = "; ".join(f"{figure.name} {figure.value:.3g}" for figure in figures)
        print(f"     {name}, {who}: {timing.milliseconds_a_step:.1f} ms a step; {report}")
    over = "".join(f"; {figure.name} over {figure.limit:g}" for figure in errors[0] if figure.value > figure.limit)
    if len(engines) == 1:
        return verdict(not over, f"{name}: no peer{over}")
    lead = min(timing.milliseconds_a_step for timing in timings[1:]) / timings[0].milliseconds_a_step
    return verdict(lead >= race.lead and not over, f"{name}: {lead:.2f}x the fastest peer (aim {race.lead}x){over}")


def scales(sloshbox: Engine, seed: int, rounds: int, folder: Path) -> bool:
    results = []
    for name in SCALED_RACES:
        (race, small), (_, large) = (prepare(name, count, seed, folder) for count in (20_000, 200_000))
        few, many = time_by_turns([(sloshbox, small), (sloshbox, large)], race.seconds, rounds)
        slower, larger = many.milliseconds_a_step / few.milliseconds_a_step, many.megabytes / few.megabytes
        good = max(slower, larger) <= MOST_GROWTH and many.seconds_to_load < MOST_SECONDS_TO_LOAD
        steps = f"{few.milliseconds_a_step:.1f} to {many.milliseconds_a_step:.1f} ms a step ({slower:.1f}x)"
        memory = f"{few.megabytes:.0f} to {many.megabytes:.0f} MB ({larger:.1f}x)"
        results.append(
            verdict(good, f"{name}, 20,000 to 200,000: {steps}, {memory}; {many.seconds_to_load:.2f} s to load")
        )
    _, path = prepare("gas", 1_000_000, seed, folder)
    [million] = time_by_turns([(sloshbox, path)], 0.5, 1)
    report = f"gas, 1,000,000: {million.milliseconds_a_step:.0f} ms a step, {million.megabytes:.0f} MB"
    return verdict(million.megabytes < MOST_MEGABYTES_FOR_A_MILLION, report) and all(results)


def scales_with_links(sloshbox: Engine, rounds: int, folder: Path) -> bool:
    results = []
    for name, make in FAMILIES.items():
        paths = [folder / f"{name}-{count}.toml" for count in FAMILY_SIZES]
        for count, path in zip(FAMILY_SIZES, paths):
            write_scene(make(count), path)
        times = [each.milliseconds_a_step for each in time_by_turns([(sloshbox, path) for path in paths], 2, rounds)]
        # Every second size is ten times as large.
        growth = max(many / few for few, many in zip(times, times[2:]))
        report = f"{name}: {', '.join(f'{each:.2f}' for each in times)} ms a step (at most {growth:.1f}x)"
        results.append(verdict(growth <= MOST_GROWTH, report))
    return all(results)


def shares_cores(sloshbox: Engine, seed: int, rounds: int, folder: Path) -> bool:
    """Gives each race's serial share by Amdahl's law (the Karp-Flatt metric), and its cost with too many threads."""
    cores, results = max(os.cpu_count() or 1, 2), []
    engines = [Engine(sloshbox.command, [f"--threads={count}"]) for count in (1, cores, 4 * cores)]
    for name, (_, count) in RACES.items():
        race, path = prepare(name, count, seed, folder)
        timings = time_by_turns([(engine, path) for engine in engines], race.seconds, rounds)
        one, all_cores, crowded = (timing.milliseconds_a_step for timing in timings)
        serial = (cores * all_cores / one - 1) / (cores - 1)
        report = f"{name}: serial share {serial:.0%}; {crowded / all_cores:.2f}x as slow on {4 * cores} threads"
        results.append(verdict(serial < MOST_SERIAL_SHARE, report))
    return all(results)


def report_small_scenes(sloshbox: Engine, rounds: int) -> None:
    timings = time_by_turns([(sloshbox, Path(name)) for name in SMALL_SCENES], 600, rounds)
    for name, timing in zip(SMALL_SCENES, timings):
        print(f"     {name}: {1000 / timing.milliseconds_a_step:,.0f} steps a second")


def main() -> int:
    known = [*RACES, "scaling", "links", "cores", "small"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"all by default: {' '.join(known)}")
    parser.add_argument("--without", nargs="*", default=[], metavar="PEER", help="slow peers to leave out")
    parser.add_argument("--program", help="a `sloshbox` program that is already built")
    parser.add_argument("--peers", help="a `peers` program that is already built")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.names) - set(known):
        parser.error(f"no race is named {min(unknown)}; there are {', '.join(known)}")
    names, sloshbox, results = args.names or known, Engine([args.program or build(HERE.parent.parent)]), []
    # The peers are built for this very processor, and Sloshbox is not.
    peers = args.peers or (build(HERE, "-C target-cpu=native") if set(names) & set(RACES) else "")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            try:
                if name == "scaling":
                    results.append(scales(sloshbox, args.seed, args.rounds, Path(folder)))
                elif name == "links":
                    results.append(scales_with_links(sloshbox, args.rounds, Path(folder)))
                elif name == "cores":
                    results.append(shares_cores(sloshbox, args.seed, args.rounds, Path(folder)))
                elif name == "small":
                    report_small_scenes(sloshbox, args.rounds)
                else:
                    race, path = prepare(name, RACES[name][1], args.seed, Path(folder))
                    others = {peer: Engine([peers, peer]) for peer in race.peers if peer not in args.without}
                    results.append(wins(name, race, path, {"sloshbox": sloshbox} | others, args.rounds))
            except RunFailed as error:
                results.append(verdict(False, f"{name}: {error}"))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
