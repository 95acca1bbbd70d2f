"""Trees, bushes and ivy, built from clumps of leaves."""

import math
import random

from canvas import Canvas, Point, Ramp, disc_points, tone
from noise import noise

Clump = tuple[float, float, float]  # x, y and radius.

LEAVES = (
    ((0, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (-1, 2)),
    ((-1, 0), (0, 0), (0, 1), (1, 1), (2, 1), (1, 2)),
    ((0, 0), (1, 0), (-1, 1), (0, 1), (1, 1), (2, 1), (0, 2)),
)


def clump(canvas: Canvas, place: Clump, colors: Ramp, light: float, rng: random.Random) -> None:
    """A dome of leaves, brightest at its upper right. Lighter leaves lie over darker ones."""
    cx, cy, radius = place
    for x, y, u, v in disc_points(cx, cy + 1.5, radius, radius * 0.74):
        canvas.put(x, y, tone(colors, light - 0.9 + u * 0.6 - v * 1.1))
    leaves = [
        (light + u * 0.75 - v * 1.75 + rng.uniform(-0.45, 0.45), x, y)
        for x, y, u, v in disc_points(cx, cy - 1, radius, radius * 0.76)
        if ((x + y // 3 * 2) % 4 == 0 and y % 3 == 0) or rng.random() < 0.06
    ]
    for level, x, y in sorted(leaves):
        for dx, dy in rng.choice(LEAVES):
            canvas.put(x + dx, y + dy, tone(colors, level))


def limb(canvas: Canvas, path: tuple[Point, Point, Point], widths: tuple[float, float], bark: Ramp) -> None:
    """A tapering curve from the first point to the last, pulled towards the middle one."""
    (x0, y0), (x1, y1), (x2, y2) = path
    for step in range(81):
        t = step / 80
        cx, cy = (1 - t) ** 2 * x0 + 2 * t * (1 - t) * x1 + t * t * x2, (1 - t) ** 2 * y0 + 2 * t * (1 - t) * y1
        half = (widths[0] + (widths[1] - widths[0]) * t) / 2
        for x, y, u, _ in disc_points(cx, cy + t * t * y2, half, max(1, half * 0.4)):
            canvas.put(x, y, tone(bark, max(1, 2.5 + u * 1.5 + noise((x - cx) / 1.5, y / 8, 3) * 0.9)))


def tree(width: int, height: int, leaves: Ramp, bark: Ramp, seed: int) -> Canvas:
    rng, canvas = random.Random(seed), Canvas(width, height)
    middle, girth, size = width / 2, width / 9, 7 + width / 17
    crown_y, rx, ry = height * 0.37, width / 2 - size - 5, height * 0.37 - size - 1
    clumps: list[Clump] = []
    for _ in range(400):
        u, v = rng.uniform(-1, 1), rng.uniform(-1, 0.8)
        x, y = middle + u * rx, crown_y + v * ry
        if u * u + v * v < 1.05 and all(math.hypot(x - a, (y - b) * 1.3) > size * 1.05 for a, b, _ in clumps):
            clumps.append((x, y, size * rng.uniform(0.8, 1.15)))
    for x, y, radius in clumps:
        if y > crown_y:
            clump(canvas, (x * 0.85 + middle * 0.15, y + size * 0.6, radius * 0.9), leaves, 0.9, rng)

    fork = (middle + rng.uniform(-4, 4), height * 0.7)
    for side in (-1, 1):
        reach = (middle + side * rx * 0.75, crown_y + ry * 0.4)
        limb(canvas, ((fork[0], fork[1] + 6), (reach[0], fork[1] - 6), reach), (girth * 0.55, 2), bark)
        root = ((middle + side * girth * 1.15, height), (middle + side * 2, height - 3), (middle, height - girth * 1.6))
        limb(canvas, root, (4, girth * 0.6), bark)
    limb(canvas, ((middle, height), (middle - 5, height * 0.85), fork), (girth, girth * 0.72), bark)
    limb(canvas, (fork, (fork[0] + 4, height * 0.6), (middle, crown_y)), (girth * 0.72, 4), bark)
    for x, y, color in canvas.points():
        if color in bark and y < height * 0.7 + noise(x / 2, 0, seed) * 5:
            canvas.put(x, y, tone(bark, max(1, bark.index(color) - 1)))

    for x, y, radius in sorted(clumps, key=lambda place: -place[1]):
        clump(canvas, (x, y, radius), leaves, 3.1 + (x - middle) / rx * 0.55 - (y - crown_y) / ry * 0.85, rng)
    return canvas.outline(leaves[0], 0.55)


def bush(width: int, height: int, leaves: Ramp, petals: Ramp | None, seed: int) -> Canvas:
    rng, canvas = random.Random(seed), Canvas(width, height)
    for u, v, light in ((0.5, 0.58, 3.0), (0.27, 0.8, 2.3), (0.73, 0.82, 2.9), (0.48, 1.05, 2.0)):
        clump(canvas, (width * u, height * v, width * 0.21), leaves, light, rng)
    for _ in range(width // 3 if petals else 0):
        x, y = rng.randrange(width), rng.randrange(height - 3)
        if petals and canvas.has(x, y - 1):
            canvas.rect(x, y, 2, 2, petals[0])
            canvas.rect(x, y, 2, 1, petals[-1])
    return canvas.outline(leaves[0], 0.55)


def ivy(canvas: Canvas, x: int, y: int, spread: int, leaves: Ramp, seed: int) -> None:
    """A cushion of leaves, with strands that hang from it."""
    rng = random.Random(seed)
    for root in range(x - spread + 2, x + spread - 1, 4):
        for drop in range(rng.randint(spread // 2, spread * 3), 0, -3):
            at = root + rng.randint(-1, 1)
            for dx, dy in rng.choice(LEAVES):
                canvas.put(at + dx, y + drop + dy, leaves[(4, 3, 2)[dy] - (root < x)])
    for offset in (-0.45, 0.45, 0):
        clump(canvas, (x + offset * spread, y + abs(offset) * 5, spread * 0.6), leaves, 3.4 + offset, rng)
