"""Workbooks, written here cell by cell as Excel stores them."""

import io
import zipfile
from datetime import date, datetime
from pathlib import Path

import pytest

from pipeline.core.errors import FileError
from pipeline.ingest.readers import registry
from pipeline.ingest.readers.own_bets import read_bets
from pipeline.ingest.readers.sheet import Sheet
from pipeline.storage.archive import Archive, Document
from tests.support import miss

pytestmark = pytest.mark.builds("ledger")
# A cell is text, a number, or one of these styles with a number.
DAY, TIME, DAY_AND_TIME = 1, 2, 3
AUGUST_17, QUARTER_TO_EIGHT = 45521, 19.75 / 24
RESULTS = ["Div", "Date", "Time", "HomeTeam", "AwayTeam", "FTHG", "FTAG", "B365H", "B365D", "B365A"]
BETS = ["date", "home_team", "away_team", "market", "selection", "odds", "stake"]
BET = [(DAY, AUGUST_17), "Northby", "Southam", "match_odds", "home", 2.5, 10]


def cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    style, number = value if isinstance(value, tuple) else (0, value)
    return f'<c r="{place}" s="{style}"><v>{number}</v></c>'


def xlsx(formats=(0, 14, 20, 22), last_row="", after="", **sheets):
    styles = "".join(f'<xf numFmtId="{number}"/>' for number in formats)
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": '<Relationships><Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/styles.xml": f"<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>",
    }
    listed = links = ""
    for name, rows in sheets.items():
        state = "hidden" if name == "Hidden" else "visible"
        listed += f'<sheet name="{name}" state="{state}" r:id="{name}"/>'
        links += f'<Relationship Id="{name}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/{name}.xml"/>'
        data = "".join(
            f"<row>{''.join(cell(f'{chr(65 + at)}{number}', one) for at, one in enumerate(row))}</row>"
            for number, row in enumerate(rows, 1)
        )
        parts[f"xl/worksheets/{name}.xml"] = (
            f"<worksheet><sheetData>{data}{last_row}</sheetData>{after}</worksheet>"
        )
    parts["xl/workbook.xml"] = (
        f'<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>{listed}</sheets></workbook>'
    )
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, text in parts.items():
            packed.writestr(name, text)
    return content.getvalue()


def read(content):
    return registry.read(Document(registry.recognise(content, "f"), "f", {"f": content}))


KICKOFF = (DAY, AUGUST_17), (TIME, QUARTER_TO_EIGHT)
SEASON = xlsx(
    Notes=[["Results so far"]],
    E0=[RESULTS, ["E0", *KICKOFF, "Northby", "Southam", 2, 1, 2.1, 3.4, 3.6]],
    E1=[RESULTS, ["E1", *KICKOFF, "Sankt Örn", "Eastwick", 0, 3, 5, 4, 1.65]],
)
# The same cells, in the format of Excel 97.
OLD_SEASON = Path(__file__).with_name("season.xls").read_bytes()


@pytest.mark.parametrize("content", [SEASON, OLD_SEASON], ids=["xlsx", "xls"])
def test_a_workbook_with_a_sheet_a_division(content):
    records = read(content)
    assert records.sightings[
        "sighting_id", "competition", "kickoff", "home_name", "away_goals"
    ].rows() == [
        (0, "E0", datetime(2024, 8, 17, 19, 45), "Northby", 1),
        (1, "E1", datetime(2024, 8, 17, 19, 45), "Sankt Örn", 3),
    ]
    assert sorted(records.odds.filter(selection="away")["sighting_id", "odds"].rows()) == [
        (0, 3.6),
        (1, 1.65),
    ]
    assert records.notes == ("sheet Notes: passed over, as it is not a sheet of football-data",)


def test_the_commands_take_workbooks_and_the_archive_keeps_them_whole(user):
    user.types("import", user.write("folder/season.xlsx", SEASON).parent)
    assert [entry.open().content for entry in Archive(user.home.raw).entries()] == [SEASON]
    user.types("bet", "load", user.write("bets.xlsx", xlsx(Notes=[["Mine"]], Bets=[BETS, BET])))
    assert [bet["profit"] for bet in user.sees("ledger", "--book", "real")] == [15]
    text = user.write("text.xlsx", xlsx(Text=[["minute", "text"], [7, miss("Northby")]]))
    assert [one["minute"] for one in user.sees("parse", text)] == [7]


def test_odds_and_bets_can_share_a_workbook():
    odds = [["competition", *BETS[:-1]], ["E0", *BET[:-2], "6/4"]]
    bets = [["competition", *BETS], ["E0", *BET[:-2], 1.1 + 2.2, 1.125]]
    content = xlsx(Bets=bets, Odds=odds, Hidden=bets)
    assert read(content).odds["odds"].to_list() == [2.5]
    assert read_bets(content, "f")["date", "odds", "stake"].rows() == [
        (date(2024, 8, 17), 3.3, 1.125)
    ]


def test_a_date_keeps_its_time_and_a_merged_cell_covers_its_rows():
    rows = [
        ["placed", "side"],
        [(DAY_AND_TIME, AUGUST_17 + QUARTER_TO_EIGHT), "lay"],
        [(DAY, AUGUST_17)],
    ]
    content = xlsx(after='<mergeCells><mergeCell ref="B2:B3"/></mergeCells>', Bets=rows)
    assert Sheet.read(content, "f", ["placed"]).rows["placed", "side"].rows() == [
        ("2024-08-17 19:45:00", "lay"),
        ("2024-08-17", "lay"),
    ]


def with_a_cell_at(place):
    return xlsx(last_row=f"<row>{cell(place, 1)}</row>", Bets=[BETS, BET])


REFUSED = {
    "sheet Bets, line 4: .* may have made it a date": lambda: xlsx(
        Bets=[["My bets"], [], BETS, [*BET[:5], (DAY, 45327), 10]]
    ),
    "not a score .* may have made it a date": lambda: xlsx(
        Bets=[BETS, [*BET[:3], "correct_score", (DAY, 45293), 9, 10]]
    ),
    "formatted as fractions": lambda: xlsx(formats=(12, 14), Bets=[BETS, BET]),
    "odds of 5/2 would be read as 2.5": Path(__file__).with_name("fraction.xls").read_bytes,
    "the sheets May, June all have": lambda: xlsx(May=[BETS, BET], June=[BETS, BET]),
    "the header has no stake column": lambda: xlsx(Bets=[BETS[:-1]]),
    "cannot be read": lambda: OLD_SEASON[:600],
    "limit of 100 sheets": lambda: xlsx(**{f"S{n}": [] for n in range(101)}),
    "limit of 1,000 columns": lambda: with_a_cell_at("XFD3"),
    "limit of 5,000,000 cells": lambda: with_a_cell_at("G800000"),
    "Cell limit exceeded": lambda: with_a_cell_at("XFD1048576"),
    "limit of (1 GB of memory|5,000,000 cells)": lambda: with_a_cell_at("CA1048576"),
    "limit of 200 MB unpacked": lambda: xlsx(
        after=" " * 2**21, **{f"S{n}": [] for n in range(100)}
    ),
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_a_workbook_that_could_be_misread_or_is_too_large_is_refused(cause, content):
    with pytest.raises(FileError, match=cause):
        read_bets(content(), "f")
