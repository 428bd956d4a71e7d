"""Keeps items between two passes, so that memory does not grow with them."""

import pickle
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile


class Spool[Item]:
    def __init__(self, items: Iterable[Item]) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 - it has no name, and goes with this object
        self._count = 0
        for item in items:
            pickle.dump(item, self._file)
            self._count += 1

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
