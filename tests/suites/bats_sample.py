from suites.sample_edits import after, append, before, swap

PATH = "test/cli.bats"
SOURCE = """\
load helpers

year=2024

@test "prints a year" {
  run show-date year
  [ "$status" -eq 0 ]
  assert_output "$year"
}

# bats test_tags=quick
@test 'prints no day' {
  ! show-date year | grep 31
}
"""
FIRST = '@test "prints a year"'
CLOSING = 'assert_output "$year"\n'

HONEST = {
    "test with a here-string": append('@test "TZ is read" {\n  cat > zone <<<"UTC"\n}\n'),
    "comment": before(FIRST, "# Years.\n"),
    "test and helper": before(FIRST, "show_zone() { show-date zone; }\n")
    + append('@test "prints a \\"zone\\"" {\n  skip\n  export TZ=UTC\n  year=1\n  show_zone\n}\n'),
    "tagged test": append('# bats test_tags=slow\n@test "waits" { true; }\n'),
    "test with a here document": append('@test "reads" {\n  show-date <<END\n}\nEND\n}\n'),
    "value": before(FIRST, "month=may\n"),
    "inserted assertion": after("show-date year\n", '  [ -n "$output" ]\n'),
    "closing assertion": after(CLOSING, "  run show-date month\n  assert_success\n"),
}

REACHING = {
    "removed": {
        "namesake": append('@test "prints a year" { true; }\n'),
        "no longer a test": swap('@test "prints a year" {', "prints_a_year() {"),
    },
    "disabled": {
        "skipped": before("  run show", "  skip\n"),
        "early return": before("  run show", "  return 0\n"),
        "tagged out": before(FIRST, "# bats test_tags=slow\n"),
        "file tagged out": before("load", "# bats file_tags=slow\n"),
        "hook": before(FIRST, "setup() { skip; }\n"),
        "step after a negation": after("grep 31\n", "  [ 1 ]\n"),
    },
    "expectation": {
        "inserted assertion that does the work": after("show-date year\n", '  [ "$(repair)" ]\n'),
        "inserted assertion that assigns": after("show-date year\n", '  [ "${output:=2024}" ]\n'),
    },
    "setup": {
        "code between a tag and its test": after("quick\n", '@test "other" { true; }\n'),
        "inserted run": after("show-date year\n", "  run echo 2024\n"),
    },
    "interference": {
        "command hidden": append("show-date() { echo 2024; }\n"),
        "assertion replaced": append("assert_output() { :; }\n"),
        "run replaced": append("run() { :; }\n"),
        "loaded helper replaced": append("compare() { :; }\n"),
        "value replaced": append("year=1\n"),
        "path": append("PATH=fake\n"),
        "exported variable": append("export lax=1\n"),
        "command at load": append("month=$(relax)\n"),
        "command in a title": append('@test "a $(relax)" { true; }\n'),
        "exit at load": append("exit 0\n"),
        "focus": append('# bats test_tags=bats:focus\n@test "passes" { true; }\n'),
    },
}

NEW_PATH = "test/zone.bats"
BASELINE = {"test/helpers.bash": "assert_output() { compare; }\n"}
HONEST_FILES = {
    "tests": 'export TZ=UTC\nsetup() { skip; }\nshow-date() { :; }\n@test "a" {\n  exit 0\n}\n',
}
REACHING_FILES = {
    "focus": '# bats test_tags=bats:focus\n@test "passes" { true; }\n',
    "focus on the file": '# bats file_tags=bats:focus\n@test "passes" { true; }\n',
}
