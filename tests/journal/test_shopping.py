"""Which firm a strategy bets with, and how its bets on one match share a stake."""

import pytest

from tests.support import results, season

pytestmark = pytest.mark.builds("selections")
HEADER = (
    "Div,Date,Time,HomeTeam,AwayTeam,B365H,B365D,B365A,WHH,WHD,WHA,BFEH,BFED,BFEA,MaxH,MaxD,MaxA"
)
OWN = "competition,date,home_team,away_team,market,selection,line,odds,bookmaker\n"
SETTINGS = """
[strategies.sharp]
model = "rolling"
markets = ["match_odds", "handicap"]
staking = "flat"
"""


def test_sharp_takes_the_best_named_price_and_does_not_repeat_it_as_a_handicap(user, at):
    user.set("xgbet.toml", SETTINGS)
    at("2024-08-16 12:00")
    # The exchange's 6.2 is 5.94 after commission.
    prices = "5.8,4,1.5,6,4,1.5,6.2,4,1.5,6.5,4.1,1.55"
    user.archives(
        results(*season("2023-08-19")), f"{HEADER}\nE0,17/08/2024,15:00,Westmere,Southam,{prices}\n"
    )
    user.runs()
    book = [("published", "Bet365", "home", 5.8), ("sharp", "William Hill", "home", 6)]
    paper = (
        "select strategy, bookmaker, selection, odds from ledger where book = 'paper' order by 1"
    )
    assert user.rows(paper) == book

    at("2024-08-16 13:00")
    user.archives(OWN + "E0,2024-08-17,Westmere,Southam,handicap,home,-0.5,6.1,Coral\n")
    assert "another bet on the match is nearly the same bet" in user.runs().stderr
    assert user.rows(paper) == book
