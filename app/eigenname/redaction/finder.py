"""Finds what to replace in each text, before anything is known of the other texts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eigenname.arrays import Array
from eigenname.classes import base_class
from eigenname.entities import Entity, both_levels
from eigenname.errors import InputError
from eigenname.names.lexicon import Lexicon
from eigenname.names.spelling import name_key
from eigenname.network.words import normalise
from eigenname.options import Options
from eigenname.redaction.addresses import addresses
from eigenname.redaction.contacts import contacts
from eigenname.redaction.hits import KINDS, LOOKALIKE, PERSON, Hit
from eigenname.redaction.key import PLACEHOLDER, kind_of
from eigenname.redaction.roles import Role
from eigenname.spans import OUTSIDE
from eigenname.tagging.router import TaggedPiece
from eigenname.tagging.tagger import Tagger
from eigenname.text.document import Document
from eigenname.text.languages import language
from eigenname.text.pieces import Piece
from eigenname.text.tokeniser import never_names

# A word is replaced above these probabilities that it is in a person's name. The second is for an
# ordinary word such as "Hope". They are higher for German, where every noun has a capital.
_REPLACED_IN_GERMAN, _REPLACED = (0.1, 0.3), (0.02, 0.1)
_DOUBTFUL = 0.01
_SURE = 0.9  # from here on, a name is sought in the run's other texts too


class Findings(NamedTuple):
    """Positions count from the start of the piece. In each list, an earlier hit wins."""

    language: str
    details: Sequence[Hit]  # addresses, numbers, and what looks like a placeholder
    names: Sequence[Hit]
    sure: Sequence[Hit]  # some of the `names`
    guesses: Sequence[Hit]  # words that may be a name, or hold one
    doubts: Sequence[Hit]  # less likely still: only shown for review
    spared: Sequence[Hit]  # listed with the label O


class Finder:
    def __init__(self, tagger: Tagger, also: Iterable[str]) -> None:
        extra = Options.of(0, [also] if isinstance(also, str) else also)
        extra.check(tagger.name, tagger.classes, "also")
        self.tagger, self._classes = tagger, {"PER", *(extra.labels or ())}
        persons = frozenset(label for label in tagger.classes if base_class(label) == "PER")
        self._options = Options(watched=persons)
        self._kinds = {*KINDS, *map(_kind, tagger.classes)}
        if not (persons or extra.labels):
            raise InputError(f"{tagger.name} has no class PER. Name its classes under also.")

    def find(self, texts: Sequence[tuple[str, Role]]) -> list[Findings]:
        """Each text is at most a piece long."""
        distinct = list(dict.fromkeys(texts))
        tagged = self.tagger.stream_pieces((Piece(0, t) for t, _ in distinct), self._options)
        found = {
            text: self._findings(piece, text[1])
            for text, piece in zip(distinct, tagged, strict=True)
        }
        return list(map(found.__getitem__, texts))

    def _findings(self, tagged: TaggedPiece, role: Role) -> Findings:
        text, is_heading = tagged.piece.text, role is Role.HEADING
        lookalikes = [Hit(*m.span(), LOOKALIKE, m[0]) for m in PLACEHOLDER.finditer(text)]
        ours = (hit for hit in lookalikes if kind_of(hit.value) in self._kinds)
        matches = list(self.tagger.router.naming.matches(tagged.documents))
        listed = {(match.start, match.end, match.label) for match in matches}
        names, guesses, doubts = [], [], list[Hit]()
        if role is Role.NAME and not matches and (words := re.search(r"[^\W\d_](?:.*\S)?", text)):
            names.append((Hit(*words.span(), PERSON, words[0]), 1.0))
        for entity in both_levels(tagged.entities):
            if entity.label in self._classes or (entity.start, entity.end, entity.label) in listed:
                # A key such as "max" is no name.
                if not (is_heading and entity.text.islower() and " " not in entity.text):
                    names.append((_hit(entity), entity.score))
            elif base_class(entity.label) in self._classes:
                guesses.append(_hit(entity))
        for document, probabilities in zip(tagged.documents, tagged.chances, strict=True):
            lexicon = self.tagger.router.lexicons[document.language]
            for hit, is_likely in _suspects(document, probabilities, lexicon):
                (guesses if is_likely and not is_heading else doubts).append(hit)
        return Findings(
            tagged.documents[0].language,
            details=(*ours, *contacts(text), *addresses(text)),
            names=tuple(hit for hit, _ in names),
            sure=tuple(hit for hit, score in names if score >= _SURE),
            guesses=(*guesses, *lookalikes),  # those last, since "[SMITH 2020]" holds a name
            doubts=tuple(doubts),
            spared=tuple(_hit(match) for match in matches if match.label == OUTSIDE),
        )


def _hit(entity: Entity) -> Hit:
    """A genitive's ending stays in the text, since the name that is put back lacks it."""
    label, end = base_class(entity.label), entity.end
    if ending := re.search(r"(\w+?)(['’e]?s)$", entity.text[-50:], re.IGNORECASE):
        words = [(word,) for word in name_key(entity.name, label)]
        readings = ((ending[0], 0), (ending[0][:-1], 1), (ending[1], len(ending[2])))
        end -= next((cut for word, cut in readings if name_key(word, label) in words), 0)
    return Hit(entity.start, end, _kind(label), entity.name)


def _kind(label: str) -> str:
    return PERSON if label == "PER" else re.sub(r"[^A-Z\d]+", "_", normalise(label).upper())[:100]


def _suspects(
    document: Document, probabilities: Array, lexicon: Lexicon
) -> Iterator[tuple[Hit, bool]]:
    """The words that may be in a person's name, and whether that is likely enough to replace."""
    rules = language(document.language)
    thresholds = _REPLACED_IN_GERMAN if document.language == "de" else _REPLACED
    for index in (probabilities > _DOUBTFUL).nonzero()[0].tolist():
        word = document.tokens.words[index]
        is_title = word.lower().rstrip(".") in rules.addresses
        if word[0].isalpha() and not (is_title or never_names([word])):
            is_ordinary = word.islower() or lexicon.is_ordinary(word)
            is_likely = probabilities[index] > thresholds[is_ordinary]
            yield Hit(*document.source(index, index + 1)[1:], PERSON, word), is_likely
