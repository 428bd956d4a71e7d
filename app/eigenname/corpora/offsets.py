"""Tools count characters in code points or in UTF-16 units, and few files say which."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple
from unicodedata import combining, is_normalized, normalize

from eigenname.errors import InputError
from eigenname.spans import Span

_INSIDE_A_WORD = re.compile(r"[\w\u0300-\u036f]{2}")


class Region(NamedTuple):
    start: int
    end: int
    label: str
    text: str | None = None  # what it should cover, where the file repeats that


def located(text: str, regions: Sequence[Region], place: str, *, utf16: bool = False) -> list[Span]:
    """In code points, by the count under which the regions fit. `utf16` is the likelier one."""
    if (spans := try_to_locate(text, regions, utf16=utf16)) is None:
        first = next(region for region in regions if region.text is not None)
        wrong = next((r for r in regions if not _covers(text, Span(*r[:3]), r)), first)
        raise InputError(f"{place}: the span at {wrong.start} is not where its text is.")
    return spans


def try_to_locate(
    text: str, regions: Sequence[Region], *, utf16: bool = False
) -> list[Span] | None:
    readings = [[Span(*region[:3]) for region in regions]]
    if max(text, default="") > "\uffff":
        in_units = _recounted(text, regions, lambda character: 1 + (character > "\uffff"))
        readings = in_units + readings if utf16 else readings + in_units
    if not is_normalized("NFC", text):  # its accents may have come apart since it was labelled
        readings += _recounted(text, regions, lambda character: not combining(character))
    fitting = [
        spans for spans in readings if all(map(partial(_covers, text), spans, regions, strict=True))
    ]
    return min(fitting, key=partial(ragged_edges, text), default=None)


def _recounted(
    text: str, regions: Sequence[Region], units: Callable[[str], int]
) -> list[list[Span]]:
    """The reading in which each character counts for so many `units`, if there is one."""
    points = {unit: point for point, unit in enumerate(accumulate(map(units, text), initial=0))}
    if not all(region.start in points and region.end in points for region in regions):
        return []
    return [[Span(points[start], points[end], label) for start, end, label, _ in regions]]


def _covers(text: str, span: Span, region: Region) -> bool:
    return region.text is None or _words(region.text) == _words(text[span.start : span.end])


def _words(text: str) -> list[str]:
    return normalize("NFC", text).split()


def ragged_edges(text: str, spans: Sequence[Span]) -> int:
    """How many edges lie inside a word or beyond the text."""
    edges = [edge for span in spans for edge in span[:2] if edge > 0]
    inside = sum(bool(_INSIDE_A_WORD.match(text, edge - 1)) for edge in edges if edge < len(text))
    return inside + sum(edge > len(text) for edge in edges)
