import numpy as np
import onnx
import pytest
from onnx.numpy_helper import to_array

from eigenname import Tagger
from eigenname.corpora.corpus import read_corpus
from eigenname.evaluation.comparison import Evaluation
from eigenname.network.folder import SERVING, ModelFolder, shipped
from eigenname.network.quantised import Dense
from eigenname_training.data.batches import BatchBuilder
from eigenname_training.data.examples import Example
from eigenname_training.data.vectors import vectors_of
from eigenname_training.loop.run import restore
from eigenname_training.network.network import Network
from eigenname_training.network.predictor import Predictor
from tests.support import ROOT


def rebuild(folder):
    """The Keras network, from nothing but a model folder."""
    shape = folder.manifest.architecture
    heads = {name: head.classes for name, head in folder.manifest.heads.items()}
    network = Network(shape, heads, projected=True)
    encoder = BatchBuilder(vectors_of(folder), heads, shape)
    predictor = Predictor(network, encoder)
    restore(network, folder, heads=True)
    return network, encoder, predictor


@pytest.fixture(scope="module")
def rebuilt():
    return rebuild(shipped()["germeval"])


def test_a_model_in_format_1_can_be_rebuilt_for_fine_tuning():
    *_, predictor = rebuild(ModelFolder(ROOT / "tests/data/format-1"))
    found = predictor.spans([Example("Mira Stein wohnt in Ulm .".split(), ())])
    assert found == {"toy": [[(0, 2, "PER"), (4, 5, "LOC")]]}


@pytest.mark.parametrize(
    "text", ["Frau Özgür Zxqvberger leitet seit 1999 die CDU-Fraktion .", "wir waren in köln", "A"]
)
def test_served_emissions_are_close_to_those_of_keras(rebuilt, auto, text):
    network, encoder, _ = rebuilt
    expected = np.asarray(network(encoder.inputs([Example(text.split(), ())]))[0][0])
    emitter = Dense(shipped()["germeval"].archive(SERVING), "emitter_0")
    served = emitter.linear(auto.models[0].network.encode([text.split()]).states)
    assert np.abs(served - expected).mean() < 0.04 * expected.std()


def test_serving_costs_at_most_015_f1(rebuilt, corpora):
    corpus = read_corpus(corpora / "germeval/dev.tsv", language="de")
    spans = zip(corpus.sentences, corpus.spans(), strict=True)
    keras = rebuilt[2].scores([Example(tokens, (each, None, None, None)) for tokens, each in spans])
    assert (
        keras["germeval"].f1 - Evaluation.of(Tagger.load("germeval"), [corpus]).score().f1 <= 0.15
    )


@pytest.mark.parametrize("name", ["germeval", "conll-en"])
def test_no_pair_of_byte_products_can_saturate_16_bits(name):
    graphs = [a for key, a in shipped()[name].archive(SERVING).items() if key.endswith(".graph")]
    models = [onnx.load_from_string(graph.tobytes()) for graph in graphs]
    largest = max(
        np.abs(to_array(w).astype(int)).max() for m in models for w in m.graph.initializer
    )
    assert 2 * 255 * largest < 2**15
