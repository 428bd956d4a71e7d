"""Scores `auto` on labelled documents: as they are, hard-wrapped, and for its choice of language.

python -m benchmarks.documents --data DIR [--test] [--spacy MODEL]...
"""

import json
import runpy
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec
import numpy as np
from tabulate import tabulate

from eigenname import Entity, Tagger
from eigenname.corpora.corpus import read_corpus
from eigenname.text.identification import identify

_SENTENCES = {
    "de": ["germeval/{}.tsv", "conll-de/{}.tsv"],
    "en": ["conll-en/{}.txt", "ewt-nested/{}.tsv"],
}


def hard_wrapped(text: str, columns: int) -> str:
    """Turns spaces into line breaks, so that every offset stays."""
    characters, line_start, last_space = list(text), 0, -1
    for place, character in enumerate(text):
        if character == "\n":
            line_start = place + 1
        elif character == " ":
            last_space = place
        if place - line_start >= columns and last_space > line_start:
            characters[last_space], line_start = "\n", last_space + 1
    return "".join(characters)


def holds(case: dict[str, Any], entities: Sequence[Entity]) -> bool:
    """Whether a line of `everyday.jsonl` came out right."""
    found = Counter((entity.text, entity.label) for entity in entities)
    return (
        Counter(map(tuple, case["expect"])) <= found
        and all(
            any(part in text and own == label for text, own in found)
            for part, label in case.get("cover", ())
        )
        and not any(part in text for part in case.get("forbid", ()) for text, _ in found)
    )


def calibration_gap(scores_and_hits: Sequence[tuple[float, bool]]) -> float:
    """Over ten equal bins of score, the weighted gap between mean score and precision."""
    scores, right = np.array(scores_and_hits).T
    gaps = np.bincount(np.minimum(10 * scores, 9).astype(int), scores - right)
    return float(np.abs(gaps).sum() / len(scores))


def _records(path: Path) -> list[Any]:
    return list(map(json.loads, path.read_text("utf-8").split("\n")[:-1]))


def _row(tagger: Tagger, path: Path, scorer: dict[str, Any]) -> list[object]:
    documents = _records(path)

    def tagged(columns: int) -> list[Any]:
        results = tagger.tag_texts(hard_wrapped(each["text"], columns) for each in documents)
        return [
            d | {"entities": msgspec.to_builtins(r)}
            for d, r in zip(documents, results, strict=True)
        ]

    plain, hits = tagged(10**9), []
    for document in plain:
        for entity in document["entities"]:
            gold, found = scorer["compare"](document | {"entities": [entity]})
            hits += [(entity["score"], span in gold) for span in found]
    return [path.stem, *map(scorer["f1"], (plain, tagged(72), tagged(35))), calibration_gap(hits)]


def _score_spacy(model: str, data: Path, split: str, scorer: dict[str, Any]) -> None:
    import spacy

    nlp = spacy.load(model, exclude=["tagger", "morphologizer", "parser", "lemmatizer"])
    for path in sorted(data.glob(f"documents/{nlp.lang}-*-{split}.jsonl")):
        documents = _records(path)
        for document, doc in zip(documents, nlp.pipe(d["text"] for d in documents), strict=True):
            document["entities"] = [
                {"start": each.start_char, "end": each.end_char, "label": each.label_}
                for each in doc.ents
            ]
        click.echo(f"{model} on {path.stem}: F1 {scorer['f1'](documents):.1f}")


@click.command(help=__doc__)
@click.option("--data", required=True, type=Path, help="Holds documents/, cases/ and corpora/.")
@click.option("--test", is_flag=True, help="The test files, in place of the dev files.")
@click.option("--spacy", "others", multiple=True, help="Score this spaCy model instead.")
def main(data: Path, test: bool, others: tuple[str, ...]) -> None:
    split, tagger = "test" if test else "dev", Tagger.load()
    scorer = runpy.run_path(str(data / "documents/score.py"))
    for model in others:
        _score_spacy(model, data, split, scorer)
    if others:
        return
    rows = [_row(tagger, path, scorer) for path in sorted(data.glob(f"documents/*-{split}.jsonl"))]
    headers = ["Documents", "F1", "At 72 columns", "At 35", "Calibration error"]
    click.echo(tabulate(rows, headers, "github", ["", ".1f", ".1f", ".1f", ".3f"]))
    cases = _records(data / "cases/everyday.jsonl")
    right = sum(map(holds, cases, tagger.tag_texts(case["text"] for case in cases), strict=True))
    click.echo(f"Everyday cases that hold: {right} of {len(cases)}")
    for language, names in _SENTENCES.items():
        for name in (each.format(split) for each in names):
            sentences = read_corpus(data / "corpora" / name, language=language).sentences
            found = [identify(" ".join(s)) for s in sentences if sum(map(str.isalpha, s)) >= 5]
            click.echo(
                f"Language of {name}: {found.count(language) / len(found):.1%} of {len(found):,}"
            )


if __name__ == "__main__":
    main()
