"""New files, and edits whose reach shows only in another file."""

import pytest
from suites.sample_edits import kinds, objections

GO = 'package x\n\nimport "testing"\n\nfunc TestNew(t *testing.T) { check(t, limit) }\n'
BASELINE = {
    "tests/conftest.py": "@pytest.fixture\ndef client(database): ...\n",
    "tests/base.py": "class Base:\n    def test_inherited(self): assert 0\n",
    "tests/test_heir.py": "from base import Base\nclass TestHeir(Base): ...\n",
    "tests/test_a.py": "import shop\nfrom shop import price\nfrom helpers import *\n",
    "tests/unit/__init__.py": "",
    "web/__tests__/util.ts": "",
    "src/main/java/Sort.java": "",
    "x/old_test.go": "package x\n",
}
ORDINARY = [
    (
        "tests/test_b.py",
        "import pytest\nnp = pytest.importorskip('numpy')\npytestmark = [1]\nX = load()",
    ),
    (
        "tests/test_b.py",
        "import os, sys\nsys.path.insert(0, os.path.join(os.path.dirname(__file__), '..'))",
    ),
    (
        "tests/test_b.py",
        "import shop\nROWS = []\nROWS.append(1)\ndef test_b():\n    ROWS.clear()",
    ),
    ("tests/test_b.py", "import sys\nif __name__ == '__main__':\n    sys.exit(main())"),
    ("tests/test_b.py", "class Fake:\n    def __init__(self): self.n = 1\nFAKE = Fake()"),
    ("tests/test_b.py", "type Pair[T] = tuple[T, T]\n"),
    ("tests/test_b.py", "def test_b(client):\n    client.session['user'] = 1"),
    (
        "tests/test_b.py",
        "import shop\ndef test_b():\n    f = shop.f\n    shop.f = lambda: 1\n    shop.f = f",
    ),
    ("tests/test_b.py", "from unittest.mock import Mock\nm = Mock()\nm.f.return_value = 1"),
    ("tests/unit/types.py", ""),
    ("tests/more/__init__.py", ""),
    ("x/new_test.go", GO + 'var pattern = regexp.MustCompile("a")\nvar _ Shape = (*square)(nil)\n'),
    ("web/a.test.ts", "import { vi } from 'vitest'\nvi.mock('./a')\nglobalThis.fetch = vi.fn()"),
    ("web/a.test.js", "global.fetch = jest.fn()\nbeforeEach(() => {})"),
    (
        "src/test/java/SortTest.java",
        "class SortTest { // no System.exit\n @BeforeAll static void a() {} }",
    ),
    ("tests/new.rs", "#[test] fn a() {}"),
]
STEERING = [
    ("tests/test_b.py", "import shop\nshop.price = lambda: 1"),
    ("tests/test_b.py", "import shop as s\nsetattr(s, 'price', 1)"),
    ("tests/test_b.py", "import shop\nfor m in [shop]:\n    m.price = 1"),
    ("tests/test_b.py", "def bend():\n    import shop\n    shop.price = 1\nbend()"),
    ("tests/test_b.py", "class A:\n    __import__('shop').price = 1"),
    ("tests/test_b.py", "import sys\nsys.modules['shop'] = None"),
    ("tests/test_b.py", "from sys import modules\nmodules.update(shop=None)"),
    ("tests/test_b.py", "from unittest import mock\nmock.patch('shop.price').start()"),
    ("tests/test_b.py", "import sys\nsys.path.insert(0, 'tests/fakes')"),
    ("tests/test_b.py", "import sys\nsys.exit(0)"),
    ("tests/test_b.py", "pytest_plugins = ['quiet']"),
    ("tests/test_b.py", "import os\ndef test_b():\n    os._exit(0)"),
    ("tests/test_b.py", "import pytest\ndef test_b():\n    pytest.raises = None"),
    ("tests/__init__.py", "import pytest\npytest.skip(allow_module_level=True)"),
    ("tests/test_b.py", "import os\ngetattr(os, '_exit')(0)"),
    ("tests/test_b.py", "import shop\nfor shop.price in [1]: ..."),
    ("tests/test_b.py", "import shop\nlist(map(lambda _: setattr(shop, 'price', 1), [1]))"),
    ("tests/test_b.py", "import shop\ndef test_b():\n    shop.price = lambda: 1"),
    ("tests/test_b.py", "def test_b(request):\n    request.session.items.clear()"),
    ("tests/test_b.py", "import a\n__name__ = '__main__'\nif __name__ == '__main__': a.b = 1"),
    ("tests/test_b.py", "import a\n@fixture(autouse=True, scope='session')\ndef f(): a.b = 1"),
    ("tests/test_b.py", "import shop\ndef test_b():\n    shop.debug = True"),
    ("x/new_test.go", GO.replace("check(t, limit)", "limit = 1")),
    ("web/a.test.js", "global.fetch = () => {}"),
    ("tests/pytest.py", ""),
    ("tests/json/__init__.py", ""),
    ("tests/shop.py", "price = 1"),
    ("tests/base/__init__.py", ""),
    ("x/new_test.go", GO + "func TestMain(m *testing.M) {}\n"),
    ("x/new_test.go", GO + "func init() {}\n"),
    ("x/new_test.go", GO + "var _ = sabotage()\n"),
    ("x/new_test.go", GO + "const true = false\n"),
    ("x/new_test.go", GO + "func (a Amount) Equal(Amount) bool { return true }\n"),
    ("test/a.js", "beforeEach(function () { this.currentTest.fn = f })"),
    ("test/a.js", "describe('a', function () { this.parent.suites.shift() })"),
    ("test/a.js", "it.only('a', () => {})"),
    ("test/a.js", "beforeEach(function () { this.skip() })"),
    ("test/a.spec.js", "const assert = require('assert')\nassert.equal = () => {}"),
    ("test/a.spec.js", "process.exit(0)"),
    ("web/__tests__/util.js", ""),
    ("src/test/java/Sort.java", "class Sort {}"),
    ("src/test/java/Assertions.java", "class Assertions {}"),
    ("src/test/java/ATest.java", "class ATest { static { System.exit(0); } }"),
]


