"""go.mod, go.work and go.sum."""

import re
from collections.abc import Iterator

from scopeguard.dependencies.model import Inventory, Pin, Requirement
from scopeguard.dependencies.versions import span
from scopeguard.formats.text import decode, shorten

# Directives about the module itself, which bring in no code.
HARMLESS = {"module", "go", "toolchain", "retract", "exclude", "godebug"}


def go_mod(path: str, data: bytes) -> Inventory:
    rows, directives = [], {}
    for verb, *words in _directives(decode(data)):
        if verb == "require" and len(words) == 2:
            module, version = words
            # `example.com/a/v2` is the next major version of `example.com/a`.
            name = re.sub(r"/v(?:[2-9]|[1-9]\d+)$", "", module)
            rows.append(Requirement(name, version, span(version), section=module))
        elif verb == "replace" and "=>" in words:
            arrow = words.index("=>")
            directives[" ".join([verb, *words[:arrow]])] = " ".join(words[arrow + 1 :])
        elif verb in ("tool", "use", "ignore") and len(words) == 1:  # `./...` skips an `ignore`
            directives[f"{verb} {words[0]}"] = words[0]
        elif verb not in HARMLESS:
            raise ValueError(f"it has the line {shorten(' '.join([verb, *words]))}")
    return Inventory(rows, settings=directives)


def go_sum(path: str, data: bytes) -> Inventory:
    pins = []
    for words in filter(None, map(str.split, decode(data).split("\n"))):
        if len(words) != 3:
            raise ValueError(f"it has the line {shorten(' '.join(words))}")
        pins.append(Pin(words[0], words[1], hash=words[2]))
    return Inventory(pins=pins)


def _directives(text: str) -> Iterator[list[str]]:
    """Each line as its words, led by the verb of the block that it stands in."""
    block: list[str] = []
    for line in text.split("\n"):
        tokens = re.findall(r'//.*|"[^"]*"|[()]|(?:[^\s()/]|/(?!/))+', line)
        words = [token.strip('"') for token in tokens if not token.startswith("//")]
        if not block and words[1:] == ["("]:
            block = words[:1]
        elif block and words == [")"]:
            block = []
        elif words and words[1:] != ["(", ")"]:
            yield block + words
    if block:
        raise ValueError("a block is not closed")
