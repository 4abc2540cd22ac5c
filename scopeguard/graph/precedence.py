"""Of the routes to a path, which decide its rule."""

from scopeguard.graph.model import GRAPH_RULES, STARTS, Standing
from scopeguard.graph.walk import Route
from scopeguard.model import LEVELS
from scopeguard.policy.levels import Levels


def by_precedence(routes: list[Route], levels: Levels) -> list[Standing]:
    best: dict[tuple[tuple[str, ...], bool], Standing] = {}
    for route in sorted(routes, key=lambda route: _rank(route, levels)):
        last = route.edges[-1] if route.edges else None
        rule = "dependencies" if last and last.kind == "requires" else route.root.rule
        key = last.target.key if last else ()
        # What an agent's own files name is the agent's, whoever else runs it.
        is_apart = rule == "dependencies" or (
            rule == "agent-config"
            and all(edge.kind == "includes" for edge in route.edges)
            and not key
        )
        best.setdefault((key, is_apart), Standing(rule, route.chain, key, last and last.kind))
    return list(best.values())


def _rank(route: Route, levels: Levels) -> tuple[int, bool, int, int]:
    """A file that is run or loaded is that first, whoever else imports it."""
    is_started = bool(route.edges) and route.edges[-1].kind in STARTS
    strictness = LEVELS.index(levels[route.root.rule])
    return -strictness, not is_started, GRAPH_RULES.index(route.root.rule), len(route.edges)
