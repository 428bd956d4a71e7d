import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenname import Entity, InputError, Tagger
from eigenname.entities import bio
from eigenname.network import cache
from eigenname.options import Options
from eigenname.tagging import tagger as tagger_module
from eigenname.tagging.stack import Stack
from eigenname.text.pieces import Piece
from tests.support import LABELS, TEXT, TINY, TOKENS, found, long_text, module

WORDS = "Angela Merkel in der Real Madrid Bank FC köln NATO-Gipfel Zxqvhausen von . , 3.".split()
MARKS = [*" \n\t*_#\xad\u0308", "<b>", "</p>", "&auml;", "-\n", "\r\n> ", "[", "](a)"]
TOKEN = st.sampled_from([*WORDS, "", " "]) | st.text(
    st.characters(exclude_categories=()), max_size=8
)
SENTENCES = st.lists(st.lists(TOKEN, max_size=14), max_size=8)


def test_labels_a_sentence(tagger):
    assert tagger.tag_tokens([TOKENS]) == [LABELS]


def test_entities_have_positions_scores_and_nested_ones(tagger):
    (entities,) = tagger.tag_texts([TEXT])
    first, *_, club = entities
    assert (first.text, first.label, first.start, first.end) == ("Angela Merkel", "PER", 0, 13)
    assert 0.9 < first.score <= 1
    assert found([club, *club.nested]) == [("Real Madrid", "ORG"), ("Madrid", "LOC")]
    assert TEXT[club.nested[0].start : club.nested[0].end] == "Madrid"


@given(
    st.lists(TOKEN | st.sampled_from(MARKS), max_size=30).flatmap(
        lambda parts: st.sampled_from([" ".join(parts), "".join(parts)])
    )
)
def test_an_entity_is_always_a_slice_of_its_text(tagger, text):
    (entities,) = tagger.tag_texts([text])
    assert all(
        text[e.start : e.end] == e.text for outer in entities for e in (outer, *outer.nested)
    )
    assert all(left.end <= right.start for left, right in pairwise(entities))


def test_blank_tokens_change_no_other_label(tagger):
    tokens = ["", "Angela", " ", "Merkel", "\n", "besucht", "Köln", ""]
    labels = ["O", "B-PER", "I-PER", "I-PER", "O", "O", "B-LOC", "O"]
    assert tagger.tag_tokens([[], tokens, [" "], []]) == [[], labels, ["O"], []]


def test_a_token_with_a_space_stays_one_token(tagger):
    assert tagger.tag_tokens([["Micha", "wohnt", "in", "Ulm "]]) == [LABELS]


def test_every_token_of_a_very_long_sentence_is_labelled(tagger):
    assert tagger.tag_tokens([[*TOKENS, "."] * 4000]) == [[*LABELS, "O"] * 4000]


@given(SENTENCES)
def test_labels_are_valid_bio_and_agree_with_the_entities(tagger, sentences):
    entities = tagger.token_entities(sentences)
    assert list(map(bio, entities, map(len, sentences), strict=True)) == tagger.tag_tokens(
        sentences
    )


@pytest.fixture(scope="module")
def other():
    return Tagger.load(TINY, threads=3)


@given(SENTENCES)
def test_results_depend_on_no_batch_order_thread_or_cache(tagger, other, monkeypatch, sentences):
    """Scores show far smaller differences than labels would."""
    alone = [tagger.token_entities([sentence])[0] for sentence in sentences]
    with monkeypatch.context() as patch:
        patch.setattr(cache, "_RARE_WORDS", 3)
        patch.setattr(cache, "_WORDS_AT_ONCE", 7)
        patch.setattr(tagger_module, "_BATCH_TOKENS", 30)
        assert other.token_entities(sentences[::-1] * 2) == alone[::-1] * 2
    assert tagger.token_entities(sentences * 30) == alone * 30


