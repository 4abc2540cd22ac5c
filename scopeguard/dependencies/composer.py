"""composer.json and composer.lock."""

import json
import re
from collections.abc import Iterator
from typing import Any

from scopeguard.dependencies.model import (
    Choice,
    LinkedCommand,
    Lock,
    Manifest,
    Need,
    Pin,
    Requirement,
    Setting,
)
from scopeguard.dependencies.values import describe, grouped, items, settings, string, table
from scopeguard.dependencies.versions import span
from scopeguard.formats import json_file

SECTIONS = ("require", "require-dev")
BRANCH = r"dev-|-dev"
COMMIT = r"[0-9a-f]{40,64}"
# These serve the commits of a repository's forks, or of its pull requests, under its own address.
FORGE = r"(?i)git(?:hub|lab|ea)|bitbucket|codeberg|drupalcode|/api/v\d/"
# Composer runs scripts, plugins and autoloaded files, so every key but these is a setting.
DESCRIPTION = {
    *("name", "description", "version", "keywords", "homepage", "readme", "time", "license"),
    *("authors", "support", "funding", "suggest", "abandoned", "archive", "_comment", "$schema"),
    *("conflict", "scripts-descriptions", "extra.branch-alias", "extra.thanks"),
    *("config.sort-packages", "config.optimize-autoloader", "config.process-timeout"),
}
# What Composer takes from the lock file on trust, and not from the package itself.
TRUSTED = ("type", "autoload", "bin", "include-path", "target-dir", "replace", "provide", "extra")


def manifest(path: str, data: bytes) -> Manifest:
    document = json_file.document(data)
    tree = table(document.tree)
    rows = [
        _requirement(section, name, string(wanted))
        for section in SECTIONS
        for name, wanted in _links(tree, section).items()
        if "/" in name  # the others are PHP and its extensions
    ]
    steering: dict[str, Setting] = {}
    for name, value in tree.items():
        if name in ("config", "extra", "scripts") and isinstance(value, dict):
            steering |= {f"{name}.{key}": Setting(each, (name, key)) for key, each in value.items()}
        elif name not in SECTIONS:
            # As text, since the order of repositories and of autoloaded paths counts.
            steering[name] = Setting(str(value), (name,))
    return Manifest(
        rows,
        {name: setting for name, setting in steering.items() if name not in DESCRIPTION},
        name=Setting(string(tree.get("name")).lower(), ("name",)),
        lines=document.lines,
    )


def _requirement(section: str, name: str, wanted: str) -> Requirement:
    at = (section, name)
    if re.search(rf"{BRANCH}|#|\sas\s", wanted):  # a branch, a commit, or one version as another
        return Requirement(name.lower(), source=wanted, section=section, at=at)
    stability = " ".join(sorted(set(re.findall(r"@(?!stable)\w+", wanted))))
    plain = re.sub(r"@\w+", "", wanted)
    # Unlike npm's, this `~0.3` admits every later 0.x.
    majors = span(re.sub(r"~(0\.\d+)(?![.\d])", r">=\1 <1", plain), semver=True)
    return Requirement(name.lower(), plain, majors, stability, section, at=at)


def lock(path: str, data: bytes) -> Lock:
    tree = table(json_file.load(data))
    packages = list(map(table, items(tree.get("packages")) + items(tree.get("packages-dev"))))
    entries = grouped((string(package.get("name")).lower(), package) for package in packages)
    choices = {
        Choice(name.lower(), string(wanted), string(locked.get("version")))
        for package in packages
        for name, wanted in _links(package, "require").items()
        for locked in entries.get(name.lower(), [])[:1]
    }
    commands = {name: set(_commands(locked)) for name, locked in entries.items()}
    needs = [
        Need(user, name.lower())
        for user, locked in entries.items()
        for name in _links(locked[0], "require")
    ]
    steering = settings(tree, "aliases", "platform-overrides")
    return Lock(entries, _pins, choices, steering, commands, lambda: needs)


def _commands(packages: list[dict[str, Any]]) -> Iterator[LinkedCommand]:
    for listed in (package.get("bin") for package in packages):
        for target in map(string, [listed] if isinstance(listed, str) else items(listed)):
            yield LinkedCommand(target.rpartition("/")[2].lower(), target)


def _pins(name: str, package: dict[str, Any]) -> Iterator[Pin]:
    version = string(package.get("version"))
    # Composer's releases write the keys of these tables in different orders.
    trusted = json.dumps({key: package[key] for key in TRUSTED if key in package}, sort_keys=True)
    origins = [origin for key in ("dist", "source") if (origin := table(package, key))]
    references = {string(origin.get("reference")) for origin in origins}
    oddities = {
        "a branch": re.search(BRANCH, version),
        "two different commits": sum(bool(re.fullmatch(COMMIT, each)) for each in references) > 1,
        "files from outside the package": "../" in trusted,
    }
    remarks = "".join(f" (with {words})" for words, holds in oddities.items() if holds)
    for origin in origins or [{}]:
        digest = f"{origin.get('reference') or ''} {origin.get('shasum') or ''} {trusted}"
        reference, url = string(origin.get("reference")), string(origin.get("url"))
        commit = reference if re.fullmatch(COMMIT, reference) and re.search(FORGE, url) else ""
        yield Pin(name, version, _source(origin, version) + remarks, digest, commit=commit)


def _source(origin: dict[str, Any], version: str) -> str:
    """All that a download says of itself, but for the version or commit that it names."""
    reference = string(origin.get("reference"))
    rest = {key: origin[key] for key in origin.keys() - {"url", "reference", "shasum"}}
    source = f"{string(origin.get('url'))} {describe(rest)}"
    if re.fullmatch(COMMIT, reference):
        source = source.replace(reference, "{commit}")
    elif reference.lstrip("v") not in ("", version.lstrip("v")):
        source += f" at {reference}"
    number = re.escape(version.lstrip("v"))
    return re.sub(rf"(?<=[/-])v?{number}(?=[-./ ])", "{version}", source).strip()


def _links(tree: dict[str, Any], section: str) -> dict[str, Any]:
    """PHP writes an empty table as a list."""
    return table(tree.get(section) or None)
