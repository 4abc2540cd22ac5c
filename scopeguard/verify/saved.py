"""What `verify` keeps in the git directory: runs to reuse, and the evidence for `approve`.

It is a convenience of one clone. Whatever cannot be read or written is done without.
"""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically
from scopeguard.git.repository import Repository
from scopeguard.policy.terms import Check
from scopeguard.verify.documents import as_text, read_json
from scopeguard.verify.evidence import VERSION, Evidence, Run, parse_evidence
from scopeguard.verify.workspace import passed_variables

MAX_SAVED = 20


def saved_runs(repo: Repository, name: str, check: Check, tree: str) -> list[Run]:
    """The run of a check on a tree, and a second one if there was need of it."""
    saved = _read(_file_for(repo, name, check, tree))
    runs = [run for run in saved.runs if (run.check, run.tree) == (name, tree)] if saved else []
    return [replace(run, reused=True) for run in runs]


def save_runs(repo: Repository, check: Check, first: Run, *again: Run) -> None:
    """Not a run that broke, since what it lacked may be installed by the next time."""
    runs = (replace(first, role="baseline"), *again)
    if all(run.finished and run.ran and not run.broken_suites for run in runs):
        file = _file_for(repo, first.check, check, first.tree)
        _write(file, Evidence(first.tree, None, (), runs))
        with suppress(OSError):
            for old in sorted(file.parent.glob("*.json"), key=os.path.getmtime)[:-MAX_SAVED]:
                old.unlink()


def last_evidence(repo: Repository) -> Evidence | None:
    return _read(repo.git_dir / "scopeguard/evidence.json")


def save_evidence(repo: Repository, evidence: Evidence) -> None:
    _write(repo.git_dir / "scopeguard/evidence.json", evidence)


def _file_for(repo: Repository, name: str, check: Check, tree: str) -> Path:
    """Other tools or packages may run other tests, so they are part of the name."""
    path = os.get_exec_path()
    places = [place for entry in path for place in Path(entry).parent.glob("lib/*/site-packages")]
    places += [repo.work_tree / each for each in check.borrow if repo.work_tree]
    installed = [_packages_in(place) for place in places]
    key = json.dumps([VERSION, name, check, tree, passed_variables(check), path, installed])
    return repo.common_dir / "scopeguard/runs" / f"{hashlib.sha256(key.encode()).hexdigest()}.json"


def _packages_in(directory: Path) -> list[str]:
    with suppress(OSError):
        names = (entry.name for entry in directory.iterdir())
        return sorted(name for name in names if not name.startswith((".", "__pycache__")))
    return []


def _is_local() -> bool:
    """In CI, another patch's code may have had the run of this clone."""
    return not (os.environ.get("CI") or os.environ.get("GITHUB_ACTIONS"))


def _read(file: Path) -> Evidence | None:
    with suppress(OSError, CannotJudge):
        if _is_local():
            return parse_evidence(read_json(file, "evidence"), str(file))
    return None


def _write(file: Path, evidence: Evidence) -> None:
    with suppress(OSError, CannotJudge):
        if _is_local():
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, as_text(evidence.as_document()))
