"""Remarks, errors and repeated columns are read past, unless a row could then be misread."""

import zipfile

import pytest

from pipeline.core.errors import FileError
from pipeline.ingest.readers import registry
from pipeline.ingest.readers.own_bets import read_bets
from pipeline.storage.archive import Document

HEADER = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A"
FIRST, SECOND = "E0,17/08/2024,A,B,1,0,2,3,4", "E0,24/08/2024,B,A,2,2,2.5,3.1,2.9"
BETS = "date,home_team,away_team,selection,stake,odds"
BET = "2024-08-17,A,B,home,10,2"


def read(text):
    return registry.read(Document("football-data", "f.csv", {"f.csv": text.encode()}))


UNTIDY = {
    "line 2: 'A B 1 Abandoned' is under no": f"{HEADER}\n{FIRST},,A,B,1,,Abandoned\n{SECOND}\n",
    "line 3: 'Replayed' is under no heading": f"{HEADER}\n{FIRST}\n{SECOND},Replayed\n",
    "line 2: '0.38' is under no heading": f"{HEADER},\n{FIRST},0.38\n{SECOND},\n",
    "line 4: 'Checked' is under no heading": f"{HEADER}\n{FIRST}\n{SECOND}\n,,,,,,,,,,Checked\n",
    "line 4 holds only a formula's error": f"{HEADER}\n{FIRST}\n{SECOND}\n#REF!",
    "line 3 holds only a formula's error": f"{HEADER}\n{FIRST}\n,,,#N/A,,#DIV/0!,,,\n{SECOND}\n",
    "two columns are named b365h. They were": f"{HEADER},B365H\n{FIRST},2\n{SECOND},2.5\n",
    "two columns are named fthg. They were": f"FTHG,{HEADER}\n,{FIRST}\n,{SECOND}\n",
    "two columns are named hs. Where they differ": f"{HEADER},HS,HS\n{FIRST},9,7\n{SECOND},8\n",
}


@pytest.mark.parametrize(("note", "text"), UNTIDY.items(), ids=UNTIDY)
def test_a_publishers_untidy_file_is_read_with_a_note(note, text):
    records = read(text)
    scores = records.sightings["home_name", "home_goals", "away_goals", "home_shots"].rows()
    assert scores == [("A", 1, 0, None), ("B", 2, 2, None)]
    assert sorted(records.odds["odds"]) == [2, 2.5, 2.9, 3, 3.1, 4]
    [said] = records.notes
    assert said.startswith(note)


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\n{FIRST}\n{SECOND.replace('2.5', '2,5')}\n",
        f"{HEADER},,\n{FIRST},,\n{SECOND.replace('2.5', '2,5')},,\n",
        f"{HEADER},Referee\n{FIRST},Reed\n{SECOND.replace('2.5', '2,5')},Kay\n",
        "Div,Date,HomeTeam,AwayTeam\nE0,17/08/2024,A,B\nE0,24/08/2024,B, the,A\n",
    ],
)
def test_a_row_shifted_by_a_stray_comma_is_refused(text):
    with pytest.raises(FileError, match="line 3: more cells than the header"):
        read(text)


def test_a_users_own_file_is_refused_wherever_it_is_ambiguous():
    assert read_bets(f"{BETS},Odds\n{BET},2\n#REF!\n".encode(), "f")["odds"].to_list() == [2]
    for text, cause in {
        f"{BETS},Odds\n{BET},3\n": "two columns are named odds",
        f"{BETS},side,side\n{BET},lay,\n{BET},,back\n": "two columns are named side",
        f"{BETS}\n{BET},5\n": "more cells",
        f"{BETS}\n{BET},,lay\n": "more cells",
    }.items():
        with pytest.raises(FileError, match=f"line 2: {cause}"):
            read_bets(text.encode(), "f")


@pytest.mark.parametrize(("season", "line"), [("0607", 224), ("1314", 308)])
def test_real_untidy_seasons_keep_all_their_matches(real_data, season, line):
    with zipfile.ZipFile(real_data / "football-data-europe" / "T1.zip") as packed:
        records = read(packed.read(f"{season}/T1.csv").decode("cp1252"))
    assert len(records.sightings) == 18 * 17
    assert records.notes[0].startswith(f"line {line}")
