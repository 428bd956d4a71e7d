"""Loads pretrained word vectors: spaCy's, word2vec's, word2vecf's, GloVe's and fastText's."""

import hashlib
import re
import struct
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenname.arrays import Bytes, Floats
from eigenname.errors import InputError
from eigenname.network.embedder import decode_vectors
from eigenname.network.folder import SERVING, VECTORS, VOCABULARY, ModelFolder
from eigenname.network.quantised import UNIT, ZERO
from eigenname.network.vocabulary import MOST_ROWS, Vocabulary, split
from eigenname.network.words import normalise

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_FASTTEXT_SIZES = struct.Struct("<8xi28xi24xi")  # dimensions, buckets of subwords, and words
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")


class Vectors(NamedTuple):
    vocabulary: Vocabulary
    table: Floats  # [rows, size]; row 0 is zeros, for no word
    words: list[str]  # as people spell them, most frequent first
    quantised: tuple[Bytes, Bytes] | None = None  # codes and codebooks, if from a model folder

    def fingerprint(self) -> str:
        """Changes with any word or number, whatever the file is called."""
        digest = hashlib.sha256(self.vocabulary.entries.data)
        digest.update(np.ascontiguousarray(self.table).data)
        return digest.hexdigest()


def load_vectors(source: str, *, compose: Iterable[str] | None = None) -> Vectors:
    """`source` is a file, a spaCy model's folder, or the name of an installed one.

    With `compose`, a fastText model adds vectors for those words, from their subwords.
    """
    path = Path(source)
    try:
        is_binary = path.is_file() and path.suffix.lower() == ".bin"
        if is_binary and _is_fasttext(path):
            return _indexed(*_read_fasttext(path, compose or ()))
        if compose is not None:
            raise ValueError('unknown_words = "subwords" needs a fastText model')
        if is_binary:
            return _indexed(*_read_word2vec(path))
        return _indexed(*(_read_text(path) if path.is_file() else _read_spacy(source)))
    except (ValueError, struct.error) as error:
        raise InputError(f"Cannot take word vectors from {source}: {error}.") from error


def vectors_of(folder: ModelFolder) -> Vectors:
    """A model's own vectors r, which are projected already."""
    codes, arrays = folder.array(VECTORS), folder.archive(SERVING)
    decoded = decode_vectors(codes, arrays["codebooks"], np.arange(len(codes), dtype=np.int32))
    table = (decoded.astype(np.float32) - ZERO) / np.float32(UNIT)
    vocabulary = Vocabulary(folder.array(VOCABULARY))
    return Vectors(vocabulary, table, split(arrays["frequent_words"]), (codes, arrays["codebooks"]))


def _indexed(words: list[str], table: Floats) -> Vectors:
    """Keep the most frequent spelling of each normalised word, at unit length."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        rows.setdefault(normalise(word), row)
    rows.pop("", None)
    if not 0 < len(rows) < MOST_ROWS:
        raise ValueError(f"it has {len(rows):,}, and a model holds 1 to {MOST_ROWS - 1:,}")
    table = table[list(rows.values())]
    table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)
    return Vectors(Vocabulary.of(list(rows)), np.pad(table, [(1, 0), (0, 0)]), words)


def _read_spacy(source: str) -> tuple[list[str], Floats]:
    from spacy.vocab import Vocab

    # Found and not imported, so that a model for another version of spaCy will do.
    package = find_spec(source) if source.isidentifier() and not Path(source).exists() else None
    root = Path(package.origin).parent if package and package.origin else Path(source)
    found = [*root.glob("vocab/vectors"), *root.glob("*/vocab/vectors")]
    if not found:
        raise ValueError("it is not a file, nor a spaCy model or its folder")
    vocab = Vocab().from_disk(found[0].parent, exclude=["lookups"])
    rows = dict(sorted(vocab.vectors.key2row.items(), key=lambda item: item[1]))
    table = np.asarray(vocab.vectors.data)[list(rows.values())]
    return [vocab.strings[key] for key in rows], table


def _is_fasttext(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == _FASTTEXT_MAGIC


def _read_fasttext(path: Path, compose: Iterable[str]) -> tuple[list[str], Floats]:
    import fasttext

    # fastText itself would read on past the end of a file.
    with path.open("rb") as file:
        size, buckets, count = _FASTTEXT_SIZES.unpack(file.read(_FASTTEXT_SIZES.size))
    if path.stat().st_size < 4 * size * (buckets + 2 * count):
        raise ValueError("it ends too early")
    model = fasttext.load_model(str(path))
    words = model.get_words(on_unicode_error="replace")
    words += sorted(set(compose) - set(words))
    return words, np.stack([model[word] for word in words])


def _read_word2vec(path: Path) -> tuple[list[str], Floats]:
    """A line with the two sizes, then each word, a space, and its numbers as 32-bit floats."""
    with path.open("rb") as file:
        if not (sizes := re.fullmatch(rb"(\d+) (\d+)\s*", file.readline(40))):
            raise ValueError("it is neither word2vec's format nor fastText's")
        promised, size = map(int, sizes.groups())
        rows = re.findall(rb"(?s)\n?([^ ]*) (.{%d})|.+" % (4 * size), file.read())[:promised]
    if (found := sum(bool(numbers) for _, numbers in rows)) < promised:
        raise ValueError(f"it ends after {found} words")
    table = np.frombuffer(b"".join(numbers for _, numbers in rows), "<f4").reshape(promised, size)
    return [word.decode() for word, _ in rows], table


def _read_text(path: Path) -> tuple[list[str], Floats]:
    """A word and its numbers on each line. All but GloVe put the two sizes on the first."""
    rows: list[tuple[str, Floats]] = []
    promised = size = 0
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            cells = line.rstrip().replace("\t", " ").split(" ")
            if not size and len(cells) == 2 and "".join(cells).isdigit():
                promised, size = map(int, cells)
            elif line.strip():
                size = size or len(cells) - 1
                word = cells[:-size]  # some of GloVe's hold spaces
                if not word or (len(word) > 1 and _NUMBER.fullmatch(word[-1])):
                    raise ValueError(f"line {number} has {len(cells) - 1} numbers, not {size}")
                rows.append((" ".join(word), np.array(cells[-size:], np.float32)))
    if len(rows) < max(promised, 1):
        raise ValueError(f"it ends after {len(rows)} words")
    return [word for word, _ in rows], np.stack([vector for _, vector in rows])
