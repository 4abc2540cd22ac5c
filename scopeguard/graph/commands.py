"""What one shell command runs, loads and reads. The words are in policies/programs.toml."""

import re
from collections.abc import Iterator, Sequence

from scopeguard.graph import places, shell, task_runners
from scopeguard.graph.files import Source, base_name, child
from scopeguard.graph.model import UNKNOWN, Edge, EdgeKind, Node, RunnerCall, Script, Step
from scopeguard.graph.modules import (
    go_package,
    installed_program,
    javascript_module,
    python_module,
    ruby_module,
)
from scopeguard.graph.options import Words, options, programs, values_of, without_options

_LANGUAGES = ("shell", "python", "javascript", "ruby", "other")
_INLINE = {"shell": r"-[a-z]*c", "python": "-c", "javascript": "-e|-p|--eval|--print", "ruby": "-e"}
_INSTALLS = ("install", "add", "sync", "uninstall", "download")


def script_steps(source: Source, script: Script) -> Iterator[Step]:
    for command in shell.commands(script.text, script.variables):
        for moves in shell.alternatives(command.moves):
            here = source.at(script.directory)
            for move in moves:
                here = _moved(here, move)
            for words in shell.alternatives(command.words):
                yield from command_steps(here, words, command.stdin)


def _moved(source: Source, word: str) -> Source:
    directory = source.find_directory(word)
    return source if directory is None else source.at(directory)


def _program(word: str) -> str:
    """`python3.12` and `.venv/bin/python.exe` are `python`; `tsx@4` is `tsx`."""
    name = base_name(word.replace("\\", "/")).lower()
    return name if name == "." else re.sub(r"(?:\.exe|\.cmd|\.bat|@.*|(?<=[a-z])[\d.]+)$", "", name)


def command_steps(source: Source, words: Words, stdin: str = "") -> Iterator[Step]:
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
            yield from _requirements(source, arguments)
            return
        if wrapped and " " in word and not source.find(word):  # `concurrently "a b" "c d"`
            yield Script(word, source.directory)
            continue
        own = list(_own_program(source, word, arguments, wrapped))
        yield from own
        if name in programs("inert") and not own and not (wrapped and name in ("test", "type")):
            return
        known = _known_program(source, name, arguments, stdin)
        if not wrapped or known is not None:
            yield from _argument_files(source, name, arguments)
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
    return bool(_language(name)) or is_runner or name in task_runners.NAMES or places.is_shell(word)


def _own_program(source: Source, word: str, arguments: Words, wrapped: bool) -> Iterator[Step]:
    """A program that lies in the repository."""
    is_path = "/" in word.replace("\\", "/")
    if places.is_script(word) or (is_path and (not wrapped or not places.ending(word))):
        yield from _run(source, word, arguments, protect_absent=not wrapped)
    elif word.endswith(".jar"):
        yield from _run(source, word, arguments)
    elif not is_path:
        yield from _running(source, installed_program(source, word), arguments, "")


def _run(
    source: Source, word: str, arguments: Words, language: str = "", protect_absent: bool = True
) -> Iterator[Edge]:
    paths = source.find(word)
    if not paths and language == "javascript":
        paths = [p for p in javascript_module(source, f"./{word}") if source.files.is_file(p)]
    if not paths and protect_absent and places.is_script(word) and UNKNOWN not in word[1:]:
        paths = source.spellings(word)[:1]  # whoever adds it decides what runs
    yield from _running(source, paths, arguments, language)


def _running(source: Source, paths: list[str], arguments: Words, language: str) -> Iterator[Edge]:
    is_smoke_test = len(arguments) == 1 and arguments[0] in options("smoke")
    for path in paths:
        if not is_smoke_test or places.is_named(path, "check"):
            hint = "" if places.ending(path) else language
            yield Edge("runs", Node(path, format=hint, directory=source.directory))


def _language(name: str) -> str | None:
    return next((each for each in _LANGUAGES if name in programs(each)), None)


def _known_program(source: Source, name: str, arguments: Words, stdin: str) -> list[Step] | None:
    """None for a program that is not known, and so may be a wrapper."""
    if call := _runner_call(source, name, arguments):
        return [call, *task_runners.build_logic(source, name)]
    if name in task_runners.NAMES:
        tasks, command = task_runners.steps(source, name, arguments)
        if name not in ("bun", "deno") or tasks:
            return [*tasks, *(command_steps(command[0], ("env", *command[1])) if command else ())]
    if name == "eval":
        return [Script(" ".join(arguments), source.directory)]
    if name == "go" and arguments[:1] == ("run",):
        return list(_go_run(source, without_options(arguments[1:])))
    if name == "run-parts":
        return [edge for word in arguments for edge in _run(source, f"{word}/*", ())]
    if name == "find":
        return list(_found_and_run(source, arguments))
    if language := _language(name):
        return list(_interpreted(source, language, arguments, stdin))
    return [] if name in programs("examiners") | programs("readers") | {"go"} else None


