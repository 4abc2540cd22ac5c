"""`init --github`: writes the workflows, and says what is left to do on GitHub."""

import pkgutil
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically
from scopeguard.gates.github.origin import Origin, find_origin
from scopeguard.gates.github.status import CONTEXT
from scopeguard.policy.terms import Policy

WORKFLOWS = ".github/workflows"
_PLACEHOLDER = "      - uses: ACTION\n"


def install(root: Path, policy: Policy, action: str | None) -> list[str]:
    """Returns the lines to print. A file that is already there is never changed."""
    origin = find_origin(action)
    if not (root / WORKFLOWS).resolve().is_relative_to(root.resolve()):
        raise CannotJudge(f"{WORKFLOWS} leads out of the repository. Make it a directory.")
    (root / WORKFLOWS).mkdir(parents=True, exist_ok=True)
    names = ["gate", "relay", *(["verify"] if policy.checks else [])]
    lines = [_write(root, f"{WORKFLOWS}/scopeguard-{n}.yml", workflow(n, origin)) for n in names]
    return [*lines, "", *_next_steps(policy, origin)]


def workflow(name: str, origin: Origin) -> str:
    step = f"      - uses: {origin.repository}@{origin.commit}\n"
    if not origin.on_github:
        step = _template("fetch-step").replace("COMMIT_ID", origin.commit)
        step = step.replace("REPOSITORY_URL", origin.repository)
    return _template(name).replace(_PLACEHOLDER, step)


def _template(name: str) -> str:
    data = pkgutil.get_data("scopeguard.gates.github", f"templates/{name}.yml") or b""
    return data.decode().replace("\r\n", "\n")


def _write(root: Path, name: str, text: str) -> str:
    file = root / name
    if not (file.exists() or file.is_symlink()):
        write_atomically(file, text, overwrite=False)
        return f"Wrote {name}"
    if file.is_file() and file.read_text(errors="replace") == text:
        return f"Kept {name}, which is up to date."
    return f"Kept {name}, which differs from what would be written. To renew it, remove it first."


def _next_steps(policy: Policy, origin: Origin) -> list[str]:
    checks = f"`{CONTEXT}`" + (" and `scopeguard-verify`" if policy.checks else "")
    lines = [
        "Commit these to the default branch. Then, in the repository's Settings on GitHub:",
        f"  1. Rules > Rulesets: for the default branch, require a pull request, and {checks}",
        "     among the status checks. Do not require the gate's own job.",
        "  2. There too, require branches to be up to date, or a merge queue; block force pushes;",
        "     and keep agents off the bypass list.",
        f"  3. If the repository is public, Policies: allow pull_request_target for {WORKFLOWS}/"
        "scopeguard-gate.yml.",
        "If an owner is a team, add the secret SCOPEGUARD_READ_TOKEN: a token with the",
        "organisation's Members: read permission. The job's own token cannot read teams.",
        "Anyone with write access can post a status. To hold against them, post with a GitHub App:",
        "see docs/github.md in scopeguard's repository.",
    ]
    if policy.checks:
        lines.append("Add the steps that set up your checks' tools to scopeguard-verify.yml.")
    if not origin.on_github:
        lines.append(f"The runner must be able to fetch {origin.repository} without credentials.")
    return lines
