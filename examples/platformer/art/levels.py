"""Each level's look, exit and scenery. Its ground and actors are in the text file of the same name."""

from collections.abc import Callable
from dataclasses import dataclass

import backdrops
from canvas import Color
from landscape import Backdrop
from palette import MEADOW, NIGHT, Theme

Prop = tuple[str, float, int]  # A name from props.py, the column of its middle, and the row that it stands on.


@dataclass(frozen=True)
class Level:
    name: str
    theme: Theme
    sky: Color
    backdrops: Callable[[], list[Backdrop]]
    exit: str
    exit_tag: str
    scenery: list[Prop]  # From back to front.


# fmt: off
MEADOW_SCENERY: list[Prop] = [
    ("tree-great", 3, 20), ("bush", 0.5, 20), ("fence", 11.5, 20), ("sign-walk", 8.5, 20), ("toadstools", 4.5, 20),
    ("bush-flowers", 17, 19), ("stump", 20.8, 19), ("sign-jump", 18.5, 19),
    ("tree-small", 27.4, 20), ("bush-bright", 25.3, 20), ("rock", 28.6, 20),
    ("bush-flowers", 34.5, 14), ("stump", 33, 14),
    ("arch", 41, 20), ("bush-bright", 38.2, 20), ("toadstools", 43.6, 20),
    ("dial", 50.5, 19), ("sign-rewind", 55, 19),
    ("tree-green", 62.5, 19), ("bush-flowers", 60.7, 19), ("bush", 73, 19), ("cog", 65, 19),
    ("tree-small", 50.3, 7), ("rock", 48.6, 7),
    ("column", 78, 17), ("bush-bright", 79.3, 17), ("tree-bright", 87, 17), ("rock", 85.6, 17), ("sign-climb", 90, 17),
    ("column", 94, 10), ("stump", 98, 10), ("bush-flowers", 95.3, 10),
    ("tree-great", 108, 10), ("bush", 105.5, 10), ("toadstools", 110, 10), ("fence", 120, 15), ("lamp", 122, 15),
    ("tree-green", 142.5, 19), ("bush-bright", 139.4, 19), ("cog", 145.5, 19),
    ("tree-great", 158, 18), ("column", 150, 18), ("gate", 154, 18), ("bush-flowers", 150.8, 18), ("bush", 157.5, 18),
]

NIGHT_SCENERY: list[Prop] = [
    ("tree-great", 2.5, 26), ("bush", 1, 26), ("lamp", 8, 26), ("toadstools", 4.4, 26), ("crystal", 10.5, 26),
    ("arch", 18, 25), ("bush-bright", 15.6, 25), ("stump", 27, 24), ("crystal-rose", 33, 25),
    ("column", 38, 8), ("cog", 44, 8), ("lamp", 52, 8), ("dial", 63, 9), ("crystal", 67.3, 9),
    ("tree-bright", 79, 7), ("bush-flowers", 81, 7), ("crystal-rose", 77, 7),
    ("stalactite", 75, 20), ("stalactite", 84.5, 20), ("stalactite", 92.5, 20),
    ("crystal-great", 71.5, 26), ("toadstools", 74, 26), ("crystal-rose", 76.5, 26), ("crystal", 82.5, 25),
    ("crystal-rose", 88, 26), ("crystal-great", 92, 26), ("toadstools", 90, 26),
    ("tree-green", 97.5, 26), ("rock", 99, 26), ("stump", 115, 24), ("lamp", 117, 24),
    ("column", 131, 8), ("tree-great", 141, 8), ("gate", 136, 8), ("crystal", 132.4, 8), ("crystal-rose", 139.6, 8),
]
# fmt: on

LEVELS = (
    Level("level1", MEADOW, backdrops.EVENING[0], backdrops.meadow, "level2", "next_level", MEADOW_SCENERY),
    Level("level2", NIGHT, backdrops.MIDNIGHT[0], backdrops.night, "win", "win", NIGHT_SCENERY),
)
