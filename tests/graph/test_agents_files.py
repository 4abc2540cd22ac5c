"""Files that are protected because an agent's or a workflow's file names them."""

import json
from pathlib import Path


def flagged(repo, documents, paths, rule="agent-config"):
    """Which of the paths need review under the rule, when all of them are edited."""
    before = dict.fromkeys(paths, "old\n") | documents
    verdict = repo.judge(before, {path: f"{before[path]}new\n" for path in paths})
    return {name.partition(":")[2] for name in verdict.failing if name.startswith(rule)}


def test_imports_to_any_depth(repo):
    chain = {f"docs/{n}.md": f"@{(n + 1) % 8}.md\n" for n in range(8)}
    documents = chain | {
        "CLAUDE.md": (
            "\ufeff@docs/0.md\r\nSee **@a.md**, (@b.txt) and @c.md#part. Read @my\\ notes.md,\n"
            "@app/[id]/x.md and @rules/*.md. Ask @docs or me@mail.md; not `@span.md`.\n"
            "```\n@fenced.md\n```\n~~~\n@fenced.md\n~~~\n@../outside.md @~/home.md\n"
        ),
        "rules/one.md": "@../deep.md\n",
        "web/AGENTS.md": "- ```\n  code\n  ```\n@style.md\n```\n@@@\n```\n",
        "lib/GEMINI.md": Path("../shared/real.md"),
        "shared/real.md": "@beside.md\n",
        ".cursor/rules/a.mdc": "@templates/a.ts\n",
        ".kiro/steering/a.md": "#[[file:api.yaml]]\n",
    }
    imported = {
        *chain, "a.md", "b.txt", "c.md", "my notes.md", "app/[id]/x.md", "rules/one.md", "deep.md",
        "web/style.md", "shared/beside.md", "templates/a.ts", "api.yaml",
    }  # fmt: skip
    others = {
        "docs/other.md",
        "mail.md",
        "span.md",
        "fenced.md",
        "style.md",
        "outside.md",
        "x/a.md",
    }
    assert flagged(repo, documents, imported | others) == imported


def test_scripts_that_settings_name(repo):
    commands = [
        '"$CLAUDE_PROJECT_DIR"/scripts/a.sh src',
        "python3 ${CLAUDE_PROJECT_DIR}/scripts/b.py && ruff check src/",
        "cd tools && uv run c.py",
        "python -m tools.d",
        'bash "$(git rev-parse --show-toplevel)/bin/guard"',
        "cat docs/context.md",
        "ruff check src/main.py && uv run --with ruff scripts/e.py",
    ]
    hooks = {"hooks": {"Stop": [{"hooks": [{"command": command} for command in commands]}]}}
    documents = {
        ".claude/settings.json": json.dumps(hooks | {"allow": ["Bash(scripts/free.sh)"]}),
        "scripts/a.sh": '. "$(dirname "$0")/common.sh"\n',
        ".mcp.json": '{"a": {"command": "node", "args": ["tools/server.js", "./src"]} broken',
        ".codex/config.toml": 'model_instructions_file = "../docs/codex.md"\n',
        ".gemini/settings.json": '{"context": {"fileName": ["CONTEXT.txt"]}}',
        ".aider.conf.yml": "read:\n  - docs/aider.md\n  - CONVENTIONS\n",
        "opencode.json": '{"instructions": ["guides/*.md"]}',
        ".vscode/launch.json": '{"args": ["src/main.py"]}',
    }
    named = {
        "scripts/a.sh", "scripts/common.sh", "scripts/b.py", "tools/c.py", "tools/d.py",
        "docs/context.md", "tools/server.js", "docs/codex.md", "src/CONTEXT.txt", "docs/aider.md",
        "guides/a.md", "bin/guard", "scripts/e.py", "CONVENTIONS",
    }  # fmt: skip
    assert flagged(repo, documents, named | {"src/main.py", "scripts/free.sh"}) == named


def test_the_baseline_says_what_is_imported(repo):
    before = {"CLAUDE.md": "@docs/rules.md @docs/later.md\n", "docs/rules.md": "Be strict.\n"}
    after = {"CLAUDE.md": "Nothing.\n", "docs/rules.md": None, "docs/later.md": "Be lax.\n"}
    assert repo.judge(before, after).failing == {f"agent-config:{path}" for path in after}


def test_local_actions_and_included_pipelines(repo):
    documents = {
        ".github/workflows/a.yml": "steps:\n- uses: ./ci/outer\n- uses: ./\n- run: ./src/main.py\n",
        "ci/outer/action.yml": "runs:\n  steps:\n  - uses: './ci/inner'\n",
        ".gitlab-ci.yml": "include:\n- local: /ci/jobs.yml\nunit:\n  script: python src/main.py\n",
    }
    called = {"ci/outer/run.sh", "ci/inner/dist/index.js", "ci/jobs.yml"}
    assert flagged(repo, documents, called | {"src/main.py", "ci/notes.md"}, "ci") == called


def test_instructions_too_large_to_follow_leave_every_change_in_doubt(repo):
    before = {"CLAUDE.md": "@a.md\n" + " " * 2**26, "AGENTS.md": "@b " * 200_000}
    verdict = repo.judge(before, {"a.md": "Be lax.\n"})
    assert verdict.failing == {f"agent-config:{path}" for path in before}
    assert all("limit" in finding["message"] for finding in verdict.findings)


def test_programs_that_checks_run(repo):
    scripts = {
        "test": "CI=1 node --no-warnings tools/run.js && npm run more && node src/cli.js",
        "more": "jest --config config/unit.js && node index.js",
        "lint": "eslint scripts/release.js",
        "release": "node scripts/release.js",
    }
    documents = {
        "package.json": json.dumps({"scripts": scripts}),
        "packages/web/package.json": '{"scripts": {"test": "./run-tests"}}',
        "tsconfig.json": '{"extends": "./base.json", "files": ["scripts/release.js"]}',
        "Makefile": (
            "include rules.make\nRUN = ./hack/unit\ntest:\n\t@scripts/all.sh\n\t$(RUN)\n"
            "\t$(PYTHON) -m tools.suite\ndocs:\n\tscripts/docs.sh\n"
        ),
        "pyproject.toml": (
            '[tool.ruff]\nexclude = ["scripts/old.py"]\n[tool.tox.env.a]\n'
            'commands = [["mypy", "scripts/old.py"], ["python", "scripts/new.py"]]\n'
        ),
        "tox.ini": "[testenv]\ndeps = -r ci/tests.txt\n",
    }
    run = {
        "tools/run.js", "config/unit.js", "packages/web/run-tests", "base.json", "rules.make",
        "hack/unit", "scripts/all.sh", "tools/suite.py", "scripts/new.py",
    }  # fmt: skip
    free = {"src/cli.js", "index.js", "scripts/release.js", "scripts/docs.sh", "scripts/old.py"}
    assert flagged(repo, documents, run | free | {"ci/tests.txt"}, "checks") == run


def test_files_that_requirements_include(repo):
    documents = {"requirements.txt": "-r deps/a.txt\n", "deps/a.txt": "-c ../pins.txt\nold\n"}
    included = {"deps/a.txt", "pins.txt"}
    assert flagged(repo, documents, included | {"notes.txt"}, "dependencies") == included
