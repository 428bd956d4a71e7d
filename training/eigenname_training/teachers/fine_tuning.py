"""Fine-tunes a teacher on labelled data, and resumes a run that was interrupted."""

import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from tqdm import tqdm

from eigenname.arrays import Array
from eigenname.decoding.bio import bio_labels
from eigenname.errors import EigennameError, InputError
from eigenname_training.data.augmentation import Augmenter
from eigenname_training.data.examples import Example, label_ids, score_heads
from eigenname_training.data.loading import load_data
from eigenname_training.export.destination import building
from eigenname_training.recipe import TeacherRecipe
from eigenname_training.teachers.ensemble import ensemble_labels, sorted_batches
from eigenname_training.teachers.teacher import Subwords, Teacher

_WARM_UP = 0.1
_SECONDS_BETWEEN_CHECKPOINTS = 180
# Drawn for each passage, so that the teacher learns to read with context and without.
_PASSAGE_SUBWORDS = (0, 0, 64, 128, 128, 192)


class Schedule(NamedTuple):
    epochs: int
    learning_rate: float
    batch_size: int  # in sentences of the mean length
    sentences: int | None
    seed: int


@dataclass
class _Checkpoint:
    path: Path
    model: torch.nn.Module
    optimizer: torch.optim.Optimizer

    def restore(self) -> tuple[int, int]:
        """Load the saved state, if there is one. Returns the epoch and the batch to go on with."""
        if not self.path.exists():
            return 0, 0
        weights, moments, random_state, (epoch, batch) = torch.load(self.path, "cpu")
        self.model.load_state_dict(weights)
        self.optimizer.load_state_dict(moments)
        torch.set_rng_state(random_state)
        return epoch, batch

    def save(self, epoch: int, batch: int) -> None:
        state = self.model.state_dict(), self.optimizer.state_dict(), torch.get_rng_state()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.with_suffix(".partial").open("wb") as file:
            torch.save((*state, (epoch, batch)), file)
        Path(file.name).replace(self.path)


def fine_tune(
    recipe: TeacherRecipe, transformer: str, schedule: Schedule, *, root: Path, out: Path
) -> None:
    if out.exists():
        raise InputError(f"{out} exists already. Remove it, or choose another --out.")
    data = load_data(recipe, root)
    torch.manual_seed(schedule.seed)
    teacher = Teacher.untrained(transformer, recipe.language, data.heads)
    train, dev = (_usable(teacher, part, schedule) for part in (data.gold + data.hard, data.dev))
    # Most subwords never occur in the gold data, so those that do should not drift from them.
    teacher.model.get_input_embeddings().requires_grad_(False)
    optimizer = torch.optim.AdamW(teacher.model.parameters(), weight_decay=0.01, fused=True)
    # Named for all that leads to it, so that a changed run never resumes from a stale one.
    lineage = hashlib.sha256(
        msgspec.json.encode([transformer, schedule, train, recipe.augmentation])
    )
    path = out.resolve().with_name(f".{out.resolve().name}-{lineage.hexdigest()[:12]}.checkpoint")
    checkpoint = _Checkpoint(path, teacher.model, optimizer)
    first_epoch, first_batch = checkpoint.restore()
    augmenter = Augmenter(recipe, train, silver=[])
    for epoch in range(first_epoch, schedule.epochs):
        random = Random(f"{schedule.seed}/{epoch}")
        examples = list(augmenter.varied(train, recipe.augmentation, random))
        rate = _train_epoch(teacher, examples, schedule, checkpoint, random, epoch, first_batch)
        scores = score_heads(dev, ensemble_labels([teacher], [[e.tokens for e in dev]]).spans)
        heads = ", ".join(f"{name} {score.f1:.2f}" for name, score in scores.items())
        print(f"Epoch {epoch + 1}: dev F1 {heads}, {rate:,.0f} subwords/s", flush=True)
        checkpoint.save(epoch + 1, first_batch := 0)
    with building(out) as folder:
        teacher.save(folder)
    path.unlink()


