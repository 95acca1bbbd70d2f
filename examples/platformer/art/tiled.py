"""Writes Tiled's JSON tile sets, and the pictures that they name."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from actor import Actor
from canvas import TILE, Canvas, sheet

Json = dict[str, Any]
Box = tuple[int, int, int, int]

VERSION: Json = {"version": "1.10", "tiledversion": "1.11.2"}
COLUMNS = 32


def write_json(path: Path, value: Json, row_length: int = 1) -> None:
    """Tile data gets a line for each row of the map."""

    def rows(match: re.Match[str]) -> str:
        cells = match[1].split()
        lines = ("".join(cells[i : i + row_length]) for i in range(0, len(cells), row_length))
        return '"data": [\n' + "\n".join(lines) + "]"

    path.write_bytes((re.sub(r'"data": \[([^\]]*)\]', rows, json.dumps(value, indent=1)) + "\n").encode())


def write_image(folder: Path, name: str, canvas: Canvas) -> Json:
    """Gives the fields with which Tiled names the picture."""
    (folder / name).write_bytes(canvas.png())
    return {"image": name, "imagewidth": canvas.width, "imageheight": canvas.height}


def properties(values: Mapping[str, str | int | bool]) -> list[Json]:
    kinds = {bool: "bool", int: "int", str: "string"}
    return [{"name": name, "type": kinds[type(value)], "value": value} for name, value in sorted(values.items())]


def rectangle(number: int, name: str, box: Box) -> Json:
    place = dict(zip(("x", "y", "width", "height"), box))
    return {"id": number, "name": name, "type": "", **place, "rotation": 0, "visible": True}


def layer(name: str, kind: str, **fields: Any) -> Json:
    return {"name": name, "type": kind, "x": 0, "y": 0, "opacity": 1, "visible": True, **fields}


def collision(box: Box) -> Json:
    return layer("", "objectgroup", draworder="index", objects=[rectangle(1, "", box)])


def write_collection(path: Path, tiles: list[Json]) -> None:
    """An image collection, whose tiles are parts of pictures."""
    write_json(
        path,
        {
            "type": "tileset",
            **VERSION,
            "name": path.stem,
            "grid": {"orientation": "orthogonal", "width": 1, "height": 1},
            "tilewidth": max(tile["width"] for tile in tiles),
            "tileheight": max(tile["height"] for tile in tiles),
            **{"tilecount": len(tiles), "columns": 0, "margin": 0, "spacing": 0},
            "tiles": [{"id": number, **tile} for number, tile in enumerate(tiles)],
        },
    )


def write_actors(folder: Path, actors: Sequence[Actor]) -> None:
    tiles: list[Json] = []
    for actor in actors:
        rows = [clip.frames for clip in actor.clips.values()]
        clips = {
            name: {"row": row, "frames": list(range(len(clip.frames))), "duration": clip.duration}
            for row, (name, clip) in enumerate(actor.clips.items())
        }
        tiles.append(
            {
                **write_image(folder, f"{actor.name}.png", sheet(rows)),
                "x": 0,
                "y": 0,
                "width": rows[0][0].width,
                "height": rows[0][0].height,
                "objectgroup": collision(actor.box),
                "properties": properties({**actor.properties, "animation": json.dumps(clips)}),
            }
        )
    write_collection(folder / "actors.tsj", tiles)


def write_props(folder: Path, name: str, pictures: Sequence[Canvas]) -> None:
    """Packs the pictures on shelves in one atlas."""
    width, x, y, bottom = 512, 0, 0, 0
    places = []
    for picture in pictures:
        if x + picture.width > width:
            x, y = 0, bottom + 1
        places.append({"x": x, "y": y, "width": picture.width, "height": picture.height})
        x, bottom = x + picture.width + 1, max(bottom, y + picture.height)
    atlas = Canvas(width, bottom)
    for picture, place in zip(pictures, places):
        atlas.paste(picture, place["x"], place["y"])
    image = write_image(folder, f"{name}.png", atlas)
    write_collection(folder / f"{name}.tsj", [{**image, **place} for place in places])


class TileSet:
    """Collects 16 by 16 tiles, and keeps one of each."""

    def __init__(self) -> None:
        self.pictures: list[Canvas] = []
        self.fields: dict[int, Json] = {}
        self.known: dict[object, int] = {}

    def add(self, frames: Sequence[Canvas], duration: int = 0, **fields: Any) -> int:
        """Gives the tile's number in a map where this set comes first, or 0 for an empty picture."""
        if not any(color[3] for frame in frames for color in frame.pixels):
            return 0
        key = (tuple(tuple(frame.pixels) for frame in frames), duration, json.dumps(fields))
        if key not in self.known:
            first = self.known[key] = len(self.pictures)
            self.pictures += frames
            if len(frames) > 1:
                fields["animation"] = [{"tileid": first + i, "duration": duration} for i in range(len(frames))]
            if fields:
                self.fields[first] = fields
        return self.known[key] + 1

    def write(self, folder: Path, name: str) -> int:
        """Gives the number of tiles in the sheet."""
        rows = [self.pictures[i : i + COLUMNS] for i in range(0, len(self.pictures), COLUMNS)]
        write_json(
            folder / f"{name}.tsj",
            {
                "type": "tileset",
                **VERSION,
                "name": name,
                **write_image(folder, f"{name}.png", sheet(rows)),
                **{"tilewidth": TILE, "tileheight": TILE, "margin": 0, "spacing": 0},
                **{"columns": COLUMNS, "tilecount": len(rows) * COLUMNS},
                "tiles": [{"id": number, **fields} for number, fields in self.fields.items()],
            },
        )
        return len(rows) * COLUMNS
