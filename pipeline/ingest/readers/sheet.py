"""A CSV file or a workbook's sheet as people really save it, with line numbers for messages."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from pipeline.core.competitions import COMPETITION_CODES
from pipeline.core.errors import FileError
from pipeline.ingest.readers import untidy, workbook
from pipeline.ingest.readers.cells import (
    MAX_CELLS,
    MAX_COLUMNS,
    MISREAD_MARK,
    Block,
    column_key,
    has_header,
    headings,
    missing_from,
    read_blocks,
    sign_of_header,
)
from pipeline.ingest.readers.text import MAX_LINE_CHARACTERS, MAX_LINES, decode

# How spreadsheets and scripts write an empty cell.
BLANKS = dict.fromkeys(["", "-", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "None"])
CUT_OFF = "is cut off, so it was left out"
IF_WHOLE = "If it is whole, end it with a line break."
# Not a name that a header can give, so it cannot clash with one.
LINE = "_line"
LONG_FILE_LINES = 2000
# Quoted whole, or with no quote in it.
CELL = '(?:"(?:[^"]|"")*"|[^",]*)'


@dataclass(frozen=True)
class Sheet:
    """`rows` holds trimmed text under column keys, null where blank, and each row's LINE."""

    file: str
    rows: pl.DataFrame
    # The last line, if the file ends in the middle of it. It is not among the rows.
    cut_off_line: int | None = None
    # The last line, if it has all its cells but no line break: typed so, or cut in its last cell.
    open_line: int | None = None
    # Each header's keys, by the last line under it.
    headers: Mapping[int, list[str]] = field(default_factory=dict)
    # What was passed over as no part of the table.
    tidied: tuple[str, ...] = ()

    @classmethod
    def read(
        cls,
        content: bytes,
        file: str,
        required: Collection[str],
        *,
        forgive_all_but: Collection[str] | None = None,
    ) -> Self:
        """`forgive_all_but` marks a publisher's file, and names the columns it must get right."""
        if workbook.is_workbook(content):
            file, text = _only_sheet(content, file, required)
        else:
            text = decode(content, file)
        if (rows := _long_tidy_rows(text, required)) is not None:
            return cls(file, rows, headers={rows[LINE][-1]: rows.columns[:-1]})
        blocks = read_blocks(text, file, required)
        last, cut_off_line, open_line = blocks[-1], None, None
        last_line = max(last.rows, default=0)
        notes = [note for block in blocks for note in untidy.drop_error_rows(block)]
        if last_line in last.rows and text[max(text.rfind("\n"), text.rfind("\r")) + 1 :].strip():
            # Half a UTF-8 letter makes every other accent read as Windows-1252.
            if len(text) == len(content) and not text[-1].isascii():
                cause = f"the line seems cut off inside a letter. {IF_WHOLE}"
                raise FileError(file, cause, last_line)
            *_, above, row = last.keys, *last.rows.values()
            if len(row) < min(len(above), len(last.keys)):
                cut_off_line, _ = last.rows.popitem()
            else:
                open_line = last_line
        vital, forgiven = set(map(column_key, forgive_all_but or ())), forgive_all_but is not None
        for block in blocks:
            notes += untidy.drop_remarks(block, file, vital, forgiven=forgiven)
            notes += untidy.merge_repeats(block, file, vital, forgiven=forgiven)
        rows = pl.concat(map(_frame, blocks), how="diagonal")
        headers = {max(block.rows): block.keys for block in blocks if block.rows}
        return cls(file, rows, cut_off_line, open_line, headers, tuple(notes))

    def parts(self) -> Iterator[tuple[int, Self]]:
        """Each of the files that were joined into this one, after the index of its first row."""
        start = 0
        for last_line, keys in self.headers.items():
            end = self.rows[LINE].search_sorted(last_line, side="right")
            yield start, replace(self, rows=self.rows[start:end, [LINE, *filter(None, keys)]])
            start = end

    @property
    def notes(self) -> tuple[str, ...]:
        cut_off = [f"line {self.cut_off_line} {CUT_OFF}. {IF_WHOLE}"] if self.cut_off_line else []
        return (*cut_off, *self.tidied)

    def refuse_cut_off(self) -> None:
        if self.cut_off_line:
            raise FileError(self.file, f"the line has too few cells. {IF_WHOLE}", self.cut_off_line)

    def where(self, keep: pl.Expr | pl.Series) -> Self:
        return replace(self, rows=self.rows.filter(keep))

    def with_columns(self, *columns: pl.Expr | pl.Series) -> Self:
        return replace(self, rows=self.rows.with_columns(columns))

    def has(self, name: str) -> bool:
        return self.rows.get_column(column_key(name), default=None) is not None

    def text(self, name: str, *, required: bool = False) -> pl.Series:
        values: pl.Series | None = self.rows.get_column(column_key(name), default=None)
        if values is None:
            values = pl.Series(name, [None], pl.String).new_from_index(0, len(self.rows))
        if required and values.has_nulls():
            self.refuse(values.is_null(), name, "is empty")
        return values

    def names(self, name: str) -> pl.Series:
        text = self.text(name, required=True)
        spellings = text.unique()
        tidy = spellings.str.replace_all(r"\s+", " ").str.normalize("NFC")
        return text if tidy.equals(spellings) else text.replace(spellings, tidy)

    def lenient_numbers(self, name: str) -> pl.Series:
        """Null where a cell is no number. These never run to thousands, so a comma is a point."""
        text = self.text(name)
        numbers = text.cast(pl.Float64, strict=False)
        if numbers.null_count() > text.null_count():
            plain = text.str.replace_many({",": ".", "\N{MINUS SIGN}": "-"})
            numbers = plain.cast(pl.Float64, strict=False)
        return numbers

    def numbers(
        self,
        name: str,
        lowest: float = -math.inf,
        highest: float = math.inf,
        *,
        whole: bool = False,
    ) -> pl.Series:
        numbers = self.lenient_numbers(name)

        def fits(number: float | None) -> bool:
            return number is not None and lowest <= number <= highest and not (whole and number % 1)

        unreadable = numbers.null_count() > self.text(name).null_count()
        if unreadable or not all(map(fits, set(numbers.to_list()) - {None})):
            bounds = f" from {lowest:g} to {highest:g}" if math.isfinite(highest) else ""
            cause = f"is not a {'whole ' * whole}number{bounds}"
            unfit = ~pl.Series(map(fits, numbers)) & self.text(name).is_not_null()
            self.refuse(unfit, name, cause)
        return numbers

    def counts(self, name: str, highest: int = 99) -> pl.Series:
        return self.numbers(name, 0, highest, whole=True).cast(pl.Int32)

    def tallies(self, name: str) -> pl.Series:
        """Whole numbers of any size, where an impossible one should cost only its own match."""
        return self.numbers(name, whole=True).clip(-(10**9), 10**9).cast(pl.Int32)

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


