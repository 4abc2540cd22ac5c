"""package.json: JSON whose scripts run one another."""

import re
from collections.abc import Iterator
from fnmatch import filter as matching

from scopeguard.errors import Unreadable
from scopeguard.formats import json_file
from scopeguard.formats.document import Document, Key
from scopeguard.formats.tree import value_at

MAX_SCRIPTS = 2000
# A command that runs scripts, and its arguments.
RUNNER = (
    r"(?:\b(?:p?npm|yarn|bun|nr|run-[sp]|npm-run-all2?|turbo|lerna|nx|concurrently|conc"
    r"|start-server-and-test|npm_execpath)\b|--run\b)([^&|;]*)"
)


def documents(data: bytes) -> list[Document]:
    document = json_file.document(data)
    scripts = value_at(document.tree, ("scripts",))
    if not isinstance(scripts, dict):
        return [document]
    if max(len(scripts), str(scripts).count("*")) > MAX_SCRIPTS:
        raise Unreadable(f"It has more than the limit of {MAX_SCRIPTS:,} scripts or wildcards.")

    def uses(entry: Key) -> Iterator[Key]:
        if entry[0] != "scripts" or entry[1] not in scripts:
            return
        name = entry[1]
        command = str(scripts[name])
        for called in (f"pre{name}", f"post{name}", *_called(command, list(scripts))):
            yield "scripts", called
        if "npm_package_config_" in command:
            yield ("config",)
        if command == "wireit":
            yield ("wireit",)

    return [document._replace(entries=[("scripts", name) for name in scripts], uses=uses)]


def _called(command: str, names: list[str]) -> Iterator[str]:
    for arguments in re.findall(RUNNER, command):
        for word in set(re.findall(r"""[^\s"'()]+""", arguments)):
            word = re.sub(r"^(?:p?npm|yarn|bun):", "", word)
            if word.startswith("/") and word.endswith("/"):
                # pnpm's `/^build:/`. Its first word is sought; the expression is never run.
                word = "*{}*".format("".join(re.findall(r"\w+", word)[:1]))
            yield from matching(names, word) if "*" in word else [word]
