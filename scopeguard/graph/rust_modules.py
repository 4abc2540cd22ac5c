"""Rust files that are compiled only for tests: those behind `#[cfg(test)] mod`."""

import re
from collections.abc import Iterator

from scopeguard.graph.files import Files, as_text, base_name, child, join, parent
from scopeguard.graph.places import stem

FOR_TESTS = r"#!?\[cfg\((?:all\((?:[^()]*,\s*)?)?test\b"
_ATTRIBUTES = r"((?:#\[[^\]]*+\]\s*+|//.*\s*+){0,50}+)"
_MODULE = rf"(?m)^[ \t]*+{_ATTRIBUTES}(?:pub(?:\([\w: ]*\))?\s+)?mod\s+(?:r#)?(\w+)\s*;"
_ROOTS = ("lib.rs", "main.rs", "mod.rs")


def _declarations(data: bytes) -> list[tuple[str, str, bool]]:
    """Each `mod name;`, with its `#[path]`, and whether only tests compile it."""
    found = []
    for attributes, name in re.findall(_MODULE, as_text(data)):
        attributes = re.sub(r"(?m)^\s*//.*", "", attributes)
        path = re.search(r'path\s*=\s*"([^"]+)"', attributes)
        found.append((name, path[1] if path else "", bool(re.search(FOR_TESTS, attributes))))
    return found


def test_chain(files: Files, path: str, seen: tuple[str, ...] = ()) -> tuple[str, ...]:
    """From the file with the attribute to this one. Empty if the product compiles it too."""
    chains = []
    for owner, only_tests in _owners(files, path):
        above = () if only_tests or owner in seen else test_chain(files, owner, (*seen, path))
        chains.append((owner, path) if only_tests else (*above, path) if above else ())
    if re.search(r"(?m)^#!\[cfg\(test\)\]", files.text(path)):
        return "#![cfg(test)]", path
    return chains[0] if chains and all(chains) else ()


def _owners(files: Files, path: str) -> Iterator[tuple[str, bool]]:
    module = parent(path) if base_name(path) == "mod.rs" else child(parent(path), stem(path))
    home = parent(module)
    usual = [*(child(home, name) for name in _ROOTS), f"{home}.rs"]
    # With `#[path]`, `parser.rs` may keep its tests in `parser_tests.rs`.
    beside = [
        child(home, n) for n in files.names(home) if n.endswith(".rs") and stem(n) in stem(path)
    ]
    if "src/" not in path:  # only `#[path]` leads out of there
        crate = parent(files.nearest(home, "Cargo.toml") or "")
        beside += [each for each in files.below(child(crate, "src")) if each.endswith(".rs")]
    for owner in dict.fromkeys([*usual, *beside]):
        if owner != path and files.is_file(owner):
            for name, given, only_tests in files.parsed(owner, _declarations):
                is_usual = not given and owner in usual and name == base_name(module)
                if is_usual or (given and join(parent(owner), given) == path):
                    yield owner, only_tests
