"""HTML pages, downloaded or saved by the user: a listing, or any publisher's commentary."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

import polars as pl

from pipeline.core.clock import season_of
from pipeline.core.errors import FileError
from pipeline.ingest.commentary.finding import CLOCK, Line, find_lines, in_playing_order, is_whole
from pipeline.ingest.readers import bbc, sporting_life
from pipeline.ingest.readers.dates import unambiguous_date
from pipeline.ingest.readers.html import Page, nested, objects_with
from pipeline.ingest.readers.records import Records, line_frame, sighting_frame
from pipeline.ingest.readers.text import parse_json
from pipeline.storage.archive import Document

# Beside a downloaded page: the publisher's id and date for the match that was asked for.
MATCH_FILE = "match.json"
CLOCK_KEYS = re.compile("time|minute|clock|displayValue", re.IGNORECASE)
DATE_KEYS = ("match_date", "startDateTime", "startDate", "datePublished")
SPELT_DATE = re.compile(
    r"\b\d\d?(?:st|nd|rd|th)? [A-Z][a-z]{2,8},? \d{4}\b|\b[A-Z][a-z]{2,8} \d\d?, \d{4}\b"
)
# Fewer lines than this are a summary of the goals, and no commentary.
MIN_LINES = 5
# How far inside an entry of a list its text and clock can be.
ENTRY_DEPTH = 12


def kind_of(content: bytes, file: str) -> str | None:
    page = Page.read(content, file)
    if _readings(page):
        return "commentary-page"
    data = page.data
    is_listing = next(objects_with(data, "eventGroups"), None) or sporting_life.is_listing(data)
    return "listing-page" if is_listing else None


def read_listing(document: Document) -> Records:
    data = Page.read(document.content, document.origin).data
    if listings := list(objects_with(data, "eventGroups")):
        return bbc.listing_records({"eventGroups": listings}, document.origin)
    return sporting_life.listing_records(data, document.origin)


def read_commentary(document: Document) -> Records:
    page = Page.read(document.content, document.origin)
    lines = next(filter(is_whole, _readings(page)), None)
    if lines is None:
        cause = (
            "its goals do not add up to a full-time score. Save the page with every line showing."
        )
        raise FileError(document.origin, cause)
    if MATCH_FILE in document.files:
        sighting = parse_json(document.files[MATCH_FILE], document.origin)
        day = date.fromisoformat(sighting["match_date"])
    elif found := next(_dates(page), None):
        day = found
        sighting = {"source": "page", "source_id": f"{day}|{lines['text'][-1]}"}
    else:
        raise FileError(document.origin, "the page gives no date, so its match cannot be told")
    # A page may carry the day it was published.
    dated = sighting | {"match_date": day, "season": season_of(day), "days_late": 1}
    return Records(sighting_frame([dated]), lines)


def page_lines(content: bytes, file: str) -> pl.DataFrame:
    """The fullest reading of a page, whole or not."""
    return next(iter(_readings(Page.read(content, file))), line_frame([]))


def _readings(page: Page) -> list[pl.DataFrame]:
    """Each way that the page might hold its lines, fullest first."""
    in_text = map(find_lines, page.texts)
    in_json = [
        _json_lines(one)
        for one in nested(page.data)
        if isinstance(one, list) and len(one) >= MIN_LINES
    ]
    readings = [lines for lines in map(list, [*in_json, *in_text]) if len(lines) >= MIN_LINES]
    readings.sort(key=lambda lines: -sum(" (" in text for _, text in lines))
    return [in_playing_order(line_frame(lines)).sort("sequence") for lines in readings[:10]]


def _json_lines(entries: list[Any]) -> Iterator[Line]:
    for entry in entries:
        inside = list(nested(entry, ENTRY_DEPTH))
        texts = (value for value in inside if isinstance(value, str))
        clocks = (
            str(value)
            for fields in inside
            if isinstance(fields, dict)
            for key, value in fields.items()
            if isinstance(value, str | int)
            and CLOCK_KEYS.search(key)
            and CLOCK.fullmatch(str(value))
        )
        # An entry may repeat its text, as a headline or in fragments.
        if line := next(find_lines(texts), None):
            # JSON can hold half an emoji, which no table can store.
            yield next(clocks, line[0]), line[1].encode(errors="ignore").decode()


def _dates(page: Page) -> Iterator[date]:
    """The dates on a page, likeliest to be the match's first."""
    spellings = [
        *(fields[key] for key in DATE_KEYS for fields in objects_with(page.data, key)),
        *page.times,
        *(found for text in page.texts[0] for found in SPELT_DATE.findall(text)),
    ]
    return filter(None, (unambiguous_date(one) for one in spellings if isinstance(one, str)))