def _runner_commands() -> Iterator[tuple[list[str], str]]:
    for runner, facts in places.table("runners").items():
        yield from ((command.split(), runner) for command in facts["commands"])


def _runner_call(source: Source, name: str, arguments: Words) -> RunnerCall | None:
    for (program, *needed), runner in _runner_commands():
        if name == program and all(word in arguments for word in needed):
            rest = tuple(word for word in arguments if word not in needed)
            return RunnerCall(runner, source.directory, rest)
    return None


def _interpreted(source: Source, language: str, arguments: Words, stdin: str) -> Iterator[Step]:
    hint = "" if language == "other" else language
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


def _python_main(source: Source, module: str, arguments: Words) -> Iterator[Step]:
    paths = python_module(source, f"{module}.__main__") or python_module(source, module)
    yield from _running(source, paths, arguments, "")
    if module in ("doctest", "xdoctest"):
        yield RunnerCall("doctest", source.directory, arguments)
    elif not paths:
        yield from command_steps(source, ("env", module, *arguments))
        path = child(source.directory, f"{module.replace('.', '/')}.py")
        yield from _running(source, [path] if "." in module else [], arguments, "")


def _go_run(source: Source, words: Sequence[str]) -> Iterator[Edge]:
    for word in [word for word in words if word.endswith(".go")] or words[:1]:
        paths = source.find(word) or go_package(source, word)
        yield from _running(source, paths, (), "")


def _found_and_run(source: Source, arguments: Words) -> Iterator[Step]:
    name = next(iter(values_of(arguments, ["-name", "-iname"])), UNKNOWN)
    if not arguments or not (arguments[0].strip("./") or name != UNKNOWN):
        return
    found = f"{arguments[0]}/**/{name}"
    if "-exec" in arguments:
        command = arguments[arguments.index("-exec") + 1 :]
        yield from command_steps(source, tuple(word.replace("{}", found) for word in command))
    elif places.is_script(name):  # for `xargs` or a loop
        yield from (Edge("reads", Node(path)) for path in source.find(found))


def _requirements(source: Source, arguments: Words) -> Iterator[Edge]:
    for option, value in _option_values(arguments):
        if option in ("-r", "-c", "--requirement", "--constraint"):
            yield from (
                Edge("requires", Node(p, format="requirements")) for p in source.find(value)
            )


def _option_values(arguments: Words) -> Iterator[tuple[str, str]]:
    """Each word, with the option before it."""
    for previous, word in zip(("", *arguments), arguments, strict=False):
        if word.startswith("-") or re.match(r"\w+=", word):
            option, equals, value = word.partition("=")
            yield from [(option, value)] if equals else []
        else:
            yield previous if previous.startswith("-") else "", word


def _argument_files(source: Source, name: str, arguments: Words) -> Iterator[Edge]:
    """The settings and data that a program is given. The code that it is given is its subject."""
    for option, value in _option_values(arguments):
        kind: EdgeKind = "loads"
        if name == "pytest" and option == "-p":
            paths = python_module(source, value)
        elif _loads(name, option):
            module = ruby_module if name in ("ruby", "rspec") else javascript_module
            paths = source.find(value) or module(source, value)
        elif name in programs("readers"):
            kind, paths = "reads", source.find(value)
        elif places.is_code(value) or not places.ending(value) or option in ("-o", "--output"):
            continue
        else:
            kind = "reads"
            paths = [p for p in source.find(value) if places.is_named(p, "check", "expectation")]
        yield from (Edge(kind, Node(path)) for path in paths if source.files.is_file(path))


def _loads(name: str, option: str) -> bool:
    if option == "-c":  # to these, it means something else
        return not _language(name) and name not in (
            "gcc",
            "cc",
            "clang",
            "g++",
            "pip",
            "grep",
            "wc",
        )
    if option == "-r":
        return _language(name) in ("javascript", "ruby") or name in ("mocha", "rspec", "tape")
    return option.lower() in options("loading") or (name, option) == ("tsc", "-p")
