"""The colour ramps. Each runs from a cool, dark shadow to a warm (by night, pale) highlight."""

from dataclasses import dataclass

from canvas import Color, Ramp, ramp, rgb

INK = rgb("21152b")
WHITE = rgb("ffffff")
BRASS = ramp("45262f 87502f c98a35 f4c44f fff3b0")
STEEL = ramp("2e2a4a 55557c 8b90b0 c5cde0 f4f8ff")
RED = ramp("5c1a3a 9e1f3e e0343f ff6f55 ffb08a")
BLUE = ramp("222a5c 2b4c94 3a7cc4 62b5e3")
CREAM = ramp("8f7391 c9aeae f0dfca fffbea")
SKIN = ramp("d9826b ffc49b ff9383")
VIOLET = ramp("2f1c4f 522a7d 7f3fa8 b463cf eba4ea")
AQUA = ramp("1c3f7a 1c7fb5 2cc4dc 8af2ec f0fffa")
ROSE = ramp("47216b 8a2f94 d44fb0 ff92cb ffe3f1")
FLAME = ramp("b8342f f0702d ffb53d ffe98a fffbea")
AUTUMN = ramp("4a2238 7d3138 b8502f e3822f f7b541 ffe483")


@dataclass(frozen=True)
class Theme:
    """The materials of one level."""

    name: str
    grass: Ramp
    earth: Ramp
    stone: Ramp
    wall: Ramp
    cave: Ramp
    wood: Ramp
    leaves: Ramp
    blossom: Ramp
    water: Ramp
    petals: tuple[Ramp, ...]
    mote: Color


MEADOW = Theme(
    name="meadow",
    grass=ramp("1f3a3d 27573f 3f7f3f 6da63c a9cb48 ecea7c"),
    earth=ramp("2e1b30 3c2337 55303f 784545 a0634b c48556 e3ac70"),
    stone=ramp("2a1a2e 45324d 664c64 8f707d b99892 dfbea2 fae5bb"),
    wall=ramp("3a2c47 483655 574160 684e6b 7c5e77 947284 b48f92"),
    cave=ramp("2a1a2e 312033 3a2538 452c3d 533443 633e48"),
    wood=ramp("2a1a2e 4a2a38 73433f a06745 d19857 f2c879"),
    leaves=ramp("1d3040 22494a 2f6b48 55933f 93bb45 dde26e"),
    blossom=AUTUMN,
    water=ramp("2a4470 33648c 4b8fa6 86c0bd fbe6bd"),
    petals=(CREAM[1:], RED[1:4], ROSE[2:], BRASS[2:]),
    mote=rgb("fff3b0"),
)

NIGHT = Theme(
    name="night",
    grass=ramp("12233a 174452 1f6f6c 35a08a 6fd3a6 c8f7d0"),
    earth=ramp("100e25 1a1735 27224d 393166 504784 6a64a1 9b9ccb"),
    stone=ramp("0e0c21 191a38 2a2f57 434f7e 6579a5 93add0 d0e6f2"),
    wall=ramp("12122c 181936 1e2142 262b50 303861 3d4975 55679a"),
    cave=ramp("10142e 121a37 14213f 172a49 1b3554 224561 326079"),
    wood=ramp("0e0c21 2a1d3d 4a3052 74505f a67c72 d9b592"),
    leaves=ramp("0f1830 132b45 18475a 226c70 3d9a88 83d4ab"),
    blossom=ramp("1f1740 382462 5c3587 8c4fa8 c47bc8 f5c0e6"),
    water=ramp("111a45 182c66 24509a 4a90cf c4eef7"),
    petals=(AQUA[2:], ROSE[2:], AQUA[1:4], STEEL[2:]),
    mote=rgb("b9ffc9"),
)
