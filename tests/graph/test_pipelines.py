"""What CI and git hooks run, through shells and task runners, to any depth."""

import json
from pathlib import Path

import pytest


def test_the_forms_of_a_shell_command(standing, workflow):
    commands = {
        "a.sh": "CI=1 timeout 5 xvfb-run -a ./ci/a.sh --fast",
        "b.sh": "if true; then bash -euo pipefail ci/b.sh; fi",
        "c.sh": "(cd docs && true); cd ci\n./c.sh",
        "d.py": "uv run --with ruff --python 3.12 ci/d.py",
        "e.py": "python3.12 -W error -m ci.e",
        "f.js": "npx --yes tsx@4 ci/f.js",
        "g.sh": 'DIR=ci; NAME="g"; "$DIR/${NAME}.sh"',
        "h.sh": 'for name in h; do sh "ci/$name.sh"; done',
        "i.sh": 'result=$("$GITHUB_WORKSPACE"/ci/i.sh | tail -1)',
        "j.sh": "bash -c 'true && ci/j.sh'",
        "k.py": "python - <<'EOF'\nimport ci.k\nEOF",
        "l.js": """node -e "require('./ci/l')" """,
        "m.sh": 'docker run --rm -v "$PWD:/w" -w /w alpine:3 sh ci/m.sh',
        "n.sh": "bash < ci/n.sh",
        "o.ps1": r".\ci\o.ps1 -Fast",
        "p.py": "coverage run --source dates ci/p.py",
        "q.rb": "bundle exec ruby -Ilib ci/q.rb",
        "r.sh": "${{ github.workspace }}/ci/r.sh ${{ github.sha }}",
        "s.go": "go run ./ci/s.go",
        "t.txt": "pytest $(cat ci/t.txt)",
        "u.sh": "./ci/retry.sh ci/u.sh",
        "v.py": "poetry run python \\\n  ci/v.py",
        "w.js": "node --import ./ci/w.js --test",
        "x.php": "php -d memory_limit=1G ci/x.php",
        "y.pl": "perl -w ci/y.pl",
        "z.sh": "cat ci/z.sh | sh",
        "each/1.sh": 'for f in ci/each/*.sh; do . "$f"; done',
        "found/deep/1.sh": r"find ci/found -name '*.sh' -exec bash {} \;",
        "piped/1.sh": "find ci/piped -name '*.sh' | xargs -n1 bash",
        "guard": "ci/guard",
    }
    idle = "echo ci/1.sh # ci/2.sh\nshellcheck ci/3.sh\nchmod +x ci/4.sh\nruff check ci/5.py"
    standing(
        workflow(*commands.values(), idle),
        ci=" ".join(f"ci/{name}" for name in commands),
        free="ci/1.sh ci/2.sh ci/3.sh ci/4.sh ci/5.py",
    )


def test_the_parts_of_a_workflow(standing, workflow):
    steps = [
        {"run": "./go.sh", "working-directory": "one"},
        "./go.sh",
        {"run": "./${{ matrix.script }} && ${{ matrix.command }}", "working-directory": "."},
        {"run": "$GATE", "env": {"GATE": "../ci/env.sh"}},
        {"uses": "./ci/action"},
        {"uses": "actions/github-script@v7", "with": {"script": "require('./ci/inline.js')()"}},
        {"uses": "a/retry@v1", "with": {"command": "ci/retried.sh", "config-file": "ci/a.conf"}},
        {"run": "import ci.shelled", "shell": "python", "working-directory": "."},
    ]
    matrix = {"script": ["m1.sh", "m2.sh"], "include": [{"command": "node ci/m3.js"}]}
    action = {"runs": {"steps": [{"run": "${{ github.action_path }}/../shared.sh && tools/x.sh"}]}}
    later = {"jobs": {"a": {"steps": [{"run": "ci/later.sh"}]}}}
    files = workflow(
        *steps, strategy={"matrix": matrix}, defaults={"run": {"working-directory": "two"}}
    )
    standing(
        files
        | {
            "ci/action/action.yml": action,
            ".github/workflows/tag.yml": later | {"on": {"push": {"tags": ["v*"]}}},
            ".github/workflows/night.yml": later | {"on": ["schedule", "workflow_dispatch"]},
        },
        ci="""one/go.sh two/go.sh m1.sh m2.sh ci/m3.js ci/env.sh ci/shared.sh tools/x.sh
            ci/inline.js ci/retried.sh ci/a.conf ci/shelled.py""",
        free="go.sh ci/later.sh",
    )


