"""Python manifests: pyproject.toml, Pipfile and setup.cfg."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from scopeguard.dependencies.model import Manifest, Requirement, Setting
from scopeguard.dependencies.pip import canonical, extras, requirement
from scopeguard.dependencies.values import describe, items, settings, string, table
from scopeguard.dependencies.versions import span
from scopeguard.formats import read_documents, toml_file
from scopeguard.formats.document import Key

# Where requirement lines are listed; `*` is any group or environment.
LISTS = """
    build-system.requires project.dependencies project.optional-dependencies.* dependency-groups.*
    tool.uv.dev-dependencies tool.uv.constraint-dependencies tool.uv.build-constraint-dependencies
    tool.uv.override-dependencies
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
    tool.uv.index-strategy tool.uv.allow-insecure-host
    tool.uv.dependency-metadata tool.uv.extra-build-dependencies tool.hatch.env.requires
    tool.hatch.metadata.hooks
"""
SETUP_LISTS = (
    *("options.install_requires", "options.setup_requires", "options.tests_require"),
    "metadata.requires_dist",
)
SOURCE_KEYS = (
    *("git", "url", "path", "file", "source", "index"),
    *("branch", "tag", "rev", "ref", "subdirectory"),
)


def pyproject(path: str, data: bytes) -> Manifest:
    document = toml_file.document(data)
    tree = document.tree
    own = _own_name(tree)
    rows, asks_for_itself = [], False
    for section, lines in _sections(tree, LISTS):
        for position, line in enumerate(items(lines)):
            if isinstance(line, dict) and "include-group" in line:
                continue
            named = requirement(string(line), str(section), (*section, position))
            # A project that asks for its own extras gains nothing that it does not list here.
            is_own = named[0].name == own.value and len(named) > 1 and not named[0].source
            if section[-1] == "override-dependencies":
                rows += [replace(row, override=True) for row in named]
            elif not is_own or any("build" in str(name) for name in section):
                rows += named
            else:
                asks_for_itself = True
                if section[0] != "project":  # `pip install --group` takes that name from the index
                    rows.append(Requirement(own.value, at=named[0].at))
    for section, entries in _sections(tree, TABLES):
        rows += _named_requirements(entries, section)
    members = set()
    for name, source in table(tree, "tool", "uv", "sources").items():
        at = ("tool", "uv", "sources", name)
        if source == {"workspace": True}:
            members.add(canonical(name))
        else:
            rows.append(Requirement(canonical(name), source=str(source), section="sources", at=at))
    rows = [
        replace(row, internal=True, source="the workspace") if row.name in members else row
        for row in rows
    ]
    return Manifest(
        rows,
        settings(tree, *SETTINGS.split()),
        name=own,
        asks_for_itself=asks_for_itself,
        lines=document.lines,
    )


def pipfile(path: str, data: bytes) -> Manifest:
    document = toml_file.document(data)
    rows = [
        row
        for section, entries in document.tree.items()
        if section not in ("source", "requires", "scripts", "pipenv")
        for row in _named_requirements(entries, (section,))
    ]
    return Manifest(rows, settings(document.tree, "source", "pipenv"), lines=document.lines)


def setup_cfg(path: str, data: bytes) -> Manifest:
    [document] = read_documents(path, data)
    rows, steering, own_name = [], {}, Setting("")
    for section, options in document.tree.items():
        for option, value in options.items() if isinstance(options, dict) else ():
            # setuptools takes `Install-Requires` for `install_requires`.
            name, at = f"{section}.{option.lower().replace('-', '_')}", (section, option)
            if name in SETUP_LISTS or section == "options.extras_require":
                for line in value.split("\n" if "\n" in value else ";"):
                    if line := line.partition(" #")[0].strip():
                        rows += requirement(line, name, at)
            elif name == "options.dependency_links" or section == "easy_install":
                steering[name] = Setting(value, at)
            elif name == "metadata.name":
                own_name = Setting(canonical(value), at)
    return Manifest(rows, steering, name=own_name, lines=document.lines)


def _own_name(tree: Any) -> Setting:
    at = ("project",) if "name" in table(tree, "project") else ("tool", "poetry")
    return Setting(canonical(string(table(tree, *at).get("name"))), (*at, "name"))


def _named_requirements(entries: Any, section: Key) -> Iterator[Requirement]:
    for written, value in table(entries).items():
        name, at = canonical(written), (*section, written)
        for choice in value if isinstance(value, list) else [value]:
            entry = {"version": choice} if isinstance(choice, str) else table(choice)
            version, source = string(entry.get("version")), describe(entry, SOURCE_KEYS)
            if name != "python":
                yield Requirement(name, version, span(version), source, str(section), at=at)
                yield from extras(name, list(map(string, items(entry.get("extras")))), at)


def _sections(tree: Any, patterns: str) -> Iterator[tuple[Key, Any]]:
    for pattern in patterns.split():
        found: list[tuple[Key, Any]] = [((), tree)]
        for wanted in pattern.split("."):
            found = [
                ((*key, name), child)
                for key, parent in found
                for name, child in table(parent).items()
                if wanted in (name, "*")
            ]
        yield from found
