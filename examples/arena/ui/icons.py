#!/usr/bin/env python3
"""Draws the HUD's icons into icons/, white on nothing. It needs Pillow. A hero's card names them."""
import math
from pathlib import Path

from PIL import Image, ImageDraw

SIZE, DETAIL = 96, 8  # pixels, and how many times finer they are drawn
K = SIZE * DETAIL / 100  # shapes are given on a square of 100


class Icon:
    def __init__(self):
        self.mask = Image.new("L", (SIZE * DETAIL,) * 2)
        self.draw = ImageDraw.Draw(self.mask)

    def shape(self, *numbers, ink=255):
        self.draw.polygon([n * K for n in numbers], fill=ink)
        return self

    def disc(self, x, y, radius, ink=255):
        self.draw.ellipse([(x - radius) * K, (y - radius) * K, (x + radius) * K, (y + radius) * K], fill=ink)
        return self

    def box(self, left, top, right, bottom, radius=3, ink=255):
        self.draw.rounded_rectangle([left * K, top * K, right * K, bottom * K], radius * K, fill=ink)
        return self

    def line(self, *numbers, width=9, ink=255):
        self.draw.line([n * K for n in numbers], fill=ink, width=round(width * K))
        for x, y in zip(numbers[::2], numbers[1::2]):
            self.disc(x, y, width / 2, ink)
        return self

    def arc(self, x, y, across, down, start, end, width=9):
        angles = [math.radians(start + (end - start) * i / 48) for i in range(49)]
        return self.line(*[n for a in angles for n in (x + across * math.cos(a), y + down * math.sin(a))], width=width)

    def turned(self, degrees):
        self.mask = self.mask.rotate(degrees, Image.BICUBIC)
        self.draw = ImageDraw.Draw(self.mask)
        return self

    def save(self, path):
        alpha = self.mask.resize((SIZE, SIZE), Image.BOX)
        Image.merge("LA", (Image.new("L", alpha.size, 255), alpha)).save(path, optimize=True)


def curve(*numbers):
    """A smooth closed shape, by cutting corners. A point that is given twice stays sharp."""
    points = list(zip(numbers[::2], numbers[1::2]))
    for _ in range(4):
        pairs = zip(points, points[1:] + points[:1])
        points = [(a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t) for a, b in pairs for t in (0.25, 0.75)]
    return [n for point in points for n in point]


def star():
    spokes = [(48 if i % 2 == 0 else 21, math.radians(36 * i)) for i in range(10)]
    return [n for reach, a in spokes for n in (50 + reach * math.sin(a), 54 - reach * math.cos(a))]


ICONS = {
    "rifle": Icon().shape(2, 38, 24, 36, 24, 52, 6, 62, 2, 62).box(20, 33, 74, 52).box(70, 38, 99, 45, 1)
    .shape(30, 50, 42, 50, 37, 72, 26, 72).shape(50, 50, 61, 50, 66, 72, 55, 74).box(36, 26, 56, 35, 2),
    "blink": Icon().line(12, 32, 28, 50, 12, 68, width=7).line(34, 24, 56, 50, 34, 76).line(60, 16, 89, 50, 60, 84, width=12),
    "recall": Icon().arc(53, 51, 37, 37, -150, 150).shape(4, 22, 38, 38, 8, 54).line(53, 32, 53, 52, 67, 61, width=8),
    "bolt": Icon().shape(62, 3, 18, 57, 45, 57, 36, 97, 82, 40, 54, 40),
    "rocket": Icon().shape(*curve(50, -4, 50, -4, 68, 18, 66, 56, 62, 74, 62, 74, 38, 74, 38, 74, 34, 56, 32, 18))
    .shape(36, 46, 19, 68, 19, 82, 40, 70).shape(64, 46, 81, 68, 81, 82, 60, 70).shape(42, 79, 58, 79, 50, 102)
    .disc(50, 32, 7, 0).turned(-45),
    "jets": Icon().shape(50, 3, 84, 40, 63, 40, 63, 58, 37, 58, 37, 40, 16, 40).line(50, 70, 50, 93, width=8)
    .line(32, 68, 27, 84, width=7).line(68, 68, 73, 84, width=7),
    "barrier": Icon().shape(*curve(50, 4, 50, 4, 88, 18, 88, 18, 88, 70, 50, 97, 50, 97, 12, 70, 12, 18, 12, 18))
    .shape(*curve(50, 17, 50, 17, 77, 27, 77, 27, 77, 63, 50, 84, 50, 84), ink=0),
    "fire": Icon().shape(*curve(50, 1, 50, 1, 62, 26, 92, 52, 80, 97, 20, 97, 8, 58, 28, 30, 28, 30, 36, 46, 36, 46, 48, 26))
    .shape(*curve(51, 54, 51, 54, 70, 76, 60, 92, 40, 92, 32, 76), ink=0),
    "beam": Icon().line(*[n for i in range(29) for n in (6 + i * 1.6, 50 + 12 * math.sin(i / 2.23))], width=8)
    .box(69, 28, 83, 72).box(56, 43, 98, 57),
    "wing": Icon().shape(*curve(97, 12, 97, 12, 88, 38, 40, 46, 24, 86, 24, 86, 6, 86, 6, 86, 10, 28))
    .shape(*curve(86, 42, 86, 42, 74, 62, 38, 63, 38, 63, 47, 48, 47, 48))
    .shape(*curve(68, 66, 68, 66, 56, 83, 30, 84, 30, 84, 36, 68, 36, 68)),
    "turret": Icon().box(18, 16, 66, 50, 10).box(60, 23, 96, 31, 2).box(60, 36, 96, 44, 2).disc(36, 33, 7, 0)
    .line(42, 50, 42, 88).line(16, 88, 42, 62, 68, 88),
    "halo": Icon().arc(50, 74, 42, 16, -50, 230, 8).box(42, 8, 58, 66).box(22, 29, 78, 45),
    "flag": Icon().line(22, 10, 22, 92, width=10).shape(22, 10, 90, 10, 72, 34, 90, 58, 22, 58),
    "payload": Icon().box(6, 36, 94, 68, 6).shape(18, 38, 30, 16, 70, 16, 82, 38).disc(28, 72, 18, 0).disc(72, 72, 18, 0)
    .disc(28, 72, 13).disc(72, 72, 13),
    "skull": Icon().disc(50, 43, 38).box(30, 60, 70, 94, 6).disc(35, 46, 10, 0).disc(65, 46, 10, 0)
    .shape(50, 58, 56, 70, 44, 70, ink=0).box(41, 80, 45, 96, 0, 0).box(55, 80, 59, 96, 0, 0),
    "cross": Icon().box(33, 2, 67, 98).box(2, 33, 98, 67),
    "star": Icon().shape(*star()),
}

folder = Path(__file__).parent / "icons"
folder.mkdir(exist_ok=True)
for name, icon in ICONS.items():
    icon.save(folder / f"{name}.png")
