"""The player: a wind-up tinkerer with goggles and a long red scarf, posed from parts."""

import math

from actor import LEGEND, Actor, Clip, assemble
from canvas import Canvas, grid, strip
from palette import AQUA, BLUE, RED, SKIN

COLORS = {**LEGEND, **dict(zip("nbBL", BLUE)), **dict(zip("Kkp", SKIN)), "a": AQUA[2], "A": AQUA[4]}

HEAD, HEAD_BLINK, HEAD_HURT, HEAD_BACK = strip(
    """
    ....W..WW.... ....W..WW.... ..W..W..W.... .....W..W....
    ..H.WWWWW.... ..H.WWWWW.... ..HWWWWWW.... ...HWWWWW....
    ..HHWWW33.33. ..HHWWW33.33. H.HHWWW33.33. ..HHWWWWWW...
    HHHHWW3Aa3Aa3 HHHHWW3Aa3Aa3 .HHHWW3Aa3Aa3 .2HHHWWWWW3..
    .h11112aa2aa2 .h11112aa2aa2 .h11112aa2aa2 .2111331112..
    hhHHHWW22W22. hhHHHWW22W22. hhHHHWW22W22. .hHHHHWWWHH..
    .hhHHWKWKKWK. .hhHHWKWKKWK. .hhHHW#kkkk#. .hhHHHHWHHH..
    .ghKkHk#kk#k. .ghKkHkkkkkk. .ghKkHk#kk#k. .KhhHhHHHHk..
    ..gKKkk#kk#k. ..gKKk##kk##. ..gKKk#kkkk#. ..ghhhhHhh...
    ...gKkpkkkkp. ...gKkpkkkkp. ...gKkkkqqkk. ...gghghg....
    """,
    COLORS,
)

COAT, COAT_BACK = strip(
    """
    rRRRoooR. rRRRoooR.
    qrrRRRRr. qrrRRRRr.
    .nbBBLB.. .nbBBBL..
    .nbBB3B.. .nbBBBB..
    .001131.. .001111..
    nbbBBnBB. nbbBBBBB.
    """,
    COLORS,
)

KEY = strip(
    """
    .33... ...... ...... ......
    3..3.. .33... ...... .22...
    .233.. .23... 3443.. .12...
    ..3222 ..3222 222222 ..2222
    .233.. .23... ...... .12...
    2..2.. .22... ...... .11...
    .22... ...... ...... ......
    """,
    COLORS,
)

KEY_BACK = strip(
    """
    ..3.. ....3 ..... 3....
    ..3.. ...3. ..... .3...
    ..4.. ..4.. 33433 ..4..
    ..2.. .2... ..... ...2.
    ..2.. 2.... ..... ....2
    """,
    COLORS,
)

ARM_DOWN, ARM_BACK, ARM_FRONT, ARM_UP = strip(
    """
    ......... ......... ......... Wk.......
    ......... ......... ......... kkL......
    ...LL.... ..LLL.... ...LL..Wk .BLLL....
    ...BL.... WkBB..... ...BLLLkk ..BB.....
    ...kk.... kk....... ....nn... .........
    ...Kk.... ......... ......... .........
    """,
    COLORS,
)

# Half of a run cycle; the other half swaps the near leg (x, X) with the far one (y, Y).
STRIDES = """
    ....yyxxx..... .....yxxx..... .....xxyy..... .....xxyyy....
    .YYyy..xxx.X.. ..YYyy.xx..... .....xxyyy.... ....xx...yy...
    .YY.....xXXX.. ..YY...xx..... .....xxYY..... ..XXx....YY...
    .Y.......XX... ..Y....XX..... .....XXYYY.... ..XX.....YYY..
    .............. .......XXX.... .....XXX...... ..X...........
"""
STANCES = """
    ....xxxyy..... ....xxxyyy.... ....xxxyy..... ....xxxxx.....
    ....xx.yy..... ....xx..yy.... ...xx...yy.... ....xx.XX.....
    ....xx.yy..... ...xx...YYY... ..XXx...YY.Y.. ....xx.XX.....
    ....XX.YY..... ...XX......... ..XX.....YYY.. ....XX........
    ....XXXYYY.... ...X.......... ...X.......... ....XX........
"""
NEAR = {"x": COLORS["H"], "X": COLORS["2"], "y": COLORS["g"], "Y": COLORS["1"]}
FAR = {"y": NEAR["x"], "Y": NEAR["X"], "x": NEAR["y"], "X": NEAR["Y"]}
LEGS_RUN = strip(STRIDES, NEAR) + strip(STRIDES, FAR)
LEGS_STAND, LEGS_JUMP, LEGS_FALL, LEGS_CLIMB = strip(STANCES, NEAR)


