"""A sentence with its labels for some of the heads."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from eigenname.arrays import Ints
from eigenname.decoding.bio import begin_and_inside
from eigenname.evaluation.scoring import Score, overall, score_classes
from eigenname.spans import Span


class Rival(NamedTuple):
    """A label that teachers thought possible for a token, other than the one that they chose."""

    token: int
    label: str
    probability: Annotated[float, Meta(ge=0, le=1)]


class Example(NamedTuple):
    tokens: Sequence[str]
    spans: tuple[Sequence[Span] | None, ...]  # for each head; None where it has no labels
    unmarked: Sequence[str] = ()  # classes that its corpus leaves as O
    rivals: Sequence[Sequence[Rival]] = ()  # for each head, unless none has any


def excerpt(example: Example, start: int, end: int) -> Example:
    """Some of the tokens, with the entities that begin among them, and without rivals."""

    def inside(spans: Sequence[Span]) -> list[Span]:
        return _shifted((span for span in spans if start <= span.start < end), -start)

    heads = tuple(None if spans is None else inside(spans) for spans in example.spans)
    return Example(example.tokens[start:end], heads, example.unmarked)


def joined(left: Example, right: Example) -> Example:
    """One sentence, with labels for the heads for which both have them."""
    heads = tuple(
        None if first is None or second is None else [*first, *_shifted(second, len(left.tokens))]
        for first, second in zip(left.spans, right.spans, strict=True)
    )
    return Example([*left.tokens, *right.tokens], heads, left.unmarked or right.unmarked)


def divides_entity(example: Example, edge: int) -> bool:
    return any(span.start < edge < span.end for spans in example.spans for span in spans or ())


def label_ids(example: Example, heads: Mapping[str, Sequence[str]]) -> Ints:
    """[tokens, heads] in the order of `bio_labels`, and -1 for a head that has no labels."""
    labels = np.zeros((len(example.tokens), len(heads)), np.int32)
    for head, (spans, classes) in enumerate(zip(example.spans, heads.values(), strict=True)):
        if spans is None:
            labels[:, head] = -1
        for start, end, name in spans or ():
            labels[start, head], labels[start + 1 : end, head] = begin_and_inside(
                classes.index(name)
            )
    return labels


def score_heads(
    examples: Sequence[Example], found: Mapping[str, Sequence[Sequence[Span]]]
) -> dict[str, Score]:
    """Score each head on the sentences that have labels for it."""
    scores = {}
    for head, (name, spans) in enumerate(found.items()):
        labelled = [i for i, example in enumerate(examples) if example.spans[head] is not None]
        expected = (examples[i].spans[head] or () for i in labelled)
        judged = ([s for s in spans[i] if s.label not in examples[i].unmarked] for i in labelled)
        scores[name] = overall(score_classes(expected, judged).values())
    return scores


def _shifted(spans: Iterable[Span], by: int) -> list[Span]:
    return [Span(start + by, end + by, label) for start, end, label in spans]
