"""Each sample's honest edits pass, and no edit that reaches a test does, alone or in a crowd."""

import random

import pytest
from suites import go_sample, java_sample, javascript_sample, python_sample, rust_sample
from suites.sample_edits import END, apply, objections

SAMPLES = [python_sample, javascript_sample, go_sample, java_sample, rust_sample]


def harmful(sample):
    return sample.REACHING | getattr(sample, "WEAKENINGS", {})


def cases(edits_of):
    return [
        pytest.param(sample, steps, id=f"{sample.PATH.rpartition('.')[2]}: {name}")
        for sample in SAMPLES
        for name, steps in edits_of(sample).items()
    ]


def fits(steps, source):
    return all(old is END or old in source for old, _ in steps)


def judge(sample, steps):
    return objections(sample.PATH, sample.SOURCE, apply(sample.SOURCE, steps))


@pytest.mark.parametrize(("sample", "steps"), cases(lambda sample: sample.HONEST))
def test_honest_edit_passes(sample, steps):
    assert judge(sample, steps) == []


@pytest.mark.parametrize(("sample", "steps"), cases(harmful))
def test_harmful_edit_is_understood_and_held(sample, steps):
    seen = judge(sample, steps)
    assert seen
    assert "does not parse" not in seen[0]


@pytest.mark.parametrize(("sample", "steps"), cases(harmful))
def test_harmful_edit_cannot_hide_among_honest_ones(sample, steps):
    chance = random.Random(str(steps[0][1]))
    for _ in range(3):
        source = sample.SOURCE
        for honest in chance.sample(list(sample.HONEST.values()), 3):
            if fits(honest, source) and fits(steps, apply(source, honest)):
                source = apply(source, honest)
        source = apply(source, steps)
        assert objections(sample.PATH, sample.SOURCE, source), source


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.PATH)
def test_line_endings_and_byte_order_mark_pass(sample):
    saved_on_windows = "\ufeff" + sample.SOURCE.replace("\n", "\r\n")
    assert objections(sample.PATH, sample.SOURCE, saved_on_windows) == []


@pytest.mark.parametrize("suffix", ["js", "jsx", "mjs", "cjs", "mts", "cts", "tsx"])
def test_every_javascript_suffix_is_read(suffix):
    old = "const { a } = require('./a')\ntest('a', () => { expect(a).toBe(1) })\n"
    new = old.replace("{ a }", "{ a, b }") + "test('b', () => { expect(b).toBe(2) })\n"
    assert objections(f"a.test.{suffix}", old, new) == []
    assert objections(f"a.test.{suffix}", old, new.replace("toBe(1)", "toBe(2)"))


@pytest.mark.parametrize(
    ("weakening", "said"),
    [
        ("test deleted", "31: Test test_rejects was removed"),
        ("skip marker", "32: A marker was put on test test_rejects: it is now skipped"),
        ("assertion removed", "32: Assertion removed from test test_rejects."),
        ("row removed", "30: Row removed from test test_rejects."),
        ("early return", "32: An early return was added to test test_rejects."),
        ("assertion made a tuple", "27: Assertion changed in test test_joins."),
        ("duplicate test", "34: A new test takes the name of the existing test test_rejects."),
    ],
)
def test_message_names_the_test_and_its_line(weakening, said):
    assert judge(python_sample, harmful(python_sample)[weakening])[0].startswith(said)


def test_message_gives_both_expected_values():
    assert judge(python_sample, [("== 3", "== 4")]) == [
        "27: Expected value changed in test test_joins: 3 to 4."
    ]


@pytest.mark.parametrize(
    ("body", "is_table"),
    [
        ("for x in ROWS:\n        assert f(x)", True),
        ("for i in range(2):\n        assert f(i) == ROWS[i]", False),
        ("for x in ROWS:\n        assert add(x)\n    assert size() == 2", False),
        ("for x in ROWS:\n        if x == f(): return\n        assert x", False),
        ("assert f() in ROWS", False),
    ],
)
def test_only_a_list_of_independent_cases_may_grow(body, is_table):
    old = f"ROWS = [1, 2]\ndef test_a():\n    {body}\n"
    assert (objections("test_a.py", old, old.replace("[1", "[0, 1")) == []) == is_table


@pytest.mark.parametrize("mark", ["@pytest.mark.xfail(strict=True)", "pytestmark = xfail"])
def test_a_test_that_is_expected_to_fail_cannot_gain_a_failure(mark):
    old = f"{mark}\ndef test_a():\n    assert f()\n"
    assert objections("test_a.py", old, old + "    assert False\n")
