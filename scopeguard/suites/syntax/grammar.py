"""What a language says about its syntax. Only such tables, and queries, name kinds of node.

A query gives a node its role with `@is.ROLE`, and its parts with other captures. Each pattern
starts at the node that it describes. Of two roles for one node, the earlier pattern's counts.

    function    name? body? mark* owner?    class      name? body? mark* base* owner?
    call        callee, or object? and name; arguments? callback? new?
    member      object name                 index      object key
    variable    binds* value? mark*         assign     writes* value?
    binder      binds* value?               pattern    inner* key?
    parameters  binds*                      loop       binds* value? body
    wrapper     inner*: stands for what is inside it, as a statement, a cast or `await` does
    choice      inner*: gives one of them   copy       inner: a slice or a spread
    list, map   their children are items    pair       key value: also a keyword argument
    template    a text with a row a line    type       name: declares a type and nothing else
    import      source? name* (or the language's own `imports`)
    companion   its members are those of the class around it
    branch, catch, cleanup, context (value*), exit, pause, assertion, docstring, script
    effect      changes something by being evaluated

A function or a call with a `test` part is a test. A call's `title` is one that is no argument of
its own. A class, or a member of `self`, is `static` if one value serves all tests.
An `outward` variable assigns to one of its name further out, if there is any.
A pause `yields` a row, a wrapper is given `rows`, and a pair `replaces` another with its key.
Some parts are only flags on the node: `namespace` (a class that is no type), `alias` (a type that
is another's), `ordered` (counts only below its place), `constant` (computed by the compiler),
`lazy` (a generator or a method reference), `throws` (an exit), `looped` (a binder that takes each
item), `in_place` and `outer` (`+=` and `global`), `label` (a name that refers to nothing).
A step `releases` a field of the test. A `mixin` is a class or a call that lends its members.
A variable that `leaks` binds its name from inside an expression.
`hoists` on a binder, or on the node around it, gives its names to the whole function. A node
with no role is opaque: it must not change, and nothing may be added to it.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from scopeguard.suites.globs import NOTHING, Globs
from scopeguard.suites.syntax.table import Table

Kinds = frozenset[str]


def kinds(text: str) -> Kinds:
    return frozenset(text.split())


def unchanged(text: bytes) -> bytes:
    return text


def blank_out(pattern: bytes, text: bytes) -> bytes:
    """Each match becomes a name of the same length."""
    return re.sub(pattern, lambda found: b"_" * len(found[0]), text)


class Grammar(Table):
    name: str  # as formats/syntax.py knows it
    queries: tuple[Path, ...]
    writes: str  # a query: each `@target` that is not also `@own` is assigned to, or deleted

    names: Kinds  # refer to a variable, a function or a type
    labels: Kinds  # spelt like names, but refer to none: members, keys, `this`
    blocks: Kinds  # hold statements or declarations
    scopes: Kinds  # hold names
    comments: Kinds = frozenset({"comment"})
    flat: Kinds = frozenset()  # in a block, their children count as the block's own
    marks: Kinds = frozenset()  # in a block, they belong to the statement that follows
    ignored: Kinds = frozenset()  # in a block, they mean nothing
    cuts: Kinds = frozenset()  # in a block, signs that cut the statement before them loose: `&`
    patterns: Kinds = frozenset()  # every child is a target, as in `a, b = ...`
    # Nodes with children and no role that only compute a value, or name a type. A new step among
    # old ones may hold no other.
    computing: Globs = NOTHING

    # What a formatter may rewrite.
    strings: Kinds = frozenset()
    numbers: Kinds = frozenset()
    transparent: Kinds = frozenset()  # the node and its parentheses mean nothing
    singletons: Kinds = frozenset()  # a lone last comma matters, as in `(a,)`
    quoted_keys: Kinds = frozenset()  # the first child may be quoted or bare
    spaced: Kinds = frozenset()  # white space between the children matters
    line_starts: Kinds = frozenset()  # signs that mean something else after a line break
    token_lists: Kinds = frozenset()  # left unparsed, as a macro's arguments are
    plain_string: Callable[[bytes], bytes] = unchanged  # one spelling for equal strings
    plain_number: Callable[[bytes], bytes] = unchanged

    # Types that may change freely, and what a node is called once it has lost them.
    types: Kinds = frozenset()
    untyped: Mapping[str, str] = {}

    # Regular expressions.
    directives: bytes = b""  # a comment that a tool obeys
    comment_marks: bytes = b""  # such a comment that belongs to the statement after it
    conditional: bytes = b""  # an `#if` line or its like, with the groups `sign` and `word`
    file_directives: tuple[bytes, ...] = ()  # text that a tool obeys wherever it stands
    inert_marks: bytes = b""  # marks that only speak to a compiler or a linter, as comments do
    positional: bytes = b""  # a flat node stays whole if it holds this: its children's places count
    verbatim: bytes = b""  # the start of a declaration in which even comments count
    meant_parentheses: bytes = b""  # the start of a transparent node that must stay as it is
    misread: tuple[bytes, ...] = ()  # text that the compiler and the grammar read differently

    # Rewrites valid code that the grammar fails on, keeping every length. Only the parser sees
    # the result: all text is taken from the original.
    mend: Callable[[bytes], bytes] = unchanged
    line_comment: bytes = b""  # set it if a long run of these takes the grammar quadratic time
    max_nodes: int = 400_000  # keeps the trees of a file's two versions to about 110 MB
    normal_names: bool = False  # the compiler takes names in their NFKC form
