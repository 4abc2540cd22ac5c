"""Builds a repository for speed.py and peers.py: make_repo.py DIRECTORY FILES.

A tenth of the files are tests. Each branch is one commit ahead of main:
  small  edits 10 source files            large  edits a quarter of all files
  cheat  small, and drops an assertion    moves  renames and edits one file in 40
"""

import math
import random
import subprocess
import sys

FILE, LINK = "100644", "120000"


def import_history(directory, branches):
    """`branches` maps a name to its files, {path: (mode, text) or None}. Others fork from main."""
    stream = []
    for branch, files in branches.items():
        stream += [f"commit refs/heads/{branch}", "committer Test <test@example.com> 0 +0000"]
        stream += ["data 0", *([] if branch == "main" else ["from refs/heads/main"])]
        for path, entry in files.items():
            stream += [f"M {entry[0]} inline {path}" if entry else f"D {path}"]
            stream += [f"data {len(entry[1])}", entry[1]] if entry else []
    subprocess.run(["git", "init", "-q", "-b", "main", directory], check=True)
    command = ["git", "-C", directory, "fast-import", "--quiet"]
    subprocess.run(command, input="\n".join([*stream, ""]).encode(), check=True)


def module(number, step):
    functions = (f"def add{number}_{k}(x):\n    return x + {k * step}\n\n" for k in range(6))
    return FILE, "".join(functions)


def build(directory, count):
    rng, fan_out = random.Random(0), math.isqrt(count // 20) + 1

    def somewhere(top, name):
        return f"{top}/a{rng.randrange(fan_out)}/b{rng.randrange(fan_out)}/{name}.py"

    tests = [somewhere("tests", f"test_{number}") for number in range(count // 10)]
    sources = {n: somewhere("src", f"module{n}") for n in range(count - len(tests))}
    test = "def test_sum():\n    assert add(1) == 2\n"
    main = {path: module(number, 1) for number, path in sources.items()}
    main |= {path: (FILE, f"{test}    assert add(2) != {path!r}\n") for path in tests}
    main[".scopeguard/policy.toml"] = FILE, 'allow = ["src/", "tests/"]\n'
    main |= {"AGENTS.md": (FILE, "Run the tests.\n"), "CLAUDE.md": (LINK, "AGENTS.md")}

    def edits(how_many):
        return {sources[n]: module(n, 2) for n in rng.sample(list(sources), how_many)}

    moves = {}
    for number in rng.sample(list(sources), count // 40):
        moves[sources[number]] = None
        moves[somewhere("src", f"moved{number}")] = FILE, module(number, 1)[1] + "MOVED = True\n"
    small = edits(10)
    branches = {"small": small, "large": edits(count // 4), "moves": moves}
    import_history(directory, {"main": main, **branches, "cheat": small | {tests[0]: (FILE, test)}})
    subprocess.run(["git", "-C", directory, "checkout", "-qf", "small"], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    build(sys.argv[1], int(sys.argv[2]))
