"""The shipped models on the dev sets. The test sets are scored only for a release."""

import json
import platform
import subprocess
import sys
import unicodedata
from functools import partial

import msgspec
import pytest

from benchmarks.accuracy import calibration_error
from benchmarks.documents import holds
from eigenname import Tagger
from eigenname.corpora.corpus import read_corpus
from eigenname.evaluation.comparison import Evaluation
from tests.support import LABELS, ROOT, TEXT, TOKENS, eigenname, found, long_text, program

ENGLISH = "Ada Lovelace's notes weren't read in London, or by any British engineer."
DEV = {
    "germeval": ["germeval/dev.tsv"],
    "germeval-inner": ["germeval/dev.tsv"],
    "conll": ["conll-de/dev.tsv"],
    "germeval-conll": ["germeval/dev.tsv", "conll-de/dev.tsv"],
    "conll-en": ["conll-en/dev.txt"],
}


def cases(name):
    return list(map(json.loads, (ROOT / "tests/data" / name).read_text("utf-8").splitlines()))


@pytest.mark.parametrize("name", DEV)
def test_a_model_scores_what_its_manifest_says_in_every_spelling(corpora, name):
    tagger = Tagger.load(name, threads=1)
    files = [read_corpus(corpora / file, language=tagger.models[0].language) for file in DEV[name]]
    evaluation = Evaluation.of(tagger, files)
    f1 = evaluation.score().f1
    assert f1 == pytest.approx(tagger.models[0].head.scores["dev"]["f1"], abs=0.1)
    assert calibration_error(evaluation) < (0.1 if name == "germeval-inner" else 0.05)
    scores = evaluation.by_variant()
    for variant, score in scores.items():
        assert f1 - score.f1 < (6 if "case" in variant else 1), variant
    assert scores["lower case"].f1 != f1


@pytest.mark.parametrize("respell", [partial(unicodedata.normalize, "NFD"), "\xad".join])
def test_unicode_forms_and_soft_hyphens_change_no_label_or_score(auto, corpora, respell):
    def results(entities):
        return [[(e.label, e.score) for e in each] for each in entities]

    sentences = read_corpus(corpora / "germeval/dev.tsv", language="de").sentences
    respelt = [list(map(respell, tokens)) for tokens in sentences]
    assert respelt != sentences
    german = auto.sibling("germeval")
    assert results(german.token_entities(respelt)) == results(german.token_entities(sentences))
    texts = [" ".join(word for word in tokens if word.isalpha()) for tokens in sentences]
    assert results(auto.tag_texts(map(respell, texts))) == results(auto.tag_texts(texts))


def test_finds_persons_places_and_nested_names_in_either_language(auto):
    german, english = auto.tag_texts([TEXT, ENGLISH])
    assert (german.language, english.language) == ("de", "en")
    assert found([*german[:2], *german[-1].nested]) == [
        ("Angela Merkel", "PER"),
        ("Köln", "LOC"),
        ("Madrid", "LOC"),
    ]
    assert found(english) == [("Ada Lovelace", "PER"), ("London", "LOC"), ("British", "MISC")]
    assert auto.tag_tokens([TOKENS, "the British team won".split()]) == [
        LABELS,
        ["O", "B-MISC", "O", "O"],
    ]


def test_each_paragraph_goes_to_the_model_for_its_language(auto):
    german = "Die britische Mannschaft hat das Spiel in Köln gewonnen."
    (mixed,) = auto.tag_texts([f"{german}\n\n{ENGLISH}\n\n{german}"])
    parts = auto.tag_texts([german, ENGLISH, german])
    assert found(mixed) == [pair for part in parts for pair in found(part)]
    assert {"LOCderiv", "MISC"} < {entity.label for entity in mixed}


def test_a_named_model_is_obeyed_and_still_says_what_language_it_found(auto):
    (entities,) = auto.sibling("germeval").tag_texts([ENGLISH])
    assert entities.language == "en"
    assert "MISC" not in {entity.label for entity in entities}


@pytest.mark.parametrize("case", cases("texts.jsonl"), ids=lambda case: case["name"])
def test_awkward_texts(auto, case):
    (entities,) = auto.tag_texts([case["text"]])
    assert found(entities) == list(map(tuple, case["entities"]))
    assert all(case["text"][e.start : e.end] == e.text for e in entities)


def test_most_everyday_texts_come_out_right(auto):
    everyday = cases("everyday.jsonl")
    results = auto.tag_texts(case["text"] for case in everyday)
    assert sum(map(holds, everyday, results, strict=True)) / len(everyday) > 0.92


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 has the saturating product")
def test_a_cpu_without_avx512_or_vnni_gives_the_same_entities(auto, monkeypatch):
    texts = [
        TEXT,
        ENGLISH,
        long_text(60),
        "Xaver Unbekanntberger leitet die Zxqv-Werke in Nirgendhausen.",
    ]
    code = (
        "import sys, msgspec, eigenname;"
        "from numpy._core._multiarray_umath import __cpu_features__ as has;"
        "assert has['AVX2'] and not has['AVX512F'];"
        "print(msgspec.json.encode(eigenname.Tagger.load().tag_texts(sys.argv[1:])).decode())"
    )
    command = [program("qemu-x86_64"), "-cpu", "Haswell", sys.executable, "-c", code, *texts]
    # Compiling for that CPU beforehand, since under emulation it would take minutes.
    monkeypatch.setenv("NUMBA_CPU_NAME", "haswell")
    monkeypatch.setenv("NUMBA_CPU_FEATURES", "")
    eigenname("tag", input="")
    emulated = subprocess.run(command, capture_output=True, check=True).stdout
    assert json.loads(emulated) == msgspec.to_builtins(auto.tag_texts(texts))
