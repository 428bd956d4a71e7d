"""Runs the network on TensorFlow, which traces a function once for batches of every shape."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from eigenname.arrays import Array
from eigenname_training.network.tensors import Batch, Inputs, Loss, Outputs, Tensor


def use_threads(threads: int) -> None:
    """Has no effect once a tensor has been made."""
    with suppress(RuntimeError):
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        tf.config.threading.set_inter_op_parallelism_threads(threads)


def compiled(
    function: Outputs, model: keras.Model, batch_tokens: int
) -> Callable[[Batch], list[Array]]:
    traced = _traced(function)
    return lambda batch: [np.array(output) for output in traced(batch)]


def descent(
    loss: Loss, model: keras.Model, optimizer: keras.Optimizer, batch_tokens: int
) -> Callable[[Batch], Tensor]:
    """A function that updates the model for a batch, and returns its loss."""

    def step(inputs: Inputs) -> Tensor:
        with tf.GradientTape() as tape:
            value = loss(inputs)
        weights = model.trainable_weights
        # Dense gradients: every table here is small, and Muon takes no sparse ones.
        optimizer.apply([tf.convert_to_tensor(g) for g in tape.gradient(value, weights)], weights)
        return value

    return _traced(step)


def _traced(function: Callable[[Inputs], Any]) -> Callable[[Batch], Any]:
    traced = None

    def call(batch: Batch) -> Any:
        nonlocal traced
        if traced is None:
            signature = {name: _spec(name, array) for name, array in batch.items()}
            traced = tf.function(function, input_signature=[signature], autograph=False)
        return traced(batch)

    return call


def _spec(name: str, array: Array) -> tf.TensorSpec:
    free = 2 if name in ("tokens", "labels") else 1
    return tf.TensorSpec((*[None] * free, *array.shape[free:]), array.dtype)
