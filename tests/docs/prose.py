#!/usr/bin/env python3
"""Checks the manual against the code: tests/docs/prose.py TROUPE [PAGE...], from the checkout's root.

C samples are left to the compiler, in samples.sh.
"""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

NAME = re.compile(r"\b(?:tr|TR)_\w+")
FLAG = re.compile(r"(?<![\w-])--[a-z0-9][a-z0-9-]*")
LINK = re.compile(r"\]\(([^)\s]+)\)")
SOURCE = re.compile(r"(?:examples|tests|tools|bench|cmake|deploy|src)/[\w./-]+|[\w/]+/\w+\.(?:c|h|hpp)")
COMMAND = re.compile(r"\btroupe (\w+)([^#;|&]*)")

ABOUT_THE_INSIDE = {"ARCHITECTURE.md", "CONTRIBUTING.md", "internals.md", "building.md"}
OTHERS_COMMANDS = re.compile(r"\b(aseprite|cmake|ctest|docker|gdb|kubectl|pkg-config) |--whole-archive")
NOT_OURS = re.compile(r"NAME|LAYER|^firefly/|^distr/")  # patterns, the tutorial's game, and the source of flecs


def text_of(*patterns: str) -> str:
    return "\n".join(path.read_text() for pattern in patterns for path in Path().glob(pattern))


def without_comments(code: str) -> str:
    return re.sub(r"//.*", "", code)


def prose_of(page: Path) -> Iterator[tuple[int, str, bool]]:
    """Each line outside the C samples, with its number and whether it is code as a whole."""
    fence = None
    for number, line in enumerate(page.read_text().splitlines(), 1):
        if line.lstrip().startswith("```"):
            fence = line.strip() if fence is None else None
        elif fence != "```c":
            yield number, line, fence is not None or line.startswith("    ")


@lru_cache(maxsize=None)
def anchors_of(page: Path) -> set[str]:
    headings = (line.lstrip("# ") for _, line, is_code in prose_of(page) if line.startswith("#") and not is_code)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Checker:
    def __init__(self, troupe: str) -> None:
        def help_of(*command: str) -> str:
            return subprocess.run([troupe, *command, "--help"], capture_output=True, text=True, check=True).stdout

        commands = re.findall(r"^  ([a-z]+) ", help_of(), re.MULTILINE)
        self.flags_of = {command: set(FLAG.findall(help_of(command))) for command in commands}
        others = text_of("bench/**/*.c", "src/cli/programs/*.c", "tests/server/load/*.c", "tools/*.sh")
        self.flags = set(FLAG.findall(help_of() + others)).union(*self.flags_of.values())

        headers, sources = without_comments(text_of("include/troupe/**/*.h")), text_of("src/**/*.[ch]")
        self.inner = set(NAME.findall(without_comments(sources)))
        self.public = set(NAME.findall(headers))
        self.public |= {f"{asset}_at" for asset in re.findall(r"TR_ASSET\((\w+)\)", headers)}
        self.public |= set(re.findall(r"TR_(?:CHUNK_)?SYSTEM\(\s*(tr_\w+)", sources))  # which games order theirs by
        tops = ("bench", "cmake", "deploy", "examples", "include", "src", "templates", "tests", "tools")
        self.files = "".join(f"/{path}\n" for top in tops for path in Path(top).rglob("*"))
        self.linked: set[Path] = set()

    def has_name(self, name: str, page: Path) -> bool:
        names = self.public | self.inner if page.name in ABOUT_THE_INSIDE else self.public
        return name in names or (name.endswith("_") and any(other.startswith(name) for other in names))

    def missing_from_code(self, code: str) -> Iterator[str]:
        command = COMMAND.search(code)
        if command and command[1] in self.flags_of:
            known = self.flags_of[command[1]]
            yield from (f"flag {flag} of troupe {command[1]}" for flag in FLAG.findall(command[2]) if flag not in known)
        elif not OTHERS_COMMANDS.search(code):
            yield from (f"flag {flag}" for flag in FLAG.findall(code) if flag not in self.flags)
        if SOURCE.fullmatch(code) and not NOT_OURS.search(code) and f"/{code.rstrip('/')}\n" not in self.files:
            yield f"file {code}"

    def missing_from_link(self, link: str, page: Path) -> Iterator[str]:
        path, _, anchor = link.partition("#")
        target = (page.parent / path if path else page).resolve()
        self.linked.add(target)
        if not target.exists():
            yield f"file {link}"
        elif anchor and anchor not in anchors_of(target):
            yield f"heading {link}"

    def faults_of(self, page: Path) -> Iterator[str]:
        for number, line, is_code in prose_of(page):
            missing = [f"name {name}" for name in NAME.findall(line) if not self.has_name(name, page)]
            for code in [line] if is_code else re.findall(r"`([^`]+)`", line):
                missing += self.missing_from_code(code)
            for link in [] if is_code else LINK.findall(line):
                missing += [] if "://" in link else self.missing_from_link(link, page)
            yield from (f"{page}:{number}: there is no {what}" for what in missing)


def main() -> int:
    checker = Checker(sys.argv[1])
    manual = sorted([*Path().glob("*.md"), *Path("docs").glob("*.md"), *Path("examples").rglob("*.md")])
    pages = [Path(path) for path in sys.argv[2:]]
    faults = [fault for page in pages or manual for fault in checker.faults_of(page)]
    if not pages:
        everything = [*Path("docs").glob("*.md"), *Path("docs/images").iterdir()]
        faults += [f"{path}: no page leads to it" for path in everything if path.resolve() not in checker.linked]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
