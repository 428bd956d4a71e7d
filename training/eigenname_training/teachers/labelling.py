"""Has teachers label documents as silver data, and resumes a run that was interrupted."""

import hashlib
import json
import lzma
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from tqdm import tqdm

from eigenname.batching import batched
from eigenname.corpora.corpus import read_corpus
from eigenname.corpora.source import JSON_SUFFIXES
from eigenname.errors import ModelError
from eigenname.files import open_text
from eigenname.outputs import replacing
from eigenname.text.document import Document
from eigenname.text.identification import identify
from eigenname.text.pieces import Piece, pieces_of, read_pieces
from eigenname_training.data.silver import silver_line
from eigenname_training.data.texts import read_texts
from eigenname_training.teachers.ensemble import ensemble_labels
from eigenname_training.teachers.teacher import Teacher

Sentences = list[list[str]]

_LONGEST_SENTENCE = 80
_OVERLAP = 8
# Enough to sort into even batches, and little to lose.
_TOKENS_AT_ONCE = {"cpu": 20_000, "cuda": 200_000}


def label_files(
    files: Sequence[str],
    sources: Sequence[str],
    out: Path,
    *,
    head: str,
    avoid: Sequence[Path],
    encoding: str,
) -> Counter[str]:
    """Write one JSON line a sentence. Returns how many sentences met each fate."""
    teachers = [Teacher.load(source, head=head) for source in sources]
    if any(teacher.heads != teachers[0].heads for teacher in teachers):
        raise ModelError("The teachers of an ensemble must have the same heads and classes.")
    lineage = hashlib.sha256(msgspec.json.encode([t.fingerprint() for t in teachers]))
    for teacher in teachers:
        teacher.quantise()
    language = teachers[0].language
    sieve = _Sieve(teachers, _avoided(avoid, language or "xx", encoding))
    documents = (
        sieve.wanted([list(map(_well_formed, tokens)) for tokens in sentences])
        for name in files
        for sentences in _documents(name, language, encoding)
    )
    # Each finished batch is a file, named for all that led to it. So none is ever stale.
    finished = out.resolve().with_name(f".{out.name}.batches")
    finished.mkdir(parents=True, exist_ok=True)
    parts = []
    size = _TOKENS_AT_ONCE[teachers[0].device]
    batches = batched(filter(None, documents), lambda each: sum(map(len, each)), size)
    for batch in tqdm(batches, unit=" batches", leave=False, disable=None):
        key = hashlib.sha256(lineage.digest() + json.dumps(batch).encode())
        parts.append(finished / key.hexdigest()[:20])
        if not parts[-1].exists():
            with replacing(parts[-1]) as path:
                path.write_text("".join(_lines(teachers, batch)), "ascii")
    with replacing(out) as path, (lzma.open if out.suffix == ".xz" else open)(path, "ab") as file:
        for part in parts:
            file.write(part.read_bytes())
    shutil.rmtree(finished)
    return sieve.counts


class _Sieve:
    def __init__(self, teachers: Sequence[Teacher], avoided: set[tuple[str, ...]]) -> None:
        self._teachers, self._avoided = teachers, avoided
        self._seen: set[int] = set()
        self.counts = Counter({"labelled": 0})

    def wanted(self, sentences: Sentences) -> Sentences:
        verdicts = list(map(self._verdict, sentences))
        self.counts.update(verdicts)
        return [s for s, verdict in zip(sentences, verdicts, strict=True) if verdict == "labelled"]

    def _verdict(self, tokens: list[str]) -> str:
        if (key := hash(tuple(tokens))) in self._seen:
            return "repeated"
        self._seen.add(key)
        if len(tokens) > _LONGEST_SENTENCE or not all(t.fits(tokens) for t in self._teachers):
            return "too long"
        return "labelled" if self._avoided.isdisjoint(_runs(tokens)) else "like those to avoid"


def _lines(teachers: Sequence[Teacher], documents: Sequence[Sentences]) -> Iterator[str]:
    spans, rivals = ensemble_labels(teachers, documents)
    for index, tokens in enumerate(tokens for document in documents for tokens in document):
        yield silver_line(tokens, {h: (spans[h][index], rivals[h][index]) for h in spans})


def _documents(name: str, language: str | None, encoding: str) -> Iterator[Sentences]:
    if name.lower().removesuffix(".xz").endswith(JSON_SUFFIXES):
        for _, content in read_texts(name, encoding):
            if isinstance(content, str):
                yield from _divided(pieces_of(content), language)
            else:
                yield [content]
    else:
        with open_text(name, encoding) as file:
            yield from _divided(read_pieces(file), language)


def _divided(pieces: Iterable[Piece], language: str | None) -> Iterator[Sentences]:
    """As `tag_texts` does it. A teacher from elsewhere does not say what language it reads."""
    for piece in pieces:
        yield list(Document.read(piece, language or identify(piece.text)).sentences())


def _well_formed(token: str) -> str:
    """A JSON escape can hold half a surrogate pair, which neither tokenizers nor UTF-8 take."""
    return token if token.isascii() else token.encode(errors="replace").decode()


def _avoided(files: Sequence[Path], language: str, encoding: str) -> set[tuple[str, ...]]:
    corpora = (read_corpus(path, language=language, encoding=encoding) for path in files)
    return {run for corpus in corpora for tokens in corpus.sentences for run in _runs(tokens)}


def _runs(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    words = [token.lower() for token in tokens if token[:1].isalnum()]
    return zip(*(words[start:] for start in range(_OVERLAP)), strict=False)
