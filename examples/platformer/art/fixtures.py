"""Small tiles: platforms, ladders, spikes, and the things that sway, flicker and flow. Animations are lists."""

import math
import random

from canvas import TILE, Canvas, Color, Ramp, digits, disc_points, faded, grid, strip
from noise import chance
from palette import BRASS, FLAME, INK, RED, STEEL, Theme

PLANK = """
    5555555455555554
    4444444244344442
    4334444244444332
    3333333133333331
    2222222122222221
    0000000000000000
"""
COG = """
    0cbaabc0
    dcb00bcd
    0dcddcd0
    .c0cc0c.
    .0.bb.0.
    ...00...
"""
LADDER = """
    .0340......0340.
    .03400000000340.
    .0d455555554d40.
    .03233333333230.
    .03400000000340.
    .0340......0340.
    .0340......0340.
    .0240......0240.
"""
SPIKE = """
    ...4....
    ..040...
    ..0440..
    ..0340..
    .01340..
    .013440.
    .012340.
    0112340.
    01123440
    01122330
    bcddddcb
    abbbbbba
"""
FLAMES = """
    ...1.... ....1... .....1.. ..1.....
    ...11... ........ ....1... ....1...
    ..121... ...11... ...11... ...121..
    ..1221.. ...121.. ..1221.. ..1221..
    .123321. ..12321. .12321.. .12331..
    .123321. .123321. .123321. .123321.
    .134431. .134431. .134431. .134431.
    ..2442.. ..2442.. ..2442.. ..2442..
"""
BUTTERFLY = """
    22.22 ..... .....
    12021 .202. 22022
    .1.1. .1.1. 11.11
"""
FITTINGS = dict(zip("abcde", BRASS))


def platform(theme: Theme, left_end: bool, right_end: bool) -> Canvas:
    legend = {**digits(theme.wood), **FITTINGS}
    tile = Canvas(TILE, TILE).paste(grid(PLANK, legend))
    cap = grid(".0ee 0ddd 0dbd 0ccc 0bbb .000", legend)
    for wanted, flip in ((left_end, False), (right_end, True)):
        if wanted:
            end = Canvas(TILE, TILE).paste(grid(COG, legend), 4, 6).paste(cap)
            tile.paste(end.mirrored() if flip else end)
    return tile


def buried(theme: Theme, seed: int) -> Canvas:
    """Something that lies in deep earth: a shell, a key or a few pebbles."""
    pictures = (
        "...23332.. ..3222223. .32.33.223 .3.3..2.23 32.3.22.23 32..3..232 232..3332. .2332.....",
        ".333........ 32.23....... 3...33333333 32.32...2.2. .222....2.2.",
        ".233...... 22233..... 22222..23. .222..2223 .......22. ...23..... ...22.....",
    )
    return Canvas(TILE, TILE).paste(grid(pictures[seed % 3], digits(theme.earth)), 2, 4)


def ladder(theme: Theme) -> Canvas:
    rung = grid(LADDER, {**digits(theme.wood), **FITTINGS})
    return Canvas(TILE, TILE).paste(rung).paste(rung, 0, 8)


def spikes() -> Canvas:
    spike = grid(SPIKE, {**digits(STEEL), **FITTINGS, "0": INK})
    return Canvas(TILE, TILE).paste(spike, 0, 4).paste(spike, 8, 4)


