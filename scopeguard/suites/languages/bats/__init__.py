"""Bats. Each test runs in a process of its own, after the rest of its file."""

import posixpath
import re
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import FullName, Hazards, Language, Runner, VersionFiles
from scopeguard.suites.syntax.grammar import Grammar, kinds

# A title is expanded as the file loads, so one that could run a command is left as it is.
_TITLE = rb"""(?:"((?:\\.|\$(?![({\[])|[^"\\$`\n])+)"|'([^'\n]+)')"""
_HEADER = rb"(?m)^([ \t]*@test[ \t]+)%b(?=[ \t]+\{)[ \t]" % _TITLE


def tests_as_functions(text: bytes) -> bytes:
    """`@test "a b" {` becomes `       @@@(){`, whose name stands where the title does."""
    return re.sub(
        _HEADER, lambda m: b" " * (len(m[1]) + 1) + b"@" * len(m[2] or m[3]) + b"()", text
    )


def mend(text: bytes) -> bytes:
    """The grammar fails on a here-string after another redirection, so it is shown as one more."""
    return re.sub(rb"(?<!<)<<<(?!<)", b"&>>", tests_as_functions(text))


GRAMMAR = Grammar(
    name="bash",
    queries=(Path(__file__).with_name("roles.scm"),),
    writes="",
    names=kinds("word variable_name"),
    labels=kinds("special_variable_name"),
    blocks=kinds("program compound_statement"),
    cuts=kinds("&"),
    scopes=kinds("function_definition"),
    computing=Globs(
        "{binary,unary,parenthesized}_expression {,simple_}expansion subscript concatenation"
    ),
    strings=kinds("string raw_string ansi_c_string heredoc_body"),
    spaced=kinds("concatenation"),
    directives=rb"#\s*(bats\s|@test)",
    comment_marks=rb"#\s*bats\s+test_tags",
    mend=mend,
)


def declares(name: FullName, path: str, files: VersionFiles) -> bool:
    """Whether a file that this one loads may define or call a function of that name."""
    if re.search(rb"(?m)^(source|\.)\s", files.read(path) or b""):
        return True
    word = re.compile(rb"(?<![\w-])%b(?![\w-])" % re.escape(name[-1].encode()))
    directory = path if files.has(path) else ""
    while directory := posixpath.dirname(directory):
        helpers = (each for each in files.names_in(directory) if each.endswith((".bash", ".sh")))
        if any(word.search(files.read(f"{directory}/{each}") or b"") for each in helpers):
            return True
    return False


RUNNER = Runner(
    name="bats",
    hook_names=Globs("{setup,teardown}{,_file,_suite}"),
    assertions=Globs("assert* refute* fail test diff cmp grep"),
    matchers=Globs("{assert,refute}_{success,failure,output,line,equal,regex}"),
    skips=Globs("skip test_tags file_tags"),
    exits=Globs("skip trap set exec eval"),
    inverted=Globs("set"),  # after `set +e`, only the last step's status counts
)

BATS = Language(
    name="Bats",
    grammar=GRAMMAR,
    runners=(RUNNER,),
    hazards=Hazards(constructs=Path(__file__).with_name("reach.scm")),
    declares=declares,
    directory_files=Globs("setup_suite.bash"),
    reserved=Globs(
        "[A-Z]* bats_* test_* run load skip fail output status lines stderr",
        "[[] . : builtin cd command declare echo eval exec exit export false kill local printf",
        "read return set shift source test trap true type unset wait cat rm mktemp",
        "command_not_found_handle",
    ),
    location_words=Globs("BATS_TEST_{DIRNAME,FILENAME} load"),
    naming_words=Globs("BATS_TEST_{NAME,DESCRIPTION,NUMBER}"),
    last_step_decides=True,
)
