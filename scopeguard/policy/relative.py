"""A pattern typed in a subdirectory, respelt so that it means the same at the root."""

import re
from pathlib import Path

from scopeguard.errors import CannotJudge


def from_root(pattern: str, root: Path | None) -> str:
    """As in a .gitignore of the current directory, but `..` works and `/x` starts at the root."""
    if pattern.startswith("!"):
        return "!" + from_root(pattern[1:], root)
    if root is None or not pattern:
        return pattern
    if pattern.startswith(f"{root}/"):  # a whole path, as from "$PWD/date.py"
        return pattern.removeprefix(str(root))
    here = Path.cwd()
    if pattern.startswith("/") or root not in here.parents:
        return pattern

    directory = [_literal(name) for name in here.relative_to(root).parts]
    names = pattern.split("/")
    if len(pattern.rstrip("/").split("/")) == 1 and re.search(r"[*?]", pattern) and pattern != "**":
        directory.append("**")  # `*.py` matches at any depth
    while names and names[0] in (".", ".."):
        if names.pop(0) == "..":
            if not directory:
                raise CannotJudge(f"--allow cannot use '{pattern}': it leaves the repository.")
            directory.pop()
    if directory:
        return "/".join([*directory, *(names or [""])])
    return "/" + "/".join(names) if any(names) else "**"


def _literal(name: str) -> str:
    return re.sub(r"[*?]", r"[\g<0>]", re.sub(r"[][{},!#]", r"\\\g<0>", name))
