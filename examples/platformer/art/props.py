"""The catalogue of still scenery that a level can stand on its ground."""

import ruins
from canvas import Canvas
from foliage import bush, tree
from palette import AQUA, BRASS, NIGHT, RED, ROSE, Theme


def props(theme: Theme) -> dict[str, Canvas]:
    return {
        "tree-great": tree(128, 128, theme.blossom, theme.wood, 5),
        "tree-bright": tree(84, 92, theme.blossom, theme.wood, 12),
        "tree-green": tree(100, 108, theme.leaves, theme.wood, 3),
        "tree-small": tree(60, 64, theme.leaves, theme.wood, 8),
        "bush": bush(48, 24, theme.leaves, None, 1),
        "bush-flowers": bush(36, 18, theme.leaves, theme.petals[0], 2),
        "bush-bright": bush(40, 20, theme.blossom, None, 3),
        "column": ruins.column(theme, 72, False),
        "stump": ruins.column(theme, 40, True),
        "arch": ruins.arch(theme),
        "dial": ruins.great_dial(theme),
        "gate": ruins.gate(theme),
        "cog": ruins.cog(18, 12, BRASS, 0.2).crop(0, 0, 38, 25),
        "rock": ruins.rock(theme, 28, 1),
        "fence": ruins.fence(theme),
        "lamp": ruins.lamp(theme),
        "toadstools": ruins.toadstools(theme, AQUA if theme is NIGHT else RED),
        "crystal": ruins.crystals(AQUA, 22, 1),
        "crystal-rose": ruins.crystals(ROSE, 26, 2),
        "crystal-great": ruins.crystals(AQUA, 44, 3),
        "stalactite": ruins.crystals(ROSE, 22, 4).upended(),
        **ruins.signs(theme),
    }
