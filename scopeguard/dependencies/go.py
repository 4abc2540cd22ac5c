"""go.mod, go.work and go.sum."""

import re
from collections.abc import Iterator

from scopeguard.dependencies.model import Lock, Manifest, Pin, Requirement, Setting
from scopeguard.dependencies.values import by_name
from scopeguard.dependencies.versions import span
from scopeguard.formats.document import numbered_lines
from scopeguard.formats.text import decode, shorten

# Directives about the module itself, which bring in no code.
HARMLESS = {"go", "toolchain", "retract", "exclude", "godebug"}


def go_mod(path: str, data: bytes) -> Manifest:
    rows, directives, own_name = [], {}, Setting("")
    for number, (verb, *words) in _directives(decode(data)):
        at = (number, number)
        if verb == "require" and len(words) == 2:
            module, version = words
            rows.append(Requirement(_name(module), version, span(version), section=module, at=at))
        elif verb == "replace" and "=>" in words:
            arrow = words.index("=>")
            directives[" ".join([verb, *words[:arrow]])] = Setting(" ".join(words[arrow + 1 :]), at)
        elif verb in ("tool", "use", "ignore") and len(words) == 1:  # `./...` skips an `ignore`
            directives[f"{verb} {words[0]}"] = Setting(words[0], at)
        elif verb == "module":
            own_name = Setting(_name("".join(words)), at)
        elif verb not in HARMLESS:
            raise ValueError(f"it has the line {shorten(' '.join([verb, *words]))}")
    return Manifest(rows, directives, name=own_name, lines=numbered_lines)


def go_sum(path: str, data: bytes) -> Lock:
    pins = []
    for words in filter(None, map(str.split, decode(data).split("\n"))):
        if len(words) != 3:
            raise ValueError(f"it has the line {shorten(' '.join(words))}")
        pins.append(Pin(words[0], words[1], hash=words[2]))
    return Lock(by_name(pins))


def _name(module: str) -> str:
    """`example.com/a/v2` is the next major version of `example.com/a`."""
    return re.sub(r"/v(?:[2-9]|[1-9]\d+)$", "", module)


def _directives(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and words, led by the verb of the block that it stands in."""
    block: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        tokens = re.findall(r'//.*|"[^"]*"|[()]|(?:[^\s()/]|/(?!/))+', line)
        words = [token.strip('"') for token in tokens if not token.startswith("//")]
        if not block and words[1:] == ["("]:
            block = words[:1]
        elif block and words == [")"]:
            block = []
        elif words and words[1:] != ["(", ")"]:
            yield number, block + words
    if block:
        raise ValueError("a block is not closed")
