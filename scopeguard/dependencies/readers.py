"""Which reader a file has. Each is imported when a file first needs it."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import NamedTuple

from scopeguard.dependencies.model import Lock, Manifest, Statement
from scopeguard.dependencies.project import ProjectSides
from scopeguard.dependencies.versions import Dialect
from scopeguard.formats.text import file_name, parsing

ManifestReader = Callable[[str, bytes], Manifest]
BuildReader = Callable[[str, bytes, ProjectSides], list[Statement]]


class LockFormat(NamedTuple):
    read: Callable[[str, bytes], Lock]
    dialect: Dialect = "python"
    manifests: tuple[str, ...] = ()  # the files beside it whose ranges it must keep


def manifest_reader(path: str) -> ManifestReader | None:
    match file_name(path):
        case "pyproject.toml":
            from scopeguard.dependencies.python import pyproject as read
        case "pipfile":
            from scopeguard.dependencies.python import pipfile as read
        case "setup.cfg":
            from scopeguard.dependencies.python import setup_cfg as read
        case "package.json":
            from scopeguard.dependencies.npm import package_json as read
        case "pnpm-workspace.yaml":
            from scopeguard.dependencies.npm import pnpm_workspace as read
        case "go.mod" | "go.work":
            from scopeguard.dependencies.go import go_mod as read
        case "cargo.toml":
            from scopeguard.dependencies.cargo import manifest as read
        case "composer.json":
            from scopeguard.dependencies.composer import manifest as read
        case _ if is_requirements(path):
            from scopeguard.dependencies.pip import requirements_file as read
        case _:
            return None
    return read


def is_requirements(path: str) -> bool:
    name = file_name(path)
    return name.endswith((".txt", ".in", ".pip")) and name != "conanfile.txt"


def lock_format(path: str) -> LockFormat | None:
    match file_name(path):
        case "uv.lock":
            from scopeguard.dependencies.python_locks import uv

            return LockFormat(uv, "python", ("pyproject.toml",))
        case "poetry.lock" | "pdm.lock":
            from scopeguard.dependencies.python_locks import poetry

            return LockFormat(poetry, "python", ("pyproject.toml",))
        case name if fnmatchcase(name, "pylock*.toml"):
            from scopeguard.dependencies.python_locks import pylock

            return LockFormat(pylock, "python", ("pyproject.toml",))
        case "pipfile.lock":
            from scopeguard.dependencies.python_locks import pipfile

            return LockFormat(pipfile, "python", ("Pipfile",))
        case "package-lock.json" | "npm-shrinkwrap.json":
            from scopeguard.dependencies.npm_locks import package_lock

            return LockFormat(package_lock, "npm", ("package.json",))
        case "bun.lock":
            from scopeguard.dependencies.npm_locks import bun_lock

            return LockFormat(bun_lock, "npm", ("package.json",))
        case "pnpm-lock.yaml":
            from scopeguard.dependencies import pnpm_lock

            return LockFormat(pnpm_lock.lock, "npm", ("package.json", "pnpm-workspace.yaml"))
        case "yarn.lock":
            from scopeguard.dependencies import yarn_lock

            return LockFormat(yarn_lock.lock, "npm", ("package.json",))
        case "go.sum" | "go.work.sum":
            from scopeguard.dependencies import go

            return LockFormat(go.go_sum)
        case "cargo.lock":
            from scopeguard.dependencies import cargo

            return LockFormat(cargo.lock, "cargo", ("Cargo.toml",))
        case "composer.lock":
            from scopeguard.dependencies import composer

            return LockFormat(composer.lock, "composer", ("composer.json",))
        case name if name == "gems.locked" or name.endswith("gemfile.lock"):
            from scopeguard.dependencies import bundler_lock

            return LockFormat(bundler_lock.lock, "ruby")
        case "packages.lock.json":
            from scopeguard.dependencies import dotnet_json

            return LockFormat(dotnet_json.lock)
        case name if name.endswith("gradle.lockfile"):
            from scopeguard.dependencies import gradle_files

            return LockFormat(gradle_files.lock)
    return None


def build_reader(path: str) -> BuildReader | None:
    match file_name(path):
        case "pom.xml" | "extensions.xml":
            from scopeguard.dependencies.maven import read
        case "setup.py":
            from scopeguard.dependencies.setup_py import read
        case "gradle.properties":
            from scopeguard.dependencies.gradle_files import properties as read
        case "gradle-wrapper.properties" | "maven-wrapper.properties":
            from scopeguard.dependencies.gradle_files import wrapper as read
        case "global.json" | "dotnet-tools.json":
            from scopeguard.dependencies.dotnet_json import tool_versions as read
        case name if name.endswith(".versions.toml"):
            from scopeguard.dependencies.gradle_files import catalog as read
        case name if name.endswith((".gradle", ".gradle.kts")):
            from scopeguard.dependencies.gradle import script as read
        case name if name.endswith(("proj", ".props", ".targets")) or name == "packages.config":
            from scopeguard.dependencies.dotnet import project_file as read
        case name if name.endswith(("gemfile", ".gemspec")) or name == "gems.rb":
            from scopeguard.dependencies.bundler import script as read
        case _:
            return None
    return read


def reader_of(path: str) -> LockFormat | ManifestReader | BuildReader | None:
    return lock_format(path) or manifest_reader(path) or build_reader(path)


def declared(path: str, data: bytes) -> set[str]:
    """The packages from outside that a file asks for or pins. Empty if it has no reader."""
    with parsing("a list of dependencies"):
        if form := lock_format(path):
            lock = form.read(path, data)
            return {name for name in lock.entries if not all(p.internal for p in lock.pins(name))}
        if read := manifest_reader(path):
            return {row.name for row in read(path, data).requirements if not row.internal}
        if read_build := build_reader(path):
            literals = (each for s in read_build(path, data, ProjectSides()) for each in s.literals)
            return {literal.name for literal in literals if literal.is_package}
    return set()
