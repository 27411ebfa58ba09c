"""Measures of the bodies at one time."""

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence

from engine import Body


def rms(values: Sequence[complex]) -> float:
    return math.sqrt(sum(abs(value) ** 2 for value in values) / len(values))


def outside(bodies: Sequence[Body], size: complex) -> int:
    return sum(not (0 <= body.at.real <= size.real and 0 <= body.at.imag <= size.imag) for body in bodies)


def overlaps(bodies: Sequence[Body], radii: Sequence[float]) -> list[float]:
    """The depth of every overlap as a share of the smaller radius, deepest last; [0] for none."""
    width, depths = 2 * max(radii), []
    cells: defaultdict[tuple[int, int], list[tuple[complex, float]]] = defaultdict(list)
    for body, radius in zip(bodies, radii, strict=True):
        i, j = int(body.at.real // width), int(body.at.imag // width)
        for at, other in (o for di in (-1, 0, 1) for dj in (-1, 0, 1) for o in cells[i + di, j + dj]):
            if (depth := radius + other - abs(body.at - at)) > 0:
                depths.append(depth / min(radius, other))
        cells[i, j].append((body.at, radius))
    return sorted(depths) or [0.0]


def box_overlaps(bodies: Sequence[Body], sizes: Sequence[complex]) -> list[float]:
    """The same in metres, for boxes: the least overlap along any of a pair's four axes."""

    def extent(vector: complex, axis: complex) -> float:
        return abs((vector * axis.conjugate()).real) / abs(axis)

    width, depths = max(map(abs, sizes)), []
    cells: defaultdict[tuple[int, int], list[tuple[complex, list[complex]]]] = defaultdict(list)
    for body, size in zip(bodies, sizes, strict=True):
        i, j = int(body.at.real // width), int(body.at.imag // width)
        half = cmath.rect(0.5, math.radians(body.degrees))
        own = [half * size.real, half * size.imag * 1j]
        for at, other in (o for di in (-1, 0, 1) for dj in (-1, 0, 1) for o in cells[i + di, j + dj]):
            arms = own + other
            depth = min(sum(extent(arm, axis) for arm in arms) - extent(body.at - at, axis) for axis in arms)
            if depth >= 0:
                depths.append(depth)
        cells[i, j].append((body.at, own))
    return sorted(depths) or [0.0]


def pull(at: complex, bodies: Sequence[Body], gm: float, softening: float) -> complex:
    """The acceleration at a point from bodies that each have this G·m, summed directly."""
    arms = (body.at - at for body in bodies)
    return sum(arm * gm / (abs(arm) ** 2 + softening**2) ** 1.5 for arm in arms)
