"""The three runaway machines. All face left."""

from actor import LEGEND, Actor, Clip, assemble
from canvas import Canvas, grid, strip
from palette import VIOLET

COLORS = {**LEGEND, **dict(zip("uvVmM", VIOLET))}

BEETLE_SHELL = grid(
    """
    .....mmmmmm.....
    ...VmmMM*MMmm...
    ..VVmmMMMMmmmV..
    .3VVVmmmmmmmVVV.
    .3vVVVVVVVVVVVV.
    32vVVVVVVVVVVVVm
    32vvVVVVVVVVVVvV
    32vvvvVVVVVVvvvV
    21uvvvvvvvvvvvuv
    2233433433433322
    .11111111111111.
    """,
    COLORS,
)
BEETLE_HEAD = grid(
    """
    4.......
    43......
    33......
    23.Stt..
    .23SSttS
    .s##sSSs
    .s*o#sSs
    .sooRsss
    ..sssssz
    .t.tzzz.
    """,
    COLORS,
)
BEETLE_COG = strip(
    """
    ..3.. .3.3. 3...3
    .343. 33433 .343.
    33032 .303. .303.
    .222. 22222 .222.
    ..2.. .2.2. 2...2
    """,
    COLORS,
)
BEETLE_LEG = strip(
    """
    ..sS. ..sS. ..sS. ..sS. ..sS. ..sS.
    .S... ..S.. ...S. ...S. ...tS .tS..
    tS... .tS.. ..tS. ...tS ..... .....
    """,
    COLORS,
)

ALARM = grid(
    """
    ....RRoooo....
    ..rRRoOOOooR..
    .rRRhHWWWWRoR.
    .rRhWWW#WWWRo.
    rRh##WWWW##WRo
    rRHW##WW##WWRR
    rRHW#*WW#*WWRR
    rRHW##WW##WHRR
    qrhHWWWWWWWHRr
    .qrhH#####HRr.
    .qrrhhHHHhRrr.
    ..qqrrrrrrrq..
    ....qqqqqq....
    """,
    COLORS,
)
BELL = grid("..344. .33343 233332 2221.. .1....", COLORS)
HAMMER = grid("tT Ss .s", COLORS)
FOOT = grid(".233343. 11222221", COLORS)

OWL = grid(
    """
    M..........M
    mm..mmmm..mm
    VmmmMMMmmmmV
    VV##Vmm##VVV
    V344#V#443Vv
    v3#*3V3#*3Vv
    v3##3V3##3Vv
    vv222o222Vvv
    vvVVVRVVVVvv
    uvhHWWWHhvvu
    .uHhHhHhHvu.
    ..uhHhHhvu..
    ...3...3....
    ..2.2.2.2...
    """,
    COLORS,
)
WING = strip(
    """
    ......4.. ......... ......... ......... .........
    ....443t. ......... ......... ......... .........
    ...43tTt. .....4443 ......... ......... .........
    ..43tTtS. ..4433tT. ......... ......... .........
    .33tTtSt. .33tTtTtS ......... ......... .........
    33StSts.. 33StStSt. 3344443.. 333...... 33.......
    2sSsS.... 2sSsS.s.. 2StTtT333 2S344.... 234......
    ss....... ss....... sSStStStT sStT344.. sS34.....
    ......... ......... .s.sS.sS. .sStTt33. sSt34....
    ......... ......... ......... ..s.StSt3 .sSt3....
    ......... ......... ......... .....s.S. .sSt3....
    ......... ......... ......... ......... ..sS3....
    ......... ......... ......... ......... ....2....
    """,
    COLORS,
)


def beetle(frame: int) -> Canvas:
    bob = int(frame % 3 == 0)
    legs = [(BEETLE_LEG[(frame + 3 * i) % 6], 10 + 5 * i, 28) for i in range(3)]
    return assemble(
        *legs,
        (BEETLE_HEAD, 4, 18 + int(frame % 3 == 1)),
        (BEETLE_SHELL, 11, 16 + bob),
        (BEETLE_COG[frame % 3], 17, 19 + bob),
        (grid("zzzzzzzzzzzzz", COLORS), 12, 27),
    )


def alarm(spring: int, ring: int = 0) -> Canvas:
    """An alarm clock on a spring that is `spring` pixels long. `ring` tips its bells."""
    coil = Canvas(6, spring)
    for y in range(spring):
        coil.paste(grid("sStTtS" if y % 2 else ".zssz.", COLORS), 0, y)
    top = 16 - spring
    return assemble(
        (coil, 13, 29 - spring),
        (FOOT, 12, 29),
        (HAMMER, 15 + ring, top - 3),
        (BELL, 8, top - 3 + ring),
        (BELL.mirrored(), 18, top - 3 - ring),
        (ALARM, 9, top),
    )


def owl(frame: int) -> Canvas:
    wing, bob = WING[(0, 1, 2, 4, 3, 1)[frame]], (1, 1, 0, -1, -1, 0)[frame]
    return assemble((wing.mirrored(), 2, 13 + bob), (wing, 21, 13 + bob), (OWL, 10, 14 + bob))


def enemies() -> list[Actor]:
    def enemy(name: str, clips: dict[str, Clip], box: tuple[int, int, int, int], gravity: bool) -> Actor:
        return Actor(name, clips, box, {"tag": "enemy", "health": 1, "gravity": gravity})

    hops = {
        "idle": Clip([alarm(3), alarm(2), alarm(1), alarm(2), alarm(3, 1), alarm(3, -1)], 110),
        "jump": Clip([alarm(8, 1), alarm(8, -1)], 60),
        "fall": Clip([alarm(5, 1), alarm(5, -1)], 60),
    }
    return [
        enemy("beetle", {"walk": Clip([beetle(i) for i in range(6)], 90)}, (7, 19, 18, 13), True),
        enemy("alarm", hops, (10, 14, 12, 18), True),
        enemy("owl", {"fly": Clip([owl(i) for i in range(6)], 80)}, (9, 15, 14, 12), False),
    ]
