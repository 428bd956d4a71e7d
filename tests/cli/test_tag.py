import csv
import io
import json
import os
import pty
import subprocess

import msgspec
import pytest

from benchmarks.service import EIGENNAME
from eigenname import Entity
from eigenname.documents.parts import Part
from eigenname.documents.writers import Csv
from tests.support import TEXT, eigenname, long_text


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("workers", [1, 2])
def test_a_streamed_file_gives_the_entities_of_the_whole_text(tmp_path, tagger, workers):
    text = f"{long_text(15_000)}\r\n\r\n{'und Bonn ' * 20_000}{'x' * 300_000} {TEXT}"
    path = saved(tmp_path / "long.txt", "\ufeff" + text)
    expected = msgspec.to_builtins(tagger.tag_texts([text])[0])
    output = eigenname("tag", path, "--workers", workers).stdout
    assert records(output) == [{"file": str(path), **entity} for entity in expected]


def test_json_lines_keep_their_fields_and_bad_ones_are_reported(tmp_path, tagger):
    good = f'{{"id": 1.10, "body": "{TEXT}"}}'
    lines = [
        good,
        "",
        "{broken",
        '{"body": 3}',
        '{"body": "", "entities": 1}',
        '{"body": "\\ud800"}',
    ]
    path = saved(tmp_path / "a.jsonl", "\ufeff" + "\r\n".join(lines))
    result = eigenname("tag", path, "--field", "body", status=1)
    assert result.stdout.startswith(good[:-1])
    assert [record["entities"] for record in records(result.stdout)] == msgspec.to_builtins(
        tagger.tag_texts([TEXT, ""])
    )
    assert [f"a.jsonl:{n} " in result.stderr for n in range(1, 7)] == [0, 0, 1, 1, 1, 0]


def test_columns_get_one_more_and_keep_their_comments():
    given = "# id = 1\n1\tMicha\tN\n2\twohnt\tV\n3\tin\tP\n4\tBerlin\tN\n\n1\tkurz\n"
    result = eigenname("tag", "--input-format", "conll", "-f", "conll", input=given, status=1)
    assert result.stdout == (
        "# id = 1\n1\tMicha\tN\tB-PER\n2\twohnt\tV\tO\n3\tin\tP\tO\n4\tBerlin\tN\tB-LOC\n\n"
    )
    assert ":7: 2 columns, but most lines have 3" in result.stderr


def test_text_becomes_columns():
    output = eigenname("tag", "-f", "conll", input="Es regnet. Angela Merkel kommt").stdout
    assert output == "Es\tO\nregnet\tO\n.\tO\n\nAngela\tB-PER\nMerkel\tI-PER\nkommt\tO\n\n"


def test_csv_has_a_row_for_each_entity_on_both_levels(tmp_path):
    saved(tmp_path / "=a.txt", TEXT)
    eigenname("tag", "=a.txt", "-o", "out.csv", cwd=tmp_path)
    *_, club, city = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8")))
    assert (club["file"], club["text"], club["inside"]) == ("'=a.txt", "Real Madrid", "")
    assert (city["text"], city["label"], city["inside"]) == ("Madrid", "LOC", "Real Madrid")


@pytest.mark.parametrize("text", ["=1+1", "+49", "-x", "@SUM(A1)", "\t=1"])
def test_a_cell_never_becomes_a_formula(text):
    part = Part("a", None, 0, entities=[Entity(text, "ORG", 0, 1, 1.0)])
    assert next(csv.reader([Csv().render(part)]))[5] == f"'{text}"


def test_a_terminal_gets_colours_and_none_of_the_texts_escapes():
    ours, theirs = pty.openpty()
    subprocess.run([*EIGENNAME, "tag"], input=f"\x1b]0;x\x07 {TEXT}".encode(), stdout=theirs)
    shown = os.read(ours, 10_000).decode()
    assert "\x1b[34m\x1b[1mAngela Merkel" in shown
    assert "\x1b]" not in shown


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    path = saved(tmp_path / "long.txt", long_text(40_000))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*EIGENNAME, "tag", path, "--workers", "2"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_another_encoding_must_be_named_and_spoils_no_output(tmp_path):
    path, out = saved(tmp_path / "old.txt", TEXT.encode("cp1252")), saved(tmp_path / "out", "kept")
    message = eigenname("tag", path, "-o", out, status=1).stderr
    assert "old.txt" in message
    assert "--encoding" in message
    assert out.read_text() == "kept"
    assert records(eigenname("tag", path, "--encoding", "cp1252").stdout)[1]["text"] == "Köln"


def test_output_never_overwrites_an_input(tmp_path):
    path = saved(tmp_path / "a.txt", TEXT)
    (tmp_path / "link").symlink_to(path)
    assert "overwrite" in eigenname("tag", path, "-o", tmp_path / "link", status=1).stderr
    with path.open() as file:
        assert "overwrite" in eigenname("tag", "-o", path, stdin=file, status=1).stderr
    with path.open("a") as file:
        assert subprocess.run([*EIGENNAME, "tag", path], stdout=file).returncode == 1
    assert path.read_text("utf-8") == TEXT
