"""The sounds of the fight. Each is a sum of a few swept tones and bursts of filtered noise."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable
from itertools import zip_longest
from math import exp, pi, sin, tanh, tau
from random import Random

from glb import ASSETS

Samples = list[float]
RATE = 16000


def save(path: str, samples: Samples, rate: int = RATE) -> None:
    """As a WAV file in mu-law, which takes a byte for each sample."""
    peak = max(map(abs, samples))
    def byte(sample: float) -> int:
        biased = int(abs(sample) / peak * 29000) + 132
        exponent = biased.bit_length() - 8
        return ~((sample < 0) << 7 | exponent << 4 | biased >> (exponent + 3) & 15) & 255
    data = bytes(map(byte, samples + [0.0] * (len(samples) % 2)))
    chunks = struct.pack("<4sIHHIIHHH4sI", b"fmt ", 18, 7, 1, rate, rate, 1, 8, 0, b"data", len(data)) + data
    (ASSETS / f"{path}.wav").write_bytes(struct.pack("<4sI4s", b"RIFF", 4 + len(chunks), b"WAVE") + chunks)


def struck(part: float) -> float:
    return min(part * 150, 1) * exp(-4 * part) * (1 - part)


def swelling(part: float) -> float:
    return sin(pi * part) ** 2


def glide(seconds: float, first: float, last: float) -> Iterable[tuple[float, float]]:
    """For each sample, how far through it is and its frequency."""
    count = round(seconds * RATE)
    return ((i / count, first * (last / first) ** (i / count)) for i in range(count))


def tone(seconds: float, first: float, last: float = 0, level: float = 1, edge: float = 0,
         shape: Callable[[float], float] = struck) -> Samples:
    phase, samples = 0.0, []
    for part, hertz in glide(seconds, first, last or first):
        phase += tau * hertz / RATE
        samples.append(level * shape(part) * sin(phase + edge * sin(phase)))
    return samples


def noise(seconds: float, first: float, last: float = 0, level: float = 1,
          shape: Callable[[float], float] = struck) -> Samples:
    """A band around a frequency."""
    dice, low, band, samples = Random(first), 0.0, 0.0, []
    for part, hertz in glide(seconds, first, last or first):
        step = min(2 * sin(pi * hertz / RATE), 1.1)
        low += step * band
        band += step * (dice.uniform(-1, 1) - low - 0.8 * band)
        samples.append(level * shape(part) * band / step ** 0.5)
    return samples


def after(seconds: float, samples: Samples) -> Samples:
    return [0.0] * round(seconds * RATE) + samples


def mix(*layers: Samples) -> Samples:
    return [tanh(sum(together)) for together in zip_longest(*layers, fillvalue=0.0)]


def chime(*notes: float, gap: float = 0.07, ring: float = 0.4) -> Samples:
    return mix(*(after(i * gap, tone(ring, hertz, level=0.5, edge=0.4)) for i, hertz in enumerate(notes)))


def click(at: float, hertz: float) -> Samples:
    return after(at, mix(noise(0.05, hertz), tone(0.04, hertz / 3, level=0.5)))


def make() -> None:
    for name, samples in {
        "rifle": mix(tone(0.13, 1300, 160, edge=1.6), noise(0.07, 2800, 900), tone(0.1, 150, 60)),
        "turret": mix(tone(0.1, 1900, 500, edge=1), noise(0.04, 3000, level=0.6)),
        "launch": mix(tone(0.25, 170, 45, 1.6), noise(0.55, 500, 1900, 1.1), click(0, 1200)),
        "blast": mix(tone(0.6, 95, 28, 2.2), noise(0.9, 700, 70, 2.4), noise(0.15, 2600, 900)),
        "shock": mix(tone(0.45, 120, 32, 2.4), noise(0.35, 400, 90, 1.5)),
        "beam": mix(*(tone(0.4, hertz, level=0.3, edge=0.7, shape=swelling) for hertz in (220, 330, 445))),
        "fire": mix(noise(0.7, 260, shape=swelling), *(click(at, 2500) for at in (0.13, 0.31, 0.38))),
        "hum": mix(tone(0.8, 65, edge=2, shape=swelling), tone(0.8, 195, level=0.2, shape=swelling)),
        "ricochet": mix(noise(0.06, 2200), tone(0.09, 2900, 1700, 0.3)),
        "deflect": mix(tone(0.2, 520, 380, edge=2.5), tone(0.2, 790, level=0.4)),
        "shatter": mix(noise(0.5, 3000, 1200), chime(2100, 1570, 2640, 1250, gap=0.04, ring=0.25), tone(0.2, 140, 50)),
        "splinter": mix(noise(0.25, 900, 400), click(0, 1400), click(0.06, 900), click(0.15, 1100), click(0.22, 700)),
        "hit": mix(tone(0.05, 1500, 1150), noise(0.025, 3000, level=0.5)),
        "critical": mix(tone(0.28, 2350), tone(0.2, 3520, level=0.5), noise(0.02, 3000)),
        "kill": mix(chime(880, 1320, 1760, gap=0.055), tone(0.2, 160, 70)),
        "hurt": mix(tone(0.16, 190, 70, 1.5, 1), noise(0.1, 600, 250)),
        "step": mix(noise(0.08, 800, 350), tone(0.06, 130, 80, 0.7)),
        "stomp": mix(tone(0.2, 90, 45, 1.6), noise(0.1, 450, 200), tone(0.12, 610, level=0.12, edge=2)),
        "reload": mix(click(0, 1500), click(0.12, 900), after(0.3, tone(0.45, 400, 1400, 0.12, shape=swelling)),
                      click(0.8, 1900)),
        "whoosh": noise(0.5, 350, 2000, shape=swelling),
        "blink": mix(tone(0.25, 500, 3200, edge=1.2), noise(0.22, 1200, 3000, 0.7)),
        "recall": mix(chime(1760, 1320, 990, 660, gap=0.06, ring=0.35)[::-1], noise(0.5, 2800, 400, 0.4, swelling)),
        "jets": mix(noise(0.8, 250, 900, 2), tone(0.4, 70, 140)),
        "deploy": mix(tone(0.5, 110, 440, 0.6, 2, swelling), click(0, 800), click(0.42, 1600)),
        "ultimate": mix(*(tone(0.9, hertz / 2, hertz, 0.35, 1.5, swelling) for hertz in (220, 330, 440)),
                        tone(0.5, 110, 40)),
        "mend": chime(660, 830, 990, 1320),
    }.items():
        save(f"sounds/{name}", samples)
