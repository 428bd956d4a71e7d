"""What a caller can ask of tagging. Python, HTTP and the command line all fill in this object."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from numbers import Real
from reprlib import repr as short_repr

import msgspec

from eigenname.entities import Entity
from eigenname.errors import InputError

AUTO = "auto"  # the model that gives each text to the shipped model for its language
TOKENS_A_LIST = 4  # a server admits one list of tokens for so many of its limit on tokens


@dataclass(frozen=True)
class Options:
    min_score: float = 0.0
    labels: frozenset[str] | None = None  # the classes to keep; None keeps all
    watched: frozenset[str] | None = None  # the classes that `TaggedPiece.chances` is for

    @classmethod
    def of(cls, min_score: float, labels: Iterable[str] | None) -> Options:
        if not (isinstance(min_score, Real) and 0 <= float(min_score) <= 1):
            raise InputError(f"min_score: must be from 0 to 1, not {short_repr(min_score)}.")
        if isinstance(labels, str):
            raise InputError("labels: expected a list of classes, not one string. Pass [label].")
        return cls(float(min_score), None if labels is None else frozenset(labels))

    def check(self, model: str, classes: Collection[str], option: str = "labels") -> None:
        """Refuse a class that the model lacks, which would else just find nothing."""
        for label in (self.labels or frozenset()).difference(classes):
            raise InputError(
                f"{option}: {model} has no {short_repr(label)}. Choose from {', '.join(classes)}."
            )

    def select(self, entities: list[Entity]) -> list[Entity]:
        """Filter both levels. A nested entity goes when its outer one does."""
        if not self.min_score and self.labels is None:
            return entities
        return [
            msgspec.structs.replace(entity, nested=self.select(entity.nested))
            for entity in entities
            if entity.score >= self.min_score
            and (self.labels is None or entity.label in self.labels)
        ]
