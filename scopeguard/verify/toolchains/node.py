"""Vitest, Jest and node:test."""

import re
from typing import NamedTuple

from scopeguard.policy.terms import Check
from scopeguard.verify.toolchains.project import HOME, ProjectLayout, SuggestedCheck

_SETUP_NODE = """\
- uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
  with:
    {version}
    package-manager-cache: false
"""


class _Runner(NamedTuple):
    name: str
    called: str  # a regular expression for a command that starts it
    alone: str  # the command for a project that has no script for it
    options: str  # what makes it write a report


_RUNNERS = (
    _Runner(
        "vitest",
        r"(?<![\w./-])vitest(?![\w.-]| (bench|watch|dev)\b)",
        "vitest run",
        "--reporter=default --reporter=junit --outputFile.junit={report}",
    ),
    _Runner(
        "jest",
        r"(?<![\w.-])jest(\.js)?(?![\w./-])|react-scripts test",
        "jest",
        "--json --outputFile={report}",
    ),
    _Runner(
        "node",
        r"\b(node|tsx)\b[^&|;]*? --test(?![\w-])",
        "node --test",
        "--test-reporter=spec --test-reporter-destination=stdout "
        "--test-reporter=junit --test-reporter-destination={report}",
    ),
)
_INSTALLS = {
    "pnpm-lock.yaml": ("pnpm", "pnpm install --frozen-lockfile"),
    "yarn.lock": ("yarn", "yarn install"),
    "package-lock.json": ("npm", "npm ci"),
    "npm-shrinkwrap.json": ("npm", "npm ci"),
}
_TEST_FILE = r"(\.(test|spec)|(^|/)(tests?|__tests__)/.*)\.[cm]?[jt]sx?$"
_LINTS = r"lint|prettier|fmt|format|biome|check|noEmit|\b(xo|standard|tsd|knip|types)\b"
_OWN_REPORTER = r"\s--test-reporter(-destination)?[= ]\S+"


def find(project: ProjectLayout) -> SuggestedCheck | None:
    tests = project.matching(_TEST_FILE)
    if not tests or not (found := _from_scripts(project) or _from_packages(project, tests)):
        return None
    runner, command = found
    pinned = next(filter(project.has, (".nvmrc", ".node-version")), None)
    version = f"node-version-file: {pinned}" if pinned else "node-version: lts/*"
    steps = _SETUP_NODE.format(version=version)
    # As in a script, the project's own tools come first.
    run = f'PATH="$PWD/node_modules/.bin:$PATH"\n{command}\n'
    if not any(project.table("package.json", key) for key in ("dependencies", "devDependencies")):
        return SuggestedCheck(runner.name, Check(command), steps)
    lock = next(filter(project.has, _INSTALLS), "")
    manager, install = _INSTALLS.get(lock, ("npm", "npm install"))
    steps += (
        ""
        if manager == "npm"
        else "- run: npm install --global --force corepack && corepack enable\n"
    )
    setup = f"test -d node_modules || {install}"
    return SuggestedCheck(runner.name, Check(run, setup, env=HOME, borrow=("node_modules",)), steps)


def _from_scripts(project: ProjectLayout) -> tuple[_Runner, str] | None:
    """The script's own words, less what it does after the tests, with the report's options."""
    scripts = {name: str(text) for name, text in project.table("package.json", "scripts").items()}
    names = sorted(
        (name for name in scripts if re.match(r"test|unit", name) and "watch" not in scripts[name]),
        key=lambda name: (name != "test", "unit" not in name, len(name)),
    )
    for name in names:
        steps = _steps(name, scripts)
        for number, step in enumerate(steps):
            for runner in _RUNNERS:
                if re.search(runner.called, step) and not re.search(r"[|;]", step):
                    # Tests may need a build. A linter that fails would keep them from running.
                    builds = [each for each in steps[:number] if not re.search(_LINTS, each)]
                    return runner, "\n".join([*builds, _with_options(step, runner)])
    return None


def _steps(name: str, scripts: dict[str, str], callers: tuple[str, ...] = ()) -> list[str]:
    """A script's commands, after those of its `pre` script, with the scripts that it runs."""
    steps = []
    for step in f"{scripts.get(f'pre{name}', '')} && {scripts[name]}".split("&&"):
        call = re.fullmatch(r"(?:npm|pnpm|yarn)(?: run)?(?: -s| --silent)? (\S+)", step.strip())
        if call and re.search(_LINTS, call[1]):
            continue
        if call and call[1] in scripts and call[1] not in callers and len(callers) < 3:
            steps += _steps(call[1], scripts, (*callers, name))
        elif step.strip():
            steps.append(step.strip())
    return steps


def _with_options(command: str, runner: _Runner) -> str:
    if runner.name != "node":
        return f"{command} {runner.options}"
    # Node takes its options before the files, and wants a destination for every reporter.
    command = re.sub(_OWN_REPORTER, "", command)
    return re.sub(r" --test(?![\w-])", f" --test {runner.options}", command, count=1)


def _from_packages(project: ProjectLayout, tests: list[str]) -> tuple[_Runner, str] | None:
    packages = {*project.table("package.json", "devDependencies")}
    packages |= {*project.table("package.json", "dependencies")}
    uses_node = any("node:test" in project.text(path) for path in tests[:50])
    for runner in _RUNNERS:
        if uses_node if runner.name == "node" else runner.name in packages:
            return runner, _with_options(runner.alone, runner)
    return None
