"""Sunspire, the map: its solids go into scenes/map.json, and their looks into models of the town and its ground.

x runs east and z south. Only blue's half is laid out. Red's is the same, turned half way round, so both are fair.

      promenade, a flank                                       N
    +-------+  ramp =======gallery====:   pad  ramp==+
    | spawn |         ||        (basin)             ||  payload's end
    |       |  house  hall       POINT         hall  house  | spawn |
     payload's start  ||        (basin)        ||           |       |
                      +==ramp  pad   :====gallery======= ramp
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import atan2, cos, dist, exp, hypot, pi, sin
from random import Random
from typing import Any

import town
from glb import ASSETS, Model, rotation, save_rigid
from palette import (BRASS, CREAM, FLAG, INK, LAMP, OCHRE, PAVING, PEACH, SLATE, TEAL, TEAM, TEAM_COLORS, TEAM_GLOW,
                     TERRACOTTA, WHITE)
from shapes import Paint, Shape, Vec, box, join, panel, polygon, rectangle, ring
from town import STOREY

Json = dict[str, Any]
Extent = tuple[float, float, float, float, float, float]  # From and to, along x, y and z.

LAYER_WORLD, LAYER_BREAKABLE, LAYER_FENCE = 1, 2, 256
UNSEEN_LAYER = 9  # As in view/scenery.h.
TEAMS = "blue", "red"
UNDERSIDE = STOREY - 0.4
SKY_LIMIT = 10  # No roof leaves a hero room beneath it.
ROUTE = [(-31, 9.5), (-17, 9.5), (-14, 8), (-10, 2), (-7, 0)]  # And on from the middle, turned.


def part(kind: str, /, **fields: object) -> Json:
    return {"type": kind, **fields}


def thing(name: str, place: Vec, *parts: Json, yaw: float = 0, **more: object) -> Json:
    at = part("Transform", position=[round(n, 3) + 0 for n in place])
    if yaw % (2 * pi):
        at["rotation"] = [round(n, 6) + 0 for n in rotation(yaw=yaw)]
    return {"name": name, **more, "components": [at, *parts]}


def solid(name: str, tag: str, extent: Extent, layers: int = LAYER_WORLD) -> Json:
    spans = list(zip(extent[::2], extent[1::2]))
    x, y, z = ((low + high) / 2 for low, high in spans)
    collider = part("RigidCollider", size=[round(high - low, 3) for low, high in spans])
    return thing(name, (x, y, z), collider | ({"layers": layers} if layers != LAYER_WORLD else {}), tag=tag)


class Half:
    """What one team's side has: shapes, and the objects for both sides."""

    def __init__(self) -> None:
        self.dice = Random(7)
        self.shapes: list[Shape] = []
        self.extents: list[Extent] = []
        self.objects: tuple[list[Json], list[Json]] = [], []

    def show(self, shape: Shape, x: float = 0, y: float = 0, z: float = 0, yaw: float = 0) -> None:
        self.shapes.append(shape.turned(yaw).at(x, y, z))

    def put(self, name: str, place: Vec, *parts: Json, yaw: float = 0, **more: object) -> None:
        for team, objects, side in zip(TEAMS, self.objects, (1, -1)):
            own = [each | {"team": f"TEAM_{team.upper()}"} if "team" in each else each for each in parts]
            turn = yaw + pi * (side < 0)
            objects.append(thing(f"{team} {name}", (side * place[0], place[1], side * place[2]), *own, yaw=turn,
                                 **more))

    def solid(self, name: str, tag: str, extent: Extent, layers: int = LAYER_WORLD) -> None:
        x0, x1, y0, y1, z0, z1 = extent
        for team, objects, own in zip(TEAMS, self.objects, (extent, (-x1, -x0, y0, y1, -z1, -z0))):
            objects.append(solid(f"{team} {name}", tag, own, layers))
            self.extents += [own] * (layers == LAYER_WORLD)

    def cover(self, name: str, shape: Shape, size: Vec, x: float, z: float, y: float = 0) -> None:
        self.solid(name, "cover", (x - size[0] / 2, x + size[0] / 2, y, y + size[1], z - size[2] / 2, z + size[2] / 2))
        self.show(shape, x, y, z)

    def crates(self, x: float, z: float, size: float = 1.8, y: float = 0) -> None:
        self.cover("crate", town.crate(size), (size, size, size), x, z, y)

    def planter(self, x: float, z: float, width: float, depth: float) -> None:
        self.cover("planter", town.planter(width, 1, depth, self.dice), (width, 1, depth), x, z)

    def wall(self, name: str, extent: Extent, coat: Paint) -> None:
        self.solid(name, "wall", extent)
        self.show(town.masonry(*extent, coat))

    def pierced_wall(self, name: str, extent: Extent, coat: Paint, *doors: float) -> None:
        """With an arch 3 wide at each of those places along its length."""
        x0, x1, _, top, z0, z1 = extent
        along_x = x1 - x0 > z1 - z0
        ends = [x0 if along_x else z0, *(door + side for door in doors for side in (-1.5, 1.5)), x1 if along_x else z1]
        for a, b in zip(ends[::2], ends[1::2]):
            self.wall(name, (a, b, 0, top, z0, z1) if along_x else (x0, x1, 0, top, a, b), coat)
        for door in doors:
            x, z = (door, (z0 + z1) / 2) if along_x else ((x0 + x1) / 2, door)
            self.show(town.arch(3, top, min(x1 - x0, z1 - z0), coat, 1.1), x, 0, z, 0 if along_x else pi / 2)

    def house(self, x0: float, x1: float, z0: float, z1: float, height: float, coat: Paint, fronts: str,
              top: str) -> None:
        self.solid("house", "wall", (x0, x1, 0, height, z0, z1))
        self.show(town.house(x1 - x0, height, z1 - z0, coat, fronts, top, self.dice), (x0 + x1) / 2, 0, (z0 + z1) / 2)

    def deck(self, name: str, x0: float, x1: float, z0: float, z1: float) -> None:
        self.solid(name, "deck", (x0, x1, UNDERSIDE, STOREY, z0, z1))
        self.show(box(x0, x1, UNDERSIDE, STOREY, z0, z1, WHITE))
        self.show(box(x0 - 0.1, x1 + 0.1, STOREY - 0.22, STOREY - 0.06, z0 - 0.1, z1 + 0.1, TEAL))
        for x, z in ((x, z) for x in town.spaced(x1 - x0, 1) for z in town.spaced(z1 - z0, 1)):
            tile = panel(rectangle(-0.47, 0.47, -0.47, 0.47), 0, PEACH * self.dice.uniform(0.72, 0.84)).tipped(-pi / 2)
            self.show(tile, (x0 + x1) / 2 + x, STOREY + 0.008, (z0 + z1) / 2 + z)

    def parapet(self, x0: float, x1: float, z0: float, z1: float) -> None:
        self.solid("parapet", "cover", (x0, x1, STOREY, STOREY + 1, z0, z1))
        self.show(box(x0, x1, STOREY, STOREY + 0.88, z0, z1, WHITE) +
                  box(x0 - 0.06, x1 + 0.06, STOREY + 0.88, STOREY + 1, z0 - 0.06, z1 + 0.06, TERRACOTTA))

    def ramp(self, x: float, z: float, length: float, width: float, yaw: float = 0) -> None:
        corners = [[a, y, b] for a, y in ((0, 0), (length, 0), (length, STOREY)) for b in (0, width)]
        self.put("ramp", (x, 0, z), part("RigidCollider", shape="TR_COLLIDER_HULL", points=corners), yaw=yaw,
                 tag="ramp")
        self.show(town.ramp(length, width), x, 0, z, yaw)

    def breakable(self, look: str, place: Vec, size: Vec, yaw: float = 0) -> None:
        bulk = {"size": size, "center": [0, size[1] / 2, 0]}
        self.put(look, place, part("Look", name=look), part("Health", points=60, max_points=60), part("Breakable"),
                 part("RigidCollider", **bulk, layers=LAYER_BREAKABLE), part("NavObstacle", **bulk), part("Replicated"),
                 yaw=yaw)

    def pack(self, place: Vec, big: bool = False) -> None:
        self.put("health pack", place, part("Look", name="big_pack" if big else "pack"), part("Replicated"),
                 part("HealthPack", amount=250 if big else 75, refill_seconds=15 if big else 10))