def has_columns(content: bytes, file: str, columns: Collection[str]) -> bool:
    is_workbook = workbook.is_workbook(content)
    texts = workbook.sheets(content, file).values() if is_workbook else [decode(content, file)]
    return any(has_header(text, columns) for text in texts)


def _only_sheet(content: bytes, file: str, required: Collection[str]) -> tuple[str, str]:
    """The name for messages, and the text, of the workbook's one sheet with these columns."""
    sheets = workbook.sheets(content, file)
    names = [name for name, text in sheets.items() if has_header(text, required)]
    if len(names) > 1:
        cause = f"the sheets {', '.join(names)} all have the columns that are read here"
        raise FileError(file, f"{cause}. Put their rows on one sheet, or hide all but one.")
    # With no such sheet, the fullest one shows best which column is missing.
    name = max(names or sheets, key=lambda name: len(sheets[name]), default=None)
    return (f"{file}, sheet {name}", sheets[name]) if name else (file, "")


def _long_tidy_rows(text: str, required: Collection[str]) -> pl.DataFrame | None:
    """The same rows several times faster, if the file is long and has nothing to put right."""
    if not LONG_FILE_LINES <= text.count("\n") <= MAX_LINES or not text.endswith("\n"):
        return None
    text = text.replace("\r\n", "\n")
    keys = next(headings(text))[2]
    is_plain = not any(mark in text for mark in (*"#\r\0\x1c\x1d\x1e\x1f", MISREAD_MARK))
    if not is_plain or missing_from(keys, required) or len(set(keys) - {""}) < len(keys):
        return None
    if len(keys) > MAX_COLUMNS or text.count("\n") * len(keys) > MAX_CELLS:
        return None
    lines = pl.Series(LINE, text.split("\n")[1:-1])
    is_whole = lines.str.contains(f"^{CELL}(?:,{CELL}){{{len(keys) - 1}}}$")
    is_odd = ~is_whole | (lines.str.len_chars() >= MAX_LINE_CHARACTERS)
    signed = lines.filter(lines.str.contains(f"(?i){sign_of_header(required)}"))
    first_key = column_key(next(iter(required)))
    doubtful = (line for line in signed if first_key in column_key(line))
    if is_odd.any() or any(has_header(line, required) for line in doubtful):
        return None
    schema = dict.fromkeys(keys, pl.String)
    cells = pl.read_csv(text.encode(), skip_lines=1, has_header=False, schema=schema)
    cell = pl.all().str.strip_chars()
    rows = cells.select(pl.when(~cell.is_in(list(BLANKS))).then(cell).name.keep())
    if rows.select(pl.all_horizontal(pl.all().is_null()).any()).item():
        return None
    return rows.with_columns(pl.int_range(2, len(rows) + 2).alias(LINE))


def _frame(block: Block) -> pl.DataFrame:
    width = len(block.keys)
    rows = (row[:width] + [""] * (width - len(row)) for row in block.rows.values())
    columns = zip(*rows, strict=True)
    cells: dict[str, pl.Series] = {}
    for key in block.keys:
        column = next(columns, ())
        if key:
            cells[key] = pl.Series(key, list(map(BLANKS.get, column, column)), pl.String)
    return pl.DataFrame(cells | {LINE: pl.Series(list(block.rows), dtype=pl.Int64)})
