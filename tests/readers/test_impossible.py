"""A score that cannot be true costs its match, and a count only itself."""

import pytest

from pipeline.core.errors import FileError
from pipeline.ingest.readers import registry
from pipeline.ingest.readers.user_tables import read_corrections
from pipeline.storage.archive import Document
from tests import replies
from tests.replies import Event
from tests.support import commentary_csv, result, results

# The most seen in real files.
EXTREMES = {"FTHG": 0, "FTAG": 13, "HTHG": 0, "HTAG": 7, "HS": 4, "AS": 45, "HST": 1, "AST": 27}
EXTREMES |= {"HC": 2, "AC": 26, "HR": 4, "AR": 0, "HxG": 0.1, "AxG": 7.5}


def read(text, **look_ups):
    files = {"f": text.encode()} | {f"{name}.csv": one.encode() for name, one in look_ups.items()}
    return registry.read(Document(registry.recognise(files["f"], "f"), "f", files))


def match(**cells):
    row = {"Div": "E0", "Date": "17/08/2024", "HomeTeam": "A", "AwayTeam": "B"} | EXTREMES | cells
    return read(f"{','.join(row)}\n{','.join(map(str, row.values()))}\n")


@pytest.mark.parametrize("goals", [21, 99, 100, 46023, -1])
@pytest.mark.parametrize(
    "listing",
    [
        replies.bbc_listing,
        replies.sporting_life_listing,
        lambda some: replies.espn_scoreboard(some, "eng.1"),
    ],
)
def test_a_listing_loses_only_the_match_with_an_impossible_score(listing, goals):
    records = read(
        listing([Event("1", score=(goals, 0), lines=[("", "x")]), Event("2", home="Eastwick")])
    )
    assert records.sightings["source_id"].to_list() == ["2"]
    assert f"the score cannot be {goals}-0, so the match was set aside" in records.notes[0]


def test_so_do_the_bulk_archive_and_a_commentary():
    archive = read(
        "seasonType,eventId,date,homeTeamId,awayTeamId,homeTeamScore,awayTeamScore,statusId\n"
        "7,55,2024-08-17 14:00:00,1,2,0,100,28\n7,56,2024-08-24 14:00:00,2,1,1,0,28\n",
        leagues="seasonType,seasonSlug,midsizeName\n7,league,ENG.1\n",
        teams="teamId,displayName,slug\n1,Northby,n\n2,Southam,s\n",
    )
    assert archive.sightings["source_id"].to_list() == ["56"]
    told = read(commentary_csv([("", "Match ends, Northby 99, Southam 0.")]))
    assert told.sightings.is_empty() and told.lines.is_empty()
    assert told.notes == (
        "Northby v Southam on 2024-08-17: the score cannot be 99-0, so the match was set aside",
    )


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        ({"HS": 90}, "shots"),
        ({"AS": 900}, "shots"),
        ({"HST": -1}, "on_target"),
        ({"AC": 55}, "corners"),
        ({"AR": 12}, "reds"),
        ({"HTHG": 1}, "half_time_goals"),
        ({"HxG": 150}, "provider_xg"),
    ],
)
def test_an_impossible_count_is_dropped_and_the_rest_stands(cells, count):
    true, records = match(), match(**cells)
    assert not true.notes
    dropped = {f"home_{count}": None, f"away_{count}": None}
    assert records.sightings.to_dicts() == [true.sightings.row(0, named=True) | dropped]
    [note] = records.notes
    assert note.startswith("A v B on 2024-08-17: ") and "cannot be" in note


@pytest.mark.builds("matches")
def test_a_corrected_file_mends_a_match_that_was_set_aside(user):
    def season(score):
        return results(result("2024-08-17", "A", "B", score), result("2024-08-24", "B", "A"))

    scores = "select home_team, home_goals from matches order by 1"
    assert "cannot be 99-0" in " ".join(user.imports(season((99, 0))).stderr.split())
    assert user.rows(scores) == [("B", 1)]
    user.imports(season((9, 0)))
    assert user.rows(scores) == [("A", 9), ("B", 1)]


def test_a_correction_cannot_be_impossible(user):
    header = "competition,date,home_team,away_team,home_goals,away_goals"
    with pytest.raises(
        FileError, match="line 2: home_goals '99' is not a whole number from 0 to 20"
    ):
        read_corrections(user.write("corrections.csv", f"{header}\nE0,2024-08-17,A,B,99,0\n"))
