"""Calls that end the process with success, and so end a test run before it can fail."""

import re
from functools import lru_cache
from typing import Any, Literal

from scopeguard.markers.parsed import FUNCTIONS, ParsedSource
from scopeguard.markers.search import SourceText, expression

# `load` ends whatever imports the file. `call` ends whatever calls its function, which is what
# a command-line program is for. `abrupt` is a `call` that no program needs and no runner survives.
When = Literal["load", "call", "abrupt"]

MAIN_GUARD = (
    r"__name__ == .__main__.|.__main__. == __name__|require\.main ===? module|!module\.parent"
    r"|module ===? require\.main|import\.meta\.main|(?i:\bis_?main)"
    r"|(?:process\.argv\[1\]|__FILE__).*(?:==|endsWith)|==.*(?:process\.argv\[1\]|__FILE__)"
)
PROGRAM_PATH = (
    r"(?i)(?:^|/)(?:\.?bin|cmd|cli|exe|commands?|scripts?|tools?|examples?|samples?|bench\w*|docs?"
    r"|public|hack|xtask|\.\w+)/|(?:^|[/_.-])(?:_*main_*|cli|program|manage|build|setup)\.\w+$"
)
PROGRAM_TEXT = (
    r"\A#!/|^package main\b|\b(?:void|int|Task|fn|fun|def|function) [mM]ain\b|__name__ ==|\$argv\b"
    r"|\b(?:sys|process)\.argv\b|\bARGV\b|\b(?:argparse|click|typer|commander|yargs|OptionParser)\b"
)
SUCCESS = (
    r"\s*(?:(?:(?:code|status)\s*[:=]\s*)?"
    r"(?:0(?:x0+|_?i32)?|256|False|None|true|[\w:.]*(?:EX_OK|EXIT_SUCCESS))\s*)?"
)
STATUS_ENDS = r"(?:[);}#\r\n]|//|\Z|(?:if|unless|end)\b)"
FAILURE = r"""\s*(?:-?(?!256\b)[1-9]\d*\s*(?:[^-+*/%&^\s\d]|$)|false\b|f?["'])"""
ABRUPT = rb"_exit|reallyExit|halt|exit!|syscall|unix|libc|os\.exec"
FORKS = r"\bfork\w*\s*(?:[({]|do\b)"
AT_LOAD = {"static_initializer"}
ON_EXIT = (
    r"""\bat_exit\b|\.(?:on|once)\(\s*["'](?:exit|beforeExit)|shutdown_function|ShutdownHook"""
)
IMMEDIATE = r"\)?\s*\(\s*\)"  # after a function: it is called where it stands


def is_program(path: str, text: SourceText) -> bool:
    """Whether a file is there to be run, by its place or by what it holds."""
    return bool(re.search(PROGRAM_PATH, path) or expression(PROGRAM_TEXT).search(text.data))


def when_it_ends_the_run(source: ParsedSource, match: Any) -> When | None:
    """None if the match is no exit, reports a failure, or runs only in a program's own start."""
    start, status = match.start(), source.data[match.end() : match.end() + 60].decode("latin-1")
    if source.grammar == "php" and status.startswith(('"', "'")):
        status = "0)"  # it prints the message, and reports success
    if _is_another_name(source, match) or re.match(FAILURE, status):
        return None
    if any(map(_is_main_guard, source.conditions(start))) or _refuses_requests(source, start):
        return None
    # Ruby and PHP need no brackets, so the next line holds no status.
    succeeds = re.match(SUCCESS + STATUS_ENDS, status) or match.group().endswith(b"as")
    if _runs_at_load(source, start):
        return "load" if succeeds or not status.lstrip().startswith(("$", "e)")) else None
    if re.search(ABRUPT, match.group()):
        return None if _forks(source) else "abrupt"
    if not succeeds:
        return None
    function = source.function_name(start)
    if function and any(source.code_matches(rf"^{re.escape(function)}\(")):
        return "load"
    # Python's own exit is an exception, which fails the test that meets it.
    is_main = function.lower() == "main"
    return None if is_main or source.grammar == "python" else "call"


@lru_cache(maxsize=1)
def _forks(source: ParsedSource) -> bool:
    """A forked child must exit abruptly, and that ends no test run."""
    return any(source.code_matches(FORKS))


def _is_main_guard(condition: str) -> bool:
    reversed_or_widened = re.search(r"^not |!=| or |\|\||^\(?!(?!module)", condition)
    return bool(re.search(MAIN_GUARD, condition)) and not reversed_or_widened


def _refuses_requests(source: ParsedSource, start: int) -> bool:
    """PHP's `defined('ROOT') || exit`, and the exit that follows a redirect."""
    before = source.data[max(0, start - 200) : start]
    return source.grammar == "php" and bool(re.search(rb"defined\s*\(|_SAPI|header\s*\(", before))


def _is_another_name(source: ParsedSource, match: Any) -> bool:
    """A method, a variable or a definition that is called `exit`."""
    before = source.data[max(0, match.start() - 12) : match.start()]
    if match.group().startswith((b"exit", b"quit", b"die")) and not before.endswith(b".system."):
        return bool(re.search(rb"(?:[.$@:>]|\b(?:def|fn|function) )\Z", before))
    return before.endswith((b"self.", b"def "))


def _runs_at_load(source: ParsedSource, start: int) -> bool:
    for node in source.around(start):
        if node.type in AT_LOAD or re.search(ON_EXIT, source.line_text(node.start_byte)):
            return True
        if node.type in FUNCTIONS:
            after = source.data[node.end_byte : node.end_byte + 8].decode("latin-1")
            if not re.match(IMMEDIATE, after):
                return source.grammar == "go" and source.function_name(start) == "init"
        if node.type in ("do_block", "block") and source.grammar == "ruby":
            return False
    return source.grammar != "csharp"  # there, statements at the top are the program's Main
