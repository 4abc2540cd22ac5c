"""pnpm-lock.yaml, in formats 5 to 9."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from scopeguard.dependencies.model import PROJECT, Choice, Lock, Need, Pin
from scopeguard.dependencies.npm import INSTALLED, split_name
from scopeguard.dependencies.npm_locks import LOCAL, elsewhere, pins
from scopeguard.dependencies.values import describe, grouped, string, table
from scopeguard.formats import large_yaml
from scopeguard.formats.text import parsing

# `name@1.0.0` now; `/name@1.0.0(peer@2)` and `/name/1.0.0_peer@2` in earlier formats.
EARLY_KEY = re.compile(r"/((?:@[^/]+/)?[^/@]+)[/@](\d[^_(]*).*")
PLAIN_VERSION = re.compile(r"\d+\.\d+\.\d[^@/]*(?:_[^/]*)?")


def lock(path: str, data: bytes) -> Lock:
    trees = [table(tree) for tree in large_yaml.load_all(data)]
    entries = chain.from_iterable(chain(_packages(tree), _redirects(tree)) for tree in trees)
    choices = {
        Choice(name, wanted, re.split("[(_]", version)[0])
        for tree in trees
        for name, wanted, version in _direct(tree)
    }
    return Lock(grouped(entries), _pins, choices, needs=partial(_needs, trees))


def _needs(trees: list[dict[str, Any]]) -> Iterator[Need]:
    for tree in trees:
        users = [*_packages(tree), *_packages(tree, "snapshots")]
        wanted = [(PROJECT, name, version) for name, _, version in _direct(tree)]
        wanted += [
            (user, name, string(version))
            for user, (_, entry) in users
            for section in INSTALLED
            for name, version in table(entry, section).items()
        ]
        for user, name, version in wanted:
            yield Need(user, name)
            yield Need(user, split_name(version.lstrip("/"))[0])  # what an alias stands for


def _packages(tree: dict[str, Any], section: str = "packages") -> Iterator[tuple[str, Any]]:
    for key, entry in table(tree, section).items():
        early = string(key).startswith("/") and EARLY_KEY.fullmatch(key)
        name, version = early.groups() if early else split_name(string(key))
        yield name, (version, entry)


def _pins(name: str, entry: Pin | tuple[str, Any]) -> Iterator[Pin]:
    if isinstance(entry, Pin):
        yield entry
        return
    version, package = entry
    resolution = table(package, "resolution")
    if "directory" in resolution:
        yield elsewhere(name, f"file:{resolution['directory']}")
    elif resolution.keys() - {"integrity", "tarball"}:
        yield Pin(name, version, describe(resolution))
    else:
        found = {"resolved": resolution.get("tarball"), "integrity": resolution.get("integrity")}
        yield from pins(name, name, found | {"version": version})


def _redirects(tree: dict[str, Any]) -> Iterator[tuple[str, Pin]]:
    """Dependencies that resolve to something other than a version of the package of that name."""
    users = [*table(tree, "packages").values(), *table(tree, "snapshots").values()]
    with parsing("pnpm's lock file", TypeError):
        sections = [user[name] for name in INSTALLED for user in users if user and name in user]
        sections = [*filter(None, sections), *({name: at} for name, _, at in _direct(tree))]
        # Far fewer versions than dependencies are distinct, so the versions are sifted first.
        versions = set(chain.from_iterable(map(dict.values, sections)))
        odd = {
            each for each in versions if not PLAIN_VERSION.fullmatch(string(each).partition("(")[0])
        }
    redirects = {
        (string(name), string(to)) for each in sections for name, to in each.items() if to in odd
    }
    for name, written in sorted(redirects):
        target = written.partition("(")[0]
        if target.startswith("link:"):
            yield name, elsewhere(name, target)._replace(source="a link")
        else:
            package = target if target.startswith(LOCAL) else split_name(target.lstrip("/"))[0]
            yield name, elsewhere(name, package if ":" in package else f"npm:{package}")


def _direct(tree: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """The project's own dependencies, each with its range and version. No others have a range."""
    for importer in map(table, [tree, *table(tree, "importers").values()]):
        for section in INSTALLED:
            for name, value in table(importer, section).items():
                entry = value if isinstance(value, dict) else {"version": value}
                wanted = string(entry.get("specifier") or table(importer, "specifiers").get(name))
                if wanted.startswith("catalog:"):
                    catalog = wanted.removeprefix("catalog:") or "default"
                    wanted = string(table(tree, "catalogs", catalog, name).get("specifier"))
                yield string(name), wanted, string(entry.get("version"))
