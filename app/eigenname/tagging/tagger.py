"""Opens models, and has them tag any amount of input, in batches."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

from eigenname.batching import batched
from eigenname.cpus import usable_cpus
from eigenname.entities import Entities, Entity, main_language
from eigenname.errors import InputError, ModelError
from eigenname.frames import entity_table
from eigenname.inputs import listed_sentences, listed_texts
from eigenname.names.list_file import Names, checked_names
from eigenname.names.lists import NameList
from eigenname.network.folder import ModelFolder, is_shipped, locate, shipped
from eigenname.network.network import Network
from eigenname.options import AUTO, Options
from eigenname.parallel import in_threads
from eigenname.tagging.model import Model, Sentence
from eigenname.tagging.router import Router, TaggedPiece
from eigenname.tagging.stack import Stack
from eigenname.text.identification import LANGUAGES, identify
from eigenname.text.pieces import Piece, pieces_of

# In other languages, as in English and unlike German, a capital marks a name.
AUTO_MODELS = {"de": "germeval", "en": "conll-en", "xx": "conll-en"}
_BATCH_TOKENS = 1 << 14
_BATCH_CHARACTERS = 1 << 17
_CHARACTERS_A_TEXT = 50  # that even an empty text counts as, so that a batch has a bounded size


def joined(pieces: Iterable[TaggedPiece]) -> Entities:
    """The result for a whole text."""
    entities, languages = Entities(), []
    for tagged in pieces:
        entities += tagged.entities
        languages.append((tagged.language, len(tagged.piece.text)))
    entities.language = main_language(languages)
    return entities


class Tagger:
    """Finds named entities. Threads may share it, and it survives fork and pickling."""

    def __init__(
        self,
        name: str,
        stacks: Mapping[str, Stack],
        threads: int,
        parts: Sequence[Self] = (),
        lists: Sequence[NameList] = (),
    ) -> None:
        """Use `Tagger.load`."""
        self.name, self.threads, self.lists, self._parts = name, threads, lists, parts
        self.router = Router(stacks, lists)
        self.models = self.router.models
        sources = [model.head.classes for model in self.models]
        self.classes = sorted(set[str]().union(*sources, *(names.classes for names in lists)))

    @classmethod
    def load(
        cls,
        model: str | Path | Sequence[str | Path] = AUTO,
        *,
        names: Names | None = None,
        threads: int | None = None,
    ) -> Self:
        """Open a model.

        Args:
            model: A shipped model's name, or a model folder. `auto` gives German text to
                `germeval` and English text to `conll-en`. With a list of models, the earlier one
                wins where entities overlap.
            names: Names that are always found, each with its label; the label `O` means "never an
                entity". A dict, or a CSV file of `name,label`.
            threads: How many to spread large inputs over; by default one for each usable CPU.
        """
        if names is not None:
            listed = NameList(checked_names(names))
            return cls.load(model, threads=threads).with_lists([listed])
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}.")
        threads = threads or usable_cpus()
        if not isinstance(model, str | Path):
            return cls.combining([cls.load(each, threads=threads) for each in dict.fromkeys(model)])
        if model == AUTO and is_shipped(model):
            loaded = {name: _opened(shipped()[name], name) for name in set(AUTO_MODELS.values())}
            return cls.choosing(loaded, threads)
        return cls.of(_opened(*locate(model)), threads)

    @classmethod
    def of(cls, model: Model, threads: int) -> Self:
        return cls(model.name, dict.fromkeys(LANGUAGES, Stack((model,), model.language)), threads)

    @classmethod
    def choosing(cls, models: Mapping[str, Model], threads: int) -> Self:
        """`auto`, from shipped models that are open already."""
        chosen = {code: models[name] for code, name in AUTO_MODELS.items()}
        return cls(AUTO, {code: Stack((m,), m.language) for code, m in chosen.items()}, threads)

    @classmethod
    def combining(cls, parts: Sequence[Self]) -> Self:
        if len(parts) < 2:
            if not parts:
                raise InputError("model: the list is empty.")
            return parts[0]
        stacks = {}
        for code in LANGUAGES:
            models = tuple(model for part in parts for model in part.router.stacks[code].models)
            fits = any(model.language == code for model in models)
            stacks[code] = Stack(models, code if fits else models[0].language)
        return cls("+".join(part.name for part in parts), stacks, parts[0].threads, parts)

    def with_lists(self, lists: Sequence[NameList]) -> Self:
        """The same models, with these name lists in place of any others."""
        return type(self)(self.name, self.router.stacks, self.threads, self._parts, lists)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.lists:
            return Tagger.with_lists, (self.with_lists(()), self.lists)
        if self._parts:
            return Tagger.combining, (self._parts,)
        folder = self.models[0].network.folder
        path = None if folder in shipped().values() else folder.path
        return _unpickled, (self.name, path, str(folder.manifest.checksums), self.threads)

    @property
    def siblings(self) -> list[str]:
        """The models on this one's encoder, itself included. For `auto`, the German ones."""
        return list(self.models[0].network.manifest.heads)

    def sibling(self, name: str) -> Self:
        """The model called `name` on the same encoder, which takes no further memory."""
        if name not in self.siblings:
            raise ModelError(f"{name!r} is not one of: {', '.join(self.siblings)}.")
        model = Model(self.models[0].network, name)
        return self.of(model, self.threads).with_lists(self.lists)

    def tag_texts(
        self, texts: Iterable[str], *, min_score: float = 0.0, labels: Iterable[str] | None = None
    ) -> list[Entities]:
        """For each text, the list of its entities, which also has the text's `language`.

        Args:
            texts: Strings of any length. They never affect each other.
            min_score: Leaves out entities with a lower score.
            labels: Keeps only these classes.
        """
        options = Options.of(min_score, labels)
        return list(map(joined, self.stream_texts(listed_texts(texts), options)))

    def tag_column(
        self, column: Any, *, min_score: float = 0.0, labels: Iterable[str] | None = None
    ) -> Any:
        """A DataFrame with a row for each entity in a column of texts.

        Args:
            column: A pandas or Polars Series. Nulls give no rows. With pandas, the result has the
                index of each entity's row; with Polars, its number in the column `row`.
            min_score: Leaves out entities with a lower score.
            labels: Keeps only these classes.
        """
        return entity_table(column, partial(self.tag_texts, min_score=min_score, labels=labels))

    def tag_tokens(self, sentences: Iterable[Sentence]) -> list[list[str]]:
        """For each sentence, a label for each token, such as "B-PER", "I-PER" or "O".

        Args:
            sentences: Lists of tokens. They never affect each other.
        """
        return list(self.stream_labels(listed_sentences(sentences)))

    def token_entities(
        self,
        sentences: Iterable[Sentence],
        *,
        min_score: float = 0.0,
        labels: Iterable[str] | None = None,
    ) -> list[list[Entity]]:
        """For each sentence, its entities, with token indexes as positions.

        Args:
            sentences: Lists of tokens. They never affect each other.
            min_score: Leaves out entities with a lower score.
            labels: Keeps only these classes.
        """
        options = Options.of(min_score, labels)
        return list(self.stream_sentences(listed_sentences(sentences), options))

    def tag_tokens_with(
        self, models: Iterable[str], sentences: Iterable[Sentence]
    ) -> dict[str, list[list[str]]]:
        """The labels that each of several models gives, in little more than the time of one.

        Args:
            models: Some of this tagger's `siblings`.
            sentences: Lists of tokens.
        """
        siblings = {name: self.sibling(name) for name in models}
        sentences = listed_sentences(sentences)
        if self.lists:
            return {name: sibling.tag_tokens(sentences) for name, sibling in siblings.items()}
        heads = {name: sibling.models[0] for name, sibling in siblings.items()}

        def label(batch: list[list[str]]) -> list[dict[str, list[list[str]]]]:
            encoded = self.models[0].network.encode(batch)
            return [{name: model.labels(encoded) for name, model in heads.items()}]

        batches = list(self._map(label, sentences, len, _BATCH_TOKENS))
        return {name: [labels for batch in batches for labels in batch[name]] for name in heads}

    # The other interfaces use these, which take and give one item at a time.

    def stream_labels(self, sentences: Iterable[Sentence]) -> Iterator[list[str]]:
        return self._map(self.router.labels, sentences, len, _BATCH_TOKENS)

    def stream_sentences(
        self, sentences: Iterable[Sentence], options: Options
    ) -> Iterator[list[Entity]]:
        options.check(self.name, self.classes)
        find = partial(self.router.tag_sentences, options)
        return self._map(find, sentences, len, _BATCH_TOKENS)

    def stream_texts(
        self, texts: Iterable[str], options: Options
    ) -> Iterator[Iterator[TaggedPiece]]:
        """Each text's pieces. Use them up before asking for the next text's."""
        pieces = self.stream_pieces(chain.from_iterable(map(pieces_of, texts)), options)
        text_number = 0

        def text_of(tagged: TaggedPiece) -> int:
            nonlocal text_number
            text_number += tagged.piece.offset == 0
            return text_number

        return map(itemgetter(1), groupby(pieces, text_of))

    def stream_pieces(self, pieces: Iterable[Piece], options: Options) -> Iterator[TaggedPiece]:
        options.check(self.name, self.classes)
        find = partial(self.router.tag_pieces, options)
        return self._map(find, pieces, _piece_size, _BATCH_CHARACTERS)

    def _map[Item, Result](
        self,
        function: Callable[[list[Item]], Sequence[Result]],
        items: Iterable[Item],
        size: Callable[[Item], int],
        limit: int,
    ) -> Iterator[Result]:
        return chain.from_iterable(in_threads(function, batched(items, size, limit), self.threads))


@cache
def shared_tagger(model: str | tuple[str, ...]) -> Tagger:
    """One tagger for each process, for frameworks that bring their own parallelism."""
    return Tagger.load(model, threads=1)


def _opened(folder: ModelFolder, name: str) -> Model:
    model = Model(Network(folder), name)
    # An unknown word needs every kernel, so they load now: before any fork or request.
    Tagger.of(model, 1).tag_texts(["Eigenname-Aufwärmübung"])
    identify("")
    model.lexicon.rank("")
    return model


@lru_cache(maxsize=4)  # a pool sends the tagger again with each task
def _unpickled(name: str, path: Path | None, checksums: str, threads: int) -> Tagger:
    if name == AUTO and path is None:
        return Tagger.load(threads=threads)
    folder = ModelFolder(path) if path else shipped()[name]
    if path and str(folder.manifest.checksums) != checksums:
        raise ModelError(f"{path} no longer holds the model that was pickled. Load it again.")
    return Tagger.of(_opened(folder, name), threads)


def _piece_size(piece: Piece) -> int:
    return len(piece.text) + _CHARACTERS_A_TEXT
