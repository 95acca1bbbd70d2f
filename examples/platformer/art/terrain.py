"""Paints a level's ground and back walls as whole pictures, which the tile set then cuts up.

Every texture repeats after a few tiles, so cells with like surroundings come out equal and share a tile.
"""

import math
from functools import cache

from canvas import CLEAR, SIDES, TILE, Canvas, Color, mix, tone
from noise import chance, noise
from palette import Theme
from plan import GROUND, SOLID, Plan
from stonework import BRICKS, COBBLES, FACE, JOINT, LIT, WIDTH

# Offsets at which to look for open air, nearest first. Stones darken with each ring that finds none.
RINGS = [
    [(round(math.cos(i * math.tau / 8) * radius), round(math.sin(i * math.tau / 8) * radius)) for i in range(8)]
    for radius in (13, 24, 36)
]
# How far turf hangs down in each column of pixels: a sunlit layer over a shaded one.
TURF_LIT = "3454334565433443456543345433456654334543345654334434554334565433"
TURF_SHADED = "6789a97678987679aba8767887679a9876789a97678987679aba976788767987"
BLADES = "0102001000201300100020100102000130010020001020010003100200100201"


def pixels_of(column: int, row: int) -> list[tuple[int, int]]:
    return [(column * TILE + x, row * TILE + y) for y in range(TILE) for x in range(TILE)]


