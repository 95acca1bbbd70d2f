"""Brushes for backdrops: skies, clouds, mountains, woods and far buildings. All repeat from side to side."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

from canvas import CLEAR, Canvas, Color, Ramp, disc_points, faded, mix, tone
from noise import chance, dither, noise

WIDTH, HEIGHT = 640, 256


@dataclass(frozen=True)
class Backdrop:
    """A picture whose top left is the view's when the camera is at the map's bottom left."""

    name: str
    canvas: Canvas
    parallax: tuple[float, float]


def blank() -> Canvas:
    return Canvas(WIDTH, HEIGHT, wrap=True)


def sky(colors: Ramp, level_at: Callable[[int, int], float]) -> Canvas:
    """Flat bands of colour, dithered where they meet."""
    canvas = blank()
    for y in range(HEIGHT):
        for x in range(WIDTH):
            canvas.put(x, y, tone(colors, level_at(x, y) + dither(x, y) * 0.45))
    return canvas


def distance(x: float, y: float, cx: float, cy: float, squash: float = 1) -> float:
    return math.hypot((x - cx + WIDTH / 2) % WIDTH - WIDTH / 2, (y - cy) * squash)


def cloud(canvas: Canvas, cx: int, base: int, width: int, height: int, colors: Ramp, seed: int) -> None:
    """Billows heaped on a flat base, from the top down. Each is a cluster of puffs, lit from the upper right."""
    rng = random.Random(seed)
    billows: list[tuple[float, float, float]] = []
    for _ in range(300):
        across, rise = rng.uniform(-1, 1), rng.random() ** 0.7
        crest = height * (1 - abs(across)) ** 1.25
        x, y, size = cx + across * width / 2, base - rise * crest, (3 + crest * 0.17) * rng.uniform(0.8, 1.25)
        if all(math.hypot(x - a, (y - b) * 1.25) > (size + other) * 0.62 for b, a, other in billows):
            billows.append((y, x, size))
    for y, x, size in sorted(billows):
        angles = [(i + rng.random() * 0.6) * math.pi / 5.6 for i in range(6)]
        puffs = [(x + math.cos(a) * size, y - math.sin(a) * size * 0.6, size * rng.uniform(0.3, 0.55)) for a in angles]
        shape = {
            (px, py)
            for a, b, radius in [*puffs, (x, y + size * 0.2, size * 0.9)]
            for px, py, _, _ in disc_points(a, b, radius * 1.2, radius)
            if py <= base
        }
        light = 0.9 + (base - y) / height * 1.7 + (x - cx) / width * 1.6
        for px, py in shape:
            rims = sum((px + round(size * k * 0.7), py - round(size * k) - 1) not in shape for k in (0.14, 0.55))
            canvas.put(px, py, tone(colors, min(light + rims, 1.2 + (base - py) / 3)))


def streak(canvas: Canvas, cx: int, cy: int, width: int, colors: Ramp, seed: int) -> None:
    """A long, thin cloud, bright on its underside."""
    rng = random.Random(seed)
    for _ in range(4):
        px, py = cx + rng.uniform(-0.35, 0.35) * width, cy + rng.randint(-4, 4)
        for x, y, _, v in disc_points(px, py, width * rng.uniform(0.2, 0.45), rng.uniform(1.1, 2.4)):
            canvas.put(x, y, colors[v > 0.2])


def mountain(canvas: Canvas, cx: int, top: int, slope: float, colors: Ramp, seed: int) -> None:
    """A peak with a wandering ridge. `colors` are shadow, half shadow, half light and light."""
    reach = round((HEIGHT - top) / slope * 0.8)
    for dx in range(-reach, reach):
        rough = (noise(dx / 19, 0, seed) * 7 + noise(dx / 6, 1, seed) * 2.2) * min(1, abs(dx) / 14)
        for y in range(round(top + abs(dx) * slope * (1 - min(0.25, abs(dx) / 500)) + rough), HEIGHT):
            down = y - top + 1
            ridge = (noise(y / 11, 2, seed) * 0.3 + noise(y / 4, 3, seed) * 0.06 - 0.08) * min(down, 45)
            fan = (dx - ridge * 0.6) / (down + 12) * 7
            gully = noise(fan, down / 22, seed) + noise(dx / 4, y / 4, seed) * 0.28
            level = (3 if gully > 0 else 2 if gully > -0.45 else 1) if dx > ridge else int(gully > 0.3)
            canvas.put(cx + dx, y, colors[level])


def haze(canvas: Canvas, color: Color, top: int, bottom: int, steps: int = 5) -> None:
    """Fades what is drawn into `color` between two heights, in bands."""
    for x, y, below in canvas.points():
        if y > top:
            level = (y - top + noise(x / 40, y / 5, 7, WIDTH // 40) * 2) / (bottom - top) * steps + dither(x, y) * 0.5
            canvas.put(x, y, mix(below, color, max(0, min(steps, math.floor(level))) / steps))


def swell(x: float, base: float, height: float, seed: int) -> int:
    """The height of rolling ground."""
    return round(base + (noise(x / 80, 0, seed, WIDTH // 80) + noise(x / 32, 1, seed, WIDTH // 32) * 0.25) * height)


def hills(canvas: Canvas, base: int, height: int, body: Color, rim: Color, seed: int) -> None:
    for x in range(WIDTH):
        top = swell(x, base, height, seed)
        canvas.rect(x, top, 1, HEIGHT - top, body)
        canvas.rect(x, top, 1, max(1, min(4, 2 + swell(x + 5, base, height, seed) - top)), rim)


def round_tree(canvas: Canvas, cx: float, base: float, size: float, colors: Ramp, rng: random.Random) -> None:
    """A far crown in three tones: shadow, body and light."""
    lobes = [(cx + rng.uniform(-0.6, 0.6) * size * (1.2 - i / 7), base - size * i / 4.5) for i in range(7)]
    for lx, ly in reversed(lobes):
        for x, y, u, v in disc_points(lx, ly, size * 0.62, size * 0.52):
            ragged = chance(x // 2 % WIDTH, y // 2, 1) * 0.5
            if u * u + v * v < 1.1 - ragged:
                canvas.put(x, y, tone(colors, 0.45 + u * 0.6 - v * 0.9 + ragged * 1.3 + (base - ly) / size * 0.35))


def conifer(canvas: Canvas, cx: int, base: int, height: int, colors: Ramp, girth: float = 0.24) -> None:
    for y in range(height):
        half = round(y * girth * (0.62 + y % 5 * 0.11))
        canvas.rect(cx - half, base - height + y, half * 2 + 1, 1, colors[0])
        lit = max(0, half - y % 5 * half // 5)
        canvas.rect(cx + half - lit + 1, base - height + y, lit, 1, colors[1])


def opening(canvas: Canvas, cx: int, top: int, half: int, height: int, color: Color = CLEAR) -> None:
    canvas.disc(cx, top + half, half, color)
    canvas.rect(cx - half, top + half, half * 2, height - half, color)


def tower(canvas: Canvas, cx: int, top: int, half: int, colors: Ramp, window: Color, roof: bool = True) -> None:
    """A shaft with cornices and windows, under a spire or a broken top. `colors` are shadow, body and light."""
    for dx in range(-half, half):
        color = colors[2 if dx >= half * 0.55 else 1 if dx > -half * 0.5 else 0]
        start = top if roof else top - 3 * int(chance((cx + dx) // 3, top) * 3 + (half - dx) / 5)
        canvas.rect(cx + dx, start, 1, HEIGHT, color)
        for y in range(top + 3, HEIGHT, 3):
            if chance((cx + dx + y) // 3, y) < 0.1:
                canvas.put(cx + dx, y, colors[int(color != colors[1])])
    for y in range(top, HEIGHT, half * 2 + 10):
        canvas.rect(cx - half - 1, y, half * 2 + 2, 2, colors[1])
        canvas.rect(cx, y, half + 1, 1, colors[2])
        canvas.rect(cx - half, y + 2, half * 2, 1, colors[0])
        for dx in (-half // 2 + 1, half // 2 - 1) if half > 8 else (0,):
            glass = window if chance(cx + dx, y) < 0.6 else colors[0]
            opening(canvas, cx + dx, y + 8, 1 + (half > 5), 4 + half // 2, glass)
    for y in range(half * 3 if roof else 0):
        reach = round((half + 2) * (1 - y / half / 3) ** 1.4)
        canvas.rect(cx - reach - 1, top - 1 - y, reach * 2 + 1, 1, colors[0])
        canvas.rect(cx + reach // 3, top - 1 - y, reach - reach // 3, 1, colors[2])


def clock_tower(canvas: Canvas, cx: int, top: int, half: int, colors: Ramp, dial: Color) -> None:
    for side in (-1, 1):
        tower(canvas, cx + side * (half + 2), top + half * 4, half // 3, colors, colors[0])
    tower(canvas, cx, top, half, colors, dial)
    cy = top + half + 5
    canvas.disc(cx, cy, half + 1, colors[2])
    canvas.disc(cx - 0.5, cy + 0.5, half + 0.5, colors[0])
    canvas.disc(cx, cy, half - 2, dial)
    for hour in range(12):
        angle = hour * math.tau / 12
        canvas.put(cx + math.cos(angle) * (half - 3.6), cy + math.sin(angle) * (half - 3.6), colors[2])
    canvas.line((cx, cy), (cx, cy - half + 5), colors[0])
    canvas.line((cx, cy), (cx - half * 0.35, cy + half * 0.25), colors[0])


def aqueduct(canvas: Canvas, left: int, top: int, spans: int, pitch: int, colors: Ramp) -> None:
    """A row of arches, broken off at both ends."""
    part, length = blank(), spans * pitch
    for dx in range(length):
        broken = max(0, 10 - min(dx, length - dx)) + int(chance(dx // 4, top) < 0.2) * 2
        part.rect(left + dx, top + broken, 1, HEIGHT, colors[1])
        part.put(left + dx, top + broken, colors[2])
        if broken < 3:
            part.put(left + dx, top + 4, colors[0])
    for span in range(spans):
        cx, half = left + span * pitch + pitch // 2, pitch // 2 - pitch // 7
        opening(part, cx - 1, top + 8, half + 1, HEIGHT, colors[2])
        opening(part, cx + 1, top + 7, half, HEIGHT, colors[0])
        opening(part, cx, top + 9, half - 1, HEIGHT)
    canvas.paste(part)


def sunbeams(canvas: Canvas, cx: int, cy: int, color: Color) -> None:
    beams = blank()
    for y in range(cy):
        for x in range(cx - WIDTH // 2, cx + WIDTH // 2):
            strength = noise(math.atan2(cy - y, x - cx) * 7, 0, 21) * (1 - distance(x, y, cx, cy) / 250)
            if strength > 0.1 and distance(x, y, cx, cy) < 250:
                beams.put(x, y, faded(color, 14 if strength < 0.25 else 28))
    canvas.paste(beams)
