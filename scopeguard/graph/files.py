"""One tree, as the graph's readers see it."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from scopeguard.errors import Unreadable
from scopeguard.git.repository import Repository, TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.graph import globs
from scopeguard.graph.model import UNKNOWN, Node
from scopeguard.model import LINK, REGULAR, TREE

Parsed = TypeVar("Parsed")


def join(directory: str, *names: str) -> str | None:
    """A path from the root, which is "". None if it leaves the repository."""
    path = posixpath.normpath(posixpath.join(directory, *names))
    if path == ".." or path.startswith(("../", "/", "~")):
        return None
    return "" if path == "." else path


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def child(directory: str, name: str) -> str:
    return f"{directory}/{name}" if directory else name


def upward(directory: str) -> Iterator[str]:
    """The directory and those above it, up to the root."""
    while directory:
        yield directory
        directory = parent(directory)
    yield ""


def is_below(path: str, directory: str) -> bool:
    return not directory or f"{path}/".startswith(f"{directory}/")


def as_text(data: bytes) -> str:
    # PowerShell's `pip freeze >requirements.txt` writes UTF-16, and pip reads it.
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, errors="replace").replace("\r\n", "\n")


@lru_cache(maxsize=20_000)
def _parse(repo: Repository, oid: str, parser: Callable[..., Any], *more: str) -> Any:
    """Remembered by blob id: most files are alike from one commit to the next."""
    try:
        return parser(repo.blob(oid), *more)
    except TooLarge as error:
        raise Unreadable(f"{error}.") from None


class Files:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.repo = snapshot.trees.repo

    def is_file(self, path: str) -> bool:
        return self.snapshot.resolve(path).entry.mode in REGULAR

    def is_directory(self, path: str) -> bool:
        return self.snapshot.resolve(path).entry.mode == TREE

    def names(self, directory: str) -> Iterable[str]:
        entry = self.snapshot.resolve(directory).entry
        return self.snapshot.trees.entries(entry.id).keys() if entry.mode == TREE else ()

    def parsed(self, path: str, parser: Callable[..., Parsed], *more: str) -> Parsed:
        """What `parser` makes of a file's bytes. A file that is not there has none."""
        entry = self.snapshot.resolve(path).entry
        if entry.mode not in REGULAR:
            return parser(b"", *more)
        result: Parsed = _parse(self.repo, entry.id, parser, *more)
        return result

    def text(self, path: str) -> str:
        return self.parsed(path, as_text)

    def is_program(self, path: str) -> bool:
        try:
            return self.text(path).startswith("#!")
        except Unreadable:
            return False

    def nearest(self, directory: str, *names: str) -> str | None:
        """The first file of one of these names, in the directory or above it."""
        paths = (child(place, name) for place in upward(directory) for name in names)
        return next(filter(self.is_file, paths), None)

    @cached_property
    def ids(self) -> dict[str, str]:
        """Every file and link, with its object id."""
        listed = self.snapshot.trees.files(self.snapshot.tree)
        return {path: entry.id for path, entry in listed if entry.mode in (*REGULAR, LINK)}

    def below(self, directory: str) -> list[str]:
        entry = self.snapshot.resolve(directory).entry
        if entry.mode != TREE:
            return []
        return sorted(path for path, _ in self.snapshot.trees.files(entry.id, child(directory, "")))

    def glob(self, pattern: str) -> list[str]:
        """The files and directories that match."""
        if "**" in pattern:
            below = self.below(globs.fixed_directory(pattern))
            return [path for path in below if globs.matches(pattern, path)]
        found = [""]
        for part in pattern.split("/"):
            found = [
                child(place, name)
                for place in found
                for name in sorted(self.names(place))
                if name == part or (not {*"*?{["}.isdisjoint(part) and globs.matches(part, name))
            ]
        return found


class ReaderInput(NamedTuple):
    """The file that a reader is given."""

    files: Files
    node: Node

    @property
    def path(self) -> str:
        return self.node.path

    @property
    def home(self) -> str:
        return parent(self.node.path)

    @property
    def directory(self) -> str:
        """Where it runs."""
        return self.home if self.node.directory is None else self.node.directory

    @property
    def text(self) -> str:
        return self.files.text(self.path)

    def at(self, directory: str) -> "ReaderInput":
        return ReaderInput(self.files, self.node._replace(directory=directory))

    def spellings(self, word: str) -> list[str]:
        """What a word may name: from where the file runs, from where it lies, or from the root."""
        word = word.replace("\\", "/")
        while word.startswith(f"{UNKNOWN}/"):  # `$ROOT/x` and `$(dirname "$0")/x`
            word = word[2:]
        if not word.strip("*/") or len(word) > 500 or "\n" in word or "://" in word:
            return []
        behind_link = parent(self.files.snapshot.resolve(self.path).path)
        paths = (join(start, word) for start in (self.directory, self.home, behind_link, ""))
        return [path for path in dict.fromkeys(paths) if path is not None]

    def find(self, word: str) -> list[str]:
        """The files that a word names. A glob stays a glob, so that it covers new files too."""
        if UNKNOWN in word.removeprefix(f"{UNKNOWN}/"):
            found = [path for path in self.spellings(word) if self._exists(path)]
        else:
            found = [path for path in self.spellings(word) if self.files.is_file(path)]
        return found if word.startswith(UNKNOWN) else found[:1]

    def find_directory(self, word: str) -> str | None:
        if word.startswith(UNKNOWN):  # most often the script's own directory
            return self.at(self.home).find_directory(word.lstrip("*/") or ".")
        return next(filter(self.files.is_directory, self.spellings(word)), None)

    def _exists(self, glob: str) -> bool:
        return any(map(self.files.is_file, self.files.glob(glob)))