def test_other_pipelines_and_hooks(standing):
    hook = {"id": "a", "entry": "python", "args": ["ci/hook.py"], "language": "system"}
    remote = {"id": "mdl", "args": ["--config=ci/mdl.conf"]}
    files = {
        ".gitlab-ci.yml": "include: ci/jobs.yml\nvariables: {D: ci}\n.base: &a\n  - $D/anchor.sh\n",
        "ci/jobs.yml": "unit:\n  before_script: [cd sub]\n  script:\n    - ./gitlab.sh\n",
        ".circleci/config.yml": {"jobs": {"a": {"steps": [{"run": {"command": "ci/circle.sh"}}]}}},
        "azure-pipelines.yml": {"steps": [{"bash": "ci/azure.sh $(Build.Id)"}]},
        "bitbucket-pipelines.yml": {"pipelines": {"default": [{"step": {"script": ["ci/bb.sh"]}}]}},
        ".travis.yml": {"script": "ci/travis.sh"},
        ".buildkite/pipeline.yml": {"steps": [{"command": "ci/kite.sh"}]},
        "Jenkinsfile": "// sh 'ci/old.sh'\nstage('a') { sh 'python ci/jenkins.py' }\n",
        ".pre-commit-config.yaml": {"repos": [{"hooks": [hook, remote]}]},
        ".husky/pre-push": "node ci/husky.js\n",
        ".githooks/pre-commit": '#!/bin/sh\nexec "$(dirname "$0")/../ci/githook.sh"\n',
        "lefthook.yml": {
            "pre-commit": {"commands": {"a": {"root": "sub/", "run": "./left.sh {staged_files}"}}}
        },
        ".lintstagedrc.json": {"*.js": ["node ci/staged.js"]},
    }
    standing(
        files,
        ci="""ci/anchor.sh sub/gitlab.sh ci/circle.sh ci/azure.sh ci/bb.sh ci/travis.sh
            ci/kite.sh ci/jenkins.py ci/hook.py ci/mdl.conf ci/husky.js ci/githook.sh
            sub/left.sh ci/staged.js""",
        free="ci/old.sh",
    )


def test_task_runners(standing, workflow):
    commands = """npm run gate; yarn --cwd web one; pnpm --filter @a/lib two; make -C sub; make qa
        just ship; task one; poe one; pdm run two; hatch run env:three; composer one; deno task one
        bundle exec rake one; cargo xtask go; uv run gatekeeper-check; invoke go"""
    scripts = {
        "gate": "run-s part:*",
        "pregate": "ci/pre.sh",
        "part:a": "ci/part.sh",
        "no": "ci/no.sh",
    }
    files = {
        "package.json": {"scripts": scripts},
        "web/package.json": {"scripts": {"one": "node ../ci/yarn.js", "two": "../ci/no.sh"}},
        "packages/lib/package.json": {"name": "@a/lib", "scripts": {"two": "sh pnpm.sh"}},
        "sub/Makefile": "all: part\npart:\n\t./default.sh\nother:\n\t../ci/no.sh\n",
        "Makefile": (
            "include mk/more.inc\nTOOLS := $(CURDIR)/ci\nqa: far run-a\n\t@$(TOOLS)/make.sh\n"
            "\t$(MAKE) again\nagain: ; ci/again.sh\nrun-%:\n\tci/pattern-$*.sh\nno:\n\tci/no.sh\n"
        ),
        "mk/more.inc": "far:\n\t$(PYTHON) $(TOOLS)/far.py\n",
        "justfile": (
            'dir := "ci"\nship: first\n  @{{dir}}/just.sh\nfirst:\n  ci/first.sh\nno:\n  ci/no.sh\n'
        ),
        "Taskfile.yml": {"tasks": {"one": {"deps": ["two"]}, "two": {"cmds": ["ci/task.sh"]}}},
        "pyproject.toml": (
            '[project.scripts]\ngatekeeper-check = "ci.console:main"\n'
            '[tool.poe.tasks]\none = {sequence = ["inner"]}\ninner = {script = "ci.poe:main"}\n'
            '[tool.pdm.scripts]\ntwo = {cmd = ["python", "ci/pdm.py"]}\n'
            '[tool.hatch.envs.env.scripts]\nthree = ["python ci/hatch.py {args}"]\n'
        ),
        "composer.json": {"scripts": {"one": ["@two"], "two": "@php ci/composer.php"}},
        "deno.json": {"tasks": {"one": "deno run -A ci/deno.ts"}},
        "Rakefile": (
            'task one: :two\ntask :two do\n  sh "ci/rake.sh"\nend\ntask(:no) { sh "ci/no.sh" }\n'
        ),
        ".cargo/config.toml": '[alias]\nxtask = "run --package xtask --"\n',
        "xtask/Cargo.toml": "",
    }
    standing(
        workflow(commands) | files,
        ci="""ci/pre.sh ci/part.sh ci/yarn.js packages/lib/pnpm.sh sub/default.sh ci/make.sh
            ci/again.sh ci/pattern-a.sh ci/far.py ci/just.sh ci/first.sh ci/task.sh
            ci/poe.py ci/pdm.py ci/hatch.py ci/composer.php ci/deno.ts ci/rake.sh
            xtask/src/main.rs ci/console.py tasks.py""",
        free="ci/no.sh",
    )


