"""The user's own money: any bet, settled any way, to the penny."""

import random
from collections import defaultdict
from fractions import Fraction
from math import floor

import duckdb
import pytest

import xgbet
from pipeline.journal import real_book
from pipeline.storage.build import BuildDatabase
from pipeline.storage.warehouse import Warehouse
from pipeline.views import money, records
from tests.support import result, results

pytestmark = pytest.mark.builds("selections", "ledger_splits", "strategy_records")
HEADER = "date,home_team,away_team,market,selection,line,side,odds,stake,bookmaker,competition,description,free_bet,cash_out,result,tags"
# Each row, with the status and profit that were worked out for it by hand.
MONTH = {
    # 10 x 10/11 is 9.0909.
    "2024-09-07,Ashby,Brill,,home,,,10/11,10,Bet365,,,,,,tipster": ("won", 9.09),
    # Half of 7.33 x 0.95 is 3.48175.
    "2024-09-07,Ashby,Brill,handicap,home,-0.75,,1.95,7.33,Bet365,,,,,,": ("half_won", 3.48),
    # A free bet pays its winnings alone, and loses nothing.
    "2024-09-07,Cowle,Dun Town,,draw,,,3.4,5,Bet365,,,yes,,,offer": ("won", 12),
    "2024-09-14,Brill,Cowle,,home,,,2.5,5,Bet365,,,yes,,,offer": ("lost", 0),
    "2024-09-14,Brill,Cowle,,home,,,2.5,40,Bet365,,,,17.35,,tipster; late": ("cashed_out", -22.65),
    "2024-09-14,,,accumulator,,,,1500.0,1,Bet365,,Seven home wins,,,Lost,": ("lost", -1),
    # 2.01 x 7.5 is 15.075, which a float holds as 15.07499.
    "2024-09-14,,,treble,,,,8.5,2.01,Bet365,,Three draws,,,Won,": ("won", 15.08),
    "2024-09-14,Brill,Cowle,first goalscorer,Al Reed,,,7.0,3,Bet365,,,,,void,": ("void", 0),
    "2024-09-18,Ashby,Real Elsewhere,,home,,,3.0,20,Bet365,Champions League,,,,,": ("open", None),
    # 25 and 10.10 won, less 14.63 lost, leave 20.47. 2% is 0.41, shared as 0.29 and 0.12.
    "2024-09-14,Dun Town,Ashby,,away,,lay,2.14,25,Smarkets,,,,,,": ("won", 24.71),
    "2024-09-14,Dun Town,Ashby,,home,,back,2.01,10,Smarkets,,,,,,": ("won", 9.98),
    "2024-09-14,Dun Town,Ashby,,home,,lay,2.33,11,Smarkets,,,,,,": ("lost", -14.63),
    # 30 was at risk, and 34.20 came back.
    "2024-09-07,Ashby,Brill,,draw,,lay,4.0,10,Smarkets,,,,34.20,,": ("cashed_out", 4.2),
    "2024-09-21,Westmere,Southam,,home,,lay,6.2,12.5,Smarkets,,,,,,": ("open", None),
}


def loads(user, *lines, header=HEADER):
    return user.types("bet", "load", user.write("bets.csv", "\n".join([header, *lines, ""]))).stderr


def real(user, *columns):
    bets = sorted(user.sees("ledger", "--book", "real"), key=lambda bet: int(bet["bet_id"][5:]))
    return [tuple(bet[column] for column in columns) for bet in bets]


def bank(user, *columns):
    return {row["bookmaker"]: tuple(row[name] for name in columns) for row in user.sees("bank")}


def split(user, by):
    return {
        row["bucket"]: row["profit"] for row in user.sees("ledger", "--book", "real", "--by", by)
    }


def whole_warehouse(user):
    db = Warehouse.open(user.home)
    return {name: db.rows(f"from {name} order by all") for name in db.column("show tables")}


