"""Trees that git itself would never write, damage, and inputs past the limits."""

import subprocess

import pytest
from harness import WEAKENED_TESTS


def write_object(repo, kind, data):
    command = ["git", "hash-object", "-w", "--literally", "--stdin", "-t", kind]
    done = subprocess.run(command, cwd=repo.path, env=repo.env, input=data, capture_output=True)
    return done.stdout.decode().strip()


def tree(repo, *entries):
    rows = [f"{mode} {name}\0".encode() + bytes.fromhex(oid) for mode, name, oid in entries]
    return write_object(repo, "tree", b"".join(rows))


def commit(repo, tree_id, parent="main"):
    return repo.git("commit-tree", tree_id, "-p", parent, "-m", "crafted")


def under_src(repo, *entries):
    """A child of an empty-handed baseline, whose `src` holds just these entries."""
    repo.baseline({"README.md": None, "src/date.py": None, "tests/test_date.py": None})
    return "main.." + commit(repo, tree(repo, ("40000", "src", tree(repo, *entries))))


@pytest.mark.parametrize("name", ["..", ".", ".git", ".GIT ", "git~1", ".g\u200cit", "a\\..\\b"])
def test_a_name_that_escapes_the_work_tree_is_blocked(repo, name):
    inner = tree(repo, ("100644", "x", write_object(repo, "blob", b"x")))
    result = repo.diff(under_src(repo, ("40000", name, inner)))
    assert (result.verdict, result.failing) == ("blocked", {f"unsafe-path:src/{name}/x"})


@pytest.mark.parametrize(
    ("names", "fault"),
    [(["a", "a"], "duplicate"), (["b", "a"], "not sorted"), (["../AGENTS.md"], "with a slash")],
)
def test_a_malformed_tree_is_refused(repo, names, fault):
    blobs = [write_object(repo, "blob", name.encode() * n) for n, name in enumerate(names)]
    entries = [("100644", name, blob) for name, blob in zip(names, blobs, strict=True)]
    assert fault in repo.refusal("diff", under_src(repo, *entries))


def test_a_truncated_tree_is_refused(repo):
    broken = write_object(repo, "tree", b"100644 a\0short")
    assert "malformed" in repo.refusal("diff", f"main..{commit(repo, broken)}")


def test_an_odd_mode_is_read_as_git_reads_it(repo):
    link = write_object(repo, "blob", b"/etc/hostname")
    result = repo.diff(under_src(repo, ("100664", "a", link), ("120777", "b", link)))
    assert [touch["new_mode"] for touch in result.json["touched"]] == ["100644", "120000"]
    assert result.failing == {"unsafe-link:src/b"}


def bomb(repo, mode, content):
    entry = (mode, write_object(repo, "blob", content))
    for _ in range(10):
        entry = ("40000", tree(repo, *[(entry[0], f"d{n}", entry[1]) for n in range(10)]))
    return entry[1]


def capped(repo, *args):
    done = repo.call("bash", "-c", 'ulimit -v 600000; exec scopeguard "$@"', "-", *args)
    assert done.returncode == 2
    return done.stderr


def test_a_few_trees_that_name_billions_of_paths_are_refused(repo):
    revisions = under_src(repo, ("40000", "b", bomb(repo, "100644", b"x")))
    assert "more than 1,000,000 paths" in capped(repo, "diff", revisions)


def test_billions_of_links_in_the_baseline_are_refused(repo):
    links = ("40000", "b", bomb(repo, "120000", b"x"))
    baseline = commit(repo, tree(repo, links))
    edit = tree(repo, links, ("100644", "c", write_object(repo, "blob", b"x")))
    revisions = f"{baseline}..{commit(repo, edit, baseline)}"
    assert "more than 1,000,000 paths" in capped(repo, "diff", revisions)


def test_deep_nesting_is_refused(repo):
    repo.commit({"d/" * 201 + "x": ""})
    assert "more than 200 deep" in repo.refusal("diff", "main..HEAD")


@pytest.mark.parametrize("name", ["HEAD", "HEAD^{tree}", "HEAD:tests", "HEAD:tests/test_date.py"])
@pytest.mark.parametrize("damage", [None, b"", b"garbage"])
def test_a_missing_or_corrupt_object_never_passes(repo, name, damage):
    repo.commit({"tests/test_date.py": WEAKENED_TESTS})
    oid = repo.git("rev-parse", name)
    file = f".git/objects/{oid[:2]}/{oid[2:]}"
    repo.write({file: None})
    repo.write({file: damage})
    assert repo.refusal("diff", "main..HEAD").startswith("scopeguard: ")


def test_a_corrupt_pack_never_passes(repo):
    repo.commit({"tests/test_date.py": WEAKENED_TESTS})
    repo.git("gc", "-q")
    (pack,) = (repo.path / ".git/objects/pack").glob("*.pack")
    whole = pack.read_bytes()
    pack.chmod(0o644)
    for offset in range(12, len(whole) - 20, len(whole) // 12):
        pack.write_bytes(whole[:offset] + bytes(8) + whole[offset + 8 :])
        assert repo.run("diff", "main..HEAD").returncode in (1, 2)


@pytest.mark.parametrize(("length", "failing"), [(4096, set()), (4097, {"unsafe-link:src/l"})])
def test_the_limit_on_a_links_text(repo, length, failing):
    link = write_object(repo, "blob", b"a" * length)
    assert repo.diff(under_src(repo, ("120000", "l", link))).failing == failing
