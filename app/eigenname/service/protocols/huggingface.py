"""Hugging Face's token-classification protocol."""

from collections.abc import Iterator
from itertools import zip_longest
from statistics import fmean
from typing import Any

from marshmallow import fields, validate

from eigenname.arrays import Array
from eigenname.entities import Entity
from eigenname.options import Options
from eigenname.service.endpoint import Endpoint, Payload
from eigenname.service.limits import Limits
from eigenname.service.models import Models
from eigenname.service.pacing import drained, paced
from eigenname.service.schemas import Lenient, Strings
from eigenname.spans import OUTSIDE
from eigenname.tagging.router import TaggedPiece
from eigenname.text.document import Document


class _OneOrMore(Strings):
    def _deserialize(self, value: Any, *args: Any, **options: Any) -> Any:
        return value if isinstance(value, str) else super()._deserialize(value, *args, **options)


class _Parameters(Lenient):
    # There are no subwords, so every way of joining them gives whole entities.
    aggregation_strategy = fields.String(
        allow_none=True, validate=validate.OneOf(["none", "simple", "first", "average", "max"])
    )
    ignore_labels = Strings(allow_none=True)


class _Request(Lenient):
    inputs = _OneOrMore(required=True)
    parameters = fields.Nested(_Parameters, allow_none=True)


def _answer(models: Models, limits: Limits, payload: Payload) -> object:
    tagger = models.get(payload.get("model"))
    inputs, parameters = payload["inputs"], payload.get("parameters") or {}
    texts = [inputs] if isinstance(inputs, str) else inputs
    limits.check_tokens(tagger, texts)
    # As in transformers, a list replaces the default, so O is returned unless it is listed.
    listed = parameters.get("ignore_labels")
    ignored = {OUTSIDE} if listed is None else set(listed)
    by_token = parameters.get("aggregation_strategy") == "none"

    def items(pieces: Iterator[TaggedPiece]) -> Iterator[Payload]:
        for piece in paced(pieces):
            if by_token or OUTSIDE not in ignored:
                found = (
                    item
                    for each, inside in zip_longest(piece.documents, piece.chances)
                    for item in _of_tokens(each, piece.entities, inside, by_token)
                )
            else:
                found = (_item(e.label, e.score, e.text, e.start, e.end) for e in piece.entities)
            yield from (
                i for i in found if ignored.isdisjoint([i["entity_group"], i.get("entity")])
            )

    options = Options(watched=None if OUTSIDE in ignored else frozenset(tagger.classes))
    results = (items(pieces) for pieces in tagger.stream_texts(drained(texts), options))
    return (item for text in results for item in text) if isinstance(inputs, str) else results


def _of_tokens(
    document: Document, entities: list[Entity], inside: Array | None, by_token: bool
) -> Iterator[Payload]:
    """The entities and, given each token's chance to be `inside` one, the runs between them."""
    runs = [(*span, entity.score) for span, entity in document.spans(entities)]
    if inside is not None:
        outside = (1 - inside.clip(0, 1)).round(4).tolist()
        edges = [0, *(edge for run in runs for edge in run[:2]), len(outside)]
        gaps = zip(edges[::2], edges[1::2], strict=True)
        runs += [(a, b, OUTSIDE, round(fmean(outside[a:b]), 4)) for a, b in gaps if a < b]
    for start, end, label, score in sorted(runs):
        if not by_token:
            yield _item(label, score, *document.source(start, end))
            continue
        for token in range(start, end):
            if label == OUTSIDE:
                tag, score = OUTSIDE, outside[token]
            else:
                tag = f"{'I' if token > start else 'B'}-{label}"
            # huggingface.js wants an entity_group here too.
            yield {"entity": tag} | _item(label, score, *document.source(token, token + 1))


def _item(label: str, score: float, word: str, start: int, end: int) -> Payload:
    return {"entity_group": label, "score": score, "word": word, "start": start, "end": end}


ENDPOINT = Endpoint(("/", "/models/<model>"), _Request(), _answer, error_keys=("error", "errors"))
