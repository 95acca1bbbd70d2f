#!/usr/bin/env python3
"""Turns the benchmark's figures into the table of docs/benchmarks.md and the chart docs/images/benchmarks.svg.

    build/release/bin/troupe-bench --json --targets | tools/publish-bench.py [DOCS_FOLDER]
"""

from __future__ import annotations

import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

BEGIN = "<!-- tools/publish-bench.py writes from here -->"
END = "<!-- to here -->"
CHART = "images/benchmarks.svg"
COLUMNS = {
    "troupe": "troupe",
    "limit": "limit",
    "entt_view": "EnTT view",
    "entt_group": "EnTT group",
    "flecs": "flecs",
    "classic": "classic",
}


@dataclass(frozen=True)
class Target:
    goal: str
    reached: str | None  # None if its rival was not built in
    holds: bool


@dataclass(frozen=True)
class Run:
    """One kind of figure, time or bytes, of one workload at one size."""

    n: int
    figures: dict[str, float]
    targets: list[Target]


@dataclass(frozen=True)
class Row:
    workload: str
    unit: str
    runs: list[Run]


def read_rows(text: str) -> list[Row]:
    rows: dict[tuple[str, str], Row] = {}
    for result in json.loads(text):
        for unit in ("ns", "bytes"):
            if unit not in result:
                continue
            targets = [
                Target(target["goal"], target.get("reached"), target.get("holds", False))
                for target in result["targets"]
                if target["of"] == unit
            ]
            row = rows.setdefault((result["workload"], unit), Row(result["workload"], unit, []))
            row.runs.append(Run(result["n"], result[unit], targets))
    return list(rows.values())


# ---- The table ----


def spell(figure: float) -> str:
    return f"{figure:,.{(figure < 0.1) + (figure < 1) + (figure < 10)}f}"


def spell_size(n: int) -> str:
    for suffix, unit in (("M", 1_000_000), ("k", 1000)):
        if n % unit == 0:
            return f"{n // unit}{suffix}"
    return f"{n:,}"


def by_size(texts: list[str]) -> str:
    return "&nbsp;/&nbsp;".join(texts)


def verdict(targets: tuple[Target, ...]) -> str:
    """One target of a row, at each of the row's sizes."""
    goals = " / ".join(dict.fromkeys(target.goal for target in targets))
    reached = [
        "not measured" if target.reached is None else target.reached if target.holds else f"**✗&nbsp;{target.reached}**"
        for target in targets
    ]
    return f"{goals}: {by_size(reached)}"


def table_line(row: Row) -> str:
    cells = [f"`{row.workload}`" + (", bytes" if row.unit == "bytes" else "")]
    cells.append(by_size([spell_size(run.n) for run in row.runs]))
    for side in COLUMNS:
        cells.append(by_size([spell(run.figures[side]) for run in row.runs if side in run.figures]))
    cells.append("<br>".join(verdict(targets) for targets in zip(*(run.targets for run in row.runs))))
    return "| " + " | ".join(cells) + " |"


def table(rows: list[Row]) -> str:
    judged = [target for row in rows for run in row.runs for target in run.targets if target.reached]
    held = sum(target.holds for target in judged)
    return "\n".join(
        [
            f"![Each peer's time as a multiple of troupe's, for each workload]({CHART})",
            "",
            f"Of {len(judged)} targets, {held} hold. The {len(judged) - held} that are missed are marked ✗.",
            "",
            "| Workload | Objects | " + " | ".join(COLUMNS.values()) + " | Target: reached |",
            "|---|" + "--:|" * (len(COLUMNS) + 1) + "---|",
            *map(table_line, rows),
        ]
    )


# ---- The chart: a dot for each peer, at its figure over troupe's, on a logarithmic scale ----

SCALE = (1 / 16, 1 / 4, 1, 4, 16, 64)
WIDTH, LABELS, GAP, GUTTER, MARGIN, TOP, PITCH = 920, 160, 16, 46, 16, 136, 24
PANEL = (WIDTH - LABELS - GAP - MARGIN) / 2

