"""Cuts text into tokens, and keeps their places. No token spans white space."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from eigenname.text.languages import Language

_DOMAINS = "at|ch|com|de|edu|eu|gov|info|io|net|org|uk"
_PATTERN = r"""
    (?: \p{L}++ (?=[\s,])                                   # most tokens, quickly
      | CLITIC
      | \p{L}+ (?=CLITIC)
      | (?: (?:https?|ftp)://|www\.|(?:[a-z\d-]{1,63}+\.){1,4}+[a-z]{2,6}+/ )  # web address
        [^\s<>"„“”»«]* [\w/=\#]
      | [\p{L}\p{N}] [\w.+-]{0,63}+ @ [\w-]++ (?:\.[\w-]++)+  # e-mail address
      | [\p{L}\p{N}] PART*+
        (?: (?: \p{Cf}++                                    # soft hyphen, zero-width space
              | \.?[-‐‑] \p{Cf}*+                           # CDU-Chef, St.-Pauli-Fan
              | (?!CLITIC) ['’]                             # O'Neill
              | &                                           # AT&T
              | [*:] (?=innen\b)                            # Berliner*innen
              | [.,:/] (?<=\d.) (?=\d)                      # 1.000,50 and 2:1
              | \. (?<=(?<!\w)\p{L}\.) (?=\p{L}\.)          # z.B. and U.S.
              | \. (?=(?:DOMAINS|D)\b)  # heise.de, Ph.D
            ) PART++
        )*+
        (?: \. (?!\.) (?<=(?<![\w'’]|\d[.,:/]) (?:\p{L}|DOTTED|(?i:\L<abbreviations>)) \.)
          | - (?=[\s,])                                     # Ost- und Westberlin
        )?
      | \.{2,} | -{2,} | '' | ``
      | [^\s\p{Cf}\p{Cc}] [\p{M}\p{Emoji_Modifier}]*+
    )
""".replace("PART", r"[\p{L}\p{N}\p{M}_]").replace("DOMAINS", _DOMAINS)
_LONGEST_NAME = 100  # characters in one token; more is a key, an address or noise
_NEVER_A_NAME = regex.compile(
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{So}\p{Sc}#*_=|<>\[\]{}~^\\•]"
    r"|.*(?:@|://|\.[a-z]+/|\u20e3)|www\."  # U+20E3 makes an emoji of a digit
    rf"|[a-z\d.-]+\.(?:{_DOMAINS})$"  # but "Booking.com", with its capital, may be a company
    r"|(?:USER|URL)\d+$"  # what anonymised posts have in place of a handle or a link
)


class Tokens(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]


class Tokeniser:
    def __init__(self, language: Language) -> None:
        pattern = _PATTERN.replace("CLITIC", language.clitics).replace("DOTTED", language.dotted)
        abbreviations = sorted(language.abbreviations) or ["etc"]
        self._token = regex.compile(
            # The lookahead spares each space a try of every alternative.
            rf"(?=\S)({pattern})",
            regex.VERBOSE,
            abbreviations=abbreviations,
        )

    def tokenise(self, text: str) -> Tokens:
        # Gaps and tokens in turn, which is far quicker than a match object for each.
        parts = self._token.split(text, concurrent=False)
        edges = list(accumulate(map(len, parts)))
        return Tokens(parts[1::2], edges[:-1:2], edges[1::2])


def never_names(words: Sequence[str]) -> list[int]:
    """The indexes of the emoji, web and e-mail addresses, currency signs, stray marks and keys."""
    return [
        index
        for index, word in enumerate(words)
        if len(word) > _LONGEST_NAME or (not word.isalpha() and _is_never_a_name(word))
    ]


@lru_cache(maxsize=1024)  # most are the same few marks and numbers
def _is_never_a_name(word: str) -> bool:
    return bool(_NEVER_A_NAME.match(word))
