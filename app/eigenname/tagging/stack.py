"""Several models that read the same tokens. Where their entities overlap, the earlier wins."""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from eigenname.entities import Entity
from eigenname.names.overlay import overlapping
from eigenname.tagging.model import Model, Reading, Sentence
from eigenname.text.document import Document


class Stack(NamedTuple):
    models: tuple[Model, ...]
    language: str  # whose rules divide a text for all of them

    def tag_sentences(self, sentences: Sequence[Sentence]) -> list[list[Entity]]:
        return _merged(model.tag_sentences(sentences) for model in self.models)

    def tag_documents(
        self, texts: Sequence[Sequence[Document]], watched: Collection[str] | None
    ) -> Reading:
        readings = [
            model.tag_documents(texts, watched if model.language == self.language else None)
            for model in self.models
        ]
        chances = zip(*filter(None, (reading.chances for reading in readings)), strict=True)
        return Reading(
            _merged(reading.entities for reading in readings),
            [reduce(np.maximum, by_model) for by_model in chances],
        )


def _merged(by_model: Iterable[list[list[Entity]]]) -> list[list[Entity]]:
    return reduce(
        lambda earlier, later: list(map(_filled_in, earlier, later, strict=True)), by_model
    )


def _filled_in(earlier: list[Entity], later: list[Entity]) -> list[Entity]:
    free = (entity for entity in later if not any(overlapping(earlier, entity)))
    return sorted([*earlier, *free], key=attrgetter("start"))
