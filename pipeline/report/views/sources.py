"""How fresh each source is, and what was set aside."""

from collections.abc import Iterator

from pipeline.report.page import Page, grouped, link
from pipeline.storage.warehouse import Database, Row

PROBLEMS_A_KIND = 50
PROBLEMS = """
    select *, count(*) over (partition by kind) as total from problems
    qualify row_number() over (partition by kind order by match_date desc, subject, reason) <= $most
    order by kind, match_date desc, subject, reason
"""


def freshness(db: Database) -> list[Row]:
    return db.rows("from source_freshness order by source")


def pages(db: Database) -> Iterator[Page]:
    problems = grouped(db.rows(PROBLEMS, most=PROBLEMS_A_KIND), "kind")
    yield Page(link("data"), "Data", "data.html", {"sources": freshness(db), "problems": problems})
