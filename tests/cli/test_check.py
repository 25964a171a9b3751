"""`check`, `fixtures` and `price --odds` give the answers that `bets` gives."""

import math
import subprocess
import sys

import pytest

import xgbet
from tests.support import User, result, results, season

FIGURES = ("probability", "fair_odds", "limit_odds", "margin", "stake")
BET = ("match_id", "market", "selection", "line", "side")
DAY = "2024-09-21"
CLUBS = [(f"Host{name}", f"Guest{name}") for name in ("ford", "bury", "wick")]
FORD, BURY, WICK = CLUBS
SETTINGS = """
commissions."new:Corral" = 0.1
journal.max_price_age_days = 0.5
[strategies.sharp]
markets = ["match_odds", "total", "handicap"]
sides = ["back", "lay"]
min_edge = 0.02
min_margin = 0
max_above_average = 0.25
kelly_fraction = 1
kelly_cap = 0.03
full_stake_uncertainty = 9
round_cap = 0.08
[models.blend]
supremacy_share = 0
total_share = 0
rho_share = 0
steam = 0
surprise = 0
stretch = 1
home_shift = 0
rho_shift = 0
"""
LISTED = "Div,Date,Time,HomeTeam,AwayTeam,PSH,PSD,PSA,WHH,WHD,WHA,AvgH,AvgD,AvgA,Avg>2.5,Avg<2.5,B365H,B365D,B365A,BFEH,BFED,BFEA\n"
OWN = "competition,date,home_team,away_team,market,selection,line,side,odds,bookmaker\n"


def checked(bet):
    terms = {"market": bet["market"], "line": bet["line"], "lay": bet["side"] == "lay"}
    words = bet["home_team"], bet["away_team"], bet["selection"], bet["odds"]
    return xgbet.check(*words, **terms, at=bet["bookmaker"], strategy=bet["strategy"])


def figures(row):
    return pytest.approx([row[name] for name in FIGURES], abs=1e-9)


def assert_all_agree(user):
    listed = user.sees("bets")
    sheets = {
        name: {tuple(map(row.get, BET)): row for row in user.sees("fixtures", "--strategy", name)}
        for name in ("sharp", "published")
    }
    for bet in listed:
        answer, row = checked(bet), sheets[bet["strategy"]][tuple(map(bet.get, BET))]
        assert answer["is_worth_taking"], answer
        assert [answer[name] for name in FIGURES] == figures(bet)
        for name in ("odds", "bookmaker", "fair_odds", "limit_odds", "stake"):
            assert row[name] == pytest.approx(bet[name])
    assert sum(bool(row["stake"]) for rows in sheets.values() for row in rows.values()) == len(
        listed
    )
    return listed


