"""Times `verify`, with the baseline's run reused, against one plain run of the suite.

    python benchmarks/verify_times.py REPOSITORY 'PLAIN COMMAND' RANGE...

The baseline's policy must have a check, and each range must verify. The figures are medians of
CPU time, with wall time beside them, from rounds in which every command takes its turn.
"""

import argparse
import resource
import statistics
import subprocess
import time


def seconds(command: str, repository: str) -> tuple[float, float]:
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run(command, shell=True, cwd=repository, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return cpu, time.monotonic() - began


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("repository")
    parser.add_argument("plain")
    parser.add_argument("ranges", nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    commands = [options.plain, *(f"scopeguard verify {each}" for each in options.ranges)]
    # The first round only warms the caches, and saves the baseline's run.
    _, *rounds = (
        [seconds(command, options.repository) for command in commands]
        for _ in range(options.rounds + 1)
    )
    medians = [
        [statistics.median(values) for values in zip(*times, strict=True)]
        for times in zip(*rounds, strict=True)
    ]
    for command, (cpu, wall) in zip(commands, medians, strict=True):
        print(f"{cpu:6.2f} s CPU ({cpu / medians[0][0]:.2f}x), {wall:6.2f} s wall: {command}")


if __name__ == "__main__":
    main()
