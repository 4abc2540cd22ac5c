"""Ends a run's processes and removes its directory, however scopeguard itself ends."""

import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO, Self

# It acts when its input closes, which the system does even for a process that SIGKILL ended.
_WATCH = """
groups=
while read -r group; do groups="$groups $group"; done
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf -- "$1" || { chmod -R u+rwx -- "$1"; rm -rf -- "$1"; }
"""
# A command enrols itself before it does anything, so there is no moment when it is unwatched.
_ENROL = 'echo $$ >&0 && exec /bin/sh -ec "$1" </dev/null'


class Watchdog:
    def __init__(self, directory: Path) -> None:
        self._commands: list[subprocess.Popen[bytes]] = []
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", _WATCH, "sh", directory],
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of a signal to our own group
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()
        for command in self._commands:
            command.kill()
            command.wait()

    def start(
        self, command: str, cwd: Path, env: Mapping[str, str], log: BinaryIO
    ) -> subprocess.Popen[bytes]:
        """Runs a shell command in a process group of its own, which lasts until this closes."""
        process = subprocess.Popen(
            ["/bin/sh", "-c", _ENROL, "sh", command],
            cwd=cwd,
            env=env,
            stdin=self._process.stdin,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        self._commands.append(process)
        return process
