"""The pieces that the town is built of. One that belongs on a wall stands at the origin, and faces +z."""

from __future__ import annotations

from collections.abc import Iterator
from math import cos, dist, pi, sin
from random import Random

from palette import (AMBER, BLOSSOM, BRASS, CREAM, CYPRESS, EMBER, FLAG, GRASS, INK, LAMP, LEAF, MINT, MOLTEN, PANE,
                     PAVING, PLANK, STONE, TEAL, TEAM, TERRACOTTA, WHITE, WOOD)
from shapes import (Paint, Point, Shape, Vec, add, ball, box, join, lathe, limb, loft, panel, polygon, rectangle, ring,
                    slab)

STOREY = 4.5


def spaced(length: float, pitch: float) -> list[float]:
    """As many places as fit, evenly about zero."""
    count = max(1, int(length / pitch))
    return [length * ((i + 0.5) / count - 0.5) for i in range(count)]


def arched(width: float, bottom: float, top: float) -> list[Point]:
    r = width / 2
    return [(-r, bottom), (r, bottom)] + [(r * cos(pi * i / 6), top - r + r * sin(pi * i / 6)) for i in range(7)]


# ---- On walls. What is flat lies within 3 cm of them, under the marks that shots leave. ----

def window(dice: Random) -> Shape:
    shutter = panel(rectangle(0.6, 1.05, 0.05, 1.4), 0.02, dice.choice((TEAM, TEAM, TEAL)))
    shape = panel(arched(1.2, -0.05, 1.9), 0.008, STONE) + panel(arched(0.95, 0.05, 1.78), 0.014, PANE)
    shape += shutter.paired()
    shape += panel(rectangle(-0.03, 0.03, 0, 1.78), 0.02, WHITE)
    shape += panel(rectangle(-0.48, 0.48, 1.2, 1.26), 0.023, WHITE)
    if dice.random() < 0.35:
        return shape + box(-0.6, 0.6, -0.3, 0, 0, 0.28, TERRACOTTA) + \
            lathe([(0.2, 0), (0.12, 0.22)], dice.choice((LEAF, BLOSSOM)), 6).scaled(3.2, 1, 1).at(0, 0, 0.14)
    return shape + box(-0.7, 0.7, -0.14, 0, 0, 0.16, WHITE)


def awning(width: float, reach: float) -> Shape:
    edges = [width * (i / round(width / 0.4) - 0.5) for i in range(round(width / 0.4) + 1)]
    return join(polygon([(a, 0.55, 0), (a, 0, reach), (b, 0, reach), (b, 0.55, 0)], coat) +
                panel([(a, 0), (a, -0.14), ((a + b) / 2, -0.24), (b, -0.14), (b, 0)], reach, coat)
                for a, b, coat in zip(edges, edges[1:], (TEAM, WHITE) * 20)).two_sided()


def door() -> Shape:
    return panel(arched(1.8, 0, 2.75), 0.018, FLAG) + panel(arched(1.4, 0, 2.55), 0.022, TEAM * 0.7) + \
        panel(rectangle(-0.02, 0.02, 0, 2.55), 0.026, INK) + awning(2.8, 0.9).at(0, 3.05, 0)


def lantern() -> Shape:
    light = lathe([(0.1, -0.2), (0.16, 0.12)], LAMP, 4) + lathe([(0.22, 0.12), (0, 0.3)], INK, 4)
    return (box(-0.03, 0.03, 0.28, 0.34, 0, 0.4, INK) + light.at(0, 0, 0.35)).as_trim()


def banner(length: float = 2.8) -> Shape:
    cloth = panel([(-0.6, 0), (-0.6, 0.5 - length), (0, -length), (0.6, 0.5 - length), (0.6, 0)], 0.1, TEAM)
    return cloth + sun_sign(0.42, WHITE).tipped(pi / 2).at(0, -1, 0.12) + box(-0.75, 0.75, -0.04, 0.05, 0, 0.16, BRASS)


def sun_sign(radius: float, coat: Paint) -> Shape:
    """The town's emblem, lying flat."""
    ray = polygon([(-0.14, 0, 0.62), (0, 0, 1), (0.14, 0, 0.62)], coat)
    return (ring(0, 0.5, coat, 12) + ray.around(12)).scaled(radius).as_trim()


