"""Repeating patterns of cobbles and bricks, lit from the upper right."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

from noise import chance

WIDTH, HEIGHT = 64, 32
JOINT, SHADE, FACE, LIT = -2, -1, 0, 1

Centre = tuple[int, int]


class Texel(NamedTuple):
    dx: int  # From this pixel to the centre of its stone.
    dy: int
    relief: int  # JOINT, SHADE, FACE or LIT.
    luck: float  # From 0 to 1, and the same all over one stone.


class Pattern:
    def __init__(self, stone_at: Callable[[int, int], tuple[Centre, bool]], shade_depth: int) -> None:
        """`stone_at` gives the centre of a pixel's stone, and whether the pixel is in the joint around it."""
        cells = {(x, y): stone_at(x, y) for y in range(HEIGHT) for x in range(WIDTH)}

        def joint(x: int, y: int) -> bool:
            return cells[x % WIDTH, y % HEIGHT][1]

        self.texels: dict[tuple[int, int], Texel] = {}
        for (x, y), ((cx, cy), in_joint) in cells.items():
            if in_joint:
                relief = JOINT
            elif joint(x, y - 1) or (joint(x + 1, y) and y < cy):
                relief = LIT
            elif joint(x - 1, y) or any(joint(x - i // 2, y + i) for i in range(1, shade_depth + 1)):
                relief = SHADE
            else:
                relief = SHADE if chance(x // 2, y, 5) < 0.05 else FACE
            self.texels[x, y] = Texel(cx - x, cy - y, relief, chance(cx % WIDTH, cy % HEIGHT, 9))

    def at(self, x: int, y: int) -> Texel:
        return self.texels[x % WIDTH, y % HEIGHT]


def cobbles() -> Pattern:
    rng = random.Random(4)
    stones: list[tuple[int, int, float]] = []

    def nearest(x: int, y: int) -> list[tuple[float, float, Centre]]:
        found = []
        for sx, sy, radius in stones:
            dx, dy = (sx - x + WIDTH // 2) % WIDTH - WIDTH // 2, (sy - y + HEIGHT // 2) % HEIGHT - HEIGHT // 2
            found.append((math.hypot(dx * 0.8, dy) - radius, radius, (x + dx, y + dy)))
        return sorted(found)

    for radius in (6.0,) * 6 + (4.2,) * 60 + (2.6,) * 400:
        x, y = rng.randrange(WIDTH), rng.randrange(HEIGHT)
        if not stones or nearest(x, y)[0][0] > radius - 0.4:
            stones.append((x, y, radius))

    def stone_at(x: int, y: int) -> tuple[Centre, bool]:
        first, second = nearest(x, y)[:2]
        return first[2], second[0] - first[0] < 0.95 or first[0] > 1.3

    return Pattern(stone_at, 2)


def bricks() -> Pattern:
    courses = ((0, 16, 32, 48, 64), (-8, 8, 22, 40, 56, 72), (0, 16, 27, 48, 64), (-8, 8, 24, 38, 56, 72))

    def stone_at(x: int, y: int) -> tuple[Centre, bool]:
        joints = courses[y // 8]
        left, right = max(j for j in joints if j <= x), min(j for j in joints if j > x)
        corner = min(x - left - 1, right - 1 - x) + min(y % 8, 6 - y % 8)
        chipped = corner < chance(left % WIDTH + (x - left) // 8, y // 4, 2) * 2.2 - 0.6
        return ((left + right) // 2, y // 8 * 8 + 3), x == left or y % 8 == 7 or chipped

    return Pattern(stone_at, 1)


COBBLES = cobbles()
BRICKS = bricks()
