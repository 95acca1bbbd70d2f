"""Rewrites ../assets/atlas.png. Each picture is a function from a point, -1 to 1 each way, to a colour."""

import math
import struct
import zlib
from pathlib import Path

WIDTH, HEIGHT = 256, 128


def bell(distance, width):
    return math.exp(-((distance / width) ** 2))


def white(opacity):
    return 1, 1, 1, opacity


def dart(x, y, nose, tail, span, notch):
    """About how far the point is outside an arrowhead that points along x."""
    flank = (abs(y) * (nose - tail) - (nose - x) * span) / math.hypot(nose - tail, span)
    back = ((notch - x) * span - abs(y) * (notch - tail)) / math.hypot(notch - tail, span)
    return max(flank, back)


def mote(x, y):
    head = 0.55
    return white(bell(y, 0.3 + 0.2 * (x + 1) / 2) * bell(x - head, 0.3 if x > head else 0.9))


def queen(x, y):
    radius, angle = math.hypot(x, y), math.atan2(y, x)
    crown = 0.36 + 0.22 * abs(math.cos(angle * 2.5)) ** 6
    halo = 0.4 * bell(radius, 0.6) * max(1 - radius, 0)
    return white(bell(radius - crown, 0.05) + bell(radius, 0.17) + halo)


def ship(x, y):
    outside = dart(x, y, nose=0.7, tail=-0.5, span=0.45, notch=-0.22)
    hull = min(max(0.5 - outside * 32, 0), 1)
    light = 1 - 0.75 * min(max(-outside * 20 - 1, 0), 1) * (1 - bell(math.hypot(x - 0.08, y * 2), 0.16))
    halo = 0.5 * bell(max(outside, 0), 0.13) * min(max(1 - math.hypot(x, y), 0) * 5, 1)
    return 0.3 + hull * (light - 0.3), 0.8 + hull * (light**0.7 - 0.8), 1 + hull * (light**0.4 - 1), max(hull, halo)


def ring(x, y):
    outside = math.hypot(x, y) - 0.9
    return white(bell(outside, 0.025) + (0.3 * bell(outside, 0.2) if outside < 0 else 0.3 * bell(outside, 0.04)))


def beam(x, y):
    taper = min((x + 1) * 10, (1 - x) * 5, 1)
    return white(taper * (bell(y, 0.1) + 0.35 * bell(y, 0.45 * taper)))


# As in swarm.h and scene.json.
PICTURES = {
    queen: (0, 0, 64, 64),
    ship: (64, 0, 64, 64),
    ring: (128, 0, 128, 128),
    mote: (0, 64, 16, 8),
    beam: (32, 64, 64, 32),
}


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def main():
    rows = [bytearray(1 + 4 * WIDTH) for _ in range(HEIGHT)]
    for picture, (left, top, width, height) in PICTURES.items():
        for y in range(height):
            for x in range(width):
                color = picture((2 * x + 1) / width - 1, (2 * y + 1) / height - 1)
                at = 1 + 4 * (left + x)
                rows[top + y][at : at + 4] = bytes(round(255 * min(max(part, 0), 1)) for part in color)
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 6, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(b"".join(rows), 9)) + chunk(b"IEND", b"")
    (Path(__file__).resolve().parent.parent / "assets" / "atlas.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


if __name__ == "__main__":
    main()
