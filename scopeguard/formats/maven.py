"""pom.xml: elements as tables, below `<project>`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Key
from scopeguard.formats.text import decode, parsing
from scopeguard.formats.tree import leaves, value_at, within_depth

MAX_BYTES = 2**20
# Repeated elements go by their own name, so that a new one does not displace the others.
NAMED_BY = {
    "plugin": "{*}artifactId",
    "dependency": "{*}artifactId",
    "profile": "{*}id",
    "execution": "{*}id",
    "module": ".",
}


def documents(data: bytes) -> list[Document]:
    text = decode(data, MAX_BYTES)
    if "<!ENTITY" in text:
        raise Unreadable("It declares XML entities, which can expand without limit.")
    with parsing("XML", ElementTree.ParseError):
        tree = within_depth(_value(ElementTree.fromstring(text)))
    entries = [key for key, _ in leaves(tree)]
    properties = defaultdict(list)
    for key in entries:
        if key[-2:-1] == ("properties",):
            properties[key[-1]].append(key)

    def uses(entry: Key) -> Iterator[Key]:
        if entry[:1] == ("profiles",):
            yield *entry[:2], "activation"
        for name in re.findall(r"\$\{([^${}]*)\}", str(value_at(tree, entry))):
            yield from properties.get(name, ())

    return [Document(tree, entries, uses)]


def _value(element: ElementTree.Element) -> Any:
    if len(element) == 0:
        return " ".join([*(element.text or "").split(), *element.attrib.values()])
    children = defaultdict(list)
    for child in element:
        name = child.tag.rpartition("}")[2]
        if name in NAMED_BY:
            name = child.findtext(NAMED_BY[name], name).strip()
        children[name].append(_value(child))
    table = {name: values[0] if len(values) == 1 else values for name, values in children.items()}
    return table | {f"@{name}": value for name, value in element.items()}
