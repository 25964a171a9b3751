"""Dates and times as publishers, people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache

import polars as pl

from pipeline.clock import season_of, uk_time
from pipeline.sources.sheet import Sheet

NUMERIC = re.compile(r"(\d{1,2})([/.\- ])(\d{1,2})\2(\d{4}|\d\d)")
TIME_OF_DAY = re.compile(r",? \d{1,2}:\d\d.*$")
WEEKDAY_OR_ORDINAL = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
SPELT_OUT = [
    layout.replace("%b", month).replace("%Y", year)
    for layout in ("%d %b %Y", "%b %d %Y")
    for month in ("%b", "%B")
    for year in ("%y", "%Y")
]
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
YEARS = range(1950, 2100)


def read_dates(sheet: Sheet, name: str, *, day_first_by_custom: bool = False) -> pl.Series:
    """Read a column, telling day from month by the whole file.

    With `day_first_by_custom`, dates still in a publisher's own dd/mm/yy need no proof.
    """
    text = sheet.text(name, required=True)
    day_first, month_first = (
        {spelling: _date(spelling, order) for spelling in text.unique()} for order in ("dm", "md")
    )

    def refuse(spellings: list[str], cause: str) -> None:
        sheet.refuse(text.is_in(spellings), name, f"{cause}. Write dates as 2026-01-30.")

    not_day_first = [spelling for spelling, day in day_first.items() if day is None]
    not_month_first = [spelling for spelling, day in month_first.items() if day is None]
    refuse([spelling for spelling in not_day_first if spelling in not_month_first], "is not a date")
    if not_day_first and not_month_first:
        refuse(
            not_day_first, f"has the month first, but '{min(not_month_first)}' has the day first"
        )
    if not not_day_first and not not_month_first:
        unclear = [
            spelling for spelling in day_first if day_first[spelling] != month_first[spelling]
        ]
        untouched = all(re.fullmatch(r"\d\d/\d\d/\d+", spelling) for spelling in unclear)
        if not (day_first_by_custom and untouched and _span(day_first) <= _span(month_first)):
            refuse(unclear, "could have the day or the month first")
    dates = month_first if not_day_first else day_first
    return text.replace_strict(dates, return_dtype=pl.Date).cast(pl.Date)


def unambiguous_date(spelling: str) -> date | None:
    readings = {_date(spelling, order) for order in ("dm", "md")} - {None}
    return readings.pop() if len(readings) == 1 else None


def read_times(sheet: Sheet, name: str) -> pl.Series:
    text = sheet.text(name)
    meanings = {spelling: _time(spelling) for spelling in text.drop_nulls().unique()}
    times = text.replace_strict(meanings, default=None, return_dtype=pl.Time).cast(pl.Time)
    sheet.refuse(text.is_not_null() & times.is_null(), name, "is not a time such as 19:45")
    return times


def with_season(reports: pl.DataFrame) -> pl.DataFrame:
    days = reports.select("match_date", "competition").unique()
    seasons = pl.Series([season_of(*row) for row in days.iter_rows()], dtype=pl.String)
    return reports.join(days.with_columns(season=seasons), on=days.columns, maintain_order="left")


@lru_cache(maxsize=4096)
def _date(spelling: str, order: str) -> date | None:
    with suppress(ValueError, OverflowError):
        day = _parse_date(spelling, order)
        return day if day.year in YEARS else None
    return None


def _parse_date(spelling: str, order: str) -> date:
    if re.match(r"\d{4}-\d\d-\d\d|\d{8}$", spelling):
        return uk_time(datetime.fromisoformat(spelling)).date()
    if re.fullmatch(r"\d{5}(\.\d+)?", spelling):
        return SPREADSHEET_DAY_ZERO + timedelta(int(spelling[:5]))
    spelling = TIME_OF_DAY.sub("", spelling)
    if parts := NUMERIC.fullmatch(spelling):
        first, separator, second, year = parts.groups()
        # No country writes the month first with dots.
        day, month = (first, second) if order == "dm" or separator == "." else (second, first)
        century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
        return date(century + int(year), int(month), int(day))
    words = re.findall(r"\d+|[a-z]+", WEEKDAY_OR_ORDINAL.sub("", spelling.lower()))
    for layout in (*SPELT_OUT, "%Y %m %d"):
        with suppress(ValueError):
            return datetime.strptime(" ".join(words).replace("sept ", "sep "), layout).date()
    raise ValueError(spelling)


def _time(spelling: str) -> time | None:
    for layout in ("%H:%M", "%H:%M:%S", "%I:%M%p", "%I:%M:%S%p", "%I%p"):
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"\s", "", spelling), layout).time()
    return None


def _span(dates: dict[str, date | None]) -> timedelta:
    days = [day for day in dates.values() if day]
    return max(days) - min(days) if days else timedelta()