def test_each_document_of_a_text_in_two_languages_gets_its_own_chances():
    english, german = "We met Ada Lovelace at the station.", "Dort wohnt sie mit Anna Weber."
    texts = [f"{german}\n\n{english}\n\n{german}", english]
    options = Options(watched=frozenset(["PER"]))
    likely = [
        [word for word, chance in zip(each.tokens.words, chances, strict=True) if chance > 0.5]
        for piece in Tagger.load().stream_pieces((Piece(0, text) for text in texts), options)
        for each, chances in zip(piece.documents, piece.chances, strict=True)
    ]
    assert likely == [["Anna", "Weber"], ["Ada", "Lovelace"]] * 2


def test_threads_may_share_a_tagger(tagger, other):
    texts = [
        f"Frau Qz{number}x wohnt in Ab{number}hausen. {long_text(20)}" for number in range(200)
    ]
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(lambda text: other.tag_texts([text])[0], texts))
    assert shared == tagger.tag_texts(texts)


def test_an_interrupted_call_leaves_no_wrong_word_behind(tagger, other, monkeypatch):
    sentence = ["Herr", "Unterbrochenhuber", "wohnt", "in", "Abbruchhausen"]

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(other.models[0].network.embedder, "embed", interrupt)
        with pytest.raises(KeyboardInterrupt):
            other.tag_tokens([sentence])
    assert other.token_entities([sentence]) == tagger.token_entities([sentence])


def test_several_heads_in_one_pass_give_what_each_gives_alone(tagger):
    sentences = [["Der", "deutsche", "Torwart", "von", "Real", "Madrid"]]
    together = tagger.tag_tokens_with(tagger.siblings, sentences)
    assert together == {name: tagger.sibling(name).tag_tokens(sentences) for name in together}
    assert len(set(map(str, together.values()))) == 3


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("tag_texts", "Micha wohnt in Berlin", "not one string"),
        ("tag_texts", {"a": TEXT}, "list of texts, not dict"),
        ("tag_texts", {TEXT}, "list of texts, not set"),
        ("tag_texts", None, "list of texts, not NoneType"),
        ("tag_texts", [TEXT, float("nan")], "Text 1 is float"),
        ("tag_tokens", ["Micha wohnt in Berlin"], "sentence 0 as a list of tokens"),
        ("tag_tokens", np.array(["Angela", "Merkel"]), "sentence 0 as a list of tokens"),
        ("tag_tokens", [TOKENS, None], "sentence 1 as a list of tokens, not NoneType"),
        ("tag_tokens", [TOKENS, ["a", None]], "Token 1 of sentence 1 is NoneType"),
        ("token_entities", [[float("nan")]], "Token 0 of sentence 0 is float"),
    ],
)
def test_what_is_not_text_is_refused_with_its_place(tagger, method, given, message):
    with pytest.raises(InputError, match=message):
        getattr(tagger, method)(given)


def test_arrays_and_columns_are_taken_but_not_a_table(tagger):
    frame = module("pandas").DataFrame({"text": [TEXT]})
    assert tagger.tag_texts(frame["text"]) == tagger.tag_texts([TEXT])
    assert tagger.tag_tokens(np.array([TOKENS])) == [LABELS]
    with pytest.raises(InputError, match="Pass one of its columns"):
        tagger.tag_texts(frame)


def test_filters_by_label_and_by_score(tagger):
    assert found(tagger.tag_texts([TEXT], labels=["LOC"])[0]) == [("Köln", "LOC")]
    assert found(tagger.token_entities([TOKENS], labels=["PER"])[0]) == [("Micha", "PER")]
    (every,) = tagger.tag_texts([f"{TEXT} Merkel Ulm Kroos"])
    lowest = min(every, key=lambda entity: entity.score)
    (kept,) = tagger.tag_texts([f"{TEXT} Merkel Ulm Kroos"], min_score=lowest.score + 1e-5)
    assert found(kept) == found(entity for entity in every if entity.score > lowest.score) != []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["PERSON"]}, "Choose from LOC"),
        ({"labels": "PER"}, "not one string"),
        ({"min_score": 90}, "from 0 to 1"),
    ],
)
def test_a_wrong_option_is_refused(tagger, options, message):
    with pytest.raises(InputError, match=message):
        tagger.tag_texts([], **options)


