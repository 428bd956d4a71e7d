"""Runs one stage of a recipe."""

import time
from collections.abc import Callable
from math import ceil, isfinite
from pathlib import Path
from random import Random

import keras
from tqdm import tqdm

from eigenname.errors import EigennameError
from eigenname.evaluation.scoring import overall
from eigenname_training.data.augmentation import Augmenter
from eigenname_training.data.batches import BatchBuilder, batches_of
from eigenname_training.data.examples import Example
from eigenname_training.data.loading import Data
from eigenname_training.loop.checkpoint import Checkpoint, Epoch, Progress, best_epoch
from eigenname_training.network.backend import descent
from eigenname_training.network.network import Network
from eigenname_training.network.predictor import Predictor
from eigenname_training.network.tensors import Batch, Inputs, Tensor
from eigenname_training.recipe import Stage

_WARM_UP = 0.03
_SECONDS_BETWEEN_CHECKPOINTS = 30


class Trainer:
    def __init__(
        self, network: Network, batch_builder: BatchBuilder, data: Data, augmenter: Augmenter
    ) -> None:
        self._augmenter = augmenter
        self.network, self.batch_builder, self.data = network, batch_builder, data
        self.predictor = Predictor(network, batch_builder)

    def run(self, stage: Stage, *, seed: str, checkpoint_file: Path) -> list[Epoch]:
        """Train or resume a stage, and leave the network with its best weights by dev F1."""
        optimizer = _optimizer(stage)
        optimizer.build(self.network.trainable_weights)
        checkpoint = Checkpoint(checkpoint_file, [*self.network.variables, *optimizer.variables])
        checkpoint.restore()
        self.network.set_dropout(stage.dropout)

        def loss(inputs: Inputs) -> Tensor:
            # Divided by the nominal size, so that a batch of a rare length counts for less.
            return self.network.total_loss(inputs) / stage.batch_tokens

        step = descent(loss, self.network, optimizer, stage.batch_tokens)
        epochs = checkpoint.progress.epochs
        while not _is_finished(stage, epochs):
            self._train_epoch(stage, step, optimizer, checkpoint, Random(f"{seed}/{len(epochs)}"))
            epochs.append(self._measure(checkpoint.progress))
            tqdm.write(_summary(epochs))
            if best_epoch(epochs) == len(epochs) - 1:
                checkpoint.best_weights = self.network.get_weights()
            checkpoint.progress = Progress(epochs)
            checkpoint.save()
        self.network.set_weights(checkpoint.best_weights)
        return epochs

    def _draw_examples(self, stage: Stage, random: Random) -> list[Example]:
        examples = [
            self._augmenter.with_other_names(example, stage.augmentation, random)
            for example in self.data.gold * stage.gold + self.data.hard * stage.hard
        ]
        for file, sentences in self.data.silver_files.items():
            passes = stage.passes_over(file)
            examples += [
                example
                for done in range(ceil(passes))
                for example in sentences
                if random.random() < passes - done
                and (any(example.spans) or random.random() < stage.silver_without_entities)
            ]
        examples += [each for each in self.data.rehearsal if random.random() < stage.rehearsal]
        random.shuffle(examples)
        return list(self._augmenter.varied(examples, stage.augmentation, random))

    def _train_epoch(
        self,
        stage: Stage,
        step: Callable[[Batch], Tensor],
        optimizer: keras.Optimizer,
        checkpoint: Checkpoint,
        random: Random,
    ) -> None:
        examples = self._draw_examples(stage, random)
        batches = batches_of(examples, stage.batch_tokens)
        random.shuffle(batches)
        first_seed = random.getrandbits(32)
        progress = checkpoint.progress
        epoch, saved_at = len(progress.epochs), progress.seconds
        for indexes in tqdm(
            batches[progress.batches :],
            f"Epoch {epoch + 1}/{stage.epochs}",
            initial=progress.batches,
            total=len(batches),
            unit="batch",
            leave=False,
            disable=None,
        ):
            started = time.perf_counter()
            batch = [examples[index] for index in indexes]
            inputs = self.batch_builder.inputs(
                batch, unknown=stage.augmentation.unknown, seed=first_seed + progress.batches
            )
            done = (epoch + (progress.batches + 0.5) / len(batches)) / stage.epochs
            optimizer.learning_rate = _learning_rate(stage, done)
            loss = float(step(inputs | self.batch_builder.targets(batch)))
            if not isfinite(loss):
                raise EigennameError("Training diverged. Lower the recipe's learning_rate.")
            progress.batches += 1
            progress.tokens += inputs["tokens"].size
            progress.loss += loss * stage.batch_tokens
            progress.seconds += time.perf_counter() - started
            if progress.seconds - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                checkpoint.save()
                saved_at = progress.seconds

    def _measure(self, progress: Progress) -> Epoch:
        def f1(examples: list[Example]) -> float:
            return overall(self.predictor.scores(examples).values()).f1

        dev = self.predictor.scores(self.data.dev)
        lowered = [e._replace(tokens=[t.lower() for t in e.tokens]) for e in self.data.dev]
        return Epoch(
            tokens=progress.tokens,
            seconds=progress.seconds,
            loss=progress.loss / progress.tokens,
            dev=overall(dev.values()).f1,
            dev_by_head={name: score.f1 for name, score in dev.items()},
            dev_caseless=f1(lowered),
            silver=f1(self.data.held_out_silver) if self.data.held_out_silver else None,
        )


def _optimizer(stage: Stage) -> keras.Optimizer:
    options = {"weight_decay": stage.weight_decay, "global_clipnorm": stage.gradient_norm}
    if stage.optimizer == "muon":
        # Muon is for hidden matrices; it leaves the rest to AdamW.
        return keras.optimizers.Muon(exclude_layers=["emitter", "decoder"], **options)
    return {"adamw": keras.optimizers.AdamW, "nadam": keras.optimizers.Nadam}[stage.optimizer](
        **options
    )


def _learning_rate(stage: Stage, done: float) -> float:
    if stage.schedule == "constant":
        return stage.learning_rate
    return stage.learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


def _is_finished(stage: Stage, epochs: list[Epoch]) -> bool:
    if stage.patience and epochs and len(epochs) - 1 - best_epoch(epochs) >= stage.patience:
        return True
    return len(epochs) >= stage.epochs


def _summary(epochs: list[Epoch]) -> str:
    last = epochs[-1]
    heads = ", ".join(f"{name} {f1:.2f}" for name, f1 in last.dev_by_head.items())
    silver = "" if last.silver is None else f", held-out silver {last.silver:.2f}"
    return (
        f"Epoch {len(epochs)}: loss {last.loss:.4f}, dev F1 {last.dev:.2f} ({heads}), "
        f"caseless {last.dev_caseless:.2f}{silver}, {last.tokens / last.seconds:,.0f} tokens/s"
    )
