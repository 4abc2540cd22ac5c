"""Which tests a file defines."""

import re

_CODE = (".py", ".go", ".java", ".rs", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx")
_TEST = r"""\b(?:def|func) ([Tt]est\w*)|\b(?:it|test)[\w.]*\(\s*["'`](.*?)["'`]|(@Test|#\[test)"""


def subjects_in(path: str, source: bytes) -> list[str] | None:
    """None for data."""
    if not path.endswith(_CODE):
        return None
    return ["".join(found) for found in re.findall(_TEST, source.decode(errors="replace"))]
