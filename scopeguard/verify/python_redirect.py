"""Makes Python import from the temporary copy whatever it would import from a checkout.

This file runs in the project's Python, not in ours: `workspace` copies it to `sitecustomize.py`.
So it uses the standard library only. It covers every kind of editable install: a `.pth` file,
an import hook, a tree of links.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

PLACES = "places"  # a file beside this one: the copy, then each checkout, separated by NUL


class Redirect:
    def __init__(self, copy: str, *checkouts: str) -> None:
        self.copy = Path(copy)
        self.checkouts = [Path(checkout) for checkout in checkouts]
        self.standard_library = Path(os.__file__).resolve().parent

    def in_copy(self, path: str) -> Path | None:
        """The copy's counterpart of a path in a checkout. Installed packages have none."""
        real = Path(os.path.realpath(path))
        if self.standard_library in (real, *real.parents):
            return None
        for checkout in self.checkouts:
            if checkout in (real, *real.parents):
                inside = real.relative_to(checkout)
                return None if "site-packages" in inside.parts else self.copy / inside
        return None

    def find_spec(self, name: str, path: list[str] | None, target: None = None) -> object:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]  # type: ignore[arg-type]
        finders = (finder for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        return self._moved(spec) if spec else None

    def _moved(self, spec: ModuleSpec) -> ModuleSpec | None:
        moved = self.in_copy(spec.origin) if spec.has_location and spec.origin else None
        if moved is None:
            return spec
        if not moved.exists():
            message = f"No module named {spec.name!r} in the candidate, only in the checkout"
            raise ModuleNotFoundError(message, name=spec.name)
        return spec_from_file_location(spec.name, moved)


def install() -> None:
    here = Path(__file__).parent
    redirect = Redirect(*os.fsdecode((here / PLACES).read_bytes()).split("\0"))
    moved = [(entry, redirect.in_copy(entry)) for entry in sys.path if entry != str(here)]
    sys.path[:] = [str(new) if new and new.exists() else old for old, new in moved]
    sys.meta_path.insert(0, redirect)  # type: ignore[arg-type]
    # This file hides the installation's own sitecustomize, which may matter.
    hidden = PathFinder.find_spec("sitecustomize")
    if hidden and hidden.loader:
        hidden.loader.exec_module(module_from_spec(hidden))


if __name__ == "sitecustomize":
    install()
