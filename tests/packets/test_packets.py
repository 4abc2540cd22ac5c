"""`diff --packet` and `replay`."""

import json
from pathlib import Path

import pytest
from harness import FIXED_PARSER, TESTS, WEAKENED_TESTS

from scopeguard.packets.packet import digest


@pytest.fixture
def packet(tmp_path):
    return tmp_path / "packet.json"


@pytest.fixture
def replay(repo, packet):
    def run(code, *options, where=repo):
        done = where.run("replay", packet, *options)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def written(repo, packet):
    repo.commit({"src/date.py": FIXED_PARSER, "tests/test_date.py": WEAKENED_TESTS})
    repo.diff("main..HEAD", "--packet", packet, "--decision", "Two-digit years?")
    return json.loads(packet.read_text())


def test_the_four_parts(repo, verified, evidence, packet, replay):
    repo.run("start", "main", "--intent", "Dates", "--allow", "docs/")
    repo.run("start", "--intent", "Reject dates", "--allow", "src/", "--exclude", "No new API")
    repo.diff("--allow", "*.py", "--evidence", evidence, "--packet", packet, "--decision", "Why?")
    fields = json.loads(packet.read_text())
    assert [start["allow"] for start in fields["task"]["starts"]] == [["docs/"], ["src/"]]
    assert (fields["task"]["intent"], fields["task"]["allow"]) == ("Reject dates", ["*.py"])
    assert [row["new"] for row in fields["touched"]] == [repo.git("rev-parse", "HEAD:src/date.py")]
    assert fields["evidence"] == json.loads(evidence.read_text())
    assert fields["decisions"] == ["Why?"]
    said = replay(0, where=repo.clone("fresh"))
    assert "Tests: verified" in said
    assert "Open decision: Why?" in said


def test_every_clone_writes_the_same_bytes_for_every_kind_of_effect(repo, packet, replay, tmp_path):
    files = {"CLAUDE.md": Path("README.md"), "tool": "", "kind": "x"}
    task = {".scopeguard/tasks/t.toml": 'intent = "x"\nallow = ["src/"]\n[limits]\nfiles = 1\n'}
    repo.baseline(files | task)
    repo.sh("chmod +x tool")
    repo.commit({"README.md": "new", "tests/test_date.py": None, "n\udcff\n.txt": TESTS})
    repo.commit({"kind": Path("src"), "dangling": Path("nowhere"), "out": Path("/")})
    repo.on_main({"newer": ""})
    repo.diff("main..HEAD", "--task", "t", "--packet", packet)
    fresh = repo.clone("fresh", "--bare")
    fresh.git("branch", "trunk", "main")
    fresh.diff("trunk", "work", "--task", "t", "--packet", tmp_path / "second.json")
    assert packet.read_bytes() == (tmp_path / "second.json").read_bytes()
    ops = {row["op"] for row in json.loads(packet.read_text())["touched"]}
    assert ops == {"add", "modify", "delete", "mode", "type", "link"}
    assert "Nothing has drifted" in replay(0, "--at", "work", where=fresh)


def test_a_packet_never_overwrites(repo, packet):
    packet.write_text("mine")
    assert "already exists" in repo.refusal("diff", "main..HEAD", "--packet", packet)
    assert packet.read_text() == "mine"


def test_uncommitted_work_is_refused(repo, packet):
    repo.write({"src/date.py": FIXED_PARSER})
    assert "not all committed" in repo.refusal("diff", "--packet", packet)
    assert not packet.exists()
    assert "--packet" in repo.refusal("diff", "--decision", "Why?")


def test_a_policy_of_the_authors_choosing_must_be_given_again(repo, packet, replay, tmp_path):
    (policy := tmp_path / "lax.toml").write_text('[levels]\ntests = "off"\n')
    repo.commit({"tests/test_date.py": WEAKENED_TESTS})
    repo.diff("main..HEAD", "--policy", policy, "--packet", packet)
    assert "--policy" in replay(2)
    replay(0, "--policy", policy)
    policy.write_text("")
    replay(1, "--policy", policy)


