"""`init`."""

import json
import re
import tomllib

import pytest
import yaml

POLICY = ".scopeguard/policy.toml"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA"


def test_the_starter_only_adds_a_check_and_its_examples_are_valid(repo):
    repo.run("init", cwd="src")
    text = (repo.path / POLICY).read_text()
    assert tomllib.loads(text).keys() == {"check"}
    repo.write({POLICY: re.sub(r"(?m)^# (\[|\w+ = )", r"\1", text)})
    assert "migrations" in repo.run("explain").stdout


@pytest.mark.parametrize(
    "policy",
    [
        '\ufeff# Ours\r\nowners = ["@acme/all", "@lead"]\r\n[limits]\r\nfiles = 1',
        'owners = ["@lead"]\n[signers] # keys\n"@old" = "ssh-rsa AAAAB"\n[limits]\nfiles = 1\n',
    ],
)
def test_enrolling_a_signer_keeps_every_line(repo, policy):
    repo.write({POLICY: policy})
    for _ in range(2):
        assert repo.run("init", "--signer", f"{KEY} a comment").returncode == 0
    text = (repo.path / POLICY).read_bytes().decode()
    assert set(policy.splitlines()) < set(text.splitlines())
    assert text.count(KEY) == 1
    assert tomllib.loads(text.lstrip("\ufeff"))["signers"]["@lead"] == KEY
    assert "another key" in repo.refusal("init", "--signer", KEY + "A", "--signer-name", "lead")


def test_a_lone_maintainer_from_init_to_approval(repo):
    repo.sh("ssh-keygen -q -t ed25519 -N '' -f ~/key; rm ~/key.pub; scopeguard init --signer ~/key")
    repo.commit()
    repo.git("branch", "-f", "main")
    repo.commit({"AGENTS.md": "x"})
    assert repo.run("approve", "--key", "../key").returncode == 0
    assert repo.diff().approved == {"agent-config:AGENTS.md"}
    assert "no key at" in repo.refusal("init", "--signer", "missing")


def package(scripts, *packages):
    manifest = {"scripts": scripts, "devDependencies": dict.fromkeys(packages, "1")}
    return {"package.json": json.dumps(manifest), "a.test.js": ""}


SRC_LAYOUT = {"pyproject.toml": "[project]\nname = 'a'\n", "src/a.py": "", "test_a.py": ""}
PROJECTS = {
    "src-layout": (SRC_LAYOUT, "PYTHONPATH=src python -m pytest", "setup-python"),
    "uv": (SRC_LAYOUT | {"uv.lock": ""}, "uv sync", "setup-python"),
    "compiled": (SRC_LAYOUT | {"setup.py": "ext_modules"}, "--no-deps -e .", "setup-python"),
    "vitest": (
        package({"test": "eslint . && vitest run"}, "vitest"),
        "\nvitest run --",
        "setup-node",
    ),
    "built-first": (
        package({"pretest": "tsc", "test": "npm run unit", "unit": "jest -i"}, "jest"),
        "\ntsc\njest -i --json",
        "setup-node",
    ),
    "no-script": (package({}, "jest") | {"yarn.lock": ""}, "yarn install", "corepack"),
    "node": (package({"test": "node --test --test-reporter=dot t/"}), "={report} t/", "setup-node"),
    "go": ({"go.mod": "", "a_test.go": ""}, "go test", "setup-go"),
    "cargo": ({"Cargo.toml": "", "src/lib.rs": "#[test]"}, "cargo test", "rustup"),
    "maven": ({"pom.xml": "<release>21</release>", "src/test/A.java": ""}, "mvn ", '"21"'),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_the_test_command_and_the_workflows_set_up_step_are_found(repo, name):
    files, command, step = PROJECTS[name]
    repo.write({"tests/test_date.py": None})
    repo.commit(files)
    assert (
        repo.run("init", "--github", "--action", f"example/scopeguard@{'a' * 40}").returncode == 0
    )
    [check] = tomllib.loads((repo.path / POLICY).read_text())["check"].values()
    assert command in f"{check.get('setup')}\n{check['run']}"
    assert "eslint" not in check["run"]
    workflow = yaml.safe_load((repo.path / ".github/workflows/scopeguard-verify.yml").read_text())
    assert step in yaml.dump(workflow["jobs"]["verify"]["steps"][1:-1], default_style='"')


def test_each_toolchain_gets_a_check_and_none_gets_none(repo):
    repo.write({"go.mod": "", "a_test.go": "", "pytest.ini": "", "package.json": "{"})
    repo.run("init")
    assert tomllib.loads((repo.path / POLICY).read_text())["check"].keys() == {"pytest", "go"}
    repo.commit(dict.fromkeys([POLICY, "go.mod", "pytest.ini", "tests/test_date.py"]))
    assert "no test command" in repo.run("init").stdout


def test_a_policy_gains_a_check_only_for_the_workflow(repo):
    repo.write({POLICY: (text := "# Ours\r\n[limits]\r\nfiles = 1")})
    assert "[check.unit]" in repo.run("init").stdout
    assert (repo.path / POLICY).read_bytes().decode() == text
    repo.run("init", "--github", "--action", f"example/scopeguard@{'a' * 40}")
    now = (repo.path / POLICY).read_bytes().decode()
    assert now.startswith(text)
    assert tomllib.loads(now).keys() == {"limits", "check"}
