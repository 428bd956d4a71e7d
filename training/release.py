"""From a recipe to a finished model folder: check, train, export, measure, describe."""

import shutil
from pathlib import Path

from eigenname.folder import locate
from eigenname.training.data import load_data, load_tests
from eigenname.training.destination import building, check_free
from eigenname.training.recipe import Recipe, check_exportable
from eigenname.training.vectors import load_vectors, vectors_of


def make_model(
    recipe: Recipe,
    out: Path,
    *,
    root: Path,
    vectors: str | None,
    checkpoints: Path | None,
    threads: int,
    test: bool,
    force: bool,
) -> None:
    """`vectors` says where the recipe's vectors are. Without `checkpoints`, none are left."""
    check_free(out, force=force)
    check_exportable(recipe.network)
    data = load_data(recipe, root)
    tests = load_tests(recipe, root) if test else []
    if recipe.encoder:
        table = vectors_of(locate(recipe.encoder)[0])
    else:
        table = load_vectors(vectors or recipe.vectors or "")

    # Only now, so that a mistake in a file does not wait for TensorFlow.
    from eigenname.training.backend import use_threads
    from eigenname.training.card import write_card
    from eigenname.training.export import export
    from eigenname.training.run import train

    use_threads(threads)
    scratch = out.resolve().with_name(f".{out.resolve().name}.checkpoints")
    run = train(recipe, data, table, checkpoints or scratch)
    check_free(out, force=force)
    with building(out) as folder:
        export(run, folder)
        write_card(run, folder, {"dev": data.dev} | ({"test": tests} if tests else {}))
    shutil.rmtree(scratch, ignore_errors=True)