# ---- Blue's half ----

def spawn_room(half: Half) -> None:
    half.pierced_wall("spawn wall", (-37.6, -37, 0, STOREY, -8, 8), WHITE, -4.5, 4.5)
    half.wall("spawn wall", (-48, -47, 0, STOREY, -8, 8), WHITE)
    half.wall("spawn roof", (-48, -37, STOREY, 9.5, -8, 8), WHITE)
    half.show(box(-48.2, -36.75, 9.2, 9.6, -8, 8, WHITE) + box(-37.5, -36.85, 4.5, 4.85, -8, 8, TEAM))
    half.show(town.dome(4.2), -42, 9.6, 0)
    half.show(town.sun_sign(1.6, BRASS).tipped(pi / 2), -36.95, 7, 0, pi / 2)
    for z in -4.5, 4.5:
        half.show(town.banner(3.4), -37, 8.7, z, pi / 2)
        half.show(town.banner(), -47, 4, z, pi / 2)
        half.show(town.lantern(), -37, 2.6, z / 2, pi / 2)
        half.show(box(-46.5, -38, STOREY - 0.06, STOREY, z - 0.2, z + 0.2, LAMP))
        arrow = polygon([(0.5, 0, 0), (-0.2, 0, -0.7), (0, 0, 0), (-0.2, 0, 0.7)], TEAM_GLOW)
        half.show(join(arrow.at(x, 0, 0) for x in (-2, -1, 0)), -38.4, 0.012, z)
    half.show(box(-37.66, -37.6, 0.9, 1.2, -3, 3, TEAM_GLOW) +
              town.sun_sign(1.1, TEAM).rolled(pi / 2).at(-37.63, 2.7, 0))
    side = panel(rectangle(-4.7, 4.7, 0.6, STOREY), 0.02, WHITE)
    side += panel(rectangle(-4.7, 4.7, 0.9, 1.2), 0.026, TEAM_GLOW)
    side += join(town.banner(2.4).at(x, 4, 0) + town.lantern().at(x / 2.4, 2.6, 0) for x in (-3, 3))
    half.show(side.at(0, 0, -8).around(2), -42.3)
    half.show(ring(2.6, 2.9, TEAM) + town.sun_sign(2.2, TEAM), -42.5, 0.012, 0)
    half.put("spawn room", (-42.3, 0, 0), part("SpawnRoom", team="", size=[9.4, STOREY, 16]), yaw=-pi / 2)
    for x, side in ((x, side) for x in (-42, -44, -46) for side in (1, -1)):  # Where no shot from the plaza reaches.
        half.put("spawn point", (x, 0, 6.6 * side), part("SpawnPoint", team=""), yaw=0.5 * side - pi / 2)


