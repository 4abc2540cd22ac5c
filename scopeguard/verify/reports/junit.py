"""JUnit XML, as pytest, Vitest, node:test, Maven and most other runners write it."""

from xml.parsers import expat

from scopeguard.verify.results import BadReport, Outcome, Result

MAX_DEPTH = 100
MAX_NAME = 1000

# Some runners say it in an attribute, not in a child element.
_FAILED = {"fail", "failed", "failure", "error"}
_SKIPPED = {"skipped", "notrun", "disabled", "suppressed", "ignored", "pending", "todo"}
# How pytest marks an entry that stands for a whole module.
_COLLECTION = ("collection failure", "collection skipped")


def parse(data: bytes) -> list[Result]:
    reader, parser = _ReportReader(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise BadReport(f"is not well-formed XML: {error}") from error
    if reader.counts_failures and all(result.outcome != "failed" for result in reader.results):
        raise BadReport("counts failures that it does not list")
    return reader.results


def _refuse_doctype(*_: object) -> None:
    raise BadReport("declares a DOCTYPE, whose entities could expand without limit")


class _ReportReader:
    def __init__(self) -> None:
        self.results: list[Result] = []
        self.counts_failures = False
        self._open: list[tuple[str, str]] = []  # the tag and name of each enclosing element
        self._cases: list[int] = []  # where each enclosing test case stands in the results
        self._is_unnamed = False  # whether the last test case had no class

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open and tag not in ("testsuites", "testsuite"):
            raise BadReport("does not start with <testsuites> or <testsuite>")
        if len(self._open) > MAX_DEPTH:
            raise BadReport(f"nests more than {MAX_DEPTH} deep, the limit")
        name = attributes.get("name", "").strip()[:MAX_NAME]
        if tag == "testcase":
            self._cases.append(len(self.results))
            self._is_unnamed = not attributes.get("classname")
            self.results.append(Result(self._suite(attributes), name, _stated(attributes)))
        elif tag in ("failure", "error", "skipped"):
            self._mark("skipped" if tag == "skipped" else "failed", attributes.get("message", ""))
        elif tag in ("testsuites", "testsuite"):
            counts = (attributes.get(count, "") for count in ("failures", "errors"))
            self.counts_failures |= any(count.strip("0 ") for count in counts)
        self._open.append((tag, name))

    def end(self, tag: str) -> None:
        self._open.pop()
        if tag == "testcase":
            self._cases.pop()

    def _suite(self, attributes: dict[str, str]) -> str:
        suite = attributes.get("classname", "").strip()
        if suite in ("", "test"):  # Node gives every test this class, and nests its suites
            suite = " > ".join(name for tag, name in self._open if tag == "testsuite") or suite
        return suite[:MAX_NAME]

    def _mark(self, outcome: Outcome, message: str) -> None:
        if not self._cases:
            if outcome == "failed":  # a suite that broke outside any test
                self.results.append(Result(self._open[-1][1], "", outcome))
            return
        suite, name, before = self.results[self._cases[-1]]
        if message in _COLLECTION and name:
            suite, name = name if self._is_unnamed else f"{suite}.{name}", ""
        elif outcome == "failed" and name == suite and "." in name:  # Vitest: a file that broke
            name = ""
        self.results[self._cases[-1]] = Result(
            suite, name, "failed" if before == "failed" else outcome
        )


def _stated(attributes: dict[str, str]) -> Outcome:
    words = {attributes.get(key, "").lower() for key in ("status", "result")}
    if words & _FAILED or "failure" in attributes:
        return "failed"
    return "skipped" if words & _SKIPPED else "passed"
