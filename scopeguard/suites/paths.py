"""What a path says of a file in a test directory. Loads no parser."""

import re

INLINE_SUFFIXES = (".rs",)
# One for each case of `languages.language_of`.
_READABLE = r"\.(py|[cm]?[jt]s|[jt]sx|go|java|rs|cs|rb|php|kt|bats)$"
_PROGRAM = (
    r"\.(c|cc|cpp|h|hpp|m|mm|swift|scala|groovy|dart|exs?|erl|lua|pl|t|ps1|sh|bash|fs|vb|clj|hs"
    r"|zig|rego|hcl|feature|phpt|kts|vue|svelte)$"
)

# Code in these directories is input to tests, so even its comments may be asserted on.
_DATA = r"(?i)(^|/)_*(fixtures?|test_?data|(image_)?snapshots?|mocks|samples|goldens?|cassettes)_*/"
_TEST_FILE = (
    r"(^|/)test_[^/]*\.(py|rb)$|_test\.(py|go|rb)$|_spec\.rb$|\.(test|spec)\.\w+$"
    r"|Tests?\.(java|kt|cs|php)$"
)
_PROSE = r"(?i)(^|/)(readme|contributing|testing|changelog|notes|todo)(\.(md|rst|txt|adoc))?$"


def is_data(path: str) -> bool:
    return bool(re.search(_DATA, path)) and ("testdata/" in path or not re.search(_TEST_FILE, path))


def is_compiled(path: str) -> bool:
    """With the tests, though its directory may be called `Fixtures` or `mocks`."""
    if re.search(r"(?i)(^|/)_*(resources|snapshots?|goldens?)_*/|\.(verified|approved)\.", path):
        return False
    return bool(re.search(r"\.cs$|(^|/)src/\w+/(java|kotlin)/.*\.(java|kt)$", path))


def is_prose(path: str) -> bool:
    return bool(re.search(_PROSE, path)) and not re.search(rf"{_DATA}|(^|/)(data|resources)/", path)


def is_readable(path: str) -> bool:
    return bool(re.search(_READABLE, path))


def is_program(path: str) -> bool:
    return is_readable(path) or bool(re.search(_PROGRAM, path))


def data_behind(path: str) -> str | None:
    """The data file that `require` would pass over for this script."""
    return path.removesuffix(".js") + ".json" if path.endswith(".js") else None
