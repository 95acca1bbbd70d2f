#!/usr/bin/env python3
"""Writes the arena's map, models, pictures and sounds into ../scenes and ../assets. It needs no packages.

With names, such as `make.py level heroes`, it writes only those. The looks and effects are written by hand.
"""
import sys

import heroes
import level
import pictures
import props
import sounds
import voices

MAKERS = {module.__name__: module.make for module in (level, heroes, props, pictures, sounds, voices)}

for name in sys.argv[1:] or MAKERS:
    if name not in MAKERS:
        sys.exit(f"make.py: there is no {name}; there are {', '.join(MAKERS)}")
    MAKERS[name]()
