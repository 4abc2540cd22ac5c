"""`init --github`: writes the workflows and GitHub's settings, and says how to apply those."""

import json
import pkgutil
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically
from scopeguard.gates.github.origin import Origin, find_origin
from scopeguard.gates.github.requirements import (
    APPLY_EVENT_POLICY,
    APPLY_RULESET,
    EVENT_POLICY_PATH,
    RULESET_PATH,
    event_policy,
    ruleset,
    workflow_path,
)
from scopeguard.policy.terms import Policy

_PLACEHOLDER = "      - uses: ACTION\n"
_SETUP_PLACEHOLDER = "      # Set up the tools that your checks need here.\n"
_NEXT_STEPS = (
    "Merge these into the default branch. Then, as an administrator, require the gate:",
    f"  {APPLY_RULESET}",
    "If the repository is public, also let it run on pull_request_target:",
    f"  {APPLY_EVENT_POLICY}",
    "Then see what is still missing:",
    "  GH_TOKEN=$(gh auth token) scopeguard doctor",
)


def install(root: Path, policy: Policy, action: str | None, setup_steps: str = "") -> list[str]:
    """Returns the lines to print. A file that is already there is never changed."""
    origin = find_origin(action)
    files = {workflow_path(name): workflow(name, origin) for name in ("gate", "relay")}
    if policy.checks:
        verify = workflow("verify", origin)
        steps = setup_steps or _SETUP_PLACEHOLDER
        files[workflow_path("verify")] = verify.replace(_SETUP_PLACEHOLDER, steps)
    files[RULESET_PATH] = json.dumps(ruleset(bool(policy.checks)), indent=2) + "\n"
    files[EVENT_POLICY_PATH] = json.dumps(event_policy(), indent=2) + "\n"
    for directory in dict.fromkeys(Path(name).parent for name in files):
        if not (root / directory).resolve().is_relative_to(root.resolve()):
            raise CannotJudge(f"{directory} leads out of the repository. Make it a directory.")
        (root / directory).mkdir(parents=True, exist_ok=True)
    lines = [_write(root, name, text) for name, text in files.items()]
    if policy.checks and not setup_steps:
        lines.append("Add the steps that set up your checks' tools to scopeguard-verify.yml.")
    if not policy.signers:
        lines.append("Nobody can review their own work. If you work alone, add: --signer KEY.pub")
    if not origin.on_github:
        lines.append(f"The runner must be able to fetch {origin.repository} without credentials.")
    return [*lines, "", *_NEXT_STEPS]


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
