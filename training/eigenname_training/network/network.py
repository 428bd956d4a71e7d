"""The At-BiLSTM-CNNs-CRF, and by its options every other system of both papers.

Inputs, for a batch of sentences of one length:

    vectors    [rows, size]        the pretrained vectors that the batch needs; row 0 is none
    rows       [words, 3]          into `vectors`: each distinct word, its prefix and its suffix
    casings    [words]
    spellings  [words, 2, window]
    tokens     [batch, time]       into the distinct words
    present    [time]              false for padding
    labels     [batch, time, labels of all heads]  probabilities; zeros for a head without any
    unmarked   [batch, labels of all heads]  true for the classes that a sentence's O may hide
"""

from collections.abc import Mapping, Sequence
from functools import partial

import keras
from keras import layers, ops
from msgspec import UNSET

from eigenname.decoding.bio import bio_labels
from eigenname.decoding.crf import FORBIDDEN
from eigenname.errors import InputError
from eigenname.network.architecture import Architecture
from eigenname.network.features import CASINGS, CHARACTERS
from eigenname.network.vocabulary import NO_ROW
from eigenname_training.network.crf import CRF, Softmax
from eigenname_training.network.lstm import LSTM, CoupledPeepholeLSTM
from eigenname_training.network.tensors import Inputs, Tensor


class Characters(layers.Layer):
    """What a word's spelling and casing say about it."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__(name="characters")
        self.embedding = None
        if shape.filter_widths or shape.character_layers:
            self.embedding = layers.Embedding(
                CHARACTERS,
                shape.character_dimensions,
                embeddings_initializer=keras.initializers.RandomUniform(-0.5, 0.5),
                name="embedding",
            )
        self.convolutions = [
            layers.Conv1D(shape.filters, width, name=f"convolution_{width}")
            for width in shape.filter_widths
        ]
        # Before the gate, which is served on bytes, every value must be bounded.
        self.activation = ops.tanh if shape.mixing == "gate" else ops.relu
        lstm = partial(layers.LSTM, shape.character_cells, use_cudnn=False)  # the same everywhere
        self.lower_layers = [
            layers.Bidirectional(lstm(return_sequences=True), name=f"lower_{depth}")
            for depth in range(shape.character_layers - 1)
        ]
        # Each direction reads the end of the word at which it finishes.
        self.directions = [
            lstm(go_backwards=name == "backward", name=name)
            for name in ("backward", "forward")
            if shape.character_layers
        ]

    def call(self, spellings: Tensor, casings: Tensor) -> Tensor:
        parts = [ops.one_hot(casings, CASINGS)]
        if self.embedding is not None:
            ends = [self.embedding(spellings[:, 0]), self.embedding(spellings[:, 1])]
            for convolution in self.convolutions:
                first, last = (ops.max(convolution(end), axis=1) for end in ends)
                parts.append(self.activation(ops.maximum(first, last)))
            for layer in self.lower_layers:
                ends = [layer(end) for end in ends]
            parts += [read(end) for read, end in zip(self.directions, ends, strict=False)]
        return ops.concatenate(parts, axis=1)


class Projection(layers.Layer):
    """Takes pretrained vectors to the network's width. Export stores its results, not it."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__(name="projection")
        self.linear = layers.Dense(shape.dimensions, name="linear")
        self.inner = self.outer = None
        if shape.projection_units:
            self.inner = layers.Dense(shape.projection_units, "relu", name="inner")
            self.outer = layers.Dense(shape.dimensions, use_bias=False, name="outer")

    def call(self, vectors: Tensor) -> Tensor:
        vectors = _magnified(vectors)
        projected = self.linear(vectors)
        if self.inner is not None and self.outer is not None:
            projected += self.outer(self.inner(vectors))
        return ops.tanh(projected)


class Words(layers.Layer):
    """One vector x for each word. In a served network it lies in (-1, 1), a fixed scale."""

    def __init__(self, shape: Architecture, *, projected: bool) -> None:
        super().__init__(name="words")
        self.gated = shape.mixing == "gate"
        self.characters = Characters(shape)
        self.projects = self.gated if shape.projection is UNSET else shape.projection
        self.projection = Projection(shape) if self.projects and not projected else None
        self.dropout = layers.Dropout(shape.input_dropout or 0.0)
        self.has_affixes = shape.unknown_words == "affixes"
        if self.gated:
            self.spelling = layers.Dense(shape.dimensions, "tanh", name="spelling")
            self.attention = layers.Dense(shape.dimensions, "tanh", name="attention")
            self.gate = layers.Dense(shape.dimensions, "sigmoid", name="gate")
        self.dimensions = shape.dimensions

    def build(self, vectors_shape: tuple[int, int]) -> None:
        size = self.dimensions if self.projects else vectors_shape[1]
        if self.gated and size != self.dimensions:
            raise InputError(
                f"A gate without `projection` needs the vectors' size: dimensions = {size}"
            )
        self.affixes = layers.Dense(size, "tanh", name="affixes") if self.has_affixes else None

    def call(
        self,
        vectors: Tensor,
        rows: Tensor,
        spellings: Tensor,
        casings: Tensor,
        training: bool = False,
    ) -> Tensor:
        vectors = self.dropout(vectors, training=training)
        if self.projection is not None:
            vectors = ops.pad(self.projection(vectors[1:]), [(1, 0), (0, 0)])
        elif not self.projects:
            vectors = _magnified(vectors)
        r = ops.take(vectors, rows[:, 0], axis=0)
        if self.affixes is not None:
            affixes = ops.take(vectors, rows[:, 1:], axis=0)
            guessed = self.affixes(ops.reshape(affixes, (-1, 2 * vectors.shape[1])))
            r = ops.where(rows[:, :1] == NO_ROW, guessed, r)
        m = self.dropout(self.characters(spellings, casings), training=training)
        if not self.gated:
            return ops.concatenate([r, m], axis=1)
        m = self.spelling(m)
        z = self.gate(self.attention(ops.concatenate([r, m], axis=1)))
        return z * r + (1 - z) * m


