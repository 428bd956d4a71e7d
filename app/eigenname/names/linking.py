"""Gives the mentions of one thing in a text one `name`. When in doubt, they stay apart."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from eigenname.classes import NAME_CLASSES
from eigenname.entities import Entity
from eigenname.names.genitive import nominative
from eigenname.names.lexicon import Lexicon
from eigenname.names.spelling import best_spelling, name_key, normalised
from eigenname.text.short_forms import Words, short_forms

Surroundings = Callable[[Entity], tuple[str, str]]  # a little of the text before and after it
_Mentions = dict[Words, list[Entity]]  # of one class, by their name's key

_TITLE = re.compile(
    r"\b(?:(?P<man>herrn?|hr|mr)|(?P<woman>frau|fr|mrs|ms|miss))\.?\s++(?:(?:dr|prof)\.?\s++)*$",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"\s*+\(\s*+(?:kurz:?\s++)?[\"„“]?([^()\"“”]{2,80}?)[\"“”]?\s*+\)")


def link_names(
    found: list[Entity], listed: list[Entity], around: Surroundings, german: Lexicon | None
) -> None:
    """Set each entity's `name`, which starts as its own words. Only German drops a final s."""
    if german and any(entity.name.endswith("s") for entity in found):
        for alike in _by_class(found).values():
            _drop_genitives(alike, around, german)
    if len(found) + len(listed) > 1:
        by_class = _by_class(listed + found)
        for label, alike in by_class.items():
            if len(alike) > 1 and _share_a_word({entity.name for entity in alike}):
                _link_forms(label, alike, around)
        by_class.pop("PER", None)
        _link_abbreviations([entity for alike in by_class.values() for entity in alike], around)


def _by_class(entities: Iterable[Entity]) -> dict[str, list[Entity]]:
    by_class = defaultdict(list)
    for entity in entities:
        if entity.label in NAME_CLASSES:
            by_class[entity.label].append(entity)
    return by_class


def _drop_genitives(entities: list[Entity], around: Surroundings, lexicon: Lexicon) -> None:
    ending_in_s = defaultdict(list)
    for entity in entities:
        if entity.name.endswith("s"):
            ending_in_s[entity.name].append(entity)
    if not ending_in_s:
        return
    others = {form for e in entities for form in (e.name, e.name.rpartition(" ")[2])}
    # A first name counts only with a surname: "Andreas Weber" is no genitive of "Andrea".
    first_words = {entity.name.partition(" ")[0] for entity in entities if " " in entity.name}
    for name, mentions in ending_in_s.items():
        if name not in first_words:
            bare = nominative(name, mentions[0].label, map(around, mentions), others, lexicon)
            _rename(mentions, bare)


def _share_a_word(names: set[str]) -> bool:
    """All forms of one name do, and most sets of names are thus quickly done with."""
    words = normalised(" ".join(names).lower().replace(",", "").replace("_", " ").split())
    return len(set(words)) < len(words)


def _link_forms(label: str, entities: list[Entity], around: Surroundings) -> None:
    keys = {name: name_key(name, label) for name in {entity.name for entity in entities}}
    mentions: _Mentions = defaultdict(list)
    for entity in entities:
        mentions[keys[entity.name]].append(entity)
    # Longest first, so that each form's fuller names are known before it is reached.
    fuller: dict[Words, set[Words]] = defaultdict(set)
    for key in sorted(mentions, key=lambda key: len(" ".join(key)), reverse=True):
        owners = fuller.get(key) or {key}
        owner = next(iter(owners)) if len(owners) == 1 else key
        if owner != key and (label != "PER" or _is_same_person(key, owner, mentions, around)):
            _rename(mentions[key], mentions[owner][0].name)
        elif len(spellings := dict.fromkeys(entity.name for entity in mentions[key])) > 1:
            _rename(mentions[key], best_spelling(spellings))
        for form in _forms(key, label) if len(key) > 1 else ():
            if len(fuller[form]) < 2:  # two make it ambiguous already
                fuller[form] |= owners


def _forms(key: Words, label: str) -> Iterator[Words]:
    yield from short_forms(key, label)
    if label == "PER":
        yield f"{key[0][0]}.", key[-1]


def _is_same_person(key: Words, owner: Words, mentions: _Mentions, around: Surroundings) -> bool:
    """Not for "Herr Walter" and "Walter Stein", nor where both "Herr" and "Frau" are used."""

    def titles(name: Words) -> set[str | None]:
        found = (_TITLE.search(around(entity)[0]) for entity in mentions[name])
        return {title.lastgroup for title in found if title}

    own = titles(key)
    return not own or (key[-1] != owner[0] and len(own | titles(owner)) == 1)


def _link_abbreviations(entities: list[Entity], around: Surroundings) -> None:
    """From "Europäische Union (EU)", or "EU (Europäische Union)"."""
    names = {entity.name for entity in entities}
    if len(names) < 2 or all(map(str.istitle, names)):
        return
    meanings = defaultdict(set)
    for entity in entities:
        if bracketed := _BRACKETED.match(around(entity)[1]):
            other = " ".join(bracketed[1].split())
            short, full = sorted((entity.name, other), key=len)
            if other in names and _abbreviates(short, full):
                meanings[short].add(full)
    unambiguous = {short: fulls.pop() for short, fulls in meanings.items() if len(fulls) == 1}
    for entity in entities:
        entity.name = unambiguous.get(entity.name, entity.name)


def _abbreviates(short: str, full: str) -> bool:
    """It has capitals, begins like the full name, and its letters are in that, in order."""
    letters = "".join(filter(str.isalnum, short.lower()))
    remaining = iter(words := full.lower().removeprefix("the "))
    return (
        sum(map(str.isupper, short)) > 1
        and letters[:1] == words[:1]
        and all(letter in remaining for letter in letters)
    )


def _rename(entities: Iterable[Entity], name: str) -> None:
    for entity in entities:
        entity.name = name
