import keras
import numpy as np
import pytest

from eigenname_training.network.lstm import LSTM

X = np.random.default_rng(0).normal(size=(7, 3, 5)).astype(np.float32)  # [time, batch, inputs]
PRESENT = np.ones(7, bool)


@pytest.mark.parametrize("backwards", [False, True])
def test_it_starts_and_reads_as_the_lstm_of_keras_does(backwards):
    reference = keras.layers.LSTM(4, return_sequences=True, go_backwards=backwards)
    expected = np.array(reference(X.swapaxes(0, 1))).swapaxes(0, 1)[:: -1 if backwards else 1]
    ours = LSTM(4, backwards=backwards, dropout=0.5, name="ours")
    ours.build(X.shape)
    assert ours.bias.numpy().tolist() == reference.cell.bias.numpy().tolist()
    ours.set_weights(reference.get_weights())
    assert np.allclose(ours(X, PRESENT), expected, atol=1e-6)


def test_dropout_changes_only_what_is_fed_back():
    lstm = LSTM(40, backwards=False, dropout=0.5, name="ours")
    plain, dropped = np.array(lstm(X, PRESENT)), np.array(lstm(X, PRESENT, training=True))
    assert np.array_equal(plain[0], dropped[0])
    assert not np.allclose(plain[1], dropped[1])
