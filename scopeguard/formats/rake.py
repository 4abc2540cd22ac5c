"""Rakefiles, as `tasks`, `variables` and `settings`: the statements that bear on every task.

A method of the file's own counts as a variable. Nothing is evaluated.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Key, spanning
from scopeguard.formats.syntax import lines_of, parse
from scopeguard.formats.text import decode, parsing
from scopeguard.model import Lines

MAX_BYTES = 2**20
NAME = r"""[ (]*["':]*\s*(\w[\w:./-]*?):?(?![\w./-]|:\w)"""
TASK = re.compile(rf"(?:task|multitask|file)\b{NAME}")
NAMESPACE = re.compile(rf"namespace\b{NAME}")
TASK_CLASS = re.compile(rf"([\w: ]*Task) \. (?:new|create)\b(?:(?! do\b){NAME})?")
DEFAULT_NAMES = {"RSpec": "spec", "RuboCop": "rubocop", "TestTask": "test", "Cucumber": "cucumber"}
CONTAINERS = ("begin", "body_statement", "block_body", "then", "else", "rescue", "ensure")
CONDITIONS = ("if", "unless", "elsif", "if_modifier", "unless_modifier")
DEFINITION = re.compile(r"def (?:self \. )?(?!(?:sh|ruby|system|task)\b)(\w+)|([$@]?\w+) \S*= ")
RUNS_AT_ONCE = re.compile(r"\b(?:exit|at_exit|system|sh|exec|eval|Rake :: Task|ENV \[ \S+ \] =)\s")
# Outside a task, any other statement may end the run or change a task.
HARMLESS = re.compile(
    r"""$|require [ (]*"\w[\w/-]*"[ )]*$|(?:desc|directory|rule|puts|warn|CLEAN|CLOBBER)\b"""
    r"|Bundler (?::: GemHelper|\. setup)|\w*Error$|=>"
)


class Rakefile:
    def __init__(self, root: Node) -> None:
        self.statements: dict[Key, list[str]] = defaultdict(list)
        self.lines: dict[Key, list[Lines]] = defaultdict(list)
        self.prerequisites: dict[Key, list[str]] = defaultdict(list)
        for statement in root.named_children:
            self.read(statement, "", "")

    def read(self, node: Node, namespace: str, guard: str) -> None:
        condition = node.child_by_field_name("condition") if node.type in CONDITIONS else None
        if condition or node.type in CONTAINERS:
            guard += f"{node.type} {_text(condition)}; " if condition else ""
            guard += f"{node.type}; " if node.type in ("else", "rescue") else ""
            for child in node.named_children:
                if child != condition:
                    self.read(child, namespace, guard)
            return
        text = _text(node)
        block = node.child_by_field_name("block")
        if block and (match := NAMESPACE.match(text)):
            for child in block.named_children:
                self.read(child, f"{namespace}{match[1]}:", guard)
        elif name := _task_name(text):
            self.add(("tasks", namespace + name), guard + text, node)
            if not guard and not block:
                self.prerequisites["tasks", namespace + name] += _names(text)
        elif node.type != "method" and not block and RUNS_AT_ONCE.search(text + " "):
            self.add(("settings",), guard + text, node)
        elif defined := DEFINITION.match(text):
            self.add(("variables", defined[1] or defined[2]), guard + text, node)
        elif not HARMLESS.match(text):
            self.add(("settings",), guard + text, node)

    def add(self, key: Key, text: str, node: Node) -> None:
        self.statements[key].append(text)
        self.lines[key].append(lines_of(node))

    def uses(self, entry: Key) -> Iterator[Key]:
        yield ("settings",)
        text = " ".join(self.statements.get(entry, []))
        yield from self.named(entry, _names(text))
        variables = (("variables", name) for name in set(re.findall(r"[$@]?\w+", text)))
        yield from (key for key in variables if key in self.statements and key != entry)

    def needs(self, entry: Key) -> Iterator[Key]:
        return self.named(entry, self.prerequisites.get(entry, []))

    def named(self, entry: Key, names: list[str]) -> Iterator[Key]:
        namespace = "".join(str(entry[-1]).rpartition(":")[:2])
        for name in set(names):
            keys = [("tasks", name), ("tasks", namespace + name), ("variables", name)]
            yield from (key for key in keys if key in self.statements and key != entry)


def documents(data: bytes) -> list[Document]:
    root = parse("ruby", decode(data, MAX_BYTES).encode())
    if root.has_error:
        raise Unreadable("It cannot be parsed as Ruby.")
    with parsing("Ruby"):
        rakefile = Rakefile(root)
    entries = [key for key in rakefile.statements if key != ("settings",)]
    tree: dict[str | int, object] = {
        table: {key[1]: rakefile.statements[key] for key in entries if key[0] == table}
        for table in ("tasks", "variables")
    }
    tree["settings"] = rakefile.statements.get(("settings",))
    return [
        Document(
            {name: part for name, part in tree.items() if part},
            entries,
            rakefile.uses,
            rakefile.needs,
            lambda key: spanning(rakefile.lines.get(key[:2], ())),
        )
    ]


def _task_name(text: str) -> str | None:
    if match := TASK.match(text):
        return match[1]
    if match := TASK_CLASS.match(text):
        defaults = (name for word, name in DEFAULT_NAMES.items() if word in match[1])
        return match[2] or next(defaults, match[1].replace(" ", ""))
    return None


def _names(text: str) -> list[str]:
    """`SPEC.rdoc` is one name, and does not lead to the task `rdoc`."""
    return re.findall(r"[$@]?\w+(?:[:./-]\w+)*", text)


def _text(node: Node) -> str:
    """Its tokens, with no comments or layout, and with one kind of quote."""
    tokens, pending = [], [node]
    while pending:
        node = pending.pop()
        if node.child_count and node.type not in ("string", "heredoc_body"):
            pending += reversed(node.children)
        elif node.type != "comment":
            token = (node.text or b"").decode()
            tokens.append(token.replace("'", '"') if "#" not in token else token)
    return " ".join(tokens)
