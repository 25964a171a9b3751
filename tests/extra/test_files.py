"""Season names, and the extra leagues' files as they are read and linked, with no build."""

import random
from datetime import date, timedelta
from itertools import pairwise

import polars as pl
import pytest

from pipeline.core import clock
from pipeline.core.calendars import CALENDARS
from pipeline.core.competitions import EXTRA_LEAGUES
from pipeline.core.errors import XgbetError
from pipeline.identity.names import Clubs
from pipeline.identity.tables import identify
from pipeline.ingest.readers import registry
from pipeline.storage.archive import Document
from tests.extra.files import RESULTS, fixture, fixtures, result, results, rounds


def read(text):
    content = text.encode()
    return registry.read(Document(registry.recognise(content, "f.csv"), "f.csv", {"f": content}))


def linked(*files):
    """Each row's stage by its day and host, and what was left out or pointed out."""
    copies = (
        read(text).sightings.with_columns(first_copy=n, last_copy=n) for n, text in enumerate(files)
    )
    no_text = dict.fromkeys(("home_text_name", "away_text_name"), pl.lit(None, pl.String))
    sightings = pl.concat(copies).with_columns(**no_text)
    found = identify(sightings, Clubs([], []), [], [])
    rows = sightings.drop("stage").join(found.links, on=["source", "source_id"], how="left")
    return rows.sort("match_date"), found.unmatched["reason"].to_list()


def play_offs(sightings):
    return sightings.filter(stage="play-off")["match_date"].cast(str).to_list()


@pytest.mark.parametrize(
    ("league", "day", "season"),
    [
        ("E0", "2025-03-01", "2024-25"),
        ("USA", "2025-03-01", "2025"),
        ("USA", "2025-10-01", "2025"),
        ("DNK", "2025-03-01", "2024-25"),
        ("BRA", "2021-02-25", "2020"),
        ("MEX", "2020-07-25", "2020-21"),
        ("ARG", "2016-05-01", "2016"),
        ("ARG", "2016-09-01", "2016-17"),
        ("JPN", "2025-09-01", "2025"),
        ("JPN", "2027-03-01", "2026-27"),
    ],
)
def test_a_day_is_in_its_own_leagues_season(league, day, season):
    assert clock.season_of(date.fromisoformat(day), league) == season


def test_every_leagues_seasons_sort_in_time_and_each_knows_the_last():
    assert CALENDARS.keys() == set(EXTRA_LEAGUES.values())
    days = [date(2012, 7, 1) + timedelta(9 * n) for n in range(800)]
    for league in ("E0", *CALENDARS):
        names = [clock.season_of(day, league) for day in days]
        assert names == sorted(names)
        seasons = sorted(set(names))
        for last, season in pairwise(seasons):
            assert next(one for one in clock.seasons_before(season) if one in seasons) == last


def test_no_season_learns_from_one_that_overlaps_it():
    names = ["2023-24", "2024", "2024-25", "2025", "2025-26"]
    assert [one for one in names if clock.ends_before(one, "2025")] == names[:2]
    assert [one for one in names if clock.ends_before(one, "2025-26")] == names[:3]


def test_a_season_of_the_wrong_kind_is_told_the_right_one():
    for text, league, meant in (("2025", "E0", "2025-26"), ("2024/25", "USA", "2024")):
        with pytest.raises(XgbetError, match=f"Write it as {meant}"):
            clock.parse_season(text, league)


def test_a_file_as_the_publisher_writes_it():
    records = read(
        "\ufeff"
        + results(
            result(" Brazil ", "2020", "2021-04-02", "Norte", "Sul"),
            result("Brazil", "2020", "2020-12-11", "Leste", "Sul", score=("", "")),
            result("Brazil", "2020", "2020-12-20", "Leste", "Norte", score=(3, 0), odds=",,"),
            result("Brazil", "2020", "2020-12-27", "Sul", "Norte", score=(3, 0)),
            result("Brazil", "2012", "2020-12-30", "Sul", "Leste"),
            result("Narnia", "2020", "2020-12-30", "Cair", "Paravel"),
        ).replace("B365CA", "B36CA")
    )
    assert records.sightings["season", "status", "is_awarded"].rows() == [
        ("2020", "played", False),
        ("2020", "postponed", False),
        ("2020", "played", True),
        ("2020", "played", False),
        ("2020", "played", False),
    ]
    assert records.odds.filter(sighting_id=0, bookmaker="Bet365")["odds"].sum() == 2.5 + 3.25 + 3
    assert records.notes == (
        "1 rows of the unknown country 'Narnia' were left out",
        "line 6: Season '2012' does not fit the date, so the match is in 2020",
    )


def test_results_have_only_closing_odds_however_they_are_headed():
    row = result("Norway", "2016", "2016-05-14", "Nord", "Syd")
    old = results(row).replace(RESULTS, RESULTS.replace("AvgC", "Avg").replace("B365C", "P"))
    assert read(old).odds["is_closing"].to_list() == [True] * 6
    coming = read(fixtures(fixture("Norway", "2016-05-14", "Nord", "Syd")))
    assert coming.odds["is_closing"].to_list() == [False] * 6


def test_each_of_two_tournaments_has_its_own_play_offs():
    rows = [
        *rounds("Mexico", "2023/2024", "2023-07-15", 17),
        result("Mexico", "2023/2024", "2023-11-30", "Norte", "Sul"),
        result("Mexico", "2023/2024", "2023-12-03", "Sul", "Norte"),
        *rounds("Mexico", "2023/2024", "2024-01-13", 17),
    ]
    random.Random(1).shuffle(rows)
    coming = fixtures(fixture("Mexico", "2024-05-16", "Leste", "Sul"))
    sightings, left_out = linked(results(*rows), coming)
    assert play_offs(sightings) == ["2023-11-30", "2023-12-03", "2024-05-16"]
    assert (sightings["match_id"].drop_nulls().n_unique(), left_out) == (71, [])


def test_a_club_from_below_is_kept_and_is_never_taken_for_one_with_a_match_in_hand():
    # Norte and Sul play on, so that Leste alone has room for the guest's matches.
    rows = [
        *rounds("Ireland", "2020", "2020-06-06", 16),
        result("Ireland", "2020", "2020-10-24", "Norte", "Oeste"),
        result("Ireland", "2020", "2020-10-24", "Baixo", "Fundo"),
        result("Ireland", "2020", "2020-10-31", "Norte", "Sul"),
        result("Ireland", "2020", "2020-11-07", "Sul", "Baixo"),
    ]
    sightings, left_out = linked(results(*rows))
    assert sightings.filter(stage="play-off")["home_team", "away_team"].rows() == [
        ("Baixo", "Fundo"),
        ("Sul", "Baixo"),
    ]
    assert (sightings["match_id"].drop_nulls().n_unique(), left_out) == (36, [])


def test_a_club_respelt_late_in_a_season_is_no_guest():
    rows = rounds("Ireland", "2020", "2020-06-06", 18)
    rows[-4:] = [row.replace("Norte", "Norte Town") for row in rows[-4:]]
    sightings, left_out = linked(results(*rows))
    assert (play_offs(sightings), left_out, sightings["home_team"].n_unique()) == ([], [], 4)


def test_two_meetings_in_a_week_are_two_but_either_side_of_midnight_is_one():
    days = ("2020-09-13", "2020-09-14", "2020-09-17")
    sightings, _ = linked(results(*(result("USA", "2020", day, "Norte", "Sul") for day in days)))
    first, again, second = sightings["match_id"]
    assert first == again != second
