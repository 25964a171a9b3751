"""Write the report."""

from pathlib import Path

from pipeline.core.files import atomically
from pipeline.report.document import document
from pipeline.storage.warehouse import Database


def write_report(db: Database, folder: Path) -> Path:
    """Replace the report in `folder`, all at once, and return its path."""
    path = folder / "index.html"
    html = document(db)
    with atomically(path) as partial:
        partial.write_text(html, encoding="utf-8")
    return path
