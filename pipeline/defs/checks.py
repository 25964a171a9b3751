"""Each asset's checks: its key, and the queries in `checks/` that return offending rows."""

from typing import NamedTuple

from pipeline.core.errors import XgbetError
from pipeline.defs.build import Asset
from pipeline.storage.queries import FILES, query_file
from pipeline.storage.warehouse import Database, Row

EXAMPLES = 20


class Check(NamedTuple):
    name: str
    # What should be true.
    rule: str
    sql: str
    # A blocking check that finds any row stops publication.
    blocking: bool


class Finding(NamedTuple):
    check: Check
    failures: int
    examples: list[Row]


class CheckError(XgbetError):
    def __init__(self, table: str, failed: Finding, findings: list[Finding]) -> None:
        example = ", ".join(f"{column} {value}" for column, value in failed.examples[0].items())
        super().__init__(
            f"Nothing was published, because {table} failed its check '{failed.check.name}' on "
            f"{failed.failures} rows, such as {example}. The rule: {failed.check.rule}"
        )
        self.findings = findings


def checks_of(one: Asset) -> list[Check]:
    files = {name: query_file(name) for name, path in FILES.items() if path.parent.name == "checks"}
    checks = [
        Check(name, file.description, file.sql, file.fields.get("severity") != "warn")
        for name, file in sorted(files.items())
        if file.fields["table"] == one.name
    ]
    if key := ", ".join(one.key):
        nulls = " or ".join(f"{column} is null" for column in one.key)
        sql = f"select {key}, count(*) as copies from {one.name} group by all"
        sql += f" having copies > 1 or {nulls}"
        checks.append(Check("key", f"There is one row for each {key}.", sql, True))
    return checks


def run_checks(db: Database, one: Asset) -> list[Finding]:
    findings = []
    for check in checks_of(one):
        rows = db.rows(
            f"select *, count(*) over () as _all from ({check.sql}) order by all limit {EXAMPLES}"
        )
        findings.append(Finding(check, max((row.pop("_all") for row in rows), default=0), rows))
    for finding in findings:
        if finding.failures and finding.check.blocking:
            raise CheckError(one.name, finding, findings)
    return findings
