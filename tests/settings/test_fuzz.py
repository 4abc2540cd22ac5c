"""Damaged files get an answer or `Unreadable`, and no weakening hides among harmless edits."""

import contextlib
import random

import pytest
from formats.test_justfile import JUSTFILE
from settings import test_checks, test_comments, test_pipelines, test_stricter, test_workflows

from scopeguard.errors import Unreadable
from scopeguard.settings import checks, pipelines
from scopeguard.settings.pipelines.baseline import Baseline

PIPELINES = [
    (test_workflows.FILE, test_workflows.WORKFLOW),
    (test_workflows.FILE, test_workflows.ANCHORS),
    ("action.yml", test_workflows.ACTION),
    (".pre-commit-config.yaml", test_pipelines.HOOKS),
    ("prek.toml", test_pipelines.PREK),
    (".github/dependabot.yml", test_pipelines.DEPENDABOT),
    ("renovate.json5", test_pipelines.RENOVATE),
    ("CODEOWNERS", "# Ours.\n* @a\n"),
]
SETTINGS = [
    ("ruff.toml", test_stricter.RUFF),
    ("mypy.ini", test_stricter.MYPY_INI),
    ("pyproject.toml", test_stricter.MYPY_TOML),
    ("pytest.ini", test_stricter.PYTEST),
    ("tsconfig.json", test_stricter.TSCONFIG),
    ("eslint.config.js", test_stricter.ESLINT),
    (".golangci.yml", test_stricter.GOLANGCI),
    ("phpstan.neon", test_stricter.BASELINE),
    ("test.sh", test_comments.SHELL),
    ("vite.config.ts", test_comments.VITE),
    ("justfile", JUSTFILE),
]
MANIFESTS = [
    ("pyproject.toml", test_checks.PYPROJECT),
    ("setup.cfg", test_checks.SETUP),
    ("package.json", test_checks.PACKAGE),
    ("Makefile", test_checks.MAKEFILE),
    ("pom.xml", test_checks.POM),
    ("build.gradle", test_checks.GRADLE),
]
PIECES = [*"\"'\\{}[]()<>:=,.#@*&!$`|-\t\n \0é", "{{", "${{", "- ", "\n---\n", "/*", "*checkout"]
VALUES = ["[]", "{}", "1", "true", '""', "[[1]]", "[{}]", "{a: [b]}", '{"a": 1}', "{a = 1}", ""]

HARMLESS = [
    ("jobs:", "# Ours.\njobs:"),
    ("Run tests", "Test"),
    ('"3.12"', '"3.12", "3.13"'),
    ("issues: write", "issues: none"),
    ("v4.1.0", "v4.3.0"),
    ("- run: ruff", "- name: Lint\n        run: ruff"),
]
WEAKENINGS = {
    "on": (", pull_request", ""),
    "jobs.test.name": ("name: Tests", "name: Other"),
    "jobs.test.strategy.matrix.python": ('"3.11", ', ""),
    "jobs.test.steps[actions/setup-python].uses": ("@v5", "@v1"),
    "jobs.test.steps[Run tests].run": ("pytest", "true"),
    "jobs.lint.continue-on-error": ("  lint:", "  lint:\n    continue-on-error: true"),
    "jobs.lint.steps[mypy]": ("      - run: mypy\n", ""),
}


def damage(text, generator):
    for _ in range(generator.randint(1, 3)):
        lines = text.split("\n")
        number = generator.randrange(len(lines))
        separator = next((each for each in (": ", " = ", ":") if each in lines[number]), None)
        way = generator.randrange(4)
        if way == 0:
            lines.insert(generator.randrange(len(lines)), lines.pop(number))
        elif way == 1 and separator:  # a value of another type, in place of all that was below
            indent = len(lines[number]) - len(lines[number].lstrip())
            lines[number] = lines[number].split(separator)[0] + separator + generator.choice(VALUES)
            while lines[number + 1 :] and lines[number + 1].startswith(" " * (indent + 1)):
                del lines[number + 1]
        else:
            start = generator.randrange(len(lines[number]) + 1)
            end = start + generator.choice([0, 1, 5])
            lines[number] = lines[number][:start] + generator.choice(PIECES) + lines[number][end:]
        text = "\n".join(lines)
    return text


def review_pipeline(name, old, new):
    return pipelines.review(name, old, new, Baseline(None))


def review_keys(name, old, new):
    return list(checks.review_keys(name, old, new, ["**~{pytest,true}", "*.*", "!*.test*"], None))


@pytest.mark.parametrize(
    ("review", "samples"),
    [
        (review_pipeline, PIPELINES),
        (checks.review_file, SETTINGS),
        (review_keys, SETTINGS + MANIFESTS),
    ],
)
def test_damaged_files(review, samples):
    generator = random.Random(1)
    for name, text in samples * 80:
        first = damage(text, generator) if generator.random() < 0.3 else text
        sides = [first.encode(), damage(first, generator).encode()]
        generator.shuffle(sides)
        with contextlib.suppress(Unreadable):
            for seen in review(name, *sides) or []:
                for lines, side in zip((seen.old, seen.new), sides, strict=True):
                    assert not lines or 1 <= lines.first <= lines.last <= side.count(b"\n") + 2


def test_each_weakening_is_named_among_harmless_edits():
    generator = random.Random(2)
    for _ in range(150):
        weakened = generator.sample(sorted(WEAKENINGS), generator.randint(0, 3))
        edits = generator.sample(HARMLESS, generator.randint(1, len(HARMLESS)))
        text = test_workflows.WORKFLOW
        for old, new in edits + [WEAKENINGS[subject] for subject in weakened]:
            text = text.replace(old, new, 1)
        old = test_workflows.WORKFLOW.encode()
        found = review_pipeline(test_workflows.FILE, old, text.encode())
        assert sorted(seen.subject for seen in found if seen.kind != "minor") == sorted(weakened)
