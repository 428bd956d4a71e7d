import numpy as np
import pytest

from eigenname.network.architecture import Architecture
from eigenname.network.vocabulary import Vocabulary
from eigenname.spans import Span
from eigenname_training.data.batches import BatchBuilder, batches_of
from eigenname_training.data.examples import Example
from eigenname_training.data.vectors import Vectors
from eigenname_training.network.network import Network
from eigenname_training.network.padding import padded

HEADS = {"places": ["LOC"]}
VECTORS = Vectors(Vocabulary.of(["in", "Ulm"]), np.float32([[0, 0], [0, 1], [1, 0]]), [])


def encoded(examples, shape):
    builder = BatchBuilder(VECTORS, HEADS, shape)
    return builder.inputs(examples) | builder.targets(examples)


@pytest.mark.parametrize("options", [{}, {"cell": "coupled-peephole", "output": "softmax"}])
def test_padding_changes_neither_emissions_nor_loss(options):
    shape = Architecture(dimensions=4, projection_units=4, cells=3, **options)
    batch = encoded(
        [Example(["Er", "in", x], ([Span(2, 3, "LOC")],)) for x in ("Ulm", "Aue")], shape
    )
    network = Network(shape, HEADS)
    network.set_dropout(0.0)
    network(batch)
    random = np.random.default_rng(0)
    network.set_weights([random.normal(size=weight.shape) for weight in network.weights])
    grown = padded(batch, 10)
    assert grown["tokens"].shape == (11, 8)
    assert np.allclose(network(grown)[0][:2, :3], network(batch)[0], atol=1e-5)
    assert float(network.total_loss(grown)) == pytest.approx(float(network.total_loss(batch)), 1e-4)


def test_lengths_below_one_power_of_two_share_a_shape():
    examples = [Example(["Ulm"] * length, ([],)) for length in range(1, 33) for _ in range(40)]
    batches = (encoded([examples[i] for i in b], Architecture()) for b in batches_of(examples, 100))
    assert len({tuple(array.shape for array in padded(b, 100).values()) for b in batches}) == 3
