"""Things to collect, the effects that go with play, and the icons of the heads-up display."""

import math

from actor import LEGEND, Actor, Clip, assemble
from canvas import Canvas, Color, digits, grid, sheet, strip
from palette import AQUA, BRASS, CREAM, INK, MEADOW, WHITE

COLORS = {**LEGEND, "a": AQUA[2], "A": AQUA[3], "l": MEADOW.grass[3], "L": MEADOW.grass[4]}

GEM = grid(
    """
    ..334433..
    .23444332.
    2334433322
    1122332211
    .11233211.
    ..123321..
    ...1221...
    ....21....
    """,
    digits(AQUA),
)
APPLE = grid(
    """
    ......lLL.
    ....1lLl..
    .rRR1RRo..
    rRRRrRoOo.
    rRRRRRo*OR
    rRRRRRRooR
    qrRRRRRRRR
    qrrRRRRRRr
    .qrrrRRrr.
    ..qqr.qq..
    """,
    COLORS,
)
HEART, HEART_EMPTY, REWIND, HOURGLASS = strip(
    """
    ............ ............ ............ .2333344432.
    .RooR..RooR. .ssss..ssss. .....A.....A .1222222221.
    Ro*OoRRoooRR szzzzsszzzzs ....AA....AA ..tT....Tt..
    RoOoRRRRRRRr szzzzzzzzzzs ...A*A...A*A ..t344433t..
    RooRRRRRRRRr szzzzzzzzzzs ..A*AA..A*AA ...t3332t...
    RRRRRRRRRRrr szzzzzzzzzzs .A*AAA.A*AAA ....t32t....
    .RRRRRRRRrr. .szzzzzzzzs. .aaaaa.aaaaa ....t3St....
    ..rRRRRRrr.. ..szzzzzzs.. ..aaaa..aaaa ...tS3SSt...
    ...rRRRrq... ...szzzzs... ...aaa...aaa ..tSS43SSt..
    ....rrrq.... ....szzs.... ....aa....aa ..t334332t..
    .....rq..... .....ss..... .....a.....a .2333344432.
    ............ ............ ............ .1222222221.
    """,
    COLORS,
)
BOB = (0, 0, -1, -1, -1, 0, 0, 1, 1, 1)


def gem(frame: int) -> Canvas:
    """A glint crosses the stone, and ends in a star."""
    stone = Canvas(GEM.width, GEM.height)
    for x, y, color in GEM.points():
        stone.put(x, y, AQUA[4] if 0 <= x + y - frame * 4 + 2 < 2 else color)
    cell = Canvas(16, 16).paste(stone, 3, 4 + BOB[frame]).outline(AQUA[0], 0)
    if frame in (4, 5, 6):
        star(cell, 12, 4 + BOB[frame], 2 if frame == 5 else 1, WHITE)
    return cell


def star(canvas: Canvas, x: float, y: float, reach: int, color: Color) -> None:
    canvas.line((x - reach, y), (x + reach, y), color)
    canvas.line((x, y - reach), (x, y + reach), color)
    canvas.put(round(x), round(y), WHITE)


def puffs(places: list[tuple[float, float, float]]) -> Canvas:
    """Balls of smoke, each an x, a y and a radius."""
    cell = Canvas(32, 32)
    for level, shrink in ((1, 0.0), (2, 0.2), (3, 0.4)):
        for x, y, radius in places:
            cell.disc(x + radius * shrink * 0.5, y - radius * shrink * 0.8, radius * (1 - shrink), CREAM[level])
    return cell


def around(count: int, radius: float, turn: float) -> list[tuple[float, float]]:
    angles = ((i + turn) * math.tau / count for i in range(count))
    return [(16 + math.cos(angle) * radius, 16 + math.sin(angle) * radius) for angle in angles]


def poof(frame: int) -> Canvas:
    spread, size = ((2, 4), (5, 5.5), (8, 4.6), (10, 3.5), (11.5, 2.4), (12.5, 1.3))[frame]
    cell = puffs([(x, y, size * (1 - i % 2 * 0.25)) for i, (x, y) in enumerate(around(7, spread, 0.3))])
    if frame == 0:
        star(cell, 16, 16, 11, WHITE)
    elif frame < 5:
        for x, y in around(4, 4 + frame * 2.6, 0.6):
            cell.paste(grid(".3. 302 .2.", COLORS), round(x) - 1, round(y) - 1)
    return cell


def sparkle(frame: int) -> Canvas:
    cell = Canvas(32, 32)
    if frame < 3:
        for x, y in around(64, 4 + frame * 3.2, 0):
            cell.put(x + 0.5, y + 0.5, AQUA[4 - frame])
        star(cell, 16, 16, (5, 9, 3)[frame], WHITE)
    if frame > 0:
        for i, (x, y) in enumerate(around(8, (0, 6, 9, 11, 12.5, 13.5)[frame], 0)):
            star(cell, x, y, max(0, (0, 1, 2, 2, 1, 0)[frame] - i % 2), BRASS[4] if i % 2 else AQUA[3])
    return cell


def dust(frame: int) -> Canvas:
    spread, size = ((3, 2.4), (6, 3.4), (8.5, 3.2), (10.5, 2.6), (12, 1.8), (13, 1.1))[frame]
    return puffs(
        [(16 + side * spread * k, 32 - size * k - frame * k * 0.6, size * k) for side in (-1, 1) for k in (0.55, 1)]
    )


def items() -> list[Actor]:
    fruit = [assemble((APPLE, 3, 3 + bob), size=16) for bob in BOB]
    return [
        Actor("gem", {"idle": Clip([gem(i) for i in range(10)], 90)}, (2, 2, 12, 12), {"tag": "item"}),
        Actor("fruit", {"idle": Clip(fruit, 110)}, (2, 2, 12, 12), {"tag": "item"}),
    ]


def effects() -> Canvas:
    return sheet([[effect(frame) for frame in range(6)] for effect in (poof, sparkle, dust)])


def hud() -> Canvas:
    icons = (HEART, HEART_EMPTY, GEM, REWIND, HOURGLASS)
    centred = (Canvas(16, 16).paste(icon, 8 - icon.width // 2, 8 - icon.height // 2) for icon in icons)
    return sheet([[cell.outline(INK, 0) for cell in centred]])