def houses(half: Half) -> None:
    half.house(-48, -37, -16, -8, 8.6, PEACH, "e", "tiled")
    half.house(-48, -37, -25, -16, 12, CREAM, "e", "flat")
    half.house(-37, -30, -26, -20, 8.8, WHITE, "se", "dome")
    half.house(-48, -37, 8, 25, 8.6, OCHRE, "e", "tiled")
    half.house(-37, -29, 14, 25, 12, WHITE, "n", "dome")
    half.house(-29, -22, 14, 25, 8.8, PEACH, "n", "tiled")
    half.house(-22, -12, 17, 26, 9, CREAM, "Ne", "flat")
    half.house(-29, -23, -7, 5, 9, CREAM, "nsw", "dome")
    half.show(town.banner(3), -23, 8.4, -4, pi / 2)
    half.show(town.banner(3), -23, 8.4, 2, pi / 2)
    half.show(town.door(), -23, STOREY, -1, pi / 2)


def hall(half: Half) -> None:
    """A short cut with the big health pack, under a terrace that overlooks the point."""
    half.pierced_wall("hall", (-23, -16, 0, UNDERSIDE, -7, -6.4), WHITE, -20)
    half.pierced_wall("hall", (-23, -16, 0, UNDERSIDE, 4.4, 5), WHITE, -20)
    half.pierced_wall("hall", (-16.6, -16, 0, UNDERSIDE, -6.4, 4.4), WHITE, -1)
    half.deck("terrace", -23, -16, -7, 5)
    half.parapet(-16.4, -16, -7, -2.5)
    half.parapet(-16.4, -16, 0.5, 5)
    half.breakable("railing", (-16.2, STOREY, -1), (3, 1, 0.15), pi / 2)
    half.pack((-21.8, 0, -1), big=True)
    half.show(town.banner(2.6), -23, 3.8, -1, pi / 2)
    for z in -4.6, 2.6:
        half.show(town.window(half.dice), -16, 1.3, z, pi / 2)
        half.show(town.lantern(), -23, 2.6, z, pi / 2)
    half.show(town.creeper(half.dice), -15.95, 5.3, -6, pi / 2)