def _train_epoch(
    teacher: Teacher,
    examples: Sequence[Example],
    schedule: Schedule,
    checkpoint: _Checkpoint,
    random: Random,
    epoch: int,
    first_batch: int,
) -> float:
    """Returns the subwords a second."""
    sentences = teacher.subwords([example.tokens for example in examples])
    size = schedule.batch_size * sum(len(sentence.ids) for sentence in sentences) // len(sentences)
    batches = list(sorted_batches(_passages(sentences, teacher, random), sentences, size))
    random.shuffle(batches)
    teacher.model.train()
    optimizer, subwords = checkpoint.optimizer, 0
    started = saved = time.perf_counter()
    for number in tqdm(
        range(first_batch, len(batches)), f"Epoch {epoch + 1}", leave=False, disable=None
    ):
        if time.perf_counter() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
            checkpoint.save(epoch, number)
            saved = time.perf_counter()
        batch = batches[number]
        indexes = [index for passage in batch for index in passage]
        predicted = teacher.log_probabilities([[sentences[i] for i in p] for p in batch])
        accepted = zip(*(_accepted(examples[i], teacher.heads) for i in indexes), strict=True)
        # Divided by the nominal size, so that a small batch counts for less.
        (torch.stack(list(map(_loss, predicted, accepted, strict=True))).sum() / size).backward()
        if not torch.nn.utils.clip_grad_norm_(teacher.model.parameters(), 1.0).isfinite():
            raise EigennameError("Training diverged. Lower --learning-rate.")
        done = (epoch + (number + 0.5) / len(batches)) / schedule.epochs
        share = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        optimizer.param_groups[0]["lr"] = schedule.learning_rate * share
        optimizer.step()
        optimizer.zero_grad()
        subwords += sum(len(sentences[index].ids) for index in indexes)
    return subwords / (time.perf_counter() - started)


def _usable(teacher: Teacher, examples: list[Example], schedule: Schedule) -> list[Example]:
    count = min(schedule.sentences or len(examples), len(examples))
    drawn = [examples[i] for i in sorted(Random(schedule.seed).sample(range(len(examples)), count))]
    spelt = zip(drawn, teacher.subwords([example.tokens for example in drawn]), strict=True)
    usable = [example for example, (ids, _) in spelt if len(ids) <= teacher.most_subwords]
    if len(usable) < len(drawn):
        tqdm.write(f"Left out {len(drawn) - len(usable)} sentences too long for the transformer.")
    return usable


def _passages(
    sentences: Sequence[Subwords], teacher: Teacher, random: Random
) -> Iterator[list[int]]:
    """Runs of consecutive indexes, without any sentence that augmentation made too long."""
    passage: list[int] = []
    room = 0
    for index, (ids, _) in enumerate(sentences):
        if len(ids) > room:
            if passage:
                yield passage
            passage, room = [], min(random.choice(_PASSAGE_SUBWORDS), teacher.most_subwords)
        if len(ids) <= teacher.most_subwords:
            passage.append(index)
            room -= len(ids)
    if passage:
        yield passage


def _accepted(example: Example, heads: Mapping[str, Sequence[str]]) -> Iterator[Array]:
    """For each head, [tokens, labels]: which labels the gold data does not rule out."""
    for ids, classes in zip(label_ids(example, heads).T, heads.values(), strict=True):
        labels = bio_labels(classes)
        is_unmarked = np.array([label[2:] in example.unmarked for label in labels])
        given = ids[:, None]
        yield (given == np.arange(len(labels))) | (given < 0) | ((given == 0) & is_unmarked)


def _loss(log_probabilities: torch.Tensor, accepted: Sequence[Array]) -> torch.Tensor:
    mask = torch.from_numpy(np.concatenate(accepted)).to(log_probabilities.device)
    return -log_probabilities.masked_fill(~mask, -torch.inf).logsumexp(-1).sum()
