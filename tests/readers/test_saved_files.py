"""Files as people, Windows and spreadsheets save them: the same result, or a message."""

import re
import zipfile

import pytest
from polars.testing import assert_frame_equal

from pipeline.core.errors import FileError
from pipeline.ingest.readers import registry
from pipeline.storage.archive import Document
from tests.replies import Event, bbc_listing
from tests.support import (
    commentary_csv,
    fixture,
    fixtures,
    goal,
    match_lines,
    miss,
    result,
    results,
    season,
)

CLEAN = results(*season(clubs=("Northby", "Sankt Örn", "Eastwick", "Westmere")))


def read(content):
    content = content if isinstance(content, bytes) else content.encode()
    return registry.read(
        Document(registry.recognise(content, "f.csv"), "f.csv", {"f.csv": content})
    )


def dates_as(layout):
    return re.sub(r"(\d\d)/(\d\d)/(\d{4})", lambda found: layout(*found.groups()), CLEAN)


MONTHS = {"08": "Aug", "09": "Sep", "10": "Oct", "11": "Nov"}
SAVED = {
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "german excel": dates_as(lambda d, m, y: f"{d}-{m}-{y}")
    .replace(",", ";")
    .replace(".", ",")
    .replace("-", "."),
    "american excel": dates_as(lambda d, m, y: f"{int(m)}/{int(d)}/{y}").replace(
        "15:00", "3:00 PM"
    ),
    "iso dates": dates_as(lambda d, m, y: f"{y}-{m}-{d} 00:00:00"),
    "short years": dates_as(lambda d, m, y: f"{d}/{m}/{y[2:]}"),
    "spelt months": dates_as(lambda d, m, y: f"{d}-{MONTHS[m]}-{y[2:]}"),
    "a title and empty rows": "My season\n\n" + CLEAN.replace("\nE0,31", "\n,,,,\n\nE0,31"),
    "a separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "letter case and spaces": CLEAN.replace("HomeTeam", "home team")
    .replace("E0", "e0")
    .replace(",", ", "),
    "trailing separators": CLEAN.replace("\n", ",,,\n"),
    "everything quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "goals as decimals": CLEAN.replace(",1,0,", ",1.0,0.0,"),
    "french excel": CLEAN.replace(",", ";").replace(".", ",").replace("15:00", "15h00"),
    "american excel, reading days as months": dates_as(
        lambda d, m, y: f"{d}/{m}/{y}" if int(d) > 12 else f"{int(d)}/{int(m)}/{y}"
    ),
    "times as shares of a day": CLEAN.replace("15:00", "0.625"),
    "scientific numbers": CLEAN.replace("2.1,", "2.10E+00,"),
    "old column names": CLEAN.replace("HomeTeam,AwayTeam,FTHG,FTAG", "HT,AT,HG,AG"),
    "joined files": CLEAN.replace("\nE0,31", f"\n{CLEAN.split()[0]}\nE0,31"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_saved_season_reads_like_a_clean_one(content):
    saved, clean = read(content), read(CLEAN)
    assert len(clean.sightings) == 12
    assert_frame_equal(saved.sightings, clean.sightings)
    assert sorted(saved.odds.rows()) == sorted(clean.odds.rows())


BROKEN = {
    "line 3: Date '31/02/2024' is not a date": CLEAN.replace("24/08/2024", "31/02/2024"),
    "line 3: Date '08/24/2024' has the month first": CLEAN.replace("24/08/2024", "08/24/2024"),
    "line 2: Date '2/3/2024' could have the day or the month first": fixtures(
        fixture("2024-03-02", "A", "B")
    ).replace("02/03", "2/3"),
    "line 2: Date '02/06/2026' could have the day or the month first": fixtures(
        *(fixture(f"2026-0{month}-02", "A", "B") for month in (6, 7, 8))
    ),
    "line 5: Date '2024-07-09' may have had its day and month swapped": dates_as(
        lambda d, m, y: f"{d}/{m}/{y}" if int(d) > 12 else f"{y}-{d}-{m}"
    ),
    "line 2: Date '2026-06-02' may have had its day and month swapped": "Div,Date,HomeTeam,AwayTeam\nE0,2026-06-02,A,B\nE0,2026-07-02,C,D\n",
    "line 14: files in two encodings": CLEAN.encode("cp1252") + CLEAN.encode("utf-8-sig"),
    "line 1: the header has no competition column": "date,home_team,away_team,market,selection,odds",
    "a match has None as its home name": bbc_listing([Event()]).replace('"Northby Town"', "null"),
    "a value is of the wrong type": bbc_listing([Event(id=[])]),
    "line 2: FTHG 'two' is not a whole number": results(result("2024-08-17", "A", "B", ("two", 0))),
    "line 2: FTAG '1.5' is not a whole number": results(result("2024-08-17", "A", "B", (1, 1.5))),
    "line 2: FTAG is missing": results(result("2024-08-17", "A", "B", (1, ""))),
    "line 2: HomeTeam is empty": results(result("2024-08-17", "", "B")),
    "line 2: more cells than the header": results(result("2024-08-17", "A, the", "B")),
    "line 2: a quote is opened and never closed": CLEAN.replace("Northby", '"Northby', 1),
    "line 2: price '02.Jan' is not decimal odds": CLEAN.replace("2.1,", "02.Jan,"),
    "line 1: the header has no AwayTeam column": CLEAN.replace("AwayTeam", "Visitor"),
    "line 4: two columns are named fthg": CLEAN.replace("FTAG", "FTHG"),
    "line 3: longer than the limit": CLEAN.replace("24/08/2024", "x" * 200_000),
    "line 2: competition 'Sunday League' is not a competition": commentary_csv(
        match_lines(), competition="Sunday League"
    ),
    "line 2: date '03/02/2025' could have the day or the month first": commentary_csv(
        match_lines(), day="03/02/2025"
    ),
    "line 2: the JSON is cut off": '{\n"eventGroups": [',
    "not laid out like a BBC listing: it has no 'tournament'": '{"eventGroups": [{"events": [{}]}]}',
}


@pytest.mark.parametrize(("message", "content"), BROKEN.items(), ids=range(len(BROKEN)))
def test_a_broken_file_names_its_line_and_cause(message, content):
    with pytest.raises(FileError, match=re.escape(message)):
        read(content)


def test_columns_of_odds():
    header = "Div,Date,HomeTeam,AwayTeam,BFH,BFD,BFA,BFDH,BFDD,BFDA,PSCH,PSCD,PSCA,BbAv>2.5,BbAv<2.5,AHh,B365AHH,B365AHA,NEWH,NEWD,NEWA,WHH,WHD,WHA,LBH,LBD,LBA"
    row = "E0,17/08/2024,A,B,2,3.1,4,2.1,3.2,4.1,2.2,3.3,4.2,1.9,1.95,-0.75,1.8,2.05,2.3,3,3.5,21,3.2,3.6,0,`,"
    odds = (
        read(f"{header}\n{row}\n")
        .odds.select("bookmaker", "is_closing", "selection", "line", "odds")
        .rows()
    )
    assert {
        ("Betfair Sportsbook", False, "draw", None, 3.1),
        ("Betfred", False, "draw", None, 3.2),
        ("Pinnacle", True, "away", None, 4.2),
        ("Average", False, "under", 2.5, 1.95),
        ("Bet365", False, "home", -0.75, 1.8),
        ("Bet365", False, "away", 0.75, 2.05),
        ("New", False, "home", None, 2.3),
    } <= set(odds)
    # Ladbrokes has no price.
    assert len(odds) == 19


def test_one_bad_file_leaves_the_home_as_it_was(user):
    good, bad = (
        user.write("good.csv", CLEAN),
        user.write("bad.csv", CLEAN.replace("24/08", "24/13")),
    )
    assert user.is_refused("import", good, bad).startswith(f"{bad}, line 3: ")
    assert not user.home.root.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"a,b\n1,2\n", "not a file that xgbet reads"),
        (b"<html>Access denied</html>", "not a file that xgbet reads"),
        (b"PK\x03\x04broken", "cannot be unpacked"),
    ],
)
def test_a_file_of_no_known_kind_is_refused(user, content, cause):
    assert cause in user.is_refused("import", user.write("file.csv", content))


