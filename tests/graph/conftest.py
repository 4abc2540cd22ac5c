import json

import pytest

WORKFLOW = ".github/workflows/ci.yml"


def as_content(value):
    return value if isinstance(value, str | bytes) else json.dumps(value, indent=1)


@pytest.fixture
def standing(repo):
    """Lay out a project, add a statement to each listed file, and check which rule then asks.

    `expected` maps a rule, or "free", to paths. One that is not among `files` gets some content.
    """

    def check(files, policy=None, **expected):
        rules = {path: rule for rule, paths in expected.items() for path in paths.split()}
        before = dict.fromkeys(rules, "run(1)\n") | {p: as_content(v) for p, v in files.items()}
        after = {path: "run(2)\n" + before[path] for path in rules}
        verdict = repo.judge(before, after, policy)
        found = dict.fromkeys(rules, "free")
        for name in verdict.failing:
            rule, _, path = name.partition(":")
            found[path] = rule if found.get(path, "free") == "free" else f"{found[path]} and {rule}"
        wrong = {path: rule for path, rule in found.items() if rules.get(path) != rule}
        assert not wrong, "\n".join(f"{p}: {r}, not {rules.get(p)}" for p, r in wrong.items())
        return {finding["path"]: finding for finding in verdict.findings}

    return check


@pytest.fixture
def workflow():
    """A pull request's workflow of these steps. A string is a command."""

    def make(*steps, **job):
        steps = [{"run": step} if isinstance(step, str) else step for step in steps]
        return {WORKFLOW: {"on": "pull_request", "jobs": {"test": {**job, "steps": steps}}}}

    return make