def paint_ground(plan: Plan, theme: Theme) -> Canvas:
    canvas = Canvas(plan.width * TILE, plan.height * TILE)

    @cache
    def depth(x: int, y: int) -> int:
        return sum(all(plan.is_ground(x + dx, y + dy) for dx, dy in ring) for ring in RINGS)

    def earth(x: int, y: int) -> Color:
        texel = COBBLES.at(x, y)
        deep = depth(x + texel.dx, y + texel.dy)
        if deep == 3:
            return theme.earth[int(texel.relief >= FACE)]
        if texel.relief == JOINT:
            return theme.earth[(2, 1, 0)[deep]]
        return tone(theme.earth, max(1, 4 - deep + texel.relief + (deep == 0 and texel.luck > 0.55)))

    def masonry(x: int, y: int) -> Color:
        texel = BRICKS.at(x, y)
        deep = depth(x + texel.dx, y + texel.dy)
        if deep == 3:
            return mix(theme.stone[0], theme.stone[1], 0 if texel.relief == JOINT else 0.5 + (texel.luck > 0.6) / 2)
        if texel.relief == JOINT:
            return theme.stone[int(deep < 2)]
        return tone(theme.stone, max(1, 4 - deep + texel.relief - (deep < 2 and texel.luck < 0.25)))

    tops = []
    for column, row in plan.cells(GROUND):
        built = plan.at(column, row) == "B"
        buried = all(plan.at(column + dx, row + dy) in SOLID for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        for x, y in pixels_of(column, row):
            if not buried and not plan.is_ground(x, y):
                continue
            if not buried and not plan.is_ground(x, y - 1):
                tops.append((x, y, built))
            if buried or not worn_away(plan, x, y, built):
                canvas.put(x, y, masonry(x, y) if is_brick(plan, x, y) else earth(x, y))
    rim(canvas, plan, theme)
    for x, y, built in tops:
        (coping if built else turf)(canvas, plan, theme, x, y)
    return canvas


def is_brick(plan: Plan, x: int, y: int) -> bool:
    """Where masonry meets earth, it ends in whole bricks."""
    texel = BRICKS.at(x, y)
    owner = plan.at((x + texel.dx) // TILE, y // TILE)
    return (owner if owner in SOLID else plan.at(x // TILE, y // TILE)) == "B"


def worn_away(plan: Plan, x: int, y: int, built: bool) -> bool:
    """Sides and undersides follow the outlines of their stones, and not the grid."""
    texel = (BRICKS if built else COBBLES).at(x, y)
    reach = 1 if built else 3
    exposed = not all(plan.is_ground(x + dx, y + dy) for dx, dy in ((-reach, 0), (reach, 0), (0, reach)))
    if not exposed or not plan.is_ground(x, y - 4):
        return False
    return texel.relief == JOINT or not (built or plan.is_ground(x + texel.dx * 2, y + texel.dy * 2))


def rim(canvas: Canvas, plan: Plan, theme: Theme) -> None:
    """Outlines the ground from the inside, so that the line stays in the ground's own tiles."""

    def filled(x: int, y: int) -> bool:
        return canvas.has(max(0, min(canvas.width - 1, x)), max(0, min(canvas.height - 1, y)))

    near_air = [
        pixel
        for column, row in plan.cells(GROUND)
        if any(plan.at(column + dx, row + dy) not in SOLID for dx, dy in SIDES)
        for pixel in pixels_of(column, row)
        if canvas.has(*pixel)
    ]
    edge = {(x, y) for x, y in near_air if not all(filled(x + dx, y + dy) for dx, dy in SIDES)}
    backed = {(x, y) for x, y in edge for dx, dy in SIDES if filled(x + dx, y + dy) and (x + dx, y + dy) not in edge}
    for x, y in edge:
        canvas.put(x, y, theme.earth[0] if (x, y) in backed else CLEAR)


def turf(canvas: Canvas, plan: Plan, theme: Theme, x: int, top: int) -> None:
    def strand(at: int, drop: int, blades: bool) -> None:
        lit, shaded = int(TURF_LIT[at % WIDTH]), int(TURF_SHADED[at % WIDTH], 16)
        for i in range(drop, shaded + 1):
            level = 5 if i == 0 else 4 if i < lit - 1 else 3 if i <= lit else 2 if i < shaded - 1 else 1
            canvas.put(at, top + i, theme.grass[0 if i == shaded else level])
        for y in (top + shaded + 1, top + shaded + 2):
            if canvas.get(at, y) in theme.earth:
                canvas.put(at, y, tone(theme.earth, theme.earth.index(canvas.get(at, y)) - 2))
        for i in range(int(BLADES[at % WIDTH]) if blades else 0):
            canvas.put(at, top - 1 - i, theme.grass[5 if i else 4])

    strand(x, 0, True)
    for side in (-1, 1):
        if not plan.is_ground(x + side, top + 4):
            strand(x + side, 1, False)
            canvas.rect(x + side * 2, top + 2, 1, 5, theme.grass[1])


def coping(canvas: Canvas, plan: Plan, theme: Theme, x: int, top: int) -> None:
    """A bright course of slabs, with moss in patches."""
    end = not (plan.is_ground(x - 1, top) and plan.is_ground(x + 1, top))
    for i, level in enumerate((6, 5, 5, 4, 3, 0)):
        canvas.put(x, top + i, tone(theme.stone, level - (4 if end else 2 if x % TILE == 0 else 0)))
    moss = round(noise(x / 8, 0, 11, WIDTH // 8) * 5 + int(TURF_LIT[x % WIDTH]) - 2)
    if moss > 1:
        for i in range(moss + 1):
            canvas.put(x, top + i, theme.grass[1 if i == moss else 2 if i == moss - 1 else max(3, 5 - i)])
        canvas.rect(x, top - int(BLADES[x % WIDTH]), 1, int(BLADES[x % WIDTH]), theme.grass[4])


def paint_walls(plan: Plan, theme: Theme) -> Canvas:
    """Back walls end in whole bricks, like a ruin, and lie in shadow under a ceiling."""
    canvas = Canvas(plan.width * TILE, plan.height * TILE)
    walls = {(c, r) for r in range(plan.height) for c in range(plan.width) if plan.is_wall(c, r)}
    behind = {(c + dx, r + dy) for c, r in walls for dx, dy in SIDES if plan.at(c + dx, r + dy) in GROUND}
    cells = walls | behind
    for column, row in sorted({(c + dx, r + dy) for c, r in walls for dx in (-1, 0, 1) for dy in (-1, 0, 1)}):
        cave = any(plan.at(column + dx, row + dy) == ";" for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        for x, y in pixels_of(column, row):
            texel = (COBBLES if cave else BRICKS).at(x, y)
            cx, cy = (x + texel.dx) // TILE, (y + texel.dy) // TILE
            if (cx, cy) not in cells and not ((column, row) in walls and plan.at(cx, cy) in GROUND):
                continue
            level = 2 + (texel.luck > 0.6) + {JOINT: -1 - (texel.luck > 0.6), LIT: 1}.get(texel.relief, FACE)
            if (cx, (y + texel.dy - 8) // TILE) not in cells:
                level += (2 - cave) * (texel.relief != JOINT)
            shadow = plan.at(column, (y - 6) // TILE) in SOLID
            canvas.put(x, y, tone(theme.cave if cave else theme.wall, level - shadow))
    for x, y, color in canvas.points():
        if color in theme.cave and not all(canvas.has(x + dx * 2, y + dy * 2) for dx, dy in SIDES):
            canvas.put(x, y, tone(theme.cave, theme.cave.index(color) + 3))
    for column, row in plan.cells("O"):
        window(canvas, theme, column * TILE + TILE // 2, row * TILE + 4)
    return canvas


def window(canvas: Canvas, theme: Theme, cx: int, cy: int) -> None:
    """Cuts a round-headed opening, with a ring of wedges and a sill."""
    for y in range(-14, 22):
        for x in range(-14, 14):
            radius = math.hypot(x + 0.5, min(0, y + 0.5))
            course = (math.atan2(y + 0.5, x + 0.5) * 7 / math.pi if y < 0 else y / 6) % 1
            if radius < 7.5:
                canvas.put(cx + x, cy + y, CLEAR)
            elif radius < 9:
                canvas.put(cx + x, cy + y, theme.wall[6 if x < 0 else 0])
            elif radius < 13:
                canvas.put(cx + x, cy + y, theme.wall[2 if course < 0.18 else 4 + (chance(x, y) > 0.15)])
            elif radius < 14:
                canvas.put(cx + x, cy + y, theme.wall[1])
    for i, color in enumerate((theme.wall[6], theme.wall[5], theme.wall[3], mix(theme.wall[0], theme.wall[1], 0.5))):
        canvas.rect(cx - 14, cy + 22 + i, 28, 1, color)
