"""The three heroes, and their weapons as their own players see them. Each is known by its outline alone: the scout by
her ears and scarf, the tank by his shoulders, and the medic by her wings and gown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import pi, tau

from glb import Model
from palette import (AMBER, BRASS, CYAN, EMBER, INK, JADE, LIFE, MOLTEN, SILVER, SLATE, STEEL, TAN, TEAL, TEAM,
                     TERRACOTTA, WHITE)
from pictures import save_portrait
from rig import Build, save_hero
from shapes import Paint, Point, Shape, Vec, add, barrel, block, box, hoop, join, lathe, limb, slab, strut


@dataclass(frozen=True)
class Weapon:
    """Its grip is at the origin, and it points along -z."""
    shape: Shape
    muzzle: Vec
    foregrip: Vec
    seen_at: Vec  # From its player's eye.


@dataclass(frozen=True)
class Arms:
    shoulder: Vec  # The right one.
    grip: Vec
    girth: float
    sleeve: Paint
    glove: Paint

    def forearm(self, elbow: Vec, hand: Vec) -> Shape:
        girth, cuff = self.girth, add(hand, add(elbow, hand, -1), 0.3)
        return strut(elbow, cuff, girth, girth * 1.1, self.sleeve) + \
            strut(cuff, hand, girth * 0.8, girth * 0.7, INK) + \
            block(girth * 0.95, girth * 0.95, girth * 1.1, self.glove).at(*hand)

    def holding(self, weapon: Weapon) -> Shape:
        x, y, z = self.shoulder
        shape = weapon.shape.at(*self.grip)
        for start, hand in ((x, y, z), self.grip), ((-x, y, z), add(self.grip, weapon.foregrip)):
            elbow = add(add(start, add(hand, start, -1), 0.4), (start[0] * 0.35, -0.17, 0.03))
            shape += strut(start, elbow, self.girth * 1.1, self.girth * 0.9, INK) + self.forearm(elbow, hand)
        return shape


def fin(outline: Sequence[Point], thickness: float, coat: Paint) -> Shape:
    """Seen from the side: the outline is in z and y."""
    return slab(outline, -thickness / 2, thickness / 2, coat).turned(-pi / 2)


def both_legs(thigh: Shape, shin: Shape, stance: float) -> dict[str, Shape]:
    right = {"thigh": thigh.at(stance, 0, 0), "shin": shin.at(stance, 0, 0)}
    return {f"{side} {name}": shape if side == "right" else shape.mirrored()
            for name, shape in right.items() for side in ("left", "right")}


def save(name: str, build: Build, parts: dict[str, Shape], arms: Arms, weapon: Weapon, cloth: Paint) -> None:
    parts["arms"] = arms.holding(weapon)
    save_hero(name, build, parts)
    save_portrait(name, join(parts.values()), cloth, build.neck + 0.1, 0.6 + arms.shoulder[0] * 0.8)

    reach = add(weapon.foregrip, (-0.26, -0.36, 0.3))
    seen = weapon.shape + arms.forearm((0.14, -0.2, 0.3), (0, -0.02, 0.01)) + arms.forearm(reach, weapon.foregrip)
    model = Model()
    model.node("muzzle", model.part("weapon", seen.at(*weapon.seen_at)), add(weapon.seen_at, weapon.muzzle))
    model.save(f"{name}_weapon")


# ---- The scout ----

def rifle() -> Weapon:
    shape = block(0.075, 0.1, 0.4, WHITE).at(0, 0.09, -0.1) + block(0.05, 0.12, 0.06, INK).tipped(-0.25)
    shape += block(0.085, 0.06, 0.22, AMBER).at(0, 0.06, -0.3) + block(0.06, 0.07, 0.14, INK).at(0, 0.08, 0.15)
    shape += barrel([(0.02, 0.3), (0.02, 0.5), (0.032, 0.5), (0.028, 0.57)], INK).at(0, 0.11, 0)
    shape += join(barrel([(0.03, z), (0.03, z + 0.016)], CYAN).at(0, 0.11, 0) for z in (0.34, 0.39, 0.44))
    shape += block(0.03, 0.02, 0.3, INK).at(0, 0.145, -0.11)
    shape += fin([(-0.27, 0.15), (-0.2, 0.15), (-0.25, 0.185)], 0.008, AMBER)
    shape += block(0.082, 0.045, 0.15, TEAM).at(0, 0.095, -0.02) + box(-0.04, 0.04, 0.1, 0.112, -0.25, -0.12, CYAN)
    shape += (box(0.012, 0.022, 0.15, 0.178, 0, 0.02, INK)).paired() + block(0.045, 0.12, 0.07, STEEL).at(0, 0, -0.13)
    return Weapon(shape, (0, 0.11, -0.58), (-0.01, 0, -0.3), (0.3, -0.37, -0.6))


def scout() -> None:
    weapon, arms = rifle(), Arms((0.2, 1.36, 0), (0.12, 1.2, -0.22), 0.075, AMBER, INK)
    build = Build(0.92, 0.52, 0.1, 1.36, 1.45, add(arms.grip, weapon.muzzle))
    ear = fin([(0, 0), (0.12, -0.02), (0.27, 0.2), (0.27, 0.3), (0.1, 0.17)], 0.035, AMBER)
    ear = ear.rolled(-0.3).at(0.11, 1.64, -0.02)
    head = limb([(1.44, 0.12, 0.13), (1.5, 0.21, 0.22), (1.6, 0.23, 0.24)], TAN)
    helmet = limb([(1.52, 0.25, 0.2), (1.66, 0.28, 0.29), (1.73, 0.24, 0.25), (1.77, 0.13, 0.15)], WHITE, 0.3)
    head += helmet.at(0, 0, 0.02)
    head += block(0.25, 0.075, 0.14, CYAN, 0.3).at(0, 1.615, -0.075) + block(0.06, 0.05, 0.27, TEAM).at(0, 1.755, 0.01)
    head += (ear + lathe([(0.06, 0), (0.045, 0.04)], INK).rolled(-pi / 2).at(0.125, 1.6, 0.02)).paired()
    chest = limb([(1, 0.2, 0.15), (1.14, 0.23, 0.17)], INK)
    chest += limb([(1.12, 0.27, 0.2), (1.3, 0.36, 0.25), (1.41, 0.3, 0.18)], TEAM)
    chest += block(0.22, 0.15, 0.07, WHITE).at(0, 1.28, -0.11)
    chest += block(0.13, 0.12, 0.15, WHITE).at(0.21, 1.38, 0).paired()
    chest += lathe([(0.11, 1.39), (0.14, 1.43), (0.1, 1.48)], TEAM) + block(0.2, 0.22, 0.1, WHITE).at(0, 1.24, 0.15)
    chest += barrel([(0.06, 0), (0.06, 0.02)], CYAN).at(0, 1.24, 0.215)
    scarf = fin([(0.1, 1.4), (0.75, 1.36), (0.62, 1.46), (0.1, 1.47)], 0.05, TEAM)
    thigh = limb([(0.52, 0.11, 0.12), (0.8, 0.16, 0.18), (0.95, 0.14, 0.16)], TEAM * 0.8)
    shin = limb([(0.1, 0.07, 0.08), (0.38, 0.12, 0.14), (0.53, 0.11, 0.12)], WHITE)
    shin += block(0.11, 0.13, 0.08, AMBER).at(0, 0.52, -0.06)
    shin += fin([(-0.19, 0), (0.07, 0), (0.06, 0.14), (-0.04, 0.14), (-0.18, 0.05)], 0.11, AMBER)
    shin += fin([(0.04, 0.2), (0.2, 0.42), (0.05, 0.36)], 0.02, INK)
    hips = limb([(0.84, 0.26, 0.17), (0.96, 0.3, 0.2)], INK) + limb([(0.96, 0.31, 0.21), (1.01, 0.25, 0.19)], AMBER)
    parts = {"head": head, "chest": chest, "hips": hips, "tail": scarf.turned(0.2) +
             scarf.scaled(1, 1, 0.75).turned(-0.25)}
    save("scout", build, parts | both_legs(thigh, shin, build.stance), arms, weapon, TERRACOTTA)


# ---- The tank ----

def launcher() -> Weapon:
    shape = barrel([(0.07, -0.22), (0.1, -0.15), (0.1, 0.2), (0.085, 0.22), (0.085, 0.55)], STEEL, 10)
    shape += barrel([(0.1, 0.5), (0.13, 0.56), (0.13, 0.68), (0.095, 0.68), (0.09, 0.6)], INK, 10)
    shape += barrel([(0.108, 0.02), (0.108, 0.14)], TEAM, 10) + barrel([(0.134, 0.6), (0.134, 0.63)], AMBER, 10)
    shape += block(0.11, 0.06, 0.36, SILVER).at(0, 0.1, -0.3)
    shape += join(box(-0.03, 0.03, 0.12, 0.134, -z - 0.025, -z, MOLTEN) for z in (0.2, 0.26, 0.32, 0.38))
    shape += barrel([(0.06, 0.2), (0.075, 0.22), (0.075, 0.4), (0.06, 0.42)], TEAM * 0.7).at(-0.08, -0.05, 0)
    return Weapon(shape.at(0, 0.15, 0) + block(0.06, 0.14, 0.08, INK), (0, 0.15, -0.7), (-0.08, 0, -0.36),
                  (0.46, -0.54, -0.72))


def tank() -> None:
    weapon, arms = launcher(), Arms((0.47, 1.66, 0), (0.3, 1.26, -0.32), 0.17, SILVER, STEEL)
    build = Build(0.98, 0.55, 0.22, 1.66, 1.82, add(arms.grip, weapon.muzzle))
    head = limb([(1.8, 0.26, 0.28), (2.02, 0.3, 0.32), (2.1, 0.22, 0.24)], SILVER)
    head += block(0.25, 0.1, 0.1, INK).at(0, 1.97, -0.125)
    head += box(-0.095, 0.095, 1.955, 1.99, -0.18, -0.1, MOLTEN) + block(0.22, 0.1, 0.1, STEEL).at(0, 1.85, -0.14)
    head += fin([(-0.1, 2.08), (0.14, 2.06), (0.22, 2.2), (-0.22, 2.2)], 0.07, TEAM)  # An anvil's horn.
    pauldron = limb([(-0.14, 0.36, 0.46), (0.06, 0.38, 0.48), (0.2, 0.24, 0.32)], TEAM) + \
        limb([(-0.19, 0.38, 0.48), (-0.13, 0.4, 0.5)], SILVER)
    jet = lathe([(0.13, 1.12), (0.08, 1.24), (0.13, 1.28), (0.13, 1.85), (0.07, 1.98)], STEEL) + \
        lathe([(0.137, 1.6), (0.137, 1.74)], TEAM) + lathe([(0.1, 1.11), (0.1, 1.13)], EMBER)
    chest = limb([(1.04, 0.42, 0.34), (1.25, 0.48, 0.38)], INK)
    chest += limb([(1.22, 0.54, 0.44), (1.6, 0.82, 0.6), (1.84, 0.62, 0.46)], TEAM)
    chest += block(0.46, 0.34, 0.14, SILVER).tipped(-0.15).at(0, 1.52, -0.26)
    chest += barrel([(0.1, 0), (0.08, 0.03)], MOLTEN, 6).at(0, 1.53, -0.33)
    chest += (pauldron.rolled(-0.3).at(0.53, 1.8, 0) + jet.at(0.2, 0, 0.38)).paired()
    thigh = limb([(0.55, 0.21, 0.23), (0.98, 0.27, 0.3)], INK)
    thigh += block(0.12, 0.3, 0.3, TEAM).rolled(0.2).at(0.13, 0.88, 0)
    shin = limb([(0.12, 0.33, 0.35), (0.42, 0.29, 0.32), (0.56, 0.23, 0.25)], SILVER)
    shin += block(0.22, 0.22, 0.12, TEAM).at(0, 0.54, -0.14)
    shin += fin([(-0.32, 0), (0.2, 0), (0.18, 0.16), (-0.2, 0.16), (-0.32, 0.08)], 0.34, STEEL)
    hips = limb([(0.84, 0.3, 0.3), (1.06, 0.56, 0.42)], STEEL) + block(0.16, 0.12, 0.06, AMBER).at(0, 1, -0.21)
    save("tank", build, {"head": head, "chest": chest, "hips": hips} | both_legs(thigh, shin, build.stance), arms,
         weapon, SLATE)


# ---- The medic ----

def staff() -> Weapon:
    prong = strut((0, 0.03, -0.42), (0, 0.085, -0.52), 0.035, 0.03, WHITE)
    prong += strut((0, 0.085, -0.52), (0, 0.04, -0.68), 0.03, 0.008, BRASS)
    shape = barrel([(0.012, -0.3), (0.022, -0.25), (0.022, 0.36)], INK)
    shape += join(prong.rolled(tau * i / 3) for i in range(3))
    shape += barrel([(0.025, 0.08), (0.045, 0.12), (0.04, 0.24), (0.025, 0.26)], WHITE)
    shape += barrel([(0.047, 0.14), (0.045, 0.19)], TEAM)
    shape += barrel([(0.025, 0.34), (0.055, 0.4), (0.03, 0.46)], JADE)
    shape += barrel([(0, 0.48), (0.04, 0.55), (0, 0.64)], LIFE, 5)
    return Weapon(shape.at(0, 0.02, 0), (0, 0.02, -0.62), (0, 0, -0.29), (0.3, -0.28, -0.42))


def medic() -> None:
    weapon, arms = staff(), Arms((0.19, 1.36, 0), (0.14, 1.15, -0.18), 0.075, WHITE, JADE)
    build = Build(0.9, 0.5, 0.09, 1.36, 1.45, add(arms.grip, weapon.muzzle))
    head = limb([(1.45, 0.1, 0.11), (1.5, 0.18, 0.19), (1.68, 0.21, 0.21)], WHITE).at(0, 0, -0.025)
    hood = limb([(1.44, 0.24, 0.16), (1.6, 0.3, 0.24), (1.72, 0.26, 0.26), (1.79, 0.1, 0.14)], TEAM, 0.3)
    head += hood.at(0, 0, 0.045)
    head += lathe([(0.06, 0), (0, 0.15)], BRASS, 4).turned(pi / 4).tipped(-1.85).at(0, 1.555, -0.11)  # A beak.
    head += block(0.21, 0.065, 0.1, INK, 0.3).at(0, 1.615, -0.085)
    head += box(0.025, 0.07, 1.602, 1.628, -0.138, -0.1, LIFE).paired()
    head += hoop(0.2, 0.025, 0.015, LIFE).tipped(1.1).at(0, 1.76, 0.17)
    chest = limb([(1, 0.21, 0.16), (1.28, 0.3, 0.22), (1.4, 0.26, 0.16)], WHITE)
    chest += limb([(1.3, 0.5, 0.27), (1.42, 0.38, 0.22), (1.47, 0.16, 0.14)], TEAM, 0.35)
    chest += box(-0.02, 0.02, 1.13, 1.26, -0.118, 0, LIFE) + box(-0.062, 0.062, 1.175, 1.215, -0.117, 0, LIFE)
    def feather(length: float, angle: float, coat: Paint) -> Shape:
        blade = slab([(0, -0.03), (length * 0.75, -0.075), (length, 0), (length * 0.6, 0.06), (0, 0.03)], -0.012,
                     0.012, coat)
        return blade.rolled(angle).at(0, 0, angle * 0.03)
    wing = feather(0.85, 0.6, WHITE) + feather(0.74, 0.3, WHITE) + feather(0.62, 0, JADE) + feather(0.48, -0.32, TEAM)
    gown = lathe([(0.33, 0.42), (0.25, 0.72), (0.13, 1.02)], TEAM, 10) + lathe([(0.345, 0.38), (0.33, 0.46)], WHITE, 10)
    gown += lathe([(0.16, 0.96), (0.14, 1.04)], BRASS, 10)
    thigh = limb([(0.5, 0.09, 0.1), (0.88, 0.12, 0.13)], INK)
    shin = limb([(0.08, 0.07, 0.08), (0.36, 0.11, 0.12), (0.5, 0.1, 0.1)], WHITE)
    shin += fin([(-0.18, 0), (0.06, 0), (0.05, 0.11), (-0.04, 0.11)], 0.09, BRASS)
    parts = {"head": head, "chest": chest, "hips": gown,
             "tail": wing.turned(-0.4).tipped(-0.3).at(0.06, 1.33, 0.16).paired()}
    save("medic", build, parts | both_legs(thigh, shin, build.stance), arms, weapon, TEAL)


def make() -> None:
    scout()
    tank()
    medic()
