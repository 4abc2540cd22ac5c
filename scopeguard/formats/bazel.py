"""The test wiring of Bazel's BUILD and .bzl files. See wiring.py for its keys."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator

from scopeguard.formats.document import Document
from scopeguard.formats.text import decode, parsing
from scopeguard.formats.wiring import ABOUT_TESTS, MAX_BYTES, Wiring
from scopeguard.model import Lines

STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
KEYWORDS = {"if", "else", "for", "in", "def", "unless", "and", "or", "not", "True", "False", "None"}
LISTS = ("srcs", "hdrs", "data", "tests", "deps", "runtime_deps", "embed")
# None of these can turn a failing test into a passing one.
FREE = ("visibility", "size", "timeout", "shard_count", "linkopts")


class BazelScript(Wiring):
    def names_in(self, text: str) -> Iterable[str]:
        return set(re.findall(r"(?<!\.)\b[A-Za-z_]\w*+(?!=)", re.sub(STRING, "", text))) - KEYWORDS

    def read(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.FunctionDef(name=name, body=body):
                    self.read_block(f"def {name}({ast.unparse(statement.args)})", body, True)
                case ast.If(test=test, body=body, orelse=otherwise):
                    self.read_block(f"if {ast.unparse(test)}", body)
                    self.read_block(f"if not ({ast.unparse(test)})", otherwise)
                case ast.For(target=target, iter=items, body=body):
                    self.enter_loop(target, items)
                    self.read(body)
                    self.leave()
                case ast.Return() | ast.Continue() | ast.Break():
                    self.exit_early(ast.unparse(statement).split()[0])
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    self.read_assignment(name, statement, value, appends=False)
                case ast.AugAssign(target=ast.Name(id=name), value=value):
                    self.read_assignment(name, statement, value, appends=True)
                case ast.Expr(value=value):
                    self.read_expression(value)

    def read_block(self, heading: str, body: list[ast.stmt], is_function: bool = False) -> None:
        self.enter(heading, is_function)
        self.read(body)
        self.leave()

    def enter_loop(self, target: ast.expr, items: ast.expr) -> None:
        names = [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
        for name in names:
            self.assign(name, ast.unparse(items), list(_items(items)), True, _lines(items))
        self.enter(f"for {ast.unparse(target)}", loop_variables=names)

    def read_assignment(self, name: str, whole: ast.stmt, value: ast.expr, appends: bool) -> None:
        self.assign(name, ast.unparse(whole), list(_items(value)), appends, _lines(whole))
        self.read_expression(value)

    def read_expression(self, node: ast.expr) -> None:
        match node:
            case ast.ListComp(elt=element, generators=loops):
                for loop in loops:
                    self.enter_loop(loop.target, loop.iter)
                    self.enter(f"if {' and '.join(map(ast.unparse, loop.ifs))}")
                self.read_expression(element)
                for _ in range(2 * len(loops)):
                    self.leave()
            case ast.List(elts=elements) | ast.Tuple(elts=elements):
                for element in elements:
                    self.read_expression(element)
            case ast.Call(func=ast.Name(id="load"), args=[file, *names]):
                self.read_load(ast.unparse(file), names, node)
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method)) if method in (
                "append", "extend", "remove", "pop", "clear",
            ):  # fmt: skip
                grows = method in ("append", "extend")
                items = [item for each in node.args for item in _items(each)] if grows else []
                self.assign(name, ast.unparse(node), items, grows, _lines(node))
            case ast.Call(func=rule) if ABOUT_TESTS.search(ast.unparse(rule)):
                self.read_test(node)

    def read_load(self, file: str, names: list[ast.expr], call: ast.Call) -> None:
        """A rule's name means what it is loaded as."""
        loaded = {ast.unparse(name).strip("'"): name for name in names}
        loaded |= {each.arg or "": each.value for each in call.keywords}
        for name, original in loaded.items():
            text = f"load({file}, {ast.unparse(original)})"
            self.assign(name, text, [text], False, _lines(call))

    def read_test(self, call: ast.Call) -> None:
        named = {each.arg or "**": each.value for each in call.keywords}
        rule = ast.unparse(call.func)
        name = ast.unparse(named["name"]).strip("'") if "name" in named else rule
        settings = [ast.unparse(each) for each in call.args]
        for attribute, value in sorted(named.items()):
            if attribute in LISTS:
                self.add_items(name, _items(value), _lines(value))
            elif attribute not in FREE:
                settings.append(f"{attribute}={ast.unparse(value)}")
        self.add_test(name, f"{rule}({', '.join(settings)})", _lines(call))


def documents(data: bytes) -> list[Document]:
    if data.startswith(b"#!"):  # a script that is called `build`
        return [Document({})]
    script = BazelScript()
    # Starlark's syntax is a subset of Python's.
    with parsing("Starlark", SyntaxError, MemoryError), warnings.catch_warnings(action="ignore"):
        script.read(ast.parse(decode(data, MAX_BYTES)).body)
    return [script.document()]


def _items(value: ast.expr) -> Iterator[str]:
    match value:
        case ast.List(elts=elements) | ast.Tuple(elts=elements):
            yield from map(ast.unparse, elements)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            yield from _items(left)
            yield from _items(right)
        case ast.Call(func=ast.Name(id="glob"), args=[included, *excluded], keywords=named):
            yield from _items(included)
            excluded += [each.value for each in named if each.arg == "exclude"]
            yield from (f"!{item}" for each in excluded for item in _items(each))
        case _:
            yield ast.unparse(value)


def _lines(node: ast.expr | ast.stmt) -> Lines:
    return Lines(node.lineno, node.end_lineno or node.lineno)
