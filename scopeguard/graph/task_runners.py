"""From `npm run gate`, `make qa` or `just lint` to the task that it names."""

import re
from collections.abc import Iterator
from itertools import takewhile

from scopeguard.graph import globs
from scopeguard.graph.files import Files, ReaderInput, base_name, child, parent, upward
from scopeguard.graph.model import UNKNOWN, Edge, Node, RunnerCall, Step
from scopeguard.graph.modules import packages
from scopeguard.graph.options import Words, options, values_of, without_options
from scopeguard.graph.readers import tasks

_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun", "nr")
_SCRIPT_LISTS = ("run-s", "run-p", "npm-run-all", "concurrently", "conc", "start-server-and-test")
_WORKSPACE_RUNNERS = ("turbo", "lerna", "nx")
# The files in which each of these looks for its tasks.
_TASK_FILES = {
    "make": ("GNUmakefile", "Makefile"),
    "gmake": ("GNUmakefile", "Makefile"),
    "just": ("justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml", "Taskfile.dist.yml", "pyproject.toml"),
    "rake": ("Rakefile",),
    "composer": ("composer.json",),
    "deno": ("deno.json", "deno.jsonc"),
    "mise": ("mise.toml", ".mise.toml"),
    "pipenv": ("Pipfile",),
    "pixi": ("pixi.toml", "pyproject.toml"),
    "cargo": (".cargo/config.toml", ".cargo/config"),
    **dict.fromkeys(("poe", "pdm", "hatch", "rye"), ("pyproject.toml",)),
}
# These run a whole file as a program.
_PROGRAM_FILES = {"invoke": "tasks.py", "inv": "tasks.py", "mage": "magefile.go", "bake": "bake.rb"}
_PROGRAM_FILES |= {"gulp": "gulpfile.*", "grunt": "Gruntfile.*", "doit": "dodo.py"}
NAMES = {*_PACKAGE_MANAGERS, *_SCRIPT_LISTS, *_WORKSPACE_RUNNERS, *_TASK_FILES, *_PROGRAM_FILES}

_FILTERS = ("--filter", "-F", "--workspace", "--scope", "--projects")
_EVERY_PACKAGE = {"-r", "--recursive", "--workspaces", "-ws", "workspaces"}
_FILE_OPTIONS = ("-f", "--file", "--makefile", "--justfile", "--taskfile", "--rakefile")
_SUBCOMMANDS = ("run", "run-script", "task", "workspaces", "foreach", "run-many", "affected")
_ALIASES = {"t": "test", "tst": "test"}

# A command that is no task, and where it runs: `pnpm exec vitest`.
Wrapped = tuple[ReaderInput, Words] | None


def steps(source: ReaderInput, name: str, arguments: Words) -> tuple[list[Step], Wrapped]:
    if name in _PROGRAM_FILES:
        return [Edge("runs", Node(path)) for path in source.find(_PROGRAM_FILES[name])], None
    for word in values_of(arguments, options("directory")):
        directory = source.find_directory(word)
        source = source if directory is None else source.at(directory)
    if name in _TASK_FILES:
        found, rest = _file_tasks(source, name, arguments)
    else:
        found, rest = _package_scripts(source, name, arguments)
    if found:  # what follows may reach a test runner
        return [*found, RunnerCall("", source.directory, arguments)], rest
    return [], rest


def _task(files: Files, path: str, name: str, label: str, format: str = "") -> Iterator[Edge]:
    """A name that holds `*` stands for each task that it matches."""
    known = tasks.names(files, path, format)
    found = [each for each in known if each != "%" and _overlap(name, each)]
    for each in found or known.keys() & {"%"}:  # `%` answers for any other name
        yield Edge("runs", known[each], f"{label} {name if each == '%' else each}".strip())


def _overlap(goal: str, task: str) -> bool:
    if UNKNOWN in goal and goal.strip(UNKNOWN) and globs.matches(goal, task):
        return True
    return goal == task or ("%" in task and globs.matches(task.replace("%", "*"), goal))


def _file_tasks(source: ReaderInput, name: str, arguments: Words) -> tuple[list[Edge], Wrapped]:
    files, format = source.files, {"make": "make", "gmake": "make", "just": "just"}.get(name, "")
    named = [path for word in values_of(arguments, _FILE_OPTIONS) for path in source.find(word)]
    path = named[0] if named and format else files.nearest(source.directory, *_TASK_FILES[name])
    valued = {*options("directory"), *_FILE_OPTIONS, "-e", "--env"}
    words = [
        word for word in without_options(arguments, valued) if not re.match(r"\w+=|\d+$", word)
    ]
    goals = [word for word in words if word not in _SUBCOMMANDS[:3]] if not format else words
    if name not in ("make", "gmake", "just", "task", "rake"):
        goals = goals[:1]
    path = path and files.snapshot.resolve(path).path
    found = [e for goal in goals or [""] if path for e in _task(files, path, goal, name, format)]
    found += _in_nearer_files(source, found, _TASK_FILES[name]) if not named else []
    if format == "make":  # it runs where it is called, wherever its file lies
        here = source.directory if named else None
        found = [edge._replace(target=edge.target._replace(directory=here)) for edge in found]
    if name == "cargo":
        found += _cargo_run(source, arguments)
    is_wrapper = not found and words[:1] in (["run"], ["exec"], ["x"]) and name != "cargo"
    return found, (source, arguments[arguments.index(words[0]) + 1 :]) if is_wrapper else None


