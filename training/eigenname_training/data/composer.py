"""Composes the lines that corpora of sentences lack: greetings, lists, forms, chats and so on.

`templates/LANGUAGE.txt` holds blocks of lines, with an empty line between them. In a line,
`[a|b|]` is a choice and `{slot}` is filled. A line that begins with `*` is repeated.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import reduce
from importlib.resources import files
from random import Random

from faker import Faker

from eigenname.errors import InputError
from eigenname.spans import Span
from eigenname.text.sentences import Segmenter
from eigenname_training.data.examples import Example, joined
from eigenname_training.data.names import whole_names
from eigenname_training.recipe import Sources

COMPOSED_CREDIT = (
    "The templates are eigenname's own, and model-written. Their names are from Faker (MIT) and "
    "from the data above."
)

_CHOICE, _SLOT = re.compile(r"\[([^\[\]]*)\]"), re.compile(r"\{(\w+)\}")
_HOME = {"de": ("de_DE", "de_DE", "de_AT", "de_CH"), "en": ("en_US", "en_US", "en_GB", "en_IE")}
# Faker's locales that write names in Latin letters.
_ABROAD = (
    "az_AZ cs_CZ da_DK de_DE en_IN en_KE en_NG en_PK en_TH en_US es_ES es_MX fi_FI fr_FR hr_HR "
    "hu_HU id_ID it_IT nl_NL pl_PL pt_BR ro_RO sv_SE tr_TR tw_GH uz_UZ vi_VN yo_NG zu_ZA"
)
_SHARE_FROM_ABROAD = 0.3
_SLOT_CLASSES = {
    "first": "PER", "last": "PER", "person": "PER", "handle": "PER",
    "place": "LOC", "street": "LOC", "organisation": "ORG", "account": "ORG",
}  # fmt: skip


class Composer:
    def __init__(self, recipe: Sources, examples: Sequence[Example]) -> None:
        """Sentences, nouns and some of the names come from `examples`."""
        if recipe.language not in _HOME:
            raise InputError(f"`composed` has templates only for {' and '.join(_HOME)}.")
        templates = files(__package__).joinpath(f"templates/{recipe.language}.txt")
        self._blocks = templates.read_text("utf-8").strip().split("\n\n")
        self._tokeniser = Segmenter.of(recipe.language).tokeniser
        # A composed name may hold another, which nothing here marks.
        inner = {head.nested for head in recipe.heads.values()}
        self._is_taught = [name not in inner for name in recipe.head_names()]
        self._home = [Faker(locale, use_weighting=False) for locale in _HOME[recipe.language]]
        self._abroad = [Faker(locale, use_weighting=False) for locale in _ABROAD.split()]
        self._sentences = [example for example in examples if len(example.tokens) < 16]
        self._nouns = list(dict.fromkeys(_nouns(examples)))
        self._names = defaultdict(list)
        for example in examples:
            for start, end, label in whole_names(example):
                self._names[label].append(example.tokens[start:end])

    def lines(self, random: Random) -> Iterator[Example]:
        """One block's lines."""
        for template in random.choice(self._blocks).splitlines():
            for _ in range(random.randint(2, 4) if template.startswith("*") else 1):
                line = _CHOICE.sub(lambda m: random.choice(m[1].split("|")), template.lstrip("*"))
                parts = (
                    self._filled(part, random) if index % 2 else self._example(part)
                    for index, part in enumerate(_SLOT.split(line))
                )
                if (example := reduce(joined, parts)).tokens:
                    yield example

    def _filled(self, slot: str, random: Random) -> Example:
        if slot == "sentence":
            return random.choice(self._sentences)
        return self._example(self._words(slot, random), _SLOT_CLASSES.get(slot))

    def _words(self, slot: str, random: Random) -> str:
        home = random.choice(self._home)
        anywhere = random.choice(self._abroad) if random.random() < _SHARE_FROM_ABROAD else home
        for faker in (home, anywhere):
            faker.seed_instance(random.getrandbits(32))
        match slot:
            case "place" | "organisation" if random.random() < 0.75:
                return " ".join(random.choice(self._names[_SLOT_CLASSES[slot]]))
            case "noun":
                return random.choice(self._nouns)
            case "person":
                return f"{anywhere.first_name()} {anywhere.last_name()}"
            case "handle":
                return random.choice(["", "_"]).join([home.first_name(), home.last_name()])
            case "account":  # or every handle would be a person's
                name = "".join(filter(str.isalnum, random.choice(self._names["ORG"])))
                return random.choice([name, name.lower()])
            case "nickname":  # names nobody
                noun = random.choice(self._nouns)
                return random.choice([noun, noun.lower()]) + self._words("number", random)
            case "number":
                return str(random.randint(1, 10 ** random.randint(1, 2)))
            case "date" | "time":  # Faker's would end at the present, and so move with the clock
                moment = datetime(1970, 1, 1) + timedelta(seconds=random.getrandbits(31))
                return str(getattr(moment, slot)())
            case "first" | "last":
                return str(getattr(anywhere, f"{slot}_name")())
            case _:
                renamed = {"place": "city", "street": "street_name", "organisation": "company"}
                return str(getattr(home, renamed.get(slot, slot))())

    def _example(self, text: str, label: str | None = None) -> Example:
        tokens = self._tokeniser.tokenise(text).words
        spans = [Span(0, len(tokens), label)] if label and tokens else []
        return Example(tokens, tuple(spans if taught else None for taught in self._is_taught))


def _nouns(examples: Sequence[Example]) -> Iterator[str]:
    """Long words that follow an article and are in no entity, with a capital."""
    for example in examples:
        named = {i for spans in example.spans for a, b, _ in spans or () for i in range(a, b)}
        for index, word in enumerate(example.tokens[1:], 1):
            before = example.tokens[index - 1]
            is_noun = before == "the" or (before in ("der", "die", "das") and word.istitle())
            if is_noun and index not in named and len(word) > 3 and word.isalpha():
                yield word.capitalize()
