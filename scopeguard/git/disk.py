"""Files on disk, as the tree entries that committing them would give."""

import os
import re
import stat
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath

import pygit2

from scopeguard.git.command import decode, encode, git, quote
from scopeguard.git.repository import Repository, blob_id
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.git.unstored import UnstoredFiles, read_file
from scopeguard.model import EXECUTABLE, FILE, LINK, REGULAR, SUBMODULE
from scopeguard.parallel import shared_map

_SMALL_FILE = 1 << 20
_FILES_FOR_A_PROCESS = 1000


class Disk:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self.root = repo.require_work_tree()
        self._prefix = f"{self.root}/"
        # Settings could hide a change, so the file system itself is asked what it can do.
        head_mode = (repo.git_dir / "HEAD").stat().st_mode
        self._keeps_modes = os.name != "nt" and not head_mode & stat.S_IXUSR
        self._settings = {
            "core.fileMode": str(self._keeps_modes),
            "core.ignoreCase": str((repo.git_dir / "head").exists()),
            "core.trustctime": "true",
            "core.checkStat": "default",
            "core.ignoreStat": "false",
            "core.safecrlf": "false",
        }
        self.unreadable: list[str] = []
        self.warnings: list[str] = []
        self._directories = {"": True}
        self._filters: dict[str, str] = {}  # each filter's commands
        for key, command in repo.settings(r"^filter\..*\.(clean|process)$").items():
            name = key.removeprefix("filter.").rpartition(".")[0]
            self._filters[name] = f"{self._filters.get(name, '')} {command}"

    def git(
        self, *arguments: str, stdin: bytes = b"", filters: Collection[str] = (), **env: str
    ) -> bytes:
        """Git at the root of the checkout, with every clean filter off but these."""
        config = dict(self._settings)
        for name in self._filters.keys() - set(filters):
            config |= {f"filter.{name}.{key}": "" for key in ("clean", "process", "required")}
        env |= {"GIT_DIR": str(self._repo.git_dir), "GIT_WORK_TREE": str(self.root)}
        return git(
            *arguments,
            cwd=str(self.root),
            stdin=stdin,
            env=env,
            config=config,
            warnings=self.warnings,
        )

    def trusted_filters(self, baseline: Snapshot, paths: Iterable[str]) -> set[str]:
        """Filters that the baseline asks for, such as LFS, and that run no file of the checkout."""
        if not self._filters:
            return set()
        places = {parent / ".gitattributes" for p in paths for parent in PurePosixPath(p).parents}
        wanted = _filters_in(b"\n".join(baseline.read(str(place)) or b"" for place in places))
        local = self._repo.common_dir / "info/attributes"
        wanted -= _filters_in(local.read_bytes()) if local.is_file() else set()
        return {name for name in wanted & self._filters.keys() if not self._runs_our_file(name)}

    def _runs_our_file(self, name: str) -> bool:
        words = re.findall(r"[^\s\"';|&()<>=]+", self._filters[name])
        places = (Path(os.path.normpath(self.root / word)) for word in words)
        return any(place.is_relative_to(self.root) and os.path.lexists(place) for place in places)

    def mode(self, path: str) -> int:
        """What the disk holds at `path`: 0 if nothing, or if it lies behind a link."""
        try:
            is_real = self._is_real_directory(path.rpartition("/")[0])
            return os.lstat(self._prefix + path).st_mode if is_real else 0
        except (FileNotFoundError, NotADirectoryError):
            return 0
        except PermissionError:  # in a closed directory; reading it will say so
            return stat.S_IFREG

    def _is_real_directory(self, path: str) -> bool:
        if path not in self._directories:
            place = self._prefix + path
            above = self._is_real_directory(path.rpartition("/")[0])
            self._directories[path] = above and stat.S_ISDIR(os.lstat(place).st_mode)
        return self._directories[path]

    def is_vacant(self, path: str) -> bool:
        """Whether nothing stands at `path`, nor in the way of its directories."""
        above = [self.root / parent for parent in Path(path).parents]
        return not self.mode(path) and not any(p.is_symlink() or p.is_file() for p in above)

    def read(self, known: Mapping[str, Entry], filters: Collection[str] = ()) -> dict[str, Entry]:
        """What is on disk for each path, given what git last knew of it."""
        entries, files = {}, {}
        for path, entry in known.items():
            mode = self.mode(path)
            if stat.S_ISLNK(mode):
                # Path.readlink would tidy the text, and so change its id.
                target = os.readlink(encode(str(self.root / path)))  # noqa: PTH115
                entries[path] = Entry(LINK, self._repo.write_blob(target))
            elif stat.S_ISREG(mode):
                files[path] = self._file_mode(mode, entry.mode)
            elif stat.S_ISDIR(mode) and entry.mode == SUBMODULE:
                entries[path] = _submodule(self.root / path, entry)
            else:
                entries[path] = NOTHING
        ids = self._ids({path: known[path] for path in files}, filters)
        return entries | {path: Entry(mode, ids[path]) for path, mode in files.items()}

    def is_closed_off(self, path: str) -> bool:
        """Whether a directory on the way to `path` may not be entered."""
        try:
            os.lstat(self._prefix + path)
        except OSError as error:
            return isinstance(error, PermissionError)
        return False

    def _ids(self, files: Mapping[str, Entry], filters: Collection[str]) -> dict[str, str]:
        """The id that each file would have. None is stored until something needs it."""
        unstored = UnstoredFiles(self.root, lambda paths: self._hash(paths, filters, "-w"))
        self._repo.unstored.append(unstored)
        ids = {}
        hashes = shared_map(_hash_as_it_is, [self._prefix + p for p in files], _FILES_FOR_A_PROCESS)
        for (path, known), (oid, is_plain) in zip(files.items(), hashes, strict=True):
            if oid is None:
                ids[path] = unstored.add_unreadable(path)
                self.unreadable.append(path)
            elif oid == known.id:  # its very bytes are committed, whatever git would now convert
                ids[path] = oid
            elif is_plain and not filters:  # not asking git saves a quarter of a large run
                ids[path] = unstored.add(path, oid)
        converted = self._hash([path for path in files if path not in ids], filters)
        return ids | {path: unstored.add(path, oid) for path, oid in converted.items()}

    def _file_mode(self, on_disk: int, known: int) -> int:
        if known == LINK and not self._makes_links:
            return LINK
        if self._keeps_modes:
            return EXECUTABLE if on_disk & stat.S_IXUSR else FILE
        return known if known in REGULAR else FILE

    @cached_property
    def _makes_links(self) -> bool:
        return self._repo.is_on("core.symlinks", default=True)

    def _hash(self, paths: list[str], filters: Collection[str], *write: str) -> dict[str, str]:
        if not paths:
            return {}
        lines = encode("".join(quote(path) + "\n" for path in paths))
        env = {"GIT_OBJECT_DIRECTORY": self._repo.scratch_dir} if write else {}
        ids = self.git("hash-object", *write, "--stdin-paths", stdin=lines, filters=filters, **env)
        return dict(zip(paths, ids.decode().split(), strict=True))


