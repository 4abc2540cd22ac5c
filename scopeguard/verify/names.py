"""Which tests an entry of `require` means, in a report and in source code."""

import re
from collections.abc import Iterable

from scopeguard.verify.junit import Result

_SEPARATOR = re.compile(r"\.py::|::| > |/")
# What follows a test's own name: pytest's [case], JUnit's (String)[1], Go's /subtest.
_CASE = re.compile(r"\A([\w.]+)[\[(/].*", re.DOTALL)


def without_case(result: Result) -> Result:
    """The test that a parametrised case belongs to."""
    return result._replace(name=_CASE.sub(r"\1", result.name))


def named(required: str, results: Iterable[Result]) -> list[Result]:
    """The tests whose full name ends in `required`, and all of their cases."""
    ending = _dotted(required)
    return [
        result
        for result in results
        if any(_dotted(each.label).endswith(ending) for each in (result, without_case(result)))
    ]


def _dotted(name: str) -> str:
    return "." + _SEPARATOR.sub(".", name)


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
