import gzip
import io
import json
import os
import zipfile

import pandas as pd
import pytest

from eigenname import InputError, read
from tests.samples import mail, mailbox, pdf, saved, word, workbook


@pytest.fixture
def reading(tmp_path):
    """Gives the texts of a file with this name and content, and what went wrong."""

    def texts_and_errors(name, content, **options):
        errors = []
        texts = list(read(saved(tmp_path / name, content), on_error=errors.append, **options))
        return texts, " ".join(map(str, errors))

    return texts_and_errors


@pytest.fixture
def texts(reading):
    def without_errors(*file, **options):
        found, errors = reading(*file, **options)
        assert not errors
        return [each.text for each in found]

    return without_errors


def test_a_pdf_is_one_text_whose_places_have_pages(reading):
    ((text, place),), errors = reading("a.PDF", pdf("Anna Vogel kam.", "", "Groß-\nbritannien"))
    assert [place.page_at(text.index(word)) for word in ("Anna", "kam", "Groß")] == [1, 1, 3]
    assert ("Groß-\nbritannien" in text, errors) == (True, "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(None), "scan"),
        ("a.pdf", pdf("Anna", password="secret"), "encrypted"),
        ("a.pdf", b"%PDF-1.4 cut", "cannot be read as PDF"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
        ("a.xlsx", b"plain", "cannot be read as XLSX"),
        ("a.parquet", b"plain", "cannot be read as PARQUET"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("a.csv", word("Anna"), "binary"),
        ("a.eml", word("Anna"), "binary"),
        ("a.html", word("Anna"), "binary"),
        ("report", pdf("Anna"), "suffix .pdf"),
        ("a.txt", "Köln".encode("cp1252"), "--encoding"),
        ("a.html", "<p>Köln</p>".encode("cp1252"), "--encoding"),
        ("a.txt", "Köln".encode("utf-16"), "--encoding utf-16"),
        ("a.txt.gz", b"plain", "Not a gzipped file"),
        ("a.json", '[{"text": "Anna"},', "not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_its_cause(reading, name, content, cause):
    found, errors = reading(name, content)
    assert (found, name in errors, cause in errors) == ([], True, True), errors


def test_no_encoding_makes_a_binary_file_text(reading):
    assert reading("a.bin", bytes(range(1, 256)) * 9, encoding="latin-1")[0] == []


def test_scanned_pages_are_reported_and_the_others_read(reading):
    (found,), errors = reading("a.pdf", pdf("Anna Vogel kam.", None))
    assert ("Anna Vogel" in found.text, "OCR: 2." in errors) == (True, True)


def test_all_of_a_word_document_is_read_and_deleted_text_is_not(texts):
    changed = (
        "<w:p><w:del><w:r><w:delText>Alt</w:delText></w:r></w:del><w:r><w:t>Ki</w:t></w:r>"
        "<w:ins><w:r><w:t>el</w:t></w:r></w:ins></w:p>"
    )
    parts = {"header": "Kopf", "footer": "Fuß", "footnote": "Note", "body_xml": changed}
    assert texts("a.docx", word("Eins", "Zwei\tDrei", cells=["Anna", "Vogel"], **parts)) == [
        "Eins\n\nZwei\tDrei\n\nAnna\tVogel\n\nKiel\n\nKopf\n\nFuß\n\nNote"
    ]


@pytest.mark.parametrize("tags", ["<div>", "<DIV class=a></span>", "<x-y>\n<br>"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_web_page_that_is_nested_too_deeply_is_refused(reading, tags, encoding):
    found, errors = reading("a.html", (tags * 20_001 + "Ulm").encode(encoding))
    assert (found, "more than 20,000 HTML tags open" in errors) == ([], True)


@pytest.mark.parametrize("tags", ["<div></div>", "<p>", "<br>", "<svg><path d='a'/></svg>"])
def test_a_long_web_page_is_read(texts, tags):
    assert texts("a.html", (tags * 20_001 + "Ulm").encode()) == ["Ulm"]


def test_a_web_page_gives_its_visible_text_in_its_own_encoding(texts):
    page = (
        '<meta charset="windows-1252"><title>Titel</title><script>Ulm</script><!-- Graz -->'
        "<p>An<b>na</b>\n  Vogel in Köln &amp; Bonn<br>Jena<p hidden>Kiel<ul><li>Lena<li>Micha</ul>"
        "<table><tr><td>Olaf<td>Kranz</table><pre>a\nb</pre>"
    )
    assert texts("a.html", page.encode("cp1252")) == [
        "Titel\n\nAnna Vogel in Köln & Bonn\nJena\n\nLena\n\nMicha\n\nOlaf\tKranz\n\na\nb"
    ]


def test_a_mail_gives_its_names_subject_and_body_once_and_then_its_attachments(reading):
    inner = mail("Innen", attachments=[("b.docx", word("Tief"))])
    attachments = [("Grüße.pdf", pdf("Anhang")), ("c.eml", inner), ("d.zip", word("x"))]
    headers = {"To": '"Müller, Jörg" <j@example.org>, k@example.org', "Subject": "Für Köln"}
    content = mail("Schöne Grüße", html="<p>Schöne Grüße", attachments=attachments, **headers)
    (first, *others), errors = reading("a.eml", content)
    assert first.text == (
        "From: Anna Vogel <av@example.org>\nTo: Müller, Jörg <j@example.org>\nTo: k@example.org\n"
        "Subject: Für Köln\n\nSchöne Grüße\n"
    )
    assert [(each.place.part, each.text.split()[-1]) for each in others] == [
        ("Grüße.pdf", "Anhang"),
        ("c.eml", "Innen"),
        ("c.eml, b.docx", "Tief"),
    ]
    assert "a.eml, d.zip is a binary file" in errors


@pytest.mark.parametrize("plain", ["", "Please open the HTML version."])
def test_a_mail_whose_text_is_only_in_its_html_is_read(texts, plain):
    assert texts("a.eml", mail(plain, html="<p>Köln</p>"))[0].endswith("\n\nKöln")


def test_a_mailbox_is_divided_only_between_its_mails(reading):
    first = b"Subject: Gr\xc3\xbc\xc3\x9fe\n\nFrom here on\n>From there\n"
    found, _ = reading("a.mbox.gz", gzip.compress(mailbox(first, mail("Zwei"))))
    assert [each.place.part for each in found] == ["message 1", "message 2"]
    assert found[0].text.strip() == "Subject: Grüße\n\nFrom here on\nFrom there"


ROWS = [["id", "Text", "Ort"], [1, 'Anna, "Ida"\nund Jonas', "Ulm"], [], [2, None, "Bonn"]]
CSV = 'id,Text,Ort\r\n1,"Anna, ""Ida""\nund Jonas",Ulm\r\n\r\n2,,Bonn\r\n'
SEMICOLONS = 'id;Text;Ort\n1;"Anna, ""Ida""\nund Jonas";Ulm\n;;\n2;;Bonn'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.csv", "\ufeff" + SEMICOLONS),
        ("a.tsv", SEMICOLONS.replace(";", "\t")),
        ("a.CSV.GZ", gzip.compress(CSV.encode())),
        ("a.xlsx", workbook(Blatt=ROWS)),
    ],
    ids=range(5),
)
def test_a_table_gives_each_text_cell_or_one_column_with_its_row(reading, name, content):
    def cells(**options):
        return [(t, place.row, place.column) for t, place in reading(name, content, **options)[0]]

    wanted = (ROWS[1][1], 2, "Text")
    assert cells()[3:] == [wanted, ("Ulm", 2, "Ort"), ("Bonn", 4, "Ort")]
    assert cells(field="text") == [wanted]
    assert "It has: id, Text, Ort." in reading(name, content, field="body")[1]


def test_a_title_may_stand_above_the_header(texts):
    assert texts("a.csv", "Liste 2027\n\nid;text\n1;Anna, Ida\n", field="text") == ["Anna, Ida"]


def test_a_lone_quote_is_text_between_tabs_and_an_error_between_commas(texts, reading):
    rows = 'id\ttext\n1\t"Nein, sagte Anna\n2\tUlm ist schön\n'
    assert texts("a.tsv", rows, field="text") == ['"Nein, sagte Anna', "Ulm ist schön"]
    assert "a.csv:2 has a quote" in reading("a.csv", rows.replace("\t", ","))[1]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Anna\tB-PER\nkam\tO\n", ["Anna kam"]),
        ("1\tAnna\n2\tkam\n", ["Anna kam"]),
        ("Anna\tNE\nkam\tV\n\nJa\tX\n", ["Anna kam", "Ja"]),
        ("Anna\nkam\n", ["Anna kam"]),
        ("wer\two\nAnna\tUlm\n", ["wer", "wo", "Anna", "Ulm"]),
        ("1\tAnna kam\n2\tJonas ging\n\n", ["Anna kam", "Jonas ging"]),
    ],
)
def test_a_tsv_file_holds_either_tokens_or_a_table(texts, content, expected):
    assert texts("a.tsv", content) == expected


def test_parquet_counts_its_rows_from_one(reading):
    content = pd.DataFrame({"n": [1, 2], "text": [None, "Anna"], "ort": ["Ulm", None]}).to_parquet()
    found = [(t, place.row, place.column) for t, place in reading("a.parquet", content)[0]]
    assert found == [("Ulm", 1, "ort"), ("Anna", 2, "text")]


@pytest.mark.parametrize("indent", [None, 2])
def test_json_may_be_an_array_of_records(reading, indent):
    content = json.dumps([{"text": "Anna"}, 3, {"text": None}, {"text": "a\nb"}], indent=indent)
    found, errors = reading("a.json", f"\ufeff\n{content}")
    assert [(text, place.row) for text, place in found] == [("Anna", 1), ("", 3), ("a\nb", 4)]
    assert "a.json, record 2 is not an object" in errors


def test_archives_that_unpack_past_the_limit_are_refused(reading):
    huge = b" " * (40 << 20)
    with zipfile.ZipFile(packed := io.BytesIO(word("Anna")), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/more.xml", huge)
    bombs = {
        "a.txt.gz": gzip.compress(huge),
        "a.docx": packed.getvalue(),
        "a.xlsx": packed.getvalue(),
    }
    for name, content in bombs.items():
        found, errors = reading(name, content)
        assert (found, "100 times its size" in errors) == ([], True)


def test_a_folder_is_read_in_order_and_its_problems_are_raised_at_the_end(tmp_path):
    for name in ("b.txt", "a/z.txt", "a/b/c.txt", ".git/config", "c.txt"):
        saved(tmp_path / name, name)
    saved(tmp_path / "a/old.txt", "Köln".encode("cp1252"))
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    found = []
    with pytest.raises(InputError, match=r"(?s)Left out: 3.*old\.txt.*loop.*pipe"):
        found.extend(text for text, _ in read(tmp_path))
    assert found == ["a/b/c.txt", "a/z.txt", "b.txt", "c.txt"]


def test_a_long_file_is_one_text(texts):
    text = "Anna wohnt in Ulm.\r\n" * 10_000
    assert texts("a.txt", text) == [text]


def test_a_sheet_of_notes_beside_the_table_is_no_error(texts):
    assert texts("a.xlsx", workbook(Notiz=[["Stand Mai"]], Blatt=ROWS), field="Ort") == [
        "Ulm",
        "Bonn",
    ]


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_a_mailbox_may_have_any_line_ends(texts, end):
    found = texts("a.mbox", mailbox(mail("Eins"), mail("Zwei")).replace(b"\n", end))
    assert [text.split()[-1] for text in found] == ["Eins", "Zwei"]


def test_a_header_in_an_unknown_encoding_costs_only_itself(reading):
    (found,), errors = reading("a.eml", "Subject: Köln\nTo: Ida\n\nText".encode("cp1252"))
    assert (found.text, "header Subject" in errors) == ("To: Ida\n\nText", True)
