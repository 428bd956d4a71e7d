"""The sentences of a file whose reader gives texts or tokens with their spans."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from eigenname.corpora.source import Annotated, Format, LeftOut, Source, Tokenised, class_name
from eigenname.errors import InputError
from eigenname.spans import Span
from eigenname.text.document import Document
from eigenname.text.pieces import pieces_of


class AnnotatedFile:
    """For training, raw texts are divided as when tagging, but never within an entity."""

    def __init__(self, source: Source, file_format: Format, language: str) -> None:
        self.name, self.format, self._language = source.name, file_format.name, language
        self.texts: list[Annotated] = []
        self.sentences: list[list[str]] = []
        self.left_out = Counter[str]()
        self._spans: list[list[Span]] = []
        self._overlaps: list[str] = []  # no matter to a caller that wants only the words
        for item in file_format.read(source):
            match item:
                case Annotated(place, text, spans):
                    named = [span._replace(label=class_name(span.label, place)) for span in spans]
                    self.texts.append(Annotated(place, text, named))
                    self._add(self.texts[-1])
                case Tokenised(tokens, spans):
                    self.sentences.append(tokens)
                    self._spans.append(spans)
                case LeftOut(reason):
                    self.left_out[reason] += 1

    def holds(self, column: int, classes: Collection[str]) -> bool:
        return False

    def spans(self, column: int | None = None) -> list[list[Span]]:
        if column:
            raise InputError(f"{self.name} is {self.format}, and has no column {column}.")
        if self._overlaps:
            raise InputError(f"{self._overlaps[0]} overlaps another.")
        return self._spans

    def _add(self, annotated: Annotated) -> None:
        place, text, given = annotated
        cuts = sorted({edge for span in given for edge in span[:2]})
        words: list[str] = []
        starts: list[int] = []
        breaks = set()
        for document in (Document.read(piece, self._language) for piece in pieces_of(text)):
            firsts = set(document.bounds)
            for index, (start, end) in enumerate(document.places()):
                if index in firsts:
                    breaks.add(len(words))
                inner = cuts[bisect_left(cuts, start + 1) : bisect_left(cuts, end)]
                parts = [text[left:right] for left, right in pairwise([start, *inner, end])]
                words += parts if inner else [document.tokens.words[index]]
                starts += start, *inner
        spans: list[Span] = []
        for start, end, label in sorted(set(given)):
            span = Span(bisect_left(starts, start), bisect_left(starts, end), label)
            if start < 0 or end > len(text):
                raise InputError(f"{place}: the span from {start} to {end} is outside the text.")
            if span.start >= span.end:
                raise InputError(f"{place}: the span from {start} to {end} covers no word.")
            if spans and span.start < spans[-1].end:
                self._overlaps.append(f"{place}: the span from {start} to {end}")
            spans.append(span)
        breaks -= {index for span in spans for index in range(span.start + 1, span.end)}
        for first, last in pairwise([*sorted(breaks), len(words)]):
            inside = spans[bisect_left(spans, (first,)) : bisect_left(spans, (last,))]
            self.sentences.append(words[first:last])
            self._spans.append([Span(a - first, b - first, label) for a, b, label in inside])
