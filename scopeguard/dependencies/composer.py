"""composer.json and composer.lock."""

import re
from collections.abc import Iterator
from typing import Any

from scopeguard.dependencies.model import Choice, Lock, Manifest, Pin, Requirement, Setting
from scopeguard.dependencies.values import describe, grouped, items, settings, string, table
from scopeguard.dependencies.versions import span
from scopeguard.formats import json_file

SECTIONS = ("require", "require-dev")
COMMIT = r"[0-9a-f]{40,64}"
# Composer runs scripts, plugins and autoloaded files, so every key but these is a setting.
DESCRIPTION = {
    *("name", "description", "version", "keywords", "homepage", "readme", "time", "license"),
    *("authors", "support", "funding", "suggest", "abandoned", "archive", "_comment", "$schema"),
    *("conflict", "scripts-descriptions", "extra.branch-alias", "extra.thanks"),
    *("config.sort-packages", "config.optimize-autoloader", "config.process-timeout"),
}
# What Composer takes from the lock file on trust, and not from the package itself.
TRUSTED = ("type", "autoload", "bin", "include-path", "target-dir", "replace", "provide")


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
    if re.search(r"dev-|-dev|#|\sas\s", wanted):  # a branch, a commit, or one version as another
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
    return Lock(entries, _pins, choices, settings(tree, "aliases", "platform-overrides"))


def _pins(name: str, package: dict[str, Any]) -> Iterator[Pin]:
    version, trusted = string(package.get("version")), describe(package, TRUSTED)
    for origin in (table(package, "dist"), table(package, "source")):
        url, reference = string(origin.get("url")), string(origin.get("reference"))
        digest = f"{reference} {origin.get('shasum') or ''} {trusted}"
        # A download names its version or commit; what is left of its URL is the source.
        source = url.replace(reference, "{commit}") if re.fullmatch(COMMIT, reference) else url
        source = re.sub(
            rf"(?<=[/-])v?{re.escape(version.lstrip('v'))}(?=[-./])", "{version}", source
        )
        if "../" in trusted:
            source += " (with files from outside the package)"
        if origin or not (package.get("dist") or package.get("source")):
            yield Pin(name, version, source, digest)


def _links(tree: dict[str, Any], section: str) -> dict[str, Any]:
    """PHP writes an empty table as a list."""
    return table(tree.get(section) or None)
