"""Reads everyday sentences that earlier models were unsure of, with a language model's labels.

Not all of their text may be passed on. So `hard_labels/LANGUAGE.jsonl` holds only where each
sentence stands in a folder of texts, and where its entities stand in the sentence.
"""

import re
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec

from eigenname.errors import InputError
from eigenname.spans import Span, renamed
from eigenname.text.sentences import Segmenter
from eigenname_training.data.examples import Example
from eigenname_training.data.texts import read_texts
from eigenname_training.recipe import HardRecipe, Sources

_HELD_OUT_DOCUMENTS = 10  # one in so many


class _Sentence(NamedTuple):
    file: str  # JSON Lines, with a document's `text` in each line
    line: int
    start: int
    end: int
    checksum: int  # CRC-32 of the sentence, with a space for each white space character
    spans: list[Span]


def read_hard_sentences(
    recipe: Sources, hard: HardRecipe, root: Path
) -> tuple[list[Example], list[Example]]:
    """Those to train on, and those of the documents that are held out."""
    labels = files(__package__).joinpath(f"hard_labels/{recipe.language}.jsonl")
    if not labels.is_file():
        raise InputError(f"There are no `hard` sentences for the language {recipe.language}.")
    sentences = msgspec.json.Decoder(_Sentence).decode_lines(labels.read_bytes())
    tokeniser = Segmenter.of(recipe.language).tokeniser
    train: list[Example] = []
    held_out: list[Example] = []
    for sentence, text in _with_texts(sentences, root / hard.texts):
        words, starts, ends = tokeniser.tokenise(text)
        spans = [
            Span(bisect_right(ends, start), bisect_left(starts, end), label)
            for start, end, label in sentence.spans
        ]
        heads = tuple(
            renamed(spans, recipe.head(name).rename) if name in hard.heads else None
            for name in recipe.head_names()
        )
        (train if sentence.line % _HELD_OUT_DOCUMENTS else held_out).append(Example(words, heads))
    return train, held_out


def _with_texts(sentences: list[_Sentence], folder: Path) -> Iterator[tuple[_Sentence, str]]:
    for name, group in groupby(sentences, attrgetter("file")):
        texts = read_texts(str(folder / name))
        documents = {line: text for line, text in texts if isinstance(text, str)}
        for sentence in group:
            document = documents.get(sentence.line, "")
            text = re.sub(r"\s", " ", document[sentence.start : sentence.end])
            if zlib.crc32(text.encode()) != sentence.checksum:
                raise InputError(
                    f"{folder / name}:{sentence.line} is not the text that was labelled. "
                    "Take `[hard]` out of the recipe to train without it."
                )
            yield sentence, text
