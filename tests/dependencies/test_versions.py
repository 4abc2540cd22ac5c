"""Whether a range admits a version."""

import random

import pytest
from packaging.specifiers import SpecifierSet

from scopeguard.dependencies.versions import is_outside


@pytest.mark.parametrize(
    ("dialect", "wanted", "inside", "outside"),
    [
        ("npm", "^0.2.3", "0.2.9", "0.3.0"),
        ("npm", "^0.0.3", "0.0.3", "0.0.4"),
        ("npm", "~1.2", "1.2.9", "1.3.0"),
        ("npm", "1.x || >=3.1 <4", "1.9.0", "3.0.0"),
        ("npm", "1.2 - 2", "2.9.0", "3.0.0"),
        ("npm", "^2.0.0-beta.1", "2.0.0-beta.2", "1.0.0"),
        ("npm", "1.2", "1.2.7", "1.3.0"),
        ("cargo", "1.2", "1.9.0", "1.1.0"),
        ("cargo", "=1.2.3", "1.2.3+build", "1.2.4"),
        ("composer", "~1.2", "v1.9.0", "v2.0.0"),
        ("ruby", "~> 1.2.3, != 1.2.5", "1.2.4", "1.2.5"),
    ],
)
def test_dialects(dialect, wanted, inside, outside):
    assert not is_outside(inside, wanted, dialect)
    assert is_outside(outside, wanted, dialect)


def test_python_ranges_agree_with_packaging():
    generator = random.Random(1)

    def version():
        return ".".join(str(generator.randrange(3)) for _ in range(generator.randint(2, 3)))

    forms = ["=={}", "=={}.*", "!={}", "!={}.*", "~={}", "<{}", "<={}", ">{}", ">={}"]
    for _ in range(2000):
        wanted = ",".join(form.format(version()) for form in generator.sample(forms, 2))
        locked = version()
        assert is_outside(locked, wanted, "python") != (locked in SpecifierSet(wanted))
