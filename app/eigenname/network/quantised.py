"""Layers on bytes.

Every activation lies in [-1, 1] and is stored as one byte on a fixed scale, and every product is
an integer product. So no result depends on what else is in the batch.
"""

import threading
from collections.abc import Callable, Mapping

import numpy as np
import onnxruntime

from eigenname.arrays import Array, Bytes, Floats, Ints, kernel

ZERO, UNIT = 128, 127  # the byte for 0, and the steps from there to 1
# A product's sums and weights then fit in the second-level cache.
_SUMS_AT_ONCE, _ROWS_AT_ONCE = 1 << 16, 512

f32 = np.float32


@kernel
def tanh(x: np.float32) -> np.float32:
    """A Padé approximant, within 1e-4, which unlike libm's can be vectorised."""
    x = min(max(x, f32(-4.97)), f32(4.97))
    square = x * x
    above = f32(135135) + square * (f32(17325) + square * (f32(378) + square))
    below = f32(135135) + square * (f32(62370) + square * (f32(3150) + square * f32(28)))
    return x * above / below


@kernel
def to_byte(x: np.float32) -> np.uint8:
    return np.uint8(np.int32(x * f32(UNIT) + f32(ZERO + 0.5)))


class Product(threading.local):
    """Fill the first rows of `inputs`, call `run`, and read `sums`. Each thread has its own.

    ONNX Runtime stays bound to both arrays, which halves the cost of a small product.
    """

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._session, self._bindings = session, dict[int, onnxruntime.IOBinding]()
        inputs, outputs = session.get_inputs(), session.get_outputs()
        self.rows: int = min(max(_SUMS_AT_ONCE // outputs[0].shape[1], 1), _ROWS_AT_ONCE)
        self.inputs: Bytes = np.empty((len(inputs), self.rows, inputs[0].shape[1]), np.uint8)
        self.sums: Ints = np.empty((len(outputs), self.rows, outputs[0].shape[1]), np.int32)

    def run(self, rows: int) -> None:
        self._session.run_with_iobinding(self._bindings.get(rows) or self._bind(rows))

    def _bind(self, rows: int) -> onnxruntime.IOBinding:
        binding = self._bindings[rows] = self._session.io_binding()
        for index in range(len(self.inputs)):
            x, y = self.inputs[index, :rows], self.sums[index, :rows]
            binding.bind_input(f"x{index}", "cpu", 0, np.uint8, x.shape, x.ctypes.data)
            binding.bind_output(f"y{index}", "cpu", 0, np.int32, y.shape, y.ctypes.data)
        return binding


class QuantisedMatrix:
    """Multiplies bytes by constant int8 matrices. `sums * scale + bias` are the real values."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        options = onnxruntime.SessionOptions()
        # With one thread there is no pool, so a session survives fork.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        graph = arrays[f"{name}.graph"].tobytes()
        self.product = Product(
            onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        )
        self.scale: Floats = arrays[f"{name}.scale"]
        self.bias: Floats = arrays[f"{name}.bias"]


class Dense(QuantisedMatrix):
    def linear(self, inputs: Bytes) -> Floats:
        """[rows, inputs] to [rows, units]."""
        return self._applied(_linear, inputs, np.empty((len(inputs), self.scale.size), np.float32))

    def tanh(self, inputs: Bytes) -> Bytes:
        return self._applied(_tanh, inputs, np.empty((len(inputs), self.scale.size), np.uint8))

    def _applied(self, activate: Callable[..., None], inputs: Bytes, outputs: Array) -> Array:
        product = self.product
        for start in range(0, len(inputs), product.rows):
            rows = min(len(inputs) - start, product.rows)
            product.inputs[0, :rows] = inputs[start : start + rows]
            product.run(rows)
            activate(product.sums, self.scale, self.bias, outputs[start : start + rows])
        return outputs


@kernel
def _linear(sums: Ints, scale: Floats, bias: Floats, outputs: Floats) -> None:
    for row in range(len(outputs)):
        for unit in range(outputs.shape[1]):
            outputs[row, unit] = f32(sums[0, row, unit]) * scale[0, unit] + bias[0, unit]


@kernel
def _tanh(sums: Ints, scale: Floats, bias: Floats, outputs: Bytes) -> None:
    for row in range(len(outputs)):
        for unit in range(outputs.shape[1]):
            value = f32(sums[0, row, unit]) * scale[0, unit] + bias[0, unit]
            outputs[row, unit] = to_byte(tanh(value))
