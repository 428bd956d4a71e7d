"""Reads files and works on their items, in order, in this process or in several."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from eigenname.batching import batched
from eigenname.parallel import in_processes
from eigenname.reading.file import File
from eigenname.reading.items import Item, Problem
from eigenname.reading.reader import all_items, read_items, suits_a_worker

type Work[Result] = Callable[[list[Item]], Iterable[Result]]

_BATCH_SIZE = 1 << 17


class Done[Result](NamedTuple):
    results: list[Result]
    problems: list[Problem]
    size: int  # about how many bytes of input it stands for


def process[Result](
    files: Iterable[File | Problem], work: Work[Result], workers: int
) -> Iterator[Done[Result]]:
    batches = batched(read_items(files, suits_a_worker), attrgetter("size"), _BATCH_SIZE)
    return in_processes(partial(_process_batch, work), batches, workers)


def _process_batch[Result](work: Work[Result], batch: list[File | Item]) -> Done[Result]:
    done = Done[Result]([], [], sum(each.size for each in batch))
    for items in batched(all_items(batch), attrgetter("size"), _BATCH_SIZE):
        done.problems.extend(item for item in items if isinstance(item, Problem))
        done.results.extend(work([item for item in items if not isinstance(item, Problem)]))
    return done