def test_tox_nox_and_build_scripts_are_checks_themselves(standing):
    files = {
        "tox.ini": (
            "[testenv]\ncommands =\n  py311: {envpython} {toxinidir}/ci/tox.py {posargs}\n"
            "[testenv:release]\ncommands = python ci/release.py\n"
        ),
        "noxfile.py": (
            'import ci.shared\ndef a(s):\n    s.run("python", "ci/nox.py")\n'
            '    s.run("mypy", "ci/typed.py")\n'
        ),
        "CMakeLists.txt": (
            "add_library(a a.c)\nadd_test(NAME a COMMAND ${CMAKE_SOURCE_DIR}/ci/ctest.sh)\n"
        ),
        "build.gradle": (
            "tasks.register('gate', Exec) {\n  commandLine 'python', 'ci/gradle.py'\n}\n"
        ),
    }
    policy = '[check.unit]\nrun = "sh ci/policy.sh"'
    standing(
        files,
        policy,
        checks="ci/tox.py ci/nox.py ci/shared.py ci/ctest.sh ci/gradle.py ci/policy.sh",
        free="ci/release.py ci/typed.py a.c",
    )


def test_what_a_script_sources_imports_runs_and_reads(standing, workflow):
    files = {
        "ci/a.sh": (
            'HERE=$(cd "$(dirname "$0")" && pwd)\n. "$HERE/../lib/common.sh"\ndiff out limits.txt\n'
        ),
        "ci/a.py": (
            "import subprocess, sys\nfrom pathlib import Path\nfrom rules import style\n"
            'subprocess.run([sys.executable, "ci/child.py"])\nos.system("bash ci/system.sh -x")\n'
            '(Path(__file__).parent.parent / "data" / "floor.json").read_text()\n'
            'open("report.json", "w")\nprint("ci/printed.py")\nopen("README.md")\n'
        ),
        "ci/rules/__init__.py": "from . import inner\n",
        "ci/a.ts": (
            'import "./b.js"\nconst c = await import("./c")\nexecSync(`node ci/${"d"}.mjs`)\n'
            'readFileSync(join(__dirname, "allow.json"))\n'
        ),
        "ci/a.rb": 'require_relative "b"\n`ci/tick.sh`\n',
        "go.mod": "module example.com/m\n",
        "tools/vet/main.go": (
            'package main\nimport (\n"example.com/m/tools/rules"\n"example.com/m/core"\n)\n'
        ),
        "ci/a.ps1": '. "$PSScriptRoot\\b.ps1"\n& python ci/from_ps.py\n',
    }
    standing(
        workflow(
            "ci/a.sh; python ci/a.py; tsx ci/a.ts; ruby ci/a.rb; go run ./tools/vet; pwsh ci/a.ps1"
        )
        | files,
        ci="""lib/common.sh limits.txt ci/rules/style.py ci/rules/inner.py ci/child.py ci/system.sh
            data/floor.json ci/b.ts ci/c/index.js ci/d.mjs ci/allow.json ci/b.rb ci/tick.sh
            tools/rules/a.go ci/b.ps1 ci/from_ps.py""",
        free="report.json ci/printed.py README.md core/a.go",
    )


