"""Which files of the repository a Python import loads, and whether it brings in a fixture."""

import re
import sys
from collections.abc import Iterator

from scopeguard.errors import Unreadable
from scopeguard.suites.edit import Edit
from scopeguard.suites.imports import open_module
from scopeguard.suites.names import MAX_ALIASES, value_of
from scopeguard.suites.tree import Node, origin

MAX_PACKAGES = 20


def files_behind(statement: Node, edit: Edit) -> Iterator[str]:
    """The import path is not known, so each directory above the file is tried."""
    target = statement.text.partition("\0")[2] or origin(statement)
    parts = target.lstrip(".").split(".")[:MAX_PACKAGES]
    dots = len(target) - len(target.lstrip("."))
    if not dots and (parts[0] in sys.stdlib_module_names or parts[0] == "pytest"):
        return
    above = list(edit.path.parents)
    roots = above[dots - 1 : dots] if dots else [*above, *(path / "src" for path in above)]
    for root in roots:
        if dots:
            yield str(root / "__init__.py")
        for count in range(1, len(parts) + 1):
            module = root.joinpath(*parts[:count])
            yield from (f"{module}.py", f"{module}/__init__.py")


def is_unasked_fixture(statement: Node, edit: Edit, hops: int = MAX_ALIASES) -> bool:
    """Whether the name is a fixture that is autouse, or that goes by another name."""
    name = origin(statement).rpartition(".")[2]
    for path in files_behind(statement, edit):
        try:
            module = open_module(path, edit)
        except Unreadable:
            continue  # the check of what the import loads reports it
        for binding in module.names.declared(module.root, name)[-1:] if module else []:
            assert module is not None
            assert binding.parent is not None
            if binding.is_in("import"):
                return not hops or is_unasked_fixture(binding.parent, module, hops - 1)
            made_by = value_of(binding) or binding.parent.child("decorators")
            if made_by and re.search(r"\bautouse\b(?! False)|\bfixture\b.* name\b", made_by.words):
                return True
    return False