def test_every_selection_of_the_demo_passes_its_check(demo_home, monkeypatch):
    monkeypatch.setenv("XGBET_HOME", str(demo_home.root))
    demo = User(demo_home)
    listed = assert_all_agree(demo)
    assert {bet["strategy"] for bet in listed} == {"sharp", "published"}
    sheet = xgbet.fixtures()
    assert sheet["fair_odds"].to_list() == [row["fair_odds"] for row in demo.sees("fixtures")]
    coming = demo.rows("select match_id from matches where status = 'scheduled'")
    assert set(sheet["match_id"]) == {match_id for (match_id,) in coming}

    for bet in {bet["strategy"]: bet for bet in listed if bet["market"] == "match_odds"}.values():
        clubs = bet["home_team"], bet["away_team"]
        odds = [
            bet["odds"] if name == bet["selection"] else 1.01 for name in ("home", "draw", "away")
        ]
        staked = [row for row in demo.sees("price", *clubs, "--odds", *odds) if row["stake"]]
        assert [row["selection"] for row in staked] == [bet["selection"]]
        assert checked(bet | {"odds": bet["limit_odds"]})["is_worth_taking"]
        assert not checked(bet | {"odds": round(bet["limit_odds"] - 0.01, 2)})["is_worth_taking"]

    code = f"""import sys
from pipeline.cli.main import app
app(["fixtures"], standalone_mode=False)
app(["check", *{clubs}, "draw", "--odds", "1.5"], standalone_mode=False)
sys.exit(" ".join({{"polars", "pipeline.core.section", "scipy", "dagster"}} & set(sys.modules)) or 0)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert max(map(len, done.stdout.splitlines())) <= 80


@pytest.mark.builds("selections", "strategy_records", "problems")
def test_a_price_is_judged_as_it_would_be_once_imported(user, at):
    user.set("xgbet.toml", SETTINGS)
    at("2024-09-20 12:00")
    history = results(*season("2023-08-19"), *(result("2024-09-14", *two[::-1]) for two in CLUBS))
    # The market has no margin, so the fair odds are near 2, 4 and 4, and evens for over 2.5.
    prices = {FORD: "2.15,3.2,3.2,2.18,3,3", BURY: "1.9,3.5,3.5,,,", WICK: "1.9,3.5,3.5,,,"}
    rows = (
        f"E0,{DAY},15:00,{h},{a},2,4,4,2,4,4,2,4,4,2,2,{odds}\n" for (h, a), odds in prices.items()
    )
    user.archives(history, LISTED + "".join(rows))
    user.runs()
    at("2024-09-20 15:00")

    def no(*words, **terms):
        answer = xgbet.check(*words, **terms)
        assert (answer["is_worth_taking"], answer["stake"]) == (False, 0)
        return answer["reason"]

    [first] = [bet for bet in user.sees("bets") if bet["strategy"] == "sharp"]
    assert (first["bookmaker"], first["stake"]) == ("Bet365", 3)
    said = " ".join(user.types("check", *FORD, "hostford", "--odds", "23/20").stdout.split())
    assert "3 hours old Yes: stake 3.00. It is paper-" in said
    assert xgbet.check(*FORD, "1", first["limit_odds"])["stake"] < 3, (
        "a worse price, a smaller stake"
    )
    assert "already recorded" in no(*FORD, "draw", 4.3)
    assert "nearly the same bet" in no(*FORD, "Hostford", 2.09, line=-0.5)
    assert "its stake would be 3.00" in xgbet.check(*FORD, "home", 2.09, line=-0.5)["note"]
    assert "may be news" in no(*BURY, "home", 2.3)
    assert "far from the average" in no(*BURY, "home", "+200")
    assert "needs odds of 2.0" in no(*BURY, "over", "evens", line=2.5)

    lay = xgbet.check(*BURY, "over", 1.91, line=2.5, lay=True, at="smarkets")
    over = 1 / lay["fair_odds"]
    assert over == pytest.approx(0.5, abs=0.02)
    assert lay["edge"] == pytest.approx((1 - over) * 0.98 / 0.91 - over)
    assert lay["limit_odds"] == math.floor(100 + 98 * (1 - over) / (over + 0.02)) / 100
    assert (lay["stake"], lay["at_risk"]) == pytest.approx((3 / 0.91, 3))
    assert xgbet.check(*BURY, "draw", 4, lay=True)["commission"] == 0.05
    assert xgbet.check(*BURY, "draw", 4, at="Corral")["commission"] == 0.1
    assert "does not back in correct_score" in xgbet.check(*BURY, "1:0", 8)["note"]

    mistakes = {
        ("Guestford", "Hostford", "home"): "Hostford v Guestford is, on 21 Sep",
        (*FORD, "Hostbury"): "not a selection. Write Hostford, Guestford",
        (*FORD, "over"): "needs a line",
        (*FORD, "home", "--at", "Bet356"): "Did you mean Bet365?",
        (*FORD, "home", "--strategy", "shrap"): "Choose from sharp, published",
    }
    for words, message in mistakes.items():
        assert message in user.is_refused("check", *words, "--odds", "2")

    # Two more bets want 3 each, and 5 is left under the cap. The others are held back.
    typed = [
        (*BURY, "total", "over", 2.5, "lay", 1.91, "Smarkets"),
        (*WICK, "handicap", "home", -0.5, "back", 2.09, "Coral"),
        (*FORD, "handicap", "home", -0.5, "back", 2.09, "Coral"),
        (*BURY, "match_odds", "home", "", "back", 2.3, "Betway"),
    ]
    user.imports(OWN + "".join(f"E0,{DAY},{','.join(map(str, row))}\n" for row in typed))
    listed = [bet for bet in assert_all_agree(user) if bet["strategy"] == "sharp"]
    assert sorted(bet["stake"] for bet in listed) == pytest.approx([2.5, 2.5 / 0.91, 3])
    user.types("refresh", "--offline")
    assert "cap on stakes" in no(*WICK, "under", 2.09, line=2.5)
    held = xgbet.fixtures("E0").drop_nulls("held").to_dicts()
    assert len(held) == 2
    assert [checked(row)["reason"] for row in held] == [row["held"] for row in held]

    # The typed prices are ten hours old, and the market's is thirteen.
    at("2024-09-21 01:00")
    stale = "the market's price behind the fair odds is too old to trust"
    assert no(*WICK, "home", 2.09, line=-0.5) == stale
    assert "Held back: 5 on an old price." in user.types("bets").stderr
    assert ("Hostwick", stale) in [(r["home_team"], r["held"]) for r in user.sees("bets", "--held")]
    at("2024-09-21 15:00")
    assert no(*WICK, "home", 2.15) == "the match has started"
