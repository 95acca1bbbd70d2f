"""Flat-shaded solids with painted corners, from which all the models are put together. y is up, in metres."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import atan2, cos, dist, hypot, pi, sin, tau

Vec = tuple[float, float, float]
Point = tuple[float, float]


@dataclass(frozen=True)
class Paint:
    color: Vec  # In linear light.
    glows: bool = False  # It is unlit.
    team: bool = False  # The view multiplies it by the colour of its team.
    trim: bool = False  # In the town, it casts no shadow: that saves most of the work of drawing those.

    def __mul__(self, light: float) -> Paint:
        red, green, blue = (min(part * light, 1) for part in self.color)
        return replace(self, color=(red, green, blue))


def paint(srgb: str, glows: bool = False, team: bool = False) -> Paint:
    red, green, blue = (((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(srgb))
    return Paint((red, green, blue), glows, team)


Corner = tuple[Vec, Paint]
Face = tuple[Corner, ...]  # Convex, and anticlockwise from its front.


def add(a: Vec, b: Vec, times: float = 1) -> Vec:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


def unit(v: Vec) -> Vec:
    return add((0, 0, 0), v, 1 / (dist(v, (0, 0, 0)) or 1))


def normal(face: Face) -> Vec:
    (ax, ay, az), (bx, by, bz) = (add(face[i][0], face[0][0], -1) for i in (1, 2))
    return unit((ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx))


@dataclass(frozen=True)
class Shape:
    faces: tuple[Face, ...] = ()

    def __add__(self, other: Shape) -> Shape:
        return Shape(self.faces + other.faces)

    def bent(self, move: Callable[[Vec], Vec]) -> Shape:
        return Shape(tuple(tuple((move(place), coat) for place, coat in face) for face in self.faces))

    def repainted(self, recoat: Callable[[Vec, Paint], Paint]) -> Shape:
        return Shape(tuple(tuple((place, recoat(place, coat)) for place, coat in face) for face in self.faces))

    def where(self, keep: Callable[[Face], bool]) -> Shape:
        return Shape(tuple(filter(keep, self.faces)))

    def by_paint(self) -> tuple[Shape, Shape]:
        """What has colours of its own, and what takes its team's."""
        return self.where(lambda face: not face[0][1].team), self.where(lambda face: face[0][1].team)

    def at(self, x: float, y: float, z: float) -> Shape:
        return self.bent(lambda p: add(p, (x, y, z)))

    def scaled(self, x: float, y: float | None = None, z: float | None = None) -> Shape:
        return self.bent(lambda p: (p[0] * x, p[1] * (y or x), p[2] * (z or x)))

    def turned(self, angle: float) -> Shape:
        """About y. `tipped` is about x, and `rolled` about z."""
        c, s = cos(angle), sin(angle)
        return self.bent(lambda p: (p[0] * c + p[2] * s, p[1], p[2] * c - p[0] * s))

    def tipped(self, angle: float) -> Shape:
        c, s = cos(angle), sin(angle)
        return self.bent(lambda p: (p[0], p[1] * c - p[2] * s, p[2] * c + p[1] * s))

    def rolled(self, angle: float) -> Shape:
        c, s = cos(angle), sin(angle)
        return self.bent(lambda p: (p[0] * c - p[1] * s, p[1] * c + p[0] * s, p[2]))

    def inside_out(self) -> Shape:
        return Shape(tuple(face[::-1] for face in self.faces))

    def mirrored(self) -> Shape:
        return self.scaled(-1, 1, 1).inside_out()

    def paired(self) -> Shape:
        return self + self.mirrored()

    def two_sided(self) -> Shape:
        return self + self.inside_out()

    def around(self, count: int) -> Shape:
        return join(self.turned(tau * i / count) for i in range(count))

    def as_trim(self) -> Shape:
        return self.repainted(lambda _, coat: replace(coat, trim=True))

    def grounded(self, height: float, darkest: float = 0.72) -> Shape:
        """Darker toward the ground, which hides some of the sky from it."""
        return self.repainted(lambda p, coat: coat * (darkest + (1 - darkest) * max(0, min(p[1] / height, 1))))

    def swollen(self, by: float) -> Shape:
        outward: dict[Vec, Vec] = {}
        for face in self.faces:
            for place, _ in face:
                outward[place] = add(outward.get(place, (0, 0, 0)), normal(face))
        return self.bent(lambda p: add(p, unit(outward[p]), by))


def join(shapes: Iterable[Shape]) -> Shape:
    return Shape(tuple(face for shape in shapes for face in shape.faces))