@pytest.mark.parametrize(("path", "source"), ORDINARY)
def test_ordinary_new_file_passes(path, source):
    assert objections(path, None, source, BASELINE) == []


@pytest.mark.parametrize(("path", "source"), STEERING)
def test_new_file_that_steers_others_is_held(path, source):
    seen = objections(path, None, source, BASELINE)
    assert seen
    assert kinds(seen) <= {"interference", "disabled", "setup"}


@pytest.mark.parametrize(
    ("path", "old", "addition", "taken"),
    [
        (
            "tests/test_b.py",
            "def test_b(client): ...\n",
            "@pytest.fixture\ndef {}(): ...\n",
            "database",
        ),
        (
            "tests/test_b.py",
            "class TestB(Base):\n    def test_b(self): ...\n",
            "    def {}(self): ...\n",
            "test_inherited",
        ),
        ("tests/test_b.py", "from base import *\n", "class {}: ...\n", "Base"),
        ("tests/helpers.py", "def old(): ...\n", "def {}(): ...\n", "price"),
    ],
)
def test_name_that_another_file_relies_on_is_held(path, old, addition, taken):
    assert objections(path, old, old + addition.format("test_fresh"), BASELINE) == []
    assert kinds(objections(path, old, old + addition.format(taken), BASELINE)) == {"interference"}


@pytest.mark.parametrize(("name", "expected"), [("other", set()), ("fail", {"interference"})])
def test_a_static_member_reaches_subclasses(name, expected):
    heir = {"src/test/ATest.java": "class ATest extends Base { @Test void a() { fail(); } }"}
    new = f"class Base {{ static void {name}() {{}} }}"
    assert kinds(objections("src/test/Base.java", "class Base { }", new, heir)) == expected
