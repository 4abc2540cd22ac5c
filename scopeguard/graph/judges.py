"""What the graph says of a path. Each answer depends on the tree and the policy, and no more.

Most touched files lie among the product's and show no sign of being anything else. Those are
settled by a glance at the settings above them, and only the rest cost the whole walk.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING

from scopeguard.errors import Unreadable
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.survey import Found, Survey
from scopeguard.graph import places
from scopeguard.graph.files import Files, base_name, parent
from scopeguard.graph.glance import Glance
from scopeguard.graph.model import STARTS, Standing
from scopeguard.graph.precedence import by_precedence
from scopeguard.graph.product import Product
from scopeguard.graph.roots import agent_roots, check_roots
from scopeguard.graph.walk import Root, Walk
from scopeguard.model import Touch
from scopeguard.policy.protection import protection
from scopeguard.policy.terms import Policy

if TYPE_CHECKING:
    from scopeguard.graph.runs import SuiteRuns


class Judges:
    def __init__(self, snapshot: Snapshot, survey: Survey, policy: Policy) -> None:
        self.files = Files(snapshot)
        self._survey, self._policy, self._protection = survey, policy, protection(policy)
        self.product = Product(self.files, self._is_named_test, self._is_loaded)
        commands = [f"{check.setup} {check.run}" for check in policy.checks.values()]
        self._glance = Glance(self.files, self.product.places, survey, " ".join(commands))
        self._walks: list[Walk] = []  # those that an answer has rested on

    def _is_named_test(self, path: str) -> bool:
        cover = self._protection.covers(path).get("tests")
        return bool(cover and not cover.excepted)

    def _is_loaded(self, path: str) -> bool:
        return self._glance.is_named_nearby(path) and self.walk.loads(path)

    @property
    def surveyed(self) -> list[str]:
        """Every dot file, document, file of settings and link."""
        return self._glance.surveyed

    @cached_property
    def _links(self) -> Found:
        return self._survey.links(self.files.snapshot.tree)

    @cached_property
    def _agent_roots(self) -> list[Root]:
        if "agent-config" not in self._protection.groups:
            return []
        return list(agent_roots(self.files, self._glance.surveyed, self._links, self._protection))

    @cached_property
    def _imports(self) -> Walk:
        """Agents' imports alone, which may name any file."""
        return Walk(self.files, self.product, self._agent_roots, run_scripts=False)

    @cached_property
    def _roots(self) -> list[Root]:
        checks = check_roots(self.files, self._links, self._protection, self._policy)
        return [*checks, *self._agent_roots]

    @cached_property
    def walk(self) -> Walk:
        """It passes over the tests that scripts list, which can be nine tenths of the reading."""
        return Walk(self.files, self.product, self._roots, enter_tests=False)

    @cached_property
    def _walk_through_tests(self) -> Walk:
        return Walk(self.files, self.product, self._roots) if self.walk.passed_a_test else self.walk

    def _walk_for(self, path: str) -> Walk:
        """A listed test may run a script. What it uses in other places, `support` finds."""
        is_apart = self.product.places.of(path) in ("tooling", "open")
        return self._walk_through_tests if is_apart else self.walk

    @cached_property
    def _runs(self) -> "SuiteRuns":
        from scopeguard.graph.runs import SuiteRuns  # most runs never need it

        return SuiteRuns(self.files, self.product, lambda: self.walk)

    def suspects(self, touches: Sequence[Touch]) -> list[Touch]:
        """Leaves out, in a large patch, most of the touches that have no standing."""
        cleared = self._glance.cleared(touches)
        if not cleared:
            return list(touches)
        cleared.difference_update(self._rest_on(self._imports).may_reach(cleared))
        if self._agent_commands:
            cleared = set(filterfalse(self._agents_run, cleared))
        return [touch for touch in touches if touch.path not in cleared]

    def set_up_standings(self, path: str) -> list[Standing]:
        """For a file among the tests: whether it is run or loaded, and so is more than a helper."""
        if not places.is_script(path) or self.product.places.holds_tests(path):
            return []
        found = by_precedence(list(self._rest_on(self.walk).routes(path)), self._policy.levels)
        return [each._replace(rule="tests") for each in found if each.by in STARTS][:1]

    def _rest_on(self, walk: Walk) -> Walk:
        if walk not in self._walks:
            self._walks.append(walk)
        return walk

    def standings(
        self, path: str, only_agents: bool = False, wanted: str | None = None
    ) -> list[Standing]:
        """Why a path judges, beyond its name. With `only_agents`, its name has settled the rest.

        If only one rule is `wanted` and does not reach the path, no test is searched for its name.
        """
        is_plain = only_agents or self._glance.is_plain(path)
        is_named = not only_agents and is_plain and self._glance.is_named_nearby(path)
        needs_walk = not is_plain or is_named or self._agents_run(path)
        walk = self._rest_on(self._walk_for(path) if needs_walk else self._imports)
        found = by_precedence(list(walk.routes(path)), self._policy.levels)
        if only_agents:
            return [each for each in found if each.rule == "agent-config"]
        if wanted and all(each.rule != wanted for each in found):
            return []
        is_loaded = any(each.rule in ("checks", "tests") and not each.key for each in found)
        if is_loaded or "tests" not in self._protection.groups:
            return found
        is_run = any(each.rule == "ci" and not each.key for each in found)
        if is_run and not self.product.places.holds_tests(path):
            return found
        if chain := self._test_chain(path, is_plain):
            return [Standing("tests", chain), *(each for each in found if each.rule != "ci")]
        return found

    @cached_property
    def _agent_commands(self) -> str:
        return "\n".join(script.text for _, script in self._imports.scripts)

    def _agents_run(self, path: str) -> bool:
        name, text = places.stem(path), self._agent_commands
        name = base_name(parent(path)) if name == "__main__" else name
        return name in text and bool(re.search(rf"\b{re.escape(name)}(?![\w/-])", text))

    def _test_chain(self, path: str, is_plain: bool) -> tuple[str, ...]:
        if path.endswith(".rs"):
            from scopeguard.graph.rust_modules import test_chain

            with suppress(Unreadable):  # the rule reports a source file past the limit
                if chain := test_chain(self.files, path):
                    return chain
        maybe = places.listed("directories", "maybe-tests")
        in_maybe = not maybe.isdisjoint(parent(path).lower().split("/"))
        is_text = places.is_inert(path) and not places.is_named(path, "expectation")
        is_data = not places.is_code(path) and not is_text
        if is_plain and not in_maybe and not is_data:
            return ()
        from scopeguard.graph import support

        chain = () if is_plain else self._runs.chain(path)
        chain = chain or (support.directory_chain(self.product, path) if in_maybe else ())
        if places.is_code(path):
            return chain or support.helper_chain(self.product, path)
        return chain or (support.data_chain(self.product, path) if is_data else ())

    def unread(self) -> Iterator[tuple[Standing, str, str]]:
        """Each file at which a walk had to end, with the reason."""
        for walk in self._walks:
            for node, reason in walk.unread.items():
                for standing in by_precedence(list(walk.routes_to(node)), self._policy.levels)[:1]:
                    yield standing, node.path, reason

    def runner(self, path: str) -> str | None:
        """Whose test file this would be, by the settings above it."""
        return self._runs.runner(path)

    def collectors(self, path: str) -> frozenset[str]:
        """The runs that collect a path, which need not exist."""
        return self._runs.collectors(path)

    def selectors(self, path: str) -> tuple[str, ...]:
        """The options by which those runs pick tests by name."""
        return self._runs.selectors(path)

    def runs_doctests(self, path: str) -> bool:
        from scopeguard.graph.doctest_runs import DoctestRuns

        return DoctestRuns(self._runs).cover(path)

    def is_product(self, path: str) -> bool:
        """Anything that is no test, no tooling and no other judge."""
        if self._is_named_test(path) or self.product.places.of(path) == "tests":
            return False
        if self.product.places.of(path) == "tooling":
            return self.files.is_file(path) and self.product.contains(path)
        return all(each.rule == "agent-config" for each in self.standings(path))
