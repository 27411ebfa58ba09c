"""The seven scenes, and the errors that each is judged by. A scene's balls are made as they are written."""

import cmath
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from engine import STEP, Engine, Scene
from measures import box_overlaps, outside, overlaps, pull, rms

G = 9.81


class Figure(NamedTuple):
    """A measured error, and the most that it may be."""

    name: str
    value: float
    limit: float


class Race(NamedTuple):
    scene: Scene
    seconds: float
    peers: list[str]
    # How many times as fast as the fastest peer Sloshbox means to be, within the errors' limits.
    lead: float
    errors: Callable[[Engine, Path], list[Figure]]


def world(gravity: complex = 0j, restitution: float = 1.0, friction: float = 0.0, **more: Any) -> dict[str, Any]:
    return {"gravity": gravity, "restitution": restitution, "friction": friction, **more}


def ball(at: complex, v: complex, radius: float = 0.25, mass: float = 1.0) -> dict[str, Any]:
    return {"position": at, "velocity": v, "radius": radius, "mass": mass}


def shaken_grid(rng: Random, count: int, columns: int, pitch: float, jitter: float) -> Iterator[complex]:
    cells = (complex(i % columns + 0.5, i // columns + 0.5) * pitch for i in range(count))
    return (cell + complex(rng.uniform(-1, 1), rng.uniform(-1, 1)) * jitter for cell in cells)


def heading(rng: Random) -> complex:
    return cmath.rect(1, rng.uniform(0, math.tau))


def gas(rng: Random, count: int, speed: float = 5, pitch: float = 0.8, lead: float = 6) -> Race:
    """Elastic balls at 5 m/s, which cover 31% of a box."""
    columns = math.ceil(math.sqrt(count))
    balls = (ball(at, heading(rng) * speed) for at in shaken_grid(rng, count, columns, pitch, (pitch - 0.5) / 3))
    scene = {"world": world(), "arena": {"size": columns * pitch * (1 + 1j)}, "ball": balls}

    def errors(engine: Engine, path: Path) -> list[Figure]:
        _, end = engine.run(path, 4)
        return [
            Figure("energy drift", abs(rms([body.v for body in end]) ** 2 / speed**2 - 1), 1e-3),
            Figure("deepest overlap (radii)", overlaps(end, [0.25] * count)[-1], 0.01),
        ]

    return Race(scene, 4, ["box2d", "rapier"], lead, errors)


def hot(rng: Random, count: int) -> Race:
    """The gas at 20 m/s."""
    return gas(rng, count, speed=20, lead=3)


def dense(rng: Random, count: int) -> Race:
    """The gas, covering 55% of its box."""
    return gas(rng, count, pitch=0.6, lead=3)


def heap(rng: Random, count: int) -> Race:
    """Rough, lossy balls of mixed sizes, which fall up to 18 m into a heap 50 deep."""
    columns, radii = count // 50, [rng.uniform(0.2, 0.3) for _ in range(count)]
    size, places = complex(columns * 0.7, 40), shaken_grid(rng, count, columns, 0.7, 0.04)
    balls = (ball(at, heading(rng), r, 16 * r * r) for at, r in zip(places, radii))
    scene = {"world": world(-G * 1j, 0.2, 0.3), "arena": {"size": size}, "ball": balls}

    def errors(engine: Engine, path: Path) -> list[Figure]:
        _, end = engine.run(path, 5)
        depths = overlaps(end, radii)
        return [
            Figure("99th percentile overlap (radii)", depths[int(0.99 * len(depths))], 0.1),
            Figure("rms speed (m/s)", rms([body.v for body in end]), 0.3),
            Figure("escaped", outside(end, size), 0),
        ]

    return Race(scene, 5, ["box2d", "rapier"], 3, errors)


def crates(rng: Random, count: int) -> Race:
    """Rough boxes of mixed sizes, which fall at any angle into a heap 40 deep."""
    columns, sizes = count // 40, [complex(rng.uniform(0.4, 0.6), rng.uniform(0.3, 0.5)) for _ in range(count)]
    room, places = complex(columns * 0.9, 40), shaken_grid(rng, count, columns, 0.9, 0.04)
    boxes = (
        {"position": at, "size": size, "mass": 5 * size.real * size.imag, "angle": rng.uniform(0, 180)}
        for at, size in zip(places, sizes)
    )
    scene = {"world": world(-G * 1j, 0.1, 0.5), "arena": {"size": room}, "box": boxes}

    def errors(engine: Engine, path: Path) -> list[Figure]:
        _, end = engine.run(path, 5)
        depths = box_overlaps(end, sizes)
        return [
            Figure("99th percentile overlap (m)", depths[int(0.99 * len(depths))], 0.02),
            Figure("rms speed (m/s)", rms([body.v for body in end]), 0.3),
            Figure("escaped", outside(end, room), 0),
        ]

    return Race(scene, 5, ["box2d", "rapier"], 1.2, errors)


def galaxy(rng: Random, count: int) -> Race:
    """A slowly turning, centrally heavy disc whose total G·m is 1000."""
    gm, softening = 1000 / count, 0.5

    def star() -> dict[str, Any]:
        share, way = rng.uniform(0, 0.95), heading(rng)
        r = 30 * (1 / (1 - share) ** 2 - 1) ** 0.25
        return ball(way * r, way * 1j * math.sqrt(1000 * share / (r + 1)), 0.05, gm)

    settings = world(attraction=1.0, softening=softening, collisions=False)
    scene = {"world": settings, "ball": (star() for _ in range(count))}

    def errors(engine: Engine, path: Path) -> list[Figure]:
        ends, picked = engine.run(path, STEP), Random(0).sample(range(count), 200)
        exact = [sum(pull(end[i].at, end, gm, softening) for end in ends) / 2 for i in picked]
        found = [(ends[1][i].v - ends[0][i].v) / STEP for i in picked]
        return [Figure("rms force error", rms([a - b for a, b in zip(found, exact)]) / rms(exact), 5e-3)]

    return Race(scene, 1, ["particular"], 40, errors)


def dam(_: Random, count: int) -> Race:
    """A column of water 1 m wide and 2 m high, let go in a tank 4 m long."""
    water = [{"from": 0j, "to": 1 + 2j, "particles": count}]
    scene = {"world": world(-G * 1j, 0.0), "arena": {"size": 4 + 3j}, "water": water}

    def errors(engine: Engine, path: Path) -> list[Figure]:
        start, end = engine.run(path, 1)
        before, after = (sum(abs(b.v) ** 2 / 2 + G * b.at.imag for b in bodies) for bodies in (start, end))
        return [
            Figure("energy change", abs(after / before - 1), 0.2),
            Figure("surge error", abs(sum(body.at.real for body in end) / len(end) / 2.16 - 1), 0.05),
            Figure("count error", abs(len(end) / count - 1), 0.1),
            Figure("escaped", outside(end, 4 + 3j), 0),
        ]

    return Race(scene, 1, ["salva"], 30, errors)


# Each with its usual number of bodies.
RACES: dict[str, tuple[Callable[[Random, int], Race], int]] = {
    "gas": (gas, 20_000),
    "hot": (hot, 20_000),
    "dense": (dense, 20_000),
    "heap": (heap, 20_000),
    "crates": (crates, 10_000),
    "galaxy": (galaxy, 50_000),
    "dam": (dam, 10_000),
}
