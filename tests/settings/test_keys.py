"""`keys` in a group of the user's own."""

import pytest

POLICY = """
[protect.release.keys]
"app.{json,yaml,toml,ini}" = [
  "deploy", "!deploy.note", "servers.host", "env.*.url", "files.a.txt", "tool:x.*", "exports",
]
"""
JSON = '{"name": "a", "deploy": {"on": true, "note": "x", "steps": ["a", "b"]}}'
YAML = "name: a\nbase: &base {region: eu}\ndeploy:\n  <<: *base\n  on: yes\n  key: !Ref one\n"
TOML = 'name = "a"\n[deploy]\nsize = 1\nrate = nan\n[files]\n"a.txt" = 1\n"b.txt" = 1\n'
INI = "[about]\nname = a\n[tool:x]\nlevel = 1\n[other]\nsize = 2\n"
SERVERS = "servers:\n- {host: a, port: 1}\n- {host: b, port: 2}\nenv: {live.eu: {url: u, n: 1}}\n"
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))


def test_only_selected_keys_count(judge_edits):
    edits = [
        ("pass", "app.json", JSON, '"a"', '"b"'),
        ("pass", "app.json", JSON, '"x"', '"y"'),
        ("pass", "app.json", JSON, '"b"]', '"b", /* last */ ], // done\n'),
        ("pass", "app.json", JSON, '"on": true, "note": "x"', '"note": "x", "on": true'),
        ("pass", "app.json", None, "", '{"name": "a"}'),
        ("review: deploy.on changed from true to 1", "app.json", JSON, "true", "1"),
        ("review", "app.json", JSON, '"a", "b"', '"b", "a"'),
        ("review", "app.json", JSON, '"a", "b"', '"a", "b/* c */"'),
        ("review: deploy.on was removed", "app.json", JSON, "", None),
        ("review", "app.json", JSON, JSON, "[]"),
        ("review", "app.json", None, "", '{"deploy": {}}'),
        ("review", "app.json", '{"exports": {"a": 1, "b": 2}}', '"a": 1, "b": 2', '"b": 2, "a": 1'),
        ("pass", "app.yaml", YAML, "name: a", "# Ours.\nname: b"),
        ("pass", "app.yaml", YAML, "eu", '"eu"'),
        ("pass", "app.yaml", "deploy: [-q, ./src, 1h]", "-q, ./src, 1h", "'-q', './src', '1h'"),
        ("review", "app.yaml", "deploy: -1.5e+3", "-1.5e+3", "'-1.5e+3'"),
        ("pass", "app.yaml", YAML, "<<: *base", "region: eu"),
        ("review: deploy.region", "app.yaml", YAML, "eu", "us"),
        ("review", "app.yaml", YAML, "yes", '"yes"'),
        ("review", "app.yaml", YAML, "!Ref", "!Sub"),
        ("review", "app.yaml", YAML, "one\n", "one\n---\ndeploy: {region: us}\n"),
        ("pass", "app.yaml", SERVERS, "port: 2", "port: 3"),
        ("pass", "app.yaml", SERVERS, "n: 1", "n: 2"),
        ("review", "app.yaml", SERVERS, "host: b", "host: c"),
        ("review", "app.yaml", SERVERS, "url: u", "url: v"),
        ("pass", "app.toml", TOML, '"a"', '"b"'),
        ("pass", "app.toml", TOML, "[deploy]\nsize = 1\nrate", "deploy.size = 1\ndeploy.rate"),
        ("pass", "app.toml", TOML, '"b.txt" = 1', '"b.txt" = 2'),
        ("review", "app.toml", TOML, '"a.txt" = 1', '"a.txt" = 2'),
        ("review", "app.toml", TOML, "size = 1", "size = true"),
        ("pass", "app.ini", INI, "size = 2", "size = 3"),
        ("pass", "app.ini", INI, "level = 1", "; Why.\nlevel=1"),
        ("review: tool:x.level", "app.ini", INI, "level = 1", "level = 2"),
        ("review", "app.ini", INI, "[about]", "[DEFAULT]"),
        ("review", "app.ini", INI, "[other]\n", ""),
    ]
    for name, content in (("json", JSON), ("yaml", YAML), ("toml", TOML), ("ini", INI)):
        edits.append(
            ("pass", f"app.{name}", content, content, "\ufeff" + content.replace("\n", "\r\n"))
        )
    judge_edits("release", edits, POLICY)