def high_ground(half: Half) -> None:
    """From blue's yard up to the north gallery, across the terrace and the street, and down by the plaza."""
    half.ramp(-32, -16, 10, 4)
    half.deck("gallery", -22, 2.5, -16, -12)
    half.deck("bridge", -22, -18, -12, -7)
    half.deck("bridge", -22, -18, 5, 14)
    half.wall("landing", (-22, -18, 0, UNDERSIDE, 14, 17), CREAM)
    half.deck("landing", -22, -18, 14, 17)
    half.ramp(-10, 17, 8, 3, pi)
    for x in -21.75, -18.25:
        half.show(town.arch(5, UNDERSIDE, 0.5, WHITE), x, 0, -9.5, pi / 2)
        half.show(town.arch(9, UNDERSIDE, 0.5, WHITE), x, 0, 9.5, pi / 2)
    half.parapet(-22, -21.6, 5, 14)
    half.breakable("railing", (-18.2, STOREY, 9.5), (3, 1, 0.15), pi / 2)

    half.pierced_wall("gallery wall", (-22, 2.5, 0, UNDERSIDE, -16, -15.4), CREAM, -14.9, -5.1)
    half.wall("gallery wall", (1.9, 2.5, 0, UNDERSIDE, -15.4, -12), CREAM)
    columns = [-21.7, -17.2, -12.5, -7.7, -2.8, 2.2]
    for x, beyond in zip(columns, columns[1:]):
        half.wall("column", (x - 0.3, x + 0.3, 0, UNDERSIDE, -12.6, -12), WHITE)
        half.show(town.arch(beyond - x - 0.6, UNDERSIDE, 0.6, WHITE, 1.2), (x + beyond) / 2, 0, -12.3)
    for x in -19.5, -10, -0.5:
        half.show(town.lantern(), x, 2.5, -15.4)
        half.show(town.banner(2.4), x, 3.8, -16, pi)
    half.parapet(-22, -9, -16, -15.6)
    half.parapet(-6, 2.5, -16, -15.6)
    half.parapet(-12.5, -9.5, -12.4, -12)
    for x in -14.2, -7.8:
        half.breakable("railing", (x, STOREY, -12.2), (3, 1, 0.15))
    for x in -20.5, -16.5, -12.5, -3.5, 0.5:
        half.show(town.lamp_post().scaled(0.8), x, STOREY + 1, -15.8)
    half.show(town.creeper(half.dice, 1.4), -17.2, 4.1, -11.95)

    half.show(town.chevrons(TEAL), -2.5, 1.7, 14, -pi / 2)
    # The link starts beside the pad, so that only those who mean to fly are led onto it.
    half.put("jump pad", (-5.5, 0, 14), part("Look", name="pad"), part("MovementVolume", launch=[3.6, 15.5, 0]),
             part("Zone", shape="TR_ZONE_CYLINDER", radius=0.9, height=1.4, center=[0, 0.7, 0]),
             part("NavObstacle", size=[1.8, 1, 1.8], center=[0, 0.5, 0], round=True),
             part("NavLink", **{"from": [-1.9, 0, 0], "to": [5, STOREY, 0]}))


