"""The reference tables that ship with xgbet."""

import csv
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries these folders inside the package; a checkout has them beside it.
_ROOT = PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parent
DATA = _ROOT / "data"
SQL = _ROOT / "sql"


def data_rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((DATA / name).read_text(encoding="utf-8").splitlines()))
