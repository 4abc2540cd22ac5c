"""A new Python module that takes the place of a package that no manifest declares."""

IMPORTS = """\
import os, arrow as a
from freeze.api import at
import dates, moved, space.part, beside, copied, unpacked
lazy = pytest.importorskip("lazy")
# import remark
"""


def test_a_module_that_the_old_tests_took_from_outside(repo):
    before = {
        "pyproject.toml": '[project]\nname = "dates"\n',
        "tests/test_all.py": IMPORTS,
        "tests/test_weeks.py": "import weeks\n",
        "examples/copied.py": "",
        "moved.py": "MOVED = 1\n",
        "space/part.py": "",
    }
    asks = ["arrow.py", "src/freeze/__init__.py", "lazy.py", "tests/beside.py", "copied.py"]
    quiet = ["dates.py", "weeks.py", "src/moved.py", "space/__init__.py", "remark.py", "other.py"]
    quiet += ["space/unpacked.py", "__init__.py", "src/__init__.py"]
    verdict = repo.judge(before, dict.fromkeys(asks + quiet, "") | {"moved.py": None})
    assert {f["path"] for f in verdict.findings if f["kind"] == "hidden"} == set(asks)


def test_bytecode_that_python_takes_in_place_of_its_source(repo):
    """Its second word says whether it goes by a hash, or by a time that no commit can set."""
    files = {
        f"src/__pycache__/date.cpython-3{flags}.pyc": b"\xa7\r\r\n" + bytes([flags, 0, 0, 0])
        for flags in (0, 1, 3)
    }
    assert repo.judge({}, files).failing == {f"tests:{path}" for path in list(files)[1:]}
