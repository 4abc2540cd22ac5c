"""An edit is a list of steps. A step replaces the first `old` with `new`."""

from scopeguard import suites
from scopeguard.errors import Unreadable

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


def objections(path, old, new, baseline=None, written=None):
    """The messages about an edit, or about a new file if `old` is None."""
    files = {name: text.encode() for name, text in (baseline or {}).items()}
    changed = {name: text.encode() for name, text in (written or {}).items()}
    try:
        if old is None:
            seen = suites.review_new(path, new.encode(), files)
        elif path.startswith("src/") and path.endswith(".rs"):
            seen = suites.review_inline(path, old.encode(), new.encode(), files)
        else:
            seen = suites.review_edit(path, old.encode(), new.encode(), files, changed)
    except Unreadable as reason:
        return [f"unreadable: {reason}"]
    return [
        f"{observation.new and observation.new.first}: {observation.message}"
        for observation in seen
    ]
