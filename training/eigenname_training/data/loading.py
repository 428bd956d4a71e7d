"""Gathers the sentences that a recipe names."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from eigenname.corpora.corpus import describe, read_corpus
from eigenname.errors import InputError
from eigenname.spans import renamed
from eigenname.text.sentences import Segmenter
from eigenname_training.data.conventions import relabelled, retokenised, trimmed
from eigenname_training.data.examples import Example
from eigenname_training.data.hard_sentences import read_hard_sentences
from eigenname_training.data.rehearsal import Parent
from eigenname_training.data.silver import read_silver
from eigenname_training.recipe import CorpusRecipe, Recipe, Sources

Report = Callable[[str], object]  # takes a line about what was read
ByCorpus = dict[str, list[Example]]

_HELD_OUT = 500  # of the sentences for rehearsal


def _ignore(_: str) -> None:
    pass


@dataclass
class Data:
    heads: dict[str, list[str]] = field(default_factory=dict)  # each head's classes
    gold: list[Example] = field(default_factory=list)
    dev_by_corpus: ByCorpus = field(default_factory=dict)
    hard: list[Example] = field(default_factory=list)
    silver_files: dict[str, list[Example]] = field(default_factory=dict)
    held_out_silver: list[Example] = field(default_factory=list)
    rehearsal: list[Example] = field(default_factory=list)
    held_out_rehearsal: list[Example] = field(default_factory=list)

    @property
    def silver(self) -> list[Example]:
        return pooled(self.silver_files)

    @property
    def dev(self) -> list[Example]:
        return pooled(self.dev_by_corpus)


def pooled(groups: Mapping[str, list[Example]]) -> list[Example]:
    return [example for examples in groups.values() for example in examples]


def load_data(recipe: Sources, root: Path, report: Report = _ignore) -> Data:
    """Read and check every training and dev file. Paths are relative to `root`."""
    data = Data()
    for corpus in recipe.corpora:
        train = read_examples(recipe, corpus, root / corpus.train, report)
        if corpus.dev is None:
            random.Random(0).shuffle(train)
            held = max(len(train) // 10, 1)
            dev, train = train[:held], train[held:]
            report(f"{held:,} of its sentences are held out as the dev set.")
        else:
            dev = read_examples(recipe, corpus, root / corpus.dev, report)
        classes = {name: label for label, names in corpus.relabel.items() for name in names}
        data.gold += [relabelled(example, classes) for example in train] if classes else train
        data.dev_by_corpus.setdefault(corpus.name, []).extend(dev)
    if recipe.hard:
        data.hard, dev = read_hard_sentences(recipe, recipe.hard, root)
        data.dev_by_corpus["Held-out hard sentences (model-labelled)"] = dev
    if isinstance(recipe, Recipe) and recipe.silver:
        for name in recipe.silver.files:
            examples = list(read_silver(root / name, recipe.head_names()))
            held = min(recipe.silver.hold_out, len(examples) // 10)
            data.held_out_silver += examples[:held]
            data.silver_files[name] = examples[held:]
    for index, name in enumerate(recipe.head_names()):
        spans = (e.spans[index] or () for part in (data.gold, data.hard, data.silver) for e in part)
        data.heads[name] = sorted({span.label for sentence in spans for span in sentence})
        if not data.heads[name]:
            raise InputError(f"The training sentences hold no entity for {name} to learn from.")
    if isinstance(recipe, Recipe) and recipe.parent:
        examples = Parent(recipe.parent, data.heads).rehearsal()
        data.held_out_rehearsal, data.rehearsal = examples[:_HELD_OUT], examples[_HELD_OUT:]
    return data


def load_tests(recipe: Recipe, root: Path) -> ByCorpus:
    """Every corpus that a head is scored on needs a test file."""
    tests: ByCorpus = {}
    for corpus in recipe.corpora:
        if corpus.test:
            examples = read_examples(recipe, corpus, root / corpus.test)
            tests.setdefault(corpus.name, []).extend(examples)
        elif any(recipe.head(name).benchmark in (None, corpus.name) for name in corpus.columns):
            raise InputError(f"The recipe names no test file for {corpus.name}.")
    return tests


def read_examples(
    recipe: Sources, corpus: CorpusRecipe, path: Path, report: Report = _ignore
) -> list[Example]:
    file = read_corpus(path, language=recipe.language, encoding=recipe.encoding)
    spans = {
        name: [renamed(sentence, recipe.head(name).rename) for sentence in file.spans(column)]
        for name, column in corpus.columns.items()
    }
    report(describe(file, next(iter(spans.values()))))
    heads, tokeniser = recipe.head_names(), Segmenter.of(recipe.language).tokeniser
    examples = []
    for index, tokens in enumerate(file.sentences):
        labels = tuple(spans[name][index] if name in spans else None for name in heads)
        example = Example(tokens, labels, corpus.unmarked)
        if corpus.retokenise:
            example = retokenised(example, tokeniser)
        examples.append(trimmed(example, corpus.trim) if corpus.trim else example)
    return examples
