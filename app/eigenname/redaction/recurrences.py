"""Finds the words of known names where no model would: in labels, handles and file names."""

import re
from collections.abc import Iterable, Iterator

import regex

from eigenname.names.lexicon import Lexicon
from eigenname.network.words import normalise
from eigenname.redaction.hits import PERSON, Hit

_CHUNK = re.compile(r"\S+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\xad]*+")
_HUMP = regex.compile(r"\p{Lu}?[\p{Ll}\p{M}]++|\p{Lu}+(?!\p{Ll})")  # of "AnnaWeber"
_IN_CODE = re.compile(r"[@_/\\=#\d]|\w\.\w")  # a handle, a path or an address
_SHORTEST_PART, _LONGEST_PART = 4, 30  # of a name inside a longer word
_NO_NAMES = frozenset("and der die dr jr mr mrs ms prof sr st the und van von".split())  # noqa: SIM905

_Owner = tuple[str, str]  # a hit's kind and value


class KnownWords:
    """Each word of some names, with the name that it is from."""

    def __init__(self, names: Iterable[Hit] = ()) -> None:
        self.owners: dict[str, _Owner] = {}
        self.beginnings: set[str] = set()
        for name in names:
            self.add(name)

    def add(self, name: Hit, *, is_elsewhere: bool = False) -> None:
        """A word from another text stands for itself: its Weber may be another Weber."""
        words = _WORD.findall(name.value)
        if name.kind != PERSON and len(words) > 1:
            return
        if not name.value.islower():
            words = [word for word in words if not word.islower()]
        for word in words:
            if len(folded := _folded(word)) > 1 + is_elsewhere and folded not in _NO_NAMES:
                owner = name.kind, name.value
                if is_elsewhere or self.owners.setdefault(folded, owner) != owner:
                    self.owners[folded] = name.kind, word
                self.beginnings.add(folded[:_SHORTEST_PART])


class Recurrences:
    def __init__(self, own: KnownWords, others: KnownWords, lexicon: Lexicon) -> None:
        """Of the `others`, which are from other texts, no ordinary word such as "Will" counts."""
        self._own, self._others, self._lexicon = own, others, lexicon

    def find(self, text: str) -> Iterator[Hit]:
        if not (self._own.owners or self._others.owners):
            return
        found = {
            chunk: hits for chunk in set(text.split()) if (hits := list(self._in_chunk(chunk)))
        }
        for chunk in _CHUNK.finditer(text) if found else ():
            for start, end, *owner in found.get(chunk[0], ()):
                yield Hit(chunk.start() + start, chunk.start() + end, *owner)

    def _in_chunk(self, chunk: str) -> Iterator[Hit]:
        if chunk.isalpha():
            yield from self._in_word(chunk, 0, False)
            return
        in_code = bool(_IN_CODE.search(chunk))
        for word in _WORD.finditer(chunk):
            yield from self._in_word(word[0], word.start(), in_code)

    def _in_word(self, word: str, start: int, in_code: bool) -> Iterator[Hit]:
        folded, end = _folded(word), start + len(word)
        if owner := self._owner(folded):
            if in_code or not word.islower() or self._is_name(folded):
                yield Hit(start, end, *owner)
        elif folded[-1:] == "s" and len(folded) > 3 and (owner := self._owner(folded[:-1])):
            if self._is_genitive(word):
                yield Hit(start, end - 1, *owner)
        elif not word[1:].islower() and len(humps := list(_HUMP.finditer(word))) > 1:
            for hump in humps:
                yield from self._in_word(hump[0], start + hump.start(), True)
        elif (owner := self._part_of(folded, in_code)) and not self._lexicon.knows(word):
            yield Hit(start, end, owner[0], word)

    def _owner(self, folded: str) -> _Owner | None:
        if owner := self._own.owners.get(folded):
            return owner
        owner = self._others.owners.get(folded)
        return owner if owner and self._is_name(folded) else None

    def _is_name(self, folded: str) -> bool:
        return len(folded) > 2 and not self._lexicon.is_ordinary(folded)

    def _is_genitive(self, word: str) -> bool:
        """Not "Hans" from "Han", nor "marks" from "Mark"."""
        rank, capitalised = self._lexicon.rank, word.capitalize()
        is_rarer = rank(capitalised) >= rank(capitalised[:-1])
        return is_rarer and (not word.islower() or self._is_name(word[:-1]))

    def _part_of(self, folded: str, in_code: bool) -> _Owner | None:
        """A name that begins a compound ("Weberbrief"), or ends a handle ("aweber")."""
        begins = folded[:_SHORTEST_PART] in self._own.beginnings
        if not (begins or in_code):
            return None
        sizes = range(_SHORTEST_PART, min(len(folded), _LONGEST_PART))
        parts = [folded[-size:] for size in sizes] if in_code else []
        parts += [folded[:size] for size in sizes] if begins else []
        known = (part for part in parts if part in self._own.owners and self._is_name(part))
        return self._own.owners.get(next(known, ""))


def _folded(word: str) -> str:
    return (word if word.isascii() else normalise(word)).lower()