def test_replay_runs_nothing_and_ignores_the_local_task(repo, check, packet, replay, tmp_path):
    check(f"touch {tmp_path}/ran")
    repo.commit({"src/date.py": FIXED_PARSER})
    repo.diff("main..HEAD", "--packet", packet)
    repo.run("start", "main", "--intent", "Other", "--allow", "docs/")
    assert "Ready for review" in replay(0)
    assert not (tmp_path / "ran").exists()


def test_drift_is_named(repo, written, replay):
    repo.commit({"README.md": None, "src/date.py": "later"})
    assert replay(1, "--at", "HEAD").splitlines()[-3:] == [
        "HEAD has drifted since:",
        "  README.md was removed.",
        "  src/date.py was changed; the patch touches it too.",
    ]
    assert "Needs approval" in replay(0)


def first(packet, **fields):
    return {"touched": [packet["touched"][0] | fields, *packet["touched"][1:]]}


FORGERIES = {
    "verdict": (lambda p: {"verdict": "ready"}, 1, "verdict"),
    "finding": (lambda p: {"findings": []}, 1, "Missing from the packet"),
    "missing": (lambda p: {"touched": p["touched"][1:]}, 1, "src/date.py: its effect"),
    "content": (lambda p: first(p, new="1" * 40), 1, "wrong new"),
    "tests": (lambda p: {"tests": "passed"}, 1, "tests"),
    "decisions": (lambda p: {"decisions": []}, 1, "digest"),
    "unknown": (lambda p: first(p, extra=1), 2, "extra"),
    "hash": (lambda p: first(p, new="HEAD"), 2, "40 hex digits"),
    "name": (lambda p: {"baseline": "main"}, 2, "40 hex digits"),
    "commit": (lambda p: {"candidate": "1" * 40}, 2, "git fetch"),
    "parent": (lambda p: first(p, path="../x"), 2, "unsafe path"),
    "absolute": (lambda p: first(p, path="/x"), 2, "unsafe path"),
    "git": (lambda p: first(p, via=".git/config"), 2, "unsafe path"),
    "duplicate": (lambda p: {"touched": p["touched"] * 2}, 2, "duplicate"),
    "no-op": (lambda p: first(p, new=p["touched"][0]["old"]), 2, "no-op"),
    "op": (lambda p: first(p, op="add"), 2, "does not fit"),
    "evidence": (lambda p: {"evidence": {}}, 2, "is missing"),
    "version": (lambda p: {"version": 3}, 2, "Upgrade"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_packet(written, packet, replay, name):
    forge, code, sentence = FORGERIES[name]
    packet.write_text(json.dumps(written | forge(written)))
    assert sentence in replay(code)


def test_only_the_wording_of_a_finding_may_differ(written, packet, replay):
    [finding] = written["findings"]

    def rewrite(**fields):
        other = written | {"findings": [finding | fields]}
        packet.write_text(json.dumps(other | {"digest": digest(other)}))

    rewrite(message="As another release put it.")
    assert finding["message"] in replay(0)
    packet.write_text(packet.read_text().replace("another release", "an editor"))
    assert "digest" in replay(1)
    for fields in (
        {"level": "note"},
        {"approved_by": ["@maintainer"]},
        {"rule": "scope"},
        {"kind": "moved"},
        {"subject": "other"},
        {"old_test": "passes"},
    ):
        rewrite(**fields)
        assert "Only in the packet" in replay(1)


def test_layout_is_free_but_a_key_counts_once(written, packet, replay):
    packet.write_text(json.dumps(written, sort_keys=True))
    replay(0)
    packet.write_text(json.dumps(written).replace("{", '{"verdict": "ready", ', 1))
    assert "twice" in replay(2)


def test_an_organisations_policy_must_be_given_again(repo, packet, replay, tmp_path):
    (floor := tmp_path / "org.toml").write_text('[levels]\ntests = "block"\n')
    repo.commit({"tests/test_date.py": WEAKENED_TESTS})
    repo.diff("main..HEAD", "--org-policy", floor, "--packet", packet)
    assert "--org-policy" in replay(2)
    assert "Blocked" in replay(0, "--org-policy", floor)
