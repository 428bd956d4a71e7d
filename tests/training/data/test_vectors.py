import os

import numpy as np
import pytest
import spacy

from eigenname import InputError
from eigenname.network.vocabulary import join
from eigenname_training.data.pretraining import train_vectors
from eigenname_training.data.vectors import load_vectors


def vector(vectors, word):
    return vectors.table[vectors.vocabulary.rows(join([word]), np.zeros(1, bool))[0, 0]].tolist()


@pytest.mark.parametrize(
    "content",
    [
        b"Ulm 3 4\nBonn 0 2\n",  # GloVe
        b"2 2\nUlm 3 4 \nBonn 0 2 \n",  # word2vec, word2vecf and fastText's .vec
        b"\xef\xbb\xbf2 2\r\nUlm\t3\t4\r\n\r\nBonn 0 2",
    ],
)
def test_text_files_give_unit_vectors(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)
    vectors = load_vectors(str(tmp_path / "v.txt"))
    assert vector(vectors, "Ulm") + vector(vectors, "Bonn") == pytest.approx([0.6, 0.8, 0, 1])
    assert vector(vectors, "Graz") == [0, 0]


@pytest.mark.parametrize(
    "content", ["Ulm 3 4\nBonn 1\n", "Ulm 3 4\nBonn 1 2 3\n", "3 2\nUlm 3 4\n"]
)
def test_a_ragged_or_short_file_is_refused(tmp_path, content):
    (tmp_path / "v.txt").write_text(content)
    with pytest.raises(InputError, match=r"v\.txt"):
        load_vectors(str(tmp_path / "v.txt"))


@pytest.mark.parametrize("separator", [b"", b"\n"])  # gensim's, and the original tool's
def test_word2vecs_binary_format(tmp_path, separator):
    tricky = b" \n @" * 2  # numbers whose bytes look like separators
    rows = [b"Ulm " + tricky, "Köln ".encode() + np.float32([0, 2]).tobytes(), b""]
    (path := tmp_path / "v.bin").write_bytes(b"2 2\n" + separator.join(rows))
    vectors = load_vectors(str(path))
    assert vector(vectors, "Ulm") + vector(vectors, "Koeln") == pytest.approx(
        [0.5**0.5] * 2 + [0, 1]
    )
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(InputError, match="ends after 1 words"):
        load_vectors(str(path))


def test_a_cut_fasttext_model_is_refused(toy, tmp_path):
    path = tmp_path / "v.bin"
    train_vectors([toy / "silver.jsonl"], path, subwords=True, epochs=1, threads=1)
    for size in (100_000, 100, 10):
        os.truncate(path, size)
        with pytest.raises(InputError, match="Cannot take word vectors"):
            load_vectors(str(path))


def test_a_spacy_folder_gives_its_vectors(tmp_path):
    nlp = spacy.blank("de")
    nlp.vocab.set_vector("Köln", np.float32([0, 5]))
    nlp.to_disk(tmp_path)
    assert vector(load_vectors(str(tmp_path)), "Koeln") == [0, 1]


@pytest.mark.parametrize("subwords", [False, True])
def test_only_fasttext_composes_vectors_for_unknown_words(toy, tmp_path, subwords):
    path = tmp_path / "v.bin"
    train_vectors([toy / "silver.jsonl"], path, subwords=subwords, epochs=1, threads=1)
    assert np.linalg.norm(vector(load_vectors(str(path)), "wohnt")) == pytest.approx(1)
    if subwords:
        composed = vector(load_vectors(str(path), compose=["wohnte"]), "wohnte")
        assert np.linalg.norm(composed) == pytest.approx(1)
    else:
        with pytest.raises(InputError, match="needs a fastText model"):
            load_vectors(str(path), compose=["wohnte"])
