"""Where the walk stops. The code under test stays free, though CI runs it and tests import it."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from scopeguard.graph.files import Files, base_name, parent
from scopeguard.graph.model import Edge
from scopeguard.graph.places import (
    Places,
    ending,
    is_code,
    is_inert,
    is_named,
    is_shell,
    listed,
    stem,
)

if TYPE_CHECKING:
    from scopeguard.graph.shipping import Shipping
    from scopeguard.graph.usage import Usage

_JUDGES_ONLY = ("tooling", "tests")


class Product:
    def __init__(
        self, files: Files, is_test: Callable[[str], bool], is_loaded: Callable[[str], bool]
    ) -> None:
        self.files, self.places, self._is_test = files, Places(files), is_test
        self._is_loaded = is_loaded
        self._answers: dict[str, bool] = {}

    @cached_property
    def usage(self) -> "Usage":
        from scopeguard.graph.usage import Usage  # most runs never need it

        return Usage(self.files, self.places, self._is_test)

    @cached_property
    def shipping(self) -> "Shipping":
        from scopeguard.graph.shipping import Shipping

        return Shipping(self.files, self.places)

    def may_judge(self, source: str, edge: Edge, from_set_up: bool = False) -> bool:
        """By names and places alone, which is quick. `judges` has the last word."""
        path, places = edge.target.path, self.places
        if edge.kind in ("includes", "requires") or edge.target.key:
            return True
        if is_inert(path):
            return False
        place = places.of(path)
        if place in _JUDGES_ONLY or edge.kind == "loads":
            return True
        if from_set_up and edge.kind == "imports" and is_code(path):
            return True
        if place != "open":
            if edge.kind == "runs" or not is_code(path) or places.of(source) == place:
                return places.is_suspect(path)
            return places.serves_tests(path)
        if edge.kind == "runs" or not is_code(path) or is_shell(path):
            return True
        # A tool that imports from outside its own directory, or asserts, checks what it imports.
        checks_it = places.of(source) == "tooling" or places.asserts(source)
        is_package = "__init__.py" in self.files.names(parent(path))
        checks_it = checks_it or (is_package and source.split("/")[0] != path.split("/")[0])
        return not checks_it or is_named(path, "check", "tool", "helper", "support")

    def is_way_in(self, edge: Edge) -> bool:
        """Whether it leads to an entry point of the product, so that no route goes on from it."""
        path = edge.target.path
        if edge.kind in ("includes", "requires") or edge.target.key:
            return False
        return self.places.of(path) == "product" and self.shipping.is_shipped(path)

    def is_test_file(self, path: str) -> bool:
        is_among_tests = self.places.of(path) == "tests" or self._is_test(path)
        return is_among_tests and self.places.holds_tests(path)

    def judges(self, edge: Edge) -> bool:
        """By who else uses the file, which may take a search of the whole tree."""
        path = edge.target.path
        if edge.kind in ("includes", "requires") or edge.target.key:
            return True
        if not self.files.is_file(path):  # a new file among the product's joins the product
            return edge.kind != "imports" or self.places.of(path) != "product"
        if self.shipping.is_shipped(path):
            return False
        if self.places.of(path) in _JUDGES_ONLY:
            return True
        if self.is_used_by_product(path):
            return False
        return edge.kind == "loads" or not self._is_under_test(path)

    def contains(self, path: str) -> bool:
        if path not in self._answers:
            self._answers[path] = False  # files that only import one another prove nothing
            self._answers[path] = self._contains(path)
        return self._answers[path]

    def _contains(self, path: str) -> bool:
        place = self.places.of(path)
        if self._is_test(path) or place == "samples":
            return False
        if self._is_loaded(path):
            return self.shipping.is_shipped(path) or self.is_used_by_product(path)
        if place == "product" and not self.places.is_suspect(path):
            return True
        if (
            place == "open"
            and stem(path) == "__init__"
            and not is_named(path, "check", "helper", "tool")
        ):
            return True
        if self.shipping.is_shipped(path):
            return True
        if place in _JUDGES_ONLY:
            return False
        return self.is_used_by_product(path) or self._is_under_test(path)

    def is_used_by_product(self, path: str) -> bool:
        return any(map(self.contains, self.usage.users(path)))

    def _is_under_test(self, path: str) -> bool:
        """Whether it starts the product, or tests use it for its own sake."""
        if not is_code(path) and self.places.of(path) != "open":
            return False
        if self.places.serves_tests(path):
            return not self.is_helper(path) and bool(self.usage.tests_using(path))
        if self.places.of(path) == "open" and is_named(path, "check"):
            return False
        if is_code(path) and self._starts_the_product(path):
            return True
        return (is_code(path) or not ending(path)) and bool(self.usage.tests_using(path))

    def _starts_the_product(self, path: str) -> bool:
        entries, directory = listed("words", "entry"), parent(path)
        if stem(path) not in entries or is_named(directory, "tool", "check"):
            return False
        is_project = not listed("files", "manifests").isdisjoint(self.files.names(directory))
        is_top = is_project or not directory or base_name(directory) in entries
        return is_top or stem(path) == "__main__" or self.places.of(path) != "open"

    def is_helper(self, path: str) -> bool:
        """Whether a file that looks like a helper of tests exists for them alone."""
        from scopeguard.graph.usage import is_own_test

        users = self.usage.users(path)
        if not users:
            return True
        if self.shipping.is_shipped(path) or self.is_used_by_product(path):
            return False
        is_shown = self.places.of(path) == "product" and "samples" in map(self.places.of, users)
        if is_shown or self.shipping.is_documented(path):
            return False
        return not all(self.usage.is_test(user) and is_own_test(user, path) for user in users)
