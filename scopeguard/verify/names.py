"""Ties a report's tests to the names that a policy or a finding gives them."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from scopeguard.verify.results import Test

_SEPARATOR = re.compile(r"\.py::|::| > |/")
# What follows a test's own name: pytest's [case], JUnit's (String)[1], Go's /subtest.
_CASE = re.compile(r"\A([\w.]+)[\[({/].*", re.DOTALL)
# What a table of cases fills in: %s, $name, ${name}.
_PLACEHOLDER = re.compile(r"%[a-z#$]|\$\{[^}]*\}|\$[\w.#]+")
SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_NAMED_AFTER_FILE = (".py", ".java", ".kt", ".php")


def without_case(test: Test) -> Test:
    """The test that a parametrised case belongs to."""
    return test._replace(name=_CASE.sub(r"\1", test.name))


def case_of(test: Test) -> str:
    return test.name.removeprefix(without_case(test).name)


def is_required(test: Test, required: str) -> bool:
    """Whether its full name, with or without its case, ends in this entry of `require`."""
    ending = _dotted(required)
    return any(_dotted(each.label).endswith(ending) for each in (test, without_case(test)))


def _dotted(name: str) -> str:
    return "." + _SEPARATOR.sub(".", name)


def is_of_cargo(test: Test) -> bool:
    """Whether it is from one of Cargo's test programs, which documentation tests are not."""
    return test.suite.endswith(".rs")


def is_within(test: Test, suite: str) -> bool:
    """Whether a test may belong to a suite that broke, or was skipped, as a whole."""
    if SCRIPT.search(suite) and not SCRIPT.search(test.suite):
        return True  # Node does not say which file a test is from
    return test.suite == suite or test.suite.startswith((f"{suite}.", f"{suite}$"))


@lru_cache(maxsize=1 << 16)
def suite_is_file(suite: str, path: str) -> bool | None:
    """None if the runner's suites do not tell files apart, as with Go, Cargo and Node."""
    file = PurePosixPath(path)
    if SCRIPT.search(suite):
        return f"/{path}".endswith(f"/{suite}")
    if file.suffix == ".go" and file.parent.name:  # an import path may end in a version: /v2
        return None if file.parent.name in suite.split("/")[-2:] else False
    if file.suffix not in _NAMED_AFTER_FILE:
        return None
    # A runner names a module from its own root, which need not be the repository's.
    words = re.split(r"[.$\\/]", suite)
    if file.stem not in words:
        return False
    if file.suffix == ".php":  # a namespace need not be named as its directory is
        return True
    packages = reversed(words[: len(words) - words[::-1].index(file.stem) - 1])
    directories = reversed(re.split(r"[./]", str(file.parent)) if file.parent.name else [])
    return all(one == other for one, other in zip(packages, directories, strict=False))


def is_test(test: Test, path: str, subject: str) -> bool:
    """Whether this is the test, or is in the group of tests, that a finding names."""
    if suite_is_file(test.suite, path) is False:
        return False
    if test.name == subject.replace(" > ", " "):  # some reporters join with a space
        return True
    words = iter(_words(test, PurePosixPath(path).suffix))
    titles = (
        subject.replace(" ", "_").split("_>_") if path.endswith(".go") else subject.split(" > ")
    )
    return all(any(_title(title).fullmatch(word) for word in words) for title in titles)


def _words(test: Test, suffix: str) -> list[str]:
    """The groups around a test, outermost first, and then the test."""
    if SCRIPT.search(suffix):
        return f"{test.suite} > {test.name}".split(" > ")
    if suffix == ".go":
        return test.name.split("/")
    return [*re.split(r"[.$\\]", test.suite), *without_case(test).name.split("::")]


@lru_cache(maxsize=1024)
def _title(title: str) -> re.Pattern[str]:
    first, *rest = _PLACEHOLDER.split(title)
    # Each gap but the last takes the nearest match, so that no title can make this slow.
    middle = "".join(f"(?>.*?{re.escape(piece)})" for piece in rest[:-1])
    last = f".*{re.escape(rest[-1])}" if rest else ""
    return re.compile(re.escape(first) + middle + last, re.DOTALL)


def definitions(required: str, source: bytes) -> int:
    """How often source code seems to define a test of this name. A mere mention is not counted."""
    title = re.split(r"::| > ", required)[-1]
    function = _CASE.sub(r"\1", title).rpartition(".")[2]
    if function.encode() not in source:
        return 0
    forms = [rf"\b(?:test|it)(?:\.\w+)?[(\s]\s*[\"'`]{re.escape(title)}[\"'`]"]
    if function.isidentifier() and " " not in title:
        forms.append(rf"\b(?:def|fn|func|fun|void|function|Task)\s+{function}\b")
    return len(re.findall("|".join(forms).encode(), source))
