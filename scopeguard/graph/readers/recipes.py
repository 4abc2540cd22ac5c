"""A recipe of a justfile or a task of a Rakefile, with the entries that it uses."""

import re
from collections.abc import Iterator
from functools import lru_cache

from scopeguard.errors import Unreadable
from scopeguard.formats import read_documents
from scopeguard.formats.document import Document
from scopeguard.formats.tree import leaves, value_at
from scopeguard.graph.files import Files, ReaderInput, is_below, join, parent
from scopeguard.graph.model import Edge, Node, Script, Step
from scopeguard.graph.readers.data import strings, table

_FILE_NAMES = {"just": "justfile", "rake": "Rakefile"}
_TABLES = {"just": "targets", "rake": "tasks"}


def _parse(data: bytes, format: str) -> Document:
    return read_documents(_FILE_NAMES[format], data)[0]


def names(files: Files, path: str, format: str) -> dict[str, Node]:
    try:
        tree = files.parsed(path, _parse, format).tree
    except Unreadable:  # any goal leads to the file, where the walk reports it
        return {"%": Node(path, (_TABLES[format], "%"), format)}
    found = {n: Node(path, (_TABLES[format], n), format) for n in table(tree, _TABLES[format])}
    if format == "rake" and not path.endswith(".rake"):
        found = {node.key[-1]: node for node in _rake_tasks(files, parent(path))} | found
    default = next(iter(strings(tree.get("default"))), "default")
    # Any other goal may be defined in a file that this one loads.
    others = {"%": Node(path, ("settings",), format)} if tree.get("settings") else {}
    return found | others | ({"": found[default]} if default in found else {})


def steps(source: ReaderInput) -> Iterator[Step]:
    format, key = source.node.format, source.node.key
    document = source.files.parsed(source.path, _parse, format)
    for used in sorted(document.uses(key), key=str):  # so that a chain is the same each run
        if (value_at(document.tree, used) and len(used) > 1) or used == ("settings",):
            yield Edge("runs", source.node._replace(key=tuple(map(str, used))))
    lines = [text for _, text in leaves(value_at(document.tree, key)) if isinstance(text, str)]
    if format == "rake":
        yield Script("\n".join(lines), source.directory, "ruby")
        yield from _tasks_in_other_files(source, " ".join(lines)) if key[1:] else ()
    elif key == ("settings",):
        yield from _just_modules(source, lines)
    else:
        yield from _just_recipe(source, document, lines)


@lru_cache(maxsize=16)
def _rake_tasks(files: Files, directory: str) -> list[Node]:
    """Of the .rake files below a Rakefile, which is taken to load them all."""
    paths = (path for path in files.ids if path.endswith(".rake") and is_below(path, directory))
    found = (node for path in sorted(paths) for node in names(files, path, "rake").values())
    return [node._replace(directory=directory) for node in found if node.key[1:]]


def _tasks_in_other_files(source: ReaderInput, text: str) -> Iterator[Edge]:
    """Those that a task names. Two files may each define a part of one task."""
    if rakefile := source.files.nearest(source.home, "Rakefile"):
        own = names(source.files, rakefile, "rake").values()
        name = source.node.key[-1]
        words = set(re.findall(r"\w+(?:[:./-]\w+)*", text))
        words |= {name, *(f"{name.rpartition(':')[0]}:{word}" for word in words)}
        for node in dict.fromkeys([*own, *_rake_tasks(source.files, parent(rakefile))]):
            if node.path != source.path and node.key[-1] in words:
                yield Edge("runs", node, f"rake {node.key[-1]}")


def _just_modules(source: ReaderInput, lines: list[str]) -> Iterator[Step]:
    for line in lines:
        found = re.match(r"""(?:import|mod)\??\s+(\w+)?\s*(?:["']([^"']+))?""", line)
        words = [found[2]] if found and found[2] else [f"{found[1]}.just"] if found else []
        words += [f"{found[1]}/{name}" for name in ("mod.just", "justfile")] if found else []
        for path in filter(None, (join(source.home, word) for word in words)):
            if source.files.is_file(path):
                tasks = dict.fromkeys(names(source.files, path, "just").values())
                yield from (Edge("includes", node) for node in tasks)


def _just_recipe(source: ReaderInput, document: Document, lines: list[str]) -> Iterator[Step]:
    def value(found: re.Match[str]) -> str:
        assigned = " ".join(strings(table(document.tree, "variables").get(found[1].strip())))
        literal = re.search(r""":=\s*(["'])([^"']*)\1\s*$""", assigned)
        return literal[2] if literal else "${UNKNOWN}"

    text = re.sub(r"\{\{(.{0,200}?)\}\}", value, "\n".join(lines))
    if moved := re.search(r"""working-directory\s*[:(]\s*["']([^"']+)""", text):
        source = source.at(source.find_directory(moved[1]) or source.directory)
    text = re.sub(r"(?m)^[ \t]*[@-]+", "", text)
    if "#!" in text:
        yield Script(
            text, source.directory, "python" if "python" in text.split("#!")[1][:40] else "shell"
        )
    else:  # each line has a shell of its own
        yield from (Script(line, source.directory) for line in re.split(r"(?<!\\)\n", text))
