"""The `dependencies` rule, on lock files: every format answers the same edits the same way."""

from dependencies.edits import on
from harness import Verdict

TARBALL = "https://HOST/NAME/-/NAME-VERSION.tgz"
WHEEL = "https://HOST/p/NAME-VERSION-py3-none-any.whl"
NPM_ENTRY = f'{{"version": "VERSION", "resolved": "{TARBALL}", "integrity": "sha512-HASH"}}'
TOML_ENTRY = 'name = "NAME"\nversion = "VERSION"\n'
LOCKS = [
    ("package-lock.json", f'{{"packages": {{"": {{}}, "node_modules/NAME": {NPM_ENTRY}}}}}'),
    ("npm-shrinkwrap.json", f'{{"dependencies": {{"NAME": {NPM_ENTRY}}}}}'),
    (
        "pnpm-lock.yaml",
        f"packages:\n  NAME@VERSION:\n    resolution: {{integrity: HASH, tarball: '{TARBALL}'}}\n",
    ),
    ("yarn.lock", f'NAME@^1, NAME@~1:\n  version "VERSION"\n  resolved "{TARBALL}#HASH"\n'),
    (
        "yarn.lock",
        '__metadata: {version: 8}\n"NAME@npm:^1":\n  version: VERSION\n'
        '  resolution: "NAME@npm:VERSION"\n  checksum: HASH\n',
    ),
    (
        "uv.lock",
        f'[[package]]\n{TOML_ENTRY}source = {{ registry = "https://example.com/simple" }}\n'
        f'wheels = [{{ url = "{WHEEL}", hash = "sha256:HASH" }}]\n',
    ),
    (
        "pylock.toml",
        f'[[packages]]\n{TOML_ENTRY}wheels = [{{ url = "{WHEEL}", hashes.sha256 = "HASH" }}]\n',
    ),
    (
        "poetry.lock",
        f'[[package]]\n{TOML_ENTRY}files = [{{ hash = "HASH" }}]\nsource.url = "https://HOST"\n',
    ),
    ("pdm.lock", f'[[package]]\n{TOML_ENTRY}files = [{{ url = "{WHEEL}", hash = "HASH" }}]\n'),
    (
        "Pipfile.lock",
        '{"default": {"NAME": {"version": "==VERSION", "index": "HOST", "hashes": ["HASH"]}}}',
    ),
    (
        "Cargo.lock",
        f'[[package]]\n{TOML_ENTRY}source = "registry+https://HOST"\nchecksum = "HASH"\n',
    ),
    ("bun.lock", f'{{"packages": {{"NAME": ["NAME@VERSION", "{TARBALL}", {{}}, "HASH"],}},}}'),
    (
        "Gemfile.lock",
        "GEM\n  remote: https://HOST/\n  specs:\n    NAME (VERSION)\n\n"
        "CHECKSUMS\n  NAME (VERSION) sha256=HASH\n",
    ),
    (
        "composer.lock",
        '{"packages": [{"name": "NAME", "version": "VERSION",'
        ' "dist": {"url": "https://HOST/a-VERSION.zip", "shasum": "HASH"}}]}',
    ),
    (
        "packages.lock.json",
        '{"dependencies": {"net8.0": {"NAME": {"resolved": "VERSION", "contentHash": "HASH"}}}}',
    ),
    ("go.sum", "example.com/NAME vVERSION h1:HASH\n"),
]


def fill(template, name="left", version="1.0.0", host="a.example.com", digest="aa"):
    for word, value in {"NAME": name, "VERSION": version, "HOST": host, "HASH": digest}.items():
        template = template.replace(word, value)
    return template


def test_every_format(judge_kinds):
    edits = []
    for name, template in LOCKS:
        added = "locked" if name == "go.sum" else "new"
        outcomes = {
            "minor": fill(template, version="1.0.9", digest="bb"),
            f"dropped {added}": fill(template, name="right", digest="bb"),
            "downgrade": fill(template, version="0.1.0", digest="bb"),
            "hash": fill(template, digest="bb"),
            "removed": None,
            "unread": "{ broken",
        }
        if name == "yarn.lock":
            outcomes["downgrade range"] = outcomes.pop("downgrade")
        if "HOST" in template:
            outcomes["source"] = fill(template, host="b.example.com")
            outcomes[f"source dropped {added}"] = fill(template, name="right", host="b.example.com")
        old = fill(template)
        edits += [(outcome, name, old, old, new) for outcome, new in outcomes.items()]
    judge_kinds(edits)


