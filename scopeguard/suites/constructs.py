"""Constructs that are known by their shape, where no name gives them away.

A language's `reach.scm` captures them:

    @steers       acts on every test of the run       @steers_file  on the tests of its own file
    @command      a call that is read otherwise if its name is a variable
    @package      the namespace of what follows
    @shared       a name that other files see         @reopened     one that may be declared again
    @member       a method, or what stands for one    @extension    a method of another type
    @local        a name of this file alone         @anonymous    holds members of no named class
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from scopeguard.suites.changes import Doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.query import read_query
from scopeguard.suites.units import SuiteFile


def constructs(file: SuiteFile, regions: list[Code]) -> dict[str, list[Code]]:
    """By the name of their capture, in the order of the text. The regions do not overlap."""
    path = file.language.hazards.constructs
    if path is None:
        return {}
    spans = sorted((region.start, region.end) for region in regions)

    def is_inside(code: Code) -> bool:
        index = bisect_right(spans, code.start, key=lambda span: span[0]) - 1
        return index >= 0 and code.end <= spans[index][1]

    found = read_query(file.tree.grammar.name, path).captures(file.root.node, spans)
    return {
        name: sorted(filter(is_inside, set(map(file.root.find, nodes))), key=lambda c: c.start)
        for name, nodes in found.items()
        if not name.startswith("_")
    }


@lru_cache(maxsize=64)
def all_constructs(file: SuiteFile) -> dict[str, list[Code]]:
    return constructs(file, [file.root])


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
