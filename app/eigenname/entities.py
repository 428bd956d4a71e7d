"""Entities, as every interface gives them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from eigenname.spans import ScoredSpan, Span, to_bio


class Entity(msgspec.Struct):
    """A named entity. In a text, `text == source[start:end]`; in tokens, positions count tokens."""

    text: str
    label: str
    start: int
    end: int
    score: float  # the CRF's probability for this whole span with this label
    nested: list[Entity] = []
    name: str = ""  # the fullest form of this name in its text


class Entities(list[Entity]):
    """The entities of one text: a list, which also says what language was found."""

    def __init__(self, entities: Iterable[Entity] = (), language: str = "de") -> None:
        super().__init__(entities)
        self.language = language  # "de", "en", or "xx" for any other


def main_language(parts: Iterable[tuple[str, int]]) -> str:
    """The language that most of a text is in, from each part's language and length."""
    lengths: dict[str, int] = {}
    for language, length in parts:
        lengths[language] = lengths.get(language, 0) + length
    return max(lengths, key=lengths.__getitem__)


def nest(
    outer: Sequence[ScoredSpan],
    inner: Sequence[ScoredSpan],
    entity_of: Callable[[ScoredSpan], Entity],
) -> list[Entity]:
    """Put each inner span into the outer one that holds it and that it does not just repeat."""
    entities = list(map(entity_of, outer))
    index = 0
    for span in inner:
        while index < len(outer) and outer[index].end < span.end:
            index += 1
        if index < len(outer) and outer[index].start <= span.start and outer[index][:3] != span[:3]:
            entities[index].nested.append(entity_of(span))
    return entities


def both_levels(entities: Iterable[Entity]) -> list[Entity]:
    """Each entity, followed by those inside it."""
    return [each for entity in entities for each in (entity, *entity.nested)]


def with_inside(entities: Iterable[Entity]) -> Iterator[tuple[Entity, str | None]]:
    """Both levels as rows of a table: a nested entity with the text of its outer one."""
    for outer in entities:
        yield outer, None
        yield from ((inner, outer.text) for inner in outer.nested)


def shifted(entity: Entity, move: Callable[[int], int]) -> Entity:
    """The entity with each of its positions, on both levels, moved."""
    nested = [shifted(inner, move) for inner in entity.nested]
    return msgspec.structs.replace(
        entity, start=move(entity.start), end=move(entity.end), nested=nested
    )


def bio(entities: Sequence[Entity], tokens: int) -> list[str]:
    """The labels of a sentence whose entities have token positions."""
    return to_bio((Span(e.start, e.end, e.label) for e in entities), tokens)
