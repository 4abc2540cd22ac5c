"""Where the walk starts: the files that the policy's groups protect, and its own checks."""

import re
from collections.abc import Iterator
from contextlib import suppress

from scopeguard.errors import Unreadable
from scopeguard.git.survey import Found
from scopeguard.graph import places
from scopeguard.graph.files import Files, base_name, parent
from scopeguard.graph.glance import is_agents_kind
from scopeguard.graph.model import Node, Script
from scopeguard.graph.walk import Root
from scopeguard.policy.protection import Cover, Protection
from scopeguard.policy.terms import POLICY_PATH, Policy

_AGENT_DOCUMENTS = (".md", ".mdc", ".json", ".jsonc", ".toml", ".yml", ".yaml")
_WORKFLOW = r"(?i)(?:^|/)\.\w+/workflows/[^/]+\.ya?ml$|/action\.ya?ml$"
_REQUIREMENTS = r"(?i)(?:requirements|constraints).*\.(?:txt|in)$"
_TEST_SET_UP = r"(?:^|/)conftest\.py$"
_NO_PIPELINE = (
    r"(?i)dependabot|renovate|mergify|codeowners|\.git(?:attributes|modules)|^action\.ya?ml$"
)


def agent_roots(
    files: Files, surveyed: list[str], links: Found, protection: Protection
) -> Iterator[Root]:
    paths = [*filter(is_agents_kind, surveyed), *_linked(files, links, protection)]
    for path in protection.files_of("agent-config", paths):
        if base_name(path).startswith(".") or path.lower().endswith(_AGENT_DOCUMENTS):
            yield Root("agent-config", Node(path, format="agent"))


def _linked(files: Files, links: Found, protection: Protection) -> list[str]:
    """The files that are protected under the name of a link to their directory."""
    ways = (link for link, _ in links if files.is_directory(link) and protection.reaches_into(link))
    return [path for link in ways for path in files.below(link)]


def check_roots(
    files: Files, links: Found, protection: Protection, policy: Policy
) -> Iterator[Root]:
    for name, check in policy.checks.items():
        scripts = (Script(check.setup, ""), Script(check.run, ""))
        yield Root(
            "checks", Node(POLICY_PATH, ("check", name)), f"check.{name} in the policy", scripts
        )
    for path, covers in protection.covered(
        sorted([*files.ids, *_linked(files, links, protection)])
    ):
        if "checks" in covers and ("tests" not in covers or not places.is_test_data(path)):
            yield from (
                Root("checks", node) for node in _check_nodes(files, path, covers["checks"])
            )
        if "ci" in covers and (node := _ci_node(path)):
            yield Root("ci", node)
        if "tests" in covers and re.search(_TEST_SET_UP, path):
            yield Root("tests", Node(path))
        if "dependencies" in covers and base_name(path) == "bunfig.toml":
            yield Root("checks", Node(path, format="settings"))
        if "dependencies" in covers and re.search(_REQUIREMENTS, path):
            yield Root("dependencies", Node(path, format="requirements"))


def _check_nodes(files: Files, path: str, cover: Cover) -> Iterator[Node]:
    from scopeguard.graph.readers import data, tasks
    from scopeguard.settings.key_patterns import Selection

    if places.is_script(path) and not tasks.recipe_format(path):
        yield Node(path)
    elif not tasks.recipe_format(path):
        yield Node(path, format="settings" if cover.keys else "", checks=cover.keys)
    if not tasks.has_tasks(path):
        return
    tree = {}
    with suppress(Unreadable):  # then its tasks count by their names
        tree = data.tree(files, path)
    selection = Selection(cover.keys, tree, tree)
    for name, node in tasks.names(files, path).items():
        if selection.selects(node.key) if cover.keys else places.is_named(name, "check"):
            yield node


def _ci_node(path: str) -> Node | None:
    if re.search(_WORKFLOW, path):
        return Node(path, format="workflow")
    if re.search(_NO_PIPELINE, path) or places.is_prose(path) or "/actions/" in path:
        return None
    directory = re.sub(r"(?:^|/)\..*", "", parent(path))
    if places.ending(path) in (".yml", ".yaml", ".json", ".toml") or base_name(path).endswith("rc"):
        return Node(path, format="pipeline", directory=directory)
    is_hook = not places.ending(path) and base_name(parent(path)) == ".husky"  # it needs no `#!`
    return Node(path, format="shell" if is_hook else "", directory=directory)
