"""The shape of a network, as recipes state it and model folders record it."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

Size = Annotated[int, Meta(gt=0)]
OptionalSize = Annotated[int, Meta(ge=0)]


class Architecture(Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are the shipped At-BiLSTM-CNNs-CRF. A size of 0 leaves a layer out."""

    # Words
    dimensions: Size = 96
    projection_units: OptionalSize = 384  # free when serving, since export applies it
    unknown_words: Literal["affixes", "subwords", "zero"] = "affixes"
    mixing: Literal["gate", "concatenation"] = "gate"
    # Characters
    window: Annotated[int, Meta(ge=5)] = 10
    character_dimensions: Size = 32
    filter_widths: tuple[Size, ...] = (3,)
    filters: Size = 64
    character_layers: OptionalSize = 1
    character_cells: Size = 32
    # Marks the first and the last word in their spelling. Unset, it stays out of `model.json`.
    sentence_edges: bool | UnsetType = UNSET
    # Sentences
    cell: Literal["standard", "coupled-peephole"] = "standard"
    cells: Size = 160
    recurrent_dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    output: Literal["crf", "softmax"] = "crf"
