"""One spell of downloading from one source: fetch, validate, archive, and note what failed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from pipeline.core import clock
from pipeline.core.errors import XgbetError
from pipeline.core.home import Home
from pipeline.ingest.downloads.client import Client, DownloadError, RefusedError
from pipeline.ingest.downloads.logbook import Logbook
from pipeline.ingest.downloads.settings import DownloadSettings
from pipeline.ingest.downloads.terms import FOOTBALL_DATA, TERMS, tell_once
from pipeline.ingest.readers import registry
from pipeline.ingest.readers.records import Records
from pipeline.storage.archive import Archive, Document

MAX_FAILURES_IN_A_ROW = 3


class EmptyError(DownloadError):
    """The reply held nothing."""


@dataclass
class Session:
    client: Client
    archive: Archive
    logbook: Logbook
    settings: DownloadSettings
    errors: list[str] = field(default_factory=list)
    # The seasons asked for, and those of them that are not safely archived yet.
    seasons: set[str] = field(default_factory=set)
    unfetched: set[str] = field(default_factory=set)
    _failures_in_a_row: int = 0

    @classmethod
    @contextmanager
    def open(cls, home: Home, settings: DownloadSettings, source: str) -> Iterator[Self]:
        """A refusal ends the block quietly, since it costs only this source's data."""
        home.require_real()
        session = cls(Client(home, settings.downloads), Archive(home.raw), Logbook(home), settings)
        # A source is named for its publisher, but for football-data's results and fixtures.
        publisher = source.removesuffix("-lineups")
        tell_once(session.logbook, publisher if publisher in TERMS else FOOTBALL_DATA)
        is_refused = False
        try:
            yield session
        except RefusedError as error:
            session.errors.append(str(error))
            is_refused = True
        # Line-ups are not asked of a publisher again until it has answered for its commentary.
        session.logbook.mark("refused", publisher, true=is_refused)
        session.logbook.record(source, session.errors, session.seasons, session.unfetched)

    @contextmanager
    def one_item(self) -> Iterator[None]:
        """A failure inside is noted and passed over, until too many come together."""
        try:
            yield
        except RefusedError:
            raise
        except XgbetError as error:
            self.errors.append(str(error))
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                raise RefusedError(
                    f"stopped after {MAX_FAILURES_IN_A_ROW} failures in a row"
                ) from None
        else:
            self._failures_in_a_row = 0

    def keep(self, document: Document, season: str, label: str) -> None:
        """Archive a document unless it is the same as the last copy."""
        copies = self.archive.entries(document.kind, label=label, season=season)
        if not copies or copies[-1].digest != document.digest:
            self.archive.add(document, season, label, clock.now())


def validated(kind: str, url: str, files: Mapping[str, bytes]) -> tuple[Document, Records]:
    """The reply as a document, if it is what was asked for and can be read."""
    document = Document(kind, url, files)
    if not document.content.strip():
        raise EmptyError(f"{url}: the reply was empty")
    if registry.recognise(document.content, url) != kind:
        what = "a web page" if document.content.lstrip().startswith(b"<") else "something else"
        raise DownloadError(f"{url}: the reply was {what}, not the data asked for")
    return document, registry.read(document)