def plaza(half: Half) -> None:
    half.cover("obelisk", town.obelisk(), (1.5, 3.65, 1.5), -5, 4.8)
    half.planter(-4.8, -4.8, 3.4, 1)
    half.cover("stall", town.stall(half.dice), (3, 3, 2), -11, -6.5)
    half.planter(-8.8, 8.6, 2.2, 2.2)
    half.show(town.tree(half.dice), -8.8, 1, 8.6)
    half.breakable("jars", (-15.2, 0, -6), (1.1, 1.1, 1.1))
    half.show(town.basin(1.7), 0, 0, -9.2)
    half.put("molten salt", (0, 0, -9.2), part("Look", name="basin"),
             part("DamageArea", radius=1.7, height=0.5, amount=12),
             part("NavObstacle", size=[3.6, 1, 3.6], center=[0, 0.5, 0], round=True))
    half.pack((-0.2, 0, -14))


def streets(half: Half) -> None:
    half.crates(-25.5, 13.1)
    half.crates(-26.9, 13.5, 1)
    half.crates(-36.1, -11, 1.8)
    half.crates(-36.5, -12.4, 1)
    half.breakable("jars", (-23.8, 0, 5.8), (1.1, 1.1, 1.1))
    half.planter(-35.9, 12.9, 2.2, 2.2)
    half.show(town.cypress(7), -35.9, 1, 12.9)
    for start, end in ((-37, 8, -6), (-29, 8, -2)), ((-37, 8, 7), (-29, 8, 3)), ((-28, 8, 5), (-25, 8, 14)):
        half.show(town.bunting(start, end))

    half.solid("balustrade", "cover", (-30, 12, 0, 1.05, -24.4, -24))
    half.solid("fence", "fence", (-30, 12, 0, SKY_LIMIT, -25, -24), LAYER_FENCE)
    for x in range(-27, 12, 6):
        half.show(town.balustrade(5.4) + town.masonry(2.7, 3.3, 0, 1.25, -0.3, 0.3, WHITE), x, 0, -24.2)
        half.show(town.lamp_post(), x + 3, 1.25, -24.2)
    half.cover("stall", town.stall(half.dice), (3, 3, 2), -9.8, -23)
    half.planter(-20, -20, 2.2, 2.2)
    half.show(town.tree(half.dice), -20, 1, -20)
    half.crates(0.5, -16.9)
    half.planter(2, -23, 2, 2)
    half.show(town.cypress(6), 2, 1, -23)
    half.pack((9.5, 0, -21.5))


# ---- The ground ----

def openness(x: float, z: float, extents: list[Extent]) -> float:
    """How much of the sky a point of the ground sees."""
    light = 1.0
    for x0, x1, y0, y1, z0, z1 in extents:
        gap = hypot(max(x0 - x, 0, x - x1), max(z0 - z, 0, z - z1))
        if y0 <= STOREY and gap < 3:
            light = min(light, 1 - min(0.14 * y1, 0.3) * exp(-gap * (1.3 if y0 == 0 else 0.9)))
    return light


def flagstones(half: Half) -> Iterable[Shape]:
    for x, z in ((x, z) for x in range(-47, 0) for z in range(-25, 25)):
        if any(y0 == 0 and x0 <= x < x1 - 0.99 and z0 <= z < z1 - 0.99 for x0, x1, y0, _, z0, z1 in half.extents):
            continue
        coat = FLAG if abs(z + 0.5) > 16 else PAVING
        if x < -37 or (-23 <= x < -16 and -7 <= z < 5):  # Indoors it is lit by lamps, and not by the blue of the sky.
            coat = replace((CREAM, PEACH)[(x + z) % 2] * 0.72, glows=True)
        tile = polygon([(x, 0, z + 1), (x + 1, 0, z + 1), (x + 1, 0, z), (x, 0, z)], coat * half.dice.uniform(0.88, 1))
        yield tile.repainted(lambda p, own: own * openness(p[0], p[2], half.extents))


