"""The text that benchmarks run on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

from eigenname.batching import batched
from eigenname.corpora.corpus import read_corpus
from eigenname_training.data.silver import read_silver

Sentences = list[list[str]]

_UNSEEN = {
    "de": ["germeval/test.tsv", "conll-de/test.tsv"],
    "en": [
        "conll-en/test.txt",
        "wnut17/test.conll",
        "ncbi-disease/test.tsv",
        "ncbi-disease/train.tsv",
    ],
}
_CLINGS_LEFT = re.compile(r"[.,;:!?)\]“«]+|'s|n't")
_CLINGS_RIGHT = set("([„»")


def unseen(data: Path, language: str, tokens: int = 100_000) -> Sentences:
    """Distinct sentences that no shipped model was trained or tuned on."""
    files = (read_corpus(data / "corpora" / name, language=language) for name in _UNSEEN[language])
    distinct = dict.fromkeys(tuple(s) for file in files for s in file.sentences)
    return _first(distinct, tokens)


def plentiful(data: Path, language: str, tokens: int) -> Sentences:
    """Distinct silver sentences, for sizes that the unseen ones do not reach."""
    examples = read_silver(data / "silver" / f"{language}-wikipedia.jsonl.xz", [])
    return _first((example.tokens for example in examples), tokens)


def rejoined(sentences: Iterable[Sequence[str]]) -> tuple[str, list[list[int]]]:
    """A paragraph as people would type it, and where each token of each sentence starts."""
    text = ""
    starts: list[list[int]] = []
    for tokens in sentences:
        opens, clings = cycle([True, False]), False
        starts.append([])
        for token in tokens:
            opening = token in _CLINGS_RIGHT or (token == '"' and next(opens))
            closing = _CLINGS_LEFT.fullmatch(token) or (token == '"' and not opening)
            text += "" if clings or closing or not text else " "
            starts[-1].append(len(text))
            text, clings = text + token, opening
    return text, starts


def in_fives(sentences: Sentences) -> Iterator[Sentences]:
    return batched(sentences, lambda _: 1, 5)


def paragraphs(sentences: Sentences) -> list[str]:
    return [rejoined(five)[0] for five in in_fives(sentences)]


def count(sentences: Sentences) -> int:
    return sum(map(len, sentences))


def _first(sentences: Iterable[Sequence[str]], tokens: int) -> Sentences:
    return next(batched(map(list, sentences), len, tokens))
