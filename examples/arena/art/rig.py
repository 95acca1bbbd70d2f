"""The skeleton that all heroes share, and its clips. view/figures.c plays those by name. A hero faces -z."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import cos, pi, sin, tau

from glb import Model, Track, rotation
from palette import TEAM_GLOW
from shapes import Shape, Vec, add

Pose = dict[str, Vec]  # A bone's pitch, yaw and roll; or under "BONE at", how far it has moved.


@dataclass(frozen=True)
class Build:
    """Where the joints are."""
    hip: float
    knee: float
    stance: float
    shoulder: float
    neck: float
    muzzle: Vec

    def bones(self) -> list[tuple[str, str | None, Vec]]:
        legs = [bone for side, x in (("left", -self.stance), ("right", self.stance)) for bone in
                ((f"{side} thigh", "hips", (x, self.hip, 0)), (f"{side} shin", f"{side} thigh", (x, self.knee, 0)))]
        return [("hips", None, (0, self.hip, 0)), ("waist", "hips", (0, self.hip + 0.05, 0)),
                ("chest", "waist", (0, self.hip + 0.15, 0)), ("head", "chest", (0, self.neck, 0)),
                ("arms", "chest", (0, self.shoulder, 0)), ("tail", "chest", (0, self.shoulder, 0.12)), *legs]


def legs(left: tuple[float, float], right: tuple[float, float], spread: float = 0.04) -> Pose:
    """Of each, how far the thigh is forward and the knee bent."""
    return {"left thigh": (left[0], 0, -spread), "left shin": (-left[1], 0, 0),
            "right thigh": (right[0], 0, spread), "right shin": (-right[1], 0, 0)}


def idle(t: float) -> Pose:
    breath = sin(tau * t)
    return legs((0.34, 0.36), (-0.02, 0.26), 0.1) | {
        "hips at": (0, -0.035 + 0.008 * breath, 0), "waist": (-0.04 + 0.02 * breath, 0, 0),
        "tail": (0.55 + 0.07 * breath, 0.1 * cos(tau * t), 0)}


def gait(heading: float, forward: float) -> Callable[[float], Pose]:
    """The hips turn the way that it goes, and the waist turns back."""
    def pose(t: float) -> Pose:
        phase = tau * t * forward
        left, right = ((0.25 + 0.75 * sin(p), 0.8 + 0.7 * cos(p + 0.6)) for p in (phase, phase + pi))
        twist = heading + 0.14 * sin(phase)
        return legs(left, right) | {
            "hips at": (0, -0.04 - 0.04 * cos(2 * phase), 0), "hips": (0, twist, 0),
            "waist": (-0.06 - 0.08 * forward, -twist, 0), "tail": (0.08 + 0.12 * sin(2 * phase), 0.15 * cos(phase), 0)}
    return pose


def jump(_: float) -> Pose:
    return legs((1, 1.6), (-0.1, 0.7)) | {"tail": (0.8, 0, 0)}


def fall(t: float) -> Pose:
    return legs((0.5, 0.7), (0.1, 0.5), 0.16) | {"tail": (-0.35 + 0.1 * sin(tau * t), 0, 0)}


def die(hip: float) -> Callable[[float], Pose]:
    def pose(t: float) -> Pose:
        down, bounce = min(1, t / 0.6) ** 2, 0.06 * sin(pi * max(0, t - 0.6) / 0.4)
        flail = sin(pi * min(1, t / 0.8))
        return legs((0.5 * down + 0.6 * flail, 1.1 * down), (0.5 * flail, 0.25), 0.25 * down) | {
            "hips at": (0, (0.22 - hip) * down + 0.2 * flail * (1 - down) + bounce, 0.4 * t),
            "hips": (pi / 2 * min(1, t / 0.6), 0, 0), "head": (0.2 * flail, 0.7 * down, 0),
            "arms": (0.9 * flail - 1.2 * down, 0.4 * down, 0), "tail": (1.4 * down, 0, 0)}
    return pose


def aim(t: float) -> Pose:
    pitch = (t - 0.5) * pi
    return {"chest": (0.3 * pitch, 0, 0), "head": (0.45 * pitch, 0, 0), "arms": (0.7 * pitch + 0.06, 0, 0)}


def shoot(t: float) -> Pose:
    return {"arms at": (0, 0, 0.09 * (1 - t) ** 2)}


def reload(t: float) -> Pose:
    return {"arms": (-0.5 + 0.08 * sin(tau * t), 0.35, 0.2), "head": (-0.35, 0, 0)}


def save_hero(name: str, build: Build, parts: Mapping[str, Shape]) -> None:
    """`parts` has what each bone carries, in its place in the model."""
    model = Model()
    nodes: dict[str, int] = {}
    for bone, parent, place in build.bones():
        nodes[bone] = model.node(bone, nodes[parent] if parent else None, place)
    model.node("muzzle", nodes["arms"], build.muzzle)

    skin, shapes = model.skin(list(nodes.values())), [parts.get(bone, Shape()) for bone in nodes]
    for node, painted in zip(("body", "team"), zip(*(shape.by_paint() for shape in shapes))):
        model.node(node, mesh=model.mesh(node, *painted), skin=skin)
    # The outline is a larger copy, inside out: only its far side shows, around the edges.
    hulls = [shape.where(lambda face: not face[0][1].glows).repainted(lambda *_: TEAM_GLOW) for shape in shapes]
    near, far = ([hull.swollen(by).inside_out() for hull in hulls] for by in (0.008, 0.085))
    model.node("outline", mesh=model.mesh("outline", *near, morphed=far), skin=skin)

    def track(channel: str, keys: list[Vec]) -> Track:
        node = nodes[channel.removesuffix(" at")]
        if channel.endswith(" at"):
            return node, "translation", [add(model.lists["nodes"][node]["translation"], key) for key in keys]
        return node, "rotation", [rotation(*key) for key in keys]

    for clip, seconds, steps, pose in (
            ("idle", 2.4, 8, idle), ("run", 0.62, 12, gait(0, 1)), ("run_back", 0.62, 12, gait(0, -1)),
            ("run_left", 0.62, 12, gait(1.1, 1)), ("run_right", 0.62, 12, gait(-1.1, 1)), ("jump", 1, 1, jump),
            ("fall", 0.3, 4, fall), ("die", 0.8, 10, die(build.hip)), ("aim", 1, 2, aim), ("shoot", 0.2, 4, shoot),
            ("reload", 0.5, 4, reload)):
        poses = [pose(i / steps) for i in range(steps + 1)]
        model.clip(clip, seconds, [track(channel, [each[channel] for each in poses]) for channel in poses[0]])
    model.save(name)
