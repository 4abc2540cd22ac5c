"""A stricter check passes, and what only looks like one does not."""

import subprocess
import sys

import pytest
from settings.edits import expect

from scopeguard.settings.key_patterns import syntax_problem
from scopeguard.settings.stricter.table import Tool, tools

RUFF = """\
line-length = 100
exclude = ["old", "gen", "!gen/kept.py"]
[lint]
select = ["E", "F"]
ignore = ["E501", "E731"]
[lint.per-file-ignores]
"a.py" = ["F401"]
"b.py" = ["F401", "F403"]
"""
MYPY_INI = """\
[mypy]
strict = True
ignore_missing_imports = True
disable_error_code = misc, override
exclude = a{1,2}
[mypy-old.*]
ignore_errors = True
[mypy-*.tests]
ignore_errors = False
"""
MYPY_TOML = """\
[tool.mypy]
strict = true
[[tool.mypy.overrides]]
module = ["a", "b"]
ignore_errors = true
[[tool.mypy.overrides]]
module = "c"
warn_unreachable = true
"""
PYTEST = "[pytest]\naddopts = -q\nfilterwarnings =\n  error\n  ignore::UserWarning\n"
TSCONFIG = '{"compilerOptions": {"strict": false, "skipLibCheck": true}, "exclude": ["a", "b"]}'
ESLINT = """\
export default [base, { files: ["src/**"], rules: {
  eqeqeq: "warn", "no-var": 0, "max-depth": ["warn", 4],
} }, { rules: { ...others, curly: "warn" } }];
"""
GOLANGCI = """\
linters:
  enable: [govet]
  disable:
    - errcheck
  exclusions:
    rules:
      - {path: a, linters: [govet]}
      - {path: b, linters: [govet]}
"""
BASELINE = """\
parameters:
\tlevel: 6
\tignoreErrors:
\t\t-
\t\t\tmessage: '#^One$#'
\t\t\tcount: 3
\t\t-
\t\t\tmessage: '#^Two$#'
\t\t\tcount: 1
"""


def in_file(name, content, edits):
    return [(found, name, content, *edit) for found, *edit in edits]


def test_ruff_in_its_own_file_and_in_a_manifest(repo):
    edits = [
        ("", '"E", "F"', '"B", "E", "F"'),
        ("", ', "E731"', ""),
        ("", 'ignore = ["E501", "E731"]', 'extend-select = ["B"]'),
        ("", '"a.py" = ["F401"]\n', ""),
        ("", ', "F403"', ""),
        ("", '"old", ', ""),
        ("", "100", "88 # narrower"),
        ("changed", '"E", "F"', '"B", "E"'),
        ("changed", 'select = ["E", "F"]\n', ""),
        ("changed", '"E731"', '"E"'),
        ("changed", ('"F"', '"E731"'), ('"F", "B"', '"E731", "B"')),
        ("changed", '"a.py"', '"*.py"'),
        ("changed", ', "!gen/kept.py"', ""),
        ("changed", '"gen", "!gen/kept.py"', '"!gen/kept.py", "gen"'),
        ("changed", 'exclude = ["old", "gen", "!gen/kept.py"]\n', ""),
        ("changed", "100", "200"),
        ("changed", "100", "100\nfix = true"),
    ]
    shared = "[tool.ruff]\n" + RUFF.replace("[lint", "[tool.ruff.lint")
    legacy = 'extend-select = ["S"]\n[lint]\n'
    others = [
        ("changed lint.select", "ruff.toml", "[lint]\n", "]\n", ']\nselect = ["B"]\n'),
        ("changed", "ruff.toml", legacy, "t]\n", 't]\nextend-select = ["B"]\n'),
        ("changed", "ruff.toml", f'extend = "../a.toml"\n{RUFF}', '"a.py" = ["F401"]\n', ""),
        ("changed", "ruff.toml", 'ignore = ["ALL"]\n[lint]\nignore = []\n', "ignore = []", ""),
        # A table that comes or goes decides whether the parent directory's settings count.
        ("changed", "pyproject.toml", "[a]\n", "[a]", '[tool.ruff.lint]\nextend-select = ["B"]'),
        ("changed", "pyproject.toml", '[tool.ruff]\nignore = ["E"]\n', "[tool.ruff]", "[other]"),
    ]
    both = in_file("ruff.toml", RUFF, edits) + in_file("pyproject.toml", shared, edits)
    expect(repo, "checks", both + others)


