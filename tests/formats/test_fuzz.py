"""Damaged and hostile files get an answer or `Unreadable`: no crash, and no long wait."""

import contextlib
import random
import time
import tomllib
from importlib.resources import files

from dependencies import test_dependencies, test_locks
from settings import test_checks, test_keys

from scopeguard.dependencies import review
from scopeguard.errors import Unreadable
from scopeguard.markers.search import added, network_uses, suppressions
from scopeguard.settings.keys import changed_keys

SAMPLES = [
    ("pyproject.toml", test_checks.PYPROJECT),
    ("pyproject.toml", test_dependencies.PYPROJECT),
    ("setup.cfg", test_checks.SETUP),
    ("package.json", test_checks.PACKAGE),
    ("package.json", test_dependencies.PACKAGE),
    ("Makefile", test_checks.MAKEFILE),
    ("pom.xml", test_checks.POM),
    ("build.gradle", test_checks.GRADLE),
    ("vite.config.js", test_checks.VITE),
    ("app.yaml", test_keys.YAML),
    ("requirements.txt", test_dependencies.REQUIREMENTS),
    ("pnpm-workspace.yaml", test_dependencies.WORKSPACE),
    ("go.mod", test_dependencies.GO),
    ("Cargo.toml", test_dependencies.CARGO),
    ("CLAUDE.md", "---\ncommand: ./a.sh\n---\n@a.md `@b.md`\n```\n@c.md\n```\n"),
    ("a.py", "import socket  # noqa: E402\n"),
    *((name, test_locks.fill(template)) for name, template in test_locks.LOCKS),
]
PIECES = [
    *"\"'\\{}[]()<>:=,.#@*&!$%`|-/\t\n \0é",
    *("[]", "{}", "1", "null", "true", '""', "$(", "/*", "\\ud800", "- ", "<<: ", "```\n", "\\\n"),
]
POLICY = tomllib.loads(files("scopeguard.policies").joinpath("checks.toml").read_text())
KEYS = [key for keys in POLICY["protect"]["checks"]["keys"].values() for key in keys]


def read_every_way(name, old, new):
    with contextlib.suppress(Unreadable):
        assert all(seen.message for seen in changed_keys(name, old, new, KEYS))
    with contextlib.suppress(Unreadable):
        assert all(seen.message for seen in review(name, old, new))
    markers = suppressions(name, new)
    assert set(added(suppressions(name, old), markers, new)) <= set(markers)
    assert all(use.line <= new.count(b"\n") + 1 for use in network_uses(name, new))


def damage(text, generator):
    for _ in range(generator.randint(1, 3)):
        start = generator.randrange(len(text) + 1)
        end = start + generator.choice([0, 0, 1, 5])
        if generator.random() < 0.5 and text.count('"', start) > 1:  # a value of another type
            start = text.index('"', start)
            end = text.index('"', start + 1) + 1
        text = text[:start] + generator.choice(PIECES) + text[end:]
    return text


def test_damaged_files():
    generator = random.Random(1)
    for name, text in SAMPLES * 40:
        sides = [text.encode(), damage(text, generator).encode()]
        generator.shuffle(sides)
        read_every_way(name, *sides)


def test_long_repetitions_take_no_long_time():
    generator = random.Random(2)
    for name, text in SAMPLES * 3:
        start = generator.randrange(len(text))
        piece = generator.choice([text[start : start + generator.randint(1, 12)], *PIECES[:20]])
        new = text[:start] + piece * (30_000 // len(piece)) + text[start:]
        began = time.process_time()
        read_every_way(name, text.encode(), new.encode())
        assert time.process_time() - began < 5, (name, start, piece)
