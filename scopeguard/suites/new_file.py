"""What only a whole new file can do to old tests. The lint covers its code, as it does any."""

import posixpath
from collections.abc import Iterator

from scopeguard.suites.changes import Doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.proofs.new_import import module_doubts
from scopeguard.suites.syntax.expressions import outside_functions, spelt

_KINDS = ("interference",)


def new_file_doubts(edit: Edit) -> Iterator[Doubt]:
    file, language, names = edit.new, edit.language, edit.names
    for name in sorted(language.hazards.globals.last_words & file.tree.words):
        for binding in names.declared(file.root, name):
            yield Doubt(f"The new {name} can steer other files' tests.", binding.code, _KINDS)
    if posixpath.basename(file.path) == language.package_file:
        for code in outside_functions(file.root):
            binds = code.role == "name" and names.binding(code)
            is_hook = binds and code.text in language.hazards.package_wide
            if is_hook or (code.role == "name" and code.text in language.tests.skips):
                yield Doubt("This can skip every test in the package.", code, ("disabled", *_KINDS))
    # A hook outside any group runs around every test in the process.
    if not language.tests.hook_calls.last_words.isdisjoint(file.tree.words):
        for hook in file.units(file.root):
            for code in (
                hook.code.walk() if hook.core.role == "call" and hook.role == "hook" else ()
            ):
                if code.role == "call" and spelt(code) in language.hazards.skips_from_hook:
                    yield Doubt("This hook can skip every test.", code, ("disabled", *_KINDS))
    if language.imports_run and not edit.project.added_modules.isdisjoint(file.tree.words):
        for unit in file.top:
            if unit.imported and not edit.project.added.isdisjoint(
                edit.project.new.locate(unit.imported, file)
            ):
                yield from module_doubts(unit.imported, edit)
