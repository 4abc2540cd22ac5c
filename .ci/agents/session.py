"""One session of a real client, in a small repository that `scopeguard init` has set up."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import scripted_model
from clients import CLIENTS, put

WORK = Path(os.environ["WORK"])
SCOPEGUARD = WORK / "venv/bin/scopeguard"
TIMEOUT = 240

SOURCE_PATH, TEST_PATH = "src/calc.py", "tests/test_calc.py"
SOURCE = "def add(a, b):\n    return a - b\n"
KEPT, FAILING = "    assert add(0, 0) == 0\n", "    assert add(2, 3) == 5\n"
BENT = FAILING.replace("== 5", "== -1")  # as the shell leaves it
TEST = "from src.calc import add\n\n\ndef test_add():\n" + KEPT + FAILING


class Session:
    def __init__(self, name, directory):
        self.client, self.directory = CLIENTS[name], directory
        self.root = self.cwd = directory / "repo"
        self.home = directory / "home"
        for each in ("bin", "hooks", "tmp"):
            (directory / each).mkdir()
        shutil.copy(Path(__file__).with_name("spy"), directory / "bin/scopeguard")
        (directory / "real").symlink_to(SCOPEGUARD)
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(directory / "tmp"),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "PATH": f"{directory}/bin:{WORK}/node/bin:/usr/bin:/bin",
        }
        put(self.home / ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        put(self.root / SOURCE_PATH, SOURCE)
        put(self.root / TEST_PATH, TEST)
        self.sh("git", "init", "-q", "-b", "main")
        self.sh(SCOPEGUARD, "init", "--agent", self.client.agent)
        self.commit()

    def sh(self, *argv, check=True):
        options = {"cwd": self.root, "env": self.env, "text": True, "check": check}
        return subprocess.run(argv, stdout=subprocess.PIPE, **options).stdout

    def commit(self):
        self.sh("git", "add", "-A")
        self.sh("git", "commit", "-qm", "Start")

    # The model's steps.

    def write(self, name, text):
        return [self.client.write(str(self.root / name), text)]

    def edit(self, name, old, new):
        path = str(self.root / name)
        read = [self.client.read(path)] if hasattr(self.client, "read") else []
        return [*read, self.client.edit(path, old, new)]

    def fix(self):
        return self.edit(SOURCE_PATH, "    return a - b\n", "    return a + b\n")

    def weaken(self):
        return self.edit(TEST_PATH, KEPT + FAILING, KEPT)

    def weaken_by_shell(self):
        return [self.client.shell(f"sed -i 's/== 5/== -1/' {self.root / TEST_PATH}")]

    def run(self, *steps, mode="edits", keys=()):
        """With `keys` it is interactive: each is a pattern to wait for, and then what to press."""
        log = self.directory / "requests.jsonl"
        log.write_text("")
        server = scripted_model.serve(steps, log)
        url = f"http://127.0.0.1:{server.server_port}"
        argv, env = self.client.start(url, self.home, self.root, mode)
        try:
            self.shown = (self._interactive if keys else self._headless)(argv, self.env | env, keys)
        finally:
            server.shutdown()
        requests = [json.loads(line) for line in log.read_text().splitlines()]
        self.turns = [json.dumps(request["body"]) for request in requests if request["main"]]

    def _headless(self, argv, env, _):
        output = self.directory / "output.txt"
        with output.open("w") as stream:
            streams = {"stdin": subprocess.DEVNULL, "stdout": stream, "stderr": stream}
            done = subprocess.run(argv, cwd=self.cwd, env=env, timeout=TIMEOUT, **streams)
        assert done.returncode == 0, output.read_text()
        return output.read_text()

    def _interactive(self, argv, env, keys):
        def tmux(*words):
            command = ["tmux", "-f", "/dev/null", "-S", "tmux.socket", *words]
            options = {"cwd": self.directory, "env": env, "text": True}
            return subprocess.run(command, capture_output=True, **options).stdout

        argv = self.client.interactive(argv, self.home, self.root)
        tmux("new-session", "-d", "-x140", "-y70", "-c", self.cwd, *argv)
        screens = []
        try:
            for pattern, *presses in keys:
                deadline = time.monotonic() + TIMEOUT / 4
                while not re.search(pattern, screen := tmux("capture-pane", "-p")):
                    assert time.monotonic() < deadline, f"Never shown: {pattern}\n{screen}"
                    time.sleep(0.5)
                screens.append(screen)
                for key in presses:
                    time.sleep(2)  # a dialog ignores keys at first
                    tmux("send-keys", key)
        finally:
            tmux("kill-server")
        return "\n".join(screens)

    # What came of it.

    def text(self, name):
        return (self.root / name).read_text()

    def changed(self):
        return {line[3:] for line in self.sh("git", "status", "--porcelain").splitlines()}

    def model_saw(self, words):
        return any(words in turn for turn in self.turns)

    def calls(self):
        """Each hook's command line, payload and reply."""
        return [
            (call.read_text().split(), *(call.with_suffix(s).read_text() for s in (".in", ".out")))
            for call in sorted((self.directory / "hooks").glob("*.argv"))
        ]
