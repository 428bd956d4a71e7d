"""Measures an exported model through the serving code, and writes its card."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace
from tabulate import tabulate

from eigenname.evaluation.comparison import Evaluation
from eigenname.evaluation.scoring import Score, overall, score_table
from eigenname.network.folder import ModelFolder, locate
from eigenname.spans import to_spans
from eigenname.tagging.tagger import Tagger
from eigenname_training.data.composer import COMPOSED_CREDIT
from eigenname_training.data.examples import Example, score_heads
from eigenname_training.data.loading import ByCorpus, pooled
from eigenname_training.data.rehearsal import CREDIT, Parent
from eigenname_training.export.arrays import write_manifest
from eigenname_training.export.calibration import best_temperature
from eigenname_training.export.destination import CARD, CURVE
from eigenname_training.export.plots import plot_learning_curve
from eigenname_training.loop.checkpoint import best_epoch
from eigenname_training.loop.run import Run

_Evaluations = Mapping[str, Mapping[str, Evaluation]]  # by split, then by head
_WEAK_CLASS_GAP = 15
_FEW_ENTITIES = 30


def write_card(run: Run, folder: Path, splits: Mapping[str, ByCorpus]) -> None:
    """Details the last split. Also records each head's scores and temperature in the manifest."""
    tagger = Tagger.load(folder, threads=1)
    evaluations = {
        split: {
            name: _evaluation(tagger, name, _benchmark(run, name, corpora))
            for name in tagger.siblings
        }
        for split, corpora in splits.items()
    }
    fully_marked = [example for example in run.data.dev if not example.unmarked] or run.data.dev
    manifest = ModelFolder(folder).manifest
    heads = {
        name: replace(
            head,
            temperature=best_temperature(_evaluation(tagger, name, fully_marked)),
            scores={split: _shares(each[name].score()) for split, each in evaluations.items()},
        )
        for name, head in manifest.heads.items()
    }
    write_manifest(replace(manifest, heads=heads), folder)
    plot_learning_curve(run.stages, folder / CURVE)
    sections = [
        f"# {', '.join(heads)}",
        f"Named entity recognition, language `{run.recipe.language}`. `eigenname train` wrote "
        "this card. Scores count exactly matching spans, through the serving code.",
        *_scores(run, evaluations),
        *_scores_by_corpus(tagger, splits),
        *_details(*list(evaluations.items())[-1], run.recipe.weaknesses),
        *_kept_classes(run, tagger, evaluations["dev"]),
        *_data(run),
        *_training(run),
    ]
    (folder / CARD).write_text("\n\n".join(sections) + "\n", "utf-8")


def _benchmark(run: Run, head: str, corpora: ByCorpus) -> list[Example]:
    named = run.recipe.head(head).benchmark
    names = [named] if named else [corpus.name for corpus in run.recipe.corpora]
    return pooled({name: corpora[name] for name in names if name in corpora})


def _evaluation(tagger: Tagger, head: str, examples: Sequence[Example]) -> Evaluation:
    index = tagger.siblings.index(head)
    labelled = [example for example in examples if example.spans[index] is not None]
    return Evaluation(
        tagger.sibling(head),
        [list(example.tokens) for example in labelled],
        [list(example.spans[index] or ()) for example in labelled],
    )


def _shares(score: Score) -> dict[str, float]:
    return {name: figure for name, figure in score.figures().items() if name != "entities"}


def _table(rows: Sequence[Sequence[Any]], headers: Sequence[str]) -> str:
    return tabulate(rows, headers, "github", floatfmt=".2f", intfmt=",")


def _scores(run: Run, evaluations: _Evaluations) -> Iterator[str]:
    dev = run.data.dev_by_corpus
    keras = {
        name: run.predictor.scores(_benchmark(run, name, dev))[name] for name in run.data.heads
    }
    columns = {"Keras network, dev": keras} | {
        f"Served, {split}": {name: evaluation.score() for name, evaluation in by_head.items()}
        for split, by_head in evaluations.items()
    }
    rows = [
        [name, keras[name].expected, *(scores[name].f1 for scores in columns.values())]
        for name in keras
    ]
    for name, head in run.recipe.heads.items():
        if head.nested and head.benchmark == run.recipe.head(head.nested).benchmark:
            both = ((scores[name] + scores[head.nested]).f1 for scores in columns.values())
            entities = keras[name].expected + keras[head.nested].expected
            rows.append([f"{name} and {head.nested} (official)", entities, *both])
    yield "## F1"
    yield _table(rows, ["Model", "Dev entities", *columns])
    for name, head in run.recipe.heads.items():
        if head.benchmark:
            yield f"`{name}` is scored on {head.benchmark}."


def _scores_by_corpus(tagger: Tagger, splits: Mapping[str, ByCorpus]) -> Iterator[str]:
    def scores(examples: list[Example]) -> dict[str, Score]:
        labels = tagger.tag_tokens_with(tagger.siblings, (each.tokens for each in examples))
        return score_heads(
            examples, {name: list(map(to_spans, own)) for name, own in labels.items()}
        )

    rows = []
    for corpus, examples in splits["dev"].items():
        found = [scores(each[corpus]) if corpus in each else {} for each in splits.values()]
        rows += [
            [corpus, name, *(s[name].f1 if s else None for s in found)]
            for name, spans in zip(tagger.siblings, examples[0].spans, strict=True)
            if spans is not None
        ]
    if len({row[0] for row in rows}) > 1:
        yield "### By corpus"
        yield _table(rows, ["Corpus", "Model", *(f"Served, {split}" for split in splits)])


