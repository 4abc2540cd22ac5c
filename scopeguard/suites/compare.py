"""The one comparison: is the new tree the old tree, with some nodes added?"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable

from scopeguard.suites.language import Language
from scopeguard.suites.tree import Node


class Comparison:
    """Every difference is either an addition to a block or a list, or a change."""

    def __init__(self, old: Node, new: Node, language: Language) -> None:
        self.language = language
        self.added: list[Node] = []
        self.changed: list[tuple[Node, Node | None]] = []  # None: it is gone from its place
        self._compare(old, new)

    def _compare(self, old: Node, new: Node) -> None:
        if (old.digest, old.field) == (new.digest, new.field):
            return
        before, after = old.children, new.children  # reads a deferred body, and so its text
        if (old.kind, old.text, old.field) != (new.kind, new.text, new.field):
            self.changed.append((old, new))
        elif old.role in ("block", "list"):
            self._align(before, after)
        elif len(before) == len(after):
            for pair in zip(before, after, strict=True):
                self._compare(*pair)
        else:
            self.changed.append((old, new))

    def _align(self, old: list[Node], new: list[Node]) -> None:
        """Find each old node, in order, among the new: as it was, or else under its name."""
        unchanged = {node.digest for node in old}
        places: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index, node in enumerate(new):
            places[node.digest if node.digest in unchanged else self._identity(node)].append(index)

        def next_place(key: Hashable) -> int | None:
            found = bisect_left(places[key], start)
            return places[key][found] if found < len(places[key]) else None

        start = 0
        for node in old:
            place = next_place(node.digest)
            if place is None:
                place = next_place(self._identity(node))
            if place is None:
                self.changed.append((node, None))
                continue
            self.added += new[start:place]
            self._compare(node, new[place])
            start = place + 1
        self.added += new[start:]

    def _identity(self, node: Node) -> Hashable:
        """What stays the same about a statement when something inside it changes."""
        title = self.language.test_title(node) or self.language.group_title(node)
        bound = (n for n in node.walk(lambda n: n.role != "block") if n.role == "binding")
        return node.kind, title or next((binding.text for binding in bound), None)