def creeper(dice: Random, drop: float = 2) -> Shape:
    return join(ball(dice.uniform(0.3, 0.55), dice.choice((BLOSSOM, BLOSSOM, LEAF)), 5).scaled(1, 1, 0.6)
                .at(dice.uniform(-1, 1) * (1.1 - i / 9), -drop * (i / 9) ** 1.5, 0.1) for i in range(9)).as_trim()


def facade(width: float, height: float, at_street: bool, dice: Random) -> Iterator[Shape]:
    places = spaced(width - 0.6, 3.1)
    entrance = dice.choice(places)
    for x in places:
        if at_street:
            yield door().at(x, 0, 0) if x == entrance else window(dice).at(x, 1.4, 0).as_trim()
        yield from (window(dice).at(x, y, 0).as_trim() for y in (5.7, 9) if y + 2.6 < height)
    if at_street:
        yield lantern().at(entrance + (1.55 if entrance <= 0 else -1.55), 2.5, 0)
    yield creeper(dice, 2.6).at(dice.choice((-1, 1)) * (width / 2 - 0.7), height - 0.2, 0.15)


# ---- Buildings ----

def dome(radius: float) -> Shape:
    cap = [(radius * cos(pi * i / 10), 1.2 + radius * sin(pi * i / 10)) for i in range(6)]
    drum = lathe([(radius, 0), (radius, 1), (radius + 0.15, 1), (radius + 0.15, 1.2)], WHITE, 16)
    slits = panel(arched(0.4, 0.2, 0.85), radius, PANE).around(8)
    finial = lathe([(0.1, 0), (0.2, 0.3), (0, 1.1)], BRASS, 6)
    return drum + slits + lathe(cap, TEAM, 16) + finial.at(0, 1.15 + radius, 0)


def roof(kind: str, width: float, depth: float) -> Shape:
    x, z, short = width / 2, depth / 2, min(width, depth) / 2
    if kind == "dome":
        return dome(min(short - 0.5, 3.4))
    if kind == "tiled":
        eaves = [(-x - 0.5, 0, z + 0.5), (x + 0.5, 0, z + 0.5), (x + 0.5, 0, -z - 0.5), (-x - 0.5, 0, -z - 0.5)]
        ridge = [(short - x, z - short), (x - short, z - short), (x - short, short - z), (short - x, short - z)]
        return loft([eaves, [(a, short * 0.6, b) for a, b in ridge]], TERRACOTTA) + \
            box(x - 2, x - 1.3, 0, 2.2, 0.5, 1.2, WHITE)
    return box(1 - x, 0.5, 0, 2.2, 1 - z, 0.5, WHITE) + box(0.85 - x, 0.65, 2.2, 2.45, 0.85 - z, 0.65, TEAM)


def masonry(x0: float, x1: float, y0: float, y1: float, z0: float, z1: float, coat: Paint) -> Shape:
    """A wall, with a plinth if it stands on the ground."""
    if y0 > 0:
        return box(x0, x1, y0, y1, z0, z1, coat)
    plinth = box(x0 - 0.012, x1 + 0.012, 0, 0.6, z0 - 0.012, z1 + 0.012, STONE).grounded(0.6, 0.8).as_trim()
    return box(x0, x1, 0, y1, z0, z1, coat).grounded(y1, 0.8) + plinth


def house(width: float, height: float, depth: float, coat: Paint, fronts: str, top: str, dice: Random) -> Shape:
    """`fronts` has a letter for each side with windows, such as n for north. A capital leaves the ground floor bare."""
    x, z = width / 2, depth / 2
    shape = masonry(-x, x, 0, height, -z, z, coat) + roof(top, width, depth).at(0, height + 0.1, 0)
    shape += box(-x - 0.1, x + 0.1, STOREY - 0.3, STOREY - 0.05, -z - 0.1, z + 0.1, WHITE)
    shape += box(-x - 0.22, x + 0.22, height - 0.3, height + 0.1, -z - 0.22, z + 0.22, WHITE)
    for side in fronts:
        across, out = (width, z) if side in "nsNS" else (depth, x)
        front = join(facade(across, height, side.islower(), dice))
        shape += front.at(0, 0, out).turned("senw".index(side.lower()) * pi / 2)
    return shape


