import json
import lzma
from pathlib import Path

import pytest
from msgspec.structs import replace

from eigenname import InputError
from eigenname.corpora.corpus import read_corpus
from eigenname.text.sentences import Segmenter
from eigenname_training.data.hard_sentences import read_hard_sentences
from eigenname_training.recipe import read_recipe, read_teacher_recipe
from tests.support import ROOT

RECIPE = read_teacher_recipe(ROOT / "training/recipes/de-teacher.toml")


@pytest.fixture(scope="module")
def hard(corpora):
    return read_hard_sentences(RECIPE, RECIPE.hard, corpora.parent)


def runs(tokens):
    words = [token.lower() for token in tokens if token[0].isalnum()]
    return zip(*(words[start:] for start in range(8)), strict=False)


def test_hard_sentences_teach_only_their_heads_and_in_each_heads_classes(hard):
    train, held_out = hard
    assert (len(train), len(held_out)) == (5948, 669)
    outer, inner, four_classes, conll = zip(*(each.spans for each in train), strict=True)
    assert {*inner, *conll} == {None}
    assert {"OTH", "LOCderiv"} < {span.label for spans in outer for span in spans}
    assert {s.label for spans in four_classes for s in spans} == {"PER", "LOC", "ORG", "MISC"}


def test_no_hard_sentence_shares_eight_words_with_a_dev_or_test_set(hard, corpora):
    columns = [*corpora.glob("germeval/[dt]e*"), *corpora.glob("conll-de/[dt]e*")]
    documents = list(corpora.parent.glob("documents/de-*"))
    assert (len(columns), len(documents)) == (4, 5)
    theirs = [tokens for file in columns for tokens in read_corpus(file, language="de").sentences]
    lines = (line for file in documents for line in file.read_bytes().splitlines())
    tokenise = Segmenter.of("de").tokeniser.tokenise
    theirs += (tokenise(json.loads(line)["text"]).words for line in lines)
    ours = {run for part in hard for example in part for run in runs(example.tokens)}
    assert len([run for tokens in theirs for run in runs(tokens) if run in ours]) == 0


@pytest.mark.parametrize("content", ["", '{"text": "Ein anderer Text"}\n' * 99])
def test_labels_are_never_put_on_another_text(tmp_path, content):
    (tmp_path / "text").mkdir()
    (tmp_path / "text/de-blogs.jsonl.xz").write_bytes(lzma.compress(content.encode()))
    with pytest.raises(InputError, match=r"de-blogs.jsonl.xz:\d+ is not the text"):
        read_hard_sentences(RECIPE, RECIPE.hard, tmp_path)


def test_a_language_without_hard_sentences_is_named():
    with pytest.raises(InputError, match="for the language en"):
        read_hard_sentences(replace(RECIPE, language="en"), RECIPE.hard, Path())


def test_passes_over_hard_sentences_that_a_recipe_lacks_are_refused(toy, tmp_path):
    (tmp_path / "recipe.toml").write_text((toy / "recipe.toml").read_text() + "hard = 2")
    with pytest.raises(InputError, match="need each other"):
        read_recipe(tmp_path / "recipe.toml")
