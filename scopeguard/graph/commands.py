"""The files that an agent's settings name: hook scripts, MCP servers and more instructions."""

import posixpath
import re
from collections.abc import Iterator

# Settings whose value is run, is read as instructions, or renames the instruction file.
RUN = r"command|args|bash|powershell|script|apiKeyHelper|notify|(?:test|lint)-cmd|\w+Command"
READ = r"read|load|instructions|\w*instructions_file"
RENAME = r"\w*[fF]ile[nN]ames?"
QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
VALUES = (
    rf"""\[(?:{QUOTED}|[^\]"'\[])*+""",  # a list in brackets
    r'"""[\s\S]*?(?:"""|\Z)',  # TOML's long strings
    r"'''[\s\S]*?(?:'''|\Z)",
    QUOTED,
    r"[>|].*(?:\n[ \t]+.*)*",  # YAML's long strings and lists
    r"(?:-[ \t].*\s*)+",
    r"(?!\{|true|false|null|\d).*",
)
SETTING = rf"""(?<![\w-])(?:({RUN})|({RENAME})|{READ})["']?\s*+[:=]\s*+({"|".join(VALUES)})"""

# What stands for the project's root in a command, with the quote that may close it.
ROOT_NAME = r"\w*(?:PROJECT|WORKSPACE|REPO)_?(?:DIR|ROOT)|workspace(?:Folder|Root)|PWD"
ROOT = (
    rf"(?:\$(?:env:)?\{{?(?:{ROOT_NAME})(?::-[^}}]{{0,80}})?\}}?|%\w+_DIR%"
    r"""|\$\((?:git rev-parse --show-toplevel|pwd)[^)]{0,80}\))["']?"""
)
PLUGIN_ROOT = r"""\$\{?\w*(?:PLUGIN_ROOT|extensionPath)\}?["']?"""
SCRIPT = r"\.(?:sh|bash|zsh|fish|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd|go|jar|lua|nu|exe)$"
READS_NEXT_WORD = r"(?:ba|z)?sh|python[\d.]*|node|ruby|perl|source|cat"
# Tools whose arguments are the files that they examine, up to the end of that command.
EXAMINES = (
    r"(?<![\w./-])(?:ruff|black|flake8|pylint|mypy|pyright|pytest|eslint|prettier|jest|vitest|tsc"
    r"|gofmt|shellcheck|git (?:add|diff))(?: ++(?!-c|--config)[\w./:=*-]++)++"
)


def settings_references(directory: str, text: str) -> Iterator[str]:
    """Works alike on JSON, TOML and YAML, well formed or not."""
    if "\\u" in text:
        text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text)
    for runs, renames, value in re.findall(SETTING, text):
        value = re.sub(r"\\[nt]", " ", value.replace("\\\\", "/")).replace("\\/", "/")
        if runs:
            yield from programs(directory, value.replace('\\"', '"'))
            continue
        for word in re.findall(r"""[^\s"'\[\],]+""", value):
            if ("." in word or "/" in word or word.isupper()) and ":" not in word:  # or README
                yield from [f"**/{word}"] if renames else from_any_start(directory, word)


def programs(directory: str, command: str) -> Iterator[str]:
    """The words of a command that name a program, not the data that it works on."""
    plugin = f"./{directory.removesuffix('hooks')}"
    command = re.sub(PLUGIN_ROOT, lambda _: plugin, re.sub(ROOT, ".", command))
    command = re.sub(EXAMINES, _unless_wrapper, command)
    words = re.findall(r"""[^\s"'\[\],;&|()=<>`]+""", command)
    words += re.findall(r"""["'](\.?/[\w./-]*+(?: [\w.-][\w./-]*+)++)["']""", command)
    working = ""
    for previous, word in zip(["", *words], words, strict=False):
        bare = "/" in word and "." not in word.rpartition("/")[2]
        if previous in ("cd", "--directory"):
            working = word
        elif previous == "-m":
            module = word.replace(".", "/")
            yield from (f"{module}.py", f"{module}/__main__.py")
        elif "*" in word or word.startswith("-"):
            continue
        elif bare or re.search(SCRIPT, word) or re.fullmatch(READS_NEXT_WORD, previous):
            yield from from_any_start(directory, word)
            yield posixpath.join(working, word)


def _unless_wrapper(match: re.Match[str]) -> str:
    """After `--with ruff` and the like, the words go on to name the program."""
    is_argument = re.search(
        r"(?:with|from|package|-p|-w)[ =]$", match.string[max(0, match.start() - 9) : match.start()]
    )
    return match[0] if is_argument else "_"


def project_of(directory: str) -> str:
    """The directory that holds a tool's folder: `web` for `web/.claude/rules`."""
    return re.sub(r"(?:^|/)\..*", "", directory)


def from_any_start(directory: str, target: str) -> set[str]:
    """Tools differ on where a path starts: at the file, at its project, or at the root."""
    return {posixpath.join(start, target) for start in (directory, project_of(directory), "")}
