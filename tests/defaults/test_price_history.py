"""Every change of price is kept, the market's view follows the newest, and news is not value."""

import pytest

from tests.replies import odds_event, odds_reply
from tests.support import result, results, season

pytestmark = pytest.mark.builds("selections")
FRIDAY, MORNING, NOON = "2024-09-20 18:00", "2024-09-21 09:00", "2024-09-21 12:00"
DAY, KICKOFF = "2024-09-21", "2024-09-21 15:00"
CLUBS = [(f"Host{name}", f"Guest{name}") for name in ("ford", "bury", "wick", "mouth", "dale")]
DRIFTED, ALONE, STEADY, VANISHED, PIECEMEAL = CLUBS
# The feed's books have no margin, so the market's chances can be read off them.
EVEN, NEWS, SHOCK = (4, 4, 2), (1 / 0.35, 4, 2.5), (2, 4, 4)
HISTORY = results(
    *season("2023-08-19"),
    *(result("2024-09-14", *pair[::-1]) for pair in CLUBS),
)
LISTED = "Div,Date,Time,HomeTeam,AwayTeam,B365H,B365D,B365A,WHH,WHD,WHA,AvgH,AvgD,AvgA\n" + "".join(
    f"E0,{DAY},15:00,{home},{away},3.9,3.8,1.9,3.8,3.9,1.9,3.8,3.8,1.9\n" for home, away in CLUBS
)
OWN = "competition,date,home_team,away_team,market,selection,odds,bookmaker\n"


def typed(pair, firm, prices):
    sides = zip(("home", "draw", "away"), prices, strict=True)
    return "".join(
        f"E0,{DAY},{','.join(pair)},match_odds,{side},{odds},{firm}\n"
        for side, odds in sides
        if odds
    )


def reply(at, books):
    return odds_reply(at, *(odds_event(*pair, KICKOFF, firms) for pair, firms in books.items()))


def test_a_weekends_prices(user, at):
    def rows(sql, pair):
        where = f"match_id = 'E0_2024-25_{pair[0].lower()}_v_{pair[1].lower()}'"
        return user.rows(sql.replace("MATCH", where))

    def away_chance(pair):
        return rows("select early_away from market_prices where MATCH", pair)[0][0]

    def offered(pair):
        sql = "select bookmaker, odds from offers where MATCH and selection = 'away' order by all"
        return dict(rows(sql, pair))

    def held(pair):
        return [line for line in said.splitlines() if pair[0] in line]

    at("2024-09-21 14:45")
    user.archives(HISTORY, LISTED, as_of=FRIDAY)
    steady = {"skybet": EVEN, "paddypower": EVEN}
    own = typed(DRIFTED, "Pinnacle", NEWS) + typed(DRIFTED, "Bet365", NEWS)
    own += typed(ALONE, "Pinnacle", (3.2, 4, 2.28))
    own += typed(PIECEMEAL, "Bet365", (0, 0, 1.95)) + typed(PIECEMEAL, "William Hill", (4, 0, 0))
    morning = {STEADY: steady | {"coral": (4, 4, 1.9)}, VANISHED: steady | {"williamhill": EVEN}}
    user.archives(OWN + own, reply(MORNING, morning), as_of=MORNING)
    for time, price in (("2024-09-21 10:00", 1.95), ("2024-09-21 11:00", 1.9), (NOON, 1.9)):
        books = {STEADY: steady | {"coral": (4, 4, price)}, VANISHED: steady}
        user.archives(reply(time, books), as_of=time)
    user.types("refresh", "--offline", "--as-of", NOON)
    said = user.types("bets", "--strategy", "sharp").stderr

    history = """select odds, hour(known_at), hour(priced_at), is_latest from odds
        where MATCH and selection = 'away' and bookmaker = 'Coral' order by known_at"""
    assert rows(history, STEADY) == [(1.9, 9, 9, False), (1.95, 10, 10, False), (1.9, 11, 12, True)]
    assert offered(STEADY)["Bet365"] == 1.9, "an older price stands while the market does"
    assert "William Hill" not in offered(VANISHED), "nor does its price from Friday come back"

    assert away_chance(DRIFTED) == pytest.approx(0.4, abs=0.005)
    assert offered(DRIFTED).keys() == {"Bet365", "Pinnacle"}, "Friday's 3.9 on the host has gone"
    assert [away_chance(ALONE), away_chance(PIECEMEAL)] == pytest.approx([0.51, 0.51], abs=0.005)
    assert "there may be news" in held(ALONE)[0]
    recorded = user.sees("ledger", "--book", "replay", "--strategy", "sharp")
    assert ALONE[0] not in {bet["home_team"] for bet in recorded}

    last_look = "2024-09-21 14:30"
    user.archives(
        reply(last_look, {STEADY: {"skybet": SHOCK, "paddypower": SHOCK}}), as_of=last_look
    )
    at("2024-09-23 09:00")
    user.imports(results(*(result(DAY, *pair, odds=("", "", "")) for pair in CLUBS)))
    for pair in CLUBS:
        assert away_chance(pair) == pytest.approx(0.51, abs=0.01), "the back-test knows only Friday"
        assert offered(pair) == {"Average": 1.9, "Bet365": 1.9, "William Hill": 1.9}
    closes = "select close_away from market_prices where MATCH"
    assert rows(closes, STEADY) == [(pytest.approx(0.25),)]
    assert rows(closes, VANISHED) == [(None,)], "noon is too early to be the close"


@pytest.mark.builds("matches")
def test_a_replayed_refresh_leaves_history_as_the_last_run_had_it(user, at):
    at("2024-09-23 09:00")
    user.archives(HISTORY, results(result("2024-09-20", "Northby", "Southam")))
    user.archives(LISTED, as_of="2024-09-20 14:00")
    user.runs("2024-09-20 14:00")
    played = "select max(match_date)::varchar from matches where status = 'played'"
    user.types("refresh", "--offline", "--as-of", MORNING)
    assert user.rows(played) == [("2024-09-14",)]
    user.runs(MORNING)
    assert user.rows(played) == [("2024-09-20",)]
