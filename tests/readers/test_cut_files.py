"""A file that stops short never changes what the whole one gave."""

from contextlib import suppress

import pytest

from pipeline.core.errors import FileError
from pipeline.ingest.readers import registry
from pipeline.storage.archive import Document
from tests.support import commentary_csv, match_lines, result, results

WHOLE = results(
    result("2024-08-17", "Sankt Örn", "Southam", (1, 10), odds=(2.15, 3.45, 3.65)),
    result("2024-08-24", "Southam", "Sankt Örn", (2, 11), odds=(1.25, 6.25, 13.5)),
).encode()


def read(content):
    return registry.read(Document("football-data", "f.csv", {"f.csv": content}))


def test_a_cut_at_any_byte_gives_true_rows_or_names_the_line():
    whole, doubted = read(WHOLE), 0
    for length in range(len(WHOLE)):
        with suppress(FileError):
            cut = read(WHOLE[:length])
            assert set(cut.sightings.rows()) <= set(whole.sightings.rows())
            for sighting_id, *_ in set(cut.odds.rows()) - set(whole.odds.rows()):
                assert f"line {sighting_id + 2} has no line break" in cut.notes[0]
                doubted += 1
    assert doubted


@pytest.mark.builds("odds", "attempts")
def test_cut_copies_imported_later_change_nothing(user):
    commentary = commentary_csv(match_lines("Northby", "Eastwick"), away="Eastwick").encode()
    other = results(result("2024-08-17", "Northby", "Eastwick"))
    user.imports(WHOLE, other, commentary, options=["--as-of", "2024-09-01"])

    def tables():
        queries = ("from matches", "select * exclude (known_at) from odds", "from attempts")
        return [user.rows(f"{query} order by all") for query in queries]

    before = tables()
    cuts = [WHOLE[:length] for length in range(WHOLE.index(b"\n"), len(WHOLE))]
    cuts += [commentary[:-9], b"".join(commentary.splitlines(keepends=True)[:9])]
    said = user.imports(*cuts, options=["--as-of", "2024-09-02"]).stderr
    assert "that stops mid-line" in " ".join(said.split())
    assert tables() == before


def test_a_typed_last_line_needs_no_line_break():
    assert read(WHOLE.rstrip()).odds["odds"].max() == 13.5
    short = read(WHOLE + b"E0,31/08/2024,15:00,A,B")
    assert len(short.sightings) == 2
    assert short.notes == (
        "line 4 is cut off, so it was left out. If it is whole, end it with a line break.",
    )
