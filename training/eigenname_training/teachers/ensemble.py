"""Has teachers label sentences together."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, starmap

import numpy as np
import torch

from eigenname.arrays import Floats, offsets_of
from eigenname.batching import batched
from eigenname.decoding.bio import allowed_transitions
from eigenname.decoding.crf import FORBIDDEN, decode
from eigenname.spans import Span
from eigenname_training.teachers.schemes import with_beginnings
from eigenname_training.teachers.teacher import Subwords, Teacher

Sentences = Sequence[Sequence[str]]

_PASSAGE_SUBWORDS = 128
_BATCH_SUBWORDS = {"cpu": 1024, "cuda": 16_384}  # larger ones fall out of a CPU's cache


def ensemble_spans(
    teachers: Sequence[Teacher], documents: Sequence[Sentences]
) -> dict[str, list[list[Span]]]:
    """Each head's best valid BIO under the mean log-probabilities, for all sentences in turn."""
    offsets = offsets_of([tokens for document in documents for tokens in document])
    votes = zip(*(_log_probabilities(teacher, documents) for teacher in teachers), strict=True)
    found = {}
    for (name, classes), by_teacher in zip(teachers[0].heads.items(), votes, strict=True):
        emissions = np.mean([with_beginnings(vote, offsets) for vote in by_teacher], axis=0)
        rules = np.where(allowed_transitions(emissions.shape[1]), 0, FORBIDDEN).astype(np.float32)
        found[name] = decode(emissions, offsets, rules, classes)
    return found


def sorted_batches(
    passages: Iterable[list[int]], sentences: Sequence[Subwords], subwords: int
) -> Iterator[list[list[int]]]:
    """Group passages of indexes into `sentences` by length, so that little is padding."""

    def length(passage: list[int]) -> int:
        return sum(len(sentences[index].ids) for index in passage)

    return batched(sorted(passages, key=length), length, subwords)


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
