"""From the name of a module to the files that it may be."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from scopeguard.formats.tree import leaves
from scopeguard.graph.files import (
    Files,
    ReaderInput,
    base_name,
    child,
    is_below,
    join,
    parent,
    upward,
)
from scopeguard.graph.places import Places, ending, stem
from scopeguard.graph.readers.data import strings, table, tree_or_nothing

_JS_ENDINGS = (".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", ".jsx", ".tsx", ".json")


def python_module(source: ReaderInput, name: str) -> list[str]:
    """The search path is not known, so each likely start is tried."""
    dots = len(name) - len(name.lstrip("."))
    relative = name[dots:].replace(".", "/")
    if not re.fullmatch(r"[\w/]*", relative):
        return []
    if dots:
        starts = list(upward(source.home))[dots - 1 : dots]
    else:
        above = list(upward(source.home))
        starts = [source.directory, *above]
        starts += [child(place, "src") for place in starts]
    for start in dict.fromkeys(starts):
        for suffix in ("/__init__.py", ".py"):
            path = child(start, relative).rstrip("/") + suffix
            if path in source.files.ids:
                return [path]
    # A tool may have put another directory on the path.
    is_tool = not dots and source.node.directory is not None
    return tools_named(source.files, f"{name}.py") if is_tool else []


def tools_named(files: Files, name: str) -> list[str]:
    """The files of that name in any directory of tooling."""
    return list(_tools(files).get(name, ()))


@lru_cache(maxsize=2)
def _tools(files: Files) -> dict[str, list[str]]:
    places, found = Places(files), dict[str, list[str]]()
    for path in sorted(files.ids):
        if places.of_directory(parent(path)) == "tooling":
            found.setdefault(base_name(path), []).append(path)
    return found


def javascript_module(source: ReaderInput, name: str) -> list[str]:
    """The file that an import names, after those that would take its place if they were added."""
    name = re.sub(r"^<rootDir>/?", "./", name)
    if name.startswith("."):
        bases = source.at(source.home).spellings(name)[:1] + source.spellings(name)
    elif alias := re.match(r"[@~#]/(.*)|((?:src|lib|app)/.*)", name):
        project = parent(source.files.nearest(source.home, "package.json") or "")
        bases = [child(project, start + (alias[1] or alias[2])) for start in ("src/", "")]
    else:
        bases = list(_workspace_module(source, name))
    for base in bases:
        tried = []
        for path in _javascript_candidates(source.files, base):
            tried += [path] if ending(path) in _JS_ENDINGS else []
            if source.files.is_file(path):
                return list(dict.fromkeys([*tried, path]))
    return []


def _javascript_candidates(files: Files, base: str) -> Iterator[str]:
    yield base
    if ending(base) in (".js", ".mjs", ".cjs", ".jsx"):  # TypeScript imports by the output's name
        yield child(parent(base), stem(base) + ending(base).replace("j", "t"))
    yield from (base + each for each in _JS_ENDINGS)
    if files.is_directory(base):
        yield from filter(files.is_file, (f"{base}/jest-preset{each}" for each in _JS_ENDINGS))
        manifest = package(files, child(base, "package.json"))
        entries = (value for _, value in leaves([manifest.get("main"), manifest.get("exports")]))
        yield from filter(None, (join(base, each) for each in entries if isinstance(each, str)))
        yield from (child(base, f"{at}index{each}") for at in ("", "src/") for each in _JS_ENDINGS)


def _workspace_module(source: ReaderInput, name: str) -> Iterator[str]:
    found = re.fullmatch(r"(@[\w.-]+/[\w.-]+|[\w.-]+)(?:/(.*))?", name)
    for path, package_name in packages(source.files).items() if found else ():
        if found and package_name == found[1] and "/" in path:
            exports = package(source.files, path).get("exports")
            named = exports.get(f"./{found[2]}") if isinstance(exports, dict) else None
            targets = [value for _, value in leaves(named) if isinstance(value, str)]
            yield from filter(None, (join(parent(path), t) for t in [*targets, found[2] or "."]))


def package(files: Files, path: str) -> dict[str, Any]:
    return tree_or_nothing(files, path) if files.is_file(path) else {}


@lru_cache(maxsize=2)
def packages(files: Files) -> dict[str, str]:
    """Each package.json, with its package's name."""
    return {
        path: str(package(files, path).get("name", ""))
        for path in files.ids
        if base_name(path) == "package.json"
        if not {"node_modules", "fixtures", "__fixtures__"}.intersection(path.split("/"))
    }


def console_scripts(pyproject: dict[str, Any]) -> dict[str, Any]:
    return table(pyproject, "project", "scripts") | table(pyproject, "tool", "poetry", "scripts")


def installed_program(source: ReaderInput, name: str) -> list[str]:
    """The file behind a command that the project's own manifests install."""
    files, found = source.files, list(_npm_programs(source.files).get(name, ()))
    if manifest := files.nearest(source.directory, "pyproject.toml"):
        for target in strings(console_scripts(tree_or_nothing(files, manifest)).get(name)):
            found = found + python_module(source.at(parent(manifest)), target.partition(":")[0])
    return found


@lru_cache(maxsize=2)
def _npm_programs(files: Files) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path, name in packages(files).items():
        programs = package(files, path).get("bin")
        for command, target in (table(programs) or {base_name(name): programs}).items():
            paths = (join(parent(path), each) for each in strings(target))
            found.setdefault(command, []).extend(filter(None, paths))
    return found


def ruby_module(source: ReaderInput, name: str) -> list[str]:
    above = list(upward(source.home))
    starts = [*above, *(child(place, each) for place in above for each in ("lib", "test", "spec"))]
    paths = (join(start, name + suffix) for start in starts for suffix in (".rb", ""))
    return [path for path in paths if path in source.files.ids][:1]


def go_package(source: ReaderInput, name: str) -> list[str]:
    """The files of a package in this module, without its tests."""
    directory = source.find_directory(name) if name.startswith(".") else None
    if manifest := source.files.nearest(source.home, "go.mod"):
        module = re.search(r"(?m)^module\s+(\S+)", source.files.text(manifest))
        if module and is_below(name, module[1]):
            directory = join(parent(manifest), name[len(module[1]) + 1 :])
    if directory is None:
        return []
    names = sorted(source.files.names(directory))
    return [child(directory, n) for n in names if n.endswith(".go") and not n.endswith("_test.go")]
