"""The shape of a network, as recipes state it and model folders record it."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

Size = Annotated[int, Meta(gt=0)]
OptionalSize = Annotated[int, Meta(ge=0)]
Rate = Annotated[float, Meta(ge=0, lt=1)]


class Architecture(Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are the shipped At-BiLSTM-CNNs-CRF. A size of 0 leaves a layer out.

    Options that can be unset are for studies. Unset, they stay out of `model.json`.
    """

    # Words
    dimensions: Size = 96
    projection: bool | UnsetType = UNSET  # of the vectors to `dimensions`. Unset: with the gate.
    projection_units: OptionalSize = 384  # free when serving, since export applies it
    unknown_words: Literal["affixes", "subwords", "zero"] = "affixes"
    mixing: Literal["gate", "concatenation"] = "gate"
    input_dropout: Rate | UnsetType = UNSET  # of the vectors and the characters, before they mix
    # Characters
    window: Annotated[int, Meta(ge=5)] = 10
    character_dimensions: Size = 32
    filter_widths: tuple[Size, ...] = (3,)
    filters: Size = 64
    character_layers: OptionalSize = 1
    character_cells: Size = 32
    sentence_edges: bool | UnsetType = UNSET  # marks the first and the last word in their spelling
    # Sentences
    cell: Literal["standard", "coupled-peephole"] = "standard"
    cells: Size = 160
    recurrent_dropout: Rate = 0.0
    output: Literal["crf", "softmax"] = "crf"
