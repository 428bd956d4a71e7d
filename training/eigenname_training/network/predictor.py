"""Labels and scores sentences with the Keras network."""

from collections.abc import Sequence

import numpy as np

from eigenname.arrays import offsets_of
from eigenname.decoding.crf import decode
from eigenname.evaluation.scoring import Score
from eigenname.spans import Span
from eigenname_training.data.batches import BatchBuilder, batches_of
from eigenname_training.data.examples import Example, score_heads
from eigenname_training.network.backend import compiled
from eigenname_training.network.network import Network

BATCH_TOKENS = 4000


class Predictor:
    def __init__(self, network: Network, batch_builder: BatchBuilder) -> None:
        self._network, self.batch_builder = network, batch_builder
        network(batch_builder.inputs([Example(["A"], ())]))  # makes the weights
        self._emissions = compiled(network, network, BATCH_TOKENS)

    def spans(self, examples: Sequence[Example]) -> dict[str, list[list[Span]]]:
        """Each head's spans for each sentence."""
        heads = self.batch_builder.heads
        found: dict[str, list[list[Span]]] = {name: [[] for _ in examples] for name in heads}
        transitions = [np.asarray(decoder.transitions()) for decoder in self._network.decoders]
        for batch in batches_of(examples, BATCH_TOKENS):
            outputs = self._emissions(self.batch_builder.inputs([examples[i] for i in batch]))
            offsets = offsets_of([examples[i].tokens for i in batch])
            for name, emissions, moves in zip(heads, outputs, transitions, strict=True):
                flat = emissions.reshape(offsets[-1], -1)
                for index, spans in zip(
                    batch, decode(flat, offsets, moves, heads[name]), strict=True
                ):
                    found[name][index] = spans
        return found

    def scores(self, examples: Sequence[Example]) -> dict[str, Score]:
        return score_heads(examples, self.spans(examples))
