"""A recipe: everything that decides what a training run produces."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from eigenname.errors import InputError
from eigenname.files import DEFAULT_ENCODING, open_text
from eigenname.network.architecture import Architecture, Rate, Size

Share = Annotated[float, Meta(ge=0, le=1)]
Passes = Annotated[float, Meta(ge=0)]

# Serving runs only the default value of these options.
_FIXED = ("mixing", "unknown_words", "filter_widths", "character_layers", "cell", "output")


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A TOML table, in which a misspelt key is an error."""


class HeadRecipe(Table, frozen=True):
    rename: dict[str, str] = {}  # classes in the files that become others, or O
    nested: str | None = None  # the head whose entities lie inside this one's
    benchmark: str | None = None  # the corpus that its main scores are for; by default all together


class CorpusRecipe(Table, frozen=True, kw_only=True):
    name: str
    terms: str = ""
    train: str
    dev: str | None = None  # without it, a tenth of `train` is held out
    test: str | None = None  # read only by `train --test` and by `study`
    columns: dict[str, int]  # the label column of each head that it teaches; 0 finds it
    # Where its conventions differ from the model's:
    retokenise: bool = False  # divide its tokens further, as `tag_texts` would
    trim: list[str] = []  # tokens to take off the edges of its entities, such as "'s"
    unmarked: list[str] = []  # classes that it does not mark, so that its O may be one
    relabel: dict[str, list[str]] = {}  # by class, names that get it in the `train` file


class SilverRecipe(Table, frozen=True):
    files: list[str]
    terms: str = ""
    hold_out: int = 2000  # sentences from the start of each file, and at most a tenth of it


class HardRecipe(Table, frozen=True):
    """The model-labelled sentences of `data/hard_sentences.py`."""

    texts: str  # the folder of the documents in which they stand
    heads: list[str]  # that they teach. Their classes are GermEval's, before `rename`.
    terms: str = ""


class Augmentation(Table, frozen=True):
    """Shares of sentences, except for `unknown`."""

    caseless: Share = 0.0  # put in one letter case
    miscased: Share = 0.0  # one entity in capitals, or capitals only at the start
    replaced: Share = 0.0  # not of silver: one entity exchanged for a silver one of its class
    fragments: Share = 0.0  # give a further example of one to four of their tokens
    composed: Share = 0.0  # are followed by lines that are composed from templates
    unknown: Share = 0.0  # of rarer words: lose their vector, as if they were unknown


class Stage(Table, frozen=True, kw_only=True):
    epochs: Size
    # Passes over the silver sentences each epoch, for all files or by file. Drawn anew each time.
    silver: Passes | dict[str, Passes] = 0.0
    silver_without_entities: Share = 1.0  # thins out the sentences that teach least
    # Of the sentences in which a fine-tuned model rehearses the classes that its parent has too.
    rehearsal: Share = 0.1
    gold: int = 1  # passes over the gold data each epoch
    hard: int = 0  # and over the hard sentences
    optimizer: Literal["muon", "adamw", "nadam"] = "muon"
    learning_rate: float
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: float = 0.02
    gradient_norm: float = 1.0
    batch_tokens: Size = 2000
    dropout: Rate = 0.3
    patience: Size | None = None  # stop after this many epochs without a better dev score
    augmentation: Augmentation = Augmentation()

    def passes_over(self, silver_file: str) -> float:
        return self.silver.get(silver_file, 0.0) if isinstance(self.silver, dict) else self.silver


class Sources(Table, frozen=True, kw_only=True):
    """The labelled data that teachers learn from too, and the heads that it teaches."""

    language: str
    encoding: str = DEFAULT_ENCODING
    heads: dict[str, HeadRecipe] = field(default_factory=dict)
    corpora: Annotated[list[CorpusRecipe], Meta(min_length=1)]
    hard: HardRecipe | None = None

    def __post_init__(self) -> None:
        named = {*self.heads, *(head.nested for head in self.heads.values() if head.nested)}
        named.update(self.hard.heads if self.hard else ())
        if untaught := named - set(self.head_names()):
            raise ValueError(f"No corpus has a column for {', '.join(sorted(untaught))}")
        for name, head in self.heads.items():
            if head.benchmark not in [None, *(c.name for c in self.corpora if name in c.columns)]:
                raise ValueError(f"The benchmark of {name} is no corpus with a column for it")

    def head_names(self) -> list[str]:
        return list(dict.fromkeys(name for corpus in self.corpora for name in corpus.columns))

    def head(self, name: str) -> HeadRecipe:
        return self.heads.get(name, HeadRecipe())


class TeacherRecipe(Sources, frozen=True, kw_only=True):
    augmentation: Augmentation = Augmentation()


class Recipe(Sources, frozen=True, kw_only=True):
    seed: int = 1
    vectors: str | None = None  # a spaCy model's name or folder, or a file of vectors
    vectors_terms: str = ""
    # A model to fine-tune, in place of `vectors` and `network`.
    parent: str | None = field(default=None, name="encoder")
    weaknesses: list[str] = []  # for the card, beside those that the run measures
    network: Architecture = Architecture()
    silver: SilverRecipe | None = None
    stages: Annotated[list[Stage], Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.vectors is None) == (self.parent is None):
            raise ValueError("Give either `vectors` or `encoder`")
        named = {name for s in self.stages if isinstance(s.silver, dict) for name in s.silver}
        if unlisted := named - set(self.silver.files if self.silver else ()):
            raise ValueError(f"{', '.join(sorted(unlisted))} is not among the silver `files`")
        if any(stage.hard for stage in self.stages) != (self.hard is not None):
            raise ValueError("`[hard]` and a stage's `hard` passes need each other")


def read_recipe(path: Path) -> Recipe:
    return read_toml(path, Recipe)


def read_teacher_recipe(path: Path) -> TeacherRecipe:
    """A model's recipe, which has stages, will do too. A teacher ignores its silver data."""
    if "stages" not in read_toml(path, dict):
        return read_toml(path, TeacherRecipe)
    recipe = read_recipe(path)
    return TeacherRecipe(**{name: getattr(recipe, name) for name in Sources.__struct_fields__})


def read_toml[Parsed](path: Path, wanted: type[Parsed]) -> Parsed:
    with open_text(str(path)) as file:
        text = file.read()
    try:
        return msgspec.toml.decode(text, type=wanted)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from error


def check_exportable(shape: Architecture) -> None:
    refused = [name for name in _FIXED if getattr(shape, name) != getattr(Architecture(), name)]
    if shape.dimensions % 2:  # vectors are quantised in pairs
        refused.append("dimensions")
    if shape.projection is False:
        refused.append("projection")
    refused += [name for name in ("input_dropout", "sentence_edges") if getattr(shape, name)]
    if refused:
        options = ", ".join(f"{name} = {getattr(shape, name)!r}" for name in refused)
        raise InputError(
            f"Serving cannot run {options}, so this network cannot be exported. "
            "`eigenname study` trains and scores it without an export."
        )
