"""What moves or breaks, the meshes of effects, and the view from the town."""

from __future__ import annotations

from math import cos, hypot, pi, sin, sqrt, tau
from random import Random

import town
from glb import Model, save_rigid
from level import in_colors
from palette import (AMBER, BRASS, CREAM, CYAN, CYPRESS, EMBER, GRASS, INK, JADE, LAMP, LIFE, MOLTEN, PANE, PEACH,
                     PLANK, ROCK, SLATE, STEEL, TEAL, TEAM, TEAM_GLOW, TERRACOTTA, WHITE, WOOD)
from shapes import (Face, Paint, Shape, Vec, add, ball, barrel, block, box, hoop, join, lathe, limb, loft, normal,
                    paint, panel, rectangle, ring, slab, strut)

LIGHT = paint("ffffff", glows=True)  # For an effect to tint.


def turret() -> None:
    """Its origin is where it aims from, 0.7 above the floor."""
    leg = strut((0, -0.3, 0.05), (0, -0.42, 0.32), 0.07, 0.08, WHITE)
    leg += strut((0, -0.42, 0.32), (0, -0.7, 0.42), 0.08, 0.03, INK)
    gun = barrel([(0.05, 0.1), (0.05, 0.26), (0.028, 0.28), (0.028, 0.46)], INK).at(0.2, -0.02, 0)
    head = ball(0.2, TEAM, 10).scaled(1, 0.9, 1.2) + (gun + block(0.12, 0.16, 0.28, WHITE).at(0.2, -0.02, 0)).paired()
    head += barrel([(0.1, 0.18), (0.08, 0.25)], INK) + barrel([(0.055, 0.25), (0.03, 0.27)], LIFE)
    model = Model()
    model.part("legs", leg.around(3) + lathe([(0.05, -0.42), (0.13, -0.32), (0.06, -0.15)], JADE))
    model.node("muzzle", model.part("head", head), (0, 0, -0.5))
    model.save("turret")


def payload() -> None:
    """A cart that floats, with a shard of the sun. It looks the same from either end."""
    hull = limb([(0.22, 1.2, 2.1), (0.55, 1.7, 2.8), (0.9, 1.7, 2.8)], WHITE)
    hull += limb([(0.62, 1.75, 2.85), (0.76, 1.75, 2.85)], TEAM)
    hull += limb([(0.9, 1.76, 2.86), (1, 1.76, 2.86)], BRASS) + limb([(1, 1.55, 2.6), (1.3, 1.3, 2.2)], STEEL)
    pod = lathe([(0.22, 0.14), (0.3, 0.24), (0.26, 0.5)], INK) + lathe([(0.17, 0.06), (0.21, 0.14)], CYAN)
    lamp = barrel([(0.1, 0), (0.08, 0.05)], LAMP).at(0.3, 0.45, -1.3)
    hull += (pod.at(0.66, 0, 0.9) + lamp).paired().around(2)
    hull += town.sun_sign(0.13, BRASS).rolled(-pi / 2).at(0.72, 1.15, 0).around(2)
    claw = strut((0, 1.3, 0.45), (0, 1.7, 0.62), 0.14, 0.1, BRASS)
    claw += strut((0, 1.7, 0.62), (0, 2.05, 0.48), 0.1, 0.03, BRASS)
    model = Model()
    model.part("cart", hull + claw.turned(pi / 4).around(4) + lathe([(0.55, 1.3), (0.4, 1.42)], INK))
    shard = lathe([(0, 1.45), (0.3, 1.8), (0.3, 2.05), (0, 2.55)], MOLTEN, 6)
    model.part("shard", shard.repainted(lambda p,
                                        coat: LAMP if p[1] > 2 and p[0] > -0.01 else EMBER if p[1] < 1.6 else coat))
    model.save("payload")


