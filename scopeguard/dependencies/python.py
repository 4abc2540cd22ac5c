"""Python manifests: pyproject.toml, Pipfile and setup.cfg."""

from collections.abc import Iterator
from typing import Any

from scopeguard.dependencies.model import (
    Inventory,
    Requirement,
    describe,
    items,
    settings,
    string,
    table,
)
from scopeguard.dependencies.pip import canonical, extras, requirement
from scopeguard.dependencies.versions import span
from scopeguard.formats import toml_file
from scopeguard.formats.tree import ABSENT, value_at

# Where requirement lines are listed; `*` is any group or environment.
LISTS = """
    build-system.requires project.dependencies project.optional-dependencies.* dependency-groups.*
    tool.uv.dev-dependencies tool.uv.constraint-dependencies tool.uv.build-constraint-dependencies
    tool.pdm.dev-dependencies.* tool.rye.dev-dependencies tool.flit.metadata.requires
    tool.hatch.envs.*.dependencies tool.hatch.envs.*.extra-dependencies
    tool.hatch.build.hooks.*.dependencies tool.hatch.build.targets.*.hooks.*.dependencies
"""
# Where tables of `name = version` are.
TABLES = """
    tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies
    tool.poetry.requires-plugins tool.pixi.dependencies tool.pixi.pypi-dependencies
    tool.pixi.feature.*.dependencies tool.pixi.feature.*.pypi-dependencies
"""
SETTINGS = """
    build-system.build-backend build-system.backend-path tool.poetry.source tool.pdm.source
    tool.pdm.resolution tool.pdm.plugins tool.rye.sources tool.pixi.workspace.channels
    tool.setuptools.dynamic.dependencies tool.setuptools.dynamic.optional-dependencies
    tool.uv.index tool.uv.index-url tool.uv.extra-index-url tool.uv.find-links tool.uv.pip
    tool.uv.index-strategy tool.uv.allow-insecure-host tool.uv.override-dependencies
    tool.uv.dependency-metadata tool.uv.extra-build-dependencies tool.hatch.env.requires
    tool.hatch.metadata.hooks
"""
SOURCE_KEYS = (
    *("git", "url", "path", "file", "source", "index"),
    *("branch", "tag", "rev", "ref", "subdirectory"),
)


def pyproject(path: str, data: bytes) -> Inventory:
    tree = toml_file.load(data)
    rows = []
    for section, lines in _sections(tree, LISTS.split()):
        for line in items(lines):
            if not (isinstance(line, dict) and "include-group" in line):
                rows += requirement(string(line), section)
    for section, entries in _sections(tree, TABLES.split()):
        rows += named_requirements(entries, section)
    sources = {canonical(name): to for name, to in table(tree, "tool", "uv", "sources").items()}
    members = {name for name, source in sources.items() if source == {"workspace": True}}
    own_name = canonical(string(table(tree, "project").get("name")))
    for name, source in sources.items():
        if name not in members:
            rows.append(Requirement(name, source=str(source), section="tool.uv.sources"))
    return Inventory(
        [
            row._replace(internal=True, source="the workspace") if row.name in members else row
            for row in rows
            # A project that asks for its own extras gains nothing that it does not list here.
            if row.name.partition("[")[0] != own_name or row.source or "build" in row.section
        ],
        settings=settings(tree, *SETTINGS.split()),
    )


def pipfile(path: str, data: bytes) -> Inventory:
    tree = toml_file.load(data)
    sections = [name for name in tree if name not in ("source", "requires", "scripts", "pipenv")]
    rows = [row for section in sections for row in named_requirements(tree[section], section)]
    return Inventory(rows, settings=settings(tree, "source", "pipenv"))


def setup_cfg(path: str, data: bytes) -> Inventory:
    from scopeguard.formats import ini_file

    # setuptools takes `Install-Requires` for `install_requires`.
    tree = {
        name: {key.lower().replace("-", "_"): value for key, value in section.items()}
        for name, section in ini_file.load(data).items()
        if isinstance(section, dict)
    }
    lists = table(tree, "options.extras_require") | settings(
        tree, "options.install_requires", "options.setup_requires", "options.tests_require"
    )
    lists |= settings(tree, "metadata.requires_dist")
    rows = []
    for section, value in lists.items():
        for line in value.split("\n" if "\n" in value else ";"):
            if line := line.partition(" #")[0].strip():
                rows += requirement(line, section)
    return Inventory(rows, settings=settings(tree, "options.dependency_links", "easy_install"))


def named_requirements(entries: Any, section: str) -> Iterator[Requirement]:
    for written, value in table(entries).items():
        name = canonical(written)
        for choice in value if isinstance(value, list) else [value]:
            entry = {"version": choice} if isinstance(choice, str) else table(choice)
            version = string(entry.get("version"))
            if name != "python":
                yield Requirement(
                    name, version, span(version), describe(entry, SOURCE_KEYS), section
                )
                yield from extras(name, [string(extra) for extra in items(entry.get("extras"))])


def _sections(tree: Any, keys: list[str]) -> Iterator[tuple[str, Any]]:
    for key in keys:
        before, star, after = key.partition(".*")
        if (value := value_at(tree, tuple(before.split(".")))) is ABSENT:
            continue
        if not star:
            yield key, value
            continue
        for name, child in table(value).items():
            below = _sections(child, [after[1:]]) if after else [("", child)]
            yield from ((f"{before}.{name}.{rest}", found) for rest, found in below)
