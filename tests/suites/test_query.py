"""Our matcher reads each language's queries as tree-sitter's own engine does."""

import pytest
from suites.sample_edits import apply, harmful, kinds, objections
from suites.test_hostile_input import SAMPLES
from tree_sitter import QueryCursor

from scopeguard.formats import syntax
from scopeguard.suites.languages import language_of
from scopeguard.suites.syntax import query


def roots_of(sample, grammar):
    edits = [*sample.HONEST.values(), *(steps for _, steps in harmful(sample).values())]
    return [syntax.parse(grammar.name, apply(sample.SOURCE, steps).encode()) for steps in edits]


def distinct_nodes(roots):
    found, pending = {}, list(roots)
    while pending:
        node = pending.pop()
        if found.setdefault((node.type, node.text), node) is node:
            pending += node.named_children
    return found.values()


def places(captures):
    return sorted((name, node.byte_range) for name, node in captures)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.PATH)
def test_matches_are_those_of_tree_sitter(sample):
    language = language_of(sample.PATH)
    grammar, paths = language.grammar, [*language.grammar.queries, language.hazards.constructs]
    text = "".join(path.read_text() for path in paths if path) + grammar.writes
    ours, theirs = query.Query(grammar.name, text), QueryCursor(syntax.query(grammar.name, text))
    theirs.set_max_start_depth(0)
    for node in distinct_nodes(roots_of(sample, grammar)):
        matches = (match for _, match in sorted(theirs.matches(node), key=lambda each: each[0]))
        expected = [places((name, n) for name in match for n in match[name]) for match in matches]
        assert list(map(places, ours.matches(node))) == expected, node.text


def test_a_search_finds_the_same_once_it_has_stopped_walking():
    root = syntax.parse("python", b"a.b = 1\ndef f():\n    c.d = 2\n    e.f = 3\n")
    search = query.Query("python", "(assignment left: (_) @target)")
    for _ in range(1000):
        found = search.captures(root, [(21, 28)])
        assert [node.text for node in found["target"]] == [b"c.d"]


def test_a_node_that_can_be_read_in_very_many_ways_is_refused():
    old = "it('a', () => { <T>a })"
    new = old.replace("<T>a", "<T>" + "/**/" * 2000 + "b")
    assert kinds(objections("a.test.ts", old, new)) == {"unread"}
