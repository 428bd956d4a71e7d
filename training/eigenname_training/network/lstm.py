"""One direction of the sentence BiLSTM, with the usual cell or with Hu and Cheng's.

Keras's LSTM multiplies the inputs anew at each step. Doing that once, before the loop, trains
several times as fast in small batches.
"""

import keras
import numpy as np
from keras import ops

from eigenname_training.network.tensors import Tensor


class LSTM(keras.layers.Layer):
    """Its weights are those of `keras.layers.LSTM`, and start as those do."""

    initial_biases: tuple[float, ...] = (0.0, 1.0, 0.0, 0.0)  # one for each gate

    def __init__(self, cells: int, *, backwards: bool, dropout: float, name: str) -> None:
        super().__init__(name=name)
        self.cells, self.backwards = cells, backwards
        self.dropout = keras.layers.Dropout(dropout)  # of the state that is fed back

    def build(self, input_shape: tuple[int, ...]) -> None:
        units = len(self.initial_biases) * self.cells
        self.kernel = self.add_weight((input_shape[-1], units), "glorot_uniform", name="kernel")
        self.recurrent_kernel = self.add_weight(
            (self.cells, units), "orthogonal", name="recurrent_kernel"
        )
        biases = np.repeat(self.initial_biases, self.cells).astype(np.float32)
        self.bias = self.add_weight((units,), lambda *_, **__: biases, name="bias")

    def call(self, x: Tensor, present: Tensor, training: bool = False) -> Tensor:
        """[time, batch, inputs] to [time, batch, cells], in the same order."""
        zeros = ops.zeros((ops.shape(x)[1], self.cells))
        kept = self.dropout(zeros + 1, training=training)  # the same cells at every step
        recurrent_kernel = ops.convert_to_tensor(self.recurrent_kernel)

        def step(carried: list[Tensor], sums: Tensor) -> tuple[list[Tensor], list[Tensor]]:
            state, memory = carried
            carried = self.advance(sums + ops.matmul(state * kept, recurrent_kernel), memory)
            return carried, carried

        # Sums of zero keep a state at zero, so reading backwards begins where the padding ends.
        weight = ops.cast(present, x.dtype)[:, None, None]
        sums = ops.matmul(weight * x, self.kernel) + weight * self.bias.value
        _, (states, _) = ops.scan(step, [zeros, zeros], sums, reverse=self.backwards)
        return states

    def advance(self, sums: Tensor, memory: Tensor) -> list[Tensor]:
        """The next state and memory, [batch, cells] each."""
        taken, kept, candidate, shown = ops.split(sums, 4, axis=1)
        memory = ops.sigmoid(kept) * memory + ops.sigmoid(taken) * ops.tanh(candidate)
        return [ops.sigmoid(shown) * ops.tanh(memory), memory]


class CoupledPeepholeLSTM(LSTM):
    """Forgets as much as it takes in, and lets its gates see the memory."""

    initial_biases = (0.0, 0.0, 0.0)

    def build(self, input_shape: tuple[int, ...]) -> None:
        super().build(input_shape)
        self.input_peephole = self.add_weight((self.cells,), "zeros", name="input_peephole")
        self.output_peephole = self.add_weight((self.cells,), "zeros", name="output_peephole")

    def advance(self, sums: Tensor, memory: Tensor) -> list[Tensor]:
        taken, candidate, shown = ops.split(sums, 3, axis=1)
        taken = ops.sigmoid(taken + self.input_peephole.value * memory)
        memory = (1 - taken) * memory + taken * ops.tanh(candidate)
        return [ops.sigmoid(shown + self.output_peephole.value * memory) * ops.tanh(memory), memory]
