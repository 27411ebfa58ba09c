"""Scenes that can be made with any number of links or of wall points, to see how a step's cost grows with that."""

import cmath
import math
from collections.abc import Callable
from typing import Any

from engine import Scene
from races import G, ball, world

CHAIN_LENGTH = 20


def bead(at: complex, v: complex = 0j, pinned: bool = False) -> dict[str, Any]:
    return ball(at, v, 0.05) | {"pinned": pinned}


def hub(count: int) -> Scene:
    """One free ball, which whirls all the others on rods."""
    ways = [cmath.rect(1, math.tau * i / count) for i in range(count)]
    balls = [bead(0j), *(bead(way * 0.03 * count, way * 2j) for way in ways)]
    return {"world": world(), "ball": balls, "rod": [{"between": [0, i + 1]} for i in range(count)]}


def ropes(count: int) -> Scene:
    """Beads on strings, which swing from pins."""
    places = (divmod(i, CHAIN_LENGTH) for i in range(count))
    balls = [bead(10 * rope + (0.15 - 0.15j) * place, pinned=place == 0) for rope, place in places]
    strings = [{"between": [i - 1, i]} for i in range(count) if i % CHAIN_LENGTH]
    return {"world": world(-G * 1j), "ball": balls, "string": strings}


def cloth(count: int) -> Scene:
    """It has six springs for each knot."""
    side = round(math.sqrt(count / 6))
    return {"cloth": [{"from": 0j, "to": side * (0.1 + 0.1j), "columns": side, "rows": side, "pin": "left"}]}


def hinges(count: int) -> Scene:
    """Chains of bars, which fall from level."""
    ends = [complex(20 * (i // CHAIN_LENGTH) + 0.5 * (i % CHAIN_LENGTH)) for i in range(count)]
    bars = [{"position": end + 0.25, "size": 0.4 + 0.1j} for end in ends]
    joints = [{"between": [i - 1, i] if i % CHAIN_LENGTH else [i], "at": end} for i, end in enumerate(ends)]
    return {"world": world(-G * 1j), "box": bars, "hinge": joints}


def bowl(count: int) -> Scene:
    """A hundred balls in a half circle of so many points."""
    points = (cmath.rect(10, math.pi * (1 + i / count)) for i in range(count + 1))
    balls = [ball(complex(i % 10, i // 10) * 0.6 - (2.6 + 8.6j), 0j, 0.2) for i in range(100)]
    return {"world": world(-G * 1j, 0.3, 0.3), "ball": balls, "wall": [{"points": [[p.real, p.imag] for p in points]}]}


def paddles(count: int) -> Scene:
    """Turning walls of two points each, in a gas that has a ball for each."""
    side = round(math.sqrt(count / 2))
    places = [complex(*divmod(i, side)) + (0.5 + 0.5j) for i in range(side * side)]
    walls = [{"points": [[at.real - 0.3, at.imag], [at.real + 0.3, at.imag]], "path.angle": "90 t"} for at in places]
    balls = [bead(at + 0.4j, cmath.rect(2, i)) for i, at in enumerate(places)]
    return {"world": world(), "arena": {"size": side * (1 + 1j)}, "ball": balls, "wall": walls}


FAMILIES: dict[str, Callable[[int], Scene]] = {
    each.__name__: each for each in (hub, ropes, cloth, hinges, bowl, paddles)
}