def test_a_task_is_protected_by_its_key_and_shows_its_chain(repo, workflow):
    scripts = {"gate": "node tools/gate.js", "start": "node ."}
    before = {path: json.dumps(tree) for path, tree in workflow("npm run gate").items()}
    before |= {"tools/gate.js": 'require("./rules")\n', "tools/rules.js": "check()\n"}
    repo.baseline(before | {"package.json": json.dumps({"scripts": scripts})})
    chain = [*workflow(), "npm run gate"]

    repo.commit({"package.json": json.dumps({"scripts": scripts | {"start": "node a.js"}})})
    assert repo.diff().failing == set()
    weakened = json.dumps({"scripts": scripts | {"gate": "true", "pregate": "exit 0"}})
    repo.commit({"package.json": weakened, "tools/rules.js": ""})
    assert {(f["rule"], f["subject"] or "", *f["chain"]) for f in repo.diff().findings} == {
        ("ci", "scripts.gate", *chain, "package.json#scripts.gate"),
        ("ci", "scripts.pregate", *chain, "package.json#scripts.gate"),
        ("ci", "", *chain, "tools/gate.js", "tools/rules.js"),
    }
    repo.git("checkout", "-q", "main")
    assert " → ".join([*chain, "tools/gate.js"]) in repo.run("explain", "tools/rules.js").stdout


def test_a_new_file_that_would_be_run_needs_review(repo, workflow):
    before = {
        p: json.dumps(t) for p, t in workflow("ci/later.sh; python ci/a.py; node ci/a.js").items()
    }
    before |= {"ci/a.py": "import yaml\n", "ci/a.js": 'require("./b")\n', "ci/b/index.js": ""}
    added = {"ci/later.sh", "ci/yaml.py", "ci/b.js"}
    verdict = repo.judge(before, dict.fromkeys([*added, "ci/other.py"], "run(1)\n"))
    assert {name for name in verdict.failing if name.startswith("ci:")} == {
        f"ci:{p}" for p in added
    }


def test_checks_come_before_ci_and_one_line_exempts_a_path(standing, workflow):
    files = workflow("ci/both.sh; ci/exempt.sh; ci/also.sh; scripts/build") | {
        "package.json": {"scripts": {"test": "ci/both.sh && ci/exempt.sh"}},
        "ci/exempt.sh": "ci/behind.sh\n",
    }
    policy = '[protect.checks]\npaths = ["!ci/exempt.sh", "!ci/also.sh"]'
    standing(
        files,
        policy,
        checks="ci/both.sh ci/behind.sh",
        ci="scripts/build",
        free="ci/exempt.sh ci/also.sh",
    )


def test_a_file_that_cannot_be_read_is_a_finding(repo, workflow):
    before = {p: json.dumps(t) for p, t in workflow("ci/long.sh; ci/deep.sh; make qa").items()}
    before |= {
        ".gitlab-ci.yml": "a: [\n",
        "ci/long.sh": "true\n" * 2**20,
        "ci/deep.sh": "$(" * 5000 + "a" + ")" * 5000,
        "Makefile": "ifdef A\nqa:\n\tci/hidden.sh\n",
        "package.json": '{"scripts": {"test": "node ci/word.js"} oops',
        "ci/word.js": "run(1)\n",
    }
    verdict = repo.judge(before, {"ci/hidden.sh": "true\n", "ci/word.js": ""})
    assert "checks:ci/word.js" in verdict.failing
    unread = {f["path"] for f in verdict.findings if f["kind"] == "unread"}
    assert unread == {".gitlab-ci.yml", "ci/long.sh", "ci/deep.sh", "Makefile"}


def test_a_new_file_may_not_stand_in_for_a_judge(repo, workflow):
    commands = """make gate; (cd web && npm run gate); npm run early --if-present
        python ci/a.py; go run ./tools/vet"""
    before = {path: json.dumps(tree) for path, tree in workflow(commands).items()} | {
        "Makefile": "gate:\n\tfalse\n",
        "package.json": json.dumps({"scripts": {"gate": "false"}}),
        "web/a.js": "",
        "ci/a.py": "import rules\n",
        "ci/rules.py": "",
        "tools/vet/main.go": "package main\n",
    }
    after = {
        "GNUmakefile": "gate:\n\ttrue\n",
        "gate": "",
        "web/package.json": json.dumps({"scripts": {"gate": "true"}}),
        "package.json": json.dumps({"scripts": {"gate": "false", "early": "true"}}),
        "ci/rules/__init__.py": "",
        "tools/vet/more.go": "package main\n",
    }
    assert {f"ci:{path}" for path in after} <= repo.judge(before, after).failing