# The chart paints its own background, so it reads on any page, and follows the reader's theme where it is told.
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 17px; font-weight: 600 } .head { font-weight: 600 } .note { font-size: 12px; fill: #59636e }
.page { fill: #fff; stroke: #d1d9e0 } .lost { fill: #fdecea } .grid { stroke: #e4e8ec } .troupe { stroke: #1f2328 }
.entt { fill: #0072b2 } .flecs { fill: #009e73 } .classic { fill: #d98e00 } .limit { fill: #6e7781 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .note { fill: #9198a1 }
  .page { fill: #0d1117; stroke: #3d444d } .lost { fill: #2d1719 } .grid { stroke: #262c34 } .troupe { stroke: #e6edf3 }
  .entt { fill: #56b4e9 } .flecs { fill: #2fcf9b } .classic { fill: #f0b132 } .limit { fill: #9198a1 }
}
"""


@dataclass(frozen=True)
class Peer:
    style: str
    label: str
    sides: tuple[str, ...]  # the fastest counts
    shape: str  # a path, from the mark's centre
    drop: float = 0  # below the row's middle, so that marks at one figure do not hide each other


PEERS = (
    Peer("entt", "EnTT, its faster mode", ("entt_view", "entt_group"), "m-5,0a5,5 0 1 0 10,0a5,5 0 1 0-10,0", -4),
    Peer("flecs", "flecs", ("flecs",), "m0,-6l6,6l-6,6l-6,-6z", 1),
    Peer("classic", "classic C++", ("classic",), "m0,-5.5l5.5,10h-11z", 5),
    Peer("limit", "plain arrays or memcpy", ("limit",), "m-1.25,-9h2.5v18h-2.5z"),
)


def ratios(run: Run) -> list[tuple[Peer, float]]:
    found = [(peer, [run.figures[side] for side in peer.sides if run.figures.get(side)]) for peer in PEERS]
    own = run.figures["troupe"]
    return [(peer, min(figures) / own) for peer, figures in found if figures and own]


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<path d="M{x1:.1f},{y1:.1f}L{x2:.1f},{y2:.1f}" class="{style}"/>'


def mark(x: float, y: float, peer: Peer) -> str:
    return f'<path d="M{x:.1f},{y:.1f}{peer.shape}" class="{peer.style}"/>'


def spell_ratio(ratio: float) -> str:
    return f"{ratio:.0f}×" if ratio >= 1 else f"1/{1 / ratio:.0f}"


def panel(left: float, runs: list[Run | None]) -> list[str]:
    bottom = TOP + PITCH * len(runs)
    least, most = SCALE[0], SCALE[-1]

    def x_of(ratio: float) -> float:
        return left + GUTTER + (PANEL - 2 * GUTTER) * math.log(min(max(ratio, least), most) / least, most / least)

    sizes = [run.n for run in runs if run]
    usual = max(sizes, key=sizes.count)
    parts = [
        text(x_of(1), TOP - 28, f"{usual:,} objects", "head", "middle"),
        f'<rect x="{left:.1f}" y="{TOP}" width="{x_of(1) - left:.1f}" height="{bottom - TOP}" class="lost"/>',
        text(x_of(1) - 8, TOP - 8, "← troupe loses", "note", "end"),
        text(x_of(1) + 8, TOP - 8, "troupe wins →", "note"),
    ]
    for ratio in SCALE:
        x, label = x_of(ratio), "troupe" if ratio == 1 else spell_ratio(ratio)
        parts += [line(x, TOP, x, bottom, "grid"), text(x, bottom + 17, label, "note", "middle")]
    parts += [line(left, y, left + PANEL, y, "grid") for y in range(TOP, bottom + 1, PITCH)]
    parts.append(line(x_of(1), TOP, x_of(1), bottom, "troupe"))
    for index, run in enumerate(runs):
        if not run or not (marks := ratios(run)):
            continue
        y = TOP + PITCH * (index + 0.5)
        parts += [mark(x_of(ratio), y + peer.drop, peer) for peer, ratio in reversed(marks)]
        # A mark beyond the scale stays at its end, and its figure stands beside it.
        if (lowest := min(ratio for _, ratio in marks)) < least:
            parts.append(text(x_of(least) - 8, y + 4, spell_ratio(lowest), "note", "end"))
        if (highest := max(ratio for _, ratio in marks)) > most:
            parts.append(text(x_of(most) + 8, y + 4, spell_ratio(highest), "note"))
        if run.n != usual:
            parts.append(text(left + 6, y + 4, f"at {run.n:,}", "note"))
    return parts


def chart(rows: list[Row]) -> str:
    rows = [row for row in rows if row.runs[-1].n > 1 and ratios(row.runs[-1])]
    height = TOP + PITCH * len(rows) + 36
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">',
        f"<style>{STYLE}</style>",
        f'<rect x="0.5" y="0.5" width="{WIDTH - 1}" height="{height - 1}" rx="6" class="page"/>',
        text(MARGIN, 34, "Each peer's time, as a multiple of troupe's", "title"),
    ]
    x = MARGIN + 6
    for peer in PEERS:
        if any(peer is found for row in rows for found, _ in ratios(row.runs[-1])):
            parts += [mark(x, 62, peer), text(x + 12, 66.5, peer.label)]
            x += 44 + 7 * len(peer.label)
    for index, row in enumerate(rows):
        label = row.workload + (", bytes" if row.unit == "bytes" else "")
        parts.append(text(LABELS - 12, TOP + PITCH * index + 15.5, label, anchor="end"))
    smallest = [row.runs[0] if len(row.runs) > 1 else None for row in rows]
    for column, runs in enumerate(runs for runs in (smallest, [row.runs[-1] for row in rows]) if any(runs)):
        parts += panel(LABELS + column * (PANEL + GAP), list(runs))
    return "\n".join([*parts, "</svg>", ""])


def main(arguments: list[str]) -> None:
    if len(arguments) > 1 or any(argument.startswith("-") for argument in arguments):
        sys.exit(__doc__)
    docs = Path(arguments[0]) if arguments else Path(__file__).resolve().parent.parent / "docs"
    page = docs / "benchmarks.md"
    try:
        rows = read_rows(sys.stdin.read())
    except (ValueError, KeyError, TypeError) as error:
        sys.exit(f"publish-bench: the input is not the whole output of troupe-bench --json --targets: {error!r}")
    if not rows:
        sys.exit("publish-bench: the input has no rows")
    try:
        before, _, rest = page.read_text(encoding="utf-8").partition(BEGIN)
        _, end, after = rest.partition(END)
        if not end:
            sys.exit(f"publish-bench: {page} needs the lines {BEGIN} and {END}")
        new_page, new_chart = f"{before}{BEGIN}\n\n{table(rows)}\n\n{END}{after}", chart(rows)
        (docs / CHART).parent.mkdir(exist_ok=True)
        (docs / CHART).write_text(new_chart, encoding="utf-8")
        page.write_text(new_page, encoding="utf-8")
    except OSError as error:
        sys.exit(f"publish-bench: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
