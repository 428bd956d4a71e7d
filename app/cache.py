"""Keeps the vectors of words, so that the word half of the network seldom runs."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice

import numpy as np

from eigenname.arrays import Array, Bytes
from eigenname.embedder import Embedder
from eigenname.words import is_caseless

_NEW_WORDS = 1 << 16
_NEW_CHARACTERS = 1 << 21  # so that very long tokens cannot fill the memory
_TOKENS_AT_ONCE = 1 << 14

# A token from a sentence in one letter case is read differently, so its key is a 1-tuple.
_Key = str | tuple[str]


def _keys(sentence: Sequence[str]) -> Iterable[_Key]:
    return zip(sentence) if is_caseless(sentence) else sentence


class WordCache:
    """Holds the frequent words that export embedded, and others until there are too many.

    Its state changes the speed, and never a result.
    """

    def __init__(self, embedder: Embedder, frequent: Sequence[str], vectors: Bytes) -> None:
        self._embedder = embedder
        self._frequent = len(frequent)
        self._vectors = np.empty(
            (len(frequent) + _NEW_WORDS + _TOKENS_AT_ONCE, vectors.shape[1]), np.uint8
        )
        self._vectors[: len(frequent)] = vectors
        self._blank = np.zeros(len(self._vectors), bool)
        self._slots: defaultdict[_Key, int] = defaultdict(None, zip(frequent, count()))
        self._lock = threading.Lock()
        self._forget_new_words()

    def embed(self, sentences: Sequence[Sequence[str]], tokens: int) -> tuple[Bytes, Array]:
        """x for all tokens end to end, and which of them are blank."""
        vectors = np.empty((tokens, self._vectors.shape[1]), np.uint8)
        blank = np.empty(tokens, bool)
        keys = chain.from_iterable(map(_keys, sentences))
        for start in range(0, tokens, _TOKENS_AT_ONCE):
            end = min(start + _TOKENS_AT_ONCE, tokens)
            with self._lock:
                try:
                    known = len(self._slots)
                    slots = np.fromiter(map(self._slots.__getitem__, keys), np.intp, end - start)
                    self._fill(known)
                except BaseException:
                    self._forget_new_words()  # or they would keep slots that hold nothing
                    raise
                self._vectors.take(slots, axis=0, out=vectors[start:end], mode="clip")
                blank[start:end] = self._blank[slots]
                new_words = len(self._slots) - self._frequent
                if new_words > _NEW_WORDS or self._new_characters > _NEW_CHARACTERS:
                    self._forget_new_words()
        return vectors, blank

    def _fill(self, first: int) -> None:
        end = len(self._slots)
        if first < end:
            keys = list(islice(reversed(self._slots), end - first))[::-1]
            tokens = [key if isinstance(key, str) else key[0] for key in keys]
            caseless = np.array([isinstance(key, tuple) for key in keys])
            self._new_characters += sum(map(len, tokens))
            self._vectors[first:end], self._blank[first:end] = self._embedder.embed(
                tokens, caseless
            )

    def _forget_new_words(self) -> None:
        for _ in range(len(self._slots) - self._frequent):
            self._slots.popitem()
        # A word that is missing takes the next slot, without leaving C.
        self._slots.default_factory = count(self._frequent).__next__
        self._new_characters = 0
