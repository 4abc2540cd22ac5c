"""The walk: from the roots along every edge, and from a path back to a root."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.graph import globs, readers
from scopeguard.graph.files import Files, ReaderInput, base_name
from scopeguard.graph.model import UNKNOWN, Edge, Node, RunnerCall, Script, Step
from scopeguard.graph.places import is_named, stem
from scopeguard.graph.product import Product
from scopeguard.patterns import fold

MAX_NODES = 200_000
MAX_NESTING = 20  # of commands inside commands


class Root(NamedTuple):
    rule: str
    node: Node
    label: str = ""
    scripts: tuple[Script, ...] = ()  # for a root that is no file: a check in the policy


class Arrival(NamedTuple):
    source: Node
    edge: Edge


class Route(NamedTuple):
    root: Root
    edges: tuple[Edge, ...]

    @property
    def chain(self) -> tuple[str, ...]:
        names = [self.root.label or _name(self.root.node)]
        names += (edge.label or _name(edge.target) for edge in self.edges[:-1])
        names += [self.edges[-1].label, _name(self.edges[-1].target)] if self.edges else []
        return tuple(filter(None, names))


def _name(node: Node) -> str:
    return f"{node.path}#{'.'.join(node.key)}" if node.key else node.path


class Walk:
    """Goes forward wherever a file may judge. What is costly to settle waits for `routes`."""

    def __init__(
        self,
        files: Files,
        product: Product,
        roots: Iterable[Root],
        run_scripts: bool = True,
        enter_tests: bool = True,
    ) -> None:
        self.files, self.product = files, product
        self.run_scripts, self.enter_tests = run_scripts, enter_tests
        self.passed_a_test = False
        self.roots: dict[Node, list[Root]] = {}
        self.unread: dict[Node, str] = {}
        self.calls: list[tuple[Node, RunnerCall]] = []
        self.scripts: list[tuple[Node, Script]] = []
        self._arrivals: dict[Node, list[Arrival]] = {}
        self._by_path: dict[str, list[Node]] = {}
        self._globs: list[Arrival] = []
        self._planned: set[Node] = set()
        self._pending: deque[Node] = deque()
        for root in roots:
            self.roots.setdefault(root.node, []).append(root)
            self._meet(root.node)
            self._plan(root.node)
        while self._pending:
            self._visit(self._pending.popleft())

    def _meet(self, node: Node) -> None:
        if node not in self._arrivals:
            self._arrivals[node] = []
            self._by_path.setdefault(fold(node.path), []).append(node)

    def _plan(self, node: Node) -> None:
        if node not in self._planned:
            self._planned.add(node)
            self._pending.append(node)

    def _visit(self, node: Node) -> None:
        source = ReaderInput(self.files, node)
        given = [script for root in self.roots.get(node, ()) for script in root.scripts]
        if not given and not self.files.is_file(node.path):
            return
        if len(self._arrivals) > MAX_NODES:
            self.unread[node] = f"The walk passed its limit of {MAX_NODES:,} files and tasks."
            self._pending.clear()
            return
        try:
            self._follow(source, given or readers.reader(readers.format_of(source))(source), 0)
        except Unreadable as error:
            if not self._follow_every_word(source):
                self.unread[node] = str(error)

    def _follow_every_word(self, source: ReaderInput) -> bool:
        """Tools accept settings that our parsers refuse. Their words still name all their files."""
        try:
            if readers.format_of(source) != "settings":
                return False
            self._follow(source, readers.reader("text")(source), 0)
        except Unreadable:
            return False
        return "\0" not in source.text

    def _follow(self, source: ReaderInput, steps: Iterable[Step], depth: int) -> None:
        for step in steps:
            if isinstance(step, Edge):
                self._add(source.node, step)
            elif isinstance(step, RunnerCall):
                self.calls.append((source.node, step))
            elif depth > MAX_NESTING:
                raise Unreadable(f"Its commands nest more than {MAX_NESTING} deep, the limit.")
            else:
                self.scripts.append((source.node, step))
                if self.run_scripts:
                    self._follow(source, _script_steps(source, step), depth + 1)

    def _add(self, source: Node, edge: Edge) -> None:
        if source.format == "agent" and self._is_spelt_out(source, edge):
            edge = _for_agents(edge)
        elif edge.kind == "reads" and not self._looks_into(edge.target.path):
            edge = edge._replace(target=Node(edge.target.path, format="leaf"))
        target = edge.target
        if UNKNOWN in target.path and not self.files.is_file(target.path):
            if edge.kind == "reads" and not _names_check_data(target.path):
                return
            self._globs.append(Arrival(source, edge))
            if target.format != "leaf":
                for path in filter(self.files.is_file, self.files.glob(target.path)):
                    self._add(source, edge._replace(target=target._replace(path=path)))
        elif target != source and self.product.may_judge(
            source.path, edge, self._is_set_up(source)
        ):
            self._meet(target)
            self._arrivals[target].append(Arrival(source, edge))
            if not self.product.is_way_in(edge):
                self._plan(target)

    def _looks_into(self, path: str) -> bool:
        """Whether to go on from a file that a script only names."""
        if not self.enter_tests and self.product.is_test_file(path):
            self.passed_a_test = True
            return False
        return readers.may_name_files(path)

    @property
    def nodes(self) -> Iterable[Node]:
        return self._arrivals.keys()

    def _is_spelt_out(self, source: Node, edge: Edge) -> bool:
        """What an agent's own file names, the agent obeys, even if it is the product."""
        if edge.kind in ("includes", "requires"):
            return False
        name = stem(edge.target.path.removesuffix("/__main__.py"))
        return name in self.files.text(source.path)

    def _is_set_up(self, node: Node) -> bool:
        """A set-up file among the product's files keeps its own helpers there too."""
        return self.product.places.of(node.path) == "product" and self.loads(node.path)

    def loads(self, path: str) -> bool:
        nodes = self._by_path.get(fold(path), ())
        return any(edge.kind == "loads" for node in nodes for _, edge in self._arrivals[node])

    def may_reach(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if self._globs or fold(path) in self._by_path]

    def routes(self, path: str) -> Iterator[Route]:
        """For each node at this path, the shortest route from each rule's roots."""
        for node in self._by_path.get(fold(path), ()):
            if not (node.key and node in self.roots):  # such a task is protected by its name
                yield from self._back(self._arrivals[node])
        for source, edge in self._globs:
            named = edge._replace(target=edge.target._replace(path=path))
            is_match = globs.matches(fold(edge.target.path), fold(path))
            if (is_match or fold(edge.target.path) == fold(f"{path}/**")) and (
                self.product.may_judge(source.path, named)
            ):
                yield from self._back([Arrival(source, named)])

    def routes_to(self, node: Node) -> Iterator[Route]:
        yield from (Route(root, ()) for root in self.roots.get(node, ()))
        yield from self._back(self._arrivals[node])

    def _back(self, last: list[Arrival]) -> Iterator[Route]:
        pending: deque[tuple[Arrival, tuple[Edge, ...]]] = deque((each, ()) for each in last)
        seen: set[Node] = set()
        rules: set[str] = set()
        while pending:
            (source, edge), onward = pending.popleft()
            if source in seen or not self.product.judges(edge):
                continue
            seen.add(source)
            edges = (edge, *onward)
            for root in self.roots.get(source, ()):
                if root.rule not in rules:
                    rules.add(root.rule)
                    yield Route(root, edges)
            pending += ((arrival, edges) for arrival in self._arrivals[source])


def _names_check_data(glob: str) -> bool:
    """A script that goes through any other files is checking them."""
    return is_named(base_name(globs.fixed_directory(glob)), "suite", "expectation") or (
        "ci" in glob.split("/")
    )


def _for_agents(edge: Edge) -> Edge:
    format = "agent" if edge.kind == "reads" else edge.target.format
    return Edge("includes", edge.target._replace(format=format), edge.label)


def _script_steps(source: ReaderInput, script: Script) -> Iterator[Step]:
    if script.language == "shell":
        from scopeguard.graph.commands import script_steps
    else:
        from scopeguard.graph.readers.programs import script_steps
    return script_steps(source, script)
