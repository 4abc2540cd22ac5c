"""`scopeguard init --agent`: adds or upgrades our hooks, and keeps everything else."""

from pathlib import Path

from scopeguard.agents.clients import CLIENTS
from scopeguard.files import write_atomically


def install(root: Path, agent: str) -> list[str]:
    """Returns the lines to print."""
    client = CLIENTS[agent]
    said = [*client.install(root), *_ignore(root, client.personal_files)]
    return [*said, *(f"{each.problem} {each.remedy}" for each in client.switched_off(root))]


def _ignore(root: Path, paths: tuple[str, ...]) -> list[str]:
    """Unless the baseline ignores the files that an agent keeps for itself, each is a finding."""
    file = root / ".gitignore"
    text = file.read_bytes().decode(errors="replace") if file.is_file() else ""
    listed = {line.strip().lstrip("/") for line in text.splitlines()}
    missing = [f"/{path}" for path in paths if path not in listed]
    if not missing:
        return []
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = [*([""] if text and not text.endswith("\n") else []), *missing, ""]
    if not file.exists():
        write_atomically(file, "")  # so that it has the right owner
    with file.open("ab") as stream:
        stream.write(newline.join(lines).encode())
    return [f"Added {', '.join(missing)} to .gitignore."]
