"""The files that an agent's instructions import, or that its settings or a workflow run.

This reads text and parses nothing, so a malformed file hides no reference. A word that only looks
like a path costs nothing: it protects a file that does not exist.
"""

import posixpath
import re
from collections.abc import Iterator

SETTINGS_ENDINGS = (".json", ".jsonc", ".toml", ".yml", ".yaml")

# Markdown code, in which `@path` imports nothing. A fence that is never closed shields nothing.
FENCED = r"(?ms)^ {0,3}(`{3,}+)[^`\n]*+\n.*?^ {0,3}\1`*[ \t]*$"
SPAN = r"(?<![`\\])(`{1,2}+)(?!`)[^\n]{1,500}?(?<!`)\1(?!`)"
IMPORT = r"(?<![\w@/`])@((?:\\ |[^\s`<>\"'()\[\],;])+)"
EMBEDDED = r"#\[\[file:([^\]\n]{1,500})\]\]|\{file:([^}\n]{1,500})\}|\]\(mdc:([^)\n]{1,500})\)"
FRONT_MATTER = r"(?s)\A---\n(.*?)\n---"
SHELL_IN_PROSE = r"!`([^`\n]+)`"  # a slash command runs these as it loads
LOCAL_ACTION = r"""\buses["']?\s*:\s*(?:[>|][+-]?\s+)?(?:&\S+\s+)?["']?[.$]/([^\s"',}#]*)"""
LOCAL_INCLUDE = r"""(?m)(?:\b(?:local|template|include)\s*:|^\s*-)[ \t]*["']?([\w./*-]+\.ya?ml)\b"""

# A setting whose value is run, or is read as instructions; then that value, or list of values.
RUN_KEYS = (
    "command|args|bash|powershell|script|run|apiKeyHelper|notify|(?:test|lint)-cmd|\\w+Command"
)
READ_KEYS = "read|load|instructions|\\w*instructions_file|\\w*[fF]ile[nN]ames?"
QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+\'"""
VALUE = (
    rf"""\[(?:{QUOTED}|[^\]"'\[])*+|\"\"\"[^\0]*?(?:\"\"\"|\Z)|'''[^\0]*?(?:'''|\Z)|{QUOTED}"""
    r"|[>|].*(?:\n[ \t]+.*)*|(?:-[ \t].*\s*)+|.*"
)
SETTING = rf"""(?<![\w-])(?:({RUN_KEYS})|{READ_KEYS})["']?\s*+[:=]\s*+({VALUE})"""
# What stands for the project's root in a command.
ROOT = (
    r"\$\{?(?:\w*(?:PROJECT|WORKSPACE|REPO)_?(?:DIR|ROOT)|workspace(?:Folder|Root)|PWD)(?::-[^}]{0,80})?\}?"
    r"|%\w+_DIR%|\$env:\w+_DIR|\$\((?:git rev-parse --show-toplevel|pwd)[^)]{0,80}\)"
)
PLUGIN_ROOT = r"\$\{?\w*(?:PLUGIN_ROOT|extensionPath)\}?"
SCRIPT = r"\.(?:sh|bash|zsh|fish|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd|go|jar|lua|nu|exe)$"
INTERPRETER = r"(?:ba|z)?sh|python[\d.]*|node|ruby|perl|source"


def references(path: str, data: bytes) -> list[str]:
    """Paths and globs from the repository's root; a directory ends with a slash."""
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    name = path.lower()
    directory = posixpath.dirname(path)
    found: list[str] = []
    if name.endswith((".yml", ".yaml")):
        found += _ci_references(name, directory, text)
    if name.endswith(SETTINGS_ENDINGS):
        if "/workflows/" not in name and not re.search(r"(?:^|/)action\.ya?ml$", name):
            found += _settings_references(directory, text)
    else:
        found += _prose_references(name, directory, text)
    if "file:" in text or "(mdc:" in text:
        for groups in re.findall(EMBEDDED, text):
            found += _from_either(directory, "".join(groups).partition("#")[0].strip())
    return sorted({inside for target in found if (inside := _normalise(target))} - {path})


