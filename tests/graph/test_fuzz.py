"""Whatever a baseline's files hold, the walk ends soon, and names only paths in the repository."""

import json
import random
import time

import pytest

from scopeguard.git.patch import Reader
from scopeguard.git.repository import EMPTY_TREE, Repository
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import Entry
from scopeguard.graph.judges import Judges
from scopeguard.model import FILE
from scopeguard.policy.parse import defaults
from scopeguard.rules.registry import RULES

SHELL = """A=ci; cd "$(dirname "$0")/.." && for f in a b; do bash -c "$A/$f.sh" <in.txt; done
python -m ci.a <<EOF
x
EOF
find ci -name '*.sh' -exec sh {} \\; ; npm run -w a b -- -t c; make -C . -f Makefile qa; just qa
uv run --with a pytest -p ci.a -c pytest.ini --doctest-modules a::b; cargo run -p a; task a; rake a
go run ./ci; node -r ./ci/a ci/a.js; ruby ci/a.rb; pip install -r requirements.txt; jest -c a.json
"""
STEP = {"run": "${{ matrix.a }}; ci/a.sh", "working-directory": "ci", "with": {"script": "a"}}
JOB = {"strategy": {"matrix": {"a": ["b"]}}, "env": {"A": "b"}, "steps": [STEP, {"uses": "./ci"}]}
MANIFEST = {"name": "a", "main": "a.js", "bin": {"a": "a.js"}, "jest": {"testMatch": ["+(a|b)"]}}
SAMPLES = {
    ".github/workflows/a.yml": json.dumps(
        {"on": {"push": {"tags": []}, "a": 1}, "jobs": {"a": JOB}}
    ),
    ".gitlab-ci.yml": (
        "include: [{local: ci/*.yml}]\na:\n  root: ci\n  id: a\n  script: [ci/a.sh]\n"
    ),
    "ci/a.sh": SHELL,
    "ci/a.py": 'from .. import a\nimport b.c as d\nrun(["python", f"{a}/b.py"], cwd=A / "b")\n',
    "ci/a.js": 'import a from "./a.js"; require(`${a}/b`); exec("a b"); join(__dirname, "a")\n',
    "ci/a.rb": 'require_relative "a"\n`a b`\nsh "a", "b"\n',
    "package.json": json.dumps(MANIFEST | {"scripts": {"test": "run-s b:*", "b": "ci/a.sh"}}),
    "pyproject.toml": (
        '[project.scripts]\na = "a:b"\n[tool.poe.tasks]\ntest = [{cmd = "a"}, "b"]\n'
        '[tool.tox.env.a]\ncommands = [["a", "b"]]\n[tool.pytest]\ntestpaths = ["a"]\n'
    ),
    "Makefile": "include a.mk\nA = $(A) $(call B,c)\ntest qa: $(A) a-%\n\t@$(A) $$(b) $< $@\n",
    "justfile": 'mod a\nb := "c"\ntest: qa\n  @{{b}}\nqa:\n  #!/bin/sh\n  a\n',
    "Rakefile": 'task(test: :a) { sh "a" }\ntask(:a) { ruby "b" }\n',
    "Taskfile.yml": "includes: {a: ./Taskfile.yml}\ntasks: {test: {deps: [a], cmds: ['{{.A}}']}}\n",
    "vitest.config.js": 'export default { test: { setupFiles: ["./a"], include: ["{a,b}/**"] } }',
    "CLAUDE.md": "---\ncommand: ./a.sh\n---\n@a.md `@b.md` @c/*.md !`ci/a.sh`\n```\n@c.md\n```\n",
    ".mcp.json": '{"a": {"command": "node", "args": ["ci/a.js"], "fileName": "a"}}',
    "requirements.txt": "-r a.txt\n",
    "src/lib.rs": '#[cfg(test)]\n#[path = "a.rs"]\nmod a;\n',
    "tests/test_a.py": 'import ci.a\nopen("a.json")\n',
}
ASKED = [*SAMPLES, "a.json", "a.js", "src/a.rs", "src/testing.py", "spec/a/b.txt"]
PIECES = [
    *"\"'\\{}[]()<>:=,.#@*&!$%`|-/\t\n \0é;",
    *("[]", "{}", "1", "null", '""', "$(", "${{", "\\ud800", "../", "**/", " -m", " --", "\\\n"),
]


@pytest.fixture
def walk_over(repo):
    with Repository(str(repo.path)) as opened:
        reader = Reader(opened)

        def walk(changed):
            files = (SAMPLES | changed).items()
            entries = {path: Entry(FILE, opened.write_blob(text.encode())) for path, text in files}
            tree = reader.trees.overlay(EMPTY_TREE, entries)
            graph = Judges(Snapshot(reader.trees, tree), reader.survey, defaults(RULES))
            for path in ASKED:
                assert all(each.chain for each in graph.standings(path))
                assert all(graph.collectors(path)) and all(graph.selectors(path))
            assert all(reason for _, _, reason in graph.unread())
            assert not [node for node in graph.walk.nodes if node.path.startswith(("/", "../"))]

        yield walk


def damage(text, generator):
    for _ in range(generator.randint(1, 3)):
        start = generator.randrange(len(text) + 1)
        end = start + generator.choice([0, 0, 1, 5, 30])
        if generator.random() < 0.5 and text.count('"', start) > 1:  # a value of another type
            start = text.index('"', start)
            end = text.index('"', start + 1) + 1
        text = text[:start] + generator.choice(PIECES) + text[end:]
    return text


def test_damaged_files(walk_over):
    generator = random.Random(1)
    for _ in range(60):
        names = generator.sample(sorted(SAMPLES), 6)
        walk_over({name: damage(SAMPLES[name], generator) for name in names})


def test_long_repetitions_take_no_long_time(walk_over):
    generator = random.Random(2)
    for name, text in SAMPLES.items():
        start = generator.randrange(len(text))
        piece = generator.choice([text[start : start + generator.randint(1, 12)], *PIECES])
        began = time.process_time()
        walk_over({name: text[:start] + piece * (20_000 // len(piece)) + text[start:]})
        assert time.process_time() - began < 5, (name, start, piece)
