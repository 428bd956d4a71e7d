"""Makes the spellings of a name comparable."""

import re
from collections.abc import Iterable

from eigenname.network.words import normalise
from eigenname.text.short_forms import Words

# Of a German adjective inside a name: "Deutsche Bank", but "der Deutschen Bank".
ADJECTIVE_ENDING = re.compile(r"(?<=[^\W\d_]{3})e[mnrs]?(?= )")


def normalised(words: Iterable[str]) -> list[str]:
    """As the network spells them: with umlauts written out, and straight quotes."""
    return [word if word.isascii() else normalise(word) for word in words]


def name_key(name: str, label: str) -> Words:
    """The same for a name in any spelling, letter case and inflection."""
    if label == "PER":
        name = name.replace("_", " ")  # as in a handle
    if " " in name:
        if label != "PER":
            name = ADJECTIVE_ENDING.sub("e", name.lower().replace(",", ""))
        elif name.count(", ") == 1 and not name.endswith("."):  # "Weber, Anna", not "King, Jr."
            name = " ".join(reversed(name.split(", ")))
    words = name.lower().split()
    return tuple(words if name.isascii() else filter(None, normalised(words)))


def best_spelling(spellings: Iterable[str]) -> str:
    """Of names with one key, the one for a heading: in mixed case and in the nominative."""

    def flaws(name: str) -> tuple[bool, bool, int, bool, bool]:
        inflected = sum(ending[-1] in "mn" for ending in ADJECTIVE_ENDING.findall(name))
        return name.islower(), name.isupper(), inflected, "," in name or "_" in name, name.isascii()

    return min(spellings, key=flaws)
