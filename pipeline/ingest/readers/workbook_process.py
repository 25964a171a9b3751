"""Given a workbook on standard input, print as JSON its sheets' text or why it is refused."""

import csv
import io
import json
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, time, timedelta
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

BUILT_IN_FRACTIONS = {"12", "13"}
SAVE_AGAIN = "Save it as .xlsx or CSV."


class RefusedError(Exception):
    """Its text is the whole cause."""


def sheets(content: bytes, limits: Mapping[str, int]) -> dict[str, str]:
    if content.startswith(b"PK"):
        _check_package(zipfile.ZipFile(io.BytesIO(content)), limits["unpacked_bytes"])
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    _check(len(book.sheet_names), limits["sheets"], "sheets")
    texts, cells, characters = {}, 0, 0
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
        if sheet.end is None:
            continue
        height, width = (index + 1 for index in sheet.end)
        _check(width, limits["columns"], "columns")
        _check(cells := cells + height * width, limits["cells"], "cells")
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for row in _rows(sheet):
            characters += writer.writerow(row)
            _check(characters / 2**20, limits["text_bytes"] // 2**20, "MB of text")
        texts[about.name] = text.getvalue()
    return texts


def _check(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise RefusedError(f"more than the limit of {limit:,} {what}. Split it.")


def _check_package(package: zipfile.ZipFile, most_bytes: int) -> None:
    unpacked = sum(member.file_size for member in package.infolist())
    _check(unpacked / 2**20, most_bytes // 2**20, "MB unpacked")
    if "xl/workbook.xml" not in package.namelist():
        raise RefusedError(f"not an .xlsx or .xls workbook. {SAVE_AGAIN}")
    if "xl/styles.xml" in package.namelist() and _shows_fractions(package.read("xl/styles.xml")):
        raise RefusedError(
            "it has cells formatted as fractions, where odds of 5/2 would be read as 2.5. "
            "Format them as text, and type them again."
        )


def _shows_fractions(styles: bytes) -> bool:
    """The library gives a cell's number without its format, so the whole workbook is judged."""
    root = ElementTree.fromstring(styles)
    fractions = BUILT_IN_FRACTIONS | {
        one.get("numFmtId", "")
        for one in root.iterfind("{*}numFmts/{*}numFmt")
        if any(f"{digit}/" in one.get("formatCode", "") for digit in "?#0")
    }
    return any(one.get("numFmtId") in fractions for one in root.iterfind("{*}cellXfs/{*}xf"))


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    cells: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # A cell that is merged down several rows speaks for each of them.
    tops = {
        (row, column): top
        for (top, column), (bottom, _) in sheet.merged_cell_ranges
        for row in range(top + 1, min(bottom + 1, len(cells)))
    }
    for row, values in enumerate(cells):
        yield [_text(cells[tops.get((row, at), row)][at]) for at in range(len(values))]


def _text(cell: object) -> str:
    match cell:
        case float():
            text = f"{cell:.15g}"
            # As text, 1.125 could be over a thousand. A fourth place shows that it is not.
            return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
        case datetime():
            # A time is kept as a share of a day, so 19:45 can come back as 19:44:59.999.
            return str((cell + timedelta(seconds=0.5)).replace(microsecond=0))
        case time():
            return _text(datetime.combine(datetime.min, cell))[-8:]
        case CellError():
            return cell.value
    return " ".join(str(cell).splitlines())


def main() -> None:
    limits = json.loads(sys.argv[1])
    # Not every system can cap a process's memory.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits["memory_bytes"],) * 2)
    reply: dict[str, str] | str
    try:
        reply = sheets(sys.stdin.buffer.read(), limits)
    except RefusedError as error:
        reply = str(error)
    except PasswordError:
        reply = "the workbook has a password. Save a copy without one."
    except CalamineError as error:
        reply = f"the workbook cannot be read ({error}). {SAVE_AGAIN}"
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main()
