"""What the kind of a node says of its role, before any query has run on it."""

from functools import cache

from scopeguard.suites.syntax.grammar import Grammar
from scopeguard.suites.syntax.query import read_query


@cache
def role_of_kind(grammar: Grammar) -> dict[str, str | None]:
    """None where that is for the query to say."""
    fixed = {
        "exit": grammar.cuts,
        "tokens": grammar.token_lists,
        "block": grammar.blocks,
        "string": grammar.strings,
        "label": grammar.labels,
        "name": grammar.names,
    }
    by_kind = {kind: role for role, kinds in fixed.items() for kind in kinds}
    return dict.fromkeys(read_query(grammar.name, *grammar.queries).kinds) | by_kind


@cache
def kinds_with(grammar: Grammar, roles: tuple[str, ...]) -> set[str]:
    """The kinds of node that may have one of these roles."""
    query = read_query(grammar.name, *grammar.queries)
    fixed = {kind for kind, role in role_of_kind(grammar).items() if role in roles}
    return fixed.union(*(query.kinds_captured_as(f"is.{role}") for role in roles))