class Network(keras.Model):
    """One encoder, and a head for each label set.

    With `projected`, the vectors come from a model folder and have been projected already.
    """

    def __init__(
        self, shape: Architecture, heads: Mapping[str, Sequence[str]], *, projected: bool = False
    ) -> None:
        super().__init__(name="network")
        self.words = Words(shape, projected=projected)
        lstm = LSTM if shape.cell == "standard" else CoupledPeepholeLSTM
        self.directions = [
            lstm(
                shape.cells,
                backwards=name == "backward",
                dropout=shape.recurrent_dropout,
                name=name,
            )
            for name in ("forward", "backward")
        ]
        self.word_dropout, self.state_dropout = layers.Dropout(0.5), layers.Dropout(0.5)
        output = CRF if shape.output == "crf" else Softmax
        sizes = [len(bio_labels(classes)) for classes in heads.values()]
        self.emitters = [layers.Dense(size, name=f"emitter_{i}") for i, size in enumerate(sizes)]
        self.decoders = [output(size, name=f"decoder_{i}") for i, size in enumerate(sizes)]

    def stored_weights(self) -> dict[str, keras.Variable]:
        """The weights that a model folder keeps. The names are part of its format."""
        words, characters = self.words, self.words.characters
        stored = {
            "characters": characters.embedding,
            "filters": characters.convolutions[0],
            "character_backward": characters.directions[0],
            "character_forward": characters.directions[1],
            "affixes": words.affixes,
            "spelling": words.spelling,
            "attention": words.attention,
            "gate": words.gate,
            "sentence_forward": self.directions[0],
            "sentence_backward": self.directions[1],
            **{f"emitter_{index}": layer for index, layer in enumerate(self.emitters)},
            **{f"decoder_{index}": layer for index, layer in enumerate(self.decoders)},
        }
        return {f"{name}.{w.name}": w for name, layer in stored.items() for w in layer.weights}

    def set_dropout(self, rate: float) -> None:
        """Takes effect in functions that are traced afterwards."""
        self.word_dropout.rate = rate
        # States are dropped once: where they are fed back, or else on their way out.
        self.state_dropout.rate = 0.0 if self.directions[0].dropout.rate else rate

    def encode(self, inputs: Inputs, training: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        """x [batch, time, dimensions], and each direction's states [batch, time, cells]."""
        # A batch has about a third as many distinct words as tokens.
        words = self.words(
            inputs["vectors"],
            inputs["rows"],
            inputs["spellings"],
            inputs["casings"],
            training=training,
        )
        x = self.word_dropout(ops.take(words, inputs["tokens"], axis=0), training=training)
        steps, present = ops.swapaxes(x, 0, 1), inputs["present"]
        forward, backward = (read(steps, present, training=training) for read in self.directions)
        return x, ops.swapaxes(forward, 0, 1), ops.swapaxes(backward, 0, 1)

    def call(self, inputs: Inputs, training: bool = False) -> list[Tensor]:
        """Each head's emissions, [batch, time, labels]."""
        _, *directions = self.encode(inputs, training)
        states = self.state_dropout(ops.concatenate(directions, axis=2), training=training)
        return [emit(states) for emit in self.emitters]

    def total_loss(self, inputs: Inputs) -> Tensor:
        """Summed over the sentences, each for the heads that it has labels for."""
        total, first = 0.0, 0
        for decoder, emissions in zip(self.decoders, self(inputs, training=True), strict=True):
            own = slice(first, first := first + decoder.labels)
            labels = inputs["labels"][:, :, own]
            # Left out of the partition, such a label is neither taught nor punished.
            is_free = inputs["unmarked"][:, None, own] & (labels[:, :, :1] == 1)
            losses = decoder(ops.where(is_free, FORBIDDEN, emissions), labels, inputs["present"])
            total += ops.sum(ops.where(ops.any(labels[:, 0] > 0, axis=1), losses, 0.0))
        return total


def _magnified(vectors: Tensor) -> Tensor:
    """Unit vectors have tiny components; initialisers expect them to be nearer to 1."""
    return vectors * vectors.shape[1] ** 0.5 / 2