def _in_nearer_files(source: ReaderInput, found: list[Edge], names: tuple[str, ...]) -> list[Edge]:
    """The same tasks in the files that the runner would read first, if they were added."""
    paths = (child(place, name) for place in upward(source.directory) for name in names)
    nearer = takewhile(lambda path: not source.files.is_file(path), paths)
    return [e._replace(target=e.target._replace(path=path)) for path in nearer for e in found]


def _cargo_run(source: ReaderInput, arguments: Words) -> Iterator[Edge]:
    if arguments[:1] == ("xtask",):
        arguments = ("run", "-p", "xtask")
    if "run" not in arguments:
        return
    crates = [parent(path) for path in values_of(arguments, ["--manifest-path"])]
    for name in values_of(arguments, ["-p", "--package", "--bin"]):
        manifests = (path for path in source.files.ids if base_name(path) == "Cargo.toml")
        crates += [parent(path) for path in manifests if base_name(parent(path)) == name]
    for crate in filter(None, crates):
        yield from (Edge("runs", Node(glob)) for glob in source.find(f"{crate}/**/*.rs"))


def _package_scripts(
    source: ReaderInput, name: str, arguments: Words
) -> tuple[list[Edge], Wrapped]:
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    filters = (*_FILTERS, "-w") if name == "npm" else _FILTERS
    chosen = values_of(own, filters)
    words = list(without_options(own, {*filters, *options("directory")}))
    if words[:1] == ["workspace"]:
        chosen, words = words[1:2], words[2:]
    everywhere = name in _WORKSPACE_RUNNERS or not _EVERY_PACKAGE.isdisjoint(own)
    manifests = _manifests(source, chosen, everywhere)
    names = [_ALIASES.get(word, word) for word in words if word not in _SUBCOMMANDS]
    if name in _PACKAGE_MANAGERS:
        names = names[:1]
    names = [re.sub(r"^(?:p?npm|yarn|bun):", "", word) for word in names]
    names += values_of(own, ["--target"]) if name == "nx" else []
    label = f"{name if name in _PACKAGE_MANAGERS else 'npm'} run"
    found = [
        edge
        for manifest in manifests
        for each in names
        for edge in _task(source.files, manifest, _as_glob(each), label)
    ]
    if len(manifests) == 1 and not chosen and not everywhere:
        if not found and "--if-present" in own and names:  # whoever adds it decides what runs
            found = [Edge("runs", Node(manifests[0], ("scripts", names[0])), label)]
        found += _in_nearer_files(source, found, ("package.json",))
    if name not in _PACKAGE_MANAGERS:
        return found, (source, tuple(word for word in words if " " in word))
    if found or not names or names[0] not in arguments:
        return found, None
    here = source.at(parent(manifests[0])) if chosen and manifests else source
    return [], (here, arguments[arguments.index(names[0]) :])


def _as_glob(name: str) -> str:
    """pnpm takes `/^build:/`. Its first word is sought; the expression is never run."""
    if name.startswith("/") and name.endswith("/"):
        return "*{}*".format("".join(re.findall(r"\w+", name)[:1]))
    return name


def _manifests(source: ReaderInput, chosen: list[str], everywhere: bool) -> list[str]:
    if not chosen and not everywhere:
        nearest = source.files.nearest(source.directory, "package.json")
        return [nearest] if nearest else []
    patterns = [each.strip(".^{}/") or "*" for each in chosen if not each.startswith("!")]
    return [
        path
        for path, name in packages(source.files).items()
        if any(globs.matches(p, n) for p in patterns or ["**"] for n in _spellings(path, name))
    ]


def _spellings(manifest: str, name: str) -> set[str]:
    return {name, base_name(name), parent(manifest), base_name(parent(manifest))}


def build_logic(source: ReaderInput, name: str) -> Iterator[Edge]:
    """Gradle compiles these first, and their plugins configure every test task."""
    if name in ("gradle", "gradlew"):
        for directory in ("buildSrc", "build-logic"):
            if source.files.is_directory(path := child(source.directory, directory)):
                yield Edge("runs", Node(f"{path}/**", format="leaf"))
