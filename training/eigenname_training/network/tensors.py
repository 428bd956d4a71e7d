"""Names for the backend's types, which Keras does not annotate."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from eigenname.arrays import Array

Tensor = Any
Inputs = Mapping[str, Tensor]
Batch = Mapping[str, Array]
Outputs = Callable[[Inputs], Sequence[Tensor]]  # each [batch, time, size]
Loss = Callable[[Inputs], Tensor]
