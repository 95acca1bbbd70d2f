"""Repeatable randomness by position, and ordered dithering."""

import math

BAYER = ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))


def chance(x: int, y: int = 0, seed: int = 0) -> float:
    """A number from 0 up to 1 that depends only on the arguments."""
    value = (x * 374761393 + y * 668265263 + seed * 2246822519 + 12345) & 0xFFFFFFFF
    value = ((value ^ (value >> 13)) * 1274126177) & 0xFFFFFFFF
    value = ((value ^ (value >> 16)) * 2654435761) & 0xFFFFFFFF
    return (value ^ (value >> 15)) / 2**32


def noise(x: float, y: float, seed: int, period: int = 1 << 20) -> float:
    """Smooth noise from -1 to 1, with features one unit wide, that repeats in x after `period`."""
    column, row = math.floor(x), math.floor(y)
    u, v = x - column, y - row
    u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
    left, right = column % period, (column + 1) % period
    top = chance(left, row, seed) * (1 - u) + chance(right, row, seed) * u
    bottom = chance(left, row + 1, seed) * (1 - u) + chance(right, row + 1, seed) * u
    return (top * (1 - v) + bottom * v) * 2 - 1


def dither(x: int, y: int) -> float:
    """A threshold from -0.5 to 0.5. Added to a level before rounding, it weaves two tones together."""
    return (BAYER[y % 4][x % 4] + 0.5) / 16 - 0.5