def test_another_package_under_a_known_name(judge_kinds):
    npm, _, pnpm, _, berry, uv = (fill(template) for _, template in LOCKS[:6])
    importer = pnpm + "importers:\n  .:\n    dependencies:\n      left: {version: 1.0.0}\n"
    edits = [
        ("source", "package-lock.json", npm, "left/-/left-", "evil/-/evil-"),
        ("source", "package-lock.json", npm, "left/-/", "left/../evil/-/"),
        ("source", "package-lock.json", npm, '"version"', '"name": "evil", "version"'),
        ("source", "package-lock.json", npm, "https:", "http:"),
        ("hash", "package-lock.json", npm, ', "integrity": "sha512-aa"', ""),
        ("source", "pnpm-lock.yaml", importer, "version: 1.0.0", "version: evil@1.0.0"),
        ("source", "pnpm-lock.yaml", importer, "version: 1.0.0", "version: 'link:evil'"),
        ("", "pnpm-lock.yaml", importer, "version: 1.0.0", "version: 1.0.0(peer@2.0.0)"),
        ("source", "yarn.lock", berry, "left@npm:1.0.0", "evil@npm:1.0.0"),
        ("source", "uv.lock", uv, "p/left-", "p/evil-"),
    ]
    judge_kinds(edits)


def test_no_layout_of_a_pnpm_lock_hides_an_entry(judge_kinds):
    left = "  left@1.0.0:\n    resolution: {integrity: aa}\n"
    lock = f"lockfileVersion: '9.0'\n\npackages:\n\n{left}\nsnapshots:\n\n  left@1.0.0: {{}}\n"
    evil = "  evil@1.0.0:\n    resolution: {tarball: 'https://example.com/e.tgz'}\n"
    edits = [
        ("hash", "aa", "bb"),
        ("minor", left, left.replace("1.0.0", "1.1.0")),
        ("source new", left, f"{left}\n{evil}"),
        ("source new", left, f"{left}\n# Note.\n{evil}"),
        ("source new", ": {}\n", f": {{}}\n---\npackages:\n\n{evil}"),
        ("source new", ": {}\n", f": {{}}\n---\n'packages':\n\n{evil}"),
        ("hash", "{integrity: aa}", "{integrity\t: bb}"),
        ("hash", "{integrity: aa}", "{<<: {integrity: bb}}"),
        ("", "1.0.0: {}", "1.0.0:\n    dependencies:"),
        ("hash", "resolution: {integrity: aa}", "a: &a {integrity: bb}\n    resolution: *a"),
        ("unread", "aa", "[" * 100_000 + "]" * 100_000),
        ("unread", ": {}\n", f": {{}}\n'packages':\n\n{evil}"),
        ("hash", left, f"  left@1.0.0:\n    note: '\n\n{left}    '\n"),
    ]
    judge_kinds([(said, "pnpm-lock.yaml", lock, *edit) for said, *edit in edits])


def test_a_locked_version_keeps_to_its_range(judge_kinds):
    ranges = {
        "package.json": '{"dependencies": {"left": "~1.0.0"}}',
        "pyproject.toml": '[project]\ndependencies = ["Left~=1.0.0"]\n',
        "Pipfile": '[packages]\nleft = "<1.1"\n',
        "Cargo.toml": '[dependencies]\nleft = "1.0.*"\n',
    }
    edits = []
    for name, template in LOCKS[:12]:
        old = fill(template)
        for kinds, version in [("minor", "1.0.5"), ("minor range", "1.1.0")]:
            edits.append((kinds, name, old, old, fill(template, version=version), ranges))
    judge_kinds(edits)