def test_a_folder_or_zip_may_hold_other_files(user):
    folder = user.write("folder/E0.csv", CLEAN).parent
    user.write("folder/notes.txt", "Remember the milk")
    user.write("folder/badge.png", bytes(range(256)))
    assert "notes.txt: passed over" in user.types("import", folder, "--no-build").stderr
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w") as packed:
        packed.writestr("deep/E0.csv", CLEAN)
    assert (
        "0 new files, and had 1 already"
        in user.types("import", folder.with_suffix(".zip"), "--no-build").stderr
    )


def test_files_past_the_limits_are_refused_unread(user):
    huge = user.write("huge.csv", "")
    with huge.open("wb") as sparse:
        sparse.truncate(2**33)
    assert "larger than the limit of 50 MB" in user.is_refused("import", huge)
    with (
        zipfile.ZipFile(huge, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed,
        packed.open("E0.csv", "w") as member,
    ):
        for _ in range(51):
            member.write(bytes(2**20))
    assert "larger than the limit of 50 MB" in user.is_refused("import", huge)
    workbook = user.write("book.xlsx", "")
    with zipfile.ZipFile(workbook, "w") as packed:
        packed.writestr("[Content_Types].xml", "")
    assert "Save it as .xlsx or CSV" in user.is_refused("import", workbook)


@pytest.mark.parametrize("club", ["Ström\N{MINUS SIGN}by", "Göztepe", "Nott\u2019m", "Łódź", "É"])
def test_a_short_utf_8_file_keeps_its_letters(club):
    assert read(results(result("2024-08-17", club, "B"))).sightings["home_name"][0] == club


def test_joined_seasons_are_each_read_under_their_own_header():
    joined = read(
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A\nE0,17/08/19,A,B,1,0,2,3,4\n"
        "\ufeffDiv,Date,HomeTeam,AwayTeam,FTHG,FTAG,HS,AS,HST\nE1,17/08/2024,C,D,0,2,9,8,7\n"
    )
    assert joined.sightings["competition", "season", "away_goals", "home_shots"].rows() == [
        ("E0", "2019-20", 0, None),
        ("E1", "2024-25", 2, 9),
    ]
    assert sorted(joined.odds["sighting_id", "odds"].rows()) == [(0, 2), (0, 3), (0, 4)]


def test_a_handicap_turned_into_a_date_is_noted():
    records = read("Div;Date;HomeTeam;AwayTeam;AHh;PAHH;PAHA\nE0;17.08.2024;A;B;01. Mai;1,9;2\n")
    assert records.odds.is_empty()
    assert records.notes == ("line 2: AHH '01. Mai' is not a handicap, so it was left out",)


def test_a_header_alone_holds_no_matches(user):
    assert "it holds no matches" in user.archives(results(), commentary_csv([])).stderr


@pytest.mark.builds("matches")
def test_archive_ids_may_be_saved_as_decimals(user):
    user.write("leagues.csv", "seasonType,seasonSlug,midsizeName\n7,league,ENG.1\n")
    user.write("teams.csv", "teamId,displayName,slug\n1,Northby,n\n2,Southam,s\n")
    header = "seasonType,eventId,date,homeTeamId,awayTeamId,homeTeamScore,awayTeamScore,statusId"
    row = "7.0,55.0,2024-08-17 14:00:00,1.0,2.0,3.0,0.0,28.0"
    user.types("import", user.write("fixtures.csv", f"{header}\n{row}\n"))
    assert user.rows("select home_team, home_goals from matches") == [("Northby", 3)]


def test_joined_seasons_keep_their_own_handicap_columns():
    header = "Div,Date,HomeTeam,AwayTeam,B365AHH,B365AHA"
    odds = read(
        f"{header},B365AH\nE0,14/08/04,A,B,1.9,2,-0.5\n{header},AHh\nE0,17/08/24,A,B,1.9,2,1\n"
    ).odds
    assert sorted(odds.filter(selection="home")["sighting_id", "line"].rows()) == [
        (0, -0.5),
        (1, 1),
    ]


@pytest.mark.builds("odds")
def test_of_two_rows_for_one_match_the_later_stands_whole(user):
    rows = (
        result("2024-08-17", "A", "B"),
        result("2024-08-17", "A", "B", (0, 3), odds=(7, 4, 1.5)),
    )
    assert "line 2: a later line gives this match another" in user.imports(results(*rows)).stderr
    assert user.rows(
        "select home_goals, away_goals, max(odds) from matches join odds using (match_id) group by all"
    ) == [(0, 3, 7)]


def test_a_result_that_does_not_fit_its_score_is_noted():
    records = read("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR\nE0,17/08/2024,A,B,1,0,A\n")
    assert records.notes == ("line 2: FTR 'A' does not fit 1-0. The score stands",)


# With two real shots that read alike in one minute.
LINES = [*match_lines()[:4], *match_lines()[3:]]


@pytest.mark.parametrize(
    "pasted",
    [LINES * 2, LINES[:9] + LINES[2:], LINES[:1:-1] + LINES[8::-1]],
    ids=["twice", "overlapping pages", "overlapping pages, newest first"],
)
@pytest.mark.builds("attempts")
def test_commentary_that_is_pasted_twice_counts_once(user, pasted):
    user.imports(commentary_csv(pasted))
    assert user.rows("select minute from attempts order by sequence") == [
        (minute,) for minute in sorted([5, *range(1, 42, 2)])
    ]


@pytest.mark.builds("matches")
def test_a_final_line_after_unmarked_extra_time_is_not_the_score_at_90_minutes(user):
    lines = [
        *match_lines("Northby", "Southam", (1, 1))[:-2],
        ("95", goal("Northby", "Northby 2, Southam 1")),
        ("118", miss("Southam")),
        ("", "Match ends, Northby 2, Southam 1."),
    ]
    user.imports(commentary_csv(lines, competition="FA Cup"))
    assert user.rows("select home_goals, away_goals from matches") == [(1, 1)]


@pytest.mark.builds("problems")
def test_commentary_in_another_wording_says_so(user):
    user.imports(CLEAN, commentary_csv([("9", "Reed fires wide")], away="Sankt Örn"))
    assert "in the wording that xgbet reads" in user.problems("commentary set aside")[0]
