"""The parallax layers of each level, from far to near."""

import random

import landscape as land
from canvas import Canvas, disc_points, faded, ramp, rgb, tone
from landscape import WIDTH, Backdrop, blank
from noise import chance, noise

EVENING = ramp("5f7fbd 7389c4 8d94c9 ab9fca c9a8c4 e4b0b8 f6bba9 fdca9f ffdba2 ffeab2 fff6cf")
MIDNIGHT = ramp("0d0d2b 111236 161942 1b2250 222d60 2a3b71 344c82 416094 5478a6")


def evening_sky() -> Canvas:
    sun = (292, 92)
    canvas = land.sky(EVENING, lambda x, y: y / 18 + max(0, 1 - land.distance(x, y, *sun, 1.5) / 190) ** 2 * 5.6)
    land.sunbeams(canvas, *sun, EVENING[-1])
    canvas.disc(*sun, 19, EVENING[-1])
    canvas.disc(*sun, 16, rgb("fffef2"))
    return canvas


def evening_clouds() -> Canvas:
    canvas, heap = blank(), ramp("bb9fc6 d8a8c0 f3b9b0 ffd6b0 fff0cd")
    for seed, (x, y, width) in enumerate(((60, 22, 90), (215, 36, 80), (330, 100, 70), (400, 18, 100), (560, 40, 90))):
        land.streak(canvas, x, y, width, heap[1:4:2] if y < 60 else heap[2:4], seed)
    for seed, place in enumerate(((140, 120, 250, 70), (490, 116, 220, 58), (362, 52, 84, 16), (620, 64, 70, 13))):
        land.cloud(canvas, *place, heap, seed + 3)
    return canvas


def evening_peaks() -> Canvas:
    canvas = blank()
    for x, top in ((20, 92), (215, 98), (340, 112), (440, 94), (560, 100)):
        land.mountain(canvas, x, top, 0.62, ramp("b299c2 bc9ec1 d6aabb ecbab2"), x)
    land.haze(canvas, rgb("f5c3ab"), 104, 146)
    for x, top in ((92, 76), (160, 102), (405, 100), (510, 72), (600, 108)):
        land.mountain(canvas, x, top, 0.85, ramp("857db4 9587b9 bf99b6 eab2a8"), x)
    land.haze(canvas, rgb("f3c0a8"), 106, 158)
    return canvas


def evening_ruins() -> Canvas:
    canvas, rng, stone = blank(), random.Random(2), ramp("806f9f 957ca6 e3a99e")
    land.aqueduct(canvas, 262, 122, 7, 20, stone)
    land.aqueduct(canvas, 560, 126, 4, 20, stone)
    land.tower(canvas, 222, 104, 6, stone, rgb("ffe2a8"))
    land.tower(canvas, 548, 112, 8, stone, rgb("ffe2a8"), roof=False)
    land.clock_tower(canvas, 248, 72, 11, stone, rgb("ffe9bd"))
    land.haze(canvas, rgb("d9a9a8"), 126, 172)
    for _ in range(70):
        x = rng.randrange(WIDTH)
        land.round_tree(canvas, x, land.swell(x, 153, 13, 4), rng.uniform(3, 6), ramp("7c7c9f 8b88a2 c2a69d"), rng)
    land.hills(canvas, 152, 13, rgb("8b88a2"), rgb("d0b09a"), 4)
    land.haze(canvas, rgb("bba3a3"), 152, 184)
    return canvas


def evening_woods() -> Canvas:
    canvas, rng = blank(), random.Random(6)
    for base, size, colors in ((166, 8, ramp("5f7588 70858a a9a888")), (184, 12, ramp("3f5c6c 4c706f 84976f"))):
        for _ in range(20):
            x = rng.randrange(WIDTH)
            land.conifer(canvas, x, land.swell(x, base, 14, base) + 4, round(size * rng.uniform(2.6, 3.8)), colors)
        for x in range(0, WIDTH, size):
            land.round_tree(canvas, x, land.swell(x, base, 14, base), size * rng.uniform(0.7, 1.2), colors, rng)
        land.hills(canvas, base + 2, 14, colors[0], colors[0], base)
    land.haze(canvas, rgb("35495f"), 186, 226, 3)
    return canvas


