"""Finds a project's test command, for `init`. One file a toolchain; nothing is run."""

from scopeguard.verify.toolchains import compiled, node, python
from scopeguard.verify.toolchains.project import ProjectLayout, SuggestedCheck

_FINDERS = (python.find, node.find, compiled.find_go, compiled.find_cargo, compiled.find_maven)


def suggestions(project: ProjectLayout) -> list[SuggestedCheck]:
    """One for each toolchain that has tests at the project's root."""
    return [found for find in _FINDERS if (found := find(project))]
