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