def ribbon(left: float, right: float, y: float, coat: Paint) -> Shape:
    """Along the route, as far as the point's mosaic."""
    points = [(-33, 9.5), *ROUTE[1:], (-5.6, 0)]
    headings = [atan2(b[1] - a[1], b[0] - a[0]) for a, b in zip(points, points[1:])]
    def beside(i: int, offset: float) -> Vec:
        before, after = headings[max(i - 1, 0)], headings[min(i, len(headings) - 1)]
        mean, reach = (before + after) / 2, offset / cos((after - before) / 2)
        return points[i][0] - reach * sin(mean), y, points[i][1] + reach * cos(mean)
    return join(polygon([beside(i, right), beside(i + 1, right), beside(i + 1, left), beside(i, left)], coat)
                for i in range(len(headings)))


def checkpoint() -> Shape:
    """A chequered line across the road, a third of the way along."""
    points = [*ROUTE, (0, 0)]
    left = sum(map(dist, points, points[1:])) * 2 / 3
    while left > dist(*points[:2]):
        left -= dist(points.pop(0), points[0])
    (x, z), (to_x, to_z) = points[:2]
    squares = join(panel(rectangle(0, 0.43, 0, 0.43), 0, (WHITE, INK)[(i + j) % 2]).at(0.43 * i, 0.43 * j, 0)
                   for i in (-1, 0) for j in range(-3, 3))
    return squares.tipped(-pi / 2).at(left, 0.014, 0).turned(atan2(z - to_z, to_x - x)).at(x, 0, z)


def ground(half: Half) -> Shape:
    road = ribbon(-1.5, 1.5, 0.004, WHITE) + ribbon(-1.3, 1.3, 0.007, SLATE)
    road += ribbon(-0.7, -0.58, 0.01, BRASS) + ribbon(0.58, 0.7, 0.01, BRASS)
    dock = ring(2.5, 2.8, WHITE) + ring(0, 2.5, SLATE)
    dock += (ring(1.9, 2.2, BRASS, 24, 2) + town.sun_sign(1.5, WHITE)).at(0, 0.004, 0)
    road += checkpoint() + dock.at(ROUTE[0][0], 0.014, ROUTE[0][1])
    mosaic = ring(5.5, 6, WHITE, 48) + ring(4.6, 5.5, TEAL, 48) + ring(0, 4.6, CREAM, 48)
    mosaic += (town.sun_sign(4.2, OCHRE * 0.9) + ring(4.9, 5.2, WHITE, 48, 2)).at(0, 0.003, 0)
    mosaic += ring(1.3, 1.6, TERRACOTTA, 12).at(0, 0.006, 0)
    western = mosaic.where(lambda face: (round(sum(p[0] for p, _ in face), 3), face[0][0][2]) < (0, 0))
    return join(flagstones(half)) + road + western.at(0, 0.013, 0)


# ---- Files ----

def in_colors(shape: Shape, team: Paint) -> Shape:
    def dye(_: Vec, coat: Paint) -> Paint:
        red, green, blue = (a * b for a, b in zip(coat.color, team.color))
        return replace(coat, color=(red, green, blue), team=False)
    return shape.repainted(dye)


