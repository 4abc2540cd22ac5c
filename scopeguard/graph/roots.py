"""Where the walk starts: the files that the policy's groups protect, and its own checks."""

import re
from collections.abc import Iterator
from contextlib import suppress

from scopeguard.errors import Unreadable
from scopeguard.git.survey import Survey
from scopeguard.graph import places
from scopeguard.graph.files import Files, base_name, parent
from scopeguard.graph.model import Node, Script
from scopeguard.graph.walk import Root
from scopeguard.model import LINK
from scopeguard.policy.protection import Cover, Protection
from scopeguard.policy.terms import POLICY_PATH, Policy

# Agents keep their files in Markdown, dot files and dot directories. OpenCode is the exception.
_AGENT_FILES = rb"\.[^\0]*+|opencode[^\0]*+|[^\0]++(?<=\.[mM][dD])"
_AGENT_DIRECTORIES = (b".",)
_AGENT_DOCUMENT = r"(?i)(^|/)\.[^/]*$|\.(mdc?|jsonc?|toml|ya?ml)$"
_WORKFLOW = r"(?i)(?:^|/)\.\w+/workflows/[^/]+\.ya?ml$|/action\.ya?ml$"
_REQUIREMENTS = r"(?i)(?:requirements|constraints).*\.(?:txt|in)$"
_TEST_SET_UP = r"(?:^|/)conftest\.py$"
_NO_PIPELINE = (
    r"(?i)dependabot|renovate|mergify|codeowners|\.git(?:attributes|modules)|^action\.ya?ml$"
)


def agent_roots(files: Files, survey: Survey, protection: Protection) -> Iterator[Root]:
    found = survey.find(files.snapshot.tree, _AGENT_FILES, _AGENT_DIRECTORIES)
    paths = [path for path, _ in found]
    for path, entry in found:
        if entry.mode == LINK and protection.reaches_into(path):
            paths += files.below(path)
    for path in protection.files_of("agent-config", paths):
        if re.search(_AGENT_DOCUMENT, path):
            yield Root("agent-config", Node(path, format="agent"))


def check_roots(
    files: Files, survey: Survey, protection: Protection, policy: Policy
) -> Iterator[Root]:
    for name, check in policy.checks.items():
        scripts = (Script(check.setup, ""), Script(check.run, ""))
        yield Root(
            "checks", Node(POLICY_PATH, ("check", name)), f"check.{name} in the policy", scripts
        )
    links = (path for path, _ in survey.links(files.snapshot.tree))
    linked = [path for link in links if protection.reaches_into(link) for path in files.below(link)]
    for path, covers in protection.covered(sorted([*files.ids, *linked])):
        if "checks" in covers and ("tests" not in covers or not places.is_test_data(path)):
            yield from (
                Root("checks", node) for node in _check_nodes(files, path, covers["checks"])
            )
        if "ci" in covers and (node := _ci_node(path)):
            yield Root("ci", node)
        if "tests" in covers and re.search(_TEST_SET_UP, path):
            yield Root("tests", Node(path))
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
