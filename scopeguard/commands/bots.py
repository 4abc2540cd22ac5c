"""Update bots: which commits are theirs, and the task that lets their upgrades in."""

import json
from collections.abc import Iterable
from pathlib import Path

from scopeguard.files import write_atomically
from scopeguard.policy.terms import TASKS_DIRECTORY

TASK_NAME = "bot-upgrades"
TASK_PATH = f"{TASKS_DIRECTORY}/{TASK_NAME}.toml"

# Each bot's login, and the files that turn it on.
UPDATE_BOTS = {
    "dependabot[bot]": (".github/dependabot.yml", ".github/dependabot.yaml"),
    "renovate[bot]": ("renovate.json*", ".git??b/renovate.json*", ".renovaterc*"),
    "pre-commit-ci[bot]": (),  # it needs no file of its own, so only its commits show it
}
GRADLE_WRAPPER = ("gradle/wrapper/gradle-wrapper.jar", "gradlew", "gradlew.bat")


def is_bot(author: str) -> bool:
    return author.lower().endswith(("[bot]", " bot", "-bot"))


def task_text(bots: Iterable[str], has_gradle_wrapper: bool) -> str:
    text = (
        "# Applies only where the host vouches that one of these authors made every push.\n"
        'intent = "Keep actions, hooks and packages current."\n'
        f"authors = {json.dumps(sorted(bots))}\n"
        'waive = ["ci.upgrade", "dependencies.commit"]\n'
    )
    if has_gradle_wrapper:
        text += "# Gradle writes these anew at each upgrade. Its version is still judged.\n"
        text += f"unprotect = {json.dumps(GRADLE_WRAPPER)}\n"
    return text


def write_bot_task(root: Path, authors: Iterable[str] = ()) -> list[str]:
    """For the bots that have settings here, or are among `authors`. Gives lines for the user."""
    bots = UPDATE_BOTS.keys() & set(authors)
    bots |= {bot for bot, files in UPDATE_BOTS.items() if any(any(root.glob(f)) for f in files)}
    if _configures_pre_commit_ci(root / ".pre-commit-config.yaml"):
        bots.add("pre-commit-ci[bot]")
    file = root / TASK_PATH
    if not bots or file.exists():
        return []
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, task_text(bots, (root / GRADLE_WRAPPER[0]).exists()))
    return [f"Wrote {TASK_PATH}: {', '.join(sorted(bots))} may upgrade actions and hooks."]


def _configures_pre_commit_ci(file: Path) -> bool:
    lines = file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else []
    return any(line.startswith("ci:") for line in lines)