def arch(span: float, top: float, thickness: float, coat: Paint, rise: float = 0.9) -> Shape:
    """What fills the upper corners of an opening, and a trim along its curve."""
    curve = [(-span / 2 * cos(pi * i / 10), top - 0.15 - rise * (1 - sin(pi * i / 10))) for i in range(11)]
    z = thickness / 2
    def stretch(a: Point, b: Point) -> Shape:
        face = polygon([(*a, z), (*b, z), (b[0], top, z), (a[0], top, z)], coat)
        face += panel([a, b, (b[0], b[1] + 0.2), (a[0], a[1] + 0.2)], z + 0.01, TERRACOTTA)
        return face + polygon([(*a, 0), (*b, 0), (*b, z + 0.01), (*a, z + 0.01)], TERRACOTTA)
    return join(map(stretch, curve, curve[1:])).around(2)


def chevrons(coat: Paint) -> Shape:
    """They point up."""
    return join(panel([(0, y), (0.7, y - 0.45), (0.7, y - 0.1), (0, y + 0.35)], 0.01, coat).paired()
                for y in (0, 0.7, 1.4))


def ramp(length: float, width: float) -> Shape:
    """It climbs a storey along +x."""
    shape = slab([(0, 0), (length, 0), (length, STOREY)], 0, width, CREAM).grounded(STOREY, 0.8)
    def strip(a: float, b: float, z0: float, z1: float, lift: float, coat: Paint) -> Shape:
        return polygon([(length * t, STOREY * t + lift, z) for t, z in ((a, z1), (b, z1), (b, z0), (a, z0))],
                       coat).as_trim()
    shape += join(strip(i / 18, (i + 1) / 18, 0, width, 0.008, (PAVING, FLAG)[i % 2]) for i in range(18))
    for z, side in (0, -1), (width, 1):
        niches = join((panel(arched(1.3, 0, top), 0.008, TERRACOTTA) +
                       panel(arched(1.05, 0, top - 0.12), 0.014, FLAG * 0.75))
                      .at(length * t, 0, 0) for t, top in ((0.47, 1.5), (0.67, 2.4), (0.87, 3.3)))
        niches += panel([(0, 0), (0.5, 0), (length, STOREY - 0.25), (length, STOREY)], 0.008, TEAL)
        shape += (niches if side > 0 else niches.scaled(1, 1, -1).inside_out()).at(0, 0, z)
    return shape + join(strip(0, 1, z, z + 0.3, 0.016, TEAL) for z in (0, width - 0.3))


def balustrade(length: float) -> Shape:
    posts = join(lathe([(0.07, 0.15), (0.14, 0.4), (0.06, 0.9)], WHITE, 4).at(x, 0, 0) for x in spaced(length, 0.6))
    x = length / 2
    return posts + box(-x, x, 0, 0.15, -0.2, 0.2, STONE) + box(-x, x, 0.9, 1.05, -0.2, 0.2, WHITE)


# ---- In the streets ----

def cypress(height: float) -> Shape:
    crown = lathe([(0.04, 0.1), (0.12, 0.24), (0.125, 0.45), (0.08, 0.75), (0, 1)], CYPRESS, 7).grounded(1, 0.55)
    return (lathe([(0.025, 0), (0.02, 0.15)], WOOD, 5) + crown).scaled(height)


def tree(dice: Random) -> Shape:
    crown = join(ball(size, LEAF * dice.uniform(0.8, 1.1), 7).scaled(1, 0.75, 1).turned(size).at(x, y, z)
                 for size, x, y, z in
                 ((1.4, 0, 4, 0), (1, 1, 3.4, 0.4), (1.05, -0.9, 3.5, 0.5), (0.95, 0.1, 3.4, -1)))
    return lathe([(0.26, 0), (0.16, 0.6), (0.13, 3.3)], WOOD, 6) + crown


