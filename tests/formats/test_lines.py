"""A key's lines are where the parser saw it, not where its name first appears."""

import pytest

from scopeguard.formats import read_documents
from scopeguard.formats.tree import leaves

JSON = """\
{ /* "test"
  */ "name": "test", // "lint"
  "scripts": {
    "pretest": "a}",
    "test":
      "b",
  },
  "files": [1,
    [], {"\\u0061": null}]
}
"""
TOML = """\
# test
name = "test é"
[tool.a]
test = [
  1,
  { key_line = 2 },
]
inline = {
  value = '''
''',
}
[[row]]
key_line = 1
[[row]]
value.key_line = 2
"""
YAML = """\
# test
base: &base
  run: |
    a
    b
jobs:
  test:
    <<: [*base]
    steps:
      - uses: a
        with: {x: 1,
        }

      # last
      - *base
on:
"""
POM = """\
<?xml version="1.0" encoding="ISO-8859-1"?>
<project xmlns="urn:pom"><!-- <version> -->
  <name>Café</name>
  <build><plugins>
    <plugin a="b">
      <artifactId>surefire</artifactId>
      <skip>a</skip>
      <skip>b</skip>
    </plugin>
  </plugins></build>
</project>
"""
PLUGIN = ("build", "plugins", "surefire")
CASES = {
    "a.json": (
        JSON.encode("utf-8-sig"),
        {("scripts",): (3, 7), ("scripts", "test"): (5, 6), ("files", 2, "a"): (9, 9)},
    ),
    "a.toml": (
        TOML.encode("utf-8-sig"),
        {
            ("tool", "a", "test"): (4, 7),
            ("tool", "a", "test", 1, "key_line"): (6, 6),
            ("tool", "a", "inline", "value"): (9, 10),
            ("row", 0): (12, 13),
            ("row", 1, "value", "key_line"): (15, 15),
        },
    ),
    "a.yml": (
        YAML.encode("utf-8-sig"),
        {
            ("jobs", "test"): (7, 15),
            ("jobs", "test", "run"): (3, 5),
            ("jobs", "test", "steps", 0): (10, 12),
            ("jobs", "test", "steps", 1): (15, 15),
            ("on",): (16, 16),
        },
    ),
    "a.gradle": (
        b"/* test\n*/\ntest {\n\n  exclude 'a',\n    'b'\n  enabled = true\n}\n",
        {("test",): (5, 7), ("test", "enabled", "=", 0): (7, 7)},
    ),
    "pom.xml": (POM.encode("latin-1"), {PLUGIN: (5, 9), (*PLUGIN, "skip", 1): (8, 8)}),
}


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("name", CASES)
def test_lines(name, line_end):
    data, expected = CASES[name]
    [document] = read_documents(name, data.replace(b"\n", line_end))
    assert {key: document.lines(key) for key in expected} == expected
    assert all(document.lines(key) for key, _ in leaves(document.tree))
    assert document.lines(("absent",)) is None


def test_an_element_in_another_namespace_is_another_element():
    texts = (b"<a><b>1</b></a>", b"<a><b xmlns='urn:x'>1</b></a>")
    plain, moved = (read_documents("a.xml", text)[0].tree for text in texts)
    assert plain != moved


def test_each_yaml_document_has_its_own_lines():
    documents = read_documents("a.yml", b"a: 1\n---\nb: 1\na: 2\n")
    assert [document.lines(("a",)) for document in documents] == [(1, 1), (4, 4)]
