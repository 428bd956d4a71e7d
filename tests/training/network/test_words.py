import keras
import numpy as np
import pytest

from eigenname.errors import InputError
from eigenname.network.architecture import Architecture
from eigenname_training.network.network import Words

VECTORS = np.full((3, 12), 12**-0.5, np.float32)
ROWS = np.array([[1, 0, 0], [2, 0, 0]], np.int32)
SPELLINGS, CASINGS = np.ones((2, 2, 10), np.int32), np.zeros(2, np.int32)


def mixed(*, training=False, **options):
    keras.utils.set_random_seed(1)
    words = Words(Architecture(**options), projected=False)
    return np.array(words(VECTORS, ROWS, SPELLINGS, CASINGS, training=training))


def test_input_dropout_reaches_vectors_and_characters_in_training_only():
    options = {"mixing": "concatenation", "input_dropout": 0.5}
    whole, dropped = mixed(**options), mixed(**options, training=True)
    assert whole[:, :12].all()
    for part in (np.s_[:, :12], np.s_[:, 12:]):
        assert 0 < np.count_nonzero(dropped[part]) < np.count_nonzero(whole[part])


def test_concatenation_can_project_its_vectors():
    plain = mixed(mixing="concatenation")
    projected = mixed(mixing="concatenation", projection=True, dimensions=4)
    assert plain.shape[1] - projected.shape[1] == 12 - 4


def test_a_gate_without_the_projection_needs_the_size_of_the_vectors():
    assert mixed(projection=False, dimensions=12).shape == (2, 12)
    with pytest.raises(InputError, match=r"dimensions = 12$"):
        mixed(projection=False, dimensions=16)
