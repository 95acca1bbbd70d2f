"""Writes shapes, bones and clips as binary glTF. No normals are stored, so every face is flat."""

from __future__ import annotations

import json
import struct
from collections.abc import Sequence
from math import cos, sin
from pathlib import Path
from typing import Any

from shapes import Shape, Vec, add

ASSETS = Path(__file__).resolve().parent.parent / "assets"
Quat = tuple[float, float, float, float]
Track = tuple[int, str, Sequence[Sequence[float]]]  # A node, its property, and evenly spaced keys.

MATERIALS = [{"name": "paint", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.85}},
             {"name": "glow", "extensions": {"KHR_materials_unlit": {}}}]


def rotation(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Quat:
    """About z, then x, and then y."""
    (sx, cx), (sy, cy), (sz, cz) = ((sin(angle / 2), cos(angle / 2)) for angle in (pitch, yaw, roll))
    return (cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz,
            cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz)


def snapped(place: Vec) -> Vec:
    x, y, z = (round(n * 2048) / 2048 for n in place)
    return x, y, z


class Model:
    def __init__(self) -> None:
        self.binary = bytearray()
        self.roots: list[int] = []
        self.places: list[Vec] = []
        self.known: dict[tuple[str, bytes], int] = {}
        self.lists: dict[str, list[Any]] = {
            key: [] for key in ("nodes", "meshes", "skins", "animations", "accessors", "bufferViews")}

    def append(self, key: str, item: object) -> int:
        self.lists[key].append(item)
        return len(self.lists[key]) - 1

    def accessor(self, rows: Sequence[Sequence[float]], code: str = "f", **more: object) -> int:
        width = len(rows[0])
        kind = {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}")
        data = struct.pack(f"<{len(rows) * width}{code}", *(number for row in rows for number in row))
        if (kind + code, data) not in self.known:
            view = self.append("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
            self.binary += data + bytes(-len(data) % 4)
            if code == "f" and width in (1, 3):
                more |= {"min": list(map(min, zip(*rows))), "max": list(map(max, zip(*rows)))}
            self.known[kind + code, data] = self.append("accessors", {
                "bufferView": view, "count": len(rows), "type": kind,
                "componentType": {"f": 5126, "H": 5123, "B": 5121}[code], **more})
        return self.known[kind + code, data]

    def primitive(self, parts: Sequence[Shape], morphed: Sequence[Shape], material: int) -> dict[str, object] | None:
        vertices: dict[tuple[Vec, tuple[int, ...], int, Vec], int] = {}
        indices: list[tuple[int]] = []
        for joint, (part, target) in enumerate(zip(parts, morphed or parts)):
            for face, moved in (pair for pair in zip(part.faces, target.faces) if pair[0][0][1].glows == material):
                keys = [(snapped(place), tuple(round(255 * n) for n in coat.color), joint, snapped(add(to, place, -1)))
                        for (place, coat), (to, _) in zip(face, moved)]
                fan = [vertices.setdefault(key, len(vertices)) for key in keys]
                indices += [(index,) for i in range(2, len(fan)) for index in (fan[0], fan[i - 1], fan[i])]
        if not indices:
            return None
        places, colors, joints, shifts = zip(*vertices)
        attributes = {"POSITION": self.accessor(places),
                      "COLOR_0": self.accessor([(*color, 255) for color in colors], "B", normalized=True)}
        if len(parts) > 1:
            attributes["JOINTS_0"] = self.accessor([(joint, 0, 0, 0) for joint in joints], "B")
            attributes["WEIGHTS_0"] = self.accessor([(255, 0, 0, 0)] * len(joints), "B", normalized=True)
        targets = {"targets": [{"POSITION": self.accessor(shifts)}]} if morphed else {}
        return {"attributes": attributes, "indices": self.accessor(indices, "H"), "material": material, **targets}

    def mesh(self, name: str, *parts: Shape, morphed: Sequence[Shape] = ()) -> int:
        """Of several parts, each follows the joint of its number. `morphed` has the same faces, moved."""
        primitives = [self.primitive(parts, morphed, material) for material in range(len(MATERIALS))]
        return self.append("meshes", {"name": name, "primitives": list(filter(None, primitives))})

    def node(self, name: str, parent: int | None = None, place: Vec = (0, 0, 0), **more: object) -> int:
        """Its place is in the model, and not in its parent."""
        offset = place if parent is None else add(place, self.places[parent], -1)
        if any(offset):
            more["translation"] = [round(n, 4) for n in offset]
        index = self.append("nodes", {"name": name, **more})
        self.places.append(place)
        (self.roots if parent is None else self.lists["nodes"][parent].setdefault("children", [])).append(index)
        return index

    def part(self, name: str, shape: Shape, parent: int | None = None, pivot: Vec = (0, 0, 0)) -> int:
        """A rigid part. What is in team paint goes on a child called "team"."""
        shape = shape.at(-pivot[0], -pivot[1], -pivot[2])
        own, team = shape.by_paint()
        index = self.node(name, parent, pivot, **({"mesh": self.mesh(name, own)} if own.faces else {}))
        if team.faces:
            self.node("team", index, pivot, mesh=self.mesh(f"{name} team", team))
        return index

    def skin(self, joints: Sequence[int]) -> int:
        binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *add((0, 0, 0), self.places[joint], -1), 1) for joint in joints]
        return self.append("skins", {"joints": list(joints), "inverseBindMatrices": self.accessor(binds)})

    def clip(self, name: str, seconds: float, tracks: Sequence[Track]) -> None:
        samplers = [{"input": self.accessor([(seconds * i / (len(keys) - 1),) for i in range(len(keys))]),
                     "output": self.accessor([[round(n, 4) for n in key] for key in keys])} for _, _, keys in tracks]
        channels = [{"sampler": i, "target": {"node": node, "path": path}} for i, (node, path, _) in enumerate(tracks)]
        self.append("animations", {"name": name, "samplers": samplers, "channels": channels})

    def save(self, name: str) -> None:
        model = {"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_unlit"], "scene": 0,
                 "scenes": [{"nodes": self.roots}], "materials": MATERIALS,
                 "buffers": [{"byteLength": len(self.binary)}]}
        text = json.dumps(model | {key: items for key, items in self.lists.items() if items}, separators=(",", ":"))
        data = text.encode() + b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(data), b"JSON") + data + struct.pack("<I4s", len(self.binary), b"BIN")
        chunks += self.binary
        (ASSETS / "models" / f"{name}.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def save_rigid(name: str, shape: Shape) -> None:
    model = Model()
    model.part(name, shape)
    model.save(name)
