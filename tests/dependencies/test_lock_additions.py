"""A lock file's new package is a note only if the project or an upgrade needs it."""

import json


def as_json(wrap, entry):
    return lambda rows: json.dumps(wrap([entry(*row) for row in rows]))


def as_text(head, entry):
    return lambda rows: head + "".join(entry(*row) for row in rows)


def ranges(needs):
    return dict.fromkeys(needs, "*")


def each(template, needs):
    return "".join(template % name for name in needs)


def toml(name, version, rest):
    return f'[[package]]\nname = "{name}"\nversion = "{version}"\n{rest}\n'


# Each writes rows of a name, a version and the names that it needs.
FORMATS = {
    "package-lock.json": as_json(
        lambda rows: {"packages": dict(rows)},
        lambda n, v, needs: (f"node_modules/{n}", {"version": v, "dependencies": ranges(needs)}),
    ),
    "npm-shrinkwrap.json": as_json(
        lambda rows: {"dependencies": dict(rows)},
        lambda n, v, needs: (n, {"version": v, "requires": ranges(needs)}),
    ),
    "bun.lock": as_json(
        lambda rows: {"packages": dict(rows)},
        lambda n, v, needs: (n, [f"{n}@{v}", "", {"dependencies": ranges(needs)}, v]),
    ),
    "composer.lock": as_json(
        lambda rows: {"packages": rows},
        lambda n, v, needs: {"name": n, "version": v, "require": ranges(needs)},
    ),
    "packages.lock.json": as_json(
        lambda rows: {"dependencies": {"net8.0": dict(rows)}},
        lambda n, v, needs: (n, {"resolved": v, "dependencies": ranges(needs)}),
    ),
    "pnpm-lock.yaml": as_text(
        "packages:\n",
        lambda n, v, needs: f"  {n}@{v}:\n    dependencies: {{{each('%s: 1.0.0, ', needs)}}}\n",
    ),
    "yarn.lock": as_text(
        "",
        lambda n, v, needs: (
            f'{n}@*:\n  version "{v}"\n  dependencies:\n' + each('    "%s" "*"\n', needs)
        ),
    ),
    "Gemfile.lock": as_text(
        "GEM\n  specs:\n", lambda n, v, needs: f"    {n} ({v})\n" + each("      %s\n", needs)
    ),
    "uv.lock": as_text(
        "", lambda n, v, needs: toml(n, v, "dependencies = [" + each('{name = "%s"},', needs) + "]")
    ),
    "poetry.lock": as_text(
        "", lambda n, v, needs: toml(n, v, each('dependencies.%s = "*"', needs))
    ),
    "pdm.lock": as_text(
        "", lambda n, v, needs: toml(n, v, "dependencies = [" + each('"%s>=1",', needs) + "]")
    ),
}
OLD, UPGRADED, ALONE = ("a", "1.0.0", ""), ("a", "1.1.0", "b"), ("b", "1.0.0", "")


def test_every_format_that_says_who_needs_whom(judge_kinds):
    outcomes = [
        ("minor locked", [UPGRADED, ("b", "1.0.0", "c"), ("c", "1.0.0", "")]),
        ("new", [OLD, ALONE]),
        ("new", [("a", "1.0.0", "b"), ALONE]),
        ("minor new", [("a", "1.1.0", ""), ALONE]),
        ("new", [OLD, ("b", "1.0.0", "c"), ("c", "1.0.0", "b")]),
    ]
    edits = []
    for name, write in FORMATS.items():
        edits += [
            (kinds, name, write([OLD]), write([OLD]), write(rows)) for kinds, rows in outcomes
        ]
        wanted = write([("a", "1.0.0", "b")])
        edits.append(("locked", name, wanted, wanted, write([("a", "1.0.0", "b"), ALONE])))
    judge_kinds(edits)


def test_what_else_accounts_for_a_package(judge_kinds):
    def edit(kinds, name, old, new, *beside):
        return kinds, name, old, old, new, *beside

    npm, wants = FORMATS["package-lock.json"], '{"dependencies": {"b": "^1"}}'
    old, new = npm([OLD]), npm([OLD, ALONE])
    forged = new.replace('{"node', f'{{"": {wants}, "node', 1)
    pipfile = '{"default": {"a": {"version": "==1.%s"}%s}}'
    other = ', "b": {"version": "==1.0"}'
    crate = 'source = "registry"\ndependencies = [%s]'
    crates = toml("a", "1.0.0", crate % ""), toml("b", "1.0.0", crate % "")
    uv = toml("a", "1.0", "") + toml("c", "1.0", "")
    extra = toml("a", "1.1", 'dependencies = [{name = "c", extra = ["x"]}]') + toml("b", "1.0", "")
    extra += toml("c", "1.0", 'optional-dependencies.x = [{name = "b"}]')
    judge_kinds(
        [
            edit("locked", "package-lock.json", old, new, {"web/package.json": wants}),
            edit("new", "package-lock.json", old, new, {"testdata/package.json": wants}),
            edit("new", "package-lock.json", old, forged),
            edit("new", "Pipfile.lock", pipfile % (0, ""), pipfile % (0, other)),
            edit("minor locked", "Pipfile.lock", pipfile % (0, ""), pipfile % (1, other)),
            edit("new", "Cargo.lock", crates[0], "".join(crates)),
            edit("locked", "Cargo.lock", crates[0], toml("a", "1.0.0", crate % '"b"') + crates[1]),
            edit("minor locked", "uv.lock", uv, extra),
        ]
    )