def _details(split: str, by_head: Mapping[str, Evaluation], stated: list[str]) -> Iterator[str]:
    weaknesses = []
    for name, evaluation in by_head.items():
        classes = dict.fromkeys(evaluation.tagger.classes, Score()) | evaluation.classes()
        total = overall(classes.values())
        yield f"### Classes of {name}, {split}"
        yield score_table(classes | {"overall": total}, "github")
        if weak := [
            c
            for c, score in classes.items()
            if score.expected and score.f1 < total.f1 - _WEAK_CLASS_GAP
        ]:
            weaknesses.append(
                f"`{name}` is over {_WEAK_CLASS_GAP} points weaker on {', '.join(weak)}."
            )
        if few := [c for c, score in classes.items() if score.expected < _FEW_ENTITIES]:
            weaknesses.append(
                f"The scores of `{name}` for {', '.join(few)} rest on fewer than {_FEW_ENTITIES} "
                f"{split} entities each, and so say little."
            )
    variants = [evaluation.by_variant() for evaluation in by_head.values()]
    yield f"### Other spellings, {split}"
    yield _table([[v, *(scores[v].f1 for scores in variants)] for v in variants[0]], ["", *by_head])
    yield "## Known weaknesses"
    general = "The network reads one sentence at a time. Only `tag_texts` adds context, by rules."
    yield "\n".join(f"- {weakness}" for weakness in [*weaknesses, general, *stated])


def _kept_classes(run: Run, tagger: Tagger, dev: Mapping[str, Evaluation]) -> Iterator[str]:
    if not run.recipe.parent:
        return
    parent, rows = Parent(run.recipe.parent, run.data.heads), []
    for head, kept in parent.kept.items():
        theirs = Evaluation(parent.tagger(head), dev[head].sentences, dev[head].expected)
        ordinary = _evaluation(tagger, head, run.data.held_out_rehearsal)
        by_class = [each.classes() for each in (dev[head], theirs, ordinary)]
        for name in kept:
            own, before, agreement = (scores.get(name, Score()) for scores in by_class)
            rows.append(
                [
                    head,
                    name,
                    own.expected,
                    own.f1,
                    before.f1,
                    agreement.f1 if agreement.expected else None,
                ]
            )
    yield f"## Classes kept from {run.recipe.parent}"
    if not rows:
        yield "None: no class of the training data has the name of one of its classes."
        return
    yield _table(rows, ["Model", "Class", "Dev entities", "Dev F1", "The parent's", "Agreement"])
    yield (
        f"Agreement is F1 against the parent's own labels, on {len(run.data.held_out_rehearsal)} "
        "sentences from Wikipedia that this model did not train on."
        if run.data.rehearsal
        else "There is no text to rehearse on in this language, so it may have forgotten much."
    )


def _data(run: Run) -> Iterator[str]:
    recipe = run.recipe
    rows = [[corpus.name, corpus.terms or "Not stated"] for corpus in recipe.corpora]
    if recipe.hard:
        name = f"{len(run.data.hard):,} hard sentences: model-labelled, checked by no person"
        rows.append([name, " ".join(recipe.hard.terms.split()) or "Not stated"])
    if recipe.silver:
        name = f"{len(run.data.silver):,} silver sentences: model-labelled, checked by no person"
        rows.append([name, " ".join(recipe.silver.terms.split()) or "Not stated"])
    if any(stage.augmentation.composed for stage in recipe.stages):
        rows.append(["Lines composed from templates, such as greetings and lists", COMPOSED_CREDIT])
    if recipe.parent and run.data.rehearsal:
        name = f"{len(run.data.rehearsal):,} sentences for rehearsal: model-labelled by the parent"
        rows.append([name, CREDIT[locate(recipe.parent)[0].manifest.language]])
    if recipe.parent:
        rows.append([f"The encoder of {recipe.parent}", "Those on its card, which carry over"])
    else:
        rows.append([f"Word vectors: {recipe.vectors}", recipe.vectors_terms or "Not stated"])
    yield "## Data and terms"
    yield _table(rows, ["Data", "Source and terms"])
    if len(run.data.heads) > 1:
        yield "All heads share one encoder, which saw all this data. Its terms bear on each head."


def _training(run: Run) -> Iterator[str]:
    rows = []
    for number, epochs in enumerate(run.stages, 1):
        tokens, best = sum(epoch.tokens for epoch in epochs), epochs[best_epoch(epochs)]
        rows.append([number, len(epochs), tokens, best.dev, best.silver])
    yield "## Training"
    yield _table(rows, ["Stage", "Epochs", "Tokens", "Dev F1", "Held-out silver F1"])
    yield f"![Loss and F1 after each epoch]({CURVE})"
    stated = _without_none(
        msgspec.to_builtins(replace(run.recipe, network=run.shape, weaknesses=[]))
    )
    yield f"```toml\n{tomli_w.dumps(stated)}```"


def _without_none(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_none(inner) for key, inner in value.items() if inner is not None}
    return list(map(_without_none, value)) if isinstance(value, list) else value
