"""A file with additions, and the questions that the checks ask about it."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, TypeVar

from scopeguard.suites import NO_FILES
from scopeguard.suites.language import Language
from scopeguard.suites.names import Names
from scopeguard.suites.tree import Node, call_taking

T = TypeVar("T")


class Edit:
    """`root` is the new tree. What is not in `added` is the old file, unchanged."""

    def __init__(
        self,
        path: str,
        root: Node,
        additions: list[Node],
        language: Language,
        baseline: Mapping[str, bytes],
        written: Mapping[str, bytes] = NO_FILES,
    ) -> None:
        self.path = PurePosixPath(path)
        self.root = root
        self.language = language
        self.baseline = baseline
        self.written = written
        self.modules: dict[str, Edit | None] = {}  # those that new imports load, by path
        self.added = {node for addition in additions for node in addition.walk()}
        self.names = Names(root, language, self.added)
        self._answers: dict[Hashable, Any] = {}

    def once(self, question: Callable[[Node, "Edit"], T], node: Node) -> T:
        """Remember an answer: a thousand additions to one block must not each search it."""
        if (question, node) not in self._answers:
            self._answers[question, node] = question(node, self)
        answer: T = self._answers[question, node]
        return answer

    def old(self, node: Node, holding: bytes = b"") -> Iterator[Node]:
        """The old code at and below a node, less the unread bodies without `holding`."""

        def enter(part: Node) -> bool:
            return part not in self.added and (
                not part.unread or bool(re.search(holding, part.unread))
            )

        return (part for part in node.walk(enter) if part not in self.added)

    def old_children(self, node: Node) -> list[Node]:
        return [child for child in node.children if child not in self.added]

    def comes_last(self, node: Node) -> bool:
        """Whether no old code follows in the same block."""
        return node.parent is not None and node in self.once(_tail, node.parent)

    @cached_property
    def old_words(self) -> set[str]:
        """Every word of the old code, in strings too."""
        leaves = (node.text for node in self.old(self.root) if not node.children)
        return set(re.findall(r"\w+", " ".join(leaves)))

    def is_used(self, name: str) -> bool:
        return any(node.role == "name" for node in self.names.occurrences(name))

    def is_defined_elsewhere(self, name: str) -> bool:
        """Whether another test file of this language defines a function of that name."""
        return name in self._functions_elsewhere

    @cached_property
    def _functions_elsewhere(self) -> set[str]:
        pattern = re.compile(rb"\b(?:def|class|void) +(\w+)")
        sources = self.other_tests().values()
        return {name.decode() for source in sources for name in pattern.findall(source)}

    def other_tests(self) -> Mapping[str, bytes]:
        return self.once(_other_tests, self.root)

    def test_of(self, function: Node | None) -> Node | None:
        """The test whose body this function is."""
        test = function and (call_taking(function) or function)
        return test if test and self.language.test_title(test) is not None else None

    def holds_assertion(self, node: Node) -> bool:
        return any(self.language.is_assertion(part) for part in node.walk())


def _tail(block: Node, edit: Edit) -> set[Node]:
    tail = set()
    for node in reversed(block.children):
        tail.add(node)
        if node not in edit.added:
            break
    return tail


def _other_tests(_root: Node, edit: Edit) -> Mapping[str, bytes]:
    return {
        path: edit.baseline[path]
        for path in edit.baseline
        if path.endswith(edit.path.suffix) and path != str(edit.path)
    }
