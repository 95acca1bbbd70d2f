#!/usr/bin/env python3
"""Writes docs/reference from the public headers: a page for each layer, and an index.

    tools/api/reference.py [--check] [--root FOLDER]

It fails if a public declaration has no comment, or a header is silent on threads.
--check writes nothing, and also fails if a page is out of date.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from headers import Declaration, Entry, Header, read_headers

FOLDER = "docs/reference"
BANNER = "<!-- `make api` writes this page from include/troupe. -->"
INDEX = """# Reference

Every promised declaration, with the comment that it has in its header. [Conventions](../conventions.md) has the rules that
hold for all of them: names, the order of arguments, errors, ownership and threads.

| Header | Has |
|---|---|"""
UNSTABLE = """
## Not promised

The editor and the `troupe` command are also made of the headers in `troupe/unstable`. A tool of your own may include them,
but they can change in any minor version.

| Header | Has |
|---|---|"""


def layers_of(root: Path) -> dict[str, list[str]]:
    """The public headers of each layer, lowest layer first."""
    layers: dict[str, list[str]] = {}
    for word, *rest in filter(None, map(str.split, (root / "tools/layers.txt").read_text().splitlines())):
        if word == "layer":
            layer = rest[0]
        elif word == "public":
            layers.setdefault(layer, []).extend(name for name in rest if "/" not in name)
    return layers


def prose(lines: list[str]) -> Iterator[str]:
    """A comment as blocks of Markdown. What is indented is a sample or a table."""
    for kind, group in groupby(lines, lambda line: line and ("indented" if line.startswith("    ") else "text")):
        if kind == "indented":
            yield "```\n" + "\n".join(line[4:] for line in group) + "\n```"
        elif kind:
            pieces = re.split(r"(`[^`]*`)", "\n".join(group))
            pieces[::2] = map(mark_up, pieces[::2])
            yield "".join(pieces)


def mark_up(text: str) -> str:
    text = re.sub(r"([<*])", r"\\\1", text)
    text = re.sub(r"\bdocs/([\w-]+\.md)", r"[\1](../\1)", text)
    return re.sub(r"\b(tr|TR)_\w+", r"`\g<0>`", text)


def shown(declaration: Declaration) -> str:
    """As a caller needs it: with no body, attributes or private members."""
    text = declaration.text
    if macro := re.match(r"#define \w+\(.*?\)", text):
        return macro[0]
    if text.startswith("TR_PLAIN_"):
        return declaration.name
    if text.startswith("static inline"):
        return declaration.code.removeprefix("static inline ").partition(" {")[0] + ";"
    if text.startswith("TR_API"):
        text = re.sub(r"\s+TR_PRINTF_\(.*?\)|\bTR_(API|NORETURN_|COLD_) ", "", text)
        return text.replace("\n" + " " * len("TR_API "), "\n")
    text = re.sub(r"^    .*\w_(\[\w+\])?;.*\n", "", text, flags=re.MULTILINE)
    return text.replace("TR_BUILTIN_STRUCT", "TR_STRUCT")


def entry_blocks(entry: Entry) -> Iterator[str]:
    if entry.title and "macros" not in entry.title:
        yield f"### {mark_up(entry.title)}"
    if entry.title or entry.public or not entry.declarations:
        yield from prose(entry.notes)
    if entry.public:
        yield "```c\n" + "\n".join(map(shown, entry.public)) + "\n```"
        yield from prose(entry.doc)


def page(layer: str, headers: list[Header]) -> str:
    blocks = [BANNER, f"# Reference: {layer}", " · ".join(["[Index](README.md)", *(link("", h) for h in headers)])]
    for header in headers:
        blocks += [f"## {header.path.name}", *prose(header.intro)]
        for entry in header.entries:
            blocks += entry_blocks(entry)
    return "\n\n".join(blocks) + "\n"


def link(file: str, header: Header) -> str:
    return f"[{header.path.name}]({file}#{header.path.stem}h)"


def summary(header: Header) -> str:
    return mark_up(re.split(r"\.(?: |$)", " ".join(header.intro))[0])


def pages(root: Path, headers: list[Header], unstable: list[Header]) -> dict[str, str]:
    by_name = {header.path.stem: header for header in headers}
    result: dict[str, str] = {}
    index = [BANNER, "", INDEX]
    for layer, names in layers_of(root).items():
        own = [by_name[name] for name in names]
        result[f"{layer}.md"] = page(layer, own)
        index.append(f"| **{layer}** | |")
        index += [f"| {link(f'{layer}.md', header)} | {summary(header)} |" for header in own]
    index.append(UNSTABLE)
    index += [f"| [{h.path.name}](../../{h.path.relative_to(root)}) | {summary(h)} |" for h in unstable]
    return result | {"README.md": "\n".join(index) + "\n"}


def omissions(header: Header) -> Iterator[str]:
    """A comment speaks for all that follows it up to a blank line. What has several parts needs one only once."""
    described = {each.name for entry in header.entries if entry.doc for each in entry.declarations}
    public = [each for entry in header.entries for each in entry.public]
    for each in public:
        if each.name not in described and "///<" not in each.text.splitlines()[-1]:
            yield f"{header.path}:{each.line}: {each.name} has no comment"
    if any(each.text.startswith("TR_API") for each in public) and "thread" not in " ".join(header.intro):
        yield f"{header.path}:1: the first comment does not say which threads may call these"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="only compare")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2], help="the checkout")
    arguments = parser.parse_args()

    headers, unstable = read_headers(arguments.root), read_headers(arguments.root, "unstable")
    faults = [fault for header in headers + unstable for fault in omissions(header)]

    folder: Path = arguments.root / FOLDER
    wanted = pages(arguments.root, headers, unstable)
    for name in sorted(wanted.keys() | {path.name for path in folder.glob("*.md")}):
        path = folder / name
        if path.exists() and path.read_text(encoding="utf-8") == wanted.get(name):
            continue
        if arguments.check:
            faults.append(f"{path}: out of date; run `make api`")
        elif name in wanted:
            path.write_text(wanted[name], encoding="utf-8")
        else:
            path.unlink()

    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