def test_a_month_of_mixed_bets_is_right_to_the_penny_and_a_run_agrees(punter):
    for words in ("deposit bet365 200", "deposit smarkets £1,000.10", "withdraw bet365 50.05"):
        punter.types("bank", *words.split())
    assert "real-10: Ashby v Real Elsewhere: home (Champions League)" in loads(punter, *MONTH)
    assert real(punter, "status", "profit") == list(MONTH.values())
    assert bank(punter, "deposited", "withdrawn", "profit", "at_risk", "balance") == {
        "Bet365": (200, 50.05, 16, 20, 145.95),
        "Smarkets": (1000.1, 0, 24.26, 65, 959.36),
    }
    assert "You have £1,105.31, and £85.00 more at risk on 2 open" in punter.types("bank").stdout
    assert split(punter, "bookmaker") == {"Bet365": 16, "Smarkets": 24.26}
    assert split(punter, "tag") == {
        "(no tag)": 41.82,
        "late": -22.65,
        "offer": 12,
        "tipster": -13.56,
    }
    assert split(punter, "market")["treble"] == 15.08
    # 143.47 was risked, and the free bet's 12 is no return on it.
    [whole] = punter.sees("ledger", "--book", "real", "--by", "all")
    [record] = xgbet.table("strategy_records").filter(book="real").to_dicts()
    for row in (whole, record):
        assert (row["bets"], row["staked"], row["profit"]) == (11, 143.47, 40.26)
        assert row["roi"] == pytest.approx(28.26 / 143.47)
    assert "Entered 0 bets, and had 14" in loads(punter, *MONTH)

    instant = whole_warehouse(punter)
    punter.runs()
    rebuilt = whole_warehouse(punter)
    for table in ("ledger", "balances", "transfers", "ledger_splits", "strategy_records"):
        assert instant[table] == rebuilt[table], table
    [page] = [one for one in records.books(Warehouse.open(punter.home)) if one["book"] == "real"]
    assert (page["start"], page["days"][-1]["bank"]) == (0, pytest.approx(40.26))


def pennies(amount):
    return floor(amount * 100 + Fraction(1, 2))


@pytest.mark.parametrize("seed", range(2))
def test_a_balance_is_deposits_less_withdrawals_plus_profit_less_risk(punter, seed, monkeypatch):
    """Against a firm's own way of keeping an account: stakes go out, and returns come in."""
    draw, rates = random.Random(seed), {"Bet365": 0, "Smarkets": 2, "Betfair Exchange": 5}
    winners = {"2024-09-07,Ashby,Brill": "home", "2024-09-07,Cowle,Dun Town": "draw"}
    winners |= {"2024-09-14,Brill,Cowle": "away", "2024-09-21,Westmere,Southam": None}
    cash, at_risk, markets = defaultdict(int), defaultdict(int), defaultdict(int)
    lines, later = [], []
    for number in range(2, 202):
        firm, match = draw.choice(list(rates)), draw.choice(list(winners))
        pick, is_lay = draw.choice(["home", "draw", "away"]), draw.random() < 0.3
        stake, odds = Fraction(draw.randint(100, 20000), 100), Fraction(draw.randint(101, 900), 100)
        is_free, ending = (
            not is_lay and draw.random() < 0.1,
            draw.choice([None] * 14 + ["cash", "said"]),
        )
        risk = 0 if is_free else pennies(stake * (odds - 1) if is_lay else stake)
        back = draw.randint(200, 300) * pennies(stake) // 300 if ending == "cash" else 0
        cells = "lay" if is_lay else "back", float(odds), float(stake), firm, "yes" * is_free
        lines.append(",".join(map(str, (match, pick, *cells, f"{back / 100:.2f}"))))
        has_won = winners[match] and (pick == winners[match]) != is_lay
        if ending == "said":
            word = draw.choice(["won", "lost", "void", "cancel"])
            later.append(("cancel", number) if word == "cancel" else ("settle", number, word))
            if word in ("void", "cancel"):
                continue
            has_won = word == "won"
        cash[firm] += back - risk
        if ending != "cash" and has_won is None:
            at_risk[firm] += risk
        elif ending != "cash":
            winnings = pennies(stake if is_lay else stake * (odds - 1))
            cash[firm] += risk + winnings if has_won else 0
            markets[firm, match] += winnings if has_won else -risk
    for (firm, _), net in markets.items():
        cash[firm] -= pennies(Fraction(max(net, 0) * rates[firm], 10000))

    with monkeypatch.context() as patch:
        patch.setattr(real_book, "publish_entries", lambda home: None)
        patch.setattr("pipeline.cli.settling._report", lambda *_: None)
        loads(
            punter,
            *lines,
            header="date,home_team,away_team,selection,side,odds,stake,bookmaker,free_bet,cash_out",
        )
        for words in later:
            punter.types("bet", *words)
        for firm in rates:
            for way, sign in (("deposit", 1), ("withdraw", -1)):
                amount = draw.randint(1, 500000)
                punter.types("bank", way, firm, f"{amount / 100:.2f}")
                cash[firm] += sign * amount
        punter.types("bank", "deposit", "Bet365", "999")
        assert "latest entries in the journal are not shown" in punter.types("bank").stderr
    punter.types("bank", "cancel", "transfer-7")
    assert bank(punter, "balance", "at_risk") == {
        f: (cash[f] / 100, at_risk[f] / 100) for f in rates
    }
    for row in [*punter.sees("bank"), money.total(Warehouse.open(punter.home))]:
        sums = row["deposited"] - row["withdrawn"] + row["profit"] - row["at_risk"]
        assert row["balance"] == round(sums, 2)


