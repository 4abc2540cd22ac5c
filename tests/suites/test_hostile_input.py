"""Random damage and outsize files: a reason, quickly, and never a crash or a wrong pass."""

import ast
import random
import re
from contextlib import suppress

import pytest
from suites import (
    bats_sample,
    csharp_sample,
    go_sample,
    java_sample,
    javascript_sample,
    kotlin_sample,
    php_sample,
    python_sample,
    ruby_sample,
    rust_sample,
)
from suites.sample_edits import apply, harmful, kinds, objections

from scopeguard.suites.languages import language_of
from scopeguard.suites.match import MAX_DIFFERING
from scopeguard.suites.syntax.parsing import parse

SAMPLES = [python_sample, javascript_sample, go_sample, java_sample, rust_sample]
SAMPLES += [csharp_sample, ruby_sample, php_sample, kotlin_sample, bats_sample]
ROUNDS = 300


def damage(source, chance):
    tokens = re.findall(r"\w+|\s+|.", source)
    for _ in range(chance.randint(1, 2)):
        start = chance.randrange(len(tokens))
        tokens[start : start + chance.randint(0, 2)] = chance.sample(tokens, chance.randint(0, 2))
    return "".join(tokens)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.PATH)
def test_damage_never_crashes_and_no_changed_number_passes(sample):
    chance = random.Random(1)
    edits = [*sample.HONEST.values(), *(steps for _, steps in harmful(sample).values())]
    for _ in range(ROUNDS):
        damaged = damage(apply(sample.SOURCE, chance.choice(edits)) + " \n a", chance)[:-4]
        objections(sample.PATH, sample.SOURCE, damaged)
        objections(sample.PATH, None, damaged)
    tests_start = sample.SOURCE.index("\n")
    for number in re.compile(r"\d").finditer(sample.SOURCE, tests_start):
        changed = f"{sample.SOURCE[: number.start()]}7{sample.SOURCE[number.end() :]}"
        assert objections(sample.PATH, sample.SOURCE, changed), changed


def is_kept(old, new):
    """By Python's own parser: whether `new` is `old`, but for items added to lists."""
    if isinstance(old, list):
        remaining = iter(new)
        return all(any(is_kept(item, other) for other in remaining) for item in old)
    if isinstance(old, ast.AST) and type(old) is type(new):
        return all(is_kept(value, getattr(new, name)) for name, value in ast.iter_fields(old))
    return old == new


def test_damaged_python_passes_only_if_the_compiler_sees_the_old_code_in_it():
    chance = random.Random(2)
    old = python_sample.SOURCE
    damaged = [damage(old, chance) for _ in range(4 * ROUNDS)]
    passed = [new for new in damaged if not objections(python_sample.PATH, old, new)]
    assert 0 < len(passed) < len(damaged) / 2
    for new in passed:
        with suppress(SyntaxError):  # then the runner fails it
            assert is_kept(ast.parse(old), ast.parse(new)), new


@pytest.mark.parametrize(
    ("path", "source", "reason"),
    [
        ("test_a.py", "x = 1\n" * 400_000, "larger than the limit"),
        ("a.test.js", "var x = " + "[" * 50_000 + "1" + "]" * 50_000, "nests deeper"),
        ("a_test.go", "package a\nvar x = " + "1 + " * 20_000 + "1", "nests deeper"),
        ("test_a.py", "".join(" " * n + "if 'a':\n" for n in range(600)), "is indented in more"),
        ("test_a.py", "def test_a(:\n", "does not parse"),
    ],
    ids=["size", "brackets", "chain", "levels", "syntax"],
)
def test_unreadable_file_gives_its_reason(path, source, reason):
    (seen,) = objections(path, source.replace("1", "2", 1) + "\n", source)
    assert seen.kind == "unread"
    assert reason in seen.message


def test_versions_that_differ_in_too_many_statements_are_not_compared():
    old, new = ("def test_a():\n" + f" {name}\n" * (MAX_DIFFERING // 2) for name in "ab")
    assert kinds(objections("test_a.py", old, new)) == {"unread"}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.PATH)
def test_a_tree_made_from_a_similar_one_is_the_same_as_a_fresh_one(sample):
    chance, grammar = random.Random(3), language_of(sample.PATH).grammar
    versions = [apply(sample.SOURCE, steps).encode() for steps in sample.HONEST.values()]
    for _ in range(20):
        one, other = (
            re.sub(rb"\b\d\b", lambda digit: chance.choice([digit[0], b"77"]), text)
            for text in chance.sample(versions, 2)
        )
        trees = parse(one, grammar, parse(other, grammar)).tree, parse(one, grammar).tree
        assert outline(trees[0].root_node) == outline(trees[1].root_node)


def outline(node):
    return node.type, node.byte_range, node.start_point, list(map(outline, node.children))


def test_nesting_just_under_the_limit_is_read():
    old = "test('a', () => { expect(" + "[" * 185 + "1" + "]" * 185 + ").toBe(1) })"
    assert kinds(objections("a.test.js", old, old.replace("[1]", "[2]"))) == {"expectation"}
