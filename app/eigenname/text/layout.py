"""Tells the line breaks that end something from those that only wrap running text.

A line is wrapped if the words around its end say so. It is also wrapped if it is full, which means
that the next word would not have fitted, and the lines nearby are running text of that width.
Being full is not enough, since the longest lines of a list are full too.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from eigenname.text.edits import BREAK, Edit

_NEIGHBOURS = 3  # lines on each side that show the width, and what kind of lines these are
_NEARBY = 20  # lines on each side that show whether the writer wraps at that width
_WIDTHS = range(12, 160)  # at which people wrap
_LONGEST_ITEM = 8  # in words; a longer line that is full counts as running text
_NEARLY = 0.88  # in a proportional font, full lines differ this much in length

_LINE = re.compile(
    r"""
    (?<![^\r\n]) (?P<quote> (?:[^\S\r\n]++|>)*+ )
    (?P<mark> \#{1,6}[ ]++ | [-*+–•·▪◦‣●■□✓→][^\S\r\n]++ | [•▪◦‣●] )?
    (?P<text> \S [^\r\n]*+ ) (?:\r\n?+|\n)?
    """,
    re.VERBOSE,
)
# Openings that running text has by chance, and lists, forms, chats and logs have line after line.
_OPENING = re.compile(
    r"""
      (?P<number> \(? (?:\d{1,3}(?:\.\d+)*+|[a-z]) [.)] \s )
    | (?P<time> \[? \d{1,4} [:./-] \d\d )
    | (?P<key> [^\s:]{1,25}+ (?:[ ][^\s:]{1,25}+){0,2} : \s )
    """,
    re.VERBOSE,
)
_LOWER_WORD = re.compile(r"(?<!\S)[a-zäöü][a-zäöüß]++(?![\w-]*+[.:@/]\S)")
_SENTENCE_END = re.compile(r"[.!?…:][\"'“”’«»)*_]*+$")
_OPEN_END = re.compile(r"(?:,| [-–&]| [a-zäöü]{1,4})$")
_DIVIDED_WORD = re.compile(r"[^\W\d_][-‐\xad]$")
# After a hyphen, these stand for themselves: "Ost-⏎und Westberlin".
_CONJUNCTIONS = frozenset(["und", "oder", "bis", "sowie", "bzw.", "and", "or"])
# A compound keeps its hyphen before these: "London-⏎based".
_COMPOUND_ENDS = re.compile(
    r"(?:based|born|led|owned|backed|style|area|nahe[nmrs]?|eigene[nmrs]?)\b"
)


class _Line(NamedTuple):
    start: int  # of its quoting and its mark
    text_start: int
    end: int
    text: str
    block: int  # changes at an empty line or a new page, and with the depth of quoting
    mark: str  # of a heading or a list item
    opening: str | None
    is_padded: bool  # a few words and then spaces, as in a form or before Markdown's line break


class _Gap(NamedTuple):
    """The break between two lines."""

    width: int = 0  # of the lines around it
    is_full: bool = False
    is_nearly_full: bool = False
    runs_on: bool = False  # the words on both sides belong to one sentence
    is_prose: bool = False  # it is full, and there are signs of running text
    is_wordy: bool = False  # it is full, and has more words than an item usually has


def layout_edits(text: str) -> Iterator[Edit]:
    """Put a break or a space between lines, rejoin divided words, and drop marks and quoting."""
    if text[:1].isalnum() and "\n" not in text and "\r" not in text:
        return
    lines = list(_lines(text))
    if lines and (first := lines[0]).start < first.text_start:
        yield Edit(first.start, first.text_start, "")
    gaps = list(_gaps(lines))
    for index, (line, following) in enumerate(pairwise(lines)):
        if _is_wrap(gaps, index):
            yield _rejoined(line, following)
        else:
            yield Edit(line.end, following.text_start, BREAK)


def _lines(text: str) -> Iterator[_Line]:
    block = depth = done = 0
    for match in _LINE.finditer(text):
        quote, mark, content = match.groups("")
        block += match.start() > done or quote.count(">") != depth or "\f" in quote
        depth, done = quote.count(">"), match.end()
        is_padded = content.endswith("  ") and len(content.split()) <= _LONGEST_ITEM
        start, content = match.start("text"), content.rstrip()
        end = start + len(content)
        opening = found.lastgroup if (found := _OPENING.match(content)) else None
        yield _Line(match.start(), start, end, content, block, mark, opening, is_padded)


def _gaps(lines: Sequence[_Line]) -> Iterator[_Gap]:
    widths = [line.end - line.start if " " in line.text else 0 for line in lines]  # no long address
    for index, (line, following) in enumerate(pairwise(lines)):
        if _stands_alone(lines, index) or following.mark or following.block != line.block:
            yield _Gap()
            continue
        around = range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 2, len(lines)))
        neighbours = [other for other in around if lines[other].block == line.block]
        width = max(map(widths.__getitem__, neighbours))
        needed = line.end - line.start + 1 + len(following.text.split(None, 1)[0])
        is_nearly_full = width in _WIDTHS and needed > _NEARLY * width and not line.is_padded
        is_full = is_nearly_full and needed > width
        if (
            following.opening
            and [lines[i].opening for i in neighbours].count(following.opening) > 1
        ):
            yield _Gap()
            continue
        runs_on = _runs_on(line.text, following.text, is_nearly_full)
        is_prose = (runs_on and is_nearly_full) or (is_full and _is_prose(lines, index))
        commas = {lines[other].text.count(",") for other in neighbours}  # alike in rows of values
        is_wordy = is_full and line.text.count(" ") > 2 and (len(commas) > 1 or commas == {0})
        yield _Gap(width, is_full, is_nearly_full, runs_on, is_prose, is_wordy)


def _stands_alone(lines: Sequence[_Line], index: int) -> bool:
    """Whether it is a heading or a row of cells. One bar in a paragraph makes no table."""
    line = lines[index]
    if "\t" in line.text or line.mark.startswith("#"):
        return True
    around = lines[max(index - 1, 0) : index + 2]
    return "|" in line.text and sum(other.text.count("|") for other in around) > 1


def _runs_on(line: str, following: str, is_nearly_full: bool) -> bool:
    if _DIVIDED_WORD.search(line[-2:]):
        return following[0].isalpha()
    # Where nothing has a capital, a small first letter says little.
    if _LOWER_WORD.match(following):
        return not line.islower() or (is_nearly_full and line.count(" ") > 1)
    return line.rfind("(") > line.rfind(")") and ")" in following


def _is_prose(lines: Sequence[_Line], index: int) -> bool:
    """Whether a line is long, stops in mid-sentence, or is part of a sentence that ends soon."""
    text = lines[index].text
    if (spaces := text.count(" ")) not in range(2, _LONGEST_ITEM):
        return spaces >= _LONGEST_ITEM
    following = [
        line.text for line in lines[index + 1 : index + 3] if line.block == lines[index].block
    ]
    is_enumeration = text.count(", ") > 1 and 0 < following[0].count(", ") != text.count(", ")
    has_words = bool(_LOWER_WORD.search(text)) or text.isupper()
    ends_soon = has_words and any(_SENTENCE_END.search(line[-8:]) for line in following)
    return is_enumeration or ends_soon or bool(_OPEN_END.search(text[-5:]))


def _is_wrap(gaps: Sequence[_Gap], index: int) -> bool:
    gap = gaps[index]
    if gap.runs_on or gap.is_prose or not gap.is_nearly_full:
        return gap.runs_on or gap.is_prose
    if gap.is_full and any(
        first.is_wordy and second.is_wordy
        for first, second in pairwise(gaps[max(index - 2, 0) : index + 3])
    ):
        return True
    reach = _NEARBY if gap.is_full else _NEIGHBOURS
    return any(
        other.is_prose and _NEARLY < other.width / gap.width < 1 / _NEARLY
        for other in gaps[max(index - reach, 0) : index + reach + 1]
    )


def _rejoined(line: _Line, following: _Line) -> Edit:
    before, after = line.text.rsplit(None, 1)[-1], following.text.split(None, 1)[0]
    if not _DIVIDED_WORD.search(before[-2:]) or after in _CONJUNCTIONS:
        return Edit(line.end, following.text_start, " ")
    is_one_word = before[-2].islower() and after[0].islower() and not _COMPOUND_ENDS.match(after)
    return Edit(line.end - is_one_word, following.text_start, "")
