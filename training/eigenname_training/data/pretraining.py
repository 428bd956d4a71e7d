"""Trains word vectors, to compare with published ones or for a domain that has none."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile

import fasttext

from eigenname.errors import InputError
from eigenname.outputs import replacing
from eigenname_training.data.silver import read_silver


def train_vectors(
    files: Sequence[Path], out: Path, *, subwords: bool, epochs: int, threads: int
) -> None:
    """Skip-gram with 300 dimensions, saved in the original tools' binary formats."""
    if out.suffix != ".bin" or out.exists():
        raise InputError(f"--out must be a new file that ends in .bin, and {out} is not.")
    options = {"dim": 300, "ws": 2, "epoch": epochs, "thread": threads, "verbose": 0}
    # Without subwords, fastText's skip-gram is word2vec's.
    options |= {"minn": 4, "maxn": 5, "bucket": 200_000} if subwords else {"maxn": 0}
    with replacing(out) as path, NamedTemporaryFile("w", encoding="utf-8") as text:
        text.writelines(" ".join(e.tokens) + "\n" for file in files for e in read_silver(file, []))
        text.flush()
        try:
            model = fasttext.train_unsupervised(text.name, "skipgram", **options)
        except ValueError as error:
            raise InputError("The text is too short: no word occurs five times.") from error
        if subwords:
            model.save_model(str(path))
        else:
            rows = [f"{word} ".encode() + model[word].tobytes() for word in model.words]
            path.write_bytes(b"\n".join([b"%d %d" % (len(rows), options["dim"]), *rows, b""]))
