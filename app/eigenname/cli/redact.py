"""`eigenname redact` and `eigenname restore`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

import click

from eigenname.cli import options
from eigenname.cli.job import Job, takes_job
from eigenname.errors import InputError
from eigenname.files import DEFAULT_ENCODING, STANDARD_STREAM, codec_for, is_compressed
from eigenname.outputs import open_output, refuse_to_overwrite
from eigenname.reading.suffixes import PLAIN_SUFFIXES, format_of

if TYPE_CHECKING:
    from eigenname.redaction.files import Rewritten

_NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@takes_job
@options.classes("--also", "Further classes to replace, such as LOC,ORG.")
@click.option("--key", type=_NEW_FILE, help="Keep the placeholders' names here, for `restore`.")
@click.option("--review", type=_NEW_FILE, help="Write a page that shows what was replaced.")
def redact(job: Job, also: list[str], key: Path | None, review: Path | None) -> None:
    """Replace persons, addresses, phone numbers and IBANs with placeholders.

    For a folder or several files, --output is a new folder. Some names will be missed, so a person
    must check what matters.
    """
    from eigenname.redaction.review import review_page

    to_folder = job.has_folder or len(job.paths) > 1
    (_check_folder if to_folder else _check_file)(job)
    _check_private_files(job, [path for path in (key, review) if path])
    rewritten, targets = _redacted(job, also, key, to_folder)
    if review:
        with open_output(str(review), is_private=True) as page:
            page.writelines(review_page(job.title("Replacements"), rewritten))
    if not to_folder:
        with open_output(job.output, _encoding(job, job.paths[0])) as out:
            out.writelines(each.text for each in rewritten)
            job.check_complete()
        return
    Path(job.output).mkdir(parents=True, exist_ok=True)
    for file, stretches in groupby(rewritten, attrgetter("file")):
        (target := Path(job.output, targets[file])).parent.mkdir(parents=True, exist_ok=True)
        with open_output(str(target), _encoding(job, file)) as out:
            out.writelines(each.text for each in stretches)
    job.check_complete()


@click.command()
@click.argument("path", type=options.FILE_OR_PIPE, default=STANDARD_STREAM)
@click.option("--key", type=options.FILE, required=True, help="As `redact` wrote it.")
@click.option("--output", "-o", type=click.Path(dir_okay=False), default=STANDARD_STREAM)
@options.encoding
def restore(path: str, key: Path, output: str, encoding: str) -> None:
    """Put the names back into any text that has their placeholders."""
    from eigenname.reading.file import File
    from eigenname.reading.items import Place
    from eigenname.redaction.key_file import read_key
    from eigenname.redaction.restoring import restored

    codec_for(encoding)
    refuse_to_overwrite(output, [path, str(key)])
    with open_output(output, encoding) as out:
        out.writelines(restored(File(Place(path), path, encoding=encoding), read_key(key)))


def _redacted(
    job: Job, also: list[str], key_file: Path | None, to_folder: bool
) -> tuple[Iterable[Rewritten], dict[str, PurePath]]:
    """The files' stretches and their new names. The key is saved before anything is written."""
    from eigenname.redaction.file_names import FileNames
    from eigenname.redaction.files import Searched, rewrite, search
    from eigenname.redaction.finder import Finder, Findings
    from eigenname.redaction.key import Key
    from eigenname.redaction.key_file import check_key_file, updating
    from eigenname.redaction.redactor import Redactor
    from eigenname.redaction.spool import Spool
    from eigenname.redaction.stretches import verbatim

    if key_file:
        check_key_file(key_file)
    finder, redactor = Finder(job.tagger, also), Redactor(job.tagger)
    names = FileNames(finder, job.paths, job.file_names if to_folder else [], job.input_format)

    def learn(found: Iterable[Findings]) -> None:
        for findings in found:
            redactor.learn(findings)
            names.learn(findings)

    def first_pass() -> Iterator[Searched]:
        for searched in job.results(map(verbatim, job.files()), partial(search, finder)):
            learn(searched.findings)
            yield searched

    searched = Spool(first_pass())
    learn(names.findings.values())
    with updating(key_file) if key_file else nullcontext(Key({})) as key:
        redactor.use(key)
        return Spool(rewrite(redactor, searched)), names.redacted(redactor)


def _check_folder(job: Job) -> None:
    """An old file there might hold names, and be shared with the new ones."""
    if job.output == STANDARD_STREAM or STANDARD_STREAM in job.paths:
        raise click.UsageError("For a folder or several files, name a new folder as --output.")
    if os.path.lexists(job.output) and (not os.path.isdir(job.output) or os.listdir(job.output)):
        raise InputError(f"{job.output} exists already. Name a new or an empty folder.")


def _check_file(job: Job) -> None:
    if is_compressed(job.output) or format_of(job.output) in PLAIN_SUFFIXES:
        raise click.UsageError(f"The result is plain text or CSV, so it cannot be {job.output}.")


def _check_private_files(job: Job, private: list[Path]) -> None:
    taken = [Path(job.output).resolve()]
    for path in private:
        job.protect(str(path))
        refuse_to_overwrite(job.output, [str(path)])
        if any(map(path.resolve().is_relative_to, taken)):
            raise InputError(f"{path} will hold the names. Keep it apart from the other outputs.")
        taken.append(path.resolve())


def _encoding(job: Job, file: str) -> str:
    """A file that keeps its format keeps its encoding."""
    is_converted = (job.input_format or format_of(file)) in PLAIN_SUFFIXES
    return DEFAULT_ENCODING if is_converted else job.encoding
