"""Pads batches to a few shapes, in a way that changes neither emissions nor loss."""

from math import ceil

import numpy as np

from eigenname.arrays import Array
from eigenname_training.network.tensors import Batch

_FEWEST_STEPS = 8


def padded(batch: Batch, batch_tokens: int) -> dict[str, Array]:
    """One shape for all batches of `batches_of` whose length lies below the same power of two."""
    steps = max(1 << (len(batch["present"]) - 1).bit_length(), _FEWEST_STEPS)
    shortest = 1 if steps == _FEWEST_STEPS else steps // 2 + 1
    sentences = batch_tokens // shortest + 1
    sizes = {
        "tokens": (sentences, steps),
        "labels": (sentences, steps),
        "unmarked": (sentences,),
        "present": (steps,),
    }
    return {name: _grown(array, sizes.get(name, (batch_tokens,))) for name, array in batch.items()}


def _grown(array: Array, sizes: tuple[int, ...]) -> Array:
    """Its first axes grown to multiples of `sizes`."""
    shape = [size * ceil(own / size) for own, size in zip(array.shape, sizes, strict=False)]
    grown = np.zeros((*shape, *array.shape[len(sizes) :]), array.dtype)
    grown[tuple(map(slice, array.shape))] = array
    return grown
