"""Writes tagged items for programs: JSON Lines, CoNLL columns and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

import msgspec

from eigenname.delimited import inert
from eigenname.documents.tagged import Tagged, tag_items
from eigenname.entities import Entity, bio, with_inside
from eigenname.options import Options
from eigenname.reading.items import Item, Place, Record, TextPiece, TokenRecord
from eigenname.spans import to_bio
from eigenname.tagging.tagger import Tagger
from eigenname.text.document import Document

to_json = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), check_circular=False, default=msgspec.structs.asdict
).encode


class Writer:
    """Workers `render` the items, in any order. Then one process has them `written`, in order."""

    added_fields: tuple[str, ...] = ()  # to a JSON record

    def work(self, tagger: Tagger, options: Options, items: list[Item]) -> Iterator[Any]:
        return map(self.render, tag_items(tagger, options, items))

    def render(self, tagged: Tagged) -> Any:
        raise NotImplementedError

    def written(self, rendered: Iterable[Any]) -> Iterable[str]:
        return rendered


class JsonLines(Writer):
    def __init__(self, into: str, *, with_places: bool) -> None:
        """`with_places` has each record say which file and row it is from."""
        places = (f"{into}_file", f"{into}_row") if with_places else ()
        self.added_fields = into, f"{into}_language", *places

    def render(self, tagged: Tagged) -> str:
        item, entities, language, _ = tagged
        place = item.place
        if isinstance(item, TextPiece):
            return "".join(_entity_line(place, entity, language) for entity in entities)
        values = entities, language, str(Place(place.file, place.part)), place.row
        if isinstance(item, Record | TokenRecord):
            added = dict(zip(self.added_fields, values, strict=False))
            # Spliced in, so that the other fields keep their very spelling.
            return f"{item.source[:-1]},{to_json(added)[1:]}\n"
        record = {"file": place.file, "line": place.row, "tokens": item.tokens}
        added = dict(zip(self.added_fields[:2], values, strict=False))
        return to_json(record | added) + "\n" if item.tokens else ""


def _entity_line(place: Place, entity: Entity, language: str) -> str:
    where = {key: value for key, value in _within_file(place, entity).items() if value}
    line = {"file": place.file, **msgspec.structs.asdict(entity), "language": language, **where}
    return to_json(line) + "\n"


def _within_file(place: Place, entity: Entity) -> dict[str, str | int | None]:
    page = place.page_at(entity.start)
    return {"part": place.part, "page": page, "row": place.row, "column": place.column}


class Columns(Writer):
    def render(self, tagged: Tagged) -> str:
        item, entities, _, documents = tagged
        if isinstance(item, TextPiece | Record):
            return "".join(_of_document(document, entities) for document in documents)
        labels = bio(entities, len(item.tokens))
        if isinstance(item, TokenRecord):
            return _sentence(item.tokens, labels)
        notes, rows = item.columns
        by_line = dict(zip(item.token_lines, labels, strict=True))
        labelled = (row.separator.join([*row.cells, by_line.get(row.line, "_")]) for row in rows)
        return "\n".join([*notes, *labelled]) + "\n\n"


def _of_document(document: Document, entities: list[Entity]) -> str:
    words = document.tokens.words
    labels = to_bio((span for span, _ in document.spans(entities)), len(words))
    return "".join(_sentence(words[a:b], labels[a:b]) for a, b in pairwise(document.bounds))


def _sentence(tokens: list[str], labels: list[str]) -> str:
    return "".join(map("{}\t{}\n".format, tokens, labels, strict=True)) + "\n"


class Csv(Writer):
    def render(self, tagged: Tagged) -> str:
        item, entities, language, _ = tagged
        place = item.place
        line = None if isinstance(item, TextPiece) else place.row
        return csv_lines(
            [
                *(place.file, line, each.start, each.end, each.label, each.text, each.score),
                *(inside, language, each.name),
                *_within_file(place, each).values(),
            ]
            for each, inside in with_inside(entities)
        )

    def written(self, rendered: Iterable[str]) -> Iterable[str]:
        header = "file,line,start,end,label,text,score,inside,language,name,part,page,row,column"
        return chain([f"{header}\r\n"], rendered)


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [inert(c) if isinstance(c, str) else c for c in row] for row in rows
    )
    return lines.getvalue()