@pytest.mark.builds("selections", "league_tables", "ledger_splits", "strategy_records", "problems")
def test_a_taken_selection_is_marked_and_shows_what_its_price_cost(punter, at):
    before = whole_warehouse(punter)
    punter.types("bet", "take", "paper-1", "--odds", "9/2", "--stake", "20", "--at", "Coral")
    after = whole_warehouse(punter)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"ledger", "balances", "journal_size", "selections", "settings"}
    [bet] = punter.sees("bets", "--strategy", "published")
    assert (bet["taken_as"], bet["taken_stake"], bet["stake"]) == ("real-2", 20, 2)
    assert "Taken" in punter.types("bets").stdout
    check = ("check", "Westmere", "Southam", "home", "--odds", "6.0", "--strategy", "published")
    assert "taken it already, as real-2" in punter.sees(*check)[0]["note"]
    assert (
        "as real-2"
        in punter.types("bet", "take", "westmere", "--odds", "6.0", "--stake", "1").stderr
    )
    assert "your own bet" in punter.is_refused("bet", "take", "2", "--odds", "6.0", "--stake", "1")
    punter.types("bet", "cancel", "real-3")

    at("2024-09-23 12:00")
    punter.imports(results(result("2024-09-21", "Westmere", "Southam", (1, 0))))
    columns = ("strategy", "probability", "paper_bet_id", "paper_odds", "profit", "slippage_cost")
    assert real(punter, *columns)[0] == ("published", bet["probability"], "paper-1", 6, 90, 10)
    said = " ".join(punter.types("ledger").stdout.split())
    assert "8.3% worse than on paper. On the 1 with a result, that cost you £10.00." in said


