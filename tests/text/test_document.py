import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from benchmarks.documents import hard_wrapped
from eigenname.text.document import Document
from eigenname.text.pieces import Piece

PROSE = (
    "Nach der Sitzung fuhr Clara Maria Behrens mit Hans Peter Ulrich nach Bad Neuenahr, wo die "
    "Deutsche Gesellschaft für Ernährung am Freitag ihren Bericht vorstellen will."
)


def read(text):
    return " / ".join(map(" ".join, Document.read(Piece(0, text), "de").sentences()))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize(
    "lines",
    [
        "Gäste / Ida Roth / Malte Wendland / Eva Sand",
        "Besuch bei Ida Roth / Malte Wendland hat die Malerin in Gera getroffen .",
        "Mit besten Grüßen / Ida Roth / Leiterin für Einkauf und Vertrieb / Sand AG",
        "Ida Roth / ida@sand.de / Malte Wendland / www.sand.de / Eva Sand",
        "Roth , Ida / Wendland , Malte / Sand , Eva",
        "Ida Roth , Gera , Sand AG / Eva Sand , Ulm , Roth KG / Tim Kuhl , Jena , Sand AG",
        "Von: Ida Roth von der Sand AG / An: Eva Sand von der Roth KG / Betreff: Gera",
        "ida: frag mal eva und malte / tim: mach ich gleich noch",
        "1. Viele Grüße von Ida Roth / 2. Beste Grüße von Eva Sand / 3. Ende .",
        "ida roth / malte wendland / eva sand",
    ],
)
def test_items_headings_headers_turns_and_signature_lines_stand_alone(lines, line_end):
    assert read(lines.replace(" / ", line_end).replace(" ,", ",")) == lines.replace(": ", " : ")


@pytest.mark.parametrize("columns", [20, 28, 35, 50, 72])
@pytest.mark.parametrize("quote", ["", "> ", "    "])
def test_wrapped_prose_is_one_sentence_at_any_width(columns, quote):
    lines = hard_wrapped(PROSE, columns).splitlines()
    assert read("\n".join(quote + line for line in lines)) == read(PROSE)


def test_one_bar_in_a_paragraph_makes_no_table():
    text = f"Archiv | {PROSE}"
    assert read(hard_wrapped(text, 46)) == read(text)
    rows = hard_wrapped(text, 46).replace("Peter", "|").splitlines()
    assert read("\n".join(rows)).startswith(f"{read(rows[0])} / ")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_two_spaces_end_a_line_unless_its_sentence_runs_on(line_end):
    lines = ["Das Werk der Firma steht in Bad Neuenahr", "Deutschland ist weit", "und breit."]
    assert " / " not in read(line_end.join(lines))
    assert read(f"  {line_end}".join(lines)) == f"{lines[0]} / Deutschland ist weit und breit ."


def test_prose_that_is_padded_to_its_width_is_still_one_sentence():
    lines = hard_wrapped(PROSE, 66).splitlines()
    assert read("\n".join(line.ljust(80) for line in lines)) == read(PROSE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ida Roth\tGera|Ulm;Jena    Kiel", "Ida Roth / Gera | / Ulm ; / Jena / Kiel"),
        ("- Ida Roth\n* eva sand\n• Gera", "Ida Roth / eva sand / Gera"),
        ("# Ida Roth und die anderen\nkommen", "Ida Roth und die anderen / kommen"),
        ("> Ida Roth hat geschrieben\nund ich", "Ida Roth hat geschrieben / und ich"),
        ("in Frank-\nreich", "in Frankreich"),
        ("in Frank\xad\r\nreich", "in Frankreich"),
        ("in Sachsen-\nAnhalt", "in Sachsen-Anhalt"),
        ("die EU-\nweite Regel", "die EU-weite Regel"),
        ("a Leeds-\nbased firm", "a Leeds-based firm"),
        ("Nord-\nund Südkorea", "Nord- und Südkorea"),
        ("<p>Ida <b>R</b>oth</p><p>Gera<br/>Ulm</p>", "Ida Roth / Gera / Ulm"),
        ('<a href="x y">Gera</a><a>Ulm</a>', "Gera Ulm"),
        ("<Name>Ida</Name><!-- Eva --><SCRIPT>a < b</SCRIPT>", "Ida"),
        ("<Ida> und <Ida Roth> <ida@sand.de>", "< Ida > und < Ida Roth > < ida@sand.de >"),
        ("M&uuml;ller&nbsp;&amp; S&#246;hne, AT&T", "Müller & Söhne , AT&T"),
        ("**Ida** _Roth_ `Gera` [Ulm](http://a.de/b_(c)) [1]", "Ida Roth Gera Ulm [ 1 ]"),
        ("Leser*innen von a_b", "Leser*innen von a_b"),
        ("in #Gera #Ulm", "in Gera # Ulm"),
        ("Mu\u0308l\xadler", "Müller"),
    ],
)
def test_cells_marks_and_divided_words_are_read_as_people_read_them(text, expected):
    assert read(text) == expected


def test_tokens_lead_back_to_their_source():
    document = Document.read(Piece(100, "<i>J&ouml;rg</i> aus Frank-\nreich &Ouml;"), "de")
    assert [document.source(index, index + 1) for index in range(4)] == [
        ("J&ouml;rg", 103, 112),
        ("aus", 117, 120),
        ("Frank-\nreich", 121, 133),
        ("&Ouml;", 134, 140),
    ]


@given(
    st.lists(st.sampled_from([*"aZ .-\n\r\t>*_#;&[]()\xad\u0308\x85", "<b>", "</p>", "&lt;", "- "]))
)
def test_tokens_of_any_text_lie_in_it_in_order(parts):
    text = "".join(parts)
    places = Document.read(Piece(0, text), "de").places()
    assert places == sorted(places)
    assert all(0 <= start < end <= len(text) for start, end in places)


@given(st.text("Aab.> \t\n\r\f\x0b\x1c\x85\xa0\u2028\u2029\u3000-•#"))
@example("Aa\n\xa0Ab\nAa")
@example("Aa\n\fAb\nAa")
def test_no_layout_hides_a_letter(text):
    assert [*filter(str.isalpha, read(text))] == [*filter(str.isalpha, text)]
