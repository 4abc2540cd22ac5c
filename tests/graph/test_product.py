"""The code under test stays free, though CI runs it and scripts import it."""

import json


def test_a_flat_layout(standing, workflow):
    commands = (
        "python calc.py 1 2; python check.py; python tool.py --version; "
        "python main.py; python guard/main.py"
    )
    files = {
        "calc.py": "import numbers_util\nopen('units.csv')\n",
        "test_calc.py": "import calc\n",
        "check.py": "import calc, numbers_util, rules\nopen('units.csv')\n",
    }
    standing(
        workflow(commands) | files,
        ci="check.py rules.py guard/main.py",
        free="calc.py numbers_util.py units.csv tool.py main.py",
    )


def test_what_manifests_ship(standing, workflow):
    commands = (
        "node run.js a; node scripts/cli.js a; python dates.py a; bin/gem a; "
        ". ./shelly.sh; node gate.js"
    )
    files = {
        "package.json": {"name": "shelly", "main": "run.js", "bin": {"a": "scripts/cli.js"}},
        "run.js": 'require("./parse")\n',
        "gate.js": 'require("./parse"); require("./limits")\n',
        "pyproject.toml": '[project]\nname = "dates"\n',
        "gem.gemspec": "",
    }
    standing(
        workflow(commands) | files,
        ci="gate.js limits.js",
        free="run.js parse.js scripts/cli.js dates.py bin/gem shelly.sh",
    )


def test_checks_that_lie_among_the_product(standing, workflow):
    commands = """node src/cli.js a; node src/scripts/links.js; python -m shop.lint
        python -m shop.check_docs; go run ./cmd/server; go run ./cmd/verify
        python examples/a.py; node tools/a.js; python -m gates.run"""
    files = {
        "shop/__init__.py": "from . import lint\n",
        "gates/__init__.py": "",
        "src/scripts/links.js": 'require("./walk"); require("../core")\n',
        "tools/a.js": (
            'require("../packages/a/util"); require("../src/schema.json"); require("@a/b")\n'
        ),
        "packages/b/package.json": {"name": "@a/b", "main": "dist/index.js"},
    }
    standing(
        workflow(commands) | files,
        ci=(
            "src/scripts/links.js src/scripts/walk.js shop/check_docs.py "
            "cmd/verify/main.go gates/run.py"
        ),
        free="""src/cli.js src/core.js shop/lint.py cmd/server/main.go examples/a.py
            packages/a/util.js src/schema.json packages/b/src/index.ts""",
    )


def test_standing_does_not_depend_on_the_size_of_the_patch(repo):
    sources = {f"src/m{number:03}.py": "run(1)\n" for number in range(640)}
    special = {
        "src/m100.py": "import pytest\nrun(1)\n",
        "src/m300.py": "run(1)\n",
        "src/m500.py": "run(1)\n",
    }
    files = {
        "tests/test_a.py": "from src import m100\n",
        "conftest.py": 'pytest_plugins = ["src.m300"]\n',
        "CLAUDE.md": "@src/m500.py\n",
        "package.json": json.dumps({}),
    }
    before = sources | special | files
    verdict = repo.judge(before, dict.fromkeys(sources, "run(2)\n"))
    assert verdict.failing == {"tests:src/m100.py", "tests:src/m300.py", "agent-config:src/m500.py"}
