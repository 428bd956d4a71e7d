"""Runs the network on JAX, for a GPU. JAX compiles for each shape, so batches are padded to few."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import keras
import numpy as np

from eigenname.arrays import Array
from eigenname_training.network.padding import padded
from eigenname_training.network.tensors import Batch, Inputs, Loss, Outputs, Tensor

Values = list[Tensor]


def use_threads(threads: int) -> None:
    """JAX has no such setting."""


def compiled(
    function: Outputs, model: keras.Model, batch_tokens: int
) -> Callable[[Batch], list[Array]]:
    variables = model.variables

    @jax.jit
    def pure(values: Values, inputs: Inputs) -> Sequence[Tensor]:
        with keras.StatelessScope(list(zip(variables, values, strict=True))):
            return function(inputs)

    def call(batch: Batch) -> list[Array]:
        sentences, length = batch["tokens"].shape
        outputs = pure(_values(variables), padded(batch, batch_tokens))
        return [np.asarray(output)[:sentences, :length].copy() for output in outputs]

    return call


def descent(
    loss: Loss, model: keras.Model, optimizer: keras.Optimizer, batch_tokens: int
) -> Callable[[Batch], Tensor]:
    """A function that updates the model for a batch, and returns its loss."""
    weights, seeds = model.trainable_variables, model.non_trainable_variables

    def pure_loss(learnt: Values, drawn: Values, inputs: Inputs) -> tuple[Tensor, Values]:
        state = list(zip([*weights, *seeds], [*learnt, *drawn], strict=True))
        with keras.StatelessScope(state) as scope:
            value = loss(inputs)
        return value, [scope.get_current_value(seed) for seed in seeds]

    # Apart, so that the optimizer is compiled once and not for each shape.
    differentiate = jax.jit(jax.value_and_grad(pure_loss, has_aux=True))
    update: Any = jax.jit(optimizer.stateless_apply)

    def step(batch: Batch) -> Tensor:
        learnt = _values(weights)
        (value, drawn), gradients = differentiate(
            learnt, _values(seeds), padded(batch, batch_tokens)
        )
        learnt, moments = update(_values(optimizer.variables), gradients, learnt)
        variables = [*weights, *seeds, *optimizer.variables]
        for variable, new in zip(variables, [*learnt, *drawn, *moments], strict=True):
            variable.assign(new)
        return value

    return step


def _values(variables: Sequence[keras.Variable]) -> Values:
    return [variable.value for variable in variables]
