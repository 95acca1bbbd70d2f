"""Speech, after a fashion: a buzz and a hiss, shaped by three resonances that glide from each sound to the next."""

from __future__ import annotations

from dataclasses import dataclass
from math import cos, exp, pi, sin, tau
from random import Random

from sounds import Samples, save

RATE = 11025


@dataclass(frozen=True)
class Sound:
    formants: tuple[float, float, float]
    seconds: float = 0.13
    buzz: float = 1
    hiss: float = 0
    hiss_at: float = 1500


def stop(formants: tuple[float, float, float], hiss_at: float, voiced: bool) -> list[Sound]:
    return [Sound(formants, 0.05, 0.12 * voiced),
            Sound(formants, 0.02 if voiced else 0.045, 0.4 * voiced, 0.5, hiss_at)]


LIPS, RIDGE, PALATE = (250, 900, 2200), (250, 1700, 2600), (250, 2000, 2500)
VOWELS = {"ee": (290, 2250, 2950), "i": (400, 1950, 2550), "e": (550, 1800, 2480), "a": (690, 1680, 2400),
          "ah": (730, 1120, 2450), "aw": (570, 860, 2400), "oo": (320, 900, 2250), "u": (620, 1220, 2450),
          "er": (470, 1330, 1650)}
SOUNDS = {name: [Sound(formants)] for name, formants in VOWELS.items()} | {
    name: [Sound(VOWELS[first], 0.12), Sound(VOWELS[last], 0.08)] for name, first, last in
    (("ay", "e", "ee"), ("eye", "ah", "i"), ("oh", "aw", "oo"), ("oy", "aw", "i"), ("ow", "ah", "oo"))} | {
    "p": stop(LIPS, 900, False), "b": stop(LIPS, 900, True), "t": stop(RIDGE, 4000, False),
    "d": stop(RIDGE, 3500, True),
    "k": stop(PALATE, 2000, False), "g": stop(PALATE, 2000, True),
    "m": [Sound((260, 1000, 2200), 0.08, 0.45)], "n": [Sound((260, 1600, 2600), 0.08, 0.45)],
    "l": [Sound((360, 1050, 2800), 0.07, 0.7)], "r": [Sound((340, 1060, 1400), 0.07, 0.7)],
    "w": [Sound((290, 620, 2150), 0.07, 0.7)], "y": [Sound((260, 2100, 3000), 0.06, 0.7)],
    "s": [Sound(RIDGE, 0.1, 0, 0.5, 4700)], "sh": [Sound(PALATE, 0.09, 0, 0.5, 2700)],
    "f": [Sound(LIPS, 0.1, 0, 0.15, 3600)],
    "v": [Sound(LIPS, 0.06, 0.35, 0.1, 3600)], "h": [Sound(VOWELS["e"], 0.06, 0, 0.2)],
    ",": [Sound(VOWELS["u"], 0.1, 0)]}


class Resonance:
    def __init__(self, width: float) -> None:
        self.radius, self.last, self.before = exp(-pi * width / RATE), 0.0, 0.0

    def __call__(self, sample: float, hertz: float) -> float:
        b, c = 2 * self.radius * cos(tau * hertz / RATE), -self.radius ** 2
        self.last, self.before = (1 - b - c) * sample + b * self.last + c * self.before, self.last
        return self.last


def speak(spelling: str, pitch: float, throat: float, pace: float) -> Samples:
    """A sound that ends in ! is stressed. A smaller throat has higher resonances."""
    sounds = [(sound, word.endswith("!")) for word in [*spelling.split(), ","] for sound in SOUNDS[word.rstrip("!")]]
    dice, mouth, teeth = Random(spelling), [Resonance(width) for width in (80, 110, 170)], Resonance(900)
    now, phase = [*sounds[0][0].formants, 0, 0, pitch], 0.0
    voiced: Samples = []
    hissed: Samples = []
    for i, (sound, stressed) in enumerate(sounds):
        goal = [*sound.formants, sound.buzz, sound.hiss, pitch * (1.3 if stressed else 1.05 - 0.25 * i / len(sounds))]
        for _ in range(round(sound.seconds * (1.35 if stressed else 0.9) / pace * RATE)):
            now = [a + (b - a) / (lag * RATE) for a, b,
                   lag in zip(now, goal, (0.018, 0.022, 0.022, 0.008, 0.005, 0.06))]
            phase = (phase + now[5] / RATE) % 1
            sample = now[3] * (0.5 - phase + 0.04 * dice.uniform(-1, 1))
            for resonance, hertz in zip(mouth, now):
                sample = resonance(sample, hertz / throat)
            voiced.append(sample)
            hissed.append(teeth(now[4] * dice.uniform(-1, 1), sound.hiss_at) / sin(pi * sound.hiss_at / RATE) ** 2 / 26)
    bright = [b - 0.85 * a for a, b in zip([0.0, *voiced], voiced)]
    peak = max(map(abs, bright))
    return [tone / peak + hiss for tone, hiss in zip(bright, hissed)]


# The pitch, throat and pace of each, and its lines. assets/looks has their subtitles.
SPEAKERS = {
    "scout": ((250, 0.86, 1.15), {"boast": "t oo s l oh!", "help": "n ee d a h a! n d", "dying": "ah!",
                                  "ultimate": "t r eye t oo k ee! p u p"}),
    "tank": ((78, 1.12, 0.9), {"boast": "f l a! t u n d", "help": "ah! m er d ow n", "dying": "aw! oo",
                               "ultimate": "l e t i t b er! n"}),
    "medic": ((200, 0.9, 1), {"boast": "r e! s t n ow", "help": "k u! v er m ee", "dying": "oh!",
                              "ultimate": "u n d er m eye w i! n"}),
    "announcer": ((125, 1, 0.95), {"fight": "f eye! t", "checkpoint": "t sh e! k p oy n t",
                                   "point_taken": "p oy n t t ay! k u n",
                                   "point_lost": "p oy n t l aw! s t", "overtime": "oh! v er t eye m",
                                   "draw": "d r aw! aw",
                                   "defeat": "d i f ee! t", "victory": "v i! k t er ee"}),
}


def make() -> None:
    for speaker, (voice, lines) in SPEAKERS.items():
        for line, spelling in lines.items():
            save(f"voices/{speaker}_{line}", speak(spelling, *voice), RATE)
