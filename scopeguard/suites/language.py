"""The tables that describe a language and its runners.

A table either allows or finds. What an allowing table leaves out needs review. The finding
tables (`Hazards`, `reserved`, `exits`, the hooks) let pass what they leave out, so fill them
with care. Names are dotted paths, with imports and aliases resolved: `mock.patch().start`.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from scopeguard.suites.globs import NOTHING, Globs
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import last_word
from scopeguard.suites.syntax.grammar import Grammar
from scopeguard.suites.syntax.table import Table

FullName = tuple[str, ...]  # with the namespaces and classes around it


class Import(NamedTuple):
    """One name that a statement imports."""

    name: str  # as it is bound; empty for a wildcard, or an import that binds nothing
    module: str  # as it is written
    member: str  # empty for the module itself, "*" for all of it
    path: str  # what the name stands for, dotted
    code: Code  # the part of the statement that is its own
    only_type: bool = False


class VersionFiles(Protocol):
    """One version of the repository."""

    def has(self, path: str) -> bool: ...
    def read(self, path: str) -> bytes | None: ...
    def names_in(self, directory: str) -> list[str]: ...
    def tests_mentioning(self, word: str) -> dict[str, bytes]: ...


class Runner(Table):
    name: str  # as the graph calls it
    isolates: bool = False  # each file gets modules and globals of its own
    searches: bool = False  # it looks for tests in every directory, and not only in packages
    signs: Globs = NOTHING  # modules and names that show it, where no settings do

    test_names: Globs = NOTHING  # of functions
    test_marks: Globs = NOTHING  # decorators, annotations and attributes, by their last word
    test_calls: Globs = NOTHING
    group_names: Globs = NOTHING  # of classes; any class that holds a test is a group too
    group_calls: Globs = NOTHING
    modifiers: Globs = NOTHING  # may follow such a call's name, as in `it.skip.each`
    hook_names: Globs = NOTHING
    hook_marks: Globs = NOTHING
    hook_calls: Globs = NOTHING
    fixture_marks: Globs = NOTHING
    fixtures: Globs = NOTHING  # those that the runner and its usual plugins provide
    # Where rows of cases go: `each(0)` or `fixture(params)` for an argument; for a method that
    # returns them, `@Mark` on it, `->Type` of its result, or `Mark(name)` that names it;
    # `#Mark` for a mark that is one row.
    tables: Globs = NOTHING

    assertions: Globs = NOTHING  # calls that check something; this only words and counts
    matchers: Globs = NOTHING  # those of them that look at their arguments, and do no more
    skips: Globs = NOTHING  # words that can switch a test off
    exits: Globs = NOTHING  # calls that end a test, or change how it ends
    inverted: Globs = NOTHING  # words of a test that passes by failing, or counts its assertions
    marks: Globs = NOTHING  # act on nothing but what they stand on
    pure: Globs = NOTHING  # calls that only build a value


class Hazards(Table):
    """What the interference lint looks for. Each name must end in a whole word."""

    forbidden: Globs = NOTHING  # reach every test in the process
    file_wide: Globs = NOTHING  # reach the tests of their own file
    called: Globs = NOTHING  # the same, but only if they are called
    at_load: Globs = NOTHING  # end or steer the run, if they are called as a file loads
    aborts: Globs = NOTHING  # skip whatever is being loaded
    globals: Globs = NOTHING  # names whose definition, at the top of any file, steers others
    package_wide: Globs = NOTHING  # the same, in a package's own file
    skips_from_hook: Globs = NOTHING  # in a hook outside any group, they skip other files' tests
    setters: Globs = NOTHING  # change their first argument
    mutators: Globs = NOTHING  # methods that change their object
    redefiners: Globs = NOTHING  # those of them that no library would have for another purpose
    lasting: tuple[tuple[Globs, Globs], ...] = ()  # calls that stay in force, and what undoes them
    guards: Globs = NOTHING  # last words of calls that put back what they are given
    cleanups: Globs = NOTHING  # run their argument when the test ends
    getters: Globs = NOTHING  # `getattr(a, "b")` is `a.b`
    views: Globs = NOTHING  # give a way into their first argument, or else their object
    shared: Globs = NOTHING  # paths and calls that lead to shared state, whatever they start from
    private: Globs = NOTHING  # names that old tests are taken not to share
    iterators: Globs = NOTHING  # give what can be read only once
    constructs: Path | None = None  # a query; see constructs.py
    is_excused: Callable[[Code], bool] = lambda _statement: False


def imports_by_query(statement: Code) -> Iterator[Import]:
    """For a language that imports one dotted name at a time, or all that a `source` holds."""
    for source in statement.parts("source"):
        yield Import("", source.unquoted, "*", source.unquoted, statement)
    for name in statement.parts("name"):
        path = name.text.replace("\\", ".").replace("::", ".").strip(".")
        alias = statement.part("alias")
        module, _, member = path.rpartition(".")
        yield Import(alias.text if alias else last_word(path), module, member, path, statement)


class Language(Table):
    name: str
    grammar: Grammar
    runners: tuple[Runner, ...]
    hazards: Hazards

    imports: Callable[[Code], Iterable[Import]] = imports_by_query
    # The files that an import in a file may mean, the likeliest first.
    locate: Callable[[Import, str, VersionFiles], Iterable[str]] = lambda _import, _path, _files: ()
    # What a new file could be loaded in place of.
    hides: Callable[[str, bytes, VersionFiles], str | None] = lambda _path, _text, _files: None
    # Whether the product or a library has a name that a test file declares.
    declares: Callable[[FullName, str, VersionFiles], bool] = lambda _name, _path, _files: False
    libraries: Globs = NOTHING  # modules that are known to do nothing as they load
    wildcards: Globs = NOTHING  # modules that may be imported whole, or for nothing but an effect
    directory_files: Globs = NOTHING  # act on every test below them
    fixture_file: str = ""  # the one of those whose fixtures every test below it may ask for
    package_file: str = ""  # the one that is loaded before the files beside it
    # The part of a file's name that says when it is built: a regular expression.
    name_conditions: str = ""

    reserved: Globs = NOTHING  # mean something without being defined
    inherited: Globs = NOTHING  # members that a runner's base classes may have
    constructors: Globs = NOTHING  # methods that run when a class is used at all
    one_instance: Globs = NOTHING  # words that show that all tests of a class run on one object
    selves: Globs = NOTHING  # the object that a test runs on
    reflection: Globs = NOTHING  # words by which code finds names that it does not spell
    location_words: Globs = NOTHING  # give the file's own directory
    naming_words: Globs = NOTHING  # give the test's own name, or find something by it
    pure: Globs = NOTHING  # calls that only build a value
    observers: Globs = NOTHING  # those that do not even use up an iterator
    marks: Globs = NOTHING
    loops: Globs = NOTHING  # methods that call their argument at once, for each item

    # Regular expressions over a mark's or a statement's text.
    type_checks: str = ""  # makes a type an assertion
    automatic: str = ""  # a fixture that tests get without asking, or under another name
    long_lived: str = ""  # a fixture or hook that outlasts one test
    unsafe_marks: str = ""  # a mark that runs text, or acts beyond what it stands on
    unsafe_titles: str = ""  # a title that may switch its test off, or all the others
    private: str = ""  # a member that overrides nothing

    extension: str = ""  # the keyword that adds to an existing type, even from inside a function
    closing: str = ""  # a last statement that new ones may go before

    runs_at_load: bool = True  # the top of a file is run; false if it only declares
    imports_run: bool = True  # importing a module runs it
    lazy_classes: bool = False  # a class's body runs when the class is first used
    class_scope: bool = True  # methods see their class's names
    instance_fields: bool = False  # only `static` fields outlast a test
    hoists: bool = True  # a local name hides an outer one even before it is declared
    ordered: bool = True  # tests run in the order in which they are written
    package_scope: bool = False  # the files of a directory share their top-level names
    package_process: bool = False  # and are one program, apart from any other directory's
    separate_methods: bool = False  # a method and a variable may share a name
    ignores_case: bool = False  # in the names of classes and functions
    bare_calls: bool = False  # a name alone may be a call
    subtests: bool = True  # a call inside a test may declare another
    block_results: bool = False  # a callback is a block: it runs in place, and gives its last value
    last_step_decides: bool = False  # some steps fail a test only if they are its last
    open_functions: bool = False  # running code can read a function's types, and mark it

    def is_library(self, imported: Import) -> bool:
        return imported.module in self.libraries or imported.module in self.tests.signs

    @cached_property
    def tests(self) -> Runner:
        """All the runners' tables in one. A file is read alike, whichever runs it."""
        tables = [name for name, kind in Runner.__annotations__.items() if kind is Globs]
        merged = {n: sum((getattr(r, n) for r in self.runners), NOTHING) for n in tables}
        return Runner(name="any").but(**merged)
