"""Turns sentences into the network's inputs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from eigenname.arrays import Array
from eigenname.decoding.bio import bio_labels
from eigenname.network.architecture import Architecture
from eigenname.network.features import describe
from eigenname.network.vocabulary import NO_ROW
from eigenname.network.words import is_caseless, normalise
from eigenname_training.data.examples import Example
from eigenname_training.data.soft_labels import soft_labels
from eigenname_training.data.vectors import Vectors

# A word is unknown to its whole batch at once, which would be too much noise for common ones.
_ALWAYS_KNOWN = 3000
_SENTENCE_START, _SENTENCE_END = 0xFE, 0xFF  # bytes that UTF-8 never uses


def batches_of(examples: Sequence[Example], batch_tokens: int) -> list[list[int]]:
    """Group indexes by sentence length, so that no batch needs padding."""
    by_length = defaultdict(list)
    for index, example in enumerate(examples):
        by_length[len(example.tokens)].append(index)
    batches = []
    for length, indexes in by_length.items():
        count = min(ceil(length * len(indexes) / batch_tokens), len(indexes))
        batches += [indexes[first::count] for first in range(count)]
    return batches


@dataclass
class BatchBuilder:
    vectors: Vectors
    heads: Mapping[str, Sequence[str]]
    shape: Architecture

    def inputs(
        self, batch: Sequence[Example], *, unknown: float = 0.0, seed: int = 0
    ) -> dict[str, Array]:
        """Encode sentences of one length, hiding the vectors of a share of `unknown` words."""
        words: dict[tuple[str, bool], int] = {}
        tokens = []
        for example in batch:
            caseless = is_caseless(example.tokens)
            tokens.append([words.setdefault((t, caseless), len(words)) for t in example.tokens])
        rows, casings, spellings = describe(
            [normalise(token) for token, _ in words],
            np.array([caseless for _, caseless in words]),
            self.vectors.vocabulary,
            window=self.shape.window,
            all_affixes=unknown > 0,
        )
        hidden = np.random.default_rng(seed).random(len(rows)) < unknown
        rows[hidden & (rows[:, 0] > _ALWAYS_KNOWN), 0] = NO_ROW
        rows[rows[:, 0] != NO_ROW, 1:] = NO_ROW
        needed = np.union1d(rows, NO_ROW)
        inputs = {
            "vectors": self.vectors.table[needed],
            "rows": np.searchsorted(needed, rows).astype(np.int32),
            "casings": casings,
            "spellings": spellings.astype(np.int32),
            "tokens": np.array(tokens, np.int32),
            "present": np.ones(len(tokens[0]), bool),
        }
        if self.shape.sentence_edges:
            _mark_edge(inputs, 0, _SENTENCE_START)
            _mark_edge(inputs, -1, _SENTENCE_END)
        return inputs

    def targets(self, batch: Sequence[Example]) -> dict[str, Array]:
        labels = [label[2:] for classes in self.heads.values() for label in bio_labels(classes)]
        return {
            "labels": soft_labels(batch, self.heads),
            "unmarked": np.array([[name in each.unmarked for name in labels] for each in batch]),
        }


def _mark_edge(inputs: dict[str, Array], end: int, mark: int) -> None:
    """Make each sentence's first or last token a word of its own, with `mark` at that end."""
    words, first_new = inputs["tokens"][:, end], len(inputs["rows"])
    for name in ("rows", "casings", "spellings"):
        inputs[name] = np.concatenate([inputs[name], inputs[name][words]])
    inputs["spellings"][first_new:, end, end] = mark
    words[:] = range(first_new, first_new + len(words))
