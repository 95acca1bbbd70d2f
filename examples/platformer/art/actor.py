"""What a sprite sheet tells the game: its clips, its hit box and its properties."""

from dataclasses import dataclass

from canvas import Canvas, Color, digits
from palette import BRASS, CREAM, INK, RED, STEEL, WHITE

# The letters that all character grids share. Digits are brass.
LEGEND: dict[str, Color] = {
    **digits(BRASS),
    **dict(zip("ghHW", CREAM)),
    **dict(zip("qrRoO", RED)),
    **dict(zip("zsStT", STEEL)),
    "#": INK,
    "*": WHITE,
}


@dataclass(frozen=True)
class Clip:
    frames: list[Canvas]
    duration: int  # Milliseconds a frame.


@dataclass(frozen=True)
class Actor:
    name: str
    clips: dict[str, Clip]  # One row of the sheet each.
    box: tuple[int, int, int, int]  # x, y, width and height within a cell.
    properties: dict[str, str | int | bool]


def assemble(*parts: tuple[Canvas, int, int], size: int = 32) -> Canvas:
    """Pastes parts into one cell, from back to front, and outlines the whole."""
    cell = Canvas(size, size)
    for part, x, y in parts:
        cell.paste(part, x, y)
    return cell.outline(INK, 0.22)