def scarf(phase: float, droop: float, flutter: float, length: int = 12) -> Canvas:
    """The loose end, as a wave that travels away from the neck. It sinks by `droop` for each pixel of length."""
    cloth = Canvas(32, 32)
    for step in range(length):
        angle = step * 0.62 - phase * math.tau
        y = round(20 + droop * step + math.sin(angle) * flutter * min(1, step / 6))
        lit = math.cos(angle) > 0.2
        cloth.put(12 - step, y, RED[3] if lit else RED[2])
        if step < length - 1:
            cloth.put(12 - step, y + 1, RED[2] if lit else RED[1])
        if step > 3:
            cloth.put(12 - step, y + 2, RED[1])
    return cloth


def pose(head: Canvas, arm: Canvas, legs: Canvas, tail: Canvas, turn: int, bob: int = 0, lean: int = 0) -> Canvas:
    return assemble(
        (KEY[turn % 4], 7, 21 + bob),
        (tail, 0, bob - 1),
        (legs, 9, 26 + min(bob, 0)),
        (head, 9 + lean, 10 + bob),
        (COAT, 12, 20 + bob),
        (arm, 11, 20 + bob),
    )


def idle(frame: int) -> Canvas:
    head = HEAD_BLINK if frame == 10 else HEAD
    return pose(head, ARM_DOWN, LEGS_STAND, scarf(frame / 6, -0.2, 1.0, 10), frame, bob=frame // 3 % 2)


def run(frame: int) -> Canvas:
    arm = (ARM_BACK, ARM_BACK, ARM_DOWN, ARM_FRONT, ARM_FRONT, ARM_FRONT, ARM_DOWN, ARM_BACK)[frame]
    return pose(HEAD, arm, LEGS_RUN[frame], scarf(frame / 4, -0.25, 1.5), frame, (-1, 0, 0, -1)[frame % 4], lean=1)


def climb(frame: int) -> Canvas:
    reach = (2, 0, -2, 0)[frame]
    arm = grid("kk kk BL bB bB", COLORS)
    legs = (LEGS_CLIMB, LEGS_STAND, LEGS_CLIMB.mirrored(), LEGS_STAND)[frame]
    tail = grid("Ro rR rR rR r.", COLORS)
    return assemble(
        (arm, 9, 17 + reach),
        (arm, 21, 17 - reach),
        (grid("bbBBBBBBBB", COLORS), 11, 21),
        (legs, 9, 26),
        (HEAD_BACK, 10, 10),
        (COAT_BACK, 12, 20),
        (tail, 11 + frame % 2, 22),
        (KEY_BACK[frame], 14, 21),
    )


def player() -> Actor:
    jump = [pose(HEAD, ARM_FRONT, LEGS_JUMP, scarf(i / 3, 0.5, 1.0, 11), i, -1, 1) for i in range(3)]
    fall = [pose(HEAD, ARM_UP, LEGS_FALL, scarf(i / 3, -0.85, 1.2, 11), i, -1) for i in range(3)]
    hurt = [pose(HEAD_HURT, ARM_UP, LEGS_FALL, scarf(i / 2, -0.5, 2, 10), i * 2, -1 - i, -1) for i in range(2)]
    clips = {
        "idle": Clip([idle(i) for i in range(12)], 140),
        "walk": Clip([run(i) for i in range(8)], 65),
        "jump": Clip(jump, 80),
        "fall": Clip(fall, 80),
        "climb": Clip([climb(i) for i in range(4)], 120),
        "hurt": Clip(hurt, 90),
    }
    return Actor("player", clips, (11, 14, 10, 18), {"tag": "player", "health": 3, "gravity": True})