def test_mypy(repo):
    old, tests = "[mypy-old.*]\nignore_errors = True\n", "[mypy-*.tests]\nignore_errors = False\n"
    ini = [
        ("", "ignore_missing_imports = True", "warn_unreachable = True"),
        ("", "misc, ", ""),
        ("", old, ""),
        ("", old, f"[mypy-new.*]\ndisallow_any_explicit = True\n{old}"),
        ("changed mypy.strict", "strict = True", "strict = False"),
        ("changed", "strict = True\n", ""),
        ("changed", "{1,2}", "{1"),
        ("changed", "old.*", "*"),
        ("changed", tests, ""),
    ]
    lax = '[[tool.mypy.overrides]]\nmodule = ["a", "b"]\nignore_errors = true\n'
    toml = [
        ("", '"a", "b"', '"a"'),
        ("", '"c"', '["c", "d"]'),
        ("", lax, ""),
        ("", lax, f'{lax}[[tool.mypy.overrides]]\nmodule = "e"\ndisallow_any_expr = true\n'),
        ("changed", '"a", "b"', '"a", "b", "d"'),
        ("changed", '"c"', '"d"'),
        ("changed", 'module = "c"\n', ""),
        ("changed", lax, lax + lax.replace('["a", "b"]', '"*"')),
    ]
    edits = in_file("mypy.ini", MYPY_INI, ini) + in_file("setup.cfg", MYPY_INI, ini)
    edits += [
        ("changed", "mypy.ini", MYPY_INI, old + tests, tests + old),
        ("changed; changed", "setup.cfg", MYPY_INI, old + tests, tests + old),
    ]
    expect(repo, "checks", edits + in_file("pyproject.toml", MYPY_TOML, toml))


CONFLICT = '[[tool.mypy.overrides]]\nmodule = "a"\nignore_errors = false\n'
SKIPPED_BY_MYPY = [
    ("pyproject.toml", MYPY_TOML, MYPY_TOML + CONFLICT),
    ("pyproject.toml", MYPY_TOML, "\ufeff" + MYPY_TOML),
    ("mypy.ini", MYPY_INI, "\ufeff" + MYPY_INI),
    ("setup.cfg", MYPY_INI, "name = a\n" + MYPY_INI),
    ("setup.cfg", MYPY_INI, MYPY_INI + "[metadata]\nname = a\nName = a\n"),
]


def test_an_edit_that_makes_mypy_skip_its_file(repo):
    expect(repo, "checks", [("hidden", name, old, old, new) for name, old, new in SKIPPED_BY_MYPY])


@pytest.mark.parametrize(("name", "old", "new"), SKIPPED_BY_MYPY[::4])
def test_mypy_really_skips_such_a_file(tmp_path, name, old, new):
    pytest.importorskip("mypy")
    script = (
        "from mypy.main import process_options\n"
        "print(process_options(['-c', ''])[1].disallow_untyped_defs)"
    )
    for content, is_strict in ((old, "True"), (new, "False")):
        (tmp_path / name).write_text(content)
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
        assert done.stdout.decode().strip() == is_strict


