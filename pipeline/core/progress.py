"""Progress and notices. They go to standard error, so that standard output holds only data."""

import logging
import re
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from math import ceil
from typing import TextIO, TypeVar

from pipeline.core.secrets import without_key

Item = TypeVar("Item")
SECONDS_BETWEEN_REPORTS = 30
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_terminals: list[TextIO] = []


def say(message: str) -> None:
    print(printable(without_key(message)), file=_stream())


@contextmanager
def keep_terminal() -> Iterator[None]:
    """Show only our own notices. Dagster prints its internal errors too, as on a full disk."""
    _terminals.append(sys.stderr)
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            yield
    finally:
        _terminals.pop()


def _stream() -> TextIO:
    return _terminals[0] if _terminals else sys.stderr


def printable(text: str) -> str:
    """Outside text cannot be allowed to drive the terminal."""
    return CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


def track(items: Collection[Item], doing: str) -> Iterator[Item]:
    """Iterate under a bar with the time left, where a terminal is there to show it."""
    if not _stream().isatty() or not items:
        yield from _logged(items, doing)
        return
    from rich import get_console, reconfigure
    from rich.progress import MofNCompleteColumn, Progress

    if get_console().file is not _stream():
        reconfigure(file=_stream())
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), transient=True) as bar:
        task = bar.add_task(doing, total=len(items))
        for item in items:
            yield item
            bar.advance(task)


def _logged(items: Collection[Item], doing: str) -> Iterator[Item]:
    started = reported = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if (now := time.monotonic()) - reported > SECONDS_BETWEEN_REPORTS:
            minutes = (now - started) / done * (len(items) - done) / 60
            message = f"{doing}: {done:,} of {len(items):,}, about {ceil(minutes)} min left."
            say(message)
            # Dagster shows this logger's lines in a run's log.
            logging.getLogger("dagster.builtin").info(message)
            reported = now