@given(st.lists(st.lists(TOKEN | st.sampled_from(["\n", "Anna Vogel", "Vogel"])).map(" ".join)))
def test_texts_never_affect_each_other(tagger, texts):
    assert tagger.tag_texts(texts) == [tagger.tag_texts([text])[0] for text in texts]


@pytest.mark.parametrize(
    "junk",
    [
        "😀",
        "🇩🇪",
        "👩🏽‍🚒",
        "1️⃣",
        "€",
        "www.ulm.de",
        "ulm.de/a",
        "stadt-ulm.de",
        "anna@ulm.de",
        "*",
        "USER123",
        "k" * 101,
        "=",
    ],
)
def test_what_is_never_a_name_is_in_no_entity(tagger, monkeypatch, junk):
    (model,) = tagger.models
    eager = np.array([0, 8, 9, 0, 0, 0, 0], np.float32)  # takes every token for part of a place
    monkeypatch.setattr(
        model.network,
        "emissions",
        lambda encoded, head: np.tile(
            eager[: 7 if head == "tiny" else 3], (len(encoded.states), 1)
        ),
    )
    (entities,) = tagger.tag_texts([f"{junk} Bad Tölz {junk} Ulm {junk}"])
    assert found(entities) == [("Bad Tölz", "LOC"), ("Ulm", "LOC")]


def test_pickles_as_its_name_and_works_in_a_pool(tagger):
    sibling = tagger.sibling("tiny-places")
    assert len(pickle.dumps(sibling)) < 1000
    with get_context("spawn").Pool(1) as pool:
        (result,) = pool.map(sibling.tag_texts, [[TEXT]])
    assert (result, result[0].language) == (sibling.tag_texts([TEXT]), "de")


def test_a_child_can_tag_though_another_thread_was_tagging_at_the_fork(other, monkeypatch):
    embedder, entered = other.models[0].network.embedder, Event()

    def slowly(*arguments, embed=embedder.embed):
        entered.set()
        time.sleep(0.3)
        return embed(*arguments)

    monkeypatch.setattr(embedder, "embed", slowly)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(other.tag_texts, ["Vorgabelung"])
        entered.wait()
        child = get_context("fork").Process(
            target=other.tag_texts, args=(["Nachgabelung"],), daemon=True
        )
        child.start()
    child.join(30)
    assert child.exitcode == 0


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    code = "import eigenname; eigenname.Tagger.load()"
    subprocess.run([sys.executable, "-c", code], env={"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())  # it would store a device identifier here


def test_serving_imports_no_training_code():
    code = (
        "import sys; from eigenname.service.application import create_app, Settings;"
        "create_app(Settings()); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "onnxruntime" in modules
    assert not {"keras", "tensorflow", "spacy", "eigenname_training"} & set(modules)


def test_of_several_models_the_earlier_wins_an_overlap(tagger):
    places = tagger.sibling("tiny-places")
    both = Tagger.combining([places, tagger])
    text = f"{TEXT} Micha wohnt in Berlin"
    assert both.tag_texts([text])[0][1] == places.tag_texts([text])[0][0]
    assert found(both.tag_texts([text])[0]) == found(tagger.tag_texts([text])[0])
    assert pickle.loads(pickle.dumps(both)).tag_tokens([TOKENS]) == [LABELS]


def test_a_later_model_fills_only_the_gaps():
    def entities(label, *places):
        return [Entity("", label, start, end, 1.0) for start, end in places]

    models = [
        SimpleNamespace(tag_sentences=lambda _, found=found: [found])
        for found in (
            entities("A", (2, 4)),
            entities("B", (0, 2), (3, 5), (5, 6)),
            entities("C", (1, 7)),
        )
    ]
    (merged,) = Stack(tuple(models), "de").tag_sentences([["x"] * 7])
    assert [(e.label, e.start) for e in merged] == [("B", 0), ("A", 2), ("B", 5)]
