"""How common words are. A model's vocabulary is in order of frequency."""

from math import inf
from typing import NamedTuple

from eigenname.network.vocabulary import Vocabulary
from eigenname.network.words import normalise


class Lexicon(NamedTuple):
    vocabulary: Vocabulary

    def rank(self, word: str) -> float:
        """1 for the most common word, and infinity for an unknown one."""
        return self.vocabulary.exact_row(normalise(word)) or inf

    def is_ordinary(self, word: str) -> bool:
        """Whether it is more common in lower case, as "Will" is and "Weber" is not."""
        return self.rank(word.lower()) < self.rank(word.capitalize())

    def knows(self, word: str) -> bool:
        return min(self.rank(word.lower()), self.rank(word.capitalize())) < inf
