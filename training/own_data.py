"""The recipe for users who bring only labelled files."""

from itertools import chain
from pathlib import Path

from eigenname.corpus import read_corpus
from eigenname.folder import locate
from eigenname.languages import guess_language
from eigenname.training.recipe import Augmentation, CorpusRecipe, Recipe, Stage

_TOKENS_TO_SEE = 600_000


def recipe_for(
    name: str,
    train: Path,
    dev: Path | None,
    *,
    column: int | None,
    encoding: str,
    encoder: str | None,
    vectors: str | None,
    language: str | None,
    epochs: int | None,
) -> Recipe:
    sentences = read_corpus(train, language="xx", encoding=encoding).sentences
    tokens = sum(map(len, sentences))
    if encoder:
        language = language or locate(encoder)[0].manifest.language
    stage = Stage(
        epochs=epochs or min(max(_TOKENS_TO_SEE // tokens, 6), 20),
        learning_rate=2e-3 if encoder else 4e-3,
        batch_tokens=min(max(tokens // 20, 200), 1500),
        dropout=0.4,
        augmentation=Augmentation(caseless=0.05, unknown=0.1),
    )
    corpus = CorpusRecipe(
        name=train.name,
        train=str(train),
        dev=str(dev) if dev else None,
        columns={name: column or 0},
    )
    return Recipe(
        language=language or guess_language(chain.from_iterable(sentences)),
        vectors=vectors,
        encoder=encoder,
        encoding=encoding,
        corpora=[corpus],
        stages=[stage],
    )
