"""A tree as a checkout would show it, with its links followed."""

from typing import Literal, NamedTuple

from scopeguard.git.command import decode
from scopeguard.git.trees import NOTHING, Entry, Trees
from scopeguard.model import LINK, REGULAR, SUBMODULE, TREE
from scopeguard.patterns import fold

MAX_HOPS = 40  # as Linux allows
MAX_TARGET_BYTES = 4096

Fault = Literal["outside", "git", "root", "loop"]


class Destination(NamedTuple):
    """Where a path leads."""

    path: str  # with no link left in it; empty after a fault
    entry: Entry  # NOTHING if the path dangles; the submodule if it ends inside one
    links: tuple[str, ...]  # the links that it passed through
    names: tuple[str, ...]  # what the path was called after each of them
    fault: Fault | None = None


class Snapshot:
    def __init__(self, trees: Trees, tree: str) -> None:
        self.trees = trees
        self.tree = tree
        self._destinations: dict[str, Destination] = {}
        self._folded: dict[str, dict[str, str]] = {}

    def entry(self, path: str) -> Entry:
        return self.trees.lookup(self.tree, path)

    def read(self, path: str) -> bytes | None:
        """The content of the file that `path` leads to, if it leads to one."""
        entry = self.resolve(path).entry
        return self.trees.repo.blob(entry.id) if entry.mode in REGULAR else None

    def names_in(self, path: str) -> list[str]:
        entry = self.resolve(path).entry
        return sorted(self.trees.entries(entry.id)) if entry.mode == TREE else []

    def resolve(self, path: str) -> Destination:
        if path not in self._destinations:
            self._destinations[path] = self._walk(path)
        return self._destinations[path]

    def onward(self, start: Destination, rest: str) -> Destination:
        """Where a path leads that goes on, by `/rest`, from one already resolved."""
        end = self.resolve(start.path + rest) if start.fault in (None, "root") else start
        return end._replace(links=start.links + end.links)

    def _walk(self, path: str) -> Destination:
        trail = [("", Entry(TREE, self.tree))]
        ahead = path.split("/")[::-1]
        links: list[str] = []
        names: list[str] = []

        def stop(fault: Fault) -> Destination:
            return Destination("", NOTHING, tuple(links), tuple(names), fault)

        def spelt(*more: str) -> str:
            return "/".join([*(name for name, _ in trail[1:]), *more])

        while ahead:
            name = ahead.pop()
            if name == "..":
                trail.pop()
                if not trail:
                    return stop("outside")
            elif fold(name).rstrip(". ") in (".git", "git~1"):
                return stop("git")
            elif name not in ("", "."):
                name, entry = self._child(trail[-1][1], name)
                if entry.mode != LINK:
                    trail.append((name, entry))
                    continue
                if links and ".." not in ahead:
                    names.append(spelt(name, *(n for n in ahead[::-1] if n not in ("", "."))))
                links.append(spelt(name))
                target = self._target(entry)
                if len(links) > MAX_HOPS:
                    return stop("loop")
                if target is None:
                    return stop("outside")
                ahead += target.split("/")[::-1]
        if len(trail) == 1:
            return stop("root")._replace(entry=trail[0][1])
        return Destination(spelt(), trail[-1][1], tuple(links), tuple(names))

    def _child(self, parent: Entry, name: str) -> tuple[str, Entry]:
        if parent.mode != TREE:
            return name, parent if parent.mode == SUBMODULE else NOTHING
        entries = self.trees.entries(parent.id)
        if name not in entries:
            # A link that dangles on Linux may still resolve on macOS or Windows.
            if parent.id not in self._folded:
                self._folded[parent.id] = {fold(other): other for other in entries}
            name = self._folded[parent.id].get(fold(name), name)
        return name, entries.get(name, NOTHING)

    def _target(self, link: Entry) -> str | None:
        """The link's text, or None if some system would take it out of the repository."""
        raw = self.trees.link_text(link.id)
        target = decode(raw.partition(b"\0")[0])  # the system call stops at a NUL
        on_windows = target.replace("\\", "/")
        absolute = on_windows.startswith("/") or on_windows[1:3] == ":/"
        return None if absolute or len(raw) > MAX_TARGET_BYTES else on_windows
