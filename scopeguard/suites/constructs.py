"""Constructs that are known by their shape, where no name gives them away.

A language's `reach.scm` captures them:

    @steers       acts on every test of the run       @steers_file  on the tests of its own file
    @command      a call that is read otherwise if its name is a variable
    @package      the namespace of what follows
    @shared       a name that other files see         @reopened     one that may be declared again
    @member       a method, or what stands for one    @extension    a method of another type
    @local        a name of this file alone         @anonymous    holds members of no named class
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from tree_sitter import Query, QueryCursor

from scopeguard.formats import syntax
from scopeguard.suites.changes import Doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.units import SuiteFile


@cache
def _query(grammar: str, path: Path) -> Query:
    return syntax.query(grammar, path.read_text())


def constructs(file: SuiteFile, region: Code) -> dict[str, list[Code]]:
    """By the name of their capture, in the order of the text."""
    path = file.language.hazards.constructs
    if path is None:
        return {}
    cursor = QueryCursor(_query(file.tree.grammar.name, path))
    cursor.set_byte_range(region.start, region.end)
    found = {}
    for name, nodes in cursor.captures(file.root.node).items():
        codes = filter(region.holds, map(file.root.find, nodes))
        found[name] = sorted(dict.fromkeys(codes), key=lambda code: code.start)
    return found


@lru_cache(maxsize=64)
def all_constructs(file: SuiteFile) -> dict[str, list[Code]]:
    return constructs(file, file.root)


def construct_doubts(found: dict[str, list[Code]], edit: Edit) -> Iterator[Doubt]:
    own_file = [] if edit.is_new else found.get("steers_file", [])
    for code in (*found.get("steers", ()), *own_file):
        words = " ".join(code.text.partition("\n")[0].split())
        yield Doubt(
            f"New code can stop or steer other tests with {words}.", code, ("interference",)
        )
    for code in found.get("command", ()):
        if any(binding.binder.role != "function" for binding in edit.names.lookup(code)):
            yield Doubt("Parsers read this line in different ways.", code, ("unread",))
