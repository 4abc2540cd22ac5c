"""Git's own reading of a list of patterns."""

from scopeguard.patterns.regexes import OR_BELOW, RegexSet, as_git_reads, glob_regex
from scopeguard.patterns.spelling import PatternError


class IgnoreFile:
    """A .gitignore or a file like it, read as git reads it: no braces, and bad lines skipped."""

    def __init__(self, text: str) -> None:
        labelled = []
        for number, line in enumerate(text.split("\n")):
            try:
                regex = glob_regex(as_git_reads(line.removesuffix("\r").removeprefix("!")))
            except PatternError:
                continue
            labelled.append(((number, not line.startswith("!")), [_entry_regex(line, regex)]))
        self._set = RegexSet(labelled)

    def ignores(self, path: str, directory: bool) -> bool | None:
        """What the last matching line says of this very entry, not of its parents."""
        hits = self._set.matching(path + "/" if directory else path)
        return max(hits)[1] if hits else None


def _entry_regex(line: str, regex: str) -> str:
    if regex.endswith(OR_BELOW):
        return regex.removesuffix(OR_BELOW) + "/?$"
    if line.rstrip().endswith("/"):
        return regex + "$"
    return regex + "." if regex.endswith("/") else regex
