"""pom.xml: elements as tables, below `<project>`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from scopeguard.formats import xml_file
from scopeguard.formats.document import Document, Key
from scopeguard.formats.tree import leaves, value_at
from scopeguard.formats.xml_file import Element

# Repeated elements go by their own name, so that a new one does not displace the others.
NAMED_BY = {"plugin": "artifactId", "dependency": "artifactId", "profile": "id", "execution": "id"}


def documents(data: bytes) -> list[Document]:
    document = xml_file.as_document(xml_file.load(data), _own_name)
    tree = document.tree
    entries = [key for key, _ in leaves(tree)]
    properties = defaultdict(list)
    for key in entries:
        for parent, name in pairwise(key):
            if parent == "properties":
                properties[name].append(key)

    def uses(entry: Key) -> Iterator[Key]:
        if entry[:1] == ("profiles",):
            yield *entry[:2], "activation"
        for name in re.findall(r"\$\{([^${}]*)\}", str(value_at(tree, entry))):
            yield from properties.get(name, ())

    return [document._replace(entries=entries, uses=uses)]


def _own_name(element: Element) -> str:
    if element.name in NAMED_BY:
        return element.text_of(NAMED_BY[element.name]) or element.name
    return element.text if element.name == "module" else element.name
