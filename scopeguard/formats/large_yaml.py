"""Large YAML that a program wrote, such as a lock file.

yaml-rs reads it five times as quickly as we build it from PyYAML's events.
"""

import re
from contextlib import suppress
from typing import Any

import yaml_rs

from scopeguard.formats.text import decode

NOT_PLAIN = (
    # An anchor, a tag, a directive or a merge.
    *(r"&(?<![\w&]&)\S", r"!(?<![\w!]!)", r"%(?<![^\n]%)", "<<"),
    # Characters on which parsers disagree.
    *"\t\r\0\x1b\x85\u2028\u2029",
    # Blocks nest by indentation, and yaml-rs overflows its stack if they go thousands deep.
    "\n[ ?:-]{100}",
)


def load_all(data: bytes) -> list[Any]:
    text = "\n" + decode(data)
    if not any(sign[0] in text and re.search(sign, text) for sign in NOT_PLAIN):
        # What yaml-rs refuses goes to the general reader too, which says what is wrong with it.
        with suppress(yaml_rs.YAMLDecodeError, TypeError):
            documents = filter(None, text.split("\n---\n"))
            trees = [yaml_rs.loads(each, parse_datetime=False) for each in documents]
            if all(isinstance(tree, dict) for tree in trees):
                return trees
    from scopeguard.formats import yaml_file

    return yaml_file.load_all(data)
