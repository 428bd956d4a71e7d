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

    def call(self, emissions: Tensor, probabilities: Tensor, present: Tensor) -> Tensor:
        """Cross-entropy [batch]. Emissions and probabilities are [batch, time, labels]."""
        emissions = ops.where(present[:, None], emissions, 0.0)
        emitted = ops.sum(emissions * probabilities, axis=(1, 2))
        moved = self._transition_score(probabilities, present)
        return self.log_partition(emissions, present) - emitted - moved

    def _transition_score(self, probabilities: Tensor, present: Tensor) -> Tensor:
        """Its mean over paths, where only the rules of BIO tie a token's label to the next."""
        edge = ops.one_hot(self.labels, self.labels + 1)
        path = ops.where(present[:, None], ops.pad(probabilities, [(0, 0), (0, 0), (0, 1)]), edge)
        edges = ops.zeros_like(path[:, :1]) + edge
        before, after = ops.concatenate([edges, path], 1), ops.concatenate([path, edges], 1)
        allowed, is_inside = self.allowed.astype(np.float32), ~self.allowed.all(axis=0)
        # For each I-, the share of the entities of its class that go on.
        going_on = ops.divide_no_nan(ops.where(is_inside, after, 0.0), ops.matmul(before, allowed))
        # What does not go on is followed by O, a B- or the edge, each in proportion.
        ended = before * (1 - ops.matmul(going_on, allowed.T))
        fresh = ops.where(is_inside, 0.0, after)
        fresh = ops.divide_no_nan(fresh, ops.sum(fresh, axis=2, keepdims=True))
        chain = self.chain.value * allowed
        scores = ops.matmul(before, chain) * going_on + ops.matmul(ended, chain) * fresh
        return ops.sum(scores, axis=(1, 2))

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

    def call(self, emissions: Tensor, probabilities: Tensor, present: Tensor) -> Tensor:
        losses = ops.categorical_crossentropy(probabilities, emissions, from_logits=True)
        return ops.sum(ops.where(present, losses, 0.0), axis=1)