def glow(size: int, color: Color, radius: float, strength: int) -> Canvas:
    """Light as three translucent rings."""
    halo = Canvas(size, size)
    for x, y, u, v in disc_points(size / 2, size / 2, radius, radius):
        halo.put(x, y, faded(color, strength * (3 - min(2, int(math.hypot(u, v) * 3.4 - 0.4))) // 3))
    return halo


def torch() -> list[Canvas]:
    """Three tiles square, with the flame in the middle one."""
    sconce = grid("bcdeedcb abccdcba .abccba. ..abca.. ...bc... ...ab... ..abcb.. ...aa...", FITTINGS)
    return [
        glow(48, FLAME[1], radius, 66).paste(sconce, 20, 26).paste(flame, 20, 18)
        for flame, radius in zip(strip(FLAMES, digits(FLAME)), (23, 22, 23.5, 22.5))
    ]


def water(theme: Theme, column: int, depth: int) -> list[Canvas]:
    frames = []
    for frame in range(8):
        tile = Canvas(TILE, TILE)
        for x in range(TILE):
            crest = 4 + round(math.sin((x / TILE + frame / 8) * math.tau) * 0.8) if depth == 0 else -depth * TILE + 4
            for y in range(max(0, crest), TILE):
                below = y - crest
                level = 4 if below == 0 else 3 if below < 3 else 2 if below < 11 else 1 if below < 27 else 0
                ripple = chance((x + y * 5) // 6 + column % 2 * 9, y + depth * TILE)
                if below > 3 and y % 3 == 0 and (ripple * 16 + frame) % 8 < 2.5 and ripple > 0.45:
                    level += 1
                tile.put(x, y, faded(theme.water[level], 235))
        frames.append(tile)
    return frames


def meadow_plants(theme: Theme, seed: int) -> list[Canvas]:
    """A tuft of grass in the wind. Most seeds add flowers."""
    frames = []
    for lean in (0, 1, 1.6, 1, 0, -0.7):
        rng, tile = random.Random(seed), Canvas(TILE, TILE)
        for i in range(7):
            root, height = rng.randint(3, 12), rng.randint(4, 9)
            bend = (root - 7.5) * 0.45 + lean
            for y in range(height):
                level = 1 + i // 3 + (y > height * 0.4) + (y == height - 1)
                tile.put(root + 0.5 + bend * (y / height) ** 2, 15 - y, theme.grass[level])
        for root in (4, 10)[: seed % 3]:
            height, x = rng.randint(6, 11), round(root + lean * 0.7)
            tile.line((root, 15), (x, 16 - height), theme.grass[2])
            bloom = grid(".2. 1e2 .0.", {**digits(theme.petals[seed % len(theme.petals)]), **FITTINGS})
            tile.paste(bloom, x - 1, 14 - height)
        frames.append(tile)
    return frames


def vine(theme: Theme, seed: int) -> Canvas:
    """Two tiles tall, hanging from the top edge."""
    rng, tile = random.Random(seed), Canvas(TILE, TILE * 2)
    leaf = grid("34. 233 .1.", digits(theme.grass))
    for root in (4, 11):
        for y in range(rng.randint(6, 28)):
            x = root + round(math.sin(y / 3 + seed + root))
            tile.put(x, y, theme.grass[1])
            if y % 4 == 1:
                tile.paste(leaf if y % 8 == 1 else leaf.mirrored(), x - 2 * (y % 8 == 1), y)
    return tile


def mote(theme: Theme, seed: int) -> list[Canvas]:
    """A speck of pollen, or a firefly, that circles and fades."""
    frames = []
    for frame in range(12):
        angle, tile = (frame / 12 + chance(seed)) * math.tau, Canvas(TILE, TILE)
        x, y = round(8 + math.cos(angle) * 3), round(8 + math.sin(angle * 2) * 2)
        light = max(0, math.sin(angle + seed) * 0.6 + 0.4)
        tile.rect(x - 1, y, 3, 1, faded(theme.mote, round(110 * light)))
        tile.rect(x, y - 1, 1, 3, faded(theme.mote, round(110 * light)))
        tile.put(x, y, faded(theme.mote, round(255 * light)))
        frames.append(tile)
    return frames


def butterfly(colors: Ramp) -> list[Canvas]:
    wings = strip(BUTTERFLY, {"0": INK, "1": colors[0], "2": colors[-1]})
    path = ((math.cos(i * math.tau / 12), math.sin(i * math.tau / 6)) for i in range(12))
    return [
        Canvas(TILE, TILE).paste(wings[i % 3], round(5 + x * 4), round(6 + y * 2)) for i, (x, y) in enumerate(path)
    ]


def banner() -> list[Canvas]:
    """A hanging cloth with an hourglass on it, one tile wide and three tall."""
    emblem = grid("dddddd .d..d. .deed. ..dd.. ..dd.. .d..d. .deed. dddddd", FITTINGS)
    cloth = Canvas(12, 36)
    for x, level in enumerate((0, 1, 1, 1, 1, 2, 2, 2, 1, 2, 2, 1)):
        length = 30 + int(abs(x - 5.5))
        cloth.rect(x, 0, 1, length, RED[level])
        cloth.rect(x, length - 1, 1, 2, BRASS[2])
    cloth.paste(emblem, 3, 10)
    frames = []
    for frame in range(6):
        tile = Canvas(TILE, TILE * 3)
        for x, y, color in cloth.points():
            tile.put(x + 2.5 + math.sin(y / 7 - frame * math.tau / 6) * y / 28, y + 2, color)
        frames.append(tile.paste(grid("dccddddddddddccd baabbbbbbbbbbaab", FITTINGS), 0, 1))
    return frames
