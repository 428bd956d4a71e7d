"""`nlp.add_pipe("eigenname")`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans, minibatch
from thinc.api import Config

from eigenname.entities import Entity, both_levels
from eigenname.errors import InputError
from eigenname.names.list_file import Names, checked_names

if TYPE_CHECKING:
    from eigenname.tagging.tagger import Tagger


class Recogniser:
    """Sets `doc.ents`, and a span group that also has the nested entities and the scores.

    It holds the model's name and not its weights, so it can be saved, and sent to workers.
    """

    def __init__(self, model: str | list[str], names: Names | None, spans_key: str) -> None:
        from eigenname.names.lists import NameList

        self.model, self.spans_key = model, spans_key
        self._lists = [] if names is None else [NameList(checked_names(names))]
        self._config = {"names": names}
        self.labels = tuple(self._tagger.classes)

    @property
    def _tagger(self) -> Tagger:
        # spaCy imports this module whenever it makes any pipeline, which should not load Numba.
        from eigenname.tagging.tagger import shared_tagger

        model = self.model if isinstance(self.model, str) else tuple(self.model)
        return shared_tagger(model).with_lists(self._lists)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            found = self._tagger.tag_texts([doc.text for doc in batch])
            for doc, entities in zip(batch, found, strict=True):
                self._annotate(doc, entities)
                yield doc

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return get_ner_prf(examples, **options)

    def to_disk(self, path: object, exclude: object = ()) -> None:
        """spaCy saves the list in its config, which garbles a key such as "#Ulm"."""
        with suppress(Exception):
            if Config().from_str(Config({"own": self._config}).to_str())["own"] == self._config:
                return
        raise InputError("spaCy's config cannot hold these names. Give them as a CSV file.")

    def _annotate(self, doc: Doc, entities: list[Entity]) -> None:
        # spaCy marks a blocked token as the beginning of an entity without a type.
        blocked = {token.i for token in doc if token.ent_iob_ == "B" and not token.ent_type}
        entities = [e for e in entities if blocked.isdisjoint(t.i for t in _span(doc, e))]
        # Entities from earlier components, such as an entity ruler, have the right of way.
        outer = filter_spans(_span(doc, entity) for entity in entities)
        free = [span for span in outer if not any(token.ent_type for token in span)]
        doc.set_ents([*doc.ents, *free], blocked=[doc[i : i + 1] for i in sorted(blocked)])
        every = both_levels(entities)
        doc.spans[self.spans_key] = [_span(doc, entity) for entity in every]
        doc.spans[self.spans_key].attrs["scores"] = [entity.score for entity in every]


def _span(doc: Doc, entity: Entity) -> Span:
    """Where spaCy's tokens are coarser than ours, the span grows to fit them."""
    span = doc.char_span(entity.start, entity.end, entity.label, alignment_mode="expand")
    assert span is not None
    return span


@Language.factory(
    "eigenname",
    default_config={"model": None, "names": None, "spans_key": "eigenname"},
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type"],
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_recogniser(
    nlp: Language,
    name: str,
    model: str | list[str] | None,
    names: dict[str, str] | str | None,
    spans_key: str,
) -> Recogniser:
    return Recogniser(model or ("conll-en" if nlp.lang == "en" else "germeval"), names, spans_key)
