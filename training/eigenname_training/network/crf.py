"""The CRF's loss. Keras 3 has no maintained CRF layer."""

import keras
import numpy as np
from keras import ops

from eigenname.arrays import Floats
from eigenname.decoding.bio import allowed_transitions
from eigenname.decoding.crf import FORBIDDEN, LOWEST_POTENTIAL
from eigenname_training.network.tensors import Tensor


class CRF(keras.layers.Layer):
    """A linear-chain CRF that gives no probability to invalid BIO.

    Where `present` [time] is false, after the end of the sentences, every path stays on the edge.
    """

    def __init__(self, labels: int, *, name: str | None = None) -> None:
        super().__init__(name=name)
        self.labels = labels
        self.allowed = allowed_transitions(labels)
        self.chain = self.add_weight(self.allowed.shape, "zeros", name="chain")
        self.built = True

    def transitions(self) -> Tensor:
        return ops.where(self.allowed, self.chain.value, FORBIDDEN)

    def call(self, emissions: Tensor, labels: Tensor, present: Tensor) -> Tensor:
        """Negative log-likelihood [batch] of labels [batch, time], given [batch, time, labels]."""
        emissions = ops.where(present[:, None], emissions, 0.0)
        labels = ops.where(present, labels, self.labels)
        return self.log_partition(emissions, present) - self.path_score(emissions, labels)

    def path_score(self, emissions: Tensor, labels: Tensor) -> Tensor:
        path = ops.pad(labels, [(0, 0), (1, 1)], constant_values=self.labels)
        # A product, since on a GPU a lookup's gradient would take most of a training step.
        path = ops.one_hot(path, self.labels + 1)
        moved = ops.sum(ops.matmul(path[:, :-1], self.transitions()) * path[:, 1:], axis=2)
        emitted = emissions * ops.one_hot(labels, self.labels)
        return ops.sum(moved, axis=1) + ops.sum(emitted, axis=(1, 2))

    def log_partition(self, emissions: Tensor, present: Tensor) -> Tensor:
        """The forward algorithm, as one rescaled matrix product a step."""
        peaks = ops.stop_gradient(ops.max(emissions, axis=2, keepdims=True))
        potentials = ops.exp(ops.maximum(emissions - peaks, LOWEST_POTENTIAL))
        potentials = ops.pad(ops.transpose(potentials, (1, 0, 2)), [(0, 0), (0, 0), (0, 1)])
        edge = ops.zeros_like(potentials[0]) + ops.one_hot(self.labels, self.labels + 1)
        potentials = ops.where(present[:, None, None], potentials, edge)
        moves = ops.exp(self.transitions())

        def step(mass: Tensor, potential: Tensor) -> tuple[Tensor, Tensor]:
            mass = ops.matmul(mass / ops.sum(mass, axis=1, keepdims=True), moves) * potential
            return mass, mass

        _, masses = ops.scan(step, edge, ops.concatenate([potentials, edge[None]]))
        return ops.sum(ops.log(ops.sum(masses, axis=2)), axis=0) + ops.sum(peaks, axis=(1, 2))


class Softmax(keras.layers.Layer):
    """Labels each token alone: the baseline that the CRF is compared with."""

    def __init__(self, labels: int, *, name: str | None = None) -> None:
        super().__init__(name=name)
        self.labels = labels
        self.built = True

    def transitions(self) -> Floats:
        return np.zeros((self.labels + 1, self.labels + 1), np.float32)

    def call(self, emissions: Tensor, labels: Tensor, present: Tensor) -> Tensor:
        losses = ops.sparse_categorical_crossentropy(labels, emissions, from_logits=True)
        return ops.sum(ops.where(present, losses, 0.0), axis=1)
