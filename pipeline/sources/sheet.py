"""A CSV file as people really save it, with line numbers for messages."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Self

import polars as pl

from pipeline.errors import FileError
from pipeline.reference import COMPETITION_CODES
from pipeline.sources.text import MAX_LINE_CHARACTERS, decode

SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 30
MAX_COLUMNS = 1000
# How spreadsheets and scripts write an empty cell.
BLANKS = ["", "-", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "None"]
NUMBER = re.compile(r"[+-]?(?:[0-9]{1,12}\.?[0-9]*|\.[0-9]+)")
CUT_OFF = "is cut off, so it was left out"
# Not a name that a header can give, so it cannot clash with one.
LINE = "_line"


def column_key(heading: str) -> str:
    """`Home Team`, `home_team` and `HomeTeam` are one column."""
    return re.sub(r"[\s_\-\ufeff]", "", heading).lower().replace(",", ".")


def headings(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each way to read one of the first lines as the header: its index, separator and keys."""
    top = io.StringIO(text[:MAX_LINE_CHARACTERS], newline=None)
    for index, line in enumerate(islice(top, LINES_ABOVE_HEADER)):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            yield index, separator, [column_key(cell) for cell in cells]


@dataclass(frozen=True)
class Sheet:
    """`rows` holds trimmed text under column keys, null where blank, and each row's LINE."""

    file: str
    rows: pl.DataFrame
    # The last line, if the file ends in the middle of it. It is not among the rows.
    cut_off_line: int | None = None

    @classmethod
    def read(cls, content: bytes, file: str, required: Collection[str]) -> Self:
        text = decode(content, file)
        header_index, separator, keys = _header(text, file, required)
        numbers, rows = _rows(text, file, header_index, separator, len(keys))
        cut_off_line = None
        full_width = min(len(keys), len(rows[-2])) if len(rows) > 1 else len(keys)
        if rows and not text.endswith(("\n", "\r")) and len(rows[-1]) < full_width:
            cut_off_line = numbers.pop()
            rows.pop()
        columns = zip(*(row + [""] * (len(keys) - len(row)) for row in rows), strict=False)
        cells = {key: column for key, column in zip(keys, columns, strict=False) if key}
        frame = pl.DataFrame(cells, schema=dict.fromkeys(filter(None, keys), pl.String))
        trimmed = pl.all().str.strip_chars()
        frame = frame.select(pl.when(~trimmed.is_in(BLANKS)).then(trimmed))
        # Files joined end to end repeat their header.
        is_header = pl.all_horizontal(
            pl.col(key).str.to_lowercase().str.replace_all(r"[\s_\-\x{feff}]", "").eq_missing(key)
            for key in map(column_key, required)
        )
        frame = frame.with_columns(pl.Series(LINE, numbers, pl.Int64)).filter(~is_header)
        return cls(file, frame, cut_off_line)

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"line {self.cut_off_line} {CUT_OFF}",) if self.cut_off_line else ()

    def refuse_cut_off(self) -> None:
        if self.cut_off_line:
            raise FileError(self.file, "the line has too few cells", self.cut_off_line)

    def where(self, keep: pl.Expr | pl.Series) -> Self:
        return type(self)(self.file, self.rows.filter(keep), self.cut_off_line)

    def has(self, name: str) -> bool:
        return column_key(name) in self.rows.columns

    def text(self, name: str, *, required: bool = False) -> pl.Series:
        values = self.rows.get_column(column_key(name), default=None)
        if values is None:
            values = pl.Series(name, [None] * len(self.rows), pl.String)
        if required:
            self.refuse(values.is_null(), name, "is empty")
        return values

    def names(self, name: str) -> pl.Series:
        return self.text(name, required=True).str.replace_all(r"\s+", " ").str.normalize("NFC")

    def lenient_numbers(self, name: str) -> pl.Series:
        """Null where a cell is no number."""
        return self._numbers(name)[0]

    def numbers(
        self, name: str, lowest: float, highest: float, *, whole: bool = False
    ) -> pl.Series:
        numbers, meanings = self._numbers(name)
        unfit = [
            spelling
            for spelling, number in meanings.items()
            if number is None or not lowest <= number <= highest or (whole and number % 1)
        ]
        if unfit:
            cause = f"is not a {'whole ' * whole}number from {lowest:g} to {highest:g}"
            self.refuse(self.text(name).is_in(unfit), name, cause)
        return numbers

    def counts(self, name: str, highest: int = 99) -> pl.Series:
        return self.numbers(name, 0, highest, whole=True).cast(pl.Int32)

    def _numbers(self, name: str) -> tuple[pl.Series, dict[str, float | None]]:
        text = self.text(name)
        meanings = {spelling: _number(spelling) for spelling in text.unique().to_list() if spelling}
        return text.replace_strict(meanings, default=None, return_dtype=pl.Float64), meanings

    def choice(self, name: str, meanings: Mapping[str, str], what: str) -> pl.Series:
        text = self.text(name, required=True).str.to_lowercase()
        chosen = text.replace_strict(meanings, default=None, return_dtype=pl.String)
        self.refuse(chosen.is_null(), name, f"is not {what}")
        return chosen

    def competitions(self) -> pl.Series:
        what = "a competition that xgbet knows, such as E0 or Premier League"
        return self.choice("competition", COMPETITION_CODES, what)

    def refuse(self, bad: pl.Series, name: str, cause: str) -> None:
        """Stop at the first bad row, naming its line and its value in the column."""
        if bad.any():
            row = bad.fill_null(False).arg_true()[0]
            value = self.text(name)[row]
            subject = name if value is None else f"{name} '{value[:60]}'"
            raise FileError(self.file, f"{subject} {cause}", self.rows[LINE][row])


