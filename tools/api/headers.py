"""Reads the public headers into entries: declarations, each with the comment that describes it.

It relies on the layout that clang-format gives them: a declaration starts in the first column.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FRAMING = re.compile(r"#\s*(include|ifndef|endif|define TROUPE_)|TR_(BEGIN|END)_C_$|// clang-format")
TEXT_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|//.*')
PRIVATE = "The engine's"  # Starts the comment of a struct, or of its last fields, that games must leave alone
NAME_PATTERNS = [
    r"#define (\w+)",
    r"(?:TR_STRUCT|TR_BUILTIN_STRUCT|TR_ENUM|TR_ASSET|TR_PLAIN_)\((\w+)",
    r"(?:typedef )?(?:struct|union|enum) (\w+) \{",
    r"struct (\w+);",
    r"enum \{ ?(\w+)",
    r"static const \w+ (\w+) =",
    r"[^(]*?(\w+)\(",
    r"typedef .*?(\w+);",
]


@dataclass(frozen=True)
class Declaration:
    text: str  # As the header has it
    line: int

    @property
    def code(self) -> str:
        """On one line, with no comments."""
        bare = TEXT_OR_COMMENT.sub(lambda found: found[0] if found[0][0] == '"' else "", self.text)
        return " ".join(bare.replace("\\\n", " ").split())

    @property
    def name(self) -> str:
        for pattern in NAME_PATTERNS:
            if found := re.match(pattern, self.code):
                return found[1]
        raise ValueError(f"line {self.line}: cannot tell what this declares: {self.code}")

    @property
    def public(self) -> bool:
        return not self.name.endswith("_") and not re.match(r"TR_INTERNAL|struct \w+;", self.text)


@dataclass
class Entry:
    """What stands between two blank lines."""

    title: str = ""  # Of a section that starts here
    notes: list[str] = field(default_factory=list)  # Its // lines
    doc: list[str] = field(default_factory=list)  # Its /// lines
    declarations: list[Declaration] = field(default_factory=list)

    @property
    def public(self) -> list[Declaration]:
        if self.doc and self.doc[0].startswith(PRIVATE):
            return []
        return [declaration for declaration in self.declarations if declaration.public]


@dataclass(frozen=True)
class Header:
    path: Path
    intro: list[str]
    entries: list[Entry]


def is_whole(text: str) -> bool:
    """Whether a declaration ends with the last of these lines."""
    if text.startswith("#"):
        return not text.endswith("\\")
    bare = TEXT_OR_COMMENT.sub("", text).rstrip()
    return sum(map(bare.count, "({")) == sum(map(bare.count, ")}")) and bare.endswith((";", "}"))


def lines_for_c(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines, less those that only C++ sees."""
    hidden = False
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line == "#ifdef __cplusplus":
            hidden = True
        elif line == "#else" or (hidden and line == "#endif"):
            hidden = False
        elif not hidden:
            yield number, line


def read_header(path: Path) -> Header:
    entries = [Entry()]
    lines = lines_for_c(path)
    for number, line in lines:
        if not line or (line.startswith("//") and entries[-1].declarations):
            entries.append(Entry())
        if not line or FRAMING.match(line):
            continue
        if title := re.fullmatch(r"// ---- (.*) ----", line):
            entries[-1].title = title[1]
        elif line.startswith("///"):
            entries[-1].doc.append(line[4:])
        elif line.startswith("//"):
            entries[-1].notes.append(line[3:])
        else:
            while not is_whole(line):
                line += "\n" + next(lines)[1]
            line = re.sub(rf"^\n?    // {PRIVATE}.*(?=^[)}}])", "", line, flags=re.MULTILINE | re.DOTALL)
            entries[-1].declarations.append(Declaration(line, number))
    return Header(path, entries[0].notes, [entry for entry in entries[1:] if entry != Entry()])


def read_headers(root: Path, folder: str = "") -> list[Header]:
    """The promised ones, or those of a folder such as "unstable"."""
    return [read_header(path) for path in sorted((root / "include/troupe" / folder).glob("*.h"))]
