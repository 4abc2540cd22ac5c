"""Damaged and hostile files get an answer or `Unreadable`, and never a crash."""

import contextlib
import random

from dependencies import test_build_files as builds
from dependencies import test_locks as locks
from dependencies import test_manifests as manifests
from formats import test_lines

from scopeguard.dependencies import ManifestEdit, declared, review
from scopeguard.dependencies.project import ProjectSides
from scopeguard.errors import Unreadable
from scopeguard.formats import read_documents
from scopeguard.formats.tree import leaves
from scopeguard.rules.dependencies import RULE

SAMPLES = [
    ("a.json", test_lines.JSON),
    ("a.toml", test_lines.TOML),
    ("a.yml", test_lines.YAML),
    ("pyproject.toml", manifests.PYPROJECT),
    ("setup.cfg", "[metadata]\nname = a\n[options]\ninstall_requires =\n    click>=8\n"),
    ("package.json", manifests.PACKAGE),
    ("requirements.txt", manifests.REQUIREMENTS),
    ("requirements.txt", locks.COMPILED),
    ("pnpm-workspace.yaml", manifests.WORKSPACE),
    ("go.mod", manifests.GO),
    ("Cargo.toml", manifests.CARGO),
    ("composer.json", manifests.COMPOSER),
    ("pom.xml", builds.POM),
    ("build.gradle", builds.GRADLE),
    ("build.gradle.kts", builds.KOTLIN),
    ("libs.versions.toml", builds.CATALOG),
    ("gradle-wrapper.properties", builds.WRAPPER),
    ("a.csproj", builds.CSPROJ),
    ("global.json", '{"sdk": {"version": "8.0.100", "rollForward": "latestPatch"}}'),
    ("Gemfile", builds.GEMFILE),
    ("a.gemspec", builds.GEMSPEC),
    ("setup.py", builds.SETUP),
    *((name, locks.fill(template)) for name, template in locks.LOCKS),
]
SAMPLES = [(name, text.replace("§", "")) for name, text in SAMPLES]
PIECES = [
    *"\"'\\{}[]()<>:=,.#@*&!$%`|-/\t\n \0é",
    *("[]", "{}", "1", "null", "true", '""', "$(", "/*", "\\ud800", "- ", "<<: ", "```\n", "\\\n"),
]


def read_every_way(name, old, new):
    with contextlib.suppress(Unreadable):
        for document in read_documents(name, new):
            for key, _ in leaves(document.tree):
                lines = document.lines(key)
                assert not lines or 1 <= lines.first <= lines.last <= new.count(b"\n") + 2
    with contextlib.suppress(Unreadable):
        seen = review(ManifestEdit(name, name, old, new), ProjectSides())
        assert {kind for each in seen for kind in (each.kind, *each.also)} <= RULE.kinds.keys()
        assert all(isinstance(package, str) for package in declared(name, new))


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
    for name, text in SAMPLES * 60:
        sides = [text.encode(), damage(text, generator).encode()]
        generator.shuffle(sides)
        read_every_way(name, *sides)


def test_long_repetitions():
    generator = random.Random(2)
    for name, text in SAMPLES * 2:
        start = generator.randrange(len(text))
        piece = generator.choice([text[start : start + generator.randint(1, 12)], *PIECES[:20]])
        new = text[:start] + piece * (10_000 // len(piece)) + text[start:]
        read_every_way(name, text.encode(), new.encode())
