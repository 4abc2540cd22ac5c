"""Lays a throwaway virtual environment over the user's Python: `python_layer.py LAYER REDIRECT`.

The layer sees every installed package and takes every new one, so `pip install .` in a check's
`setup` leaves the user's environment as it was. This file runs in the project's Python, not in
ours, so it uses the standard library only.
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
import site
import sys
import sysconfig
import venv
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote, urlsplit


def build(layer: Path, redirect: str) -> None:
    venv.EnvBuilder(symlinks=True).create(layer)
    packages = site.getsitepackages()
    scripts = {Path(sys.executable).parent, Path(sysconfig.get_path("scripts"))}
    if site.ENABLE_USER_SITE:
        packages.insert(0, site.getusersitepackages())
        scripts.add(Path(site.getuserbase(), "bin"))
    places = os.fsdecode(Path(redirect, "places").read_bytes()).split("\0")
    installs = (about for each in packages for about in Path(each).glob("*-info/direct_url.json"))
    lines = [str(root) for about in installs if (root := _source(about, *map(Path, places)))]
    lines += [f"import site; site.addsitedir({directory!a})" for directory in packages]
    # Not through PYTHONPATH alone, which a check's command may well replace.
    lines.append(f"import sys; sys.path.insert(0, {redirect!a})")
    # These files are read in order of name, and what `setup` installs must come first.
    (next(layer.glob("lib/*/site-packages")) / "zzz-scopeguard.pth").write_text("\n".join(lines))

    for directory in filter(Path.is_dir, scripts):
        for script in filter(_starts_this_python, directory.iterdir()):
            if shutil.which(script.name) == str(script):
                _command(layer, script.name, str(script))
    for name in ("pip", "pip3"):
        _command(layer, name, "-I", *_pip())


def _source(about: Path, copy: Path, *checkouts: Path) -> Path | None:
    """Where the copy has the code that `pip install .` once took from a checkout."""
    with suppress(OSError, ValueError, LookupError):  # pip did not write it
        origin = Path(unquote(urlsplit(json.loads(about.read_bytes())["url"]).path)).resolve()
        if set(checkouts).isdisjoint([origin, *origin.parents]):
            return None
        for row in about.with_name("RECORD").read_text("utf-8").splitlines():
            module = row.partition(",")[0]
            if (
                module.endswith(".py")
                and module[0] not in "./"
                and (found := list(copy.rglob(module)))
            ):
                return min(found, key=lambda file: len(file.parts)).parents[module.count("/")]
    return None


def _pip() -> list[str]:
    """An environment that uv made has no pip, but most Pythons bring a wheel of it."""
    wheels = Path(os.__file__).parent.glob("ensurepip/_bundled/pip-*.whl")
    wheel = None if find_spec("pip") else next(wheels, None)
    return [str(wheel / "pip")] if wheel else ["-m", "pip"]


def _starts_this_python(script: Path) -> bool:
    if not script.is_file() or not os.access(script, os.R_OK):
        return False
    with script.open("rb") as stream:
        head = os.fsdecode(stream.read(1000))
    # Where its path is long or has a space, the interpreter is named on the second line.
    start = " ".join(head.splitlines()[:2])
    return head.startswith("#!") and str(Path(sys.executable).parent / "python") in start


def _command(layer: Path, name: str, *arguments: str) -> None:
    file = layer / "bin" / name
    if not file.is_symlink():  # those are the interpreter itself
        words = shlex.join([str(layer / "bin/python"), *arguments])
        file.write_bytes(os.fsencode(f'#!/bin/sh\nexec {words} "$@"\n'))
        file.chmod(0o755)


if __name__ == "__main__":
    build(Path(sys.argv[1]), sys.argv[2])
