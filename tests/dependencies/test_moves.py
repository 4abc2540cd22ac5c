"""A manifest that moves, or that lies among the tests, is judged as a manifest."""

PACKAGE = '{"name": "NAME", "scripts": {"test": "jest"},\n"dependencies": {\n"tick": "^2.1.0"}}\n'
PACKAGE += "\n" * 40


def package(place, name, version="2.1.0"):
    manifest = PACKAGE.replace("NAME", name).replace("2.1.0", version)
    return {f"{place}/package.json": manifest, f"{place}/index.js": f"export const {name} = 1\n"}


def kinds(verdict):
    return {(f["path"], f["rule"], f["kind"]) for f in verdict.findings}


def test_a_moved_manifest_is_compared_with_its_old_self(repo):
    before = {"package.json": '{"workspaces": ["packages/*"]}'}
    for name in "abc":
        before |= package(f"packages/{name}", name)
    after = dict.fromkeys(before.keys() - {"package.json"})
    after |= package("packages/same", "a")
    after |= package("packages/minor", "b", "2.2.0")
    after |= package("packages/major", "c", "3.0.0")
    assert kinds(repo.judge(before, after)) == {
        ("packages/minor/package.json", "dependencies", "minor"),
        ("packages/major/package.json", "dependencies", "major"),
    }


def test_a_move_that_changes_what_a_manifest_applies_to(repo):
    before = {"package.json": '{"workspaces": ["packages/*"]}'}
    for place, name in {"packages/a": "a", "packages/b": "b", "testdata/c": "c"}.items():
        before |= package(place, name)
    after = dict.fromkeys(before.keys() - {"package.json", "packages/b/index.js"})
    after |= package("attic/a", "a")  # out of the workspace
    after["packages/alone/package.json"] = before["packages/b/package.json"]
    after |= package("packages/c", "c")  # its dependencies were never reviewed
    assert kinds(repo.judge(before, after)) >= {
        ("attic/a/package.json", "dependencies", "moved"),
        ("packages/alone/package.json", "dependencies", "moved"),
        ("packages/c/package.json", "dependencies", "new"),
    }


def test_a_manifest_among_the_tests(repo):
    project = '<Project><ItemGroup><PackageReference Include="A" Version="1.0" /></ItemGroup>'
    before = {"tests/requirements.txt": "a==1.0\n", "tests/A/A.csproj": f"{project}</Project>"}
    after = {path: text.replace("1.0", "1.1") for path, text in before.items()}
    assert kinds(repo.judge(before, after)) == {(path, "dependencies", "minor") for path in after}
    hiding = f'{project}<ItemGroup><Compile Remove="*.cs" /></ItemGroup></Project>'
    assert "dependencies:tests/A/A.csproj" in repo.judge({}, {"tests/A/A.csproj": hiding}).failing
