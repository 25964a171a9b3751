"""Prices and results that cannot be true are never bet on or learnt from."""

import pytest

from tests.support import result, results, season

pytestmark = pytest.mark.builds("problems")
SATURDAY = "2024-09-21"
MARKET = (2.3, 3.3, 3.1)
HEADER = "Div,Date,Time,HomeTeam,AwayTeam," + ",".join(
    firm + ending for firm in ("B365", "WH", "Avg") for ending in "HDA"
)
# Bet365's prices, then the rest of the market's, and why they are set aside.
BOOKS = {
    "swapped": ((4.5, 3.5, 1.8), (1.8, 3.5, 4.5), "the other way round"),
    "swapped when close": ((3.1, 3.3, 2.3), MARKET, "the other way round"),
    "ten times": ((23, 3.3, 3.1), MARKET, "add up to only 67%"),
    "ten times with a blank": ((23, "", 3.1), MARKET, "far from the rest"),
    "another match's": ((6, 4, 1.5), (2.6, 3.3, 2.7), "far from the rest"),
    "nothing to check it": ((23, "", 3.1), ("", "", ""), "one is missing"),
    "true": ((2.6, 3.3, 2.8), MARKET, None),
}
# One's own price, where the market makes the host 41% and over 2.5 goals 49%.
OWN = {
    "match_odds,home,,23": True,
    "match_odds,home,,3.4": False,
    "double_chance,home_draw,,14": True,
    "double_chance,home_draw,,1.5": False,
    "total,over,1.5,13": True,
    "total,over,3.5,3.6": False,
    "correct_score,1-0,,95": True,
    "correct_score,1-0,,11": False,
}


def test_a_false_book_is_set_aside_with_its_reason(user, at):
    at("2024-09-20 18:00")
    rows = [
        ",".join(map(str, ("E1", SATURDAY, "15:00", f"H{n}", f"A{n}", *firm, *rest, *rest)))
        for n, (firm, rest, _) in enumerate(BOOKS.values())
    ]
    # With one other firm, nothing says which of the two is wrong.
    rows.append(f"E1,{SATURDAY},15:00,H9,A9,4.5,3.5,1.8,,,,1.8,3.5,4.5")
    user.imports("\n".join([HEADER, *rows, ""]))
    kept = "select distinct home_team from odds join matches using (match_id) where bookmaker = 'Bet365'"
    assert user.rows(kept) == [("H6",)]
    said = {row["subject"]: row["reason"] for row in user.sees("status") if "odds" in row["kind"]}
    for n, (name, (*_, why)) in enumerate(BOOKS.items()):
        assert why in said[f"H{n} v A{n}"] if why else f"H{n} v A{n}" not in said, name
    assert "from Average, Bet365" in said["H9 v A9"]


def test_an_own_price_in_any_market_is_held_against_the_match_odds(user, at):
    at("2024-09-20 18:00")
    listed = [f"E1,{SATURDAY},15:00,H{n},A{n},,,,,,,2.3,3.3,3.1" for n in range(len(OWN))]
    typed = [f"E1,{SATURDAY},H{n},A{n},{offer}" for n, offer in enumerate(OWN)]
    header = "competition,date,home_team,away_team,market,selection,line,odds"
    user.imports("\n".join([HEADER, *listed, ""]), "\n".join([header, *typed, ""]))
    kept = user.rows("select odds from odds where is_own order by match_id")
    assert kept == [(float(offer.split(",")[-1]),) for offer, false in OWN.items() if not false]
    assert len(user.problems("odds set aside")) == 4


@pytest.mark.builds("selections")
def test_an_own_price_that_nothing_can_check_is_held_if_it_is_absurd(user, at):
    at("2024-09-20 18:00")
    header = "competition,date,home_team,away_team,market,selection,odds"
    history = results(*season(days_apart=3)[:10])
    user.archives(history, f"{header}\nE0,{SATURDAY},Westmere,Southam,match_odds,home,23\n")
    assert "over five times the fair odds" in user.runs().stderr
    assert user.sees("ledger", "--book", "paper") == []


def test_a_handicap_must_fit_the_match_odds(user):
    header = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,AvgH,AvgD,AvgA,AHh,AvgAHH,AvgAHA,B365AHH,B365AHA"
    lines = (-1.25, 2.75, 1.25, -2)
    rows = [
        f"E0,2024-08-17,H{n},A{n},1,0,1.37,4.8,7.9,{line},1.87,1.93,1.9,1.95"
        for n, line in enumerate(lines)
    ]
    user.imports("\n".join([header, *rows, ""]))
    assert user.rows("select distinct abs(line) from odds where market = 'handicap'") == [(1.25,)]
    assert user.rows("select early_line from market_prices order by match_id") == [
        (-1.25,), (None,), (None,), (None,)
    ]  # fmt: skip
    assert len(user.problems("odds set aside")) == 3


@pytest.mark.builds("odds")
def test_the_average_is_the_close_once_pinnacles_prices_are_stale(user):
    header = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,PSCH,PSCD,PSCA,AvgCH,AvgCD,AvgCA"
    rows = [f"SC0,{on},H{on},A{on},1,0,2,4,4,2.5,4,2.857" for on in ("2025-07-22", "2025-07-23")]
    user.imports("\n".join([header, *rows, ""]))
    closes = user.rows("select close_home from market_prices order by match_id")
    assert [close for (close,) in closes] == pytest.approx([0.5, 0.4], abs=1e-4)


@pytest.mark.builds("fixture_prices", "ledger", "league_tables", "problems")
def test_an_awarded_match_counts_in_the_table_and_teaches_no_model(user):
    played = season()[:10]
    forfeit = result("2024-10-26", "Westmere", "Southam", (0, 3), ("",) * 4, (9, 4, 1.4))
    later = result("2024-11-02", "Westmere", "Eastwick")
    rates = "select model, round(home_rate, 4), round(away_rate, 4) from fixture_prices where match_id like '%westmere_v_eastwick' order by 1"
    table = "select played, points, goals_for, xgf from league_tables where team = 'Southam' and venue = 'overall'"
    user.imports(results(*played, later))
    before, [(games, points, goals, xg)] = user.rows(rates), user.rows(table)
    user.imports(results(*played, forfeit, later))
    assert user.rows(rates) == before
    assert user.rows(table) == [(games + 1, points + 3, goals + 3, xg)]
    assert user.rows("select distinct status, profit from ledger where odds = 9") == [("void", 0)]
    assert "0-3 with no sign of play" in user.problems("awarded")[0]
    user.set(
        "corrections.csv",
        "competition,date,home_team,away_team,home_goals,away_goals\nE0,2024-10-26,Westmere,Southam,0,3\n",
    )
    user.runs()
    assert user.rows("select distinct status from ledger where odds = 9") == [("lost",)]
