"""NEON, PHPStan's format, as far as it is YAML that is indented with tabs."""

import re
from typing import Any

import yaml

from scopeguard.errors import Unreadable
from scopeguard.formats import yaml_file
from scopeguard.formats.document import Document
from scopeguard.formats.text import decode

YAML_ONLY = (yaml.AnchorToken, yaml.TagToken, yaml.DocumentStartToken, yaml.KeyToken)


def documents(data: bytes) -> list[Document]:
    text = re.sub(r"(?m)^[ \t]++", lambda indent: indent[0].expandtabs(4), decode(data))
    found = yaml_file.documents(text.encode())
    token: Any
    for token in yaml.scan(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if _is_read_otherwise(token):
            raise Unreadable(f"Line {token.start_mark.line + 1} is not plain NEON.")
    return found


def _is_read_otherwise(token: Any) -> bool:
    start, end = token.start_mark, token.end_mark
    if isinstance(token, yaml.ScalarToken):
        is_merge = not token.style and token.value == "<<"
        return start.line != end.line or token.style in ("|", ">") or is_merge
    # Every key has a token, but only one after `?` takes up any text.
    return isinstance(token, YAML_ONLY) and start.index != end.index