def _number(spelling: str) -> float | None:
    """A comma is a decimal point, since these numbers do not run to thousands."""
    plain = spelling.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return float(plain) if NUMBER.fullmatch(plain) else None


def _header(text: str, file: str, required: Collection[str]) -> tuple[int, str, list[str]]:
    def missing(keys: list[str]) -> list[str]:
        return [name for name in required if column_key(name) not in keys]

    whole = (heading for heading in headings(text) if not missing(heading[2]))
    index, separator, keys = next(whole, None) or min(
        headings(text), key=lambda heading: len(missing(heading[2])), default=(0, ",", [])
    )
    if missing(keys):
        cause = f"the header has no {' or '.join(missing(keys))} column"
        raise FileError(file, f"{cause}. It needs {','.join(required)}", index + 1)
    if len(keys) > MAX_COLUMNS:
        raise FileError(file, f"more than the limit of {MAX_COLUMNS:,} columns", index + 1)
    if twice := next((key for key in keys if key and keys.count(key) > 1), None):
        raise FileError(file, f"two columns are named {twice}", index + 1)
    return index, separator, keys


def _rows(
    text: str, file: str, header_index: int, separator: str, width: int
) -> tuple[list[int], list[list[str]]]:
    lines = islice(_short_lines(text, file), header_index + 1, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    numbers, rows = [], []
    number = header_index + 2
    try:
        for row in reader:
            if len(row) > width and "".join(row[width:]).strip():
                cause = f"more cells than the header's {width}. Put quotes around text with commas"
                raise FileError(file, cause, number)
            end = header_index + 1 + reader.line_num
            if end > number and any(
                cell.count(separator) >= width - 1 for cell in row if "\n" in cell
            ):
                raise FileError(file, "a quote is opened and never closed", number)
            if "".join(row).strip():
                numbers.append(number)
                rows.append(row)
            number = end + 1
    except csv.Error as error:
        raise FileError(file, f"a quote is opened and never closed ({error})", number) from None
    return numbers, rows


def _short_lines(text: str, file: str) -> Iterator[str]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            cause = f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise FileError(file, cause, number)
        yield line
