"""A new import runs a module. If that module is in the repository, it is read too."""

import re
from collections.abc import Iterator

from scopeguard.errors import Unreadable
from scopeguard.model import Observation
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import objection
from scopeguard.suites.languages import language_of
from scopeguard.suites.parsing import read
from scopeguard.suites.tree import Node

MAX_MODULES = 200


def check_import(statement: Node, edit: Edit) -> Iterator[Observation]:
    pending = list(edit.language.files_behind(statement, edit))
    seen = {*pending, str(edit.path)}
    while pending:
        path = pending.pop()
        if len(seen) > MAX_MODULES:
            yield objection(statement, f"The new import loads over {MAX_MODULES} new modules.")
            return
        try:
            module = open_module(path, edit)
        except Unreadable as reason:
            yield objection(statement, f"The new import loads {path}, and {reason}.")
            continue
        if module is None or path in edit.once(_loaded_already, edit.root):
            continue
        steering, onward = module.once(_survey, module.root)
        if steering:
            yield objection(statement, f"The new import loads {path}, which {steering}.")
        pending += sorted(onward - seen)
        seen |= onward


def open_module(path: str, edit: Edit) -> Edit | None:
    """A module as the patch leaves it, if it is new or has a word that can steer tests."""
    if path not in edit.modules:
        source = edit.written.get(path) or edit.baseline.get(path)
        language, module = language_of(path), None
        if source and language and _is_worth_reading(path, source, edit):
            root = read(source, language)
            module = Edit(path, root, [root], language, edit.baseline, edit.written)
        edit.modules[path] = module
    return edit.modules[path]


def _is_worth_reading(path: str, source: bytes, edit: Edit) -> bool:
    return path not in edit.baseline or bool(re.search(edit.language.steering_words, source))


def _survey(root: Node, module: Edit) -> tuple[str | None, set[str]]:
    """How a module steers the file that imports it, and which files of the patch it loads."""
    onward = {path for path in _loaded_by(root.children, module) if path in module.written}
    return next(module.language.steers_importer(module), None), onward


def _loaded_already(root: Node, edit: Edit) -> set[str]:
    loaded = _loaded_by(edit.old_children(root), edit)
    return {path for path in loaded if path in edit.baseline}


def _loaded_by(statements: list[Node], edit: Edit) -> set[str]:
    imports = (node for node in statements if node.role == "import")
    return {path for node in imports for path in edit.language.files_behind(node, edit)}
