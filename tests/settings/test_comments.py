"""A comment passes in every file of settings that can be parsed, if it is only a comment."""

from settings.edits import expect

SHELL = "#!/bin/sh -e\npytest \\\n  tests\ncat <<END\nab\nEND\necho ${#A} done\n"
NOX = 'import nox\n\n\ndef tests(session):\n    session.run("pytest", """a\nb""")\n'
JEST = "module.exports = () => {\n  return { bail: 1, x: `a\nb` };\n};\n"
VITE = "export default { test: { bail: 1 } };\n"


def test_data_files(repo):
    files = {
        "tox.ini": ("[testenv]\ncommands =\n  pytest\n", "; Why.\n"),
        "nextest.toml": ("[profile.ci]\nretries = 0\n", "# Why.\n"),
        "codecov.yml": ("coverage: {precision: 2}\n", "# Why.\n"),
        "knip.jsonc": ('{"entry": ["a"]}\n', "// Why.\n"),
        "phpunit.xml.dist": ("<phpunit><a/></phpunit>\n", "<!-- Why. -->\n"),
        "phpstan.neon.dist": ("parameters:\n\tlevel: 8\n", "# Why.\n"),
        ".shellcheckrc": ("disable=SC1\n", "# Why.\n"),
        "sonar-project.properties": ("sonar.sources=src\n", "# Why.\n"),
    }
    edits = [
        ("", name, text, text, f"{comment}\n{text}") for name, (text, comment) in files.items()
    ]
    edits += [
        ("changed testenv.commands", "tox.ini", files["tox.ini"][0], "pytest", "# pytest"),
        ("unread", ".rubocop.yml", "A: {Max: 1}\n", "A:", "# <% exit %>\nA:"),
        ("changed", "a.runsettings", "<r><a>1</a><b/><a>2</a></r>", "<b/><a>2</a>", "<a>2</a><b/>"),
        ("changed", ".rspec", "--color\n", "--color", "# Why.\n--color"),
    ]
    expect(repo, "checks", edits)


def test_programs(repo):
    edits = [
        ("", "test.sh", SHELL, ("pytest", "done"), ("\n# Usage: all.\npytest", "done # at last")),
        ("changed", "test.sh", SHELL, "pytest", "# pytest"),
        ("changed", "test.sh", SHELL, " -e", ""),
        ("changed", "test.sh", SHELL, "#!", "# First.\n#!"),
        ("changed", "test.sh", SHELL, "  tests", "  # All.\n  tests"),
        ("changed", "test.sh", SHELL, "ab\n", "ab\n# More.\n"),
        ("changed", "test.sh", SHELL, "ab\n", "\nab\n"),
        ("changed", "test.sh", SHELL, "done", "done#1"),
        ("changed", "test.sh", SHELL, SHELL, SHELL.replace("\n", "\r\n")),
        (
            "",
            "noxfile.py",
            NOX,
            ("import", "    session"),
            ("# Ours.\nimport", "    # All.\n    session"),
        ),
        ("", "noxfile.py", NOX, NOX, "\ufeff# Ours.\r\n" + NOX.replace("\n", "\r\n")),
        ("changed", "noxfile.py", NOX, "import", "# coding: utf-7\nimport"),
        ("changed", "noxfile.py", NOX, "import", "# Ours.\rexit()\nimport"),
        (
            "changed",
            "noxfile.py",
            NOX,
            "import",
            '# /// script\n# dependencies = ["a"]\n# ///\nimport',
        ),
        ("changed", "noxfile.py", NOX, "\nb", "\n\nb"),
        ("changed", "noxfile.py", NOX, "def tests", "# Ours.\ndef tests("),
        (
            "",
            "jest.config.js",
            JEST,
            ("module", "bail"),
            ("/** Ours. */\nmodule", "/* one */ bail"),
        ),
        ("changed", "jest.config.js", JEST, "return ", "return /*\n*/ "),
        ("changed", "jest.config.js", JEST, "module", "// Ours.\u2028process.exit()\nmodule"),
        ("changed", "jest.config.js", JEST, "\nb", "\n// c\nb"),
        ("", "vite.config.ts", VITE, "export", "// Ours.\nexport"),
        ("changed test", "vite.config.ts", VITE, "1", "0"),
        ("", ".simplecov", "minimum_coverage 90\n", "90", "90 # for now"),
    ]
    expect(repo, "checks", edits)