def fittings() -> None:
    deck = block(3, 0.4, 3, WHITE, 0.2).at(0, -0.2, 0) + box(-1.53, 1.53, -0.26, -0.14, -1.53, 1.53, TEAL)
    rotor = lathe([(0.3, -0.62), (0.42, -0.4)], INK) + lathe([(0.2, -0.66), (0.28, -0.62)], CYAN)
    save_rigid("ferry", deck + town.sun_sign(1.2, BRASS).at(0, 0.008, 0) + rotor.at(0.95, 0, 0.95).around(4))
    lights = ring(0.7, 0.86, CYAN, 16) + ring(0, 0.3, CYAN, 16) + ring(0.42, 0.58, CYAN, 16, 2)
    save_rigid("pad", lathe([(1.1, 0), (0.95, 0.1)], INK, 16) + lights.at(0, 0.105, 0))
    save_rigid("pack_base", lathe([(0.55, 0), (0.45, 0.1)], STEEL, 12) + ring(0.28, 0.38, LIFE, 12).at(0, 0.105, 0))
    cross = box(-0.05, 0.05, -0.15, 0.15, -0.125, 0.125, LIFE) + box(-0.15, 0.15, -0.05, 0.05, -0.124, 0.124, LIFE)
    save_rigid("pack", block(0.5, 0.44, 0.22, WHITE, 0.25) + block(0.38, 0.34, 0.24, TEAL * 0.6, 0.05) + cross)

    bars = join(box(x - 0.09, x + 0.09, 0, 0.92, -0.03, 0.03, PLANK) for x in town.spaced(3, 0.3))
    save_rigid("railing", bars + box(-1.5, 1.5, 0.9, 1, -0.07, 0.07, WOOD) +
               box(-1.5, 1.5, 0.2, 0.3, -0.05, 0.05, WOOD))
    jar = lathe([(0.14, 0), (0.3, 0.4), (0.31, 0.65), (0.12, 0.92), (0.18, 1.05)], TERRACOTTA).grounded(1)
    jar += lathe([(0.315, 0.5), (0.32, 0.6)], WHITE)
    save_rigid("jars", jar.at(-0.2, 0, -0.2) + jar.scaled(0.75).at(0.3, 0, 0.05) + jar.scaled(0.55).at(-0.08, 0, 0.35))

    fins = join(slab([(0, -0.3), (0.16, -0.36), (0.16, -0.26), (0, -0.1)], -0.01, 0.01, TEAM).turned(tau * i / 4)
                for i in range(4))
    save_rigid("rocket", barrel([(0.05, -0.3), (0.08, -0.2), (0.08, 0.1)], WHITE) +
               barrel([(0.08, 0.1), (0, 0.3)], TEAM) +
               fins.tipped(-pi / 2) + barrel([(0, -0.8), (0.08, -0.4), (0.05, -0.3)], MOLTEN, 6))
    post = lathe([(0.2, 0), (0.09, 0.25), (0.06, 3.4)], STEEL, 6) + lathe([(0.1, 3.3), (0.1, 3.5)], TEAM_GLOW, 6)
    save_rigid("barrier", post.at(3, 0, 0).paired() + box(-3, 3, 0, 0.08, -0.06, 0.06, TEAM_GLOW) +
               box(-3, 3, 3.37, 3.41, -0.02, 0.02, TEAM_GLOW))


def honeycomb(width: float, height: float, radius: float = 0.36) -> Shape:
    def inside(p: Vec) -> Vec:
        return max(-width / 2, min(p[0], width / 2)), max(0, min(p[1], height)), p[2]
    cell = ring(radius - 0.02, radius, LIGHT, 6).tipped(pi / 2)
    return join(cell.at(1.5 * radius * i, sqrt(3) * radius * (j + i % 2 / 2), 0)
                for i in range(-6, 7) for j in range(7)).bent(inside).two_sided()


def effects() -> None:
    model = Model()
    flame = lathe([(0, -1), (0.45, -0.3), (0.3, 0)], MOLTEN, 6)
    flame = flame.repainted(lambda p, coat: EMBER if p[1] < -0.5 else coat)
    for name, shape in {
        "streak": barrel([(0.5, 0), (0.15, 1)], LIGHT, 4),
        "rod": barrel([(0.5, 0), (0.5, 1)], LIGHT, 6).where(lambda f: len(f) == 4),
        "ball": ball(1, LIGHT, 12), "hoop": hoop(1, 0.012, 0.012, LIGHT, 48),
        "dashes": ring(0.93, 0.965, LIGHT, 48, 2), "wall": hoop(1, 0.001, 1, LIGHT, 48).at(0, 0.5, 0), "flame": flame,
        "pane": panel(rectangle(-3, 3, 0, 3.4), 0, LIGHT).two_sided(), "honeycomb": honeycomb(6, 3.4),
    }.items():
        model.part(name, shape)
    model.save("effects")


# ---- The view from the town ----

SEA_LEVEL, HAZE = -7, paint("dff1fa")


def hazed(shape: Shape) -> Shape:
    """With its light and the air's painted on, since the sun's shadows do not reach so far."""
    def lit(face: Face) -> Face:
        sun = 1 if face[0][1].glows else 0.55
        sun += 0.5 * max(0, sum(a * b for a, b in zip(normal(face), (0.32, 0.78, 0.53))))
        return tuple((p, veiled(coat * sun, hypot(p[0], p[2]))) for p, coat in face)
    def veiled(coat: Paint, distance: float) -> Paint:
        return Paint(add(coat.color, add(HAZE.color, coat.color, -1), min(distance / 750, 1)), glows=True)
    return Shape(tuple(map(lit, shape.faces)))


