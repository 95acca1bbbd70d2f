"""An RGBA image with the few drawing operations that pixel art needs, and a PNG writer."""

from __future__ import annotations

import math
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence

Color = tuple[int, int, int, int]
Ramp = Sequence[Color]  # Ordered from dark to light.
Point = tuple[float, float]

CLEAR: Color = (0, 0, 0, 0)
TILE = 16
SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))


def rgb(text: str) -> Color:
    return int(text[0:2], 16), int(text[2:4], 16), int(text[4:6], 16), 255


def ramp(text: str) -> Ramp:
    return tuple(rgb(word) for word in text.split())


def tone(colors: Ramp, level: float) -> Color:
    """The colour at `level`, or the ramp's nearer end."""
    return colors[max(0, min(len(colors) - 1, math.floor(level)))]


def mix(a: Color, b: Color, amount: float) -> Color:
    red, green, blue, alpha = (round(p + (q - p) * amount) for p, q in zip(a, b))
    return red, green, blue, alpha


def faded(color: Color, alpha: int) -> Color:
    return color[0], color[1], color[2], alpha


def disc_points(cx: float, cy: float, rx: float, ry: float) -> Iterator[tuple[int, int, float, float]]:
    """The pixels of an ellipse, each with its place in it from -1 to 1."""
    for y in range(math.floor(cy - ry), math.ceil(cy + ry)):
        for x in range(math.floor(cx - rx), math.ceil(cx + rx)):
            u, v = (x + 0.5 - cx) / rx, (y + 0.5 - cy) / ry
            if u * u + v * v <= 1:
                yield x, y, u, v


class Canvas:
    """Drawing past an edge is clipped, or with `wrap` continues at the other side, so that the image repeats."""

    def __init__(self, width: int, height: int, wrap: bool = False) -> None:
        self.width, self.height, self.wrap = width, height, wrap
        self.pixels: list[Color] = [CLEAR] * (width * height)

    def get(self, x: int, y: int) -> Color:
        if self.wrap:
            x %= self.width
        return self.pixels[y * self.width + x] if 0 <= x < self.width and 0 <= y < self.height else CLEAR

    def has(self, x: int, y: int) -> bool:
        return self.get(x, y)[3] > 0

    def put(self, x: float, y: float, color: Color) -> None:
        column, row = math.floor(x), math.floor(y)
        if self.wrap:
            column %= self.width
        if 0 <= column < self.width and 0 <= row < self.height:
            self.pixels[row * self.width + column] = color

    def points(self) -> list[tuple[int, int, Color]]:
        """Every pixel that is not clear."""
        return [(i % self.width, i // self.width, color) for i, color in enumerate(self.pixels) if color[3]]

    def rect(self, x: int, y: int, width: int, height: int, color: Color) -> None:
        for row in range(y, y + height):
            for column in range(x, x + width):
                self.put(column, row, color)

    def disc(self, cx: float, cy: float, radius: float, color: Color) -> None:
        for x, y, _, _ in disc_points(cx, cy, radius, radius):
            self.put(x, y, color)

    def line(self, start: Point, end: Point, color: Color) -> None:
        (x0, y0), (x1, y1) = (round(start[0]), round(start[1])), (round(end[0]), round(end[1]))
        steps = max(abs(x1 - x0), abs(y1 - y0), 1)
        for step in range(steps + 1):
            self.put(x0 + (x1 - x0) * step / steps + 0.5, y0 + (y1 - y0) * step / steps + 0.5, color)

    def paste(self, other: Canvas, left: int = 0, top: int = 0) -> Canvas:
        for x, y, color in other.points():
            below = self.get(left + x, top + y)
            if color[3] < 255 and below[3]:
                alpha = color[3] + below[3] * (255 - color[3]) // 255
                color = faded(mix(below, color, color[3] / alpha), alpha)
            self.put(left + x, top + y, color)
        return self

    def crop(self, left: int, top: int, width: int, height: int) -> Canvas:
        part = Canvas(width, height)
        part.pixels = [self.get(left + x, top + y) for y in range(height) for x in range(width)]
        return part

    def mirrored(self) -> Canvas:
        result = Canvas(self.width, self.height)
        for x, y, color in self.points():
            result.put(self.width - 1 - x, y, color)
        return result

    def upended(self) -> Canvas:
        result = Canvas(self.width, self.height)
        result.pixels = self.pixels[::-1]
        return result

    def outline(self, ink: Color, softness: float = 0.3) -> Canvas:
        """Rings the drawing in `ink`. Above a shape, where the light falls, the ring takes on some of its colour."""
        ring: dict[tuple[int, int], Color] = {}
        for x, y, color in self.points():
            for dx, dy in SIDES:
                if not self.has(x + dx, y + dy):
                    ring[x + dx, y + dy] = mix(ink, color, softness) if dy < 0 else ink
        for (x, y), color in ring.items():
            self.put(x, y, color)
        return self

    def png(self) -> bytes:
        def chunk(kind: bytes, body: bytes) -> bytes:
            return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

        rows = (self.pixels[y * self.width : (y + 1) * self.width] for y in range(self.height))
        data = b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows)
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data, 9)) + chunk(b"IEND", b"")
        return b"\x89PNG\r\n\x1a\n" + chunks


def grid(text: str, legend: Mapping[str, Color]) -> Canvas:
    """Draws a character grid. White space parts the rows and a full stop is clear."""
    rows = text.split()
    result = Canvas(max(map(len, rows)), len(rows))
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != ".":
                result.put(x, y, legend[letter])
    return result


def strip(text: str, legend: Mapping[str, Color]) -> list[Canvas]:
    """Draws character grids that stand side by side."""
    rows = [line.split() for line in text.strip().splitlines()]
    return [grid(" ".join(frame), legend) for frame in zip(*rows, strict=True)]


def digits(colors: Ramp) -> dict[str, Color]:
    """A legend in which each digit is that step of a ramp."""
    return {str(level): color for level, color in enumerate(colors)}


def sheet(rows: Sequence[Sequence[Canvas]]) -> Canvas:
    """Lays out cells of one size."""
    width, height = rows[0][0].width, rows[0][0].height
    result = Canvas(width * max(map(len, rows)), height * len(rows))
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            result.paste(cell, x * width, y * height)
    return result
