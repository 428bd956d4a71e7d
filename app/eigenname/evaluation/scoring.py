"""Precision, recall and F1 of exactly matching spans."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from tabulate import tabulate

from eigenname.spans import Span


@dataclass(frozen=True)
class Score:
    """Counts of spans. Adding scores gives their micro-average."""

    correct: int = 0
    predicted: int = 0
    expected: int = 0

    def __add__(self, other: Self) -> Score:
        return Score(
            self.correct + other.correct,
            self.predicted + other.predicted,
            self.expected + other.expected,
        )

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.expected, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.predicted + self.expected, 1)

    def figures(self) -> dict[str, float]:
        shares = {name: round(getattr(self, name), 2) for name in ("precision", "recall", "f1")}
        return shares | {"entities": self.expected}


def score_classes(
    expected: Iterable[Iterable[Span]], predicted: Iterable[Iterable[Span]]
) -> dict[str, Score]:
    """Score each class. Both arguments hold one list of spans a sentence."""
    gold, found, right = Counter[str](), Counter[str](), Counter[str]()
    for wanted, given in zip(map(set, expected), map(set, predicted), strict=True):
        gold.update(span.label for span in wanted)
        found.update(span.label for span in given)
        right.update(span.label for span in wanted & given)
    return {name: Score(right[name], found[name], gold[name]) for name in sorted(gold | found)}


def overall(scores: Iterable[Score]) -> Score:
    return sum(scores, Score())


def score_table(scores: Mapping[str, Score], style: str = "simple") -> str:
    rows = [[name, s.precision, s.recall, s.f1, s.expected] for name, s in scores.items()]
    return tabulate(rows, ["", "Precision", "Recall", "F1", "Entities"], style, ".2f")