def save_town(shapes: list[Shape]) -> None:
    """In quarters, so that those out of sight can be left out. Both halves share all but what has a team's colour."""
    quarters: dict[tuple[int, int], list[Shape]] = defaultdict(list)
    for shape in shapes:
        x, _, z = shape.faces[0][0][0]
        quarters[int((x + 50) // 20), int((z + 27) // 18)].append(shape)
    model = Model()
    sides = model.node("blue"), model.node("red", rotation=[0, 1, 0, 0])
    def add_to(parents: Sequence[int], whole: Shape) -> None:
        for name in "solid", "trim":
            if (shape := whole.where(lambda face: face[0][1].trim == (name == "trim"))).faces:
                mesh = model.mesh(name, shape)
                for parent in parents:
                    model.node(name, parent, mesh=mesh)
    for members in quarters.values():
        add_to(sides, join(members).by_paint()[0])
    for side, color in zip(sides, TEAM_COLORS):
        add_to([side], in_colors(join(shapes).by_paint()[1], color))
    model.save("town")


def shared() -> list[Json]:
    """What there is one of."""
    way = [{"position": [x, 0, z]} for x, z in ROUTE + [(-x, -z) for x, z in reversed(ROUTE)]]
    def light(name: str, pitch: float, yaw: float, **fields: object) -> Json:
        return {"name": name, "components": [part("Transform", rotation=[round(n, 4) for n in rotation(pitch, yaw)]),
                                             part("Light", kind="TR_LIGHT_DIRECTIONAL", **fields)]}
    def zone(radius: float) -> Json:
        return part("Zone", shape="TR_ZONE_CYLINDER", radius=radius, height=5, center=[0, 1.5, 0])
    cart = {"size": [1.7, 1.3, 2.8], "center": [0, 0.65, 0]}
    stops = [{"position": [0, STOREY, z], "wait": 1.5} for z in (-10.4, 10.4)]
    return [
        thing("sky", (0, 0, 0), part("Sky", zenith="#58a6f0", horizon="#dff1fa", ground="#f2e2cf", ambient=1)),
        light("sun", -0.9, 0.55, color="#ffeccb", intensity=2.5, shadows=True),
        light("glow of the walls", -1.2, 3.4, color="#ffd6c4", intensity=0.5),
        thing("camera", (-9, 10, 14), part("Viewpoint"), part("Shake", distance=[0.05, 0.05], angle=0.02, decay=2.5),
              part("Camera", lens="TR_LENS_PERSPECTIVE", field_of_view=1.2, near_plane=0.03, shadow_distance=64,
                   hidden_layers=1 << UNSEEN_LAYER)),
        thing("walkable", (0, 3, 0), part("NavSurface", radius=0.5, height=2.15, step_height=0.45, jump_height=1.02,
                                          jump_distance=3, drop_height=5, cell_size=0.25, size=[95, 8, 49],
                                          layers=LAYER_WORLD | LAYER_FENCE)),
        solid("ground", "ground", (-48, 48, -1, 0, -25, 25)),
        solid("sky limit", "fence", (-48, 48, SKY_LIMIT, SKY_LIMIT + 1, -25, 25), LAYER_FENCE),
        thing("ferry", (0, STOREY, -10.4), part("Look", name="ferry"), part("RigidBody", motion="TR_MOTION_KINEMATIC"),
              part("RigidCollider", size=[3, 0.4, 3], center=[0, -0.2, 0]),
              part("PathMover", points=stops, end="TR_PATH_PING_PONG", speed=3, curve="TR_EASE_IN_OUT_SINE")),
        thing("point", (0, 0, 0), part("Look", name="point"), zone(5.5), part("CapturePoint"), part("Replicated")),
        thing("payload", (ROUTE[0][0], 0, ROUTE[0][1]), part("Look", name="payload"), zone(4),
              part("PathMover", points=way, rate=0, speed=0.8, face_path=2), part("Payload"),
              part("RigidBody", motion="TR_MOTION_KINEMATIC"), part("RigidCollider", **cart),
              part("NavObstacle", **cart),
              part("Replicated", predicted_by_all=True), yaw=-pi / 2),
    ]


def lines(objects: list[Json], indent: str) -> str:
    """An object to a line."""
    def line(item: Json) -> str:
        own = json.dumps({key: value for key, value in item.items() if key != "children"})
        if "children" not in item:
            return indent + own
        return f'{indent}{own[:-1]}, "children": [\n{lines(item["children"], indent + "  ")}\n{indent}]}}'
    return ",\n".join(map(line, objects))


def make() -> None:
    half = Half()
    for lay_out in spawn_room, houses, hall, high_ground, plaza, streets:
        lay_out(half)
    save_town(half.shapes)
    save_rigid("ground", ground(half))
    root = thing("Sunspire", (0, 0, 0), part("Look", name="town"), id="map", children=shared() + half.objects[0] +
                 half.objects[1])
    text = f'// Written by art/level.py.\n{{"troupe": 1, "objects": [\n{lines([root], "")}\n]}}\n'
    (ASSETS.parent / "scenes" / "map.json").write_text(text)
