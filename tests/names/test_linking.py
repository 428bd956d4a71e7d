import re

import pytest

from eigenname import Entity
from eigenname.entities import both_levels
from eigenname.names.lexicon import Lexicon
from eigenname.names.linking import link_names
from eigenname.network.vocabulary import Vocabulary

COMMON = "Jonas Andreas Peter Merkel Berlin Bundestag Andrea Motor Jona"
RARE = "Peters Merkels Berlins Bundestages Motors"
LEXICON = Lexicon(Vocabulary.of([*COMMON.split(), *map(str, range(99)), *RARE.split()]))


def names(marked, lexicon=LEXICON):
    """The names of the entities that are marked as [text], {text} or <text>: PER, ORG or LOC."""
    entities = [
        Entity(m[2], {"[": "PER", "{": "ORG", "<": "LOC"}[m[1]], *m.span(), 1.0, [], m[2])
        for m in re.finditer(r"([\[{<])(.*?)[\]}>]", marked)
    ]

    def around(entity):
        return tuple(
            re.sub(r"[\[\]{}<>]", "", s) for s in (marked[: entity.start], marked[entity.end :])
        )

    link_names(entities, [], around, lexicon)
    return [entity.name for entity in entities]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[Merkel] kam. [Angela Merkel] ging. Das ist [Merkels].", "Angela Merkel"),
        ("[Angela Merkels] Rede gefiel [Angela] und [MERKEL].", "Angela Merkel"),
        ("[Ida Eva Roth], [Ida Roth], [I. Roth], [Roth, Ida] und Frau [Roth]", "Ida Eva Roth"),
        ("[Ursula von der Leyen] oder [von der Leyen]", "Ursula von der Leyen"),
        ("[Joerg Mueller] oder [Jörg Müller] oder [müller]", "Jörg Müller"),
        ("@[Jörg_Müller] oder [Jörg Müller] oder @[joerg_mueller]", "Jörg Müller"),
        ("der {Europäischen Union}. Die {Europäische Union} ({EU}). Die <EU>", "Europäische Union"),
        ("{WHO} ({World Health Organization})", "World Health Organization"),
        ("{Siemens} und die {Siemens AG}", "Siemens AG"),
        ("{Roth GmbH & Co. KG}, {Roth GmbH}, {Roth}", "Roth GmbH & Co. KG"),
        ("[Merkels] lange Rede und [Merkel's] Haus", "Merkel"),
        ("die Mitte <Berlins>", "Berlin"),
        ("des {Deutschen Bundestages}", "Deutschen Bundestag"),
    ],
)
def test_mentions_share_the_fullest_name(text, name):
    assert set(names(text)) == {name}


@pytest.mark.parametrize(
    "text",
    [
        "[Anna Weber], [Tom Weber] und [Weber]",
        "[Anna Weber], Frau [Weber] und Herr [Weber]",
        "[Anna Weber] und [Anna Vogel] und [Anna]",
        "[Walter Stein] und Herr [Walter]",
        "[Peter Stein] und Herr [Peters] kamen",
        "als [Peters] die Rede hielt",
        "[Peters] hatte Angst",
        "Roth und [Peters] kennen Ulm",
        "[Jonas] Haus",
        "[Jan Peters] und [Peter]",
        "[Andrea] und [Andreas] kamen",
        "[Paul Berlin] in <Berlin>",
        "[Tom Roth Jr.] und [Tom Roth]",
        "{Siemens AG}, {Siemens GmbH} und {Siemens}",
        "{General Motors} Aktie",
        "<Köln> (<NRW>)",
    ],
)
def test_in_doubt_they_stay_apart(text):
    assert names(text) == re.findall(r"[\[{<](.*?)[\]}>]", text)


def test_english_has_no_genitive_in_s():
    assert names("[Robert] and [Roberts]", None) == ["Robert", "Roberts"]


def test_a_name_is_free_of_line_breaks_hyphenation_and_markup(tagger):
    (entities,) = tagger.tag_texts(["<b>Angela</b> Mer-\nkel besucht Köln."])
    assert (entities[0].text, entities[0].name) == ("Angela</b> Mer-\nkel", "Angela Merkel")


def test_names_reach_across_languages_and_filters(auto):
    text = "Angela Merkel hat heute lange gesprochen.\n\nWe all think that Merkel was quite right."
    assert {e.name for e in both_levels(auto.tag_texts([text], labels=["PER"])[0])} == {
        "Angela Merkel"
    }
