"""POST /v1/entities and GET /v1/models."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import tee
from typing import Any

from marshmallow import ValidationError, fields, validate, validates_schema

from eigenname.classes import MEANINGS
from eigenname.entities import Entity, bio, main_language, shifted
from eigenname.network.folder import shipped
from eigenname.options import AUTO, Options
from eigenname.service.endpoint import Endpoint, Payload
from eigenname.service.limits import Limits
from eigenname.service.models import Models
from eigenname.service.pacing import drained, paced
from eigenname.service.schemas import ModelNames, Object, Sentences, Strings, StringsByKey
from eigenname.tagging.router import TaggedPiece
from eigenname.tagging.tagger import Tagger
from eigenname.text.identification import LANGUAGES, identify
from eigenname.text.pieces import PIECE_CHARACTERS

_DESCRIPTIONS = {
    AUTO: "Automatic",
    "germeval": "German, with derived words and names inside names",
    "germeval-inner": "German, only the names inside other names",
    "conll": "German, four classes, as in newspapers",
    "germeval-conll": "German, four classes, with words such as “deutsch”",
    "conll-en": "English, with names inside names",
    "conll-en-inner": "English, only the names inside other names",
}
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class _Number(fields.Float):
    def _deserialize(self, value: Any, *args: Any, **options: Any) -> float:
        if isinstance(value, str):
            raise self.make_error("invalid")
        return super()._deserialize(value, *args, **options)


class TaggerRequest(Object):
    model = ModelNames(metadata={"description": "Of several, the earlier wins an overlap."})
    names = StringsByKey(
        metadata={"description": "Names to find always, each with its label; O means never."}
    )


def tagger_for(models: Models, limits: Limits, payload: Payload) -> Tagger:
    limits.check_names(len(payload.get("names", ())))
    return models.get(payload.get("model"), payload.get("names"))


class EntitiesRequest(TaggerRequest):
    """Give either `texts` or `tokens`."""

    texts = Strings()
    tokens = Sentences(metadata={"description": "Positions are then token indexes."})
    min_score = _Number(load_default=0.0, validate=validate.Range(0, 1))
    labels = Strings(metadata={"description": "Keep only entities of these classes."})
    offsets = fields.String(
        load_default="code-points", validate=validate.OneOf(["code-points", "utf-16"])
    )

    @validates_schema
    def _needs_one_input(self, payload: Payload, **_: Any) -> None:
        if ("texts" in payload) == ("tokens" in payload):
            raise ValidationError("Must have either texts or tokens.")


class EntitySchema(Object):
    text = fields.String(required=True)
    label = fields.String(required=True)
    start = fields.Integer(required=True)
    end = fields.Integer(required=True, metadata={"description": "One past the last position."})
    score = fields.Float(required=True, validate=validate.Range(0, 1))
    nested = fields.List(fields.Nested(lambda: EntitySchema()), required=True)
    name = fields.String(required=True, metadata={"description": "Its fullest form in the text."})


class Result(Object):
    entities = fields.List(fields.Nested(EntitySchema), required=True)
    labels = Strings(metadata={"description": "For tokens: the BIO labels of the entities."})
    language = fields.String(
        required=True,
        validate=validate.OneOf(LANGUAGES),
        metadata={"description": "The one that was found; xx is any other."},
    )


class EntitiesReply(Object):
    model = fields.String(required=True)
    results = fields.List(fields.Nested(Result), required=True)


class Model(Object):
    name = fields.String(required=True)
    description = fields.String(required=True)
    language = fields.String(required=True)
    labels = Strings(required=True)
    nested = fields.Boolean(required=True)
    scores = fields.Dict(
        fields.String(), fields.Dict(fields.String(), fields.Float()), required=True
    )


class ModelsReply(Object):
    default = fields.String(required=True)
    models = fields.List(fields.Nested(Model), required=True)
    meanings = StringsByKey(required=True, metadata={"description": "Of the shipped classes."})
    limits = fields.Dict(fields.String(), fields.Integer(), required=True)


def list_models(models: Models, limits: Limits) -> Payload:
    described = [_described(tagger) for tagger in models.taggers.values()]
    return {
        "default": models.default,
        "models": described,
        "meanings": MEANINGS,
        "limits": asdict(limits),
    }


def _described(tagger: Tagger) -> Payload:
    first, *others = tagger.models
    return {
        "name": tagger.name,
        "description": _description(tagger),
        "language": AUTO if others else first.language,
        "labels": tagger.classes,
        "nested": first.head.nested is not None,
        "scores": {} if others else first.head.scores,
    }


def _description(tagger: Tagger) -> str:
    is_shipped = tagger.models[0].network.folder in shipped().values()
    own = f"Finds {', '.join(tagger.classes)}"
    return _DESCRIPTIONS.get(tagger.name, own) if is_shipped else own


def _answer(models: Models, limits: Limits, payload: Payload) -> Payload:
    tagger = tagger_for(models, limits, payload)
    texts, sentences = payload.get("texts", []), payload.get("tokens", [])
    options = Options.of(payload["min_score"], payload.get("labels"))
    limits.check_tokens(tagger, texts, sentences)
    if sentences:
        own, given = tee(drained(sentences))
        found = zip(own, tagger.stream_sentences(given, options), strict=True)
        results = (_of_tokens(*each) for each in found)
    else:
        tagged = tagger.stream_texts(drained(texts), options)
        results = (_of_text(pieces, payload["offsets"] == "utf-16") for pieces in tagged)
    return {"model": tagger.name, "results": results}


def _of_tokens(tokens: list[str], entities: list[Entity]) -> Payload:
    language = identify(" ".join(tokens)[:PIECE_CHARACTERS])
    return {"entities": entities, "labels": bio(entities, len(tokens)), "language": language}


def _of_text(pieces: Iterator[TaggedPiece], in_utf16: bool) -> Payload:
    languages = []

    def entities() -> Iterator[Entity]:
        surplus = 0  # of UTF-16 units over code points, in the pieces before
        for (offset, text), language, _, found, _ in paced(pieces):
            languages.append((language, len(text)))
            wide = (
                [offset + match.start() for match in _TWO_UNITS.finditer(text)] if in_utf16 else []
            )
            if wide or surplus:
                found = [shifted(entity, partial(_in_units, wide, surplus)) for entity in found]
            yield from found
            surplus += len(wide)

    return {"entities": entities(), "language": lambda: main_language(languages)}


def _in_units(wide: list[int], surplus: int, position: int) -> int:
    return position + surplus + bisect_left(wide, position)


ENDPOINT = Endpoint(
    ("/v1/entities",),
    EntitiesRequest(),
    _answer,
    "Find entities in texts or tokens",
    EntitiesReply(),
)