def test_a_replay_goes_on_and_stakes_can_follow_the_balance(punter, at, monkeypatch):
    punter.set("xgbet.toml", "follow_balance = true\ncurrency = '€'")
    at("2024-10-01 12:00")
    publish = BuildDatabase.publish

    def deposit_then_publish(db, home):
        """An entry does not wait for a run, and the run does not publish over it."""
        assert "is €1,234.25" in punter.types("bank", "deposit", "Bet365", "1234.25").stderr
        publish(db, home)

    monkeypatch.setattr(BuildDatabase, "publish", deposit_then_publish)
    punter.runs(as_of="2024-09-20 19:00")
    assert bank(punter, "balance") == {"Bet365": (1234.25,)}
    punter.types("bet", "take", "replay-2", "--odds", "5.5", "--stake", "100")
    assert [str(when) for [when] in punter.rows("select as_of from settings")] == [
        "2024-09-20 19:00:00"
    ]
    assert real(punter, "bet_id", "status") == [("real-3", "open")]
    # Two points of a hundred, of 1,134.25 in hand and 100 on the bet.
    [bet] = punter.sees("bets", "--strategy", "published")
    checked = xgbet.check("Westmere", "Southam", "home", "6.0", strategy="published")
    assert (bet["stake"], bet["taken_as"], checked["stake"]) == (24.69, "real-3", 24.69)
    assert "€1,234.25" in punter.types("bets").stdout
    assert punter.rows("select stake from ledger where book = 'replay'") == [(2,)]


def test_a_settlement_overrules_the_score_until_it_is_taken_back(punter):
    punter.types(
        "bet",
        "add",
        "Ashby",
        "Brill",
        "brill",
        "--odds",
        "3.0",
        "--stake",
        "10",
        "--date",
        "2024-09-07",
    )
    assert (
        "is won: +£20.00"
        in punter.types("bet", "settle", "real-2", "won", "--note", "two up").stderr
    )
    assert real(punter, "settled_by", "note") == [("you", "two up; xgbet had it lost")]
    assert "is returned: +£2.50" in punter.types("bet", "settle", "2", "12.50").stderr
    assert "is lost: -£10.00" in punter.types("bet", "settle", "real-2", "open").stderr
    for words, message in {
        "settle real-2 cash-out": "Give all that came back",
        "settle real-2 lost 5": "takes no amount",
        "settle real-2 1250": "cannot have returned",
        "settle real-2 1,25": "not an amount",
        "settle real-2 maybe": "not how a bet ends",
        "settle paper-1 won": "Only a real bet",
        "settle real-1 won": "There is no bet",
        "tag real-2 x --remove": "has no tag",
        "add Ashby Brill --odds 2.0 --stake 1": "two clubs and a selection",
        "add Acca --odds 2.0 --stake 1 --lay --free": "cannot be a free bet",
    }.items():
        assert message in punter.is_refused("bet", *words.split())


def test_a_file_that_gains_results_or_a_club_adds_no_bet_twice(punter):
    header = "date,home_team,away_team,selection,description,odds,stake,result,tags"
    lines = ["2024-09-07,The Bees,Brill,home,,2.0,10,,", "2024-09-07,,,,Ashby to go up,5.0,10,,"]
    assert "2 bets will need `xgbet bet settle`" in loads(punter, *lines, header=header)
    punter.set("aliases.csv", "country,alias,club\nEngland,The Bees,Ashby\n")
    lines[1] = "2024-09-07,,,,Ashby to go up,5.0,10,lost,mine"
    assert "real-4 replaces real-2" in loads(punter, *lines, header=header)
    punter.types("bet", "settle", "real-3", "won")
    loads(punter, *lines, header=header)
    assert real(punter, "profit", "tags") == [(0, None), (40, "mine"), (10, None)]


def test_an_entry_that_cannot_be_published_is_kept_and_says_so(punter):
    snapshot = punter.home.warehouse.resolve()
    snapshot.chmod(0o644)
    with duckdb.connect(snapshot) as older:
        older.execute("drop table stake_tiers")
    refusal = punter.is_refused("bank", "deposit", "Bet365", "50")
    assert "The journal has the entry" in refusal
    assert "Another version of xgbet built the warehouse" in refusal
    assert list(snapshot.parent.iterdir()) == [snapshot]
    assert "latest entries in the journal are not shown" in punter.types("bank").stderr
