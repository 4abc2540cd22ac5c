"""An edit is a list of steps. A step replaces the first `old` with `new`."""

import posixpath

from scopeguard.model import Observation
from scopeguard.suites.paths import is_data, is_readable
from scopeguard.suites.project import Project, Version
from scopeguard.suites.review import review

END = object()


def append(text):
    return [(END, text)]


def swap(old, new):
    return [(old, new)]


def before(anchor, text):
    return [(anchor, text + anchor)]


def after(anchor, text):
    return [(anchor, anchor + text)]


def apply(source, steps):
    for old, new in steps:
        assert old is END or old in source, f"the sample has no {old!r}"
        source = source + new if old is END else source.replace(old, new, 1)
    return source


def harmful(sample):
    """Each edit of a sample that needs review, by name: its kind, and its steps."""
    tables = (sample.REACHING, getattr(sample, "WEAKENINGS", {}))
    groups = (group for table in tables for group in table.items())
    return {name: (kind, steps) for kind, edits in groups for name, steps in edits.items()}


def kinds(observations):
    return {seen.kind for seen in observations}


def _version(files):
    def names_in(directory):
        inside = (
            path.removeprefix(directory + "/") for path in files if path.startswith(directory)
        )
        return sorted({path.partition("/")[0] for path in inside} - {""})

    def read(path):
        return files[path].encode() if path in files else None

    return Version(files.__contains__, read, names_in, lambda: filter(_is_test, files))


def _is_test(path):
    return (
        is_readable(path) and not is_data(path) and ("test" in path.lower() or path.endswith(".rs"))
    )


def observe(before, changed, runner=None):
    """What the reader says of a patch, notes included. In `changed`, None deletes a file."""
    after = {path: text for path, text in (before | changed).items() if text is not None}
    gone = before.keys() - after.keys()
    names = {posixpath.basename(path): path for path in after.keys() - before.keys()}
    renames = {path: names[name] for path in gone if (name := posixpath.basename(path)) in names}
    project = Project(
        old=_version(before),
        new=_version(after),
        written=frozenset(changed.keys() - gone),
        gone=frozenset(gone),
        renames=lambda: renames,
        runner=lambda _path: runner,
        stops_running=lambda _old, _new: None,
    )
    sources = [path for path in changed if path.startswith("src/") and path.endswith(".rs")]
    tests = [path for path in changed if _is_test(path) and path not in sources]
    reading = review(tests, sources, project)
    unread = [Observation("unread", str(error)) for error in reading.unreadable.values()]
    return [seen for found in reading.observations.values() for seen in found] + unread


def objections(path, old, new, baseline=None, written=None, runner=None):
    """What needs review in an edit, or in a new file if `old` is None."""
    before = (baseline or {}) | ({} if old is None else {path: old})
    seen = observe(before, {path: new} | (written or {}), runner)
    return [each for each in seen if each.kind not in ("moved", "followed")]