def night_sky() -> Canvas:
    moon = (286, 62)
    canvas = land.sky(MIDNIGHT, lambda x, y: y / 27 + max(0, 1 - land.distance(x, y, *moon) / 135) ** 2 * 9)
    rng, starlight = random.Random(1), rgb("dbe8ff")
    for i in range(340):
        star, alpha = Canvas(5, 5), rng.choice((60, 100, 160, 240))
        if i % 22 == 0:
            star.rect(0, 2, 5, 1, faded(starlight, 90))
            star.rect(2, 0, 1, 5, faded(starlight, 90))
        star.put(2, 2, faded(starlight, alpha if i % 22 else 255))
        canvas.paste(star, rng.randrange(WIDTH), round(rng.random() ** 1.4 * 160))
    face = ramp("93aed0 b3cbe0 d3e5ec f1f9f2")
    for x, y, u, v in disc_points(*moon, 33, 33):
        seas = noise(x / 11, y / 9, 14) + noise(x / 4, y / 4, 2) * 0.35 > 0.2
        canvas.put(x, y, tone(face, 3 - seas - ((u - 0.2) ** 2 + (v + 0.14) ** 2 > 1)))
    for dx, dy, radius in ((12, 16, 4), (-14, -10, 3), (17, -12, 2.5), (-6, 22, 2), (2, -22, 2)):
        canvas.disc(moon[0] + dx - 1, moon[1] + dy + 1, radius, face[3])
        canvas.disc(moon[0] + dx, moon[1] + dy, radius, face[1])
    return canvas


def night_clouds() -> Canvas:
    canvas, heap = blank(), ramp("1e2657 252f65 2f4077 41598d 6483ae")
    for seed, (x, y, width) in enumerate(((70, 40, 90), (262, 82, 90), (350, 44, 60), (520, 28, 100))):
        land.streak(canvas, x, y, width, heap[2:4], seed)
    for seed, place in enumerate(((110, 136, 270, 66), (440, 132, 250, 54), (600, 70, 90, 18))):
        land.cloud(canvas, *place, heap, seed + 11)
    return canvas


def night_peaks() -> Canvas:
    canvas = blank()
    for x, top in ((30, 98), (130, 110), (250, 116), (370, 100), (470, 88), (560, 112)):
        land.mountain(canvas, x, top, 0.9, ramp("222a5c 283468 3a5085 5675a3"), x)
    land.haze(canvas, rgb("3d5a8c"), 118, 170)
    return canvas


def night_city() -> Canvas:
    canvas, stone, lamplight = blank(), ramp("1c2150 242c5e 43598c"), rgb("f7c873")
    land.aqueduct(canvas, 20, 138, 8, 22, stone)
    land.aqueduct(canvas, 330, 132, 9, 22, stone)
    towers = ((60, 112, 7), (178, 106, 6), (240, 120, 9), (340, 116, 6), (452, 98, 9), (476, 118, 5), (590, 116, 8))
    for x, top, half in towers:
        land.tower(canvas, x, top, half, stone, lamplight, roof=chance(x) < 0.75)
    land.clock_tower(canvas, 208, 78, 13, stone, rgb("ffe2a0"))
    land.haze(canvas, rgb("33507f"), 144, 196)
    return canvas


def night_woods() -> Canvas:
    canvas, rng = blank(), random.Random(3)
    for base, height, colors in ((186, 28, ramp("1e3060 2b4876")), (206, 44, ramp("141c42 1c3459"))):
        for x in range(0, WIDTH, height // 4):
            tall = round(height * rng.uniform(0.55, 1.25))
            land.conifer(canvas, x + rng.randint(-3, 3), land.swell(x, base, 12, base) + 4, tall, colors, 0.28)
        land.hills(canvas, base, 12, colors[0], colors[0], base)
    return canvas


def meadow() -> list[Backdrop]:
    return [
        Backdrop("sky", evening_sky(), (0, 0)),
        Backdrop("clouds", evening_clouds(), (0.03, 0.02)),
        Backdrop("peaks", evening_peaks(), (0.07, 0.05)),
        Backdrop("ruins", evening_ruins(), (0.16, 0.12)),
        Backdrop("woods", evening_woods(), (0.4, 0.28)),
    ]


def night() -> list[Backdrop]:
    return [
        Backdrop("sky", night_sky(), (0, 0)),
        Backdrop("clouds", night_clouds(), (0.03, 0.03)),
        Backdrop("peaks", night_peaks(), (0.07, 0.06)),
        Backdrop("city", night_city(), (0.16, 0.1)),
        Backdrop("woods", night_woods(), (0.4, 0.16)),
    ]
