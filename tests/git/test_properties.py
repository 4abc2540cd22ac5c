"""Seeded random histories, held against git and against a real checkout."""

import os
import random
import shutil
from pathlib import Path

import pytest

NAMES = ["a", "b", "c", "a.b", "a-b", "ü x", "n\nl", "caf\udce9", "-r", "*", 'q"']


def entries(root):
    found = []
    for parent, directories, files in os.walk(root):
        directories[:] = [name for name in directories if name != ".git"]
        found += [Path(parent, name) for name in sorted(directories + files)]
    return sorted(found)


def vacant_path(rng, root, names):
    """A random place, cleared of whatever stood there or in its way."""
    path = root.joinpath(*rng.choices(names, k=rng.randint(1, 3)))
    for place in [*reversed(path.parents), path]:
        if place.is_symlink() or place.is_file():
            place.unlink()
    if path.exists():
        shutil.rmtree(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def mutate(rng, root, names, steps, link_share):
    for _ in range(steps):
        files = [path for path in entries(root) if path.is_symlink() or path.is_file()]
        plain = [path for path in files if not path.is_symlink()]
        action = rng.choice(["add", "add", "edit", "edit", "chmod", "delete", "rename"])
        if rng.random() < link_share:
            target = rng.choice([*entries(root), root / rng.choice(names)])
            link = vacant_path(rng, root, names)
            link.symlink_to(os.path.relpath(target, link.parent))
        elif action == "add" or not plain:
            text = "".join(f"{rng.random()}\n" for _ in range(12))
            vacant_path(rng, root, names).write_text(text)
        elif action == "edit":
            file = rng.choice(plain)
            lines = file.read_text().splitlines(keepends=True)
            lines[rng.randrange(len(lines))] = f"{rng.random()}\n"
            file.write_text("".join(lines))
        elif action == "chmod":
            file = rng.choice(plain)
            file.chmod(file.stat().st_mode ^ 0o111)
        elif action == "delete":
            rng.choice(files).unlink()
        else:
            parked = rng.choice(entries(root)).rename(root.parent / "parked")
            parked.rename(vacant_path(rng, root, names))


def git_touches(repo, old, new):
    options = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"]
    fields = repo.call("git", "diff-tree", *options, old, new).stdout.split("\0")[:-1]
    return {
        (path, *row[1:].split()[:4]) for row, path in zip(fields[::2], fields[1::2], strict=True)
    }


def direct_touches(result):
    return {
        (
            touch["path"],
            *(touch[side] or "0" * 6 for side in ("old_mode", "new_mode")),
            *(touch[side] or "0" * 40 for side in ("old", "new")),
        )
        for touch in result.json["touched"]
        if touch["via"] is None
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("SCOPEGUARD_SEEDS", 12))))
def test_direct_touches_equal_gits(repo, seed):
    rng = random.Random(seed)
    repo.git("checkout", "-q", "main")
    mutate(rng, repo.path, NAMES, 30, 0.15)
    repo.commit()
    repo.git("branch", "-f", "work")
    for _ in range(4):
        branch, other = rng.sample(["main", "work"], 2)
        repo.git("checkout", "-qf", branch)
        if rng.random() < 0.4:
            repo.call("git", "merge", "--no-commit", f"{other}~{rng.randint(0, 1)}")
        mutate(rng, repo.path, NAMES, rng.randint(1, 4), 0.15)
        repo.commit()

        merge = repo.call("git", "merge-tree", "--write-tree", "-z", "--name-only", "main", "work")
        tree, *records = merge.stdout.split("\0")
        ours, gits = direct_touches(repo.diff("main..work")), git_touches(repo, "main", tree)
        if merge.returncode == 0:
            assert ours == gits
        else:  # Away from the conflicts, which git's messages name, the two must still agree.
            named = tuple(f"{record}/" for record in records if record)
            assert {row for row in ours ^ gits if not f"{row[0]}/".startswith(named)} == set()

    repo.git("checkout", "-qf", "work")
    mutate(rng, repo.path, NAMES, 8, 0.15)
    uncommitted = direct_touches(repo.diff("HEAD"))
    repo.commit()
    assert uncommitted == git_touches(repo, "HEAD~", "HEAD")


def shown_through_links(root):
    """What a checkout shows under each name that passes through a link, two links deep."""
    shown = {}
    pending = [(link, 1) for link in entries(root) if link.is_symlink()]
    while pending:
        name, hops = pending.pop()
        real = Path(os.path.realpath(name))
        if not name.exists() or root not in real.parents:
            continue
        if real.is_file():
            shown[str(name.relative_to(root))] = (real.read_text(), os.access(real, os.X_OK), real)
        elif not any(Path(os.path.realpath(p)) == real for p in name.parents if p.is_symlink()):
            inside = [(child, hops + (real / child.name).is_symlink()) for child in name.iterdir()]
            pending += [(child, depth) for child, depth in inside if depth <= 2]
    return shown


def shown_at(root, name):
    place = root / name
    return (place.read_text(), os.access(place, os.X_OK)) if place.is_file() else None


@pytest.mark.parametrize("seed", range(int(os.environ.get("SCOPEGUARD_SEEDS", 25))))
def test_link_expansion_equals_a_real_checkout(repo, tmp_path, seed):
    rng, names = random.Random(seed), list("abcde")
    mutate(rng, repo.path, names, 40, 0.35)
    repo.commit()
    before = Path(shutil.copytree(repo.path, tmp_path / "before", symlinks=True))
    mutate(rng, repo.path, names, 6, 0.3)
    repo.commit()
    touched = repo.diff("HEAD~..HEAD").json["touched"]
    changed = {touch["path"] for touch in touched if touch["op"] != "link"}

    through_root = tuple(
        f"{link.relative_to(root)}/"
        for root in (before, repo.path)
        for link in entries(root)
        if link.is_symlink() and root not in Path(os.path.realpath(link)).parents
    )
    for name in {*shown_through_links(before), *shown_through_links(repo.path)}:
        if shown_at(before, name) != shown_at(repo.path, name):
            assert name in changed, name
    for touch in touched:
        link = repo.path / touch["path"]
        plain = "120000" not in (touch["old_mode"], touch["new_mode"])
        if touch["via"] is None and touch["new_mode"] == "120000" and link.exists():
            real = Path(os.path.realpath(link))
            if repo.path in real.parents:
                reached = {t["path"] for t in touched if t["via"] == touch["path"]}
                assert str(real.relative_to(repo.path)) in reached
        elif touch["via"] and touch["op"] != "link" and plain:
            differs = shown_at(before, touch["path"]) != shown_at(repo.path, touch["path"])
            # The checkout stops at a missing directory before a `..`; doubt goes on.
            places = [root / touch["path"] for root in (before, repo.path)]
            dangles = any(p.is_file() != Path(os.path.realpath(p)).is_file() for p in places)
            assert differs or dangles or touch["path"].startswith(through_root), touch
