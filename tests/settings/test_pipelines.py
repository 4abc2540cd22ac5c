"""Hooks, update bots, other pipelines, and who must review."""

from settings.edits import expect

HOOKS = """\
ci: {autoupdate_schedule: weekly}
repos:
  - repo: https://example.com/lint
    rev: v1.2.0
    hooks:
      - {id: lint, name: Lint, args: [--strict]}
      - id: format
  - {repo: ., rev: v1.0.0, hooks: [{id: own}]}
"""
PREK = '[[repos]]\nrepo = "https://example.com/lint"\nrev = "v1.2.0"\nhooks = [{ id = "lint" }]\n'
DEPENDABOT = """\
version: 2
updates:
  - package-ecosystem: pip
    directory: /
    schedule: {interval: daily}
"""
RENOVATE = """\
{
  extends: ['config:recommended'],
  schedule: ['before 5am'],
  packageRules: [{matchManagers: ['npm'], automerge: false}],
}
"""
GITLAB = "test:\n  script:\n    - pip install .\n    - pytest\n  allow_failure: false\n"
CIRRUS = "task:\n  test_script: pytest\n  clean_script: rm -r tests\n"


def test_hooks(repo):
    lint = "repos[https://example.com/lint]"
    edits = [
        ("", "repos:", "# Ours.\nrepos:"),
        ("", "weekly", "quarterly"),
        ("", "ci: {autoupdate_schedule: weekly}\n", ""),
        ("", "Lint", "Find mistakes"),
        (f"minor {lint}.rev", "v1.2.0", "v1.3.0"),
        ("upgrade", "v1.2.0", "v2.0.0"),
        ("upgrade", "v1.2.0", f"{'1a' * 20} # frozen: v1.3.0"),
        ("changed", "v1.2.0", "v1.1.0"),
        ("changed", "v1.2.0", "1a2b3c4"),
        ("changed", "v1.0.0", "v1.1.0"),
        ("changed; changed", ("com/lint", "v1.2.0"), ("com/1int", "v1.3.0")),
        ("minor; changed", ("v1.2.0", "--strict"), ("v1.3.0", "--exit-zero")),
        (f"changed {lint}.hooks[format]", "      - id: format\n", ""),
        ("changed ci.skip", "weekly", "weekly, skip: [lint]"),
        ("changed ci.autoupdate_schedule", "weekly", "never"),
        ("changed exclude", "repos:", "exclude: .\nrepos:"),
    ]
    edits = [(found, ".pre-commit-config.yaml", HOOKS, *edit) for found, *edit in edits]
    edits += [
        ("minor", "prek.toml", PREK, "v1.2.0", "v1.2.1"),
        ("changed", "prek.toml", PREK, '"lint" }', '"lint", stages = ["manual"] }'),
    ]
    expect(repo, "ci", edits)


def test_update_bots(repo):
    dependabot = [
        ("", "daily", "weekly, day: monday"),
        ("changed", "daily", "never"),
        ("", "daily}", "daily}\n    cooldown: {default-days: 7}"),
        ("changed", "daily}", "daily}\n    cooldown: {default-days: 900}"),
        ("", "daily}", "daily}\n    groups: {all: {patterns: ['*'], update-types: [minor]}}"),
        ("changed", "daily}", "daily}\n    groups: {all: {pattern: ['*']}}"),
        ("changed updates[pip].ignore", "daily}", "weekly}\n    ignore: [{dependency-name: '*'}]"),
        ("changed", "directory: /", "directory: /docs"),
        ("changed", "daily}", "daily}\n    insecure-external-code-execution: allow"),
    ]
    renovate = [
        ("", "schedule: ['before 5am']", '// Quiet.\n"schedule": ["on monday"], timezone: "UTC"'),
        ("", "automerge: false", "automerge: false, schedule: ['on friday']"),
        ("", "recommended'", "recommended', 'schedule:weekly'"),
        ("changed extends", "recommended'", "recommended', ':automergeAll'"),
        ("changed packageRules[0].automerge", "false", "true"),
        ("changed", "schedule:", "vulnerabilityAlerts: {schedule: ['yearly']}, schedule:"),
        ("unread", "false", "process.env.A"),
        ("unread", "],\n}", "],\n}) + ({}"),
    ]
    edits = [(found, ".github/dependabot.yml", DEPENDABOT, *edit) for found, *edit in dependabot]
    edits += [(found, "renovate.json5", RENOVATE, *edit) for found, *edit in renovate]
    waits = DEPENDABOT + "    cooldown: {default-days: 7}\n"
    for found, days in [("", "14"), ("changed", "1"), ("changed", "7, semver-patch-days: 1")]:
        edits.append((found, ".github/dependabot.yml", waits, "7", days))
    edits.append(("", "renovate.json", '{"schedule": ["daily"]}', "daily", "weekly"))
    expect(repo, "ci", edits)


