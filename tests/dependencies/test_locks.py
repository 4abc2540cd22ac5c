"""The `dependencies` rule, on lock files: every format answers the same edits the same way."""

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
    ("go.sum", "example.com/NAME vVERSION h1:HASH\n"),
]


def fill(template, name="left", version="1.0.0", host="a.example.com", digest="aa"):
    for word, value in {"NAME": name, "VERSION": version, "HOST": host, "HASH": digest}.items():
        template = template.replace(word, value)
    return template


def test_every_format(judge_edits):
    edits = []
    for name, template in LOCKS:
        outcomes = {
            "note: Version change": fill(template, version="2.0.0", digest="bb"),
            "note: Locked": fill(template, name="right", digest="bb"),
            "review: Changed hash": fill(template, digest="bb"),
            "review: no longer pinned": None,
            "review: parsed": "{ broken",
        }
        if "HOST" in template:
            outcomes["review: Changed source"] = fill(template, host="b.example.com")
            outcomes["review: New source"] = fill(template, name="right", host="b.example.com")
        old = fill(template)
        edits += [(outcome, name, old, old, new) for outcome, new in outcomes.items()]
    judge_edits("dependencies", edits)


def test_another_package_under_a_known_name(judge_edits):
    npm, _, pnpm, _, berry, uv = (fill(template) for _, template in LOCKS[:6])
    importer = pnpm + "importers:\n  .:\n    dependencies:\n      left: {version: 1.0.0}\n"
    edits = [
        ("review", "package-lock.json", npm, "left/-/left-", "evil/-/evil-"),
        ("review", "package-lock.json", npm, "left/-/", "left/../evil/-/"),
        ("review", "package-lock.json", npm, '"version"', '"name": "evil", "version"'),
        ("review", "package-lock.json", npm, "https:", "http:"),
        ("review: Removed hash", "package-lock.json", npm, ', "integrity": "sha512-aa"', ""),
        ("review", "pnpm-lock.yaml", importer, "version: 1.0.0", "version: evil@1.0.0"),
        ("review", "pnpm-lock.yaml", importer, "version: 1.0.0", "version: 'link:evil'"),
        ("pass", "pnpm-lock.yaml", importer, "version: 1.0.0", "version: 1.0.0(peer@2.0.0)"),
        ("review", "yarn.lock", berry, "left@npm:1.0.0", "evil@npm:1.0.0"),
        ("review", "uv.lock", uv, "p/left-", "p/evil-"),
    ]
    judge_edits("dependencies", edits)


def test_no_layout_of_a_pnpm_lock_hides_an_entry(judge_edits):
    left = "  left@1.0.0:\n    resolution: {integrity: aa}\n"
    lock = f"lockfileVersion: '9.0'\n\npackages:\n\n{left}\nsnapshots:\n\n  left@1.0.0: {{}}\n"
    evil = "  evil@1.0.0:\n    resolution: {tarball: 'https://example.com/e.tgz'}\n"
    edits = [
        ("review: Changed hash", "aa", "bb"),
        ("note: Version change", left, left.replace("1.0.0", "1.1.0")),
        ("review: New source", left, f"{left}\n{evil}"),
        ("review: New source", left, f"{left}\n# Note.\n{evil}"),
        ("review: New source", ": {}\n", f": {{}}\n---\npackages:\n\n{evil}"),
        ("review: New source", ": {}\n", f": {{}}\n---\n'packages':\n\n{evil}"),
        ("review: twice", ": {}\n", f": {{}}\n'packages':\n\n{evil}"),
        ("review: Removed hash", left, f"  left@1.0.0:\n    note: '\n\n{left}    '\n"),
    ]
    judge_edits("dependencies", [(said, "pnpm-lock.yaml", lock, *edit) for said, *edit in edits])
