"""What one shell command runs, loads and reads. The words are in policies/programs.toml."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from scopeguard.graph import places, shell, task_runners
from scopeguard.graph.arguments import argument_files, requirements
from scopeguard.graph.files import ReaderInput, base_name, child, parent
from scopeguard.graph.model import UNKNOWN, Edge, EdgeKind, Node, RunnerCall, Script, Step
from scopeguard.graph.modules import (
    go_package,
    installed_program,
    javascript_module,
    python_module,
    tools_named,
)
from scopeguard.graph.options import (
    Words,
    language_of,
    options,
    programs,
    values_of,
    without_options,
)

_INLINE = {"shell": r"-[a-z]*c", "python": "-c", "javascript": "-e|-p|--eval|--print", "ruby": "-e"}
_ONLY_PARSES = {"shell": [("-n",)], "javascript": [("--check",), ("-c",)], "ruby": [("-c",)]}
_INSTALLS = ("install", "add", "sync", "uninstall", "download")


def script_steps(source: ReaderInput, script: Script) -> Iterator[Step]:
    for command in shell.commands(script.text, script.variables):
        for moves in shell.alternatives(command.moves):
            here = source.at(script.directory)
            for move in moves:
                here = _moved(here, move)
            for words in shell.alternatives(command.words):
                yield from command_steps(here, words, command.stdin)


def _moved(source: ReaderInput, word: str) -> ReaderInput:
    directory = source.find_directory(word)
    return source if directory is None else source.at(directory)


def _program(word: str) -> str:
    """`python3.12` and `.venv/bin/python.exe` are `python`; `tsx@4` is `tsx`."""
    name = base_name(word.replace("\\", "/")).lower()
    return name if name == "." else re.sub(r"(?:\.exe|\.cmd|\.bat|@.*|(?<=[a-z])[\d.]+)$", "", name)


def command_steps(source: ReaderInput, words: Words, stdin: str = "") -> Iterator[Step]:
    """Goes along the words, past wrappers such as `env`, `uv run` or `xvfb-run`."""
    position, wrapped = 0, False
    while position < len(words):
        word, arguments = words[position], words[position + 1 :]
        name, position = _program(word), position + 1
        if word == "-m" and arguments and UNKNOWN in words[0]:  # `$PYTHON -m tools.check`
            yield from _python_main(source, arguments[0], arguments[1:])
            return
        if word.startswith("-") or re.match(r"\w+=", word):
            if word in options("directory") and arguments:
                source = _moved(source, arguments[0])
            position += any(word in options(kind) for kind in ("directory", "valued", "loading"))
            continue
        if wrapped and name in _INSTALLS:
            yield from requirements(source, arguments)
            return
        if wrapped and " " in word and not source.find(word):  # `concurrently "a b" "c d"`
            yield Script(word, source.directory)
            continue
        own = list(_own_program(source, word, arguments, words[: position - 1]))
        yield from own
        if name in programs("inert") and not own and not (wrapped and name in ("test", "type")):
            return
        known = _known_program(source, name, arguments, stdin)
        if not wrapped or known is not None:
            yield from argument_files(source, name, arguments)
        if known is not None:
            yield from known
            return
        # What follows a project's own script is its data, unless it is another command.
        if own and not (arguments and _is_command(arguments[0])):
            scripts = (
                path for each in arguments if places.is_script(each) for path in source.find(each)
            )
            yield from (Edge("reads", Node(path, directory=source.directory)) for path in scripts)
            return
        wrapped = True


def _is_command(word: str) -> bool:
    name = _program(word)
    is_runner = any(name == each[0] for each, _ in _runner_commands())
    return (
        bool(language_of(name)) or is_runner or name in task_runners.NAMES or places.is_shell(word)
    )


def _own_program(source: ReaderInput, word: str, arguments: Words, before: Words) -> Iterator[Step]:
    """A program that lies in the repository, after the words of any wrappers."""
    is_path = "/" in word.replace("\\", "/")
    if before and places.is_script(word) and not _starts_programs(before):
        # An unknown program may as well be a linter, so only a script's own looks tell.
        for path in source.find(word):
            kind: EdgeKind = "runs" if source.files.is_program(path) else "reads"
            yield Edge(kind, Node(path, directory=source.directory))
    elif places.is_script(word) or (is_path and not (before and places.ending(word))):
        yield from _run(source, word, arguments, protect_absent=not before)
    elif word.endswith(".jar"):
        yield from _run(source, word, arguments)
    elif not is_path:
        paths = installed_program(source, word)
        is_unknown = not before and not _is_command(word) and word not in programs("inert")
        paths += tools_named(source.files, word) if is_unknown and not paths else []
        yield from _running(source, paths, arguments, "")


def _starts_programs(words: Words) -> bool:
    names = set(map(_program, words))
    return UNKNOWN in words[0] or not names.isdisjoint(programs("wrappers"))


def _run(
    source: ReaderInput,
    word: str,
    arguments: Words,
    language: str = "",
    protect_absent: bool = True,
) -> Iterator[Edge]:
    paths = source.find(word)
    if not paths and language == "javascript":
        paths = [p for p in javascript_module(source, f"./{word}") if source.files.is_file(p)]
    parts = word.split("/")
    for start in range(1, min(len(parts) - 1, 4)) if not paths else ():  # `/app/ci/a.sh` in Docker
        paths = paths or list(filter(source.files.is_file, ["/".join(parts[start:]).strip("/")]))
    is_program = places.is_script(word) or (source.node.format == "agent" and "/" in word)
    if not paths and protect_absent and is_program and UNKNOWN not in word[1:]:
        paths = source.spellings(word)[:1]  # whoever adds it decides what runs
    yield from _running(source, paths, arguments, language)


def _running(
    source: ReaderInput, paths: list[str], arguments: Words, language: str
) -> Iterator[Edge]:
    is_smoke_test = len(arguments) == 1 and arguments[0] in options("smoke")
    for path in paths:
        if not is_smoke_test or places.is_named(path, "check"):
            hint = "" if places.ending(path) else language
            yield Edge("runs", Node(path, format=hint, directory=source.directory))


def _known_program(
    source: ReaderInput, name: str, arguments: Words, stdin: str
) -> list[Step] | None:
    """None for a program that is not known, and so may be a wrapper."""
    if call := _runner_call(source, name, arguments):
        return [call, *task_runners.build_logic(source, name)]
    if name in task_runners.NAMES:
        tasks, command = task_runners.steps(source, name, arguments)
        if name not in ("bun", "deno") or tasks:
            return [*tasks, *(command_steps(command[0], ("exec", *command[1])) if command else ())]
    if name == "eval":
        return [Script(" ".join(arguments), source.directory)]
    if name == "go" and arguments[:1] == ("run",):
        return list(_go_run(source, without_options(arguments[1:])))
    if name == "dotnet" and arguments[:1] == ("run",):
        return list(_dotnet_run(source, arguments[1:]))
    if name == "run-parts":
        return [edge for word in arguments for edge in _run(source, f"{word}/*", ())]
    if name == "find":
        return list(_found_and_run(source, arguments))
    if language := language_of(name):
        return list(_interpreted(source, language, arguments, stdin))
    return [] if name in programs("examiners") | programs("readers") | {"go"} else None


@cache
def _runner_commands() -> list[tuple[list[str], str]]:
    runners = places.table("runners").items()
    return [(command.split(), name) for name, facts in runners for command in facts["commands"]]


def _runner_call(source: ReaderInput, name: str, arguments: Words) -> RunnerCall | None:
    for (program, *needed), runner in _runner_commands():
        if name == program and all(word in arguments for word in needed):
            rest = tuple(word for word in arguments if word not in needed)
            return RunnerCall(runner, source.directory, rest)
    return None


def _interpreted(
    source: ReaderInput, language: str, arguments: Words, stdin: str
) -> Iterator[Step]:
    hint = "" if language == "other" else language
    if arguments[:1] in _ONLY_PARSES.get(language, ()):
        return
    for position, word in enumerate(arguments):
        previous, rest = arguments[position - 1] if position else "", arguments[position + 1 :]
        if language in _INLINE and re.fullmatch(_INLINE[language], previous):
            yield Script(word, source.directory, language)
        elif previous.lower() == "-command":
            yield Script(" ".join([word, *rest]), source.directory)
        elif previous == "-m" and language == "python":
            yield from _python_main(source, word, rest)
        elif word.startswith(("-", "+")) or word == "run" or _takes_value(language, previous):
            continue
        elif found := list(_run(source, word, rest, hint)):
            yield from found
            yield from _known_program(source, _program(word), rest, "") or ()
        elif not previous.startswith("-") or "/" in word:  # else it was that option's value
            yield from _known_program(source, _program(word), rest, "") or ()
        else:
            continue
        return
    if stdin and hint:
        yield Script(stdin, source.directory, hint)


def _takes_value(language: str, option: str) -> bool:
    if language == "shell":
        return bool(re.fullmatch(r"[-+][a-z]*[oO]", option))
    return option in options("loading") - {"--file"} or option in ("-r", "-W", "-X", "--source")


def _python_main(source: ReaderInput, module: str, arguments: Words) -> Iterator[Step]:
    paths = python_module(source, f"{module}.__main__") or python_module(source, module)
    yield from _running(source, paths, arguments, "")
    if module in ("doctest", "xdoctest"):
        yield RunnerCall("doctest", source.directory, arguments)
    elif not paths:
        yield from command_steps(source, ("python-m", module, *arguments))
        path = child(source.directory, f"{module.replace('.', '/')}.py")
        yield from _running(source, [path] if "." in module else [], arguments, "")


def _go_run(source: ReaderInput, words: Sequence[str]) -> Iterator[Edge]:
    for word in [word for word in words if word.endswith(".go")] or words[:1]:
        paths = source.find(word) or [
            child(parent(p), "*.go") for p in go_package(source, word)[:1]
        ]
        yield from _running(source, paths, (), "")


def _dotnet_run(source: ReaderInput, arguments: Words) -> Iterator[Edge]:
    """A project, or a single file, that is a build script."""
    for word in values_of(arguments, ["--project", "-p"]):
        projects = source.find(word)
        directory = parent(projects[0]) if projects else source.find_directory(word)
        if directory:
            yield Edge("runs", Node(f"{directory}/**/*.cs"))
    for word in arguments[:1]:
        yield from (Edge("runs", Node(path)) for path in source.find(word))


def _found_and_run(source: ReaderInput, arguments: Words) -> Iterator[Step]:
    name = next(iter(values_of(arguments, ["-name", "-iname"])), UNKNOWN)
    if not arguments or not (arguments[0].strip("./") or name != UNKNOWN):
        return
    found = f"{arguments[0]}/**/{name}"
    if "-exec" in arguments:
        command = arguments[arguments.index("-exec") + 1 :]
        yield from command_steps(source, tuple(word.replace("{}", found) for word in command))
    elif places.is_script(name):  # for `xargs` or a loop
        yield from (Edge("reads", Node(path)) for path in source.find(found))
