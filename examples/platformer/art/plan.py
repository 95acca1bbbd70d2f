"""A level's character map, and the shape of the ground that it describes. README.md lists the characters."""

from collections.abc import Iterator
from pathlib import Path

from canvas import TILE

SOLID = "#B"
GROUND = SOLID + "/\\<>"
WALL = ":;O"
SLOPE_HEIGHTS = {"0": 0, "2": TILE // 2, "1": TILE}


class Plan:
    def __init__(self, path: Path) -> None:
        lines = path.read_text(encoding="utf-8").splitlines()
        self.width, self.height = max(map(len, lines)), len(lines)
        self.rows = [line.ljust(self.width, ".") for line in lines]

    def at(self, column: int, row: int) -> str:
        """The map's edge continues outwards, so that ground has no rim there."""
        return self.rows[max(0, min(self.height - 1, row))][max(0, min(self.width - 1, column))]

    def cells(self, letters: str) -> Iterator[tuple[int, int]]:
        for row, line in enumerate(self.rows):
            yield from ((column, row) for column, letter in enumerate(line) if letter in letters)

    def slope(self, column: int, row: int) -> str | None:
        """The cell's `slope` property. Gentle slopes come in pairs."""
        letter = self.at(column, row)
        first = self.at(column - 1, row) != letter
        return {"/": "0_1", "\\": "1_0", "<": "0_2" if first else "2_1", ">": "1_2" if first else "2_0"}.get(letter)

    def is_ground(self, x: int, y: int) -> bool:
        """Whether a pixel is inside the ground."""
        letter = self.at(x // TILE, y // TILE)
        if letter in SOLID or letter not in GROUND:
            return letter in SOLID
        left, right = (SLOPE_HEIGHTS[end] for end in str(self.slope(x // TILE, y // TILE)).split("_"))
        return TILE - y % TILE - 0.5 <= left + (right - left) * (x % TILE + 0.5) / TILE

    def is_wall(self, column: int, row: int) -> bool:
        """Whether a back wall shows here. It carries on behind whatever stands next to it, and spikes."""
        if self.at(column, row) == "^" and self.at(column, row - 1) in WALL:
            return True
        for step in (-1, 1):
            other = column
            while 0 <= other < self.width and self.at(other, row) not in WALL + GROUND + ".":
                other += step
            if self.at(other, row) in WALL:
                return True
        return False
