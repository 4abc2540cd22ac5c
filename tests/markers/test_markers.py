"""The `suppression` and `network` rules."""

PYTHON = "import os  # noqa: F401, E402\nimport sys\n\nvalue = load(path)  # type: ignore[misc]\n"


def test_new_suppressions_in_each_language(judge_edits):
    noted = {
        "a.py": [
            "x = 1  #NOQA",
            "# ruff: noqa",
            "x = 'a'  # noqa 'b'",
            "x = '# pragma: no cover'",
            "x  # pyright: ignore",
            "if x:  # pragma: no cover",
        ],
        "a.ts": [
            "// @ts-ignore",
            "/* eslint-disable */",
            "/*\n eslint-disable\n*/",
            "/* v8 ignore */",
        ],
        "a.go": ["f() //nolint:errcheck"],
        "a.rs": ["#![allow(warnings)]", "#[cfg_attr(test, allow(unused))]"],
        "A.java": ['@SuppressWarnings("all")', b"\0\xff\n@SuppressWarnings"],
        "a.cs": ["#pragma warning disable CS0168".encode("utf-16")],
        "a.c": ["f(); // NOLINT", "f(); // It is safe. NOLINT"],
        "run": ["#!/usr/bin/env python\nimport a  # noqa"],
    }
    quiet = {
        "a.md": ["Write `# noqa` or `// eslint-disable`."],
        "a.py": ["noqa = find('noqa')", "comment = 'é  # noqa'"],
        "a.js": ["const rule = 'eslint-disable'"],
    }
    judge_edits("suppression", new_files("note", noted) + new_files("pass", quiet))


def test_only_a_new_or_wider_suppression_counts(judge_edits):
    first, second = PYTHON.splitlines(keepends=True)[:2]
    edits = [
        ("pass", "a.py", PYTHON, first + second, second + first),
        ("pass", "a.py", PYTHON, "value", "if True:\n    value"),
        ("note", "a.py", PYTHON, "load(path)", "load(path, 2)"),
        ("pass", "a.py", PYTHON, "F401, E402", "E402"),
        ("pass", "a.py", PYTHON, "E402", "E402 for its side effect"),
        ("note", "a.py", PYTHON, "E402", "E402, E501"),
        ("note", "a.py", PYTHON, ": F401, E402", ""),
        ("note", "a.py", PYTHON, "[misc]", ""),
        ("note", "a.py", "import os  # type: ignore\n", "import os  ", ""),
        ("note", "a.py", PYTHON, second, first),
        (
            "note",
            "a.py",
            "import os  # noqa\nimport re\n",
            "  # noqa\nimport re",
            "\nimport re  # noqa",
        ),
        ("note", "a.py", "go()  # type: ignore\n", "go()", "total = price * 2"),
        ("pass", "a.py", "# ruff: noqa\nimport os\n", "import", "import re\nimport"),
        ("note", "a.ts", "// @ts-ignore\nf()\ng()\n", "f()\ng()", "g()\nf()"),
        ("note", "a.rs", "#[allow(unused)]\n", "#", "#!"),
        ("note", "a.rs", "#[allow(\n    unused,\n)]\n", "unused,", "unused,\n    warnings,"),
        ("note", "a.js", "// eslint-disable-next-line a\n", "-next-line", ""),
        ("note", "A.java", '@SuppressWarnings("unchecked")\n', "unchecked", "all"),
    ]
    judge_edits("suppression", edits)


def test_a_renamed_file_keeps_its_markers(repo):
    code = PYTHON + "import socket\n"
    before = {"src/a.py": code, "notes.txt": code + "# Only notes.\n"}
    after = dict.fromkeys(before) | {"src/b.py": code, "src/c.py": before["notes.txt"]}
    assert repo.judge(before, after).notes == {"suppression:src/c.py", "network:src/c.py"}


def test_every_suppression_is_listed_with_its_name_and_line(repo):
    findings = repo.judge({}, {"src/a.py": "import os  # noqa\n" * 30}).findings
    assert [(f["subject"], f["line"]) for f in findings] == [("noqa", n) for n in range(1, 31)]


def test_a_file_that_starts_to_use_the_network(judge_edits):
    noted = {
        "a.py": ["import os, socket", "from urllib import request", "from http.client import X"],
        "a.js": ["await fetch(url)", "import https from 'node:https'", "require('axios')"],
        "a.go": ['import (\n\t"net/http"\n)'],
        "a.rs": ["use std::net::TcpStream;"],
        "A.java": ["import java.net.http.HttpClient;"],
        "a.sh": ["x=$(curl example.com)"],
    }
    quiet = {
        "a.py": ["import urllib.parse", "from http import HTTPStatus", "import requests_toolkit"],
        "a.js": ["cache.fetch(key)", "prefetch(key)", "// We fetch() it later."],
        "a.go": ['import "net/url"'],
        "a.md": ["import socket"],
    }
    already = ("pass", "a.py", "import socket\n", "\n", "\nimport requests\n")
    judge_edits("network", [*new_files("note", noted), *new_files("pass", quiet), already])


def new_files(outcome, samples):
    return [(outcome, name, None, "", text) for name, texts in samples.items() for text in texts]
