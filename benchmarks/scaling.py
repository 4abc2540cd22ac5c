"""How time and memory grow with ten times the files, links, patterns or findings: scaling.py."""

import tempfile

from make_repo import FILE, LINK, import_history
from timing import SCOPEGUARD, medians, megabytes

POLICY = ".scopeguard/policy.toml"


def spread(count, text, name="f{}.py"):
    return {f"src/d{n // 20}/{name.format(n)}": (FILE, f"x = {text}{n}\n") for n in range(count)}


def files(count):
    return spread(count, ""), spread(count, "1")


def links(count):
    names = {f"doc/d{n}/AGENTS.md": (LINK, f"../../src/d{n // 20}/f{n}.py") for n in range(count)}
    return spread(count, "") | names, spread(count, "1")


def patterns(count):
    listed = [f"src/d{n}/f{n}*.py" if n % 2 else f"*.x{n}" for n in range(count)]
    policy = f"allow = {[*listed, '**']}\n[protect.own]\npaths = {listed}\n"
    return spread(2000, "") | {POLICY: (FILE, policy)}, spread(2000, "1")


def findings(count):
    return spread(count, "", "test_{}.py"), dict.fromkeys(spread(count, "", "test_{}.py"))


def measure(main, work):
    command = [SCOPEGUARD, "diff", "main..work"]
    with tempfile.TemporaryDirectory() as directory:
        import_history(directory, {"main": main, "work": work})
        timing = medians({"": command}, directory, runs=3)[""]
        assert timing.code in (0, 1)
        return timing.ms, megabytes(command, directory)


def main():
    print("| What grows | From, to | ms | MB |\n" + "|---" * 4 + "|")
    for make, count in ((files, 20_000), (links, 2000), (patterns, 1000), (findings, 10_000)):
        few, many = (measure(*make(size)) for size in (count, count * 10))
        cells = [
            f"{a:,.0f}, {b:,.0f}" for a, b in zip((count, *few), (count * 10, *many), strict=True)
        ]
        print(f"| {make.__name__} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
