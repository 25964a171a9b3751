"""Line-ups and match xG, from the files to the tables."""

import random
from datetime import datetime

import pytest

from pipeline.core.errors import FileError
from pipeline.ingest.readers import sheet as sheet_reader
from pipeline.ingest.readers.own_lineups import COLUMNS
from tests import sheets
from tests.replies import Event
from tests.sheets import both_sheets, lineups, sheet, squad
from tests.support import match_lines, results, season

# The first five of `season()`, which end 0-0, 1-1, 2-0, 0-1 and 1-0.
FIRST = "2024-08-17", "Northby", "Southam"
SECOND = "2024-08-24", "Northby", "Eastwick"
THIRD = "2024-08-31", "Northby", "Westmere"
FOURTH = "2024-09-07", "Southam", "Northby"
FIFTH = "2024-09-14", "Southam", "Eastwick"
XG = """competition,date,home_team,away_team,home_goals,away_goals,home_xg,away_xg
E0,2024-08-24,Northby Utd,Eastwick,1,1,1.25,0.5
E0,2024-08-31,Northby Utd,Westmere,2,0,0.0,0.0
E0,2024-09-07,Southam,Northby Utd,0,1,,
E0,2024-09-14,Southam,Eastwick,4,4,3.0,3.0
E0,2025-05-10,Northby Utd,Eastwick,1,1,2.5,2.5
E1,2024-08-24,Nowhere,Elsewhere,1,0,1.0,1.0
"""


def with_players(club, **places):
    players = squad(club)
    for place, name in places.items():
        players[int(place[1:])] = name
    return players


