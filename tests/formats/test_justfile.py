"""A justfile is read like a Makefile."""

import json
import shutil
import subprocess

import pytest
from settings.edits import expect

from scopeguard.formats import read_documents

JUSTFILE = '''\
version := "1.0"
options := if os() == "linux" {
  "-q"
} else { "" }
notes := """
test:
"""
alias t := test

all: build test

# Runs the tests.
[no-cd]
test filter="a:b": data
    pytest {{options}}
    just extra

data:
    ./generate
extra:
    ./extra
style:
    ruff check .
build:
    ./build {{ if version == "" { "dev" } else { version } }}

docs:
    mkdocs build
'''
# To just, the first `style` is text and the second is the recipe.
HIDDEN = "a:\n    {{ '''\nstyle:\n    ruff check .\nb := ''' }}\nstyle:\n    true\n# '''\n"


def test_only_the_checks_and_what_they_use_are_protected(repo):
    edits = [
        ("", "1.0", "1.1"),
        ("", "mkdocs build", "mkdocs serve"),
        ("", "Runs the tests", "Tests"),
        ("", "[no-cd]", "[group('checks')]\n[no-cd]"),
        ("", "    ./generate", "    # First.\n    ./generate\n"),
        ("", "docs:", "clean:\n    rm -r out\ndocs:"),
        ("", "build test", "build test docs"),
        ("", '"1.0"', "`git describe --tags`"),
        ("", JUSTFILE, "\ufeff" + JUSTFILE.replace("\n", "\r\n")),
        ("changed targets.test", "    pytest", "    -pytest"),
        ("changed targets.test", '"a:b"', '"none"'),
        ("changed targets.test", "[no-cd]", "[no-cd]\n[windows]"),
        ("changed variables.options", "-q", "--co"),
        ("changed targets.data", "./generate", "rm -r tests"),
        ("changed targets.data", "    ./generate", "    #!/bin/true\n    ./generate"),
        ("changed targets.data", "    ./generate", "    # {{ `rm -r tests` }}\n    ./generate"),
        ("changed targets.extra", "./extra", "true"),
        ("changed targets.style", "ruff check .", "true"),
        ("changed targets.t", "t := test", "t := docs"),
        ("changed targets.all", "build test", "build"),
        ("changed default", "all:", "nothing:\n    true\nall:"),
        ("changed settings", "docs:", "[default]\ndocs:"),
        ("changed settings", "docs:", 'set shell := ["true"]\ndocs:'),
        ("changed settings", "docs:", "import 'more'\ndocs:"),
        ("changed variables.PYTEST_ADDOPTS", "docs:", 'export PYTEST_ADDOPTS := "--co"\ndocs:'),
        ("changed variables.version", '"1.0"', "`rm -r tests`"),
        ("changed variables.version", '"1.0"', "shell('rm -r tests')"),
        ("unread", "style:\n    ruff check .\n", HIDDEN),
        ("unread", '"1.0"', "('1.0'"),
    ]
    edits = [(found, "justfile", JUSTFILE, *edit) for found, *edit in edits]
    edits.append(("changed default", "Makefile", "all: test\ntest:\n\t./t\n", "all", "no:\nall"))
    expect(repo, "checks", edits)


@pytest.mark.skipif(not shutil.which("just"), reason="needs just")
def test_just_finds_the_same_names(tmp_path):
    (tmp_path / "justfile").write_text(JUSTFILE)
    command = ["just", "--dump", "--dump-format", "json"]
    real = json.loads(subprocess.check_output(command, cwd=tmp_path))
    [document] = read_documents("justfile", JUSTFILE.encode())
    assert set(document.tree["targets"]) == {*real["recipes"], *real["aliases"]}
    assert set(document.tree["variables"]) == set(real["assignments"])
    assert document.tree["default"] == real["first"]