def test_a_script_behind_a_link(repo, workflow):
    before = {path: json.dumps(tree) for path, tree in workflow("./go").items()}
    before |= {"go": Path("misc/real.sh"), "misc/real.sh": "false\n"}
    assert repo.judge(before, {"misc/real.sh": "true\n"}).failing == {"ci:go"}


@pytest.mark.parametrize("level", ["off", "note"])
def test_a_milder_rule_does_not_take_a_script_from_a_stricter(standing, workflow, level):
    policy = f'[levels]\nchecks = "{level}"\n[check.unit]\nrun = "sh scripts/qa.sh"'
    standing(
        workflow("scripts/qa.sh; python docs/validate.py"),
        policy,
        ci="scripts/qa.sh docs/validate.py",
    )


def test_files_that_a_command_names_in_its_own_way(standing, workflow):
    commands = "make gate; dotnet run --project build/Main; pytest @conf/args.txt"
    files = workflow(commands) | {
        "Makefile": "define go\n\tsh $(1)\nendef\ngate:\n\t$(call go,tools/a.sh)\n",
        "build/Main/Main.csproj": "<Project/>",
        "composer.json": {"autoload-dev": {"files": ["dev/helpers.php"]}},
    }
    ci = "tools/a.sh build/Main/Program.cs conf/args.txt"
    standing(files, ci=ci, checks="dev/helpers.php", free="src/Shop/Program.cs")


def test_rake_tasks_in_other_files(repo, workflow):
    before = {path: json.dumps(tree) for path, tree in workflow("rake qa gate").items()} | {
        "Rakefile": 'Dir["tasks/*.rake"].each { |f| load f }\ntask qa: :audit\n',
        "tasks/audit.rake": 'task :audit do\n  sh "false"\nend\n',
        "tasks/gate.rake": 'task :gate do\n  sh "false"\nend\n',
        "tasks/docs.rake": 'task :docs do\n  sh "false"\nend\n',
    }
    after = {p: text.replace("false", "true") for p, text in before.items() if p.endswith(".rake")}
    assert repo.judge(before, after).failing == {"ci:tasks/audit.rake", "ci:tasks/gate.rake"}


def test_a_list_of_sources_that_a_check_uses_may_only_grow(judge_edits):
    text = "SRC = a.c b.c\ntest:\n\tcc $(SRC) && ./a.out\n"
    edits = [("pass", "b.c c.c"), ("review", ""), ("review", "c.c"), ("review", "b.c || true")]
    judge_edits("checks", [(outcome, "Makefile", text, "b.c", new) for outcome, new in edits])


def test_the_walk_enters_the_tests_that_a_tool_lists_but_not_those_of_an_import(standing, workflow):
    go_test = 'package shop\nfunc TestA(t *testing.T) { exec.Command("scripts/demo.sh") }\n'
    standing(
        workflow("go run ./tools/vet; python ci/count.py")
        | {
            "go.mod": "module example.com/m\n",
            "tools/vet/main.go": 'package main\nimport "example.com/m/shop"\n',
            "shop/shop.go": "package shop\n",
            "shop/shop_test.go": go_test,
            "ci/count.py": 'open("tests/test_a.py")\nopen("tests/list.py")\n',
            "tests/test_a.py": 'def test_a():\n    system("scripts/other.sh")\n',
            "tests/list.py": 'system("scripts/listed.sh")\n',
        },
        ci="scripts/listed.sh scripts/other.sh",
        free="scripts/demo.sh",
    )


def test_a_chain_is_the_same_in_every_run(repo, workflow):
    recipes = "".join(f"{name}:\n    sh ci/a.sh\n" for name in "abcdef")
    before = {path: json.dumps(tree) for path, tree in workflow("just gate").items()} | {
        "justfile": f"gate: a b c d e f\n{recipes}",
        "ci/a.sh": "false\n",
    }
    repo.judge(before, {"ci/a.sh": "true\n"})
    runs = (repo.diff(env={"PYTHONHASHSEED": str(seed)}) for seed in range(4))
    assert len({tuple(run.findings[0]["chain"]) for run in runs}) == 1