@pytest.mark.builds("match_xg", "problems")
def test_every_source_joins_its_match_and_every_player_keeps_one_identity(user, at):
    at("2025-06-01 12:00")
    own = lineups(
        *sheet(*FIRST, "Northby", with_players("Northby", p8="Ugo Ødell", p9="Alan Reed")),
        *sheet(*FIRST, "Southam", with_players("Southam", p5="Sam Twin", p6="Tom Rover")),
        *sheet(*SECOND, "Northby", with_players("Northby", p8="Ugo Odell", p9="A. Reed")),
        *sheet(*SECOND, "Eastwick", with_players("Eastwick", p5="Sam Twin")),
        *sheet(
            *THIRD, "Westmere", with_players("Westmere", p1="Jo Pair", p2="Jo Pair"), {1: 7, 2: 8}
        ),
        *sheet(*FIFTH, "Southam", with_players("Southam", p5="Sam Twin")),
        *sheet(*FIFTH, "Eastwick", with_players("Eastwick", p5="Sam Twin", p6="Tom Rover")),
        *both_sheets("2024-08-18", "Nowhere", "Elsewhere"),
    )
    event = Event(score=(0, 0), lines=match_lines(score=(0, 0), shots=(9, 7)))
    northby = with_players("Northby", p8="Ugo Odell", p9="Al Reed")
    espn = sheets.espn_summary(event, northby, squad("Southam")[:10])
    bbc = sheets.bbc_lineups(
        Event(kickoff="2024-09-07T15:30:00Z", home="Southam Rovers", away="Northby Town"),
        squad("Southam"),
        northby,
    )
    told = user.imports(results(*season()), own, espn, bbc, XG).stderr
    assert "the away side has 10 starters, not 11" in told
    assert "line 3 has blank or zero xG, so it was left out, like 1 more" in told

    assert user.rows("select count(*), count(distinct home_team) from matches") == [(12, 4)]
    assert user.rows(
        "select match_id, home_xg, away_xg from match_xg where xg_source = 'provider'"
    ) == [("E0_2024-25_northby_v_eastwick", 1.25, 0.5)]
    assert len(user.problems("xG unused")) == 3
    assert "'Nowhere' is not a known club" in user.problems("line-up unused")[0]

    def careers(surname):
        sql = """select player_id, player, list(team order by match_date) from lineups
            join matches using (match_id) where player like $name group by all order by all"""
        return user.rows(sql, name=f"%{surname}")

    assert careers("Reed") == [("alan-reed", "Alan Reed", ["Northby"] * 3)]
    assert [teams for *_, teams in careers("dell")] == [["Northby"] * 3]
    assert careers("Rover") == [("tom-rover", "Tom Rover", ["Southam", "Eastwick"])]
    assert [teams for *_, teams in careers("Twin")] == [["Southam"] * 2, ["Eastwick"] * 2]
    assert [player_id for player_id, *_ in careers("Pair")] == ["jo-pair_1", "jo-pair_2"]
    assert user.rows("select distinct player_id, player from attempts where team = 'Northby'") == [
        ("alan-reed", "Alan Reed")
    ]

    parts = """select player, status, position, minutes, is_sent_off, source, known_at from lineups
        where match_id = $id and team = 'Northby' and minutes < 90 order by player"""
    # The user's sheet stands, and ESPN's gives it minutes.
    ended = datetime(2024, 8, 17, 17)
    assert user.rows(parts, id="E0_2024-25_northby_v_southam") == [
        ("Bo Bonorth", "starter", "defender", 30, True, "own", ended),
        ("Kit Kitnorth", "starter", "forward", 70, False, "own", ended),
        ("Lev Levnorth", "bench", "midfielder", 20, False, "own", ended),
        ("Max Maxnorth", "bench", "forward", 0, False, "own", ended),
    ]
    assert [row[:6] for row in user.rows(parts, id="E0_2024-25_southam_v_northby")] == [
        ("Kit Kitnorth", "starter", "defender", 70, False, "bbc"),
        ("Lev Levnorth", "substitute", None, 20, False, "bbc"),
        ("Max Maxnorth", "bench", None, 0, False, "bbc"),
    ]

    # The bulk archive's sheet was saved two months late, and a corrected file of the user's wins.
    files = sheets.espn_archive("2024-10-14 06:00:00", northby, squad("Southam"))
    for name, text in files.items():
        folder = user.write(f"archive/{name}", text).parents[1]
    corrected = lineups(*sheet(*FIFTH, "Southam", with_players("Southam", p5="Ned Late")))
    user.types("import", folder, user.write("corrected.csv", corrected))
    southam = "select player, minutes from lineups where match_id = $id and team = 'Southam'"
    assert ("Kit Kitsouth", 80) in user.rows(southam, id="E0_2024-25_northby_v_southam")
    players = dict(user.rows(southam, id="E0_2024-25_southam_v_eastwick"))
    assert "Ned Late" in players
    assert "Sam Twin" not in players


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            sheet(*FIRST, "Northby", starters=10),
            "line 2: Northby's sheet of 2024-08-17 has 10 starters",
        ),
        (
            sheet(*FIRST, "Northby") + sheet(*FIRST, "Southam", starters=12),
            "line 15: Southam's sheet of 2024-08-17 has 12 starters, and needs 11",
        ),
        (
            [
                sheet(*FIRST, "Northby")[0].replace("Southam", "Sotham"),
                *sheet(*FIRST, "Northby")[1:],
            ],
            "only if they spell the date and both clubs alike",
        ),
        (sheet(*FIRST, "Northby", starters=0), "use `xgbet news add`"),
        (sheet(*FIRST, "Eastwick"), "team 'Eastwick' is neither the home_team nor the away_team"),
        (
            sheet(*FIRST, "Northby", with_players("Northby", p11="Abe Abenorth")),
            "'Abe Abenorth' is on Northby's sheet of 2024-08-17 twice",
        ),
        (
            [row.replace("bench", "maybe") for row in sheet(*FIRST, "Northby")],
            "status 'maybe' is not one of starter",
        ),
    ],
)
def test_a_faulty_sheet_is_refused_and_nothing_is_archived(user, rows, message):
    good, bad = user.write("E0.csv", results(*season())), user.write("bad.csv", lineups(*rows))
    assert message in user.is_refused("import", good, bad)
    assert not user.home.raw.exists()


def test_a_long_file_reads_as_it_would_line_by_line(monkeypatch):
    rng = random.Random(1)
    marks = [
        "",
        " ",
        "\t",
        "\u00a0",
        ",",
        '"',
        "\n",
        "\r\n",
        "\r",
        "NA",
        "#REF!",
        "\n,,,,,,,,\n",
        ";",
    ]
    marks += [f"\n{sheets.HEADER}\n", "\ufeff", "comp", "\x1f", "\x0b", "\u2028"]

    def reading(content, long_from):
        monkeypatch.setattr(sheet_reader, "LONG_FILE_LINES", long_from)
        try:
            found = sheet_reader.Sheet.read(content, "file", COLUMNS)
        except FileError as error:
            return str(error)
        return found.rows.to_dicts(), found.notes, found.headers, found.open_line

    text = lineups(*sheet(*FIRST, "Northby")[:3])
    text = text.replace(",Northby,", ',"Northby, ""the"" Town",', 2)
    edges = [n + step for n, letter in enumerate(text) if letter in ',"\n' for step in (0, 1)]
    for _ in range(200):
        at = rng.choice(edges)
        content = (text[:at] + rng.choice(marks) + text[at:]).encode()
        assert reading(content, 2) == reading(content, 1000), content
