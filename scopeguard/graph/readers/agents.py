"""What an agent's instructions import, and what its settings run or read.

Agents do not parse Markdown to find `@path`, so neither does this. A word that only looks like a
path costs nothing: it protects a file that does not exist.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats.tree import within_depth
from scopeguard.graph.files import ReaderInput, as_text, join
from scopeguard.graph.model import Edge, Node, Script, Step

SETTINGS_ENDINGS = (".json", ".jsonc", ".toml", ".yml", ".yaml")
_BINARY_ENDINGS = (".jar", ".exe", ".png", ".jpg", ".jpeg", ".gif", ".pdf")
# These run the project's own program when a person asks, and steer no agent.
_LAUNCHERS = (".vscode/launch.json", ".vscode/tasks.json", ".code-workspace")

# Settings whose value is run, is read as instructions, or renames the instruction file.
_RUN = r"command|args|bash|powershell|script|apiKeyHelper|notify|(?:test|lint)-cmd|\w+Command"
_READ = r"read|load|instructions|\w*instructions_file"
_RENAME = r"\w*[fF]ile[nN]ames?"
_ANY_SETTING = rf"""(?<![\w-])(?:{_RUN}|{_READ}|{_RENAME})["']?\s*+[:=]|\\u"""

# Markdown code, in which `@path` imports nothing. A fence that is never closed shields nothing.
_FENCED = r"(?ms)^[ \t>]*+(?:[-*+] ++|\d++[.)] ++)?(`{3,}+)[^`\n]*+\n.*?^[ \t>]*+\1`*+[ \t]*+$"
_TILDE_FENCED = _FENCED.replace("`", "~")  # shields from Claude Code, but not from every agent
_SPAN = r"`(?<![`\\]`)(`?+)(?!`)[^\n]{1,500}?(?<!`)`\1(?!`)"
MAX_SHIELDING_WORK = 10**8  # fences times characters; past this, code is searched like prose
MAX_IMPORTS = 100_000
_IMPORT = r"@(?<![^\W_]@)(?=((?:\\ |\S){1,300}))"
_EMBEDDED = r"#\[\[file:([^\]\n]{1,300})\]\]|\{file:([^}\n]{1,300})\}|\]\(mdc:([^)\n]{1,300})\)"
_FRONT_MATTER = r"(?s)---\n(.*?)\n---"
_SHELL_IN_PROSE = r"!`([^`\n]++)`"  # a slash command runs these as it loads


def steps(source: ReaderInput) -> Iterator[Step]:
    name = source.path.lower()
    if name.endswith((*_LAUNCHERS, *_BINARY_ENDINGS)):
        return
    # Behind a link, tools differ on which of the two places a relative path starts from.
    for path in dict.fromkeys([source.path, source.files.snapshot.resolve(source.path).path]):
        here = ReaderInput(source.files, Node(path))
        yield from source.files.parsed(path, _steps, here.home, name.rpartition("/")[2])


def project_of(directory: str) -> str:
    """The directory that holds a tool's folder: `web` for `web/.claude/rules`."""
    return re.sub(r"(?:^|/)\..*", "", directory)


def _steps(data: bytes, home: str, name: str) -> list[Step]:
    text = as_text(data)
    # Rules in a tool's own folder may name files from the project that holds the folder.
    found: list[Step] = [*_included(_imports(name, text), {home, project_of(home)})]
    if "file:" in text or "(mdc:" in text:
        embedded = ("".join(groups).partition("#")[0] for groups in re.findall(_EMBEDDED, text))
        found += _included(map(str.strip, embedded), {home, project_of(home), ""})
    if "!`" in text:
        found += [step for each in re.findall(_SHELL_IN_PROSE, text) for step in _run(each, home)]
    if name.endswith(SETTINGS_ENDINGS):
        found += _settings(name, text, home)
    elif text.startswith("---") and (front := re.match(_FRONT_MATTER, text)):
        found += _settings("front.yaml", front[1], home)
    return found


def _included(targets: Iterable[str], starts: set[str]) -> Iterator[Edge]:
    paths = {join(start, target) for target in targets for start in starts}
    return (Edge("includes", Node(path, format="agent")) for path in sorted(filter(None, paths)))


def _imports(name: str, text: str) -> Iterator[str]:
    if "@" not in text:
        return
    if text.count("@") > MAX_IMPORTS:
        raise Unreadable(f"It has more than the limit of {MAX_IMPORTS:,} `@` signs.")
    for word in dict.fromkeys(re.findall(_IMPORT, _without_code(name, text))):
        # A path in prose may be followed by punctuation, emphasis or an anchor.
        word = word.replace("\\ ", " ").removeprefix("{")  # Gemini's commands write `@{path}`
        cut = re.split(r"""[#`<>"'()\[\],;}]""", word)[0]
        for path in {word.rstrip(".,;:!?)"), cut.rstrip(".:!?"), cut.rstrip(".:!?*_~")}:
            if path and path[0] != "~" and ("*" not in path or re.search(r"\*\.\w+$|/\*+$", path)):
                yield path


def _without_code(name: str, text: str) -> str:
    fences = text.count("```") + text.count("~~~")
    if fences * len(text) > MAX_SHIELDING_WORK or name == ".goosehints":  # Goose imports from code
        return text
    if "~~~" in text and name == "claude.md":
        text = re.sub(_TILDE_FENCED, " ", text)
    if "```" in text:
        text = re.sub(_FENCED, " ", text)
    return re.sub(_SPAN, " ", text) if "`" in text else text


def _settings(name: str, text: str, home: str) -> Iterator[Step]:
    if not re.search(_ANY_SETTING, text):  # most files need no parser
        return
    try:
        trees = _trees(name, text)
    except Unreadable:  # an agent may be more lenient, so any path after such a setting counts
        for rest in re.findall(rf"(?:{_ANY_SETTING})\s*+(.*(?:\n[ \t]++.*)*+)", text):
            paths = re.findall(r"(?<![\w./-])[\w./-]++(?<=\w)", rest)
            named = (path.lstrip("/") for path in paths if "." in path[1:] or "/" in path)
            yield from _included(named, {home, project_of(home), ""})
        return
    yield from _values(trees, home)


def _trees(name: str, text: str) -> list[Any]:
    with suppress(ValueError, RecursionError):  # every run comes here, and this saves 5 ms
        return [within_depth(json.loads(text))]
    from scopeguard.formats import read_documents

    return [document.tree for document in read_documents(name, text.encode())]


def _values(tree: Any, home: str) -> Iterator[Step]:
    for inner in tree if isinstance(tree, list) else ():
        yield from _values(inner, home)
    for key, value in tree.items() if isinstance(tree, dict) else ():
        words = [w for w in (value if isinstance(value, list) else [value]) if isinstance(w, str)]
        if re.fullmatch(_RUN, key):
            program = [tree["command"]] if key == "args" and "command" in tree else []
            quoted = " ".join(f'"{word}"' for word in words)
            whole = [" ".join(map(str, [*program, quoted]))] if isinstance(value, list) else []
            lines = [word for word in words if not program or " " not in word]
            yield from (step for each in [*whole, *lines] for step in _run(each, home))
        elif re.fullmatch(_RENAME, key):
            yield from _included((f"**/{word}" for word in words), {""})
        elif re.fullmatch(_READ, key):
            named = (word for word in words if not {*":\n"} & {*word})
            paths = (word for word in named if {*"./"} & {*word} or word.isupper())  # or README
            yield from _included(paths, {home, project_of(home), ""})
        yield from _values(value, home)


def _run(command: str, home: str) -> Iterator[Script]:
    plugin = f"./{home.removesuffix('hooks')}"
    command = re.sub(r"\$\{?\w*(?:PLUGIN_ROOT|extensionPath)\}?", lambda _: plugin, command)
    command = re.sub(r"\$\{?env:\w+\}?|%\w+%", "$ROOT", command)
    for directory in dict.fromkeys([project_of(home), ""]):
        yield Script(command, directory)