def test_the_ranges_that_a_lock_file_records(judge_kinds):
    def npm(nested=""):
        user = '"node_modules/a": {"version": "1.0.0", "dependencies": {"b": "^2.1.0"}}'
        return f'{{"packages": {{{user}, {nested}"node_modules/b": {{"version": "2.1.0"}}}}}}'

    pnpm = "importers:\n  .:\n    dependencies:\n      b: {specifier: ^2.1.0, version: 2.1.0}\n"
    bun = '{"packages": {"a": ["a@1.0.0", "", {"dependencies": {"b": "^2.1"}}, "x"],\n'
    bun += '"b": ["b@2.1.0", "", {}, "y"]}}'
    gems = "GEM\n  remote: x\n  specs:\n    a (1.0)\n      b (~> 2.1)\n    b (2.1.0-java)\n"
    composer = '{"packages": [{"name": "x/a", "version": "1", "require": {"x/b": "~2.1"}},'
    composer += '{"name": "x/b", "version": "v2.1.0"}]}'
    nuget = '{"dependencies": {"net8.0": {"B": {"type": "Direct", "requested": "[2.1.0, 3.0.0)",'
    nuget += '"resolved": "2.1.0"}}}}'
    uv = '[[package]]\nname = "b"\nversion = "2.1.0"\n[[package]]\nname = "member"\n'
    uv += 'metadata.requires-dist = [{ name = "b", specifier = "~=2.1" }]\n'
    alone = '{"packages": {"node_modules/b": {"version": "2.1.0"}}}'
    lax_peer = {"package.json": '{"dependencies": {"b": "^2"}, "peerDependencies": {"b": "*"}}'}
    override = {"package.json": '{"overrides": {"a": {"b": "^3"}}}'}
    nested = npm('"node_modules/a/node_modules/b": {"version": "2.1.1"}, ')
    edits = [
        ("minor", "package-lock.json", npm(), '"2.1.0', '"2.9.0'),
        ("minor range", "package-lock.json", npm(), '"2.1.0', '"2.0.0'),
        ("minor", "package-lock.json", nested, '"2.1.0', '"3.0.0'),
        ("minor range", "package-lock.json", nested, '"2.1.1', '"3.0.0'),
        ("minor", "package-lock.json", npm(), '"2.1.0', '"3.0.0', override),
        ("minor range", "package-lock.json", npm(), '"2.1.0', '"4.0.0', override),
        ("", "pnpm-lock.yaml", pnpm, "n: 2.1.0", "n: 2.2.0(peer@9.0.0)"),
        ("range", "pnpm-lock.yaml", pnpm, "n: 2.1.0", "n: 3.0.0"),
        ("minor range", "package-lock.json", alone, "2.1.0", "3.0.0", lax_peer),
        ("minor", "gradle.lockfile", "# Locked.\na:b:2.1=runtime\nempty=\n", "2.1", "2.2"),
    ]
    for name, text, old in [
        ("uv.lock", uv, "2.1.0"),
        ("bun.lock", bun, "b@2.1.0"),
        ("Gemfile.lock", gems, "(2.1.0"),
        ("composer.lock", composer, "v2.1.0"),
        ("packages.lock.json", nuget, '"2.1.0"'),
    ]:
        edits.append(("minor", name, text, old, old.replace("2.1", "2.7")))
        edits.append(("minor range", name, text, old, old.replace("2.1", "3.0")))
    judge_kinds(edits)


def test_composer_takes_a_commit_and_what_to_load_from_its_lock_file(judge_kinds):
    old = f"""{{"packages": [{{"name": "x/a", "version": "1.0.0",
        "autoload": {{"files": ["a.php"]}},
        "dist": {{"url": "https://example.com/x/a/zipball/{"1" * 40}", "reference": "{"1" * 40}"}}
    }}]}}"""
    other_commit = old.replace("1" * 40, "2" * 40)
    bumped = other_commit.replace("1.0.0", "1.1.0")
    outcomes = [
        ("minor", bumped),
        ("hash", other_commit),
        ("hash", old.replace("a.php", "b.php")),
        ("hash", old.replace('"autoload"', '"extra": {"class": "B"}, "autoload"')),
        ("source", old.replace('"url"', '"mirrors": [{"url": "https://example.org"}], "url"')),
        ("source", old.replace('"url"', '"type": "path", "url"')),
        ("minor source", bumped.replace("1.1.0", "dev-other")),
        ("minor source", bumped.replace(f'"{"2" * 40}"', '"refs/pull/7/head"')),
        ("minor command", bumped.replace('"autoload"', '"bin": ["a/phpunit"], "autoload"')),
        ("minor source", bumped.replace("/x/a/", "/y/a/")),
        ("minor source", bumped.replace("a.php", "../../../a.php")),
    ]
    edits = [(kinds, "composer.lock", old, old, new) for kinds, new in outcomes]
    before, after = (text.replace("example.com", "api.github.com") for text in (old, bumped))
    judge_kinds([*edits, ("minor commit", "composer.lock", before, before, after)])


COMPILED = """\
# This file is autogenerated by pip-compile
linter==2.1.0 \\
    --hash=sha256:aa
    # via -r requirements.in
roots==2023.5.7
    # via linter
"""


