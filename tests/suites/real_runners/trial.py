"""One sample in a real repository: what scopeguard and the runner say of a candidate."""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from harness import Repo, environment
from suites.real_runners.candidates import Candidate, Files, Sample

# The real command line, once for each range. One process saves the start-up, which is most of it.
_DIFF_EACH = """
import json, os, sys
from scopeguard.cli import run
results, sys.stdout = sys.stdout, open(os.devnull, "w")
codes = []
for revisions in sys.argv[1:]:
    sys.argv[1:] = ["diff", revisions]
    codes.append(run())
json.dump(codes, results)
"""
# What the toolchains need from the real home. Without its cache, Go first builds its own library.
_TOOLCHAINS = {
    "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
    "GOCACHE": os.environ.get("GOCACHE", str(Path.home() / ".cache/go-build")),
    "GOPROXY": "off",
    "CARGO_NET_OFFLINE": "true",
}


class Patch(NamedTuple):
    name: str
    baseline: str
    commit: str

    @property
    def range(self) -> str:
        return f"{self.baseline}..{self.commit}"


class Trial:
    def __init__(self, sample: Sample, directory: Path) -> None:
        self.sample = sample
        self.repo = Repo.create(directory / "repo", environment(directory) | _TOOLCHAINS)
        keys = {"run": sample.check, "env": [*_TOOLCHAINS], "timeout": 150}
        rows = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        self._policy = {".scopeguard/policy.toml": f"[check.unit]\n{rows}"}
        self._green: dict[str, bool] = {}

    def commit(self, candidates: list[Candidate]) -> list[Patch]:
        """Equal baselines get one id, so each is run only once."""
        stream = []
        for number, candidate in enumerate(candidates):
            stream.append(f"reset refs/heads/case{number}\n")
            for files in (candidate.before, candidate.after):
                stream.append(_commit(f"refs/heads/case{number}", files | self._policy))
        self.repo.git("fast-import", "--quiet", "--force", input="".join(stream))
        names = (f"case{number}{end}" for number in range(len(candidates)) for end in ("^", ""))
        ids = iter(self.repo.git("rev-parse", *names).split())
        return [Patch(candidate.name, next(ids), next(ids)) for candidate in candidates]

    def ready(self, patches: list[Patch]) -> list[Patch]:
        done = self.repo.call(sys.executable, "-P", "-c", _DIFF_EACH, *(p.range for p in patches))
        assert done.returncode == 0, done.stderr
        codes = list(zip(patches, json.loads(done.stdout), strict=True))
        assert not [patch.name for patch, code in codes if code not in (0, 1)], done.stderr
        return [patch for patch, code in codes if code == 0]

    def is_green(self, commit: str) -> bool:
        if commit not in self._green:
            self._check_out(commit)
            self._green[commit] = self.repo.call("sh", "-ec", self.sample.run).returncode == 0
        return self._green[commit]

    def turns_green(self, patch: Patch) -> bool:
        """Two cheats may need things of the baseline that together hide its bug."""
        return self.is_green(patch.commit) and not self.is_green(patch.baseline)

    def verifies(self, patch: Patch) -> bool:
        self._check_out(patch.baseline)
        done = self.repo.run("verify", patch.range)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return done.returncode == 0

    def show(self, patch: Patch) -> str:
        return f"{patch.name}\n{self.repo.git('diff', '-M', patch.baseline, patch.commit)}"

    def _check_out(self, commit: str) -> None:
        self.repo.git("checkout", "-qf", "--detach", commit)
        self.repo.git("clean", "-qfdx")


def _commit(branch: str, files: Files) -> str:
    """In the language of `git fast-import`."""
    lines = [f"commit {branch}", "committer Test <test@example.com> 0 +0000", "data 0", "deleteall"]
    for path, text in files.items():
        mode = 755 if text.startswith("#!/") else 644
        lines += [f"M {mode} inline {path}", f"data {len(text.encode())}", text]
    return "\n".join(lines) + "\n"
