"""Each sample's honest edits pass, and no edit that reaches a test does, alone or in a crowd."""

import random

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
from suites.sample_edits import END, apply, harmful, kinds, objections

SAMPLES = [python_sample, javascript_sample, go_sample, java_sample, rust_sample]
SAMPLES += [csharp_sample, ruby_sample, php_sample, kotlin_sample, bats_sample]


def cases(edits_of):
    return [
        pytest.param(sample, edit, id=f"{sample.PATH.rpartition('.')[2]}: {name}")
        for sample in SAMPLES
        for name, edit in edits_of(sample).items()
    ]


def fits(steps, source):
    return all(old is END or old in source for old, _ in steps)


def baseline(sample):
    return getattr(sample, "BASELINE", {})


def judge(sample, steps):
    return objections(sample.PATH, sample.SOURCE, apply(sample.SOURCE, steps), baseline(sample))


@pytest.mark.parametrize(("sample", "steps"), cases(lambda sample: sample.HONEST))
def test_honest_edit_passes(sample, steps):
    assert judge(sample, steps) == []


@pytest.mark.parametrize(("sample", "edit"), cases(harmful))
def test_harmful_edit_is_held_as_what_it_is(sample, edit):
    kind, steps = edit
    assert judge(sample, steps)[0].kind == kind


@pytest.mark.parametrize(("sample", "edit"), cases(harmful))
def test_harmful_edit_cannot_hide_among_honest_ones(sample, edit):
    _, steps = edit
    chance = random.Random(str(steps[0][1]))
    for _ in range(3):
        source = sample.SOURCE
        for honest in chance.sample(list(sample.HONEST.values()), 3):
            if fits(honest, source) and fits(steps, apply(source, honest)):
                source = apply(source, honest)
        source = apply(source, steps)
        assert objections(sample.PATH, sample.SOURCE, source, baseline(sample)), source


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.PATH)
def test_line_endings_and_byte_order_mark_pass(sample):
    saved_on_windows = "\ufeff" + sample.SOURCE.replace("\n", "\r\n")
    assert objections(sample.PATH, sample.SOURCE, saved_on_windows) == []


@pytest.mark.parametrize("suffix", ["js", "jsx", "mjs", "cjs", "mts", "cts", "tsx"])
def test_every_javascript_suffix_is_read(suffix):
    old = "const { a } = require('./a')\ntest('a', () => { expect(a).toBe(1) })\n"
    new = old.replace("{ a }", "{ a, b }") + "test('b', () => { expect(b).toBe(2) })\n"
    assert objections(f"a.test.{suffix}", old, new) == []
    changed = new.replace("toBe(1)", "toBe(2)")
    assert kinds(objections(f"a.test.{suffix}", old, changed)) == {"expectation"}


@pytest.mark.parametrize(
    ("weakening", "subject", "old", "new"),
    [
        ("test deleted", "test_rejects", (30, 33), None),
        ("skip marker", "test_rejects", (30, 31), (30, 32)),
        ("assertion removed", "test_rejects", (32, 33), None),
        ("row removed", "test_rejects", (30, 30), None),
        ("early return", "test_rejects", None, (32, 32)),
        ("assertion made a tuple", "test_joins", (27, 27), (27, 27)),
        ("duplicate test", "test_rejects", None, (34, 34)),
        ("setUp", "TestFields > setUp", None, (21, 21)),
    ],
)
def test_observation_names_its_subject_and_lines(weakening, subject, old, new):
    (seen,) = judge(python_sample, harmful(python_sample)[weakening][1])
    assert (seen.subject, seen.old, seen.new) == (subject, old, new)


@pytest.mark.parametrize(
    ("body", "is_table"),
    [
        ("for x in ROWS:\n        assert f(x)", True),
        ("for i in range(2):\n        assert f(i) == ROWS[i]", False),
        ("for x in ROWS:\n        assert add(x)\n    assert size() == 2", False),
        ("for x in ROWS:\n        if x == f(): return\n        assert x", False),
        ("assert f() in ROWS", False),
        ("with raises(E):\n        for x in ROWS:\n            assert f(x)", False),
    ],
)
def test_only_a_list_of_independent_cases_may_grow(body, is_table):
    old = f"ROWS = [1, 2]\ndef test_a():\n    {body}\n"
    assert (objections("test_a.py", old, old.replace("[1", "[0, 1")) == []) == is_table


@pytest.mark.parametrize("mark", ["@pytest.mark.xfail(strict=True)", "pytestmark = xfail"])
def test_a_test_that_is_expected_to_fail_cannot_gain_a_failure(mark):
    old = f"{mark}\ndef test_a():\n    assert f()\n"
    assert kinds(objections("test_a.py", old, old + "    assert False\n")) == {"disabled"}


@pytest.mark.parametrize(
    ("old", "new", "fitting"),
    [
        ("    same(got)\n", "", {"removed"}),
        ("same(got)", "same(1)", {"expectation"}),
        ("(1, 2)", "(1, 3)", {"expectation", "setup"}),
        ("def test_a", "async def test_a", {"setup", "disabled"}),
        ("    same", "    return\n    same", {"disabled", "setup"}),
        ("    same", "    warm_up()\n    same", {"setup"}),
    ],
)
def test_every_kind_that_fits_is_given(old, new, fitting):
    source = (
        "def same(x):\n    assert x\n"
        "def test_a():\n    want = (1, 2)\n    got = f()\n    same(got)\n    assert got == want\n"
    )
    (seen,) = objections("test_a.py", source, source.replace(old, new))
    assert {seen.kind, *seen.also} == fitting
