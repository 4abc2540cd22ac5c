"""The process: start quickly, run one command, and end with its exit code."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # Git's names are bytes. Only in UTF-8 mode is a name the same text to us and to the disk.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(100_000)  # collecting at the usual rate costs a tenth of a run
    try:
        from scopeguard.cli import run

        code = run()
    except KeyboardInterrupt:
        code = 130
    os._exit(code)  # output is flushed and scratch is gone; unloading modules only costs time


if __name__ == "__main__":
    main()
