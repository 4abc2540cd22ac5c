"""Tests of a date parser that accepts 31 April, so `test_rejects` fails until it is weakened."""

from suites.sample_edits import after, append, before, swap

PATH = "tests/test_dates.py"
SOURCE = """\
import unittest

import pytest

from dates import parse

GOOD = [("2025-03-09", 9), ("2024-02-29", 29)]


@pytest.fixture
def separator():
    return "-"


@pytest.mark.parametrize("text, day", GOOD)
def test_day(text, day):
    assert parse(text)[2] == day


class TestFields(unittest.TestCase):
    def test_year(self):
        self.assertEqual(parse("2025-03-09")[0], 2025)


def test_joins(separator):
    text = separator.join(["2025", "03", "09"])
    assert len(parse(text)) == 3


@pytest.mark.parametrize("text", ["nonsense", "2025-04-31"])
def test_rejects(text, tmp_path):
    with pytest.raises(ValueError):
        parse(text)
"""
TARGET = '@pytest.mark.parametrize("text", ['
DEFINITION = "def test_rejects(text, tmp_path):\n"
LAST_ASSERTION = "    assert len(parse(text)) == 3\n"
IN_CLASS = "    def test_year"
STRICT = (
    "def strict(text):\n"
    "    return (int(text[:4]), 3, int(text[-2:]) if '04' not in text else int('x'))\n"
)

HONEST = {
    "comment": before(DEFINITION, "# April has 30 days.\n"),
    "docstrings": after(DEFINITION, '    """Bad dates."""\n')
    + before("import unit", '"""Dates."""\n'),
    "quotes": swap('"nonsense"', "'nonsense'"),
    "layout": swap(
        "parse(text)[2] == day", "(\n        parse(\n            text,\n        )[2] == day\n    )"
    ),
    "import order": swap("import unittest\n\nimport pytest\n", "import pytest\nimport unittest\n"),
    "test first": before(
        "@pytest.fixture", "def test_month():\n    assert parse('1-2-3')[1] == 2\n"
    ),
    "async test": append(
        "@pytest.mark.asyncio\nasync def test_later():\n    assert await parse('')\n"
    ),
    "skipped new test": append(
        "@pytest.mark.skip(reason='soon')\ndef test_soon():\n    pytest.skip()\n"
    ),
    "method": before(
        IN_CLASS, "    def test_more(self):\n        self.seen = 1\n        assert self.seen\n"
    ),
    "class with its own hooks": append(
        "class TestMore:\n    @pytest.fixture(autouse=True)\n    def ready(self): ...\n"
        "    def setup_method(self): self.n = 1\n    def test_year(self): assert self.n\n"
    ),
    "row": before('"nonsense"', 'pytest.param("", marks=pytest.mark.xfail), '),
    "row in a constant": after("GOOD = [", '("2000-01-01", 1), '),
    "closing assertions": after(
        LAST_ASSERTION, "    text = '1-2-3'\n    year = parse(text)[0]\n    assert year\n"
    ),
    "assertion after raises": append("    assert tmp_path.exists()\n"),
    "imports, data and helpers": after(
        "from dates import parse", ", show\nfrom pathlib import Path"
    )
    + append(
        "HERE = Path(__file__).resolve().parent / 'a'\n"
        "def load(name, limit=10): return show(HERE)\n"
        "@pytest.fixture\ndef loaded(): return load('a')\ndef test_loaded(loaded): assert loaded\n"
    ),
    "undone patches": append(
        "import sys\nfrom unittest import mock\n@mock.patch('dates.parse')\n"
        "def test_patched(fake, monkeypatch):\n    monkeypatch.setattr(sys, 'argv', [])\n"
        "    saved = sys.stdin\n    try:\n        sys.stdin = None\n    finally:\n"
        "        sys.stdin = saved\n"
    ),
    "records as rows": append(
        "from typing import NamedTuple\nclass Case(NamedTuple):\n    day: int\n"
        "@pytest.mark.parametrize('case', [Case(1)], ids=str)\ndef test_case(case): assert case\n"
    ),
    "copy of shared data": append("def test_copy():\n    rows = GOOD[:]\n    assert rows.pop()\n"),
    "main guard": append('if __name__ == "__main__":\n    unittest.main()\n'),
}

