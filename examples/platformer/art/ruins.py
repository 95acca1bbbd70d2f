"""What the clockmakers left: columns, arches, cogs, a great dial and the gate. Also rocks, crystals and signs."""

import math
import random

from canvas import CLEAR, Canvas, Color, Ramp, digits, disc_points, grid, mix, tone
from fixtures import glow
from foliage import ivy
from font import glyph
from noise import chance, noise
from palette import AQUA, BRASS, CREAM, INK, Theme
from stonework import BRICKS, JOINT

FLUTES = (2, 2, 3, 2, 3, 4, 3, 4, 5, 4, 5, 6, 5, 4)
ARROW = "..0... .00... 000000 000000 .00... ..0..."


def slab(canvas: Canvas, stone: Ramp, x: int, y: int, width: int, height: int) -> None:
    canvas.rect(x, y, width, height, stone[4])
    canvas.rect(x, y, width // 4, height, stone[3])
    canvas.rect(x + width - 3, y, 3, height, stone[5])
    canvas.rect(x + 1, y, width - 1, 1, stone[6])
    canvas.rect(x, y + height - 1, width, 1, stone[2])


def shaft(canvas: Canvas, stone: Ramp, left: int, top: int, broken: bool) -> None:
    """A fluted column, 14 pixels wide, from `top` down to its plinth."""
    for i, level in enumerate(FLUTES):
        start = top + (round(noise(i / 3, top, 1) * 3 + i * 0.4) + 3 if broken else 0)
        for y in range(start, canvas.height):
            seam = (canvas.height - y) % 17 == 0 or chance((left + i) // 2, y // 2, top) < 0.04
            shade = 2 if not broken and y < top + 9 else seam
            canvas.put(left + i, y, stone[6] if y == start else tone(stone, max(2, level - shade)))
    slab(canvas, stone, left - 2, canvas.height - 9, 18, 4)
    slab(canvas, stone, left - 4, canvas.height - 5, 22, 5)
    if not broken:
        slab(canvas, stone, left - 4, top, 22, 4)
        slab(canvas, stone, left - 2, top + 4, 18, 3)


def column(theme: Theme, height: int, broken: bool) -> Canvas:
    canvas = Canvas(32, height)
    shaft(canvas, theme.stone, 9, 2 if broken else 7, broken)
    canvas.outline(theme.stone[1])
    ivy(canvas, 11, height - 12 if broken else 7, 7, theme.leaves, height)
    return canvas


def wedges(canvas: Canvas, stone: Ramp, cx: int, cy: int, inner: int, outer: int, count: int) -> None:
    """A ring of `count` arch stones."""
    for x, y, u, v in disc_points(cx, cy, outer, outer):
        radius, turn = math.hypot(u, v) * outer, (math.atan2(v, u) / math.tau + 0.25) * count + 0.5
        if radius < inner:
            continue
        facing = (u - v) * 0.7
        level = 4.4 + (chance(math.floor(turn)) < 0.3) * -1 + (chance(x // 2, y, 3) < 0.05) * -1
        if radius > outer - 1.6:
            level = 4.4 + facing * 2
        elif radius < inner + 1.6:
            level = 3.4 - facing * 2
        canvas.put(x, y, stone[2] if turn % 1 * math.tau * radius / count < 1.1 else tone(stone, max(2, level)))


def brickwork(canvas: Canvas, stone: Ramp, skyline: list[int]) -> None:
    """Fills with whole bricks, below a height for each equal part of the width."""
    for y in range(canvas.height):
        for x in range(canvas.width):
            texel = BRICKS.at(x, y)
            part = min(len(skyline) - 1, max(0, (x + texel.dx) * len(skyline) // canvas.width))
            if y + texel.dy > skyline[part] and 3 < x < canvas.width - 4:
                canvas.put(x, y, stone[2 if texel.relief == JOINT else 3 + texel.relief + (texel.luck > 0.25)])


def arch(theme: Theme) -> Canvas:
    canvas, span = Canvas(80, 104), Canvas(80, 52)
    brickwork(span, theme.stone, [16, 8, 8, 16, 24, 40])
    span.disc(40, 52, 22, CLEAR)
    wedges(span, theme.stone, 40, 52, 21, 32, 22)
    canvas.paste(span)
    for left in (6, 60):
        shaft(canvas, theme.stone, left, 52, False)
    canvas.outline(theme.stone[1])
    ivy(canvas, 18, 12, 13, theme.leaves, 3)
    ivy(canvas, 64, 36, 8, theme.leaves, 8)
    return canvas


def cog(radius: int, teeth: int, metal: Ramp, turn: float = 0) -> Canvas:
    """A spoked wheel, turned by a fraction of a sixth of a circle."""
    size = radius * 2 + 2
    shape = set()
    for x, y, u, v in disc_points(size / 2, size / 2, radius, radius):
        distance, angle = math.hypot(u, v), math.atan2(v, u) / math.tau - turn / 6
        tooth = distance < 0.82 or abs(angle * teeth % 1 - 0.5) < 0.25
        spoke = abs(angle * 6 % 1 - 0.5) * distance < 0.095
        if tooth and distance > 0.1 and (distance > 0.58 or distance < 0.28 or spoke):
            shape.add((x, y))
    canvas = Canvas(size, size)
    for x, y in shape:
        lit, shaded = {(x, y - 1), (x + 1, y)} - shape, {(x, y + 1), (x - 1, y)} - shape
        canvas.put(x, y, metal[2 + bool(lit) - bool(shaded)])
    return canvas.outline(metal[0])


def great_dial(theme: Theme) -> Canvas:
    """The head of a fallen clock tower, sunk askew in the ground."""
    canvas, cx, cy, tilt = Canvas(128, 96), 62, 52, 0.26
    canvas.paste(cog(24, 12, BRASS, 0.3), 78, 50).paste(cog(15, 9, BRASS), 4, 66)
    face = Canvas(128, 96)
    for x, y, u, v in disc_points(cx, cy, 38, 38):
        radius, shadow = math.hypot(u, v), math.hypot(u + 0.1, v - 0.13) > 0.9
        level = 1 if shadow or 0.56 < radius < 0.59 else 2 + (math.hypot(u + 0.25, v - 0.2) < 0.62)
        face.put(x, y, BRASS[3 if v > u else 1] if radius > 0.92 else mix(CREAM[level], theme.stone[5], 0.45))

    def ray(hour: float, near: float, far: float, half: float, tip: float, color: Color) -> None:
        dx, dy = math.sin(hour * math.tau / 12 + tilt), -math.cos(hour * math.tau / 12 + tilt)
        for x, y, u, v in disc_points(cx, cy, 36, 36):
            along, across = (u * dx + v * dy) * 36, abs(u * dy - v * dx) * 36
            if near <= along <= far and across <= half + (tip - half) * (along - near) / (far - near):
                face.put(x, y, color)

    for hour in range(12):
        ray(hour, 24 if hour % 3 == 0 else 26, 32, 1.0, 1.9 if hour % 3 == 0 else 1.0, theme.stone[2])
    for hand, length in ((9.7, 19), (1.3, 29)):
        ray(hand, -6, length - 7, 1.6, 1.1, theme.stone[1])
        ray(hand, length - 8, length, 3.4, 0.2, theme.stone[1])
    face.disc(cx, cy, 4, BRASS[1])
    face.disc(cx + 0.5, cy - 0.5, 2.6, BRASS[3])
    for start, end in (((88, 72), (80, 69)), ((80, 69), (77, 62)), ((80, 69), (73, 71)), ((77, 62), (72, 60))):
        face.line(start, end, theme.stone[3])
    wedges(face, theme.stone, cx, cy, 38, 48, 24)
    canvas.paste(face.outline(theme.stone[1]))
    for x, y, spread in ((38, 13, 13), (22, 34, 9), (98, 26, 7), (36, 91, 13), (88, 93, 12)):
        ivy(canvas, x, y, spread, theme.leaves, x)
    return canvas


def gate(theme: Theme) -> Canvas:
    """The ring that `portal` fills."""
    canvas = Canvas(96, 96).paste(cog(40, 18, BRASS, 0.5), 7, 15)
    canvas.disc(48, 56, 34, theme.stone[1])
    wedges(canvas, theme.stone, 48, 56, 23, 33, 16)
    for i in range(8):
        x, y = round(48 + math.sin(i * math.tau / 8) * 28), round(56 + math.cos(i * math.tau / 8) * 28)
        canvas.paste(grid(".31. 3432 1321 .11.", digits(AQUA)), x - 2, y - 2)
    for i in range(3):
        slab(canvas, theme.stone, 22 - i * 8, 81 + i * 5, 52 + i * 16, 5)
    return canvas.outline(theme.stone[1])


def portal() -> list[Canvas]:
    """A whirl that turns anticlockwise, three tiles square."""
    frames = [Canvas(48, 48) for _ in range(8)]
    for frame, canvas in enumerate(frames):
        for x, y, u, v in disc_points(24, 24, 23.4, 23.4):
            radius = math.hypot(u, v)
            arm = math.sin(math.atan2(v, u) * 3 - radius * 9 + frame * math.tau / 8)
            canvas.put(x, y, tone(AQUA, 4.8 - radius * 3.9 + arm * min(1, radius * 2.2)))
    return frames


def rock(theme: Theme, width: int, seed: int) -> Canvas:
    height = width * 2 // 3
    canvas = Canvas(width, height)
    for cx, radius in ((width * 0.42, width * 0.36), (width * 0.72, width * 0.22)):
        for x, y, u, v in disc_points(cx, height - 1, radius, radius * 1.45):
            if max(abs(u) * 0.9 - v * 0.55, -v * 1.15 + u * 0.2) < 0.98:
                level = 5 if v + 0.5 < u * 0.3 else 4 if u > 0.15 - v * 0.1 else 3 if u > -0.6 else 2
                mossy = v + noise(x / 3, 0, seed) * 0.3 + u * 0.4 < -0.7
                canvas.put(x, y, theme.grass[level - 1] if mossy else theme.stone[level])
    return canvas.outline(theme.stone[1])


def crystals(colors: Ramp, size: int, seed: int) -> Canvas:
    """A cluster of prisms in its own glow."""
    rng, canvas = random.Random(seed), Canvas(size * 2, size * 3 // 2)
    canvas.paste(glow(size * 2, colors[2], size, 48), 0, size // 8)
    for lean, share in ((-0.3, 0.72), (0.36, 0.66), (0.04, 1.0), (-0.75, 0.42), (0.8, 0.38)):
        prism, length, half = Canvas(canvas.width, canvas.height), size * share * rng.uniform(0.9, 1), size / 7
        half *= share**0.6
        for y in range(canvas.height):
            for x in range(canvas.width):
                dx, dy = x - size - lean * size / 5, canvas.height - y
                along, across = dx * math.sin(lean) + dy * math.cos(lean), dx * math.cos(lean) - dy * math.sin(lean)
                if along > -3 and abs(across) < min(half, (length - along) * 0.7):
                    facet = 1 if across < -half / 3 else 2 if across < half / 3 else 3
                    prism.put(x, y, colors[facet + (along > length - half * 1.7) - (along < length / 5)])
        canvas.paste(prism.outline(colors[0]))
    return canvas


def fence(theme: Theme) -> Canvas:
    canvas = Canvas(48, 18)
    for y in (6, 11):
        for row, level in enumerate((4, 2)):
            canvas.line((2, y + row), (45, y + row + 1), theme.wood[level])
    for x, top in ((5, 2), (22, 1), (39, 3)):
        canvas.paste(grid(".55 " + "234 " * 7 + "233 " * 9, digits(theme.wood)), x, top)
    return canvas.outline(theme.wood[1])


def lamp(theme: Theme) -> Canvas:
    legend = {**digits(BRASS), "i": theme.stone[1]}
    lantern = grid("...22... ..1233.. 11223332 .i3443i. .i4444i. .i4444i. .i3443i. .112232. ...12...", legend)
    post = grid("..12.. " * 22 + ".1233. " + ".1122. " * 7 + "112233 " * 2, legend)
    body = Canvas(48, 64).paste(post, 21, 32).paste(lantern, 20, 23).outline(INK)
    return Canvas(48, 64).paste(glow(48, BRASS[3], 22, 54), 0, 4).paste(body)


def keycap(label: Canvas, width: int = 10) -> Canvas:
    cap = Canvas(width + 2, 13)
    cap.rect(1, 1, width, 11, CREAM[1])
    cap.rect(1, 1, width, 9, CREAM[3])
    for x, y, _ in label.points():
        cap.put(x + 1 + (width - label.width) // 2, y + (2 if label.height > 6 else 3), INK)
    return cap.outline(INK, 0)


def sign(theme: Theme, pictures: list[Canvas]) -> Canvas:
    width = sum(picture.width + 1 for picture in pictures) + 7
    canvas = Canvas(width, 30).paste(grid("1234 " * 29, digits(theme.wood)), width // 2 - 2, 1)
    for y, level in enumerate((5, 4, 3, 3, 3, 3, 2, 3, 3, 3, 3, 2, 3, 3, 3, 3, 2, 1)):
        canvas.rect(1 + (y in (0, 17)), 3 + y, width - 2 - 2 * (y in (0, 17)), 1, theme.wood[level])
    x = 4
    for picture in pictures:
        canvas.paste(picture, x, 12 - (picture.height + 1) // 2)
        x += picture.width + 1
    return canvas.outline(theme.wood[0])


def signs(theme: Theme) -> dict[str, Canvas]:
    left = grid(ARROW, {"0": INK})
    up = grid("..00.. .0000. 000000 ..00.. ..00.. ..00..", {"0": INK})
    space = grid(".......... .......... .......... 0........0 0000000000", {"0": INK})
    leap = grid("...0000..... ..0....0.... .0......0... .0....00000. 0......000.. 0.......0...", {"0": CREAM[3]})
    back = grid("...0...0 ..00..00 .000.000 00000000 .000.000 ..00..00 ...0...0", {"0": AQUA[3]})
    return {
        "sign-walk": sign(theme, [keycap(left), keycap(left.mirrored())]),
        "sign-jump": sign(theme, [keycap(space, 18), leap]),
        "sign-climb": sign(theme, [keycap(up)]),
        "sign-rewind": sign(theme, [keycap(glyph("R")), Canvas(10, 9).paste(back, 1, 1).outline(INK, 0)]),
    }


def toadstools(theme: Theme, cap: Ramp) -> Canvas:
    picture = """
        ...2333.......
        ..2w33w3......
        .122223332....
        .11w2222w2.23.
        ..0111110.1w23
        ....hw....0111
        ....hw.....hw.
        ...hhw.....hw.
    """
    legend = {**digits(cap), "w": CREAM[3], "h": CREAM[1]}
    return Canvas(16, 9).paste(grid(picture, legend), 1, 1).outline(theme.earth[0])
