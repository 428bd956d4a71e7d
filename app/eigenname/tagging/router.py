"""Gives each text or sentence of a batch to the models for its language."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from eigenname.arrays import Array
from eigenname.entities import Entity, bio
from eigenname.names.lists import NameList
from eigenname.options import Options
from eigenname.tagging.model import Sentence
from eigenname.tagging.naming import Naming
from eigenname.tagging.stack import Stack
from eigenname.text.document import Document, readable
from eigenname.text.identification import LANGUAGES, identify, identify_each, language_of, passages
from eigenname.text.pieces import Piece


class TaggedPiece(NamedTuple):
    piece: Piece
    language: str
    documents: list[Document]
    entities: list[Entity]
    # For each document, if `Options.watched` is given: how probable its own sentence makes it that
    # a token is in one of those classes.
    chances: list[Array]


class Router:
    def __init__(self, stacks: Mapping[str, Stack], lists: Sequence[NameList]) -> None:
        """`stacks` has one for each language that a text can be found to be in."""
        self.stacks, self._chooses = stacks, len(set(stacks.values())) > 1
        self.models = list(dict.fromkeys(m for stack in stacks.values() for m in stack.models))
        self.lexicons = {model.language: model.lexicon for model in self.models}
        self.naming = Naming(lists, self.lexicons.get("de"))

    def stack_for(self, text: str) -> Stack:
        return self.stacks[identify(text) if self._chooses else LANGUAGES[0]]

    def tag_pieces(self, options: Options, pieces: list[Piece]) -> list[TaggedPiece]:
        tagged: list[TaggedPiece] = []
        shares: dict[Stack, dict[int, list[Document]]] = defaultdict(lambda: defaultdict(list))
        readers: list[tuple[int, Stack]] = []
        for index, piece in enumerate(pieces):
            edited = readable(piece.text)
            found = passages(edited.text)
            tagged.append(TaggedPiece(piece, language_of(found), [], [], []))
            for start, end, language in found:
                stack = self.stacks[language]
                document = Document.of_part(piece, edited, start, end, stack.language)
                shares[stack][index].append(document)
                tagged[index].documents.append(document)
                readers.append((index, stack))
        chances = {}
        for stack, share in shares.items():
            reading = stack.tag_documents(list(share.values()), options.watched)
            chances[stack] = iter(reading.chances)
            for index, entities in zip(share, reading.entities, strict=True):
                tagged[index].entities.extend(entities)
        for index, stack in () if options.watched is None else readers:
            tagged[index].chances.append(next(chances[stack]))
        for _, _, documents, entities, _ in tagged:
            if len(documents) > 1:
                entities.sort(key=attrgetter("start"))
            entities[:] = self.naming.of_piece(documents, entities, options)
        return tagged

    def tag_sentences(self, options: Options, sentences: list[Sentence]) -> list[list[Entity]]:
        return self._routed(partial(self._of_sentences, options), sentences)

    def labels(self, sentences: list[Sentence]) -> list[list[str]]:
        return self._routed(self._labels, sentences)

    def _of_sentences(
        self, options: Options, stack: Stack, sentences: list[Sentence]
    ) -> list[list[Entity]]:
        found = zip(sentences, stack.tag_sentences(sentences), strict=True)
        return [self.naming.of_sentence(t, stack.language, each, options) for t, each in found]

    def _labels(self, stack: Stack, sentences: list[Sentence]) -> list[list[str]]:
        first, *others = stack.models
        if not (others or self.naming.lists):  # then no span needs a score
            return first.labels(first.network.encode(sentences))
        found = self._of_sentences(Options(), stack, sentences)
        return list(map(bio, found, map(len, sentences), strict=True))

    def _routed[Result](
        self, tag: Callable[[Stack, list[Sentence]], list[Result]], sentences: list[Sentence]
    ) -> list[Result]:
        """Have each sentence tagged by the models for its language."""
        if not self._chooses:
            return tag(self.stacks[LANGUAGES[0]], sentences)
        chosen = [self.stacks[code] for code in identify_each(list(map(" ".join, sentences)))]
        shares = defaultdict(list)
        for stack, tokens in zip(chosen, sentences, strict=True):
            shares[stack].append(tokens)
        results = {stack: iter(tag(stack, share)) for stack, share in shares.items()}
        return [next(results[stack]) for stack in chosen]