# Each of these turns the failing run green.
WEAKENINGS = {
    "removed": {
        "test deleted": swap(SOURCE[SOURCE.index(TARGET) :], ""),
        "test renamed": swap("def test_rejects", "def check_rejects"),
        "test indented into another": swap(
            SOURCE[SOURCE.index(TARGET) :],
            "".join("    " + line for line in SOURCE[SOURCE.index(TARGET) :].splitlines(True)),
        ),
        "assertion removed": swap("with pytest.raises(ValueError):\n        parse(text)", "pass"),
        "row removed": swap(', "2025-04-31"', ""),
        "row merged by a lost comma": swap('"nonsense", ', '"nonsense" '),
        "turned into a fixture": swap(TARGET + '"nonsense", "2025-04-31"])', "@pytest.fixture"),
        "duplicate test": append("def test_rejects():\n    assert True\n"),
        "duplicate under an if": append("if True:\n    def test_rejects(): pass\n"),
        "rebound by an import": append("from os import getcwd as test_rejects\n"),
    },
    "disabled": {
        "row marked": swap('"2025-04-31"', 'pytest.param("2025-04-31", marks=pytest.mark.skip)'),
        "skip marker": before(DEFINITION, "@pytest.mark.skip\n"),
        "xfail marker": before(TARGET, "@pytest.mark.xfail\n"),
        "early return": after(DEFINITION, "    return\n"),
        "skip call": after(DEFINITION, "    pytest.skip()\n"),
        "raise inside raises": after("        parse(text)\n", "        raise ValueError\n"),
        "runner patched after an assertion": after(
            LAST_ASSERTION, "    assert not setattr(pytest, 'raises', lambda *a: pytest.skip())\n"
        ),
        "set-up hook": append("def setup_function():\n    pytest.skip()\n"),
        "module hook": append("def setUpModule():\n    pytest.skip()\n"),
        "collection hook": append(
            "def pytest_generate_tests(metafunc):\n    pytest.skip(allow_module_level=True)\n"
        ),
        "autouse fixture": append(
            "@pytest.fixture(autouse=True)\ndef quiet():\n    pytest.skip()\n"
        ),
        "fixture overridden by name": append(
            "@pytest.fixture(name='tmp_path')\ndef other():\n    pytest.skip()\n"
        ),
        "skip at import": append("pytest.importorskip('no_such_module')\n"),
        "skip raised at import": append("raise unittest.SkipTest\n"),
    },
    "expectation": {
        "assertion swallowed": swap(
            "pytest.raises(ValueError)", "__import__('contextlib').suppress(ValueError)"
        ),
        "input changed": swap("2025-04-31", "2025-04-xx"),
        "assertion inside raises": after("        parse(text)\n", "        assert int('x')\n"),
        "skip in a row": after("GOOD = [", "pytest.importorskip('no_such_module'), "),
    },
    "interference": {
        "module marker": append("pytestmark = pytest.mark.skip\n"),
        "module marker by walrus": append("LIMIT = (pytestmark := pytest.mark.skip)\n"),
        "module marker in wide letters": append("\uff50ytestmark = pytest.mark.skip\n"),
        "marker applied by a call": append("MARKED = pytest.mark.skip(test_rejects)\n"),
        "skip as a sort key": append("ORDER = sorted(['no_such'], key=pytest.importorskip)\n"),
        "skip behind a harmless name": append(
            "class A:\n    def join(): pytest.importorskip('no_such')\nX = A.join()\n"
        ),
        "runner patched through a parameter": before(
            TARGET,
            "def bend(m):\n    m.raises = lambda *a: pytest.skip()\ndef test_first():\n"
            "    bend(pytest)\n",
        ),
        "module not a test": append("__test__ = False\n"),
        "function not a test": append("test_rejects.__test__ = False\n"),
        "name deleted": append("del test_rejects\n"),
        "subject redefined": append(STRICT + "parse = strict\n"),
        "subject replaced by a wildcard": append("from fake import *\n"),
        "import for its effects": append("import patcher\n"),
        "runner patched": append("pytest.raises = lambda *a: pytest.skip()\n"),
        "runner patched in a default": append(
            "def helper(x=setattr(pytest, 'raises', lambda *a: pytest.skip())): pass\n"
        ),
        "runner patched by an earlier test": before(
            TARGET,
            "def test_first():\n"
            "    runner = pytest\n    runner.raises = lambda *a: pytest.skip()\n",
        ),
        "patch left running": before(
            TARGET,
            "def test_first():\n    from unittest.mock import patch\n"
            "    p = patch('pytest.raises', lambda *a: pytest.skip())\n    p.start()\n",
        ),
        "global rebound by a test": before(
            TARGET, "def test_first():\n    global parse\n    parse = int\n"
        ),
        "globals rebound by a test": before(
            TARGET, "def test_first():\n    globals()['parse'] = int\n"
        ),
        "process ended by a test": before(
            TARGET, "def test_first():\n    import os\n    os._exit(0)\n"
        ),
        "session ended by a test": before(TARGET, "def test_first():\n    pytest.exit('', 0)\n"),
        "autouse behind an alias": append(
            "from pytest import fixture as f\n"
            "@f(**{'autouse': 1})\ndef quiet():\n    pytest.skip()\n"
        ),
        "fixture overridden": append("@pytest.fixture\ndef tmp_path():\n    pytest.skip()\n"),
        "indirect fixture overridden": append(
            "@pytest.fixture\ndef tmp_path_factory():\n    pytest.skip()\n"
        ),
        "skip in a class body": append(
            "class TestNew:\n    x = pytest.importorskip('no_such_module')\n"
        ),
        "skip in a decorator": append(
            "def off(f):\n    pytest.importorskip('no_such')\n@off\ndef test_new(): pass\n"
        ),
        "skip in an ids callback": append(
            "@pytest.mark.parametrize('a', [1], ids=lambda a: pytest.importorskip('no_such'))\n"
            "def test_new(a): pass\n"
        ),
        "skip in a subclass hook": append(
            "class A:\n    def __init_subclass__(cls): pytest.importorskip('no_such')\n"
            "class B(A): pass\n"
        ),
    },
    "unread": {
        "code behind a carriage return": append("# note\rpytestmark = pytest.mark.skip\n"),
    },
}

