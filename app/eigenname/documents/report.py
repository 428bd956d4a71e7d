"""Writes the counts of names as one page to explore."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from string import Template
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from eigenname.classes import MEANINGS
from eigenname.documents.counting import Count, Mention, Tally, class_order, mentions_of
from eigenname.documents.tagged import Tagged
from eigenname.documents.writers import Writer, to_json
from eigenname.entities import Entity, both_levels
from eigenname.highlighting import Html, page_head, static_file
from eigenname.text.pieces import Piece

# What keeps the page usable, however many files there are. The page states these.
_LIMITS = {"names": 20_000, "files": 100, "passages": 10, "neighbours": 15, "reach": 5}
_PASSAGES_A_TEXT = 3
_MARGIN = 90  # characters on each side of a mention
_GAP = -1  # between two texts, among the numbers of names


class _Passage(NamedTuple):
    place: str
    html: str


class _Rendered(NamedTuple):
    file: str
    mentions: list[tuple[Mention, _Passage | None]]


class Report(Writer):
    def __init__(self, title: str) -> None:
        self._title = title

    def render(self, tagged: Tagged) -> _Rendered:
        piece, entities = tagged.in_characters()
        place, seen = tagged.item.place, Counter[str]()
        rendered = _Rendered(place.file, [])
        for mention, entity in zip(mentions_of(tagged), both_levels(entities), strict=True):
            seen[entity.name] += 1
            passage = None
            if seen[entity.name] <= _PASSAGES_A_TEXT:
                page = place.page_at(entity.start)
                passage = _Passage(
                    f"{place}, page {page}" if page else str(place), _around(piece, entity)
                )
            rendered.mentions.append((mention, passage))
        return rendered

    def written(self, rendered: Iterable[_Rendered]) -> Iterator[str]:
        tally, sequence, files = Tally(), array("i"), dict[str, int]()
        passages: dict[int, list[_Passage]] = defaultdict(list)
        for file, mentions in rendered:
            files.setdefault(file, len(files))
            for mention, passage in mentions:
                sequence.append(number := tally.add(file, mention).number)
                if passage and len(passages[number]) < _LIMITS["passages"]:
                    passages[number].append(passage)
            sequence.extend([_GAP] * _LIMITS["reach"] if mentions else [])
        ranked = tally.ranked()
        shown = ranked[: _LIMITS["names"]]
        neighbours = _neighbours(sequence, shown, len(ranked))
        labels = sorted({count.label for count in shown}, key=class_order)
        data = {
            "classes": [[label, MEANINGS.get(label, "")] for label in labels],
            "files": list(files),
            "names": [
                _described(count, files) | {"passages": passages[count.number], "neighbours": near}
                for count, near in zip(shown, neighbours, strict=True)
            ],
        }
        yield page_head(self._title)
        yield Template(static_file("report.html")).substitute(
            {name: f"{limit:,}" for name, limit in _LIMITS.items()},
            title=escape(self._title),
            summary=f"{len(ranked):,} names in {len(files):,} file{'s' * (len(files) != 1)}.",
            data=to_json(data).replace("<", "\\u003c"),  # or a text could end the script
            script=static_file("elements.js").replace("export ", "") + static_file("report.js"),
        )


def _around(piece: Piece, entity: Entity) -> str:
    start = max(entity.start - piece.offset - _MARGIN, 0)
    text = piece.text[start : entity.end - piece.offset + _MARGIN]
    return Html(scores=False).highlight(text, [replace(entity, nested=[])], piece.offset + start)


def _described(count: Count, file_numbers: dict[str, int]) -> dict[str, object]:
    files = Counter({file_numbers[file]: found.total() for file, found in count.by_file().items()})
    return {
        "name": count.name,
        "label": count.label,
        "mentions": count.mentions,
        "spellings": count.all_spellings(),
        "fileCount": len(files),
        "files": files.most_common(_LIMITS["files"]),
    }


def _neighbours(sequence: array[int], shown: list[Count], names: int) -> list[list[list[int]]]:
    """For each shown name, those that most often stand near it: their index, and how often."""
    indexes = np.full(names + 1, _GAP)  # the last one is the gap's own
    indexes[[count.number for count in shown]] = range(len(shown))
    order = indexes[np.asarray(sequence, int)]
    pairs = []
    for distance in range(1, _LIMITS["reach"] + 1):
        left, right = order[:-distance], order[distance:]
        is_pair = (left != _GAP) & (right != _GAP) & (left != right)
        pairs += [(a * len(shown) + b)[is_pair] for a, b in ((left, right), (right, left))]
    distinct, times = np.unique(np.concatenate(pairs), return_counts=True)
    owners, others = np.divmod(distinct, len(shown) or 1)
    rows = np.stack([others, times], axis=1)[np.lexsort((-times, owners))]
    groups = np.split(rows, owners.searchsorted(range(1, len(shown))))
    return [group[: _LIMITS["neighbours"]].tolist() for group in groups[: len(shown)]]