def test_groups_of_updates_ask_where_a_workflow_merges_by_them(repo):
    merges = "jobs: {a: {if: steps.dependabot.outputs.dependency-group == 'safe'}}\n"
    grouped = DEPENDABOT + "    groups: {safe: {patterns: ['*']}}\n"
    before = {".github/workflows/merge.yml": merges, ".github/dependabot.yml": DEPENDABOT}
    verdict = repo.judge(before, {".github/dependabot.yml": grouped})
    assert verdict.failing == {"ci:.github/dependabot.yml"}


def test_a_later_tag_of_the_repositorys_own_action_or_hook_asks(repo):
    """The patch's author may be able to push a branch of that name."""
    files = {
        ".github/workflows/a.yml": "jobs: {a: {steps: [{uses: us/tool@v1.1}]}}\n",
        ".github/workflows/b.yml": "jobs: {b: {steps: [{uses: actions/cache@v1.1}]}}\n",
        ".pre-commit-config.yaml": "repos: [{repo: 'git@a:b', rev: v1.1, hooks: [{id: ours}]}]\n",
        "b/.pre-commit-config.yaml": "repos: [{repo: 'git@a:c', rev: v1.1, hooks: [{id: our}]}]\n",
    }
    own = {"action.yml": "runs: {using: composite}\n", ".pre-commit-hooks.yaml": "- id: ours\n"}
    after = {path: text.replace("v1.1", "v1.2") for path, text in files.items()}
    kinds = {f["path"]: f["kind"] for f in repo.judge(files | own, after).findings}
    assert [kinds[path] for path in files] == ["upgrade", "minor", "upgrade", "minor"]


def test_other_files_of_ci(repo):
    scripts = "  test_script: pytest\n", "  clean_script: rm -r tests\n"
    edits = [
        ("changed", ".gitlab-ci.yml", GITLAB, "- pytest", "# All of them.\n    - pytest"),
        ("changed test.script", ".gitlab-ci.yml", GITLAB, "- pytest", "# - pytest"),
        ("changed test.allow_failure", ".gitlab-ci.yml", GITLAB, "false", "true"),
        ("changed task", ".cirrus.yml", CIRRUS, "".join(scripts), "".join(scripts[::-1])),
        ("changed", "CODEOWNERS", "* @a\n/docs @b\n", "/docs", "\n# Writers.\n/docs"),
        ("changed", "CODEOWNERS", "* @a\n/docs @b\n", "/docs", "# /docs"),
        ("changed", "CODEOWNERS", "* @a\n/docs @b\n", "* @a\n/docs @b", "/docs @b\n* @a"),
        ("unread", "CODEOWNERS", "* @a\n", "*", "# padding\n" * 400_000 + "*"),
        ("unread", ".gitattributes", "*.py diff\n", "*", "# \0\n*"),
        ("changed", ".gitmodules", "[a]\nurl = x\\\ny\n", "y", "# z\ny"),
        ("changed", "Jenkinsfile", "sh 'pytest'\n", "pytest", "true"),
        ("", "OWNERS", "approvers:\n- a\n", "- a", "# Us.\n- a"),
        ("changed", "OWNERS", "approvers:\n- a\n", "- a", "- a\n- b"),
        ("", "templates/owners/list.html", "<p>a</p>\n", "a", "b"),
    ]
    expect(repo, "ci", edits)


def test_files_that_decide_who_reviews(repo):
    names = [".github/settings.yml", ".policy.yml", ".kodiak.toml", "Dangerfile", "dangerfile.ts"]
    assert repo.judge({}, dict.fromkeys(names, "")).failing == {f"ci:{name}" for name in names}
