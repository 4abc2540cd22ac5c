"""A program in Python, JavaScript, Ruby, Go, Rust or PHP: what it imports, runs and reads."""

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache

from scopeguard.graph.files import Files, ReaderInput, base_name, child, parent
from scopeguard.graph.model import UNKNOWN, Edge, Node, Script, Step
from scopeguard.graph.modules import go_package, javascript_module, python_module, ruby_module
from scopeguard.graph.places import listed
from scopeguard.graph.readers.literals import StringRun, literals
from scopeguard.graph.readers.settings import value_steps

# What a function does with its strings, by its name.
_IMPORTS = r"import|require|require_relative|load|autoload|import_module|__import__|importActual"
_RUNS = (
    r"(?i)(?:run|call|check_call|check_output|popen\d?|system|exec|spawn|fork|execa|sh|shell|\$|x"
    r"|command|capture\d|getoutput|passthru|ruby|install)_?(?:file|command|always|exec)?(?:sync)?"
)
_JOINS = r"(?i)/|join|joinpath|resolve|path|expand_path"
_IGNORES = (
    r"(?i).*(?:print|write|unlink|remove|mkdir|error|exception|warn|ignore).*|log|info|rm.*|puts"
)
_COMMAND_LIST = r"(?i).*(?:cmd|command|args|argv|steps|checks)s?|python[\d.]*|node|(?:ba)?sh|p?npm"
_SETTINGS_FILE = r".*(?:\.config|\.conf|\.workspace|rc)\.\w+|conftest\.py"


def file_steps(source: ReaderInput, language: str) -> Iterator[Step]:
    return _steps(source, source.files.parsed(source.path, literals, language), language)


def script_steps(source: ReaderInput, script: Script) -> Iterator[Step]:
    found = literals(script.text.encode(errors="replace"), script.language)
    # Code inside another file imports from where it runs.
    inline = ReaderInput(
        source.files, Node(child(script.directory, "-"), directory=script.directory)
    )
    for step in _steps(inline, found, script.language):
        # `python -c "import dates"` only tries the product. JavaScript runs a file that way.
        if isinstance(step, Edge) and step.kind == "imports" and script.language != "python":
            step = Edge("runs", step.target)
        yield step


@lru_cache(maxsize=4096)
def imported(files: Files, path: str, language: str) -> set[str]:
    source = ReaderInput(files, Node(path))
    found = source.files.parsed(source.path, literals, language)
    imports = [each.words for each in found if re.fullmatch(_IMPORTS, each.callee)]
    imports += [(word,) for each in found if "pytest_plugins" in each.keys for word in each.words]
    return {path for words in imports for path in _modules(source, words, language)}


def _modules(source: ReaderInput, words: tuple[str, ...], language: str) -> list[str]:
    name = words[-1] if language in ("ruby", "php") else words[0]
    if language == "python":
        return python_module(source, name)
    if language == "go":
        return go_package(source, name)
    if language == "ruby":
        return ruby_module(source, name)
    if language in ("php", "rust"):
        return source.find(name.lstrip("/"))
    if UNKNOWN in name:  # `${process.env.GITHUB_WORKSPACE}/tools/x.js`, `./rules/${name}.js`
        return source.find(name)
    return javascript_module(source, name)


def _steps(source: ReaderInput, found: list[StringRun], language: str) -> Iterator[Step]:
    is_settings = re.fullmatch(_SETTINGS_FILE, base_name(source.path))
    lists_commands = re.search("lint-?staged", source.path)
    for literal in found:
        words, keys, callee = literal
        if re.fullmatch(_IMPORTS, callee):
            paths = _modules(source, words, language)
            for path in paths:
                yield Edge("imports", Node(path, directory=source.node.directory))
            for path in _stand_ins(source, words[0], paths, language):
                # Go's is a glob, which must not lead the walk into the package's tests.
                format = "leaf" if language == "go" else ""
                yield Edge("imports", Node(path, format=format, directory=source.node.directory))
        if re.fullmatch(_IGNORES, callee) or callee == "import" or {"w", "wb"} & {*words}:
            continue
        is_command = _is_command(literal)
        if is_command or lists_commands:
            yield from _command(source, words, callee)
        if re.fullmatch(_JOINS, callee):
            words = (re.sub(r"(?<=.)/+\*?/", "/", "/".join(words)), *words[-1:])
        for word in words:
            if keys and (
                is_settings or keys[-1].lower() in listed("keys", "always-loading", "programs")
            ):
                yield from value_steps(source, keys, word)
            elif not is_command:
                yield from _read(source, word)


def _stand_ins(source: ReaderInput, module: str, paths: list[str], language: str) -> list[str]:
    """The files that would take an import's place, or join it, if they were added."""
    if language == "go":
        return [f"{parent(path)}/*.go" for path in paths[:1]]
    if language != "python":
        return []
    # Python looks beside a script first, and takes a package before a module.
    is_script = source.node.directory is not None and source.home and module.isidentifier()
    beside = [f"{source.home}/{module}.py"] if is_script else []
    return [*beside, *(f"{p[:-3]}/__init__.py" for p in [*paths, *beside] if "__init__" not in p)]


def _is_command(literal: StringRun) -> bool:
    starts = [literal.words[0].partition(" ")[0], *literal.keys[-1:]]
    is_listed = any(re.fullmatch(_COMMAND_LIST, start) for start in starts)
    return is_listed or bool(re.fullmatch(_RUNS, literal.callee))


def _command(source: ReaderInput, words: tuple[str, ...], callee: str) -> Iterator[Script]:
    if len(words) > 1:
        program = {"install": "pip install"}.get(callee, "python" if "-m" in words[:2] else "env")
        start = 1 if program == "python" and words[0] != "-m" else 0
        yield Script(f"{program} {shlex.join(words[start:])}", source.directory)
    yield from (Script(w, source.directory) for w in words if " " in w or len(words) == 1)


def _read(source: ReaderInput, word: str) -> Iterator[Edge]:
    if {*"./"} & {*word} and (UNKNOWN not in base_name(word) or parent(word).strip("*./")):
        for path in source.find(word):
            yield Edge("reads", Node(path, directory=source.node.directory))
