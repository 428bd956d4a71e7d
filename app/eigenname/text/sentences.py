"""Finds where sentences begin."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from eigenname.text.languages import language
from eigenname.text.pieces import pieces_of
from eigenname.text.tokeniser import Tokeniser, Tokens

# The network was trained on far shorter sentences, and one long sentence cannot be batched.
_LONGEST_SENTENCE = 250

_TERMINATORS = ".!?…"
_CLOSERS = _TERMINATORS + "\"'“”‘’«»‹›)]"
_TERMINATOR = re.compile(f"[{_TERMINATORS}]")
_EMPTY_LINE = re.compile(r"\n[^\S\r\n]*+[\r\n]|\r(?!\n)[^\S\r\n]*+[\r\n]|\f|\u2029")


class Segmenter:
    def __init__(self, language_code: str) -> None:
        self.language = language(language_code)
        self.tokeniser = Tokeniser(self.language)

    @staticmethod
    @cache
    def of(language_code: str) -> Segmenter:
        return Segmenter(language_code)

    def segment(self, text: str, ends: Iterable[int] = ()) -> tuple[Tokens, list[int]]:
        """The tokens, and the index of each sentence's first one, then their number.

        Sentences end at punctuation, at empty lines, and at the places in `ends`.
        """
        tokens = self.tokeniser.tokenise(text)
        breaks = {0, len(tokens.words), *self._breaks_at_punctuation(text, tokens)}
        places = [*ends, *(gap.end() for gap in _EMPTY_LINE.finditer(text))]
        breaks.update(bisect_left(tokens.starts, place) for place in places)
        bounds = [0]
        for start, end in pairwise(sorted(breaks)):
            while end - start > _LONGEST_SENTENCE:
                start = _least_harmful_break(tokens.words, start)
                bounds.append(start)
            bounds.append(end)
        return tokens, bounds

    def sentences(self, text: str) -> Iterator[list[str]]:
        """Plain running text as sentences of tokens. It knows nothing of layout or markup."""
        for piece in pieces_of(text):
            tokens, bounds = self.segment(piece.text)
            yield from (tokens.words[first:end] for first, end in pairwise(bounds))

    def _breaks_at_punctuation(self, text: str, tokens: Tokens) -> Iterator[int]:
        words, starts, ends = tokens
        first = 0
        following = 0
        for mark in _TERMINATOR.finditer(text):
            if ends[index := bisect_left(ends, mark.end())] != mark.end():  # inside a token
                continue
            following = max(following, index + 1)
            while (
                following < len(words)
                and words[following][0] in _CLOSERS
                and starts[following] == ends[following - 1]
            ):
                following += 1
            if following == len(words):
                return
            word = words[following]
            if words[index][0] not in _TERMINATORS:  # an abbreviation or an ordinal
                is_break = word in self.language.starters
            else:  # where a writer uses capitals at all, a sentence begins with one
                is_break = word not in ",;:" and (not word.islower() or words[first].islower())
            if is_break:
                first = following
                yield following


def _least_harmful_break(words: list[str], start: int) -> int:
    """Late in an overlong sentence: after a comma, or else between words in lower case."""

    def harm(index: int) -> int:
        before, after = words[index - 1], words[index]
        return 0 if before in ",;:" else 3 - before.islower() - after.islower()

    return min(range(start + _LONGEST_SENTENCE, start + _LONGEST_SENTENCE - 50, -1), key=harm)
