"""Every colour. The town is pale and warm, so that the two teams' colours and all that glows stand out from it."""

from shapes import paint

WHITE, CREAM, PEACH, OCHRE, MINT = map(paint, ("fbf6ec", "f6e7c8", "f5c9a4", "f0c777", "bfe0d0"))
STONE, PAVING, FLAG, SLATE, ROCK = map(paint, ("d6c3a1", "e3d2b2", "cbb490", "7f8ea0", "b99b7c"))
TERRACOTTA, WOOD, PLANK, BRASS, TEAL = map(paint, ("d98358", "8a5a3c", "c8955c", "f0b640", "2e9a98"))
LEAF, CYPRESS, GRASS, BLOSSOM = map(paint, ("6fb24e", "35805a", "94bd62", "ee6aa7"))
PANE, INK, STEEL, SILVER = map(paint, ("34506e", "2b3142", "5d6a80", "c9d2de"))
AMBER, JADE, TAN = map(paint, ("ffb22e", "4fd99a", "c98d62"))

LAMP, MOLTEN, EMBER, CYAN, LIFE = (paint(text, glows=True)
                                   for text in ("fff0b8", "ffd23e", "ff6a1e", "6ff3ff", "7dffb0"))

TEAM, TEAM_GLOW = paint("ffffff", team=True), paint("ffffff", glows=True, team=True)
TEAM_COLORS = paint("3a82d4"), paint("d2584a")  # Duller than on the heroes, who stand before them.
