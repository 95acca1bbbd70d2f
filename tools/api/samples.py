#!/usr/bin/env python3
"""Writes each sample of C in the public headers' comments to FOLDER/HEADER-N.inc, for a test to compile.

    tools/api/samples.py FOLDER
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from headers import Header, read_headers


def samples(header: Header) -> Iterator[str]:
    """What is indented in a comment and ends as C does. Tables and other languages do not."""
    for comment in [header.intro, *(lines for entry in header.entries for lines in (entry.notes, entry.doc))]:
        for indented, lines in groupby(comment, lambda line: line.startswith("    ")):
            text = "\n".join(lines)
            if indented and re.search(r"[;}]( +//.*)?$", text) and not text.lstrip().startswith(("{", "vec4")):
                yield text + "\n"


def main() -> None:
    root = Path(__file__).parents[2]
    for header in read_headers(root) + read_headers(root, "unstable"):
        for number, sample in enumerate(samples(header), 1):
            Path(sys.argv[1], f"{header.path.stem}-{number}.inc").write_text(sample, encoding="utf-8")


if __name__ == "__main__":
    main()
