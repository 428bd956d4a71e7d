import numpy as np

from eigenname.network.architecture import Architecture
from eigenname.network.vocabulary import Vocabulary
from eigenname_training.data.batches import BatchBuilder
from eigenname_training.data.examples import Example
from eigenname_training.data.vectors import Vectors

VECTORS = Vectors(Vocabulary.of(["Ulm"]), np.float32([[0], [1]]), ["Ulm"])


def read(*sentences, **options):
    """Each token's two windows of bytes, and its vector."""
    builder = BatchBuilder(VECTORS, {}, Architecture(window=5, **options))
    inputs = builder.inputs([Example(tokens, ()) for tokens in sentences])
    return [
        (
            *map(bytes, inputs["spellings"][word].tolist()),
            *inputs["vectors"][inputs["rows"][word, 0]],
        )
        for word in inputs["tokens"].ravel()
    ]


def test_a_word_is_spelt_alike_anywhere_in_its_sentence():
    assert read(["Ulm"] * 3) == [(b"\0Ulm\0", b"\0Ulm\0", 1)] * 3


def test_sentence_edges_mark_only_the_first_and_the_last_token():
    assert read(["Ulm"] * 3, sentence_edges=True) == [
        (b"\xfeUlm\0", b"\0Ulm\0", 1),
        (b"\0Ulm\0", b"\0Ulm\0", 1),
        (b"\0Ulm\0", b"\0Ulm\xff", 1),
    ]
    assert read(["Ulm"], ["Aue"], sentence_edges=True) == [
        (b"\xfeUlm\0", b"\0Ulm\xff", 1),
        (b"\xfeAue\0", b"\0Aue\xff", 0),
    ]
