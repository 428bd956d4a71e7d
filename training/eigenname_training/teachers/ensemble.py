"""Has teachers label sentences together."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
import torch

from eigenname.arrays import Floats, Ints, offsets_of
from eigenname.batching import batched
from eigenname.decoding.bio import allowed_transitions, bio_labels
from eigenname.decoding.crf import FORBIDDEN, decode, marginals, viterbi
from eigenname.spans import Span
from eigenname_training.data.examples import Rival
from eigenname_training.teachers.schemes import with_beginnings
from eigenname_training.teachers.teacher import Subwords, Teacher

Sentences = Sequence[Sequence[str]]

_LEAST_RIVAL = 0.01
_PASSAGE_SUBWORDS = 128
_BATCH_SUBWORDS = {"cpu": 1024, "cuda": 16_384}  # larger ones fall out of a CPU's cache


class Labels(NamedTuple):
    """By head, and then for each sentence in turn."""

    spans: dict[str, list[list[Span]]]
    rivals: dict[str, list[list[Rival]]]


def ensemble_labels(teachers: Sequence[Teacher], documents: Sequence[Sentences]) -> Labels:
    """Each head's best valid BIO under the mean log-probabilities, and its rivals."""
    offsets = offsets_of([tokens for document in documents for tokens in document])
    votes = zip(*(_log_probabilities(teacher, documents) for teacher in teachers), strict=True)
    found = Labels({}, {})
    for (name, classes), by_teacher in zip(teachers[0].heads.items(), votes, strict=True):
        emissions = np.mean([with_beginnings(vote, offsets) for vote in by_teacher], axis=0)
        rules = np.where(allowed_transitions(emissions.shape[1]), 0, FORBIDDEN).astype(np.float32)
        found.spans[name] = decode(emissions, offsets, rules, classes)
        found.rivals[name] = _rivals(emissions, offsets, rules, classes)
    return found


def sorted_batches(
    passages: Iterable[list[int]], sentences: Sequence[Subwords], subwords: int
) -> Iterator[list[list[int]]]:
    """Group passages of indexes into `sentences` by length, so that little is padding."""

    def length(passage: list[int]) -> int:
        return sum(len(sentences[index].ids) for index in passage)

    return batched(sorted(passages, key=length), length, subwords)


def _rivals(
    emissions: Floats, offsets: Ints, rules: Floats, classes: Sequence[str]
) -> list[list[Rival]]:
    probabilities, labels = marginals(emissions, offsets, rules), bio_labels(classes)
    probabilities[np.arange(len(emissions)), viterbi(emissions, offsets, rules)] = 0
    return [
        [
            Rival(token, labels[label], round(float(sentence[token, label]), 2))
            for token, label in np.argwhere(sentence >= _LEAST_RIVAL).tolist()
        ]
        for sentence in np.split(probabilities, offsets[1:-1])
    ]


@torch.no_grad()
def _log_probabilities(teacher: Teacher, documents: Sequence[Sentences]) -> list[Floats]:
    """For each head, [words of all documents, labels]."""
    teacher.model.eval()
    sentences = teacher.subwords([tokens for document in documents for tokens in document])
    limit = _PASSAGE_SUBWORDS if teacher.reads_context else 0
    bounds = offsets_of(documents)
    passages = [
        passage
        for indexes in starmap(range, pairwise(bounds))
        for passage in batched(indexes, lambda index: len(sentences[index].ids), limit)
    ]
    offsets = offsets_of([sentence.firsts for sentence in sentences])
    results, words = [], []
    for batch in sorted_batches(passages, sentences, _BATCH_SUBWORDS[teacher.device]):
        results.append(teacher.log_probabilities([[sentences[i] for i in p] for p in batch]))
        words += [np.arange(offsets[passage[0]], offsets[passage[-1] + 1]) for passage in batch]
    order = np.concatenate(words).argsort()
    return [torch.cat(head).cpu().numpy()[order] for head in zip(*results, strict=True)]
