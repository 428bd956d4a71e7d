"""Spreads work over threads or processes, in order and with flat memory."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any

from eigenname.errors import EigennameError

_work: Callable[[Any], Any]  # of this process, if it is a worker


def in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterator[Item], threads: int
) -> Iterator[Result]:
    function = without_forks(function)
    first = list(islice(items, 2 if threads > 1 else 0))
    if len(first) < 2:
        yield from map(function, chain(first, items))
        return
    # One for each call, since threads do not survive fork.
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(function, chain(first, items), buffersize=2 * threads)


def in_processes[Item, Result](
    function: Callable[[Item], Result], items: Iterator[Item], workers: int
) -> Iterator[Result]:
    """Each worker gets `function` once. On Linux, they share the memory of what it holds."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    first = list(islice(items, 3))
    if workers == 1 or len(first) < 3:
        yield from map(function, chain(first, items))
        return
    context = get_context("fork" if sys.platform == "linux" else None)
    try:
        with ProcessPoolExecutor(workers, context, _become_worker, (function,)) as pool:
            yield from pool.map(_work_on, chain(first, items), buffersize=4 * workers)
    except BrokenExecutor as error:
        raise EigennameError("A worker was killed, perhaps for want of memory.") from error


def _become_worker(function: Callable[[Any], Any]) -> None:
    from multiprocessing import parent_process

    global _work
    _work = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _work_on(item: object) -> Any:
    return _work(item)


class _ForkGate:
    """Makes a fork wait for the work in other threads, whose locks the child could never take."""

    def __init__(self) -> None:
        self._entrance, self._change, self._inside = threading.Lock(), threading.Condition(), 0
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._close, after_in_parent=self._open, after_in_child=self._open
            )

    def run[Item, Result](self, function: Callable[[Item], Result], item: Item) -> Result:
        with self._entrance, self._change:
            self._inside += 1
        try:
            return function(item)
        finally:
            with self._change:
                self._inside -= 1
                self._change.notify_all()

    def _close(self) -> None:
        self._entrance.acquire()
        self._change.acquire()
        self._change.wait_for(lambda: not self._inside)

    def _open(self) -> None:
        self._change.release()
        self._entrance.release()


_GATE = _ForkGate()


def without_forks[Item, Result](function: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """The same function, but no other thread can fork the process while it runs."""
    return partial(_GATE.run, function)