def _ci_references(name: str, directory: str, text: str) -> Iterator[str]:
    if "./" in text or "$/" in text:
        for target in re.findall(LOCAL_ACTION, text):
            yield target if target.endswith((".yml", ".yaml")) else f"{target}/"
    if "gitlab" in name or "azure" in name or "local:" in text:
        for target in re.findall(LOCAL_INCLUDE, text):
            yield from _from_either(directory, target.lstrip("/"))


def _prose_references(name: str, directory: str, text: str) -> Iterator[str]:
    if "@" in text:
        prose = text
        # Goose imports from code too. Past a thousand fences, telling them apart is slow.
        if "`" in text and not name.endswith(".goosehints") and text.count("```") < 1000:
            prose = re.sub(SPAN, " ", re.sub(FENCED, " ", text))
        for word in re.findall(IMPORT, prose):
            target = word.replace("\\ ", " ").partition("#")[0]
            # As written, and without the punctuation or the emphasis that may follow it.
            for spelling in {target.rstrip(".:!?"), target.rstrip(".:!?*_~")}:
                if "*" in spelling and not re.search(r"\*\.\w+$|/\*+$", spelling):
                    continue
                if spelling.startswith(("/", "~")) or spelling.strip("./") == "":
                    continue
                yield posixpath.join(directory, spelling)
                if re.search(r"(?:^|/)\.[\w-]+/", name):  # rules in a tool's folder
                    yield posixpath.join(_project(directory), spelling)
    if text.startswith("---") and (front := re.match(FRONT_MATTER, text)):
        yield from _settings_references(directory, front[1])
    if "!`" in text:
        for command in re.findall(SHELL_IN_PROSE, text):
            yield from _scripts(directory, command)


def _settings_references(directory: str, text: str) -> Iterator[str]:
    text = re.sub(r"\\u00([2-7][0-9a-fA-F])", lambda code: chr(int(code[1], 16)), text)
    for is_run, value in re.findall(SETTING, text):
        value = re.sub(r"\\[nt]", " ", value.replace("\\\\", "/")).replace("\\/", "/")
        if is_run:
            yield from _scripts(directory, value.replace('\\"', '"'))
            continue
        for word in re.findall(r"""[^\s"'\[\],]+""", value):
            if re.search(r"\.\w+$|/", word) and ":" not in word:
                yield from _from_either(directory, word)
                if "/" not in word and "*" not in word:
                    yield f"**/{word}"  # a name for instruction files, in any directory


def _scripts(directory: str, command: str) -> Iterator[str]:
    """The words of a command that name a program, not the directories that it works on."""
    command = re.sub(ROOT, ".", command)
    command = re.sub(PLUGIN_ROOT, lambda _: f"./{directory.removesuffix('hooks')}/", command)
    command = re.sub(r"""["'](?=/)(?<=\.["'])""", "", command)
    words = re.findall(r"""[^\s"'\[\],;&|()=<>`]+|[;&|]""", command)
    spaced = re.findall(r"""["']([\w./-]+(?: [\w.-][\w./-]*)+)["']""", command)
    working = ""
    for previous, word in zip([";", *words], words, strict=False):
        is_program = re.fullmatch(INTERPRETER, previous) or (previous in ";&|" and "/" in word)
        if previous in ("cd", "--directory"):
            working = word
        elif previous == "-m":
            module = word.replace(".", "/")
            yield from (f"{module}.py", f"{module}/__main__.py")
        elif (is_program or re.search(SCRIPT, word)) and re.fullmatch(r"[\w.][^:$*]*", word):
            yield from _from_either(directory, word)
            yield posixpath.join(working, word)
    yield from (word for word in spaced if "/" in word.split()[0] and re.search(SCRIPT, word))


def _project(directory: str) -> str:
    """The directory that holds the tool's folder: `web` for `web/.claude/rules`."""
    return re.sub(r"(?:^|/)\..*", "", directory)


def _from_either(directory: str, target: str) -> set[str]:
    """Tools differ on what a path starts from: the file, its project, or the repository."""
    return {posixpath.join(start, target) for start in (directory, _project(directory), "")}


def _normalise(target: str) -> str | None:
    path = posixpath.normpath(target)
    if path in (".", "..") or path.startswith(("../", "/", "~")) or not path.isprintable():
        return None
    return f"{path}/" if target.endswith("/") else path