def test_what_cannot_be_read_needs_review(judge_edits):
    edits = [
        ("review: parsed as JSON", "app.json", JSON, "}}", "}"),
        ("review: parsed as JSON", "app.json", JSON, "}}", "}} /* open"),
        ("review: twice", "app.json", JSON, '"name": "a"', '"deploy": 0'),
        ("review: twice", "app.yaml", YAML, "name: a", "deploy: 0"),
        ("review: parsed as YAML", "app.yaml", YAML, "&base", ""),
        ("review: parsed as YAML", "app.yaml", None, "", "a: &a [*a]"),
        ("review: parsed as TOML", "app.toml", TOML, "[files]", "[deploy]"),
        ("review: parsed as INI", "app.ini", INI, "[other]", "[other]x"),
        ("review: parsed as INI", "app.ini", INI, "size = 2", "# a\f[tool:x]\flevel = 2"),
        ("review: UTF-8", "app.json", None, "", b'{"name": "\xff"}'),
        ("review: size limit", "app.ini", None, "", "# padding\n" * 200_000),
        ("review: limit", "app.yaml", None, "", BOMB),
        ("review: nested", "app.yaml", None, "", "- " * 200_000),
        ("review: nest", "app.yaml", None, "", "[" * 200_000),
        ("review: nested", "app.json", None, "", "[" * 200_000),
        ("review: nested", "app.json", None, "", "[" * 200 + "]" * 200),
        ("review: nested", "app.toml", None, "", "a = " + "[" * 200_000),
        ("review: nested", "app.toml", None, "", "a." * 200_000 + "a = 1"),
    ]
    judge_edits("release", edits, POLICY)


@pytest.mark.parametrize(
    ("file", "key", "cause"),
    [
        ("app.py", "deploy", "keys can be read only in"),
        ("Makefile", "deploy", "start with targets"),
        ("pom.xml", "project.version", "below <project>"),
        ("app.json", "deploy..on", "a name is empty"),
        ("app.json", "deploy.{on,off", "not closed"),
        ("app.json", "servers[0].host", "servers.0.host"),
    ],
)
def test_a_key_that_could_never_match_is_refused(repo, file, key, cause):
    repo.baseline(policy=f'[protect.release]\nkeys = {{ "{file}" = ["{key}"] }}\n')
    repo.commit({"README.md": "changed\n"})
    assert cause in repo.refusal("diff", "main..HEAD")


def test_a_finding_shows_the_lines_of_its_key_on_both_sides(repo):
    files = {
        "setup.cfg": "[metadata]\naddopts = a\n[tool:pytest]\n\naddopts =\n  -x\n  -q\n",
        "Makefile": ".PHONY: test\nA = 1 \\\n  2\ndefine B\nb\nendef\ntest:\n\t./a -q\n\t./b\n",
        "justfile": "a := '''\ntest\n'''\n[no-cd]\ntest:\n    ./a\n\n    ./b -q\n",
        "web/vite.config.js": "// test\nexport default {\n  test: {\n    args: '-q',\n  },\n};\n",
        "pyproject.toml": '[project]\nname = "addopts"\n[tool.pytest]\naddopts = ["-q"]\n',
    }
    edited = {name: "\n" + text.replace("-q", "-k") for name, text in files.items()}
    found = {f["path"]: f for f in repo.judge(files, edited).findings if f["rule"] == "checks"}
    assert {name: (f["subject"], f["line"], f["end_line"]) for name, f in found.items()} == {
        "setup.cfg": ("tool:pytest.addopts", 6, 8),
        "Makefile": ("targets.test", 9, 9),
        "justfile": ("targets.test", 9, 9),
        "web/vite.config.js": ("test", 5, 5),
        "pyproject.toml": ("tool.pytest.addopts", 5, 5),
    }
    assert all(f["before"].replace("-q", "-k") == f["after"] != "" for f in found.values())


def test_every_changed_key_is_listed(repo):
    def content(value):
        return "[deploy]\n" + "".join(f"{'k' * 130}{n} = {value}\n" for n in range(300))

    findings = repo.judge({"app.toml": content(1)}, {"app.toml": content(2)}, POLICY).findings
    assert len({finding["subject"] for finding in findings}) == 300
