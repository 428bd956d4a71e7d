"""Array types, and the one way in which kernels are compiled."""

from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from typing import Any, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]
Array = NDArray[Any]


# Without reassociation and reciprocals, a loop's vector body and scalar tail round alike.
_EXACT_FASTMATH = {"nnan", "ninf", "nsz", "contract"}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile with Numba, once per installation and kind of CPU."""
    compiled = numba.njit(function, nogil=True, error_model="numpy", fastmath=_EXACT_FASTMATH)
    with suppress(RuntimeError):  # no cache folder can be written, so each start compiles
        compiled.enable_caching()
    return cast(Function, compiled)


def offsets_of(items: Sequence[Sized]) -> Ints:
    """Where each item starts when all are laid end to end, then where the last one ends."""
    offsets = np.zeros(len(items) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, items), np.int32, len(items)), out=offsets[1:])
    return offsets
