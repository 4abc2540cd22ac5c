"""The usual questions about an expression, asked through its roles."""

from collections.abc import Iterator

from scopeguard.suites.syntax.code import Code

UNKNOWN = "?"  # in a dotted path, a part that is not spelt out


def unwrapped(code: Code) -> Code:
    while code.role == "wrapper" and len(inner := code.parts("inner")) == 1:
        code = inner[0]
    return code


def wrapped(code: Code) -> Code:
    """The outermost node that stands for this one."""
    while code.parent and code.parent.role == "wrapper" and code.parent.has_part("inner", code):
        code = code.parent
    return code


def arguments(call: Code) -> list[Code]:
    listed = call.part("arguments")
    given = [] if listed is None else [listed] if listed.role == "template" else listed.children
    return [unwrapped(code) for code in (*given, *call.parts("callback"))]


def call_taking(argument: Code) -> Code | None:
    argument = wrapped(argument)
    for call in (argument.parent, argument.parent and argument.parent.parent):
        if call and call.role == "call" and unwrapped(argument) in arguments(call):
            return call
    return None


def call_of(callee: Code) -> Code | None:
    """The call that calls this. Where a grammar has no node for `a.b` in `a.b()`, that is `b`."""
    callee = wrapped(callee)
    call = callee.parent
    calls = call and (call.has_part("callee", callee) or call.has_part("name", callee))
    return call if call and calls and call.role == "call" else None


def key_of(access: Code) -> str:
    """The `b` of `a.b`, `a["b"]`, `a.b()` or `b: 1`."""
    key = access.part("name") or access.part("key")
    if key is None or (access.role == "index" and key.role != "string"):
        return UNKNOWN
    return key.unquoted if key.role == "string" else key.text


def receiver(call: Code) -> Code | None:
    callee = call.part("callee")
    return unwrapped(callee).part("object") if callee else call.part("object")


def chain(code: Code) -> tuple[Code, str]:
    """`a.b(1).c` as its start, `a`, and the rest: `.b().c`."""
    rest = ""
    while True:
        code = unwrapped(code)
        inner = code.part("callee") or code.part("object")
        if code.role == "call":
            rest = "()" + rest
            if code.part("object"):
                rest = f".{key_of(code)}{rest}"
            inner = inner or code.part("name")
        elif code.role in ("member", "index"):
            rest = f".{key_of(code)}{rest}"
        if inner is None or code.role not in ("call", "member", "index"):
            return code, rest
        code = inner


def spelt(code: Code) -> str:
    """As a dotted path. For a call it is the path of what is called."""
    start, rest = chain(code)
    path = (start.text if start.role in ("name", "label") else UNKNOWN) + rest
    return path.removesuffix("()")


def last_word(path: str) -> str:
    return path.removesuffix("()").rpartition(".")[2]


def targets(pattern: Code) -> Iterator[Code]:
    """What is assigned to in `a, (b, c.d) = ...`."""
    if pattern.kind in pattern.tree.grammar.patterns:
        inner = pattern.children
    elif unwrapped(pattern).role == "list":  # `del (a.b, c)`
        inner = unwrapped(pattern).children
    elif pattern.role == "pattern":
        inner = pattern.parts("inner")
    else:
        yield pattern
        return
    for each in inner:
        yield from targets(each)


def whole_pattern(target: Code) -> Code:
    patterns = target.tree.grammar.patterns
    while (parent := target.parent) and (
        parent.kind in patterns or (parent.role == "pattern" and parent.has_part("inner", target))
    ):
        target = parent
    return target


def is_label(code: Code) -> bool:
    """Whether a word names a member or a key, and so refers to no variable."""
    parent = code.parent
    if code.role != "name" or parent is None:
        return code.role == "label"
    if parent.role == "name":  # the `a` of `$a`
        return True
    if parent.kind in code.tree.grammar.token_lists:
        before = code.tree.text[max(0, code.start - 2) : code.start]
        return before.endswith((b".", b"::")) and before != b".."
    if parent.role in ("member", "call"):
        return parent.has_part("name", code) and parent.part("object") is not None
    return parent.has_part("label", code)


def outside_functions(code: Code, *roles: str) -> Iterator[Code]:
    """What has one of these roles, and runs with this code itself."""
    found = code.search(*roles, "function", enter=lambda each: each.role != "function")
    return (each for each in found if each.role != "function")
