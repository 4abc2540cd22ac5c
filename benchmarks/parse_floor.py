"""The least that reading a patch's tests can cost: parse_floor.py REPOSITORY BASELINE CANDIDATE.

Imports what scopeguard must, and parses each new or changed Python file once. Time the process.
"""

import sys

import click  # noqa: F401
import pathspec  # noqa: F401
import pygit2
import tree_sitter_python
from tree_sitter import Language, Parser

repo = pygit2.Repository(sys.argv[1])
parser = Parser(Language(tree_sitter_python.language()))
for delta in repo.diff(sys.argv[2], sys.argv[3]).deltas:
    if delta.status_char() != "D" and delta.new_file.path.endswith(".py"):
        parser.parse(repo[delta.new_file.id].data)
