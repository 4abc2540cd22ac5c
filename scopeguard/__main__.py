"""The process: start quickly, run one command, and end with its exit code."""

import gc
import os


def main() -> None:
    gc.disable()  # a run is short and makes few cycles; collecting costs a tenth of it
    try:
        from scopeguard.cli import run

        code = run()
    except KeyboardInterrupt:
        code = 130
    os._exit(code)  # output is flushed and scratch is gone; unloading modules only costs time


if __name__ == "__main__":
    main()
