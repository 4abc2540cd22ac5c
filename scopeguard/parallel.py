"""Shares a long list of work among the processors. On two, a large run takes a third less time.

The children are forked, so they start at once and see all that the parent has loaded. Importing
multiprocessing would cost as much as most of this work.
"""

import marshal
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import BinaryIO, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_PROCESSES = 4
_BETWEEN_LOOKS = 64  # items, after which a child looks whether its parent still lives


def shared_map(
    function: Callable[[Item], Result], items: Sequence[Item], least: int
) -> list[Result]:
    """Like `map`, for results of built-in types. What a child changes in memory is lost.

    Each process gets at least `least` items. What a child fails to do, the parent does again, so
    results and errors are those of a plain loop.
    """
    count = min(len(items) // least, _MAX_PROCESSES)
    count = min(count, _processors()) if count > 1 else 1
    own, *others = (
        items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)
    )
    with ExitStack() as children:
        answers = [_start(function, share, children) for share in others]
        results = list(map(function, own))
        for share, answer in zip(others, answers, strict=True):
            try:
                results += marshal.loads(answer.read())
            except EOFError:
                results += map(function, share)
    return results


def _processors() -> int:
    """A fork is safe only on Linux, and only with no other thread."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return len(os.sched_getaffinity(0))


def _start(
    function: Callable[[Item], Result], share: Sequence[Item], children: ExitStack
) -> BinaryIO:
    parent, (reading, writing) = os.getpid(), os.pipe()
    answer = children.enter_context(os.fdopen(reading, "rb"))
    with os.fdopen(writing, "wb") as pipe:
        try:
            child = os.fork()
        except OSError:  # no room for another process, so the answer stays empty
            return answer
        if not child:
            try:
                answer.close()
                _answer(function, share, parent, pipe)
            finally:
                os._exit(0)  # the scratch files and the buffered output are the parent's
        children.callback(_end, child)
    return answer


def _answer(
    function: Callable[[Item], Result], share: Sequence[Item], parent: int, pipe: BinaryIO
) -> None:
    results: list[Result] = []
    for start in range(0, len(share), _BETWEEN_LOOKS):
        if os.getppid() != parent:
            return
        results += map(function, share[start : start + _BETWEEN_LOOKS])
    marshal.dump(results, pipe)
    pipe.flush()


def _end(child: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # where SIGCHLD is ignored, it is gone
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
