"""Which reader a file needs, told from its content alone."""

from collections.abc import Callable
from typing import Any

from pipeline.core.errors import FileError
from pipeline.ingest.readers import bbc, espn, espn_archive, football_data, own_odds, pages, plain
from pipeline.ingest.readers.cells import headings, missing_from
from pipeline.ingest.readers.records import Records
from pipeline.ingest.readers.text import decode, parse_json
from pipeline.storage.archive import Document

# The kinds name folders of the raw archive, so they never change.
READERS: dict[str, Callable[[Document], Records]] = {
    "football-data": football_data.read,
    "own-odds": own_odds.read,
    "plain-commentary": plain.read,
    "espn-archive-fixtures": espn_archive.read_fixtures,
    "espn-archive-commentary": espn_archive.read_commentary,
    "espn-scoreboard": espn.read_scoreboard,
    "espn-summary": espn.read_summary,
    "bbc-listing": bbc.read_listing,
    "bbc-match": bbc.read_match,
    "listing-page": pages.read_listing,
    "commentary-page": pages.read_commentary,
}
SHEETS: dict[str, tuple[str, ...]] = {
    "football-data": football_data.COLUMNS,
    "plain-commentary": plain.COLUMNS,
    "own-odds": own_odds.COLUMNS,
    "espn-archive-fixtures": espn_archive.FIXTURES,
    "espn-archive-commentary": espn_archive.COMMENTARY,
    "leagues.csv": espn_archive.LEAGUES,
    "teams.csv": espn_archive.TEAMS,
}


def read(document: Document) -> Records:
    return READERS[document.kind](document)


def recognise(content: bytes, file: str) -> str | None:
    """A kind of document, or the role of a file that is read with another."""
    text = decode(content, file).lstrip()
    if text.startswith(("{", "[")):
        return json_kind(parse_json(text, file))
    if text.startswith("<"):
        return pages.kind_of(content, file)
    return _sheet_kind(text, file)


def json_kind(reply: Any) -> str | None:
    match reply:
        case {"results": list(), "page": dict()} | [{"results": list(), "page": dict()}, *_]:
            return "bbc-match"
        case {"homeTeam": {"stats": dict()}}:
            return bbc.STATS_FILE
        case {"leagues": list(), "events": list()}:
            return "espn-scoreboard"
        case {"header": {"competitions": list()}}:
            return "espn-summary"
        case {"eventGroups": list()} | {"secondaryGroups": list()} | {"events": [{"urn": _}, *_]}:
            return "bbc-listing"
    return None


def _sheet_kind(text: str, file: str) -> str | None:
    near_misses = []
    for index, _, keys in headings(text):
        for kind, columns in SHEETS.items():
            missing = missing_from(keys, columns)
            if not missing:
                return kind
            if len(missing) == 1 and kind in ("football-data", "plain-commentary", "own-odds"):
                near_misses.append((columns, missing[0], index + 1))
    if near_misses:
        columns, name, line = max(near_misses, key=lambda miss: len(miss[0]))
        raise FileError(
            file, f"the header has no {name} column. It needs {','.join(columns)}", line
        )
    return None