def planter(width: float, height: float, depth: float, dice: Random) -> Shape:
    x, z = width / 2, depth / 2
    shape = masonry(-x, x, 0, height - 0.12, -z, z, WHITE)
    shape += box(-x - 0.08, x + 0.08, height - 0.12, height, -z - 0.08, z + 0.08, TEAL)
    shape += box(0.12 - x, x - 0.12, height, height + 0.04, 0.12 - z, z - 0.12, GRASS)
    return shape + join(ball(0.3, dice.choice((LEAF, LEAF, BLOSSOM)), 5).scaled(1.2, 0.6, 1).at(a, height + 0.06, b)
                        for a in spaced(width - 0.3, 0.65) for b in spaced(depth - 0.3, 0.9)).as_trim()


def crate(size: float) -> Shape:
    side = panel(rectangle(-0.38, 0.38, 0.12, 0.88), 0.503, PLANK * 0.72) + \
        panel([(-0.38, 0.12), (-0.28, 0.12), (0.38, 0.78), (0.38, 0.88), (0.28, 0.88), (-0.38, 0.22)], 0.51, PLANK)
    return (box(-0.5, 0.5, 0, 1, -0.5, 0.5, PLANK) + side.around(4)).grounded(1, 0.8).scaled(size)


def stall(dice: Random) -> Shape:
    """A kiosk 3 by 2, with a counter on each long side."""
    fruit = join(ball(0.13, dice.choice((AMBER, BLOSSOM, LEAF)), 5).at(x, 1.2, 1.1) for x in spaced(2.2, 0.3))
    front = panel(rectangle(-1.2, 1.2, 1.1, 2.2), 1.02, WOOD * 0.4) + box(-1.3, 1.3, 1, 1.1, 1, 1.25, PLANK)
    front += fruit.as_trim()
    return masonry(-1.5, 1.5, 0, 2.9, -1, 1, MINT) + (front + awning(3.2, 0.8).at(0, 2.45, 1)).around(2) + \
        box(-1.65, 1.65, 2.9, 3.05, -1.1, 1.1, WHITE)


def obelisk() -> Shape:
    shaft = limb([(0.6, 1.5, 1.5), (3.4, 1.3, 1.3)], WHITE, 0.1)
    shaft += limb([(3.4, 1.55, 1.55), (3.65, 1.55, 1.55)], TEAL, 0.1)
    signs = sun_sign(0.45, BRASS).tipped(pi / 2).at(0, 2.4, 0.71).around(4)
    gem = lathe([(0, 3.9), (0.35, 4.4), (0, 5.1)], LAMP, 4) + lathe([(0.2, 3.65), (0.5, 3.95)], BRASS, 8)
    return masonry(-0.75, 0.75, 0, 0.6, -0.75, 0.75, STONE) + shaft + signs + gem


def lamp_post() -> Shape:
    return lathe([(0.14, 0), (0.05, 0.5), (0.04, 2.4)], INK, 6) + lathe([(0.12, 2.4), (0.2, 2.8)], LAMP, 4) + \
        lathe([(0.28, 2.8), (0, 3.05)], INK, 4)


def bunting(start: Vec, end: Vec) -> Shape:
    count = round(dist(start, end) / 0.55)
    knots = [add(add(start, add(end, start, -1), i / count), (0, -1, 0), 0.07 * dist(start, end) * sin(pi * i / count))
             for i in range(count + 1)]
    return join(polygon([a, add(add(a, add(b, a, -1), 0.5), (0, -0.5, 0)), b], (TEAM, WHITE, BRASS)[i % 3])
                for i, (a, b) in enumerate(zip(knots, knots[1:]))).two_sided()


def basin(radius: float) -> Shape:
    """Molten salt from the solar tower, inside a striped rim."""
    melt = ring(0, radius, MOLTEN, 20).repainted(lambda p, coat: MOLTEN if p == (0, 0, 0) else EMBER)
    rim = ring(radius, radius + 0.35, INK, 20, 2) + ring(radius, radius + 0.35, BRASS, 20, 2).turned(pi / 10)
    return melt.at(0, 0.03, 0) + rim.at(0, 0.035, 0)
