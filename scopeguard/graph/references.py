"""The files that an agent's instructions import, that its settings run, or that a workflow calls.

This reads text and parses nothing, so a malformed file hides no reference. A word that only looks
like a path costs nothing: it protects a file that does not exist.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator

from scopeguard.errors import Unreadable
from scopeguard.graph.commands import from_any_start, programs, project_of, settings_references

SETTINGS_ENDINGS = (".json", ".jsonc", ".toml", ".yml", ".yaml")
BINARY_ENDINGS = (".jar", ".exe", ".png", ".jpg", ".jpeg", ".gif", ".pdf")
# These run the project's own program when a person asks, and steer no agent.
LAUNCHERS = (".vscode/launch.json", ".vscode/tasks.json", ".code-workspace")

# Markdown code, in which `@path` imports nothing. A fence that is never closed shields nothing.
FENCED = r"(?ms)^[ \t>]*+(?:[-*+] ++|\d++[.)] ++)?(`{3,}+)[^`\n]*+\n.*?^[ \t>]*+\1`*+[ \t]*+$"
TILDE_FENCED = FENCED.replace("`", "~")  # shields from Claude Code, but not from every agent
SPAN = r"(?<![`\\])(`{1,2}+)(?!`)[^\n]{1,500}?(?<!`)\1(?!`)"
MAX_SHIELDING_WORK = 10**8  # fences times characters; past this, code is searched like prose
MAX_IMPORTS = 100_000
IMPORT = r"(?<![^\W_])@(?=((?:\\ |\S){1,300}))"
EMBEDDED = r"#\[\[file:([^\]\n]{1,300})\]\]|\{file:([^}\n]{1,300})\}|\]\(mdc:([^)\n]{1,300})\)"
FRONT_MATTER = r"(?s)---\n(.*?)\n---"
SHELL_IN_PROSE = r"!`([^`\n]++)`"  # a slash command runs these as it loads
SHELL_SCRIPT = r"(?<![\w./-])[\w./-]++(?<=\.sh)"
LOCAL_ACTION = r"""\buses["']?\s*+:\s*+(?:[>|][+-]?\s++)?(?:&\S++\s++)?["']?[.$]/([^\s"',}#]*)"""
LOCAL_INCLUDE = r"""(?m)(?:\b(?:local|template|include) *:|^ *+-) *+["']?([\w./*-]+\.ya?ml)\b"""
PIP_INCLUDE = r"(?m)^[ \t]*+(?:-[rc]|--(?:requirement|constraint)s?[= \t])[ \t]*+([^\s#]++)"


def references(path: str, data: bytes) -> list[str]:
    """What a file of an agent's names: paths and globs from the repository's root."""
    name, directory, text = path.lower(), posixpath.dirname(path), _text(data)
    is_binary = b"\0" in data[:8000] and name.endswith(BINARY_ENDINGS)
    if is_binary or name.endswith(LAUNCHERS):
        return []
    found: list[str] = []
    if name.endswith(SETTINGS_ENDINGS):
        found += settings_references(directory, text)
    elif name.endswith(".sh"):
        for script in re.findall(SHELL_SCRIPT, text):
            found += from_any_start(directory, script.lstrip("/"))
    found += _prose_references(name, directory, text)  # an imported file of any type may import
    if "file:" in text or "(mdc:" in text:
        for groups in re.findall(EMBEDDED, text):
            found += from_any_start(directory, "".join(groups).partition("#")[0].strip())
    return _inside(target.rstrip("/") for target in found)


def ci_references(path: str, data: bytes) -> list[str]:
    """The local actions that a workflow uses, as `directory/`, and the pipelines it includes."""
    name, directory, text = path.lower(), posixpath.dirname(path), _text(data)
    if not name.endswith((".yml", ".yaml")):
        return []
    found = []
    if "./" in text or "$/" in text:
        for target in re.findall(LOCAL_ACTION, text):
            found.append(target if target.endswith((".yml", ".yaml")) else f"{target}/")
    if "gitlab" in name or "azure" in name or "local:" in text or "template:" in text:
        for target in re.findall(LOCAL_INCLUDE, text):
            found += from_any_start(directory, target.lstrip("/"))
    return _inside(found)


def pip_includes(path: str, data: bytes) -> list[str]:
    """The files that a requirements file reads with `-r` or `-c`."""
    targets = re.findall(PIP_INCLUDE, _text(data).replace("\\\n", ""))
    return _inside(posixpath.join(posixpath.dirname(path), name.strip("\"'")) for name in targets)


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def _prose_references(name: str, directory: str, text: str) -> Iterator[str]:
    if "@" in text:
        # Rules in a tool's own folder may name files from the project that holds the folder.
        starts = {directory, project_of(directory)}
        if text.count("@") > MAX_IMPORTS:
            raise Unreadable(f"It has more than the limit of {MAX_IMPORTS:,} `@` signs.")
        for word in set(re.findall(IMPORT, _without_code(name, text))):
            yield from (posixpath.join(start, path) for path in _readings(word) for start in starts)
    if text.startswith("---") and (front := re.match(FRONT_MATTER, text)):
        yield from settings_references(directory, front[1])
    if "!`" in text:
        for command in re.findall(SHELL_IN_PROSE, text):
            yield from programs(directory, command)


def _without_code(name: str, text: str) -> str:
    too_slow = (text.count("```") + text.count("~~~")) * len(text) > MAX_SHIELDING_WORK
    if too_slow or name.endswith(".goosehints"):  # Goose imports from code too
        return text
    if "~~~" in text and name.endswith("claude.md"):
        text = re.sub(TILDE_FENCED, " ", text)
    return re.sub(SPAN, " ", re.sub(FENCED, " ", text)) if "`" in text else text


def _readings(word: str) -> Iterator[str]:
    """A path in prose may be followed by punctuation, emphasis or an anchor."""
    word = word.replace("\\ ", " ").removeprefix("{")  # Gemini's commands write `@{path}`
    cut = re.split(r"""[#`<>"'()\[\],;}]""", word)[0]
    for path in {word.rstrip(".,;:!?)"), cut.rstrip(".:!?"), cut.rstrip(".:!?*_~")}:
        is_glob = re.search(r"\*\.\w+$|/\*+$", path)
        if path and not path.startswith("~") and (is_glob or "*" not in path):
            yield path


def _inside(targets: Iterable[str]) -> list[str]:
    found = set()
    for target in targets:
        path = posixpath.normpath(target)
        if path not in (".", "..") and not path.startswith(("../", "/", "~")):
            found.add(f"{path}/" if target.endswith("/") else path)
    return sorted(found)
