"""Betfair's export of settled bets, with invented clubs."""

import pytest

from pipeline.core.errors import FileError
from pipeline.ingest.readers.betfair import read_export
from tests.journal.test_bank import real
from tests.replies import betfair_export

pytestmark = pytest.mark.builds("selections", "ledger_splits", "strategy_records")
EARLY, LATE, END = "07-Sep-24 12:02:11", "07-Sep-24 16:15:03", "07-Sep-24 16:55:40"
# Each bet's row, with its market, selection, line, status and profit after 5% commission.
BETS = {
    (EARLY, "Ashby v Brill Ashby-Match Odds", "Back,5.00,20.00, -- , 80.00 ,Won"): ("match_odds", "home", None, "won", 76.5),
    (LATE, "Ashby v Brill The Draw-Match Odds", "Back,3.00,10.00, -- , -10.00 ,Lost"): ("match_odds", "draw", None, "lost", -10),
    (LATE, "Cowle v Dun Town Under 2.5 Goals-Over/Under 2.5 Goals", "Lay,1.10,100.00, 10.03 , -10.03 ,Lost"): ("total", "under", 2.5, "lost", -10.03),
    (LATE, "Cowle v Dun Town Dun Town-Draw no Bet", "Back,2.00,5.00, -- , 0.00 ,Void"): ("draw_no_bet", "away", None, "push", 0),
    (LATE, "Ashby v Brill Ashby -0.5 & -1.0-Asian Handicap", "Back,2.00,10.00, -- , 5.00 ,Won"): ("handicap", "home", -0.75, "half_won", 4.75),
    (LATE, "Ashby v Brill 2 - 1-Correct Score", 'Back,13.00,100.00, -- ," 1,200.00 ",Won'): ("correct_score", "2-1", None, "won", 1140),
    (LATE, "Ashby v Brill Home or Draw-Double Chance", "Back,1.50,2.00, -- , 1.00 ,Won"): ("double_chance", "home_draw", None, "won", 0.95),
    # Betfair's word stands, though both sides scored.
    (LATE, "Ashby v Brill Yes-Both teams to Score?", "Back,2.00,4.00, -- , -4.00 ,Lost"): ("both_score", "yes", None, "lost", -4),
    (LATE, "Ashby v Brill Over 0.5 Goals-First Half Goals 0.5", "Back,1.30,50.00, -- , 15.00 ,Won"): ("first_half_goals_0.5", None, None, "won", 14.25),
    # One market of a match that is not followed, which nets to 4.
    (LATE, "Northland v Saint-Ouen Saint-Ouen-Match Odds", "Back,2.00,10.00, -- , 10.00 ,Won"): ("match_odds", None, None, "won", 9.8),
    (LATE, "Northland v Saint-Ouen Northland-Match Odds", "Back,4.00,6.00, -- , -6.00 ,Lost"): ("match_odds", None, None, "lost", -6),
    (LATE, "Ashby (W) v Brill (W) Ashby (W)-Match Odds", "Back,2.00,2.00, -- , -2.00 ,Lost"): ("match_odds", None, None, "lost", -2),
}  # fmt: skip
ROWS = [(placed, END, what, number, rest) for number, (placed, what, rest) in enumerate(BETS, 101)]


def loads(user, rows):
    return user.types("bet", "load", user.write("export.csv", betfair_export(*rows))).stderr


def test_overlapping_exports_and_a_typed_bet_give_each_bet_once(punter):
    typed = ("Ashby", "Brill", "home", "--odds", "5.0", "--stake", "20", "--date", "2024-09-07")
    punter.types("bet", "add", *typed, "--at", "Betfair Exchange", "--tag", "mine")
    assert "Entered 4 bets, and had 1" in loads(punter, ROWS[:5])
    assert "Entered 7 bets, and had 2" in loads(punter, ROWS[3:] + ROWS[3:4])
    assert real(punter, "market", "selection", "line", "status", "profit") == list(BETS.values())
    assert [bool(match) for [match] in real(punter, "match_id")] == [True] * 9 + [False] * 3
    # 5.0 less 5% is 4.8, at one chance in four. The others were placed in play.
    assert real(punter, "clv", "tags") == [(pytest.approx(0.2), "mine")] + [(None, None)] * 11
    assert real(punter, "settled_by", "note")[7] == ("firm", "xgbet had it won")

    punter.types("bet", "settle", "real-9", "void")
    punter.types("bet", "cancel", "real-13")
    assert "Entered 0 bets, and had 12" in loads(punter, ROWS)
    assert [row["profit"] for row in punter.sees("bank")] == [1220.22]
    assert "is lost: -£4.00" in punter.types("bet", "settle", "real-9", "open").stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Lost", "Matched", "line 3: status 'Matched' is not Won, Lost or Void"),
        ("-10.00", "10.00", "line 3: profit/loss '10.00' does not fit"),
        (" | Betfair Bet ID 1:102", "", "line 3: .* does not end in a Betfair Bet ID"),
        ("1:102", "1:101", "line 3: .* has an earlier line's Bet ID"),
        ("£", "€", "its stakes are in €, and your currency is GBP"),
    ],
)
def test_an_export_that_could_be_misread_is_refused(old, new, message):
    with pytest.raises(FileError, match=message):
        read_export(betfair_export(*ROWS[:2]).replace(old, new).encode(), "export.csv", "GBP")