def _hash_as_it_is(file: str) -> tuple[str | None, bool]:
    """A file's id with no conversion, and whether it is text that git has nothing to convert in.

    There is no id if we may not open the file.
    """
    try:
        data = read_file(file, _SMALL_FILE)
    except PermissionError:
        return None, False
    if data is None:
        return str(pygit2.hashfile(file)), False
    return blob_id(data), data.isascii() and not (b"\r" in data or b"\0" in data or b"$Id" in data)


def _filters_in(attributes: bytes) -> set[str]:
    return set(re.findall(r"\sfilter=(\S+)", attributes.decode(errors="replace")))


def _submodule(directory: Path, recorded: Entry) -> Entry:
    if not (directory / ".git").exists():
        return recorded
    git_dir = git("rev-parse", "--resolve-git-dir", str(directory / ".git"))
    env = {"GIT_DIR": decode(git_dir).removesuffix("\n"), "GIT_WORK_TREE": str(directory)}
    env["GIT_INDEX_FILE"] = f"{env['GIT_DIR']}/index"  # a hook's own would be inherited
    commit = git("rev-parse", "HEAD", env=env).decode().strip()
    if commit == recorded.id and git("status", "--porcelain", cwd=str(directory), env=env):
        commit = blob_id(commit.encode())  # edits inside it, for which no commit id exists
    return Entry(SUBMODULE, commit)
