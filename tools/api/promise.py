#!/usr/bin/env python3
"""Holds the public headers and the troupe command to the list of what was promised.

    tools/api/promise.py TROUPE [--add] [--root FOLDER]

A line of the list is one thing that a program may rely on. One that is no longer true is a failure, and so is what is
offered but not listed. --add lists that; nothing here ever takes a line away. A limit is promised as a
least value, so it may rise.
"""

from __future__ import annotations

import argparse
import math
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from headers import Declaration, read_headers

LIST = "tools/api/promised.txt"
LIMIT = re.compile(r"TR_(\w+_)?MAX_\w+|TR_\w+_SIZE")


def split(text: str, separator: str) -> list[str]:
    """The parts between the separators that are outside all brackets and quotes."""
    parts = [""]
    depth = 0
    for token in re.findall(r'"(?:\\.|[^"\\])*"|.', text):
        depth += (token in "({[") - (token in ")}]")
        if token == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def inside(code: str, brackets: str) -> str:
    return code[code.index(brackets[0]) + 1 : code.rindex(brackets[1])]


def without_parameter_names(code: str) -> str:
    """Those are free to change."""
    code = re.sub(r"\(\*\w+\)(?=\()", "(*)", code) if "(*" in code.partition("(")[2] else code
    return re.sub(r"(?:(?<=\w) |(?<=\*))\w+(?=(\[\w*\])?[,)])", "", code)


def evaluate(expression: str) -> int:
    """Limits are written as 64, 1 << 20 or 2 * 3600."""
    product, _, shift = expression.partition("<<")
    return math.prod(map(int, product.split("*"))) << int(shift or 0)


def enumerators(owner: str, members: list[str]) -> Iterator[str]:
    base, step = "0", -1
    for member in members:
        name, _, value = (part.strip() for part in member.partition("="))
        base, step = (value, 0) if value else (base, step + 1)
        if name.endswith("VERSION"):
            yield f"constant {name}"
        elif LIMIT.fullmatch(name) and not owner:
            yield f"limit {name} >= {evaluate(value)}"
        elif not name.endswith("_"):
            number = str(int(base) + step) if re.fullmatch(r"-?\d+", base) else base + (f" + {step}" if step else "")
            yield f"constant {name} = {number}" + (f" of {owner}" if owner else "")


def members(owner: str, body: str) -> Iterator[str]:
    """With their places among the public ones, which an initialiser without names relies on."""
    place = 0
    for member in split(body, ";"):
        if "{" in member:
            head, tail = member[: member.index("{")].split(), member[member.rindex("}") + 1 :].strip()
            if head[0] == "enum":
                yield from enumerators(head[-1], split(inside(member, "{}"), ","))
            else:
                yield from members(f"{owner}.{tail}", inside(member, "{}"))
            member = f"{' '.join(head)} {tail}"
        first, *others = split(member, ",")
        base = re.sub(r"[ *]+\w+(\[.*\])?$", "", first)
        for each in [first, *(f"{base} {other}" for other in others)]:
            if "(" in each:
                result, _, parameters = each.partition(")(")
                each = f"{result})({without_parameter_names(parameters)}"
            if not re.search(r"_(\[.*\])?$", each):
                place += 1
                yield f"member {owner} {place:02}: {each}"


def fields(owner: str, text: str) -> Iterator[str]:
    """With their defaults, which a scene that leaves them out relies on."""
    for place, field in enumerate(split(text, " "), 1):
        kind, name, *options = split(field[1:-1], ",")
        defaults = "".join(f", {option}" for option in options if option.startswith((".init", ".text")))
        yield f"field {owner} {place:02}: {kind} {name}{defaults}"


def promises_of(declaration: Declaration) -> Iterator[str]:
    code, name = declaration.code, declaration.name
    if macro := re.match(r"#define \w+\((.*?)\)", code):
        yield f"macro {name}({', '.join(p if p == '...' else '_' for p in split(macro[1], ','))})"
    elif code.startswith("#define"):
        yield f"constant {name}" + ("" if "VERSION" in name else f" = {code.split(maxsplit=2)[2]}")
    elif code.startswith(("TR_STRUCT", "TR_BUILTIN_STRUCT")):
        yield f"declared {name}"
        yield from fields(name, inside(code, "()").partition(",")[2])
    elif code.startswith("TR_ENUM"):
        yield f"declared {name}"
        yield from enumerators(name, split(inside(code, "()"), ",")[1:])
    elif code.startswith(("TR_ASSET", "TR_PLAIN_")):
        yield f"declared {name}"
    elif code.startswith(("enum", "typedef enum")):
        owner = name if code.startswith("typedef") else ""
        yield from enumerators(owner, split(inside(code, "{}"), ","))
    elif re.match(r"(typedef )?(struct|union) \w+ \{", code):
        yield f"type {name}"
        yield from members(name, inside(code, "{}"))
    elif code.startswith("static const"):
        yield f"constant {code.removeprefix('static const ').rstrip(';')}"
    elif "(" in code:
        signature = re.sub(r"^(TR_API|static inline) |\bTR_[A-Z]+_\b(\(.*?\))? ?| \{.*|;", "", code).strip()
        yield ("" if code.startswith("typedef") else "function ") + without_parameter_names(signature)
    else:
        yield f"type {name}"


def promises_of_command(troupe: str) -> Iterator[str]:
    def listed(pattern: str, *words: str) -> list[str]:
        text = subprocess.run([troupe, *words, "--help"], check=True, capture_output=True, text=True).stdout
        return re.findall(pattern, text.partition("Commands:" if not words else "Options:")[2], re.MULTILINE)

    for command in listed(r"^  ([a-z]+) "):
        yield f"troupe {command}"
        for option in listed(r"^  (-\S+(?:,? \S+)*?)(?:  |$)", command):
            takes = " VALUE" if re.search(r"[ =][A-Z]", option) else ""
            yield from (f"troupe {command} {flag}{takes}" for flag in re.findall(r"(?<!\S)-[\w-]+", option))


def offered(root: Path, troupe: str) -> set[str]:
    promises = set(promises_of_command(troupe))
    for header in read_headers(root):
        promises.add(f"{header.path.name}: exists")
        for entry in header.entries:
            for declaration in entry.public:
                promises.update(f"{header.path.name}: {promise}" for promise in promises_of(declaration))
    return promises


def broken(promised: set[str], now: set[str]) -> list[str]:
    """What is offered no longer, less the limits that have only risen."""
    limits = dict(line.split(" >= ") for line in now if " >= " in line)

    def has_risen(line: str) -> bool:
        name, _, least = line.partition(" >= ")
        return name in limits and int(limits[name]) > int(least)

    return sorted(line for line in promised - now if not has_risen(line))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("troupe", help="the built command")
    parser.add_argument("--add", action="store_true", help="list what is new")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2], help="the checkout")
    arguments = parser.parse_args()

    path: Path = arguments.root / LIST
    promised = set(path.read_text(encoding="utf-8").splitlines())
    now = offered(arguments.root, arguments.troupe)
    if arguments.add:
        promised |= now
        path.write_text("".join(f"{line}\n" for line in sorted(promised)), encoding="utf-8")

    gone, unlisted = broken(promised, now), sorted(now - promised)
    for line in gone:
        print(f"{LIST}: promised, but gone or changed: {line}", file=sys.stderr)
    for line in unlisted:
        print(f"{LIST}: not listed; `make api` promises it for good: {line}", file=sys.stderr)
    return 1 if gone or unlisted else 0


if __name__ == "__main__":
    sys.exit(main())