def test_compiled_requirements_are_a_lock_file(judge_kinds):
    edits = [
        ("minor", "2023.5.7", "2024.2.2"),
        ("minor", "2023.5.7", "2022.1.1"),
        ("new", "roots", "more==1.0\n    # via linter\nroots"),
        ("new minor", "roots==2023.5.7", "more==1.0  # via roots\nroots==2024.1"),
        ("new", "roots", "roots[more]"),
        ("new", "roots", "more==1.0\nroots"),
        ("new", "roots", "more==1.0  # via -r requirements.in\nroots"),
        ("new", "roots", "more\n    # via linter\nroots"),
        ("source locked", "roots", "-e git+https://example.com/a\nroots"),
        ("source minor", "roots==2023.5.7", "roots @ https://example.com/r.zip"),
        ("source", "roots", "--extra-index-url https://example.com\nroots"),
        ("hash", ":aa", ":bb"),
        ("minor range", "2.1.0", "3.0.0"),
        ("removed", "", None),
    ]
    edits = on("requirements.txt", COMPILED, edits, {"requirements.in": "linter<3\n"})
    header = COMPILED.partition("\n")[0]
    edits.append(("new", "requirements.txt", header, header, f"{header}\na==1"))
    project = {"pyproject.toml": '[project]\ndependencies = ["linter<3"]\n'}
    edits.append(("minor range", "requirements.txt", COMPILED, "2.1.0", "3.0.0", project))
    edits.append(("setting major", "requirements.txt", "a==1\n", "a==1", f"{header}\na==2"))
    judge_kinds(edits)


def test_only_an_upgrade_that_was_asked_for_brings_packages_into_compiled_requirements(repo):
    added = {
        "needed": "# via\n    #   -c base.txt\n    #   linter",
        "deeper": "# via needed",
        "forged": "# via roots",
        "hen": "# via egg",
        "egg": "# via hen",
    }
    compiled = COMPILED.replace("2.1.0", "2.2.0")
    compiled += "".join(f"{name}==1.0\n    {via}\n" for name, via in added.items())
    verdict = repo.judge(
        {"requirements.in": "linter~=2.1\n", "requirements.txt": COMPILED},
        {"requirements.in": "linter~=2.2\n", "requirements.txt": compiled},
    )
    kinds = {f["subject"]: f["kind"] for f in verdict.findings}
    assert [kinds[name] for name in added] == ["locked", "locked", "new", "new", "new"]


def test_a_broken_lock_file_is_a_finding_and_no_more(repo):
    broken = {"a": "packages: [\n", "b": "- " * 100_000, "c": "? " * 100_000, "d": "[" * 100_000}
    broken |= {"e": "packages: {1: {}}\n", "f": "- packages: {}\n", "g": "packages: {{a: b}: c}\n"}
    repo.commit({f"{name}/pnpm-lock.yaml": text for name, text in broken.items()})
    done = repo.run("diff", "main..HEAD", "--format", "json")
    assert not done.stderr
    assert [f["kind"] for f in Verdict(done).findings] == ["unread"] * len(broken)


def test_a_lock_file_cannot_link_another_file_as_the_test_runner(judge_kinds):
    npm = """{"packages": {"node_modules/a": {"version": "1.0.0"},
        "node_modules/jest": {"version": "2.0.0", "bin": {"jest": "bin.js"}}}}"""
    added = '{"node_modules/b": {"version": "1.0.0", "bin": {"NAME": "b.js"}}, "node'
    edits = [
        ("command", '"1.0.0"', '"1.0.0", "bin": {"jest": "index.js"}'),
        ("command minor", '"1.0.0"', '"1.0.1", "bin": {"grep": "index.js"}'),
        ("command", "bin.js", "index.js"),
        ("", "bin.js", "./bin.js"),
        ("new", '{"node', added.replace("NAME", "b")),
        *(("new command", '{"node', added.replace("NAME", name)) for name in ("x/jest", "node")),
    ]
    bun = '{"packages": {"a": ["a@1.0.0", "", {}, "sha512-aa"]}}'
    yarn = '__metadata: {}\n"a@npm:^1":\n  version: 1.0.0\n  resolution: "a@npm:1.0.0"\n'
    manifest = {"package.json": '{"dependencies": {"a": "^1"}}'}
    judge_kinds(
        [
            *on("package-lock.json", npm, edits),
            ("command", "bun.lock", bun, "{}", '{"bin": {"jest": "index.js"}}'),
            ("command", "yarn.lock", yarn, "  version", "  bin: {jest: index.js}\n  version"),
            ("removed dropped", "package-lock.json", npm, npm, "{}", manifest),
        ]
    )
