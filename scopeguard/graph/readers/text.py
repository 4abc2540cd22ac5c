"""A file in a language that has no reader here, or that its reader refuses: any word may count."""

import re
from collections.abc import Iterator

from scopeguard.graph import places
from scopeguard.graph.files import ReaderInput
from scopeguard.graph.model import Edge, Node, Script, Step

_COMMENT = r"(?im)^[ \t]*+(?:#|//|::|rem\b|\*).*"
_WORD = r"(?<![\w./\\-])[\w./\\-]++"
_MOVE = r"""(?i)\b(?:dir\(|cd |pushd |-Location )["']?([\w./-]+)"""
# The start of a command that leads on to a task, up to the end of its line or string.
_COMMAND = (
    r"""\b(?:p?npm|yarn|make|just|task|rake|composer|python[\d.]* -m|pytest) [^\n"']{1,300}"""
)


def steps(source: ReaderInput) -> Iterator[Step]:
    if "\0" not in source.text:  # else it is a compiled program or an archive
        yield from named_in(source, source.text)


def named_in(source: ReaderInput, text: str) -> Iterator[Step]:
    text = re.sub(r"%~dp0|\$\w+(?=[/\\])", "/", re.sub(_COMMENT, "", text))
    moves = filter(None, map(source.find_directory, re.findall(_MOVE, text)))
    for here in [source, *map(source.at, sorted(set(moves)))]:
        for word in dict.fromkeys(re.findall(_WORD, text)):
            for path in here.find(word.lstrip("/\\")) if "." in word[1:] or "/" in word else ():
                runs = places.is_shell(path) or not places.ending(path)
                yield Edge("runs" if runs else "reads", Node(path, directory=here.directory))
    yield from (Script(command, source.directory) for command in re.findall(_COMMAND, text))
