"""The pictures of effects and marks, and the heroes' portraits."""

from __future__ import annotations

import sys
from collections.abc import Callable
from math import atan2, ceil, cos, floor, hypot, pi, sin

from glb import ASSETS
from shapes import Paint, Shape, Vec, normal, unit

sys.path.append(str(ASSETS.parent.parent / "platformer" / "art"))
from canvas import CLEAR, Canvas, Color  # noqa: E402


def clamp(value: float) -> float:
    return max(0, min(value, 1))


def save_round(name: str, size: int, shade: Callable[[float, float], tuple[float, float]]) -> None:
    """`shade` gives the grey and the opacity at a distance from the middle, up to 1, and an angle."""
    canvas = Canvas(size, size)
    for x, y in ((x, y) for y in range(size) for x in range(size)):
        u, v = (2 * x + 1) / size - 1, (2 * y + 1) / size - 1
        grey, opacity = (round(255 * clamp(part)) for part in shade(hypot(u, v), atan2(v, u)))
        canvas.put(x, y, (grey, grey, grey, opacity))
    (ASSETS / "pictures" / f"{name}.png").write_bytes(canvas.png())


def ragged(angle: float) -> float:
    return 0.5 + 0.25 * sin(7 * angle) + 0.15 * sin(12 * angle + 1) + 0.1 * sin(19 * angle + 2)


def teardrop(down: float) -> float:
    """Half of its width, from its tip at -1 to its foot at 1."""
    return 0.42 * (1 + down) * clamp(1 - down * down) ** 0.5


# ---- Portraits ----

def fill(canvas: Canvas, depths: list[float], corners: tuple[Vec, Vec, Vec], color: Color) -> None:
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners
    area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
    if area >= 0:
        return
    for y in range(max(0, floor(min(ay, by, cy))), min(canvas.height, ceil(max(ay, by, cy)) + 1)):
        for x in range(max(0, floor(min(ax, bx, cx))), min(canvas.width, ceil(max(ax, bx, cx)) + 1)):
            u = ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) / area
            v = ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / area
            depth = az + u * (bz - az) + v * (cz - az)
            if u >= 0 and v >= 0 and u + v <= 1 and depth > depths[y * canvas.width + x]:
                depths[y * canvas.width + x] = depth
                canvas.put(x, y, color)


def halved(canvas: Canvas) -> Canvas:
    small = Canvas(canvas.width // 2, canvas.height // 2)
    for x, y in ((x, y) for y in range(small.height) for x in range(small.width)):
        samples = [color for i in (0, 1) for j in (0, 1) if (color := canvas.get(2 * x + i, 2 * y + j)) != CLEAR]
        if samples:
            red, green, blue = (sum(color[i] for color in samples) // len(samples) for i in range(3))
            small.put(x, y, (red, green, blue, 255 * len(samples) // 4))
    return small


def save_portrait(name: str, hero: Shape, cloth: Paint, middle: float, span: float, size: int = 384) -> None:
    """Three quarters on, with `cloth` for its team's colour."""
    canvas, depths, sun = Canvas(size, size), [-9.0] * size * size, unit((-0.5, 0.7, 0.6))
    for face in hero.at(0, -middle, 0).turned(pi + 0.45).tipped(0.12).faces:
        coat = face[0][1]
        light = 1 if coat.glows else 0.62 + 0.45 * sum(a * b for a, b in zip(normal(face), sun))
        tint = cloth.color if coat.team else (1, 1, 1)
        red, green, blue = (round(255 * clamp(part * by * light) ** (1 / 2.2)) for part, by in zip(coat.color, tint))
        corners = [(size * (0.5 + x / span), size * (0.56 - y / span), z) for (x, y, z), _ in face]
        for i in range(2, len(corners)):
            fill(canvas, depths, (corners[0], corners[i - 1], corners[i]), (red, green, blue, 255))
    (ASSETS / "portraits" / f"{name}.png").write_bytes(halved(canvas).png())


def make() -> None:
    save_round("glow", 48, lambda r, a: (1, clamp(1 - r) ** 2))
    save_round("star", 96, lambda r, a: (1, (0.3 + 0.68 * (1 - abs(sin(2.5 * a))) ** 2 - r) * 14))
    save_round("puff", 64, lambda r, a: (1 - 0.22 * clamp((r * sin(a + 0.4) - 0.2) * 9),
                                         (0.76 + 0.2 * abs(sin(3 * a)) - r) * 24))
    save_round("flame", 64, lambda r, a: (1, (teardrop(r * sin(a)) - abs(r * cos(a))) * 24))
    save_round("pool", 128, lambda r, a: (1, min((0.99 - r) * 60, 0.35 + 0.65 * r ** 6)))
    save_round("ring", 128, lambda r, a: (1, min((0.98 - r) * 40, clamp((r - 0.7) * 3.8) ** 2)))
    save_round("plus", 32, lambda r, a: (1, min(0.32 - r * min(abs(cos(a)), abs(sin(a))),
                                                0.9 - r * max(abs(cos(a)), abs(sin(a)))) * 16))
    save_round("hole", 32, lambda r, a: (0.12, max((0.5 - r) * 9, min(0.4, (0.6 + 0.4 * ragged(a) - r) * 4))))
    save_round("scorch", 128, lambda r, a: (0.16, 0.36 * clamp((0.72 + 0.25 * ragged(a) - r) * 9) +
                                            0.3 * clamp((0.6 - r) * 2.5)))
