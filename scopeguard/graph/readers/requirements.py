"""The files that pip reads through `-r` and `-c`."""

import re
from collections.abc import Iterator

from scopeguard.graph.files import ReaderInput, join
from scopeguard.graph.model import Edge, Node, Step

_INCLUDE = r"(?m)^[ \t]*+(?:-[rc]|--(?:requirement|constraint)s?[= \t])[ \t]*+([^\s#]++)"


def steps(source: ReaderInput) -> Iterator[Step]:
    return included(source.text, source.home)


def included(text: str, directory: str) -> Iterator[Step]:
    for name in re.findall(_INCLUDE, text.replace("\\\n", "")):
        if path := join(directory, name.strip("\"'")):
            yield Edge("requires", Node(path, format="requirements"))
