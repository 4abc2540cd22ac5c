"""XML, as elements that know their lines. The parser reads the encoding that a file declares."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any
from xml.parsers import expat

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Place, lazy_lines, spanning
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, parsing, within_size
from scopeguard.model import Lines

MAX_BYTES = 2**20


class Element:
    def __init__(self, name: str, attributes: dict[str, str], line: int) -> None:
        self.namespace, _, self.name = name.rpartition("}")
        self.attributes = attributes
        self.children: list[Element] = []
        self.text = ""  # all that stands directly inside, around comments and children too
        self.lines = Lines(line, line)

    def named(self, name: str) -> list["Element"]:
        return [child for child in self.children if child.name == name]

    def text_of(self, name: str) -> str:
        """The text of the children of that name; empty if there is none."""
        return " ".join(child.text for child in self.named(name))

    def content(self) -> tuple[Any, ...]:
        """Equal for two elements that differ only in comments and layout."""
        return self.name, self.attributes, self.text, [child.content() for child in self.children]

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()


def load(data: bytes) -> Element:
    """The root element. Comments are left out."""
    parser = expat.ParserCreate(namespace_separator="}")
    holder = Element("", {}, 1)
    open_elements: list[tuple[Element, list[str]]] = [(holder, [])]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        element, parent = Element(name, attributes, parser.CurrentLineNumber), open_elements[-1][0]
        if element.namespace != parent.namespace:  # a tool's search for its name may now miss it
            attributes["xmlns"] = element.namespace
        parent.children.append(element)
        open_elements.append((element, []))

    def end(name: str) -> None:
        element, texts = open_elements.pop()
        element.text = "".join(texts).strip()
        element.lines = Lines(element.lines.first, parser.CurrentLineNumber)

    def refuse_entities(*declaration: object) -> None:
        raise Unreadable("It uses XML entities, which can expand without limit.")

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: open_elements[-1][1].append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entities
    with parsing("XML", expat.ExpatError, LookupError):
        parser.Parse(within_size(data, MAX_BYTES), True)
    return holder.children[0]


def documents(data: bytes) -> list[Document]:
    return [as_document(load(data), lambda element: element.name)]


def as_document(root: Element, name_of: Callable[[Element], str]) -> Document:
    """What is below the root, as tables. Elements of one name are a list; `@a` is an attribute."""

    def by_name(element: Element) -> dict[str, list[Element]]:
        children = defaultdict(list)
        for child in element.children:
            children[name_of(child)].append(child)
        return children

    def own_values(element: Element) -> dict[str, str]:
        values = {f"@{name}": value for name, value in element.attributes.items()}
        return values | ({"#text": " ".join(element.text.split())} if element.text else {})

    def value(same: list[Element]) -> Any:
        if len(same) > 1:
            return [value([each]) for each in same]
        [element] = same
        if not element.children and not element.attributes:
            return " ".join(element.text.split())
        return {name: value(each) for name, each in by_name(element).items()} | own_values(element)

    def place(same: list[Element]) -> Place:
        lines = spanning(element.lines for element in same)
        if len(same) > 1:
            return Place(lines, {position: place([each]) for position, each in enumerate(same)})
        [element] = same
        # The parser gives no line for an attribute, but it stands before the first child.
        first, last = element.lines
        head = Lines(
            first, max(first, element.children[0].lines.first - 1) if element.children else last
        )
        inside: dict[str | int, Place] = {
            name: place(each) for name, each in by_name(element).items()
        }
        inside.update((name, Place(head)) for name in own_values(element))
        return Place(lines, inside)

    return Document(value([root]), lines=lazy_lines(lambda: place([root])))