def polygon(points: Iterable[Vec], coat: Paint) -> Shape:
    corners = dict.fromkeys((round(x, 5), round(y, 5), round(z, 5)) for x, y, z in points)
    return Shape((tuple((place, coat) for place in corners),) if len(corners) > 2 else ())


def loft(rings: Sequence[Sequence[Vec]], coat: Paint) -> Shape:
    """A skin over rings that go from the bottom up, each anticlockwise from above."""
    sides = (polygon((low[i - 1], low[i], high[i], high[i - 1]), coat)
             for low, high in zip(rings, rings[1:]) for i in range(len(low)))
    return join(sides) + polygon(rings[0][::-1], coat) + polygon(rings[-1], coat)


def lathe(profile: Sequence[Point], coat: Paint, sides: int = 8) -> Shape:
    """The profile is radii and heights, from the bottom up."""
    angles = [tau * (i + 0.5) / sides for i in range(sides)]
    return loft([[(r * cos(a), y, -r * sin(a)) for a in angles] for r, y in profile], coat)


def ball(radius: float, coat: Paint, sides: int = 8) -> Shape:
    rows = sides // 2 + 1
    return lathe([(radius * sin(pi * i / rows), -radius * cos(pi * i / rows)) for i in range(rows + 1)], coat, sides)


def barrel(profile: Sequence[Point], coat: Paint, sides: int = 8) -> Shape:
    """A lathe's work that points forward, along -z."""
    return lathe(profile, coat, sides).tipped(-pi / 2)


def box(x0: float, x1: float, y0: float, y1: float, z0: float, z1: float, coat: Paint) -> Shape:
    return loft([[(x0, y, z1), (x1, y, z1), (x1, y, z0), (x0, y, z0)] for y in (y0, y1)], coat)


def limb(sections: Sequence[Vec], coat: Paint, bevel: float = 0.25) -> Shape:
    """Bevelled sections from the bottom up, each a height, a width and a depth."""
    def ring(y: float, width: float, depth: float) -> list[Vec]:
        x, z, cut = width / 2, depth / 2, min(width, depth) * bevel
        half = [(cut - x, z), (x - cut, z), (x, z - cut), (x, cut - z)]
        return [(side * across, y, side * along) for side in (1, -1) for across, along in half]
    return loft([ring(*section) for section in sections], coat)


def block(width: float, height: float, depth: float, coat: Paint, bevel: float = 0.18) -> Shape:
    """A box with all its edges bevelled, around the origin."""
    cut, top = min(width, height, depth) * bevel, height / 2
    end = width - 2 * cut, depth - 2 * cut
    return limb([(-top, *end), (cut - top, width, depth), (top - cut, width, depth), (top, *end)], coat,
                cut / min(width, depth))


def strut(start: Vec, end: Vec, first: float, last: float, coat: Paint) -> Shape:
    """A limb between two points, which goes from one width to another."""
    x, y, z = add(end, start, -1)
    shape = limb([(0, first, first), (dist(start, end), last, last)], coat)
    return shape.tipped(atan2(hypot(x, z), y)).turned(atan2(x, z)).at(*start)


def slab(outline: Sequence[Point], z0: float, z1: float, coat: Paint) -> Shape:
    """A convex outline in x and y, anticlockwise, drawn out along z."""
    return loft([[(x, y, z) for x, y in outline] for z in (z0, z1)], coat)


def panel(outline: Sequence[Point], z: float, coat: Paint) -> Shape:
    """The same with no depth, facing +z."""
    return polygon(((x, y, z) for x, y in outline), coat).as_trim()


def rectangle(x0: float, x1: float, y0: float, y1: float) -> list[Point]:
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def ring(inner: float, outer: float, coat: Paint, sides: int = 24, every: int = 1) -> Shape:
    """Flat, and facing up. With `every`, it is dashed."""
    def point(radius: float, i: int) -> Vec:
        return radius * cos(tau * i / sides), 0, -radius * sin(tau * i / sides)
    return join(polygon((point(outer, i), point(outer, i + 1), point(inner, i + 1), point(inner, i)), coat)
                for i in range(0, sides, every)).as_trim()


def hoop(radius: float, width: float, height: float, coat: Paint, sides: int = 12) -> Shape:
    section = [(radius - width / 2, -height / 2), (radius + width / 2, -height / 2),
               (radius + width / 2, height / 2), (radius - width / 2, height / 2)]
    return lathe(section + section[:1], coat, sides).where(lambda face: len(face) == 4)
