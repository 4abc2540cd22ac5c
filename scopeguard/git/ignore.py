"""Git's ignore rules, from whichever set of .gitignore files the caller trusts."""

from collections.abc import Callable, Sequence
from functools import cache

from scopeguard.git.repository import Repository
from scopeguard.patterns.ignore_file import IgnoreFile


class IgnoreRules:
    def __init__(self, read: Callable[[str], bytes | None], outer: Sequence[bytes | None]) -> None:
        """`read` gives a .gitignore by path; `outer` are weaker files, the strongest first."""
        self._read = read
        self._stacks: dict[str | None, list[tuple[str, IgnoreFile]]] = {
            None: [("", _parse(text)) for text in outer if text]
        }
        self._directories: dict[str, bool] = {"": False}

    def ignores(self, path: str, directory: bool) -> bool:
        if directory and path in self._directories:
            return self._directories[path]
        parent = path.rpartition("/")[0]
        ignored = self.ignores(parent, True) or self._last_word(parent, path, directory)
        if directory:
            self._directories[path] = ignored
        return ignored

    def _last_word(self, parent: str, path: str, directory: bool) -> bool:
        for prefix, rules in self._stack(parent):
            if (ignored := rules.ignores(path.removeprefix(prefix), directory)) is not None:
                return ignored
        return False

    def _stack(self, directory: str) -> list[tuple[str, IgnoreFile]]:
        """The files that apply in a directory, the nearest first."""
        if directory not in self._stacks:
            prefix = directory + "/" if directory else ""
            above = self._stack(directory.rpartition("/")[0]) if directory else self._stacks[None]
            text = self._read(prefix + ".gitignore")
            self._stacks[directory] = [(prefix, _parse(text)), *above] if text else above
        return self._stacks[directory]


def _parse(text: bytes) -> IgnoreFile:
    return IgnoreFile(text.decode("utf-8-sig", "replace"))


def sparse_rules(repo: Repository) -> Callable[[str], bool] | None:
    """In a sparse checkout: whether a file belongs on disk. The deepest match decides."""
    file = repo.git_dir / "info/sparse-checkout"
    if not (file.is_file() and repo.is_on("core.sparseCheckout", default=False)):
        return None
    patterns = _parse(file.read_bytes())

    @cache
    def includes(path: str, directory: bool = False) -> bool:
        said = patterns.ignores(path, directory) if path else False
        return includes(path.rpartition("/")[0], True) if said is None else said

    return includes
