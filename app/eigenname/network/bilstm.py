"""The BiLSTM, for the characters of words and for the words of sentences.

Each step is one integer product of [input, state] for each direction, then one kernel for the
gates. Sequences are sorted by length and leave the batch when they end, so nothing is padded.
"""

import numpy as np

from eigenname.arrays import Bytes, Floats, Ints, kernel
from eigenname.network.quantised import ZERO, QuantisedMatrix, f32, tanh, to_byte


class BiLSTM(QuantisedMatrix):
    def states(self, forward: Bytes, backward: Bytes, offsets: Ints) -> Bytes:
        """[items, 2 * cells] from each direction's [items, inputs], sequences end to end."""
        product, scale, bias = self.product, self.scale, self.bias
        fed, sums, cells = product.inputs, product.sums, scale.shape[1] // 4
        states = np.empty((len(forward), 2 * cells), np.uint8)
        order = (offsets[:-1] - offsets[1:]).argsort(kind="stable")
        for first in range(0, len(order), product.rows):
            group = order[first : first + product.rows]
            starts, ends = offsets[group], offsets[1:][group]
            fed[:, : len(group)] = ZERO
            memory = np.zeros((2, len(group), cells), np.float32)
            active, step = _feed(forward, backward, starts, ends, 0, fed), 0
            while active:
                product.run(active)
                active = _step(
                    sums, active, scale, bias, forward, backward, starts, ends, step,
                    fed, memory, states,
                )  # fmt: skip
                step += 1
        return states


@kernel
def _step(
    sums: Ints,
    active: int,
    scale: Floats,
    bias: Floats,
    forward: Bytes,
    backward: Bytes,
    starts: Ints,
    ends: Ints,
    step: int,
    fed: Bytes,
    memory: Floats,
    states: Bytes,
) -> int:
    """Apply the gates to both directions' sums, keep the new states, and feed the next step.

    `sums` is [2, sequences, 4 * cells], `fed` [2, sequences, inputs + cells] and `memory`
    [2, sequences, cells]. Only their first `active` sequences have not ended.
    """
    cells = memory.shape[2]
    inputs = forward.shape[1]
    # Through tanh alone, since sigmoid(x) = (1 + tanh(x / 2)) / 2. Export does the halving.
    gates = np.empty((4, cells), np.float32)
    flat = gates.reshape(-1)
    half = f32(0.5)
    for direction in range(2):
        for row in range(active):
            for gate in range(4 * cells):
                flat[gate] = tanh(
                    f32(sums[direction, row, gate]) * scale[direction, gate] + bias[direction, gate]
                )
            item = ends[row] - 1 - step if direction else starts[row] + step
            state = states[item, direction * cells :]
            next_state = fed[direction, row, inputs:]
            for cell in range(cells):
                taken = (half + half * gates[0, cell]) * gates[2, cell]
                kept = (half + half * gates[1, cell]) * memory[direction, row, cell] + taken
                memory[direction, row, cell] = kept
                state[cell] = to_byte((half + half * gates[3, cell]) * tanh(kept))
            for cell in range(cells):
                next_state[cell] = state[cell]
    return _feed(forward, backward, starts, ends, step + 1, fed)


@kernel
def _feed(forward: Bytes, backward: Bytes, starts: Ints, ends: Ints, step: int, fed: Bytes) -> int:
    """Put in the inputs of a step, and return how many sequences reach it."""
    for row in range(len(starts)):
        first, last = starts[row] + step, ends[row] - 1 - step
        if first >= ends[row]:
            return row
        for place in range(forward.shape[1]):
            fed[0, row, place] = forward[first, place]
        for place in range(forward.shape[1]):
            fed[1, row, place] = backward[last, place]
    return len(starts)