def test_other_python_tools(repo):
    pytest_ini = [
        ("", "-q", "-q --strict-markers\nxfail_strict = true"),
        ("", "  ignore::UserWarning\n", ""),
        ("", "UserWarning", "UserWarning\n  error::DeprecationWarning"),
        ("changed", "error\n  ignore::UserWarning", "ignore::UserWarning\n  error"),
        ("changed", "  error\n", ""),
        ("changed", "UserWarning", "Warning"),
        ("changed", "UserWarning", "UserWarning\n  error::src.exits.Early"),
        ("changed", "-q", "-q --strict-markers --co"),
    ]
    flake8 = "[flake8]\nignore = E1,\n  E2\nmax-complexity = 10\n"
    pyright = '{"typeCheckingMode": "basic", "reportA": false, "reportB": "warning"}'
    coverage = "[report]\nfail_under = 80\nomit = tests/*\n"
    edits = [
        *in_file("pytest.ini", PYTEST, pytest_ini),
        ("", "tox.ini", flake8, ("E1,\n  E2", "10"), ("E2", "8")),
        ("changed", ".flake8", flake8, "10", "-1"),
        ("changed", ".flake8", flake8, "ignore = E1,\n  E2\n", ""),
        ("", ".pylintrc", "[MAIN]\ndisable = a,b\n", "a,b", "a"),
        (
            "changed",
            ".pylintrc",
            "[A]\ndisable=all\nenable=a\n",
            "disable=all\nenable=a",
            "enable=a\ndisable=all",
        ),
        (
            "",
            "pyrightconfig.json",
            pyright,
            ("basic", "false", "warning"),
            ("strict", "true", "error"),
        ),
        ("changed", "pyrightconfig.json", pyright, '"reportB"', '"reportC": "warning", "reportB"'),
        ("changed", "pyrightconfig.json", pyright, "basic", "off"),
        ("", ".coveragerc", coverage, "80", "90.5"),
        ("changed", ".coveragerc", coverage, "80", "nan"),
        ("changed", ".coveragerc", coverage, "omit = tests/*\n", ""),
    ]
    expect(repo, "checks", edits)


def test_javascript_tools(repo):
    tsconfig = [
        ("", "false", 'true, "noUncheckedIndexedAccess": true'),
        ("", ', "skipLibCheck": true', ""),
        ("", '"a", ', ""),
        ("changed compilerOptions.noCheck", "false", 'true, "noCheck": true'),
        ("changed", "false", 'true, "strictNullChecks": false'),
        ("changed", ', "exclude": ["a", "b"]', ""),
        ("changed", '"exclude"', '"include": ["src"], "exclude"'),
    ]
    eslint = [
        ("", 'eqeqeq: "warn"', '// At last.\neqeqeq: "error", "no-eval": 2'),
        ("", '"no-var": 0, ', ""),
        ("", '["warn", 4]', '["error", 4]'),
        ("changed rules.eqeqeq", '"warn"', '"off"'),
        ("changed", '["warn", 4]', '["error", 40]'),
        ("changed", "eqeqeq", 'semi: "warn", eqeqeq'),
        ("changed", "eqeqeq", 'semi: ["error", {all: false}], eqeqeq'),
        ("changed", ('"warn"', "src/"), ('"error"', "none/")),
        ("changed", '"warn"', '(process.exit(0), "error")'),
        ("changed", 'curly: "warn"', 'curly: "error"'),
    ]
    jest = '{"jest": {"coverageThreshold": {"global": {"lines": 80}}}}'
    mappings = '{"jest": {"projects": [{"moduleNameMapper": {"a": "1", ".": "2"}}]}}'
    biome = '{"linter": {"rules": {"style": {"useConst": "off"}}}}'
    edits = [
        *in_file("tsconfig.json", TSCONFIG, tsconfig),
        *in_file("eslint.config.mjs", ESLINT, eslint),
        ("", ".eslintrc.yml", "rules: {eqeqeq: 1}\n", "1", "2"),
        ("", "biome.json", biome, "off", "warn"),
        ("", "package.json", jest, "80", "90"),
        ("changed", "package.json", mappings, '"a": "1", ".": "2"', '".": "2", "a": "1"'),
        ("changed", "package.json", jest, "80", "-900"),
        ("changed", "package.json", jest, '"global"', '"./src": {"lines": 1}, "global"'),
        ("", ".prettierignore", "a\nb\n!b/c\n", "a\n", ""),
        ("changed", ".prettierignore", "a\nb\n!b/c\n", "!b/c\n", ""),
        ("changed", ".prettierignore", "a\nb\n", "a", "src"),
    ]
    expect(repo, "checks", edits)


