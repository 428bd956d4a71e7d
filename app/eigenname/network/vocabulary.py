"""Finds a word's row in the table of pretrained vectors.

The vocabulary is one sorted array of 64-bit entries: 42 bits of a word's hash, then its row.
Forked workers share its memory, which they could not with a dict. Each word is entered as
it is spelled, and in lower case under another hash seed, for its most frequent casing.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from eigenname.arrays import Array, Bytes, Ints, kernel

NO_ROW = 0
_ROW_BITS = np.uint64(22)
MOST_ROWS = 1 << int(_ROW_BITS)
_ROW_MASK = np.uint64(MOST_ROWS - 1)
_BUCKET_SHIFT = np.uint64(48)
_EXACT, _FOLDED = np.uint64(0xCBF29CE484222325), np.uint64(0x84222325CBF29CE4)
_SHORTEST_AFFIX = 2


class Vocabulary:
    def __init__(self, entries: Array) -> None:
        self.entries = entries
        # Hashes are uniform, so their top bits lead to within a cache line of an entry.
        firsts = np.arange(1 << 16, dtype=np.uint64) << _BUCKET_SHIFT
        self._buckets = np.append(np.searchsorted(entries, firsts), len(entries)).astype(np.int32)

    @classmethod
    def of(cls, words: Sequence[str], *, fold: bool = True) -> Self:
        """Index words, most frequent first, as rows 1 and up."""
        text = join(words)
        keys = _keys(*utf8(text), _EXACT)
        if fold:
            keys = np.concatenate([keys, _keys(*utf8(text.lower()), _FOLDED)])
        keys, first = np.unique(keys, return_index=True)
        return cls(keys | (first % len(words) + 1).astype(np.uint64))

    def exact_row(self, word: str) -> int:
        """For one word, this is over ten times as fast as `exact_rows`."""
        return _find_word(self.entries, self._buckets, word.encode(errors="surrogatepass"))

    def exact_rows(self, tokens: Sequence[str]) -> Ints:
        """Look up any strings, just as they are. Several times as fast as a large dict."""
        data, bounds = utf8(join(tokens))
        if len(bounds) != len(tokens) + 1:  # a token holds a line break, as no word does
            data, bounds = utf8(join([token.replace("\n", "\0") for token in tokens]))
        return _find_all(self.entries, self._buckets, _keys(data, bounds, _EXACT))

    def rows(self, text: str, caseless: Array, *, all_affixes: bool = False) -> Ints:
        """Look up joined words: [words, 3] rows of the word, its prefix and its suffix.

        An unknown word is described by its longest known prefix and suffix, which for a German
        compound are its parts. Known words get them only with `all_affixes`.
        """
        return _rows(
            self.entries, self._buckets, *utf8(text), *utf8(text.lower()), caseless, all_affixes
        )


def join(words: Sequence[str]) -> str:
    """Lay normalised words end to end, a line each, so that one call handles them all."""
    return "\n".join([*words, ""])


def split(data: Bytes) -> list[str]:
    """The words in the UTF-8 of joined words."""
    return data.tobytes().decode().split("\n")[:-1]


def utf8(text: str) -> tuple[Bytes, Ints]:
    """Encode joined words. Word i is `data[bounds[i] : bounds[i + 1] - 1]`."""
    data = np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
    return data, _line_starts(data)


@kernel
def _line_starts(data: Bytes) -> Ints:
    starts = np.zeros(len(data) + 1, np.int32)
    lines = 0
    for position in range(len(data)):
        if data[position] == 10:
            lines += 1
            starts[lines] = position + 1
    return starts[: lines + 1]


@kernel
def _key(data: Bytes, start: int, end: int, seed: np.uint64) -> np.uint64:
    """FNV-1a, with a last round that spreads short words over the top bits."""
    state = seed
    for position in range(start, end):
        state = (state ^ np.uint64(data[position])) * np.uint64(0x100000001B3)
    state = (state ^ (state >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return state & ~_ROW_MASK


@kernel
def _keys(data: Bytes, bounds: Ints, seed: np.uint64) -> Array:
    keys = np.empty(len(bounds) - 1, np.uint64)
    for word in range(len(keys)):
        keys[word] = _key(data, bounds[word], bounds[word + 1] - 1, seed)
    return keys


@kernel
def _find(entries: Array, buckets: Ints, key: np.uint64) -> int:
    bucket = np.int64(key >> _BUCKET_SHIFT)
    for index in range(buckets[bucket], buckets[bucket + 1]):
        if entries[index] & ~_ROW_MASK == key:
            return int(np.int64(entries[index] & _ROW_MASK))
    return NO_ROW


@kernel
def _find_word(entries: Array, buckets: Ints, word: bytes) -> int:
    return _find(entries, buckets, _key(np.frombuffer(word, np.uint8), 0, len(word), _EXACT))


@kernel
def _find_all(entries: Array, buckets: Ints, keys: Array) -> Ints:
    rows = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        rows[index] = _find(entries, buckets, keys[index])
    return rows


@kernel
def _rows(
    entries: Array,
    buckets: Ints,
    exact: Bytes,
    exact_bounds: Ints,
    folded: Bytes,
    folded_bounds: Ints,
    caseless: Array,
    all_affixes: bool,
) -> Ints:
    rows = np.zeros((len(caseless), 3), np.int32)
    for word in range(len(rows)):
        start, end = folded_bounds[word], folded_bounds[word + 1] - 1
        if not caseless[word]:
            key = _key(exact, exact_bounds[word], exact_bounds[word + 1] - 1, _EXACT)
            rows[word, 0] = _find(entries, buckets, key)
        if rows[word, 0] == NO_ROW:
            rows[word, 0] = _find(entries, buckets, _key(folded, start, end, _FOLDED))
        if rows[word, 0] != NO_ROW and not all_affixes:
            continue
        for size in range(min(end - start - 1, 32), _SHORTEST_AFFIX - 1, -1):
            if rows[word, 1] == NO_ROW:
                rows[word, 1] = _find(entries, buckets, _key(folded, start, start + size, _FOLDED))
            if rows[word, 2] == NO_ROW:
                rows[word, 2] = _find(entries, buckets, _key(folded, end - size, end, _FOLDED))
    return rows
