"""`init --github`: the workflows, and where they get the Action from."""

import json

import pytest
import yaml
from gates.github.runner import ACTION, ROOT
from harness import Repo

from scopeguard.gates.github.origin import Origin
from scopeguard.gates.github.setup import workflow

COMMIT = "0123456789" * 4
ACTION_NAME = f"example/scopeguard@{COMMIT}"
GIT = {"vcs_info": {"vcs": "git", "commit_id": COMMIT}}


def workflows(repo):
    return {file.name: file.read_text() for file in repo.path.glob(".github/workflows/*")}


def steps(text):
    (job,) = yaml.safe_load(text)["jobs"].values()
    return job["steps"]


def installed_from(tmp_path, record):
    """The environment in which the installer's record is this one."""
    directory = tmp_path / "site/git_scopeguard-0.dist-info"
    directory.mkdir(parents=True)
    (directory / "METADATA").write_text("Name: git-scopeguard\nVersion: 0\n")
    if record:
        (directory / "direct_url.json").write_text(json.dumps(record))
    return {"PYTHONPATH": str(directory.parent)}


def test_writes_the_workflows_and_says_what_is_left(repo):
    said = repo.run("init", "--github", "--action", ACTION_NAME).stdout
    written = workflows(repo)
    assert written.keys() == {f"scopeguard-{name}.yml" for name in ("gate", "relay", "verify")}
    (step,) = steps(written["scopeguard-gate.yml"])
    assert step["uses"] == ACTION_NAME
    assert step["with"].keys() <= ACTION["inputs"].keys()
    assert all(word in said for word in ("/rulesets", "/actions/policies", "doctor"))


def test_running_again_adds_verify_and_loses_nothing(repo):
    repo.run("init", "--github", "--action", ACTION_NAME)
    repo.write({".github/workflows/scopeguard-gate.yml": "# Mine.\n"})
    repo.write({".scopeguard/policy.toml": '[check.unit]\nrun = "pytest --junitxml={junit}"\n'})
    said = repo.run("init", "--github", "--action", ACTION_NAME).stdout
    assert "scopeguard-gate.yml, which differs" in said
    assert "scopeguard-relay.yml, which is up to date" in said
    written = workflows(repo)
    assert written["scopeguard-gate.yml"] == "# Mine.\n"
    verify = written["scopeguard-verify.yml"]
    assert "verify" in steps(verify)[-1]["with"]
    assert not any(power in verify for power in ("write", "secrets", "_target", "workflow_run"))


@pytest.mark.parametrize("action", ["example/scopeguard@v1", f"a/b\nrun: x@{COMMIT}"])
def test_an_action_must_be_pinned(repo, action):
    assert "full commit id" in repo.refusal("init", "--github", "--action", action)
    assert not (repo.path / ".github").exists()


@pytest.mark.parametrize(
    "record",
    [
        {"url": "https://user:hunter2@github.com/example/scopeguard.git", **GIT},
        {"url": "ssh://git@github.com/example/scopeguard", **GIT},
        {"url": f"https://github.com/example/scopeguard/archive/{COMMIT}.zip", "archive_info": {}},
    ],
)
def test_uses_the_repository_it_was_installed_from(repo, tmp_path, record):
    repo.run("init", "--github", env=installed_from(tmp_path, record))
    assert steps(workflows(repo)["scopeguard-gate.yml"])[0]["uses"] == ACTION_NAME


def test_fetches_from_another_host_without_its_credentials(repo, tmp_path):
    record = {"url": "https://user:hunter2@git.example.com/tools/s.git?key=hunter2", **GIT}
    said = repo.run("init", "--github", env=installed_from(tmp_path, record)).stdout
    gate = workflows(repo)["scopeguard-gate.yml"]
    assert f" https://git.example.com/tools/s.git {COMMIT}" in gate
    assert "hunter2" not in gate + said


def test_the_fetch_step_gets_the_pinned_commit(repo, tmp_path):
    commit = repo.commit({"action.yml": "pinned"})
    repo.commit({"action.yml": "later"})
    fetch, use = steps(workflow("gate", Origin(repo.path.as_uri(), commit)))
    workspace = Repo.create(tmp_path / "workspace", repo.env)
    workspace.sh(fetch["run"])
    assert (workspace.path / use["uses"] / "action.yml").read_text() == "pinned"


@pytest.mark.parametrize(
    "record",
    [
        None,
        {"url": "file:///src/scopeguard", **GIT},
        {"url": "https://github.com/example/scopeguard/archive/main.zip", "archive_info": {}},
        {"url": "https://git.example.com/$(id).git", **GIT},
    ],
)
def test_with_no_usable_source_it_writes_no_workflow(repo, tmp_path, record):
    assert "--action" in repo.refusal("init", "--github", env=installed_from(tmp_path, record))
    assert not (repo.path / ".github").exists()


def test_the_project_gates_itself_with_the_same_workflows():
    ours = {name: ROOT / f".github/workflows/scopeguard-{name}.yml" for name in ("gate", "relay")}
    origin = Origin("example/scopeguard", COMMIT)
    assert ours["relay"].read_text() == workflow("relay", origin)
    checkout, _ = steps(ours["gate"].read_text())
    assert checkout["with"]["ref"] == "${{ github.event.repository.default_branch }}"
    before, after = workflow("gate", origin).split(f"      - uses: {ACTION_NAME}\n")
    assert ours["gate"].read_text().startswith(before)
    assert ours["gate"].read_text().endswith(after)
