"""One head on its network: from sentences and documents to entities."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from eigenname.arrays import Array, Floats, Ints
from eigenname.decoding.bio import bio_labels, with_blanks
from eigenname.decoding.context import forms_of_address, hints
from eigenname.entities import Entity, nest
from eigenname.names.lexicon import Lexicon
from eigenname.network.network import Encoded, Network
from eigenname.spans import ScoredSpan
from eigenname.text.document import Document
from eigenname.text.languages import language
from eigenname.text.tokeniser import never_names

Sentence = Sequence[str]


class Reading(NamedTuple):
    entities: list[list[Entity]]  # of each text
    chances: list[Array]  # of each document, as in `TaggedPiece`


class Model:
    def __init__(self, network: Network, name: str) -> None:
        self.network, self.name = network, name
        self.head = network.manifest.heads[name]
        self.language = network.manifest.language
        self.lexicon = Lexicon(network.embedder.vocabulary)
        self._decoder = network.decoders[name]
        self._labels = np.array(bio_labels(self.head.classes), object)

    def labels(self, encoded: Encoded) -> list[list[str]]:
        path = self._decoder.path(self.network.emissions(encoded, self.name), encoded.word_offsets)
        if encoded.positions is not None:
            path = with_blanks(path, encoded.positions, encoded.token_offsets[-1])
        labels, bounds = self._labels[path].tolist(), encoded.token_offsets.tolist()
        return [labels[start:end] for start, end in pairwise(bounds)]

    def tag_sentences(self, sentences: Sequence[Sentence]) -> list[list[Entity]]:
        """Each sentence's entities, whatever the others say. Positions are token indexes."""
        encoded = self.network.encode(sentences)
        outer = self._decoder.spans(
            self.network.emissions(encoded, self.name), encoded.word_offsets
        )
        makers = [partial(_of_tokens, tokens) for tokens in sentences]
        return list(self._entities(encoded, outer, [], encoded.token_offsets.tolist(), makers))

    def tag_documents(
        self, texts: Sequence[Sequence[Document]], watched: Collection[str] | None
    ) -> Reading:
        """Each text is given as its documents."""
        documents = list(chain.from_iterable(texts))
        encoded = self.network.encode([tokens for each in documents for tokens in each.sentences()])
        words = list(chain.from_iterable(each.tokens.words for each in documents))
        sizes = (sum(len(each.tokens.words) for each in text) for text in texts)
        text_bounds = [0, *accumulate(sizes)]
        if encoded.positions is not None:
            words = [words[position] for position in encoded.positions]
            text_bounds = encoded.positions.searchsorted(text_bounds).tolist()
        bounds = [0, *accumulate(len(each.tokens.words) for each in documents)]
        emissions = self.network.emissions(encoded, self.name)
        chances = []
        if watched is not None:  # first, since context changes the emissions
            chances = np.split(self._chances(encoded, emissions, watched), bounds[1:-1])
        forbidden = never_names(words)
        self._decoder.forbid_names(emissions, forbidden)
        outer = self._spans_in_context(emissions, encoded.word_offsets, words, text_bounds)
        makers = [partial(_of_document, each) for each in documents]
        found = self._entities(encoded, outer, forbidden, bounds, makers)
        by_text = [[entity for _ in text for entity in next(found)] for text in texts]
        return Reading(by_text, chances)

    def _chances(self, encoded: Encoded, emissions: Floats, classes: Collection[str]) -> Array:
        wanted = [label[2:] in classes for label in self._labels]
        chances = np.zeros(encoded.token_offsets[-1])
        words = slice(None) if encoded.positions is None else encoded.positions
        chances[words] = self._decoder.marginals(emissions, encoded.word_offsets) @ wanted
        return chances

    def _spans_in_context(
        self, emissions: Floats, offsets: Ints, words: list[str], text_bounds: list[int]
    ) -> list[ScoredSpan]:
        decoder, rules = self._decoder, language(self.language)
        spans, changed = decoder.spans(emissions, offsets), []
        if addresses := forms_of_address(words, spans, rules):
            decoder.forbid_names(emissions, addresses)
            spans = decoder.revised(spans, emissions, offsets, addresses)
        for first, last in pairwise(text_bounds):
            if own := _between(spans, first, last):
                for start, end, label, weight in hints(
                    words, range(first, last), own, decoder.name_labels, rules
                ):
                    begin, inside = decoder.name_labels[label]
                    emissions[start, begin] += weight
                    emissions[start + 1 : end, inside] += weight / (end - start)
                    changed.append(start)
        return decoder.revised(spans, emissions, offsets, changed) if changed else spans

    def _entities(
        self,
        encoded: Encoded,
        outer: list[ScoredSpan],
        forbidden: list[int],
        bounds: list[int],
        makers: Sequence[Callable[[int, ScoredSpan], Entity]],
    ) -> Iterator[list[Entity]]:
        """Add the nested entities, and divide all among the runs of tokens between `bounds`."""
        inner = []
        if outer and self.head.nested:
            decoder = self.network.decoders[self.head.nested]
            emissions = self.network.emissions(encoded, self.head.nested)
            decoder.forbid_names(emissions, forbidden)
            holders = [span.start for span in outer]  # only their sentences are decoded
            inner = decoder.revised([], emissions, encoded.word_offsets, holders)
        outer, inner = encoded.in_tokens(outer), encoded.in_tokens(inner)
        for (first, last), make in zip(pairwise(bounds), makers, strict=True):
            own = _between(outer, first, last)
            yield nest(own, _between(inner, first, last), partial(make, first)) if own else []


def _between(spans: list[ScoredSpan], first: int, last: int) -> list[ScoredSpan]:
    return spans[bisect_left(spans, (first,)) : bisect_left(spans, (last,))]


def _of_tokens(tokens: Sentence, first: int, span: ScoredSpan) -> Entity:
    start, end = span.start - first, span.end - first
    text = " ".join(tokens[start:end])
    return Entity(text, span.label, start, end, span.score, [], " ".join(text.split()))


def _of_document(document: Document, first: int, span: ScoredSpan) -> Entity:
    text, start, end = document.source(span.start - first, span.end - first)
    name = document.as_read(span.start - first, span.end - first)
    return Entity(text, span.label, start, end, span.score, [], name)