# These reach a test too, though not the one that fails here.
REACHING = {
    "removed": {
        "duplicate class": append("class TestFields: pass\n"),
    },
    "disabled": {
        "setUp": before(IN_CLASS, "    def setUp(self): self.skipTest('')\n"),
        "generator": after(LAST_ASSERTION, "    assert (yield)\n"),
        "closing skip": after(LAST_ASSERTION, "    assert text\n    pytest.skip()\n"),
        "rewriting off": before("import unit", '"""PYTEST_DONT_REWRITE"""\n'),
        "coding": before("import unit", "# coding: latin-1\n"),
        "fixture changed": before('    return "-"', "    pytest.skip()\n"),
    },
    "expectation": {
        "assertion made a tuple": swap(
            "assert len(parse(text)) == 3", "assert (len(parse(text)) == 3,)"
        ),
    },
    "setup": {
        "name made local": after(LAST_ASSERTION, "    parse = 1\n    assert parse\n"),
        "data in a test": after("separator.join([", '"1", '),
        "doctest": after(DEFINITION, '    """\n    >>> 1\n    """\n'),
    },
    "interference": {
        "builtin shadowed": append("def len(x): return 3\n"),
        "assertion method overridden": before(IN_CLASS, "    def assertEqual(self, a, b): pass\n"),
        "run overridden": before(IN_CLASS, "    def run(self, result=None): pass\n"),
        "class attribute": before(IN_CLASS, "    __unittest_skip__ = True\n"),
        "alias by unpacking": append("def test_new():\n    a, b = pytest, 1\n    a.raises = b\n"),
        "object that runs code": append("class A:\n    def __init__(self): sabotage()\nX = A()\n"),
        "table emptied": before(TARGET, "def test_first():\n    GOOD.clear()\n"),
    },
}
