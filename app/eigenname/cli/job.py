"""What `tag`, `count` and `redact` share: their input, their progress and their problems."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property, partial, reduce, wraps
from threading import RLock
from typing import TYPE_CHECKING, Any

import click

from eigenname.cli import options
from eigenname.cpus import usable_cpus
from eigenname.errors import IncompleteError
from eigenname.files import STANDARD_STREAM, codec_for
from eigenname.options import AUTO, Options
from eigenname.outputs import open_output, refuse_to_overwrite
from eigenname.reading.suffixes import INPUT_FORMATS

if TYPE_CHECKING:
    from eigenname.documents.writers import Writer
    from eigenname.reading.file import File
    from eigenname.reading.items import Problem
    from eigenname.reading.pipeline import Work
    from eigenname.tagging.tagger import Tagger


_OPTIONS = [
    click.argument("paths", nargs=-1, type=click.Path(exists=True, allow_dash=True)),
    click.option("--output", "-o", type=click.Path(), default=STANDARD_STREAM),
    options.model("auto, which chooses by each text's language"),
    click.option("--names", type=options.FILE, help="A CSV of name,label: names to find always."),
    click.option("--field", help="Read only this column of a table, or this field of JSON."),
    click.option(
        "--input-format",
        type=click.Choice(INPUT_FORMATS),
        help="By default, from each file's suffix, and else text.",
    ),
    options.encoding,
    click.option("--workers", type=options.POSITIVE, default=usable_cpus(), help="Processes."),
]


@dataclass
class Job:
    paths: tuple[str, ...]
    output: str
    model: str | tuple[str, ...] | None
    names: os.PathLike[str] | None
    field: str | None
    input_format: str | None
    encoding: str
    workers: int

    def __post_init__(self) -> None:
        from eigenname.reading.folders import is_folder, walk

        codec_for(self.encoding)
        self.paths = self.paths or (STANDARD_STREAM,)
        self.has_folder = any(map(is_folder, self.paths))
        self.problems = 0
        # Listed now, so that the output is never read back. A shell makes it before the start.
        self._found = [p for p in walk(self.paths) if not (self.has_folder and _is_new_output(p))]
        self.file_names = [path for path in self._found if isinstance(path, str)]
        self.protect(self.output)

    @cached_property
    def tagger(self) -> Tagger:
        from eigenname.tagging.tagger import Tagger

        return Tagger.load(self.model or AUTO, names=self.names, threads=1)

    def protect(self, output: str) -> None:
        refuse_to_overwrite(output, [*self.file_names, *map(str, filter(None, [self.names]))])

    def title(self, subject: str) -> str:
        names = [os.path.basename(os.path.abspath(path)) for path in self.paths]
        others = f" and {len(names) - 1} more" if len(names) > 1 else ""
        return subject if self.paths[0] == STANDARD_STREAM else f"{subject} in {names[0]}{others}"

    def files(self, reserved: Iterable[str] = ()) -> Iterator[File | Problem]:
        from eigenname.reading.file import File
        from eigenname.reading.items import Place

        settings = self.input_format, self.encoding, self.field, tuple(reserved)
        return (
            File(Place(p), p, None, *settings) if isinstance(p, str) else p for p in self._found
        )

    def results[Result](
        self, files: Iterable[File | Problem], work: Work[Result]
    ) -> Iterator[Result]:
        """Shows the progress, and reports each problem as it comes."""
        from tqdm import tqdm

        from eigenname.reading.pipeline import process

        total = None if STANDARD_STREAM in self.paths else sum(map(_size, self.file_names))
        shares_terminal = self.output == STANDARD_STREAM and sys.stdout.isatty()
        tqdm.monitor_interval = 0  # no thread, since workers are forked
        tqdm.set_lock(RLock())  # its own would start a process to watch over it
        bar = tqdm(
            total=total, unit="B", unit_scale=True, leave=False, disable=shares_terminal or None
        )
        with bar:
            for done in process(files, work, self.workers):
                for problem in done.problems:
                    self.report(problem.message)
                yield from done.results
                bar.update(done.size)

    def report(self, message: str) -> None:
        from tqdm import tqdm

        from eigenname.highlighting import Colours

        self.problems += 1
        tqdm.write(Colours().plain(message), sys.stderr)

    def check_complete(self) -> None:
        if self.problems:
            raise IncompleteError(f"Files or lines that were left out: {self.problems}.")

    def write(self, writer: Writer, wanted: Options) -> None:
        wanted.check(self.tagger.name, self.tagger.classes)
        work = partial(writer.work, self.tagger, wanted)
        with open_output(self.output) as out:
            out.writelines(writer.written(self.results(self.files(writer.added_fields), work)))
            self.check_complete()


def takes_job(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of a `Job`, and passes them on as one."""

    @wraps(command)
    def run(**values: Any) -> None:
        job = Job(**{each.name: values.pop(each.name) for each in fields(Job)})
        command(job, **values)

    return reduce(lambda function, option: option(function), reversed(_OPTIONS), run)


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def _is_new_output(path: object) -> bool:
    with suppress(OSError):
        if isinstance(path, str) and not (status := os.stat(path)).st_size:
            return os.path.samestat(status, os.fstat(1))
    return False
