import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenname.text.sentences import Segmenter


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Der CDU-Chef kam (zu spät).", "Der CDU-Chef kam ( zu spät ) ."),
        ("de", "Am 3. Mai 1945. Dann nicht.", "Am 3. Mai 1945 . | Dann nicht ."),
        ("de", "Dr. J. Weber, z.B. in St. Gallen.", "Dr. J. Weber , z.B. in St. Gallen ."),
        ("de", "Art. 5, Rn. 7. Eine Art. Max. Ja.", "Art. 5 , Rn. 7. | Eine Art . | Max . | Ja ."),
        ("de", "Die Warner Bros. GmbH", "Die Warner Bros. GmbH"),
        ("de", "Er wurde 3. Der Rest fiel aus.", "Er wurde 3. | Der Rest fiel aus ."),
        ("de", "Für Schalke 04. Otto lachte.", "Für Schalke 04 . | Otto lachte ."),
        ("de", "Es stand 2:1. Otto lachte.", "Es stand 2:1 . | Otto lachte ."),
        ("de", "„Wo?“ fragte er. „Hier!“ Gut.", "„ Wo ? “ fragte er . | „ Hier ! “ | Gut ."),
        ("de", "ich kam. er ging.", "ich kam . | er ging ."),
        ("de", "Ost- und Westberlin, CDU/CSU", "Ost- und Westberlin , CDU / CSU"),
        ("de", "An a.b@c.de, https://x.de/a?b=1.", "An a.b@c.de , https://x.de/a?b=1 ."),
        ("de", "Titel\r\n \r\nEin\r\nSatz", "Titel | Ein Satz"),
        ("de", "👍🏽Top... 1.000,50 €", "👍🏽 Top ... | 1.000,50 €"),
        ("en", "O'Neill's dog doesn't, we’ll see.", "O'Neill 's dog does n't , we ’ll see ."),
        ("en", "Mr. Li left the U.S. He won 3. Yes.", "Mr. Li left the U.S. | He won 3 . | Yes ."),
        ("fr", "Il pleut. Bien.", "Il pleut . | Bien ."),
    ],
)
def test_tokens_and_sentences(language, text, expected):
    assert " | ".join(map(" ".join, Segmenter.of(language).sentences(text))) == expected


@given(st.sampled_from(["de", "en"]), st.text("aZn1ts .,-'’\"@/\n\u0308🎉"))
def test_tokens_are_slices_of_the_text_and_leave_out_only_white_space(language, text):
    tokens, bounds = Segmenter.of(language).segment(text)
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == tokens.words
    assert "".join(tokens.words) == "".join(text.split())
    assert bounds == sorted({0, *bounds, len(tokens.words)})
