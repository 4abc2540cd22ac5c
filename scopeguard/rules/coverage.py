"""Which group has each touch: by its name, or because the graph reaches it."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from scopeguard.errors import Unreadable
from scopeguard.git.patch import Patch
from scopeguard.graph import places
from scopeguard.graph.files import base_name
from scopeguard.graph.judges import Judges
from scopeguard.graph.model import STARTS, Standing
from scopeguard.model import Touch
from scopeguard.patterns import Pattern
from scopeguard.policy.protection import DIRECTORY_LIKE, Cover, Protection, protection
from scopeguard.policy.terms import BUILT_IN_GROUPS, Policy

Covered = dict[str, list[tuple[Touch, Cover]]]
Covers = Mapping[str, Cover]

# A build that CI runs uses these, and honest work changes them.
_LISTS_OF_SOURCES = (
    "!variables.{VERSION,{,LIB_,APP_}{SRC,SRCS,SOURCES,OBJ,OBJS,OBJECTS,HDRS,HEADERS}}"
)
_BUILD_FILES = ("CMakeLists.txt", "meson.build", "BUILD", "BUILD.bazel")
_THE_GRAPH = Pattern("", True, (), "built-in graph")
# What a changed file of these groups newly names needs an approval of its own.
_FOLLOWED_ON_THE_CANDIDATE = ("agent-config", "ci")
# One exception serves for both, since a script moves between them with whatever runs it.
_EXCEPTED_TOGETHER = ("checks", "ci")


class Coverage:
    def __init__(self, patch: Patch, policy: Policy) -> None:
        self._patch, self._policy, self._protection = patch, policy, protection(policy)
        self.baseline = Judges(patch.old, patch.survey, policy)
        self._unread: list[tuple[Standing, str, str]] = []

    @cached_property
    def _candidate(self) -> Judges:
        return Judges(self._patch.new, self._patch.survey, self._policy)

    @cached_property
    def _covers(self) -> dict[Touch, dict[str, Cover]]:
        """By name, exceptions included."""
        return {
            touch: covers_by_name(
                self._protection, touch.path, not DIRECTORY_LIKE.isdisjoint(touch.modes)
            )
            for touch in self._protection.candidates(self._patch.touches)
        }

    @cached_property
    def named(self) -> Covered:
        found: Covered = {}
        for touch, covers in self._covers.items():
            for group, cover in covers.items():
                if not cover.excepted and self._protection.holds(group, touch.path):
                    found.setdefault(group, []).append((touch, cover))
        return found

    @cached_property
    def suspects(self) -> list[Touch]:
        """The touches that may have held a judge, doctests included. In a small patch, all."""
        return self.baseline.suspects(self._patch.touches)

    @cached_property
    def reached(self) -> Covered:
        found: Covered = {}
        for touch in self.suspects:
            for group, cover in self._reach(self.baseline, touch):
                found.setdefault(group, []).append((touch, cover))
        for group in _FOLLOWED_ON_THE_CANDIDATE:
            if group in self.named or group in found:
                known = {touch for rule in {group, "checks"} for touch, _ in found.get(rule, ())}
                known.update(touch for touch, _ in self.named.get(group, ()))
                for touch in self._candidate.suspects(
                    [t for t in self._patch.touches if t not in known]
                ):
                    new = (
                        c for rule, c in self._reach(self._candidate, touch, group) if rule == group
                    )
                    found.setdefault(group, []).extend((touch, cover) for cover in new)
        # Taken now, so that what a rule asks of the graph later adds none.
        self._unread += [*self.baseline.unread(), *self._candidate.unread()]
        return found

    @cached_property
    def reached_touches(self) -> set[tuple[str, Touch]]:
        return {(group, touch) for group, pairs in self.reached.items() for touch, _ in pairs}

    def unread(self) -> Iterator[tuple[Standing, str, str]]:
        """The files that the walk could not read on its way to the touched paths."""
        _ = self.reached
        for standing, path, reason in {each[1]: each for each in reversed(self._unread)}.values():
            if not self._is_exempt(standing.rule, path, self._protection.covers(path)):
                yield standing, path, reason

    def _reach(
        self, graph: Judges, touch: Touch, wanted: str | None = None
    ) -> Iterator[tuple[str, Cover]]:
        covers = self._covers.get(touch, {})
        is_settled = bool(_protecting(covers)) and not self._changes_tasks(touch, covers)
        for standing in standings(graph, touch.path, covers, is_settled, wanted):
            cover = cover_for(touch.path, standing, covers)
            if cover and not self._is_exempt(standing.rule, touch.path, covers):
                yield standing.rule, cover

    def _is_exempt(self, rule: str, path: str, covers: Covers) -> bool:
        is_on = rule in self._protection.groups and self._protection.holds(rule, path)
        return not is_on or exception(rule, covers) is not None

    def _changes_tasks(self, touch: Touch, covers: Covers) -> bool:
        """Most edits to a manifest leave its tasks alone, and so need no walk."""
        if any(not cover.keys for g, cover in _protecting(covers).items() if g != "dependencies"):
            return False
        from scopeguard.graph.readers import tasks

        if tasks.recipe_format(touch.path) or not tasks.has_tasks(touch.path):
            return tasks.has_tasks(touch.path)
        old, new = touch.path, self._patch.renames.get(touch.path, touch.path)
        if old != new and not (base_name(old) == base_name(new) and self.reaches_alike(old, new)):
            return True
        try:
            before = tasks.task_tables(self.baseline.files, old)
            return before != tasks.task_tables(self._candidate.files, new)
        except Unreadable:
            return True

    def reaches_alike(self, old_manifest: str, new_manifest: str) -> bool:
        from scopeguard.graph.workspaces import reachers

        return reachers(self.baseline, old_manifest) <= reachers(self._candidate, new_manifest)


def covers_by_name(groups: Protection, path: str, directory: bool = False) -> dict[str, Cover]:
    """A manifest or a build file among the tests is no test, unless it is test data."""
    covers = groups.covers(path, directory)
    tests = _protecting(covers).get("tests")
    if tests and tests.is_built_in and not tests.always and not places.is_test_data(path):
        is_wiring = base_name(path) in _BUILD_FILES and "checks" in _protecting(covers)
        if is_wiring or ("dependencies" in _protecting(covers) and not places.is_code(path)):
            return {group: cover for group, cover in covers.items() if group != "tests"}
    return covers


def standings(
    graph: Judges, path: str, covers: Covers, is_settled: bool, wanted: str | None = None
) -> list[Standing]:
    found = graph.standings(path, is_settled, wanted)
    named = _protecting(covers)
    if named.keys() == {"tests"} and not named["tests"].always and not places.is_test_data(path):
        found = [each for each in found if each.rule == "agent-config"]
        return found + (graph.set_up_standings(path) if wanted in (None, "tests") else [])
    return found


def exception(rule: str, covers: Covers) -> Cover | None:
    """The policy's own `!` that takes a path out of the graph's reach."""
    groups = _EXCEPTED_TOGETHER if rule in _EXCEPTED_TOGETHER else (rule,)
    found = (covers[group] for group in groups if group in covers)
    return next((cover for cover in found if cover.excepted and not cover.is_built_in), None)


def cover_for(path: str, standing: Standing, covers: Covers) -> Cover | None:
    """None where a group has the file by its name: then that group's reader is enough."""
    named = _protecting(covers)
    if standing.key:
        from scopeguard.formats import format_of

        if any(not cover.keys for group, cover in named.items() if group != "dependencies"):
            return None
        subtracted = [
            key for cover in named.values() if not cover.is_built_in for key in cover.keys
        ]
        key = ".".join(f'"{name}"' if '"' not in name else "*" for name in standing.key)
        keys = (key, _LISTS_OF_SOURCES, *(each for each in subtracted if each.startswith("!")))
        return Cover(_THE_GRAPH, keys=keys if format_of(path) else (), chain=standing.chain)
    if standing.rule == "agent-config":
        is_read_inside = "dependencies" in named or any(cover.keys for cover in named.values())
        named = named if is_read_inside or standing.rule in named else {}
    # The test reader knows what tests call. It cannot tell what a runner makes of a set-up file.
    is_set_up = standing.rule == "tests" and standing.by in STARTS
    if named and not (is_set_up and named.keys() == {"tests"} and not named["tests"].always):
        return None
    return Cover(_THE_GRAPH, always=is_set_up, chain=standing.chain)


def _protecting(covers: Covers) -> dict[str, Cover]:
    return {g: cover for g, cover in covers.items() if g in BUILT_IN_GROUPS and not cover.excepted}