def island(radius: float, height: float, dice: Random) -> Shape:
    reaches = [dice.uniform(0.8, 1.15) for _ in range(11)]
    def contour(share: float, y: float) -> list[Vec]:
        return [(radius * share * r * cos(tau * i / 11), y, -radius * share * r * sin(tau * i / 11))
                for i, r in enumerate(reaches)]
    cliff = loft([contour(1.1, SEA_LEVEL), contour(1, SEA_LEVEL + 1.5), contour(0.9, 0)], ROCK)
    return cliff + loft([contour(0.9, 0), contour(0.55, height * 0.7), contour(0.25, height)], GRASS)


def mountain(radius: float, height: float, dice: Random) -> Shape:
    cone = lathe([(radius, SEA_LEVEL), (radius * 0.55, height * 0.4), (radius * 0.2, height * 0.8), (0, height)],
                 SLATE, 9)
    shifts = {p: (dice.uniform(-1, 1), dice.uniform(-1, 1) * (p[1] > 0), dice.uniform(-1, 1)) for face in cone.faces
              for p, _ in face}
    return cone.bent(lambda p: add(p, shifts[p], radius * 0.1)).repainted(lambda p, coat: CYPRESS if p[1] < 0 else coat)


def village(radius: float, height: float, dice: Random) -> Shape:
    shape = island(radius, height, dice)
    for i in range(20):
        share, size = dice.uniform(0.15, 0.75), dice.uniform(4, 7)
        home = box(-size / 2, size / 2, -8, 5, -2.5, 2.5, dice.choice((WHITE, WHITE, CREAM, PEACH)))
        home += lathe([(size * 0.7, 5), (0, 7)], TERRACOTTA, 4) + join(
            panel(rectangle(x - 0.4, x + 0.4, 2.2, 3.8), 2.52, PANE) for x in town.spaced(size, 2)).around(2)
        piece = town.cypress(12) if i % 3 == 0 else home
        shape += piece.at(0, height * min(1, 1.35 - 1.45 * share) - 1, radius * share).turned(dice.uniform(0, tau))
    return shape


def solar_tower() -> Shape:
    bands = join(lathe([(r, y), (r - 0.1, y + 1.6)], TEAL, 10) for r, y in ((4.5, 12), (3.75, 24)))
    crown = lathe([(2.8, 36), (4.8, 38), (4.8, 39)], BRASS, 10) + lathe([(2.4, 39), (3.2, 41.5), (2.4, 44)], LAMP, 10)
    crown += lathe([(4, 44), (1, 46.5), (0, 52)], BRASS, 10)
    return lathe([(7, 0), (4.9, 4), (2.8, 36)], WHITE, 10) + bands + crown


def cloud(dice: Random) -> Shape:
    top, base = paint("ffffff", glows=True), paint("d3e4f7", glows=True)
    puffs = join(ball(size, top, 7).scaled(1.3, 0.85, 1).at(x * 16, size * 0.3, dice.uniform(-8, 8))
                 for x in (-2, -1, 0, 1, 2) for size in [dice.uniform(16, 22) - 4.5 * abs(x)])
    return puffs.bent(lambda p: (p[0], max(p[1], 0), p[2])).repainted(lambda p, coat: base if p[1] < 3 else coat)


def surroundings() -> None:
    dice, water = Random(3), paint("22a6cc", glows=True)
    shape = join(ring(inner, outer, water, 16) for inner, outer in ((0, 80), (80, 300), (300, 950))).at(0, SEA_LEVEL, 0)
    shape += box(-49, 49, SEA_LEVEL, -0.05, -25, 25, ROCK)
    shape += (island(20, 3, dice) + solar_tower()).at(6, 0, -100) + village(55, 26, dice).at(-85, 0, -150)
    shape += village(60, 34, dice).at(25, 0, 150) + village(40, 22, dice).at(130, 0, -70)
    shape += village(45, 30, dice).at(-150, 0, 40)
    for angle in 0.5, 1, 1.3, 1.6, 2.2, 3.9, 4.4, 4.7, 5, 5.6:
        peak = mountain(dice.uniform(110, 170), dice.uniform(50, 120), dice)
        shape += peak.at(0, 0, dice.uniform(480, 600)).turned(angle)
    sail = panel([(0.3, 1.5), (4, 1.5), (0.3, 10)], 0, WHITE) + panel([(-3, 1.5), (0, 1.5), (0, 8)], 0, AMBER)
    boat = limb([(0, 5, 1), (1.2, 8, 2.4)], WHITE, 0.45) + sail.two_sided()
    shape += join(boat.turned(x).at(x, SEA_LEVEL, z)
                  for x, z in ((-25, -75), (-8, -140), (45, -110), (-22, 70), (60, 75)))
    sky = join(cloud(dice).scaled(dice.uniform(0.9, 1.6)).at(0, dice.uniform(70, 190), dice.uniform(380, 520))
               .turned(i * tau / 11) for i in range(11))
    save_rigid("surroundings", hazed(in_colors(shape, WHITE)) + sky)


def make() -> None:
    turret()
    payload()
    fittings()
    effects()
    surroundings()