def test_tools_of_other_languages(repo):
    golangci = [
        ("", "[govet]", "[govet, gosec]"),
        ("", "    - errcheck\n", ""),
        ("", "      - {path: a, linters: [govet]}\n", ""),
        ("changed", "- errcheck", "- errcheck\n    - unused"),
        ("changed", "path: a, ", ""),
        ("changed", "  enable", "  default: none\n  enable"),
    ]
    phpstan = [
        ("", ("6", "3"), ("max", "2")),
        ("", ("3", "\t\t-\n\t\t\tmessage: '#^Two$#'\n\t\t\tcount: 1\n"), ("2", "")),
        ("changed parameters.level", "6", "5"),
        ("changed", "3", "4"),
        ("changed", "\t\t\tcount: 3\n", ""),
        ("changed", "^Two$", "."),
        ("unread", "6", "&a 6"),
    ]
    cargo = '[lints.clippy]\nall = { level = "warn", priority = -1 }\npanic = "allow"\n'
    rubocop = "Style/A:\n  Enabled: false\nMetrics/B:\n  Max: 20\n"
    editorconfig = "[*.cs]\ndotnet_diagnostic.CA1.severity = warning\n"
    psalm = "<files><file src='a'><A><code>x</code><code>y</code></A></file></files>"
    edits = [
        *in_file(".golangci.yml", GOLANGCI, golangci),
        *in_file("phpstan.neon", BASELINE, phpstan),
        ("", "Cargo.toml", cargo, ("warn", 'panic = "allow"'), ("deny", 'todo = "forbid"')),
        ("changed", "Cargo.toml", cargo, "-1", "1"),
        ("changed", "Cargo.toml", cargo, "panic", 'correctness = "warn"\npanic'),
        ("", ".rubocop.yml", rubocop, ("Style/A:\n  Enabled: false\n", "20"), ("", "10")),
        ("changed", ".rubocop.yml", rubocop, "Metrics/B:\n  Max: 20\n", ""),
        ("", ".rubocop_todo.yml", rubocop, "Metrics/B:\n  Max: 20\n", ""),
        ("", ".editorconfig", editorconfig, "warning", "error"),
        ("", "phpunit.xml", "<phpunit a='1'/>", "/>", " failOnWarning='true'/>"),
        ("changed", "phpunit.xml", "<phpunit failOnRisky='true'/>", "true", "false"),
        ("", "psalm-baseline.xml", psalm, "<code>y</code>", ""),
        ("changed", "psalm-baseline.xml", psalm, "y<", "z<"),
        ("", "deny.toml", '[advisories]\nignore = ["A", "B"]\n', '"A", ', ""),
        ("changed", "deny.toml", '[advisories]\nignore = ["A"]\n', '"A"', '"A", "B"'),
        ("", ".trivyignore", "CVE-1\nCVE-2\n", "CVE-1\n", ""),
    ]
    expect(repo, "checks", edits)


def test_a_group_of_the_users_own_asks_for_a_stricter_setting_too(repo):
    policy = '[protect.lint.keys]\n"ruff.toml" = ["lint"]\n'
    expect(repo, "lint", [("changed", "ruff.toml", RUFF, '"F"', '"F", "B"')], policy)


def test_the_table_is_well_formed():
    directions = set(Tool._fields) - {"files", "first_hides", "scale", "synonyms", "failing"}
    for name, tool in tools().items():
        keys = [key for direction in directions for key in getattr(tool, direction) if key]
        assert not any(map(syntax_problem, keys)), name
        assert bool(tool.severities) == (tool.failing in tool.scale), name
        assert set(tool.synonyms.values()) <= set(tool.scale), name


def test_a_tools_first_table_passes_where_it_hides_nothing(repo):
    project = '[project]\nname = "dates"\n'
    tables = (
        "[tool.mypy]\nstrict = true\n"
        '[tool.ruff.lint]\nextend-select = ["B"]\nignore = ["F"]\n'
        "[tool.pytest.ini_options]\nxfail_strict = true\n"
    )
    manifests = ("pyproject.toml", "app/pyproject.toml")
    before = dict.fromkeys(manifests, project) | {"tox.ini": "[pytest]\nfilterwarnings = error\n"}
    findings = repo.judge(before, dict.fromkeys(manifests, project + tables)).findings
    at_root, below = ({f["subject"] for f in findings if f["path"] == path} for path in manifests)
    assert at_root == {"tool.ruff.lint.ignore", "tool.pytest.ini_options.xfail_strict"}
    assert below == at_root | {"tool.mypy.strict", "tool.ruff.lint.extend-select"}
